"""Intervals against independent formulas, and their coverage of a known truth."""

from math import inf, lgamma, log

import numpy as np
import pytest
import scipy.stats
from pytest import approx
from scipy.optimize import brentq, minimize_scalar
from scipy.special import expit

from pycore.stats import StatsError, classify, likelihood, regression


def covers(interval, truth):
    return interval[0] <= truth <= interval[1]


def normal_loglik(data):
    return lambda mean, sd: -sum((x - mean) ** 2 for x in data) / 2 / sd**2 - len(data) * log(sd)


@pytest.mark.parametrize("ones", [0, 1, 9, 10])
@pytest.mark.parametrize("confidence", [0.8, 0.95])
def test_a_success_rate_has_the_clopper_pearson_interval(ones, confidence):
    (ours,) = likelihood.fit_bernoulli([1] * ones + [0] * (10 - ones)).intervals(confidence)
    assert ours == approx(tuple(scipy.stats.binomtest(ones, 10).proportion_ci(confidence)))


@pytest.mark.parametrize("total", [0, 1, 40])
def test_a_poisson_rate_stops_where_the_count_becomes_a_tail(total):
    ((low, high),) = likelihood.fit_poisson([total, 0, 0]).intervals()
    assert scipy.stats.poisson.cdf(total, 3 * high) == approx(0.025)
    assert scipy.stats.poisson.sf(total - 1, 3 * low) == approx(0.025) if total else low == 0


def test_a_normal_mean_has_students_interval():
    data = [4.1, 5.3, 2.2, 6.0, 4.4]
    expected = scipy.stats.ttest_1samp(data, 0).confidence_interval()
    assert likelihood.fit_normal(data).intervals()[0] == approx(tuple(expected))


@pytest.mark.slow
def test_exact_intervals_cover_95_percent_of_samples_of_five():
    rng, hits = np.random.default_rng(1), []
    for _ in range(2000):
        mean, sd = likelihood.fit_normal(rng.normal(3, 2, 5)).intervals()
        (rate,) = likelihood.fit_exponential(rng.exponential(2, 5)).intervals()
        hits.append([covers(mean, 3), covers(sd, 2), covers(rate, 0.5)])
    assert np.mean(hits, axis=0) == approx([0.95] * 3, abs=0.015)


@pytest.mark.parametrize("truth", [0.02, 0.3, 0.9])
@pytest.mark.slow
def test_intervals_from_counts_cover_at_least_95_percent(truth):
    rng, hits = np.random.default_rng(2), []
    for _ in range(400):
        lives = rng.exponential(1 / truth, 10)
        fits = (
            likelihood.fit_bernoulli(rng.random(10) < truth),
            likelihood.fit_poisson(rng.poisson(truth, 10)),
            likelihood.fit_exponential(lives[lives < 1], censored=[1] * sum(lives >= 1)),
        )
        hits.append([covers(fit.intervals()[0], truth) for fit in fits])
    assert min(np.mean(hits, axis=0)) >= 0.95


@pytest.mark.parametrize("unit", [1e-6, 1, 1e6])
@pytest.mark.parametrize("n", [2, 5, 60])
def test_the_profile_of_a_normal_mean_gives_students_interval(unit, n):
    data = np.random.default_rng(n).normal(4, 1, n) * unit
    fit = likelihood.maximise(normal_loglik(data.tolist()), [0, 1])
    expected = scipy.stats.ttest_1samp(data, 0).confidence_interval()
    assert fit.intervals()[0] == approx(tuple(expected))


def test_the_profile_of_a_slope_gives_students_interval_however_the_noise_is_written():
    x, y = np.arange(6.0), np.array([1.2, 1.9, 3.4, 3.8, 5.5, 5.7])
    fit = likelihood.maximise(
        lambda a, b, log_var: -((y - a - b * x) ** 2).sum() / 2 / np.exp(log_var) - 3 * log_var,
        [0, 0, 0],
    )
    line = scipy.stats.linregress(x, y)
    assert fit.intervals()[1] == approx(scipy.stats.t.interval(0.95, 4, line.slope, line.stderr))


def test_other_profiles_fall_by_the_chi_squared_value():
    def loglik(a, b):
        return 3 * log(a) - 5 * a + 8 * log(b) - 5 * b

    fit = likelihood.maximise(loglik, [1, 1])
    falls = [fit.loglik - loglik(end, 8 / 5) for end in fit.intervals()[0]]
    assert falls == approx([scipy.stats.chi2.ppf(0.95, 1) / 2] * 2)


def test_given_n_the_intervals_of_a_gamma_cover_samples_of_five():
    """An interval holds the truth where the profile there has fallen by less than at its ends."""
    data = np.random.default_rng(6).gamma(3, 2, (4000, 5))

    def profile(shape, x):
        return scipy.stats.gamma.logpdf(x, shape, scale=x.mean(-1, keepdims=True) / shape).sum(-1)

    fit = likelihood.maximise(
        lambda a, scale: (
            5 * (-a * log(scale) - lgamma(a))
            + sum((a - 1) * log(x) - x / scale for x in data[0].tolist())
        ),
        [1, 1],
        bounds=[(0, None)] * 2,
        n=5,
    )
    allowed = fit.loglik - profile(fit.intervals()[0][0], data[0])
    peaks = np.max([profile(shape, data) for shape in np.geomspace(0.3, 1000, 100)], axis=0)
    assert np.mean(peaks - profile(3, data) < allowed) == approx(0.95, abs=0.012)


@pytest.mark.slow
def test_profile_intervals_cover_a_normal_and_the_end_of_a_uniform():
    rng, hits = np.random.default_rng(3), []
    for _ in range(200):
        mean, sd = likelihood.maximise(
            normal_loglik(rng.normal(3, 2, 30).tolist()), [0, 1]
        ).intervals()
        top = rng.uniform(0, 7, 5).max()
        fit = likelihood.maximise(lambda end, top=top: -5 * log(end) if end >= top else -inf, 10)
        hits.append([covers(mean, 3), covers(sd, 2), covers(fit.intervals()[0], 7)])
    assert np.mean(hits, axis=0) == approx([0.95] * 3, abs=0.035)


@pytest.mark.parametrize("bounds", [None, (0, 1)])
def test_no_successes_give_the_rule_of_three(bounds):
    fit = likelihood.maximise(lambda p: 0 * log(p) + 100 * log(1 - p), 0.5, bounds=bounds)
    assert fit.intervals()[0] == (0, approx(1 - 0.05 ** (1 / 100)))


def test_an_interval_is_endless_where_the_likelihood_never_falls_far():
    fit = likelihood.maximise(lambda x: 1 / (1 + x * x), 1)
    assert fit.intervals() == ((-inf, inf),)


def test_intervals_notice_that_the_data_has_changed():
    data = [1.0, 2.0, 4.0]
    fit = likelihood.maximise(normal_loglik(data), [0, 1])
    data.append(9.0)
    with pytest.raises(StatsError, match="data has changed"):
        fit.intervals()


@pytest.mark.parametrize(
    ("y", "ridge"),
    [
        ([0, 0, 1, 0, 1, 1], 0),
        ([0, 0, 1, 0, 1, 1], 2),
        ([0, 0, 0, 1, 1, 1], 0.01),
        ([0, 0, 0, 1, 1, 1], 1e-6),
    ],
)
def test_a_logistic_slope_has_the_profile_interval(y, ridge):
    x, signs = np.arange(6.0), 2 * np.array(y) - 1

    def profile(slope):
        def loss(a):
            return np.logaddexp(0, -signs * (a + slope * (x - 2.5))).sum() + ridge * slope**2 / 2

        return minimize_scalar(loss, bounds=(-20, 20)).fun

    model = classify.logistic(x, y, ridge=ridge)
    best = model.coefficients[1]
    level = profile(best) + scipy.stats.chi2.ppf(0.95, 1) / 2
    ends = [brentq(lambda b: profile(b) - level, best, far) for far in (-1e4, 1e4)]
    assert model.intervals()[1] == approx(ends, rel=1e-5)


@pytest.mark.slow
def test_ridge_intervals_cover_slopes_drawn_from_the_matching_prior():
    rng, hits = np.random.default_rng(4), []
    for _ in range(600):
        x, slope = rng.normal(size=25), rng.normal(0, 2)
        model = classify.logistic(x, rng.random(25) < expit(slope * x), ridge=1 / 4)
        line = regression.fit(x, slope * x + rng.normal(0, 6, 25), ridge=36 / 4)
        hits.append([covers(fit.intervals()[1], slope) for fit in (model, line)])
    assert np.mean(hits, axis=0) == approx([0.95] * 2, abs=0.02)
