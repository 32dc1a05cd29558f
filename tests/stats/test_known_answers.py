"""Cases whose answers are known on paper, or from another library."""

import random
from fractions import Fraction
from math import comb, log, sqrt

import numpy as np
import pytest
import scipy.stats
from pytest import approx
from sklearn.naive_bayes import MultinomialNB

from pycore.stats import (
    bayes,
    classify,
    estimators,
    likelihood,
    markov,
    mcmc,
    mixture,
    norm,
    regression,
)


def test_a_polynomial_far_from_the_origin_is_recovered_exactly():
    # Alternating binomial coefficients are orthogonal to every power of lower degree.
    x, coefficients = range(100, 121), (3, -1, 0, 2, 1, -5)
    noise = [(-1) ** i * comb(20, i) * 1000 for i in range(21)]
    y = [
        sum(c * v**j for j, c in enumerate(coefficients)) + e for v, e in zip(x, noise, strict=True)
    ]
    fit = regression.fit_polynomial(x, y, 5)
    assert fit.coefficients == coefficients
    assert fit.residuals == tuple(noise)


def test_solve_and_lmmse():
    assert regression.solve([[Fraction(1, 2), 1], [3, 0]], [1, 1]) == [
        Fraction(1, 3),
        Fraction(5, 6),
    ]
    data = np.random.default_rng(1).normal(size=(30, 3))
    cov, means = np.cov(data.T, ddof=0), data.mean(axis=0)
    rule = regression.lmmse(means[:2], means[2], cov[:2, :2], cov[2, :2], cov[2, 2])
    line = regression.fit(data[:, :2], data[:, 2])
    assert (*rule.coefficients, rule.mse) == approx((*line.coefficients, line.sse / 30))


def test_closed_forms_have_scipys_log_likelihood():
    counts, flips = [3, 0, 5, 4], [1, 0, 1, 1]
    assert likelihood.fit_poisson(counts).loglik == approx(
        scipy.stats.poisson.logpmf(counts, 3).sum()
    )
    assert likelihood.fit_bernoulli(flips).loglik == approx(3 * log(0.75) + log(0.25))
    wait = scipy.stats.expon(scale=5)
    expected = wait.logpdf([1, 3]).sum() + wait.logsf(6)
    assert likelihood.fit_exponential([1, 3], censored=[6]).loglik == approx(expected)


@pytest.mark.parametrize(("divisor", "mse"), [(4, 5000), (5, 3600), (6, 10_000 / 3)])
def test_the_mse_of_a_variance(divisor, mse):
    report = estimators.assess(
        lambda data: sum((x - sum(data) / 5) ** 2 for x in data) / divisor,
        lambda rng: [rng.gauss(0, 10) for _ in range(5)],
        truth=100,
        seed=1,
    )
    assert abs(report.mse - mse) < 3 * report.mse_error < 0.15 * mse
    assert report.mse == approx(report.bias**2 + report.variance)


def test_conjugate_grid_and_sampled_posteriors_agree():
    def log_posterior(rate):
        return 13 * log(rate) - 4 * rate

    exact = bayes.gamma_poisson([3, 5, 4], shape=2, rate=1)
    grid = bayes.grid_posterior(log_posterior, [i / 200 for i in range(4000)])
    assert (grid.mean, grid.sd, grid.map) == approx((exact.mean, exact.sd, exact.map))
    assert grid.interval() == approx(exact.interval(), abs=0.005)
    trace = mcmc.metropolis(log_posterior, 1, 20_000, step=2, burn_in=100, seed=1)
    assert abs(trace.mean - exact.mean) < 3 * exact.sd / sqrt(trace.ess) < 0.06


@pytest.mark.parametrize("memory", [0.5, 0.99])
def test_effective_sample_size_of_an_autoregression(memory):
    x = 0
    samples = [x := memory * x + noise for noise in norm.rvs(size=100_000, seed=1)]
    expected = len(samples) * (1 - memory) / (1 + memory)
    assert mcmc.effective_sample_size(samples) == approx(expected, rel=0.25)


def test_simulation_draws_as_random_choices_does():
    table = {"a": {"a": 0.7, "b": 0.3}, "b": {"b": 0.4, "a": 0.6}}
    rng, state = random.Random(5), "b"
    walk = [state := rng.choices(list(table[state]), table[state].values())[0] for _ in range(500)]
    assert markov.Chain(table).simulate(500, "b", seed=5) == walk


@pytest.mark.parametrize("damping", [0.85, 0.999])
def test_pagerank_solves_its_equations(damping):
    ranks = markov.pagerank({0: [1, 2], 1: [0]}, damping=damping)
    follow = np.array([[0, 0.5, 0.5], [1, 0, 0], [1 / 3] * 3])
    expected = np.linalg.solve(np.eye(3) - damping * follow.T, np.full(3, (1 - damping) / 3))
    assert [ranks[page] for page in range(3)] == approx(expected, rel=1e-10)


def test_naive_bayes_agrees_with_scikit_learn():
    counts, labels = np.random.default_rng(1).poisson(2, (12, 5)), [0, 1, 2, 0] * 3
    documents = [np.repeat(range(5), row) for row in counts]
    ours = classify.naive_bayes(documents, labels, add=0.5).probabilities(documents[0])
    theirs = MultinomialNB(alpha=0.5).fit(counts, labels).predict_proba(counts)[0]
    assert list(ours.values()) == approx(theirs)


def test_mixtures_report_a_collapse_and_find_a_rare_group():
    assert "COLLAPSED" in str(mixture.fit([1, 1, 1, 1, 5, 6, 7], 2))
    fit = mixture.fit([*norm.rvs(size=5000, seed=1), 1000, 1001, 1002, 1003], 2)
    assert fit.means[1] == approx(1001.5)
    assert not fit.floored
