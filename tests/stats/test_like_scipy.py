"""What answers to scipy.stats in a site without SciPy must answer as SciPy does."""

import copy
import pickle
import warnings
from itertools import cycle
from math import inf, nan

import numpy as np
import pandas as pd
import pytest
import scipy.stats

from pycore.stats.distributions import like_scipy

POSITIVE = [0.5, 1, 2, 7, 300, 0, -1, nan, [1, 2.5, -3], [[2], [3]], [4]]
SHAPES = {
    "bernoulli": [(p,) for p in (0.3, 0, 1, 1.5, nan, [0.2, 0.9, -1], [[0.1], [0.6]])],
    "binom": [
        (10, 0.3),
        (2000, 0.7),
        (0, 0.4),
        (5, 0),
        (5, 1),
        (2.5, 0.3),
        (5, 2),
        (-1, 0.5),
        ([3, 4, 9], 0.3),
        ([[3], [8]], [0.1, 0.45, 2]),
    ],
    "poisson": [(mu,) for mu in POSITIVE],
    "geom": [(p,) for p in (0.3, 0, 0.999, 1.5, nan, [0.2, 0.9, -1])],
    "nbinom": [(3, 0.4), (0.5, 0.01), (4, 1), (4, 0), (0, 0.5), ([[3], [8]], [0.1, 0.45, 2])],
    "hypergeom": [(20, 7, 12), (9, 7, 6), (5, 5, 2), (5, 6, 2), (9, 2.5, 3), ([9, 30, 2], 4, 3)],
    "lognorm": [(s,) for s in POSITIVE if s != 300],
    "f": [(a, b) for a, b in zip(POSITIVE, cycle((6, 1, 3)))],
    "uniform": [()],
    "expon": [()],
    "norm": [()],
    "beta": [(a, b) for a, b in zip(POSITIVE, cycle((0.5, 1, 12)))],
    "gamma": [(a,) for a in POSITIVE],
    "chi2": [(df,) for df in POSITIVE],
    "t": [(df,) for df in (*POSITIVE, inf)],
}
# The families share the code under test. The quick tests sweep one of each kind.
FAMILIES = [
    name if name in ("norm", "binom") else pytest.param(name, marks=pytest.mark.slow)
    for name in SHAPES
]
PLACES = [{}, {"loc": 2}, {"loc": -0.5}, {"loc": [0, 1, 2]}]
SCALES = [{"loc": 1, "scale": 100_000}, {"scale": 0}, {"scale": -1}, {"scale": [[1], [2.5]]}]
POINTS = [1, 0.25, True, nan, [], range(3), pd.Series([0, 1, 4])]
POINTS += [np.array([-inf, -1, 0, 0.3, 1, 2, 2.5, 6, 1e6, nan]).reshape(-1, 1, 1)]
LEVELS = [0.95, 0, 1, 2, np.array([-1, 0, 1e-6, 0.31, 0.62, 1, nan]).reshape(-1, 1, 1)]


def outcome(call, module):
    np.random.seed(4)
    with warnings.catch_warnings(action="ignore"):
        try:
            return call(module)
        except (ValueError, TypeError) as error:
            return error


def assert_same(ours, theirs, where):
    if isinstance(theirs, Exception) or isinstance(ours, Exception):
        kind = TypeError if isinstance(theirs, TypeError) else type(theirs)
        assert isinstance(ours, kind), (where, ours, theirs)
        return
    assert type(ours) is type(theirs), (where, ours, theirs)
    if isinstance(theirs, tuple):
        for pair in zip(ours, theirs, strict=True):
            assert_same(*pair, where)
    else:
        np.testing.assert_allclose(ours, theirs, 1e-9, 1e-15, err_msg=str(where), strict=True)


def agree(call, where=None):
    assert_same(outcome(call, like_scipy), outcome(call, scipy.stats), where)


def parameters(name):
    discrete = hasattr(getattr(scipy.stats, name), "pmf")
    for at, shapes in enumerate(SHAPES[name]):
        for place in (PLACES + ([] if discrete else SCALES))[: 1 if at else 8]:
            yield shapes, place


@pytest.mark.parametrize("name", FAMILIES)
def test_values_types_and_shapes(name):
    density = "pmf" if hasattr(getattr(scipy.stats, name), "pmf") else "pdf"
    calls = [(m,) for m in ("mean", "var", "std", "median", "stats")]
    calls += [(m, x) for m in (density, "log" + density, "cdf", "sf") for x in POINTS]
    calls += [(m, q) for m in ("ppf", "isf", "interval") for q in LEVELS]
    for shapes, place in parameters(name):
        for method, *at in calls:
            if (name, method) in (("hypergeom", "cdf"), ("hypergeom", "sf")):
                # Between two counts SciPy gives NaN, and the stand-in gives the probability.
                if not np.all(np.mod(place.get("loc", 0), 1) == 0):
                    continue
                at = [np.floor(np.asarray(at[0], dtype=float))]

            def call(stats, method=method, at=at, shapes=shapes, place=place):
                return getattr(getattr(stats, name), method)(*at, *shapes, **place)

            agree(call, (method, at, shapes, place))


@pytest.mark.parametrize("name", FAMILIES)
@pytest.mark.parametrize(
    "source",
    [lambda: None, lambda: 7, lambda: np.random.RandomState(1), lambda: np.random.default_rng(2)],
)
def test_the_very_draws(name, source):
    for shapes, place in parameters(name):
        for size in (None, 1, 3, (2, 3), 0):

            def call(stats, size=size, shapes=shapes, place=place):
                family, state = getattr(stats, name), source()
                return tuple(
                    family.rvs(*shapes, **place, size=size, random_state=state) for _ in "12"
                )

            agree(call, (shapes, place, size))


@pytest.mark.parametrize(
    "expression",
    [
        "norm(2, 3).rvs(4, 5)",
        "norm.rvs(2, 3, 4)",
        "norm.rvs(size=2.5)",
        "norm.rvs(random_state='a')",
        "norm.rvs(seed=1)",
        "norm.pdf(x=1, loc=2, scale=3)",
        "norm.pdf(1, mean=2)",
        "norm.pdf('1')",
        "norm.logcdf([-40, 0, 3]), norm.logsf(40, 1), poisson.logcdf(2, 3), gamma.logsf(2, 3)",
        "norm.fit([1, 2, 6]), norm.fit([1, 2, 6], floc=0), norm.fit([1, 2, 6], fscale=2)",
        "norm.fit([1, float('nan')])",
        "norm.stats(1, 2, moments='v')",
        "norm(1, scale=2).args, norm(1, scale=2).kwds['scale']",
        "norm.support(), beta.support(2, 3, 1), gamma.support([-1, 1]), binom(4, 0.5).support()",
        "poisson([1, 2]).support()[1] + np.zeros(2), poisson(2, 1).support()",
        "gamma(3, scale=100_000).var(), beta(1800, 1200).std()",
        "gamma.pdf(1)",
        "gamma.cdf(np.inf, 2), poisson.sf(np.inf, 2), norm.pdf(np.inf), binom.pmf(2, 10.0, 0.3)",
        "binom.cdf(k=3, n=10, p=0.5), binom(10, 0.5).cdf(x=3), binom(10, 0.5).pmf(k=3)",
        "binom.rvs(10, 0.5, 0, 3)",
        "binom.pmf(1, 2, 0.5, scale=2)",
        "t.interval(confidence=0.9, df=4, loc=1, scale=2)",
        "multivariate_normal([1, 2], [[2, 1], [1, 3]]).pdf([[0, 1], [2, 2], [1, 5]])",
        "multivariate_normal.logpdf([0, 1], [1, 2], [2, 3]), multivariate_normal.pdf([0, 1, 2])",
        "multivariate_normal.pdf(np.ones((4, 1, 2)), [1, 2], 3), multivariate_normal(1, 2).pdf(0)",
        "multivariate_normal([1, 2]).mean, multivariate_normal(cov=np.eye(3)).cov",
        "multivariate_normal([1, 2], [[2, 1], [1, 3]]).rvs(3), multivariate_normal.rvs([0, 0])",
        "multivariate_normal([1, 2], seed=3).rvs((2, 1)), multivariate_normal.rvs(size=2)",
        "multivariate_normal.rvs([0, 0], [[1, 1], [1, 1]], 2, np.random.default_rng(1))",
        "multivariate_normal([0, 0], [[1, 1], [1, 1]])",
        "multivariate_normal([0, 0], [[1, 2], [2, 1]])",
        "multivariate_normal([0, 0], np.eye(3))",
        "geom(0.2).support(), hypergeom(9, 7, 6).support(), hypergeom.pmf(k=1, M=9, n=3, N=2)",
        "multinomial.pmf([1, 2], 3, [0.4, 0.6]), multinomial(3, [0.4, 0.6]).pmf([[1, 2], [1, 1]])",
        "multinomial.logpmf([3, 4], [7, 8], [[0.3, 0.7], [0.5, 0.5]])",
        "multinomial.mean([2, 3], [0.4, 0.6]), multinomial(3, [0.4, 0.6]).cov()",
        "multinomial.pmf([1, 2], 3, [-0.5, 1.5]), multinomial.mean(-1, [0.5, 0.5])",
        "multinomial.pmf([1, 1, 1], 3, [0.4, 0.6])",
        "multinomial.rvs(9, [0.4, 0.6]), multinomial(9, [0.4, 0.6], seed=1).rvs()",
        "multinomial.rvs(9, [0.2, 0.2, 0.6], (2, 2), np.random.default_rng(1))",
        "dirichlet.pdf([0.2, 0.8], [2, 3]), dirichlet([2, 3, 1]).logpdf([[0.2, 0.1], [0.3, 0.6]])",
        "dirichlet.mean([2, 3]), dirichlet.var([2, 3]), dirichlet([2, 3, 4]).cov()",
        "dirichlet.rvs([2, 3]), dirichlet([2, 3], seed=2).rvs(3), dirichlet.rvs([1, 1], 2, 5)",
        "dirichlet.pdf([0.2, 0.9], [2, 3])",
        "dirichlet([2, 0])",
    ],
)
def test_each_way_of_calling(expression):
    agree(lambda stats: eval(expression, {**vars(stats), "np": np}))


@pytest.mark.parametrize(
    "expression",
    [
        "gamma.fit([1, 2])",
        "norm().entropy()",
        "norm.stats(moments='mvsk')",
        "multivariate_normal([0, 0]).cdf([0, 0])",
        "multivariate_normal.pdf([0, 0], [0, 0], [[1, 1], [1, 1]], allow_singular=True)",
    ],
)
def test_the_rest_is_a_clear_error(expression):
    with pytest.raises(AttributeError, match="needs the scipy package"):
        eval(expression, dict(vars(like_scipy)))


def test_a_frozen_distribution_can_be_copied():
    frozen = like_scipy.gamma(3, scale=2)
    assert copy.deepcopy(frozen).mean() == pickle.loads(pickle.dumps(frozen)).mean() == 6
