"""The plain versions stay short and first, and give the answers that the library gives."""

import ast
import doctest
import inspect
from fractions import Fraction
from itertools import islice
from random import Random

import numpy as np
import pytest
import scipy.stats
from pytest import approx
from support.samples import X, Y

from pycore import stats
from pycore.stats import StatsError, classify, descent, em, log_odds, mcmc, regression, sampler

PLAIN = [f for name in stats.MODULES for f in getattr(getattr(stats, name), "PLAIN", ())]
ROWS = np.c_[np.ones(len(X)), X]


@pytest.mark.parametrize("function", PLAIN, ids=lambda f: f"{f.__module__}.{f.__name__}")
def test_a_plain_version_is_short_opens_its_module_and_has_working_examples(function):
    module = inspect.getmodule(function)
    body = ast.parse(inspect.getsource(module)).body
    nodes = {node.name: node for node in body if isinstance(node, ast.FunctionDef | ast.ClassDef)}
    opening = {f.__name__ for f in PLAIN if f.__module__ == module.__name__}
    assert set(list(nodes)[: len(opening)]) == opening
    node = nodes[function.__name__]
    assert node.end_lineno - node.body[0].end_lineno <= 25
    names = {name.id for name in ast.walk(node) if isinstance(name, ast.Name)}
    assert not names & {"map", "reduce", "operator", "mul", "sub", "truediv"}
    runner = doctest.DocTestRunner()
    for test in doctest.DocTestFinder().find(function, globs=dict(vars(module))):
        runner.run(test)
    assert not runner.failures


@pytest.mark.parametrize("d", [1, 3])
def test_a_round_of_em_agrees_with_numpy(d):
    data = X[:, :d]
    start = [(0.3, [-1.0] * d, np.eye(d) + 0.4), (0.7, [0.5] * d, 2 * np.eye(d) - 0.3)]
    joint = np.array([w * scipy.stats.multivariate_normal.pdf(data, m, c) for w, m, c in start])
    components = [em.Component(w, m, c.tolist()) for w, m, c in start]
    updated, loglik = em.em_step(data.T.tolist(), components)
    assert loglik == approx(np.log(joint.sum(axis=0)).sum())
    for component, shares in zip(updated, joint / joint.sum(axis=0), strict=True):
        assert component.weight == approx(shares.mean())
        assert component.mean == approx(np.average(data, 0, shares))
        assert np.ravel(component.cov) == approx(np.cov(data.T, aweights=shares, ddof=0).ravel())


def test_least_squares_by_each_plain_method():
    line = regression.fit(X[:, 0], Y).coefficients
    assert regression.straight_line(X[:, 0], Y) == approx(line)
    assert line == approx(np.polyfit(X[:, 0], Y, 1)[::-1])
    penalties, ridge = [0, 3, 3, 3], regression.fit(X, Y, ridge=3).coefficients
    assert regression.normal_equations(ROWS.T.tolist(), Y.tolist(), penalties) == approx(ridge)
    steps = descent.descend(lambda b: descent.squared_error(ROWS, Y, b, penalties), [0] * 4, 0.1)
    path, history, _ = zip(*islice(steps, 21), strict=True)
    fit = regression.gradient_descent(X, Y, rate=0.1, steps=20, ridge=3)
    assert np.array(fit.path) == approx(np.array(path))
    assert fit.history == approx(history)


def test_elimination_agrees_with_numpy_and_refuses_a_singular_matrix():
    assert regression.solve(ROWS[:4], Y[:4]) == approx(np.linalg.solve(ROWS[:4], Y[:4]))
    tenths = [[Fraction(3 * i + j + 1, 10) for j in range(3)] for i in range(3)]
    for matrix in tenths, np.array(tenths, float), [[0, 1, 2], [0, 3, 4], [0, 5, 7]]:
        with pytest.raises(StatsError, match="singular"):
            regression.solve(matrix, [1, 2, 4])


def test_plain_newton_finds_the_logistic_fit():
    y = (np.random.default_rng(0).logistic(X[:, 0]) > 0).astype(int).tolist()
    assert log_odds.newton(ROWS.tolist(), y) == approx(classify.logistic(X, y).coefficients)


def test_a_chain_with_a_given_step_is_the_plain_random_walk():
    def log_density(a, b):
        return -(a * a + (b - a) ** 2) / 2

    walk = sampler.random_walk(log_density, [0, 1], [1, 2], Random(1))
    trace = mcmc.metropolis(log_density, [0, 1], 200, step=[1, 2], burn_in=10, seed=1)
    assert list(trace.samples) == [tuple(point) for point, _ in islice(walk, 10, 210)]
