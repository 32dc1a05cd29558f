import re
from math import isnan, log, nan

import numpy as np
import pytest
import scipy.stats
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from sklearn.cluster import KMeans
from sklearn.linear_model import LogisticRegression, Ridge

from pycore.stats import StatsError, bayes, classify, likelihood, markov, mixture, norm, regression

SEEDS = st.integers(0, 10**6)
RNG = np.random.default_rng(0)
X = RNG.normal(size=(80, 3))
Y = X @ [1, -2, 0.5] + 2 * RNG.normal(size=80)
NIST = {"Norris": 1, "Pontius": 2, "Filip": 10, "Longley": 0, "NoInt1": 0, "NoInt2": 0}


@pytest.mark.parametrize("name", [*NIST, *(f"Wampler{i}" for i in range(1, 6))])
def test_nist_coefficients_have_13_digits(shared, name):
    path = shared / "data" / "nist" / f"{name}.dat"
    certified = list(map(float, re.findall(r"^ +B\d+ +(\S+) +\S+\s*$", path.read_text(), re.M)))
    data, degree = np.loadtxt(path, skiprows=60), NIST.get(name, 5)
    if degree:
        fit = regression.fit_polynomial(data[:, 1], data[:, 0], degree)
    else:
        fit = regression.fit(data[:, 1:], data[:, 0], intercept=name == "Longley")
    assert fit.coefficients == approx(certified, rel=1e-13, abs=0)


def test_fits_agree_with_statsmodels_and_scikit_learn():
    full = sm.add_constant(X)
    line, ols = regression.fit(X, Y), sm.OLS(Y, full).fit()
    for ours, theirs in (line, ols), (classify.logistic(X, Y > 0), sm.Logit(Y > 0, full).fit()):
        assert np.array(ours.intervals()) == approx(theirs.conf_int())
        assert ours.loglik == approx(theirs.llf)
    assert line.r_squared == approx(ols.rsquared)
    assert line.prediction_interval(X) == approx(ols.get_prediction(full).conf_int(obs=True))
    assert full.T @ line.residuals == approx(np.zeros(4), abs=1e-12)
    assert regression.gradient_descent(X, Y).coefficients == approx(ols.params)
    assert regression.fit(X, Y, ridge=3).coefficients[1:] == approx(Ridge(3).fit(X, Y).coef_)
    shrunk = LogisticRegression(C=0.5, tol=1e-10).fit(X, Y > 0).coef_[0]
    assert classify.logistic(X, Y > 0, ridge=2).coefficients[1:] == approx(shrunk, rel=1e-5)
    groups = X + 9 * (np.arange(80) % 3)[:, None]
    assert mixture.kmeans(groups, 3).inertia == approx(KMeans(3, n_init=5).fit(groups).inertia_)


@pytest.mark.parametrize("unit", [1e-6, 1, 1e6])
def test_the_maximiser_finds_the_closed_form(unit):
    data, bounds = Y * unit, [None, (0, None)]
    found = likelihood.maximise(lambda m, s: norm.logpdf(data, m, s).sum(), [0, 1], bounds=bounds)
    exact = likelihood.fit_normal(data)
    assert found.estimates + found.std_errors == approx(exact.estimates + exact.std_errors, 1e-5)


def test_peaks_at_an_edge():
    fit = likelihood.maximise(lambda p: 10 * log(p), 0.5, bounds=(0, 1))
    assert fit.estimate == bayes.beta_binomial(3, 3, b=0.5).map == 1
    assert isnan(fit.std_error)


def test_old_faithful(shared):
    data = np.loadtxt(shared / "data/crosscheck/old_faithful.csv", delimiter=",", skiprows=1)
    assert mixture.fit(data[:, 1], 2).means == approx([54.614856, 80.091069], abs=1e-4)
    assert mixture.fit(data, 2).loglik == approx(-1130.2639602, abs=1e-6)
    assert mixture.choose_k(data[:, 1]).k == 2


@given(SEEDS, st.floats(1e-3, 1e6), st.floats(-1e3, 1e3))
def test_em_climbs_and_ignores_units(seed, unit, offset):
    data = np.array(norm.rvs(size=40, seed=seed) + norm.rvs(5, size=30, seed=seed + 1))
    fit, moved = mixture.fit(data, 2), mixture.fit(data * unit + offset, 2)
    assert (np.array(moved.means) - offset) / unit == approx(fit.means, abs=1e-4)
    density = scipy.stats.norm.pdf(data[:, None], fit.means, fit.sds) @ fit.weights
    assert fit.loglik == approx(np.log(density).sum(), rel=1e-10)
    assert min(np.diff(mixture.em(data, [0.2, 0.3, 0.5], [0, 1, 2], [1, 1, 1]).history)) > -1e-9


@given(SEEDS, st.integers(2, 9))
def test_a_step_leaves_the_stationary_distribution_alone(seed, n):
    table = np.random.default_rng(seed).poisson(0.3, (n, n)) + np.roll(np.eye(n), 1, axis=1)
    table /= table.sum(axis=1, keepdims=True)
    chain = markov.Chain(table)
    pi = list(chain.stationary().values())
    assert pi @ table == approx(pi, rel=1e-12)
    assert chain.power(99).matrix == approx(np.linalg.matrix_power(table, 99))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: regression.fit([], []), "empty"),
        (lambda: regression.fit([1, 2], [1, nan]), r"y\[1\] is nan"),
        (lambda: regression.fit([1, 2, 3], [1, 2]), "length 3"),
        (lambda: regression.fit(np.c_[X, X[:, 0] + X[:, 2]], Y), "x1, x3 and x4 are collinear"),
        (lambda: regression.gradient_descent(X, Y, rate=9), "diverges"),
        (lambda: classify.logistic(X, X[:, 0] > 0), "separated"),
        (lambda: classify.logistic([1, 2, 3, 3, 4, 7], [0, 0, 0, 1, 1, 1]), "separated"),
        (lambda: markov.Chain([[0.5, 0.4], [0, 1]]), "is 0.9"),
        (lambda: markov.Chain([[1, 0], [0, 1]]).stationary(), "not unique"),
        (lambda: mixture.fit(Y, 3, max_rounds=2), "not converged"),
        (lambda: bayes.beta_binomial(0, 0).map, "flat"),
        (lambda: likelihood.maximise(lambda x: x, 0), "no single peak"),
        (lambda: likelihood.maximise(lambda x: log(classify.sigmoid(x)), 0), "no single peak"),
        (lambda: likelihood.maximise(lambda a, b: -((a * b - 3) ** 2), [1, 1]), "no single peak"),
    ],
)
def test_bad_input_is_explained(call, message):
    with pytest.raises(StatsError, match=message):
        call()
