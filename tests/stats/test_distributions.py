import mpmath
import numpy as np
import pytest
import scipy.stats

from pycore import stats

CASES = {
    "bernoulli": [(0.3,)],
    "binom": [(10, 0.3), (1000, 0.999), (10**6, 0.01)],
    "poisson": [(0.01,), (4,), (5000,)],
    "uniform": [(0, 4)],
    "expon": [(0, 3)],
    "norm": [(2, 3)],
    "beta": [(0.5, 0.5), (8, 4), (0.2, 300), (1e5, 3e5)],
    "gamma": [(0.2,), (1,), (7.5, 0, 2), (3000,)],
    "t": [(1,), (2.5,), (30,), (1e6,)],
    "chi2": [(1,), (9, 0, 3)],
}


@pytest.mark.parametrize(("name", "args"), [(n, a) for n in CASES for a in CASES[n]])
def test_agrees_with_scipy(name, args):
    ours, theirs = getattr(stats, name)(*args), getattr(scipy.stats, name)(*args)
    q = np.array([1e-30, 1e-9, 0.011, 0.31, 0.62, 0.9991])
    x = np.append(theirs.ppf(q), theirs.isf(1e-12))
    density = "pmf" if hasattr(ours, "pmf") else "pdf"
    calls = [("ppf", q), ("isf", q[1:]), ("cdf", x), ("sf", x), (density, x), ("mean",), ("var",)]
    for method, *at in calls:
        expected = getattr(theirs, method)(*at)
        np.testing.assert_allclose(getattr(ours, method)(*at), expected, 1e-10, err_msg=method)
    draws = ours.rvs(4000, seed=1)
    for point in x[2:5]:
        assert np.mean(draws <= point) == pytest.approx(theirs.cdf(point), abs=0.03)


@pytest.mark.parametrize(("a", "x"), [(1e-9, 0.5), (1e7, 1.01e7), (1e7, 0.9999e7), (3, 600)])
def test_extreme_gamma_tails_agree_with_mpmath(a, x):
    with mpmath.workdps(40):
        expected = float(mpmath.gammainc(a, x, mpmath.inf, regularized=True))
    assert stats.gamma.sf(x, a) == pytest.approx(expected, rel=1e-11, abs=0)


def test_arrays_broadcast_and_conditionals_divide_the_joint():
    x, loc = np.arange(6.0).reshape(2, 3), np.array([[0], [1]])
    np.testing.assert_allclose(stats.norm.pdf(x, loc, scale=2), scipy.stats.norm.pdf(x, loc, 2))
    assert stats.norm.rvs(loc, size=(2, 3), random_state=np.random.default_rng(0)).shape == (2, 3)
    mean, cov = [1, 2, 3], [[2, 1, 0.5], [1, 3, -1], [0.5, -1, 4]]
    joint = stats.multivariate_normal(mean, cov)
    np.testing.assert_allclose(joint.pdf(x), scipy.stats.multivariate_normal.pdf(x, mean, cov))
    product = joint.marginal(1).pdf(5) * joint.conditional({1: 5}).pdf([0, 2])
    assert product == pytest.approx(joint.pdf([0, 5, 2]))
