import re
from fractions import Fraction
from math import comb, nan

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from support.samples import X, Y

from pycore.stats import StatsError, mixture, regression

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


@pytest.mark.slow
def test_fits_agree_with_statsmodels_and_scikit_learn():
    import statsmodels.api as sm
    from sklearn.linear_model import Ridge

    full = sm.add_constant(X)
    line, ols = regression.fit(X, Y), sm.OLS(Y, full).fit()
    assert np.array(line.intervals()) == approx(ols.conf_int())
    assert line.loglik == approx(ols.llf)
    assert line.r_squared == approx(ols.rsquared)
    assert line.prediction_interval(X) == approx(ols.get_prediction(full).conf_int(obs=True))
    assert regression.gradient_descent(X, Y).coefficients == approx(ols.params)
    assert regression.fit(X, Y, ridge=3).coefficients[1:] == approx(Ridge(3).fit(X, Y).coef_)


def test_residuals_are_orthogonal_to_the_inputs():
    full = np.c_[np.ones(len(X)), X]
    assert full.T @ regression.fit(X, Y).residuals == approx(np.zeros(4), abs=1e-12)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: regression.fit([], []), "empty"),
        (lambda: regression.fit([1, 2], [1, nan]), r"y\[1\] is nan"),
        (lambda: regression.fit([1, 2, 3], [1, 2]), "length 3"),
        (lambda: regression.fit(np.c_[X, X[:, 0] + X[:, 2]], Y), "x1, x3 and x4 are collinear"),
        (lambda: regression.gradient_descent(X, Y, rate=9), "diverges"),
        (lambda: regression.fit({3, 1, 2}, [3, 1, 2]), "no order"),
        (lambda: regression.fit(pd.DataFrame(X), pd.Series(Y).sort_values()), "different orders"),
        (lambda: regression.fit(pd.DataFrame(X, columns=list("aba")), Y), "called 'a'"),
        (lambda: regression.fit([1, 2, 3], np.ma.masked_less([1, 2, -999], 0)), r"y\[2\]"),
    ],
)
def test_bad_input_is_explained(call, message):
    with pytest.raises(StatsError, match=message):
        call()


def test_a_row_of_a_data_frame_is_read_by_its_labels():
    frame = pd.DataFrame(X, columns=list("abc"))
    line = regression.fit(frame, Y)
    assert line.predict(frame.iloc[0][::-1]) == line.fitted[0]
    model = mixture.fit(frame, 1)
    assert model.pdf(frame.iloc[0][::-1]) == model.pdf(frame)[0] == model.pdf(X[0])


def test_gradient_descent_is_not_misled_by_a_large_offset():
    walk, line = regression.gradient_descent(X, Y + 1e9), regression.fit(X, Y + 1e9)
    assert walk.coefficients == approx(line.coefficients, rel=1e-4)
    assert walk.history[-1] == approx(line.sse / len(Y))
