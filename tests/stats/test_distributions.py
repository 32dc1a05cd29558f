from math import comb

import mpmath
import numpy as np
import pytest
import scipy.stats

from pycore import stats

CASES = {
    "bernoulli": [(0.3,)],
    "binom": [(10, 0.3), (1000, 0.999), (10**6, 0.01)],
    "poisson": [(0.01,), (4,), (5000,)],
    "geom": [(0.3,), (0.999,), (1e-4, 2)],
    "nbinom": [(3, 0.4), (0.05, 0.001), (2500.5, 0.9), (1e6, 1 - 1e-6)],
    "hypergeom": [(52, 4, 5), (20, 17, 12), (5000, 1200, 800)],
    "lognorm": [(0.01,), (1, 0, 30), (5,)],
    "f": [(1, 9), (2, 3), (3, 20), (0.3, 7.5), (40, 1000)],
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
        if (name, method) == ("f", "isf"):  # SciPy goes by 1 - q, which loses the digits of q.
            expected = 1 / scipy.stats.f.ppf(*at, *args[::-1])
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


def hypergeometric_tail(counts, total, marked, drawn):
    ways = sum(comb(marked, k) * comb(total - marked, drawn - k) for k in counts)
    return mpmath.mpf(ways) / comb(total, drawn)


def beta_below(a, b, x):
    return mpmath.betainc(a, b, 0, x, regularized=True)


FAR_TAILS = [
    (stats.f(3, 20).logsf, 1e80, lambda: beta_below(10, 1.5, 20 / (20 + 3 * mpmath.mpf(1e80)))),
    (stats.f(5, 998).logsf, 4000, lambda: beta_below(499, 2.5, mpmath.mpf(998) / 20_998)),
    (stats.f(8, 2).logcdf, 1e-200, lambda: beta_below(4, 1, 4 * mpmath.mpf(1e-200))),
    (stats.nbinom(2.5, 0.25).logsf, 9000, lambda: beta_below(9001, 2.5, 0.75)),
    (stats.nbinom(900, 0.25).logcdf, 3, lambda: beta_below(900, 4, 0.25)),
    (stats.geom(1e-12).logcdf, 2, lambda: 1 - (1 - mpmath.mpf(1e-12)) ** 2),
    (stats.geom(0.25).logsf, 1e6, lambda: mpmath.mpf(0.75) ** 10**6),
    (stats.lognorm(0.5).logsf, 1e30, lambda: mpmath.ncdf(-2 * mpmath.log(1e30))),
    (stats.lognorm(0.5).logcdf, 1e-30, lambda: mpmath.ncdf(2 * mpmath.log(1e-30))),
    (
        stats.hypergeom(9000, 3000, 2000).logsf,
        1990,
        lambda: hypergeometric_tail(range(1991, 2001), 9000, 3000, 2000),
    ),
    (
        stats.hypergeom(10**12, 10**11, 900).logcdf,
        4,
        lambda: hypergeometric_tail(range(5), 10**12, 10**11, 900),
    ),
]


@pytest.mark.parametrize(("log_tail", "x", "exact"), FAR_TAILS)
def test_far_tails_agree_with_mpmath(log_tail, x, exact):
    with mpmath.workdps(60):
        assert log_tail(x) == pytest.approx(float(mpmath.log(exact())), rel=1e-13, abs=0)


def test_where_scipy_loses_digits_mpmath_agrees():
    with mpmath.workdps(60):
        p, x = mpmath.mpf(1e-6), mpmath.mpf(40) / 100_040
        geometric = float(p * (1 - p) ** 27_000_000)
        density = float(x**20 * (1 - x) ** 50_000 / mpmath.beta(20, 50_000))
        tail = float(2 * mpmath.atan(1e9) / mpmath.pi)
    assert stats.geom(1e-6).pmf(27_000_001) == pytest.approx(geometric, rel=1e-13, abs=0)
    assert stats.f(40, 100_000).pdf(1) == pytest.approx(density, rel=1e-13)
    assert stats.f(1, 1).sf(1e-18) == pytest.approx(tail, rel=1e-13, abs=0)
    assert stats.geom(1).median() == 1  # SciPy gives 0, which cannot occur.


@pytest.mark.parametrize(
    "counts", [stats.geom(1e-9), stats.nbinom(0.5, 1e-4), stats.hypergeom(9000, 3000, 2000)]
)
def test_a_far_quantile_is_the_first_count_past_it(counts):
    k = counts.isf(1e-250)
    assert counts.sf(k) <= 1e-250 < counts.sf(k - 1)


def test_multinomial_agrees_with_scipy():
    p = [0.5, 0, 0.3, 0.2]
    ours, theirs = stats.multinomial(400, p), scipy.stats.multinomial(400, p)
    points = [[200, 0, 120, 80], [0, 0, 0, 400], [199, 1, 120, 80], [1, 0, 2, 3], [401, 0, -1, 0]]
    np.testing.assert_allclose(ours.logpmf(points), theirs.logpmf(points), 1e-12)
    np.testing.assert_allclose(ours.cov(), theirs.cov())
    draws = np.array(ours.rvs(3000, seed=1))
    assert set(draws.sum(axis=1)) == {400}
    np.testing.assert_allclose(draws.mean(axis=0), theirs.mean(), 0.01)
    np.testing.assert_allclose(np.cov(draws.T), theirs.cov(), 0.12)


@pytest.mark.parametrize("alpha", [[6, 3, 1], [0.3, 0.2, 1], [900, 2000, 1]])
def test_dirichlet_agrees_with_scipy(alpha):
    ours, theirs = stats.dirichlet(alpha), scipy.stats.dirichlet(alpha)
    columns = [[0.6, 1e-200, 0.25, 0.3], [0.3, 0.5, 0.75, 0.699], [0.1, 0.5, 0, 0.001]]
    np.testing.assert_allclose(ours.logpdf(columns), theirs.logpdf(columns), 1e-11)
    assert ours.pdf([0.3, 0.69]) == pytest.approx(theirs.pdf([0.3, 0.69]), rel=1e-10)
    np.testing.assert_allclose(ours.cov(), theirs.cov())
    draws = np.array(ours.rvs(3000, seed=1))
    np.testing.assert_allclose(draws.mean(axis=0), theirs.mean(), 0.06)
    np.testing.assert_allclose(draws.var(axis=0), theirs.var(), 0.15)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: stats.geom(0), "p is 0, but must be above 0"),
        (lambda: stats.hypergeom(5, 52, 4), "neither n nor N may exceed M"),
        (lambda: stats.hypergeom([60, 5], 52, 4).mean(), "M is 5"),
        (lambda: stats.multinomial(3, [0.5, 0.6]), "The sum of p is 1.1"),
        (lambda: stats.dirichlet([1, 0]), r"alpha\[1\] is 0"),
        (lambda: stats.dirichlet([1, 1, 1]).pdf([0.7, 0.7]), "The sum of x is 1.4"),
        (lambda: stats.dirichlet([1, 1]).pdf([[0.5, 0.5]] * 3), "one row for each category"),
    ],
)
def test_impossible_input_is_named(call, message):
    with pytest.raises(stats.StatsError, match=message):
        call()
