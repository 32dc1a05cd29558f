from math import comb, exp, inf, isnan, log

import numpy as np
import pytest
import scipy.stats
from pytest import approx
from support.samples import Y

from pycore.stats import StatsError, classify, expon, likelihood, norm, uniform


def test_closed_forms_have_scipys_log_likelihood():
    counts, flips = [3, 0, 5, 4], [1, 0, 1, 1]
    assert likelihood.fit_poisson(counts).loglik == approx(
        scipy.stats.poisson.logpmf(counts, 3).sum()
    )
    assert likelihood.fit_bernoulli(flips).loglik == approx(3 * log(0.75) + log(0.25))
    wait = scipy.stats.expon(scale=5)
    expected = wait.logpdf([1, 3]).sum() + wait.logsf(6)
    assert likelihood.fit_exponential([1, 3], censored=[6]).loglik == approx(expected)


@pytest.mark.parametrize("unit", [1e-6, 1, 1e6])
def test_the_maximiser_finds_the_closed_form(unit):
    data, bounds = Y * unit, [None, (0, None)]
    found = likelihood.maximise(lambda m, s: norm.logpdf(data, m, s).sum(), [0, 1], bounds=bounds)
    exact = likelihood.fit_normal(data)
    assert found.estimates + found.std_errors == approx(exact.estimates + exact.std_errors, 1e-5)


def test_a_peak_at_an_edge_has_no_standard_error():
    fit = likelihood.maximise(lambda p: 10 * log(p), 0.5, bounds=(0, 1))
    assert fit.estimate == 1
    assert isnan(fit.std_error)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: likelihood.maximise(lambda x: x, 0), "no single peak"),
        (lambda: likelihood.maximise(lambda x: log(classify.sigmoid(x)), 0), "no single peak"),
        (lambda: likelihood.maximise(lambda a, b: -((a * b - 3) ** 2), [1, 1]), "no single peak"),
        (lambda: likelihood.fit_normal([1, 1.7e308, 1.6e308]), r"data\[1\] is 1.7e\+308.*units"),
        (lambda: likelihood.fit_normal([1, 10**400]), r"data\[1\]"),
    ],
)
def test_bad_input_is_explained(call, message):
    with pytest.raises(StatsError, match=message):
        call()


@pytest.mark.parametrize("data", [[0, 0, 0, 60], [0] * 30 + [60], [0, 0, 0, 51.6], [60, 60, 60, 0]])
def test_an_underflow_is_not_taken_for_an_edge(data):
    def with_math(mean):
        return sum(log(norm.pdf(x, mean)) for x in data)

    def with_numpy(mean):
        with np.errstate(divide="ignore"):
            return np.log(norm.pdf(data, mean)).sum()

    for loglik in with_math, with_numpy:
        with pytest.raises(StatsError, match="underflow"):
            likelihood.maximise(loglik, 30)
        with pytest.raises(StatsError, match="underflow"):
            likelihood.grid_search(loglik, range(60))
    fit = likelihood.maximise(lambda mean: sum(norm.logpdf(data, mean)), 30)
    assert fit.estimate == approx(np.mean(data))


def numpy_term(z, y):
    with np.errstate(over="ignore"):
        return y * z - np.log(1 + np.exp(z))


LOGISTIC_TERMS = [
    lambda z, y: log(1 / (1 + exp(-z)) if y else 1 - 1 / (1 + exp(-z))),
    lambda z, y: y * log(classify.sigmoid(z)) + (1 - y) * log(1 - classify.sigmoid(z)),
    lambda z, y: y * z - log(1 + exp(z)),
    lambda z, y: -np.logaddexp(0, -z if y else z),
    numpy_term,
]


def fit_logistic(term, xs, ys):
    cases = list(zip(xs, ys, strict=True))
    return likelihood.maximise(lambda a, b: sum(term(a + b * x, y) for x, y in cases), [0, 0])


@pytest.mark.parametrize("term", LOGISTIC_TERMS)
@pytest.mark.parametrize(
    ("xs", "ys"),
    [
        ([1, 2, 3, 4], [0, 0, 1, 1]),
        ([1, 2, 3, 3, 4, 7], [0, 0, 0, 1, 1, 1]),
        ([0, 0, 0, 1, 1], [0, 1, 0, 1, 1]),
    ],
)
def test_separated_classes_have_no_estimate_however_the_likelihood_is_written(term, xs, ys):
    with pytest.raises(StatsError, match="separated classes"):
        fit_logistic(term, xs, ys)


def test_a_probability_that_rounds_to_one_does_not_stop_the_search_unnoticed():
    xs, ys = [1, 2, 3, 4, 5, 6, 60], [0, 0, 1, 0, 1, 1, 1]
    with pytest.raises(StatsError, match="cannot be computed"):
        fit_logistic(LOGISTIC_TERMS[1], xs, ys)
    ours, exact = fit_logistic(LOGISTIC_TERMS[2], xs, ys), classify.logistic(xs, ys)
    assert ours.estimates == approx(exact.coefficients)
    assert np.array(ours.intervals()) == approx(np.array(exact.intervals()), rel=1e-5)


U = np.random.default_rng(5).uniform(2, 5, 7).tolist()


@pytest.mark.parametrize(
    ("loglik", "start", "expected"),
    [
        (lambda end: -7 * log(end) if end >= max(U) else -inf, 9, [max(U)]),
        (lambda end: sum(log(uniform.pdf(x, 0, end)) for x in U), 9, [max(U)]),
        (lambda a, b: sum(uniform.logpdf(U, a, b - a)), [0, 9], [min(U), max(U)]),
        (
            lambda loc, scale: sum(log(expon.pdf(x, loc, scale)) for x in U),
            [0, 1],
            scipy.stats.expon.fit(U),
        ),
        (
            lambda low, a: sum(log(a * low**a / x ** (a + 1) * (x >= low)) for x in U),
            [1, 1],
            [min(U), scipy.stats.pareto.fit(U, floc=0)[0]],
        ),
        (lambda p: 10 * log(p) + 0 * log(1 - p), 0.5, [1]),
        (lambda middle: -sum(abs(x - middle) for x in U), 0, [np.median(U)]),
    ],
)
def test_true_edges_and_corners_are_found(loglik, start, expected):
    assert likelihood.maximise(loglik, start).estimates == approx(expected)


@pytest.mark.parametrize(
    ("loglik", "start"),
    [
        (lambda a, b: -abs(a + b - 3), [0, 0]),
        (lambda mean, sd: norm.logpdf(3, mean, sd), [0, 1]),
        (lambda middle: sum(uniform.logpdf(U, middle - 2, 4)), 3.5),
    ],
)
def test_flat_and_unbounded_likelihoods_have_no_estimate(loglik, start):
    with pytest.raises(StatsError, match="no single peak"):
        likelihood.maximise(loglik, start)


@pytest.mark.parametrize("seed", range(6))
def test_the_search_reaches_the_corner_of_a_slanting_edge(seed):
    data = np.random.default_rng(seed).uniform(2, 5, 30).tolist()
    low, high = min(data), max(data)
    fit = likelihood.maximise(
        lambda loc, scale: -30 * log(scale) if loc <= low and high <= loc + scale else -inf, [0, 9]
    )
    assert fit.estimates == approx(scipy.stats.uniform.fit(data))


def test_a_formula_that_misbehaves_outside_its_range_keeps_its_peak():
    assert likelihood.maximise(lambda p: log(p**6 * (1 - p) ** 4), 0.5).estimate == approx(0.6)


@pytest.mark.filterwarnings("error")
def test_trying_impossible_values_draws_no_warning_from_numpy():
    fit = likelihood.maximise(lambda p: 9 * np.log(p) + np.log(1 - p), 0.5)
    assert 0.9 < fit.intervals()[0][1] < 1


def test_a_start_on_an_outlier_still_finds_the_highest_peak():
    data, grid = np.array([0, 0.1, 0.2, 10]), np.linspace(-1, 11, 12001)
    best = grid[scipy.stats.cauchy.logpdf(data, grid[:, None]).sum(axis=1).argmax()]
    fit = likelihood.maximise(lambda middle: -np.log1p((data - middle) ** 2).sum(), 10)
    assert fit.estimate == approx(best, abs=1e-3)


def test_a_grid_of_whole_numbers_may_start_with_impossible_ones():
    search = likelihood.grid_search(lambda n: log(comb(n, 7) * 0.1 ** (n - 7)), range(1, 40))
    assert search.estimate == 7


@pytest.mark.parametrize("peak", [-3, 12.5])
def test_a_grid_that_stops_short_of_the_peak_is_an_error(peak):
    def loglik(mean):
        return -((mean - peak) ** 2)

    pairs = [(a, b) for a in range(-2, 5) for b in range(10)]
    with pytest.raises(StatsError, match=r"still rising at [09]"):
        likelihood.grid_search(loglik, [4, 9, 0, 1, 2, 3, 5, 6, 7, 8])
    with pytest.raises(StatsError, match=r"still rising at [09]"):
        likelihood.grid_search(lambda pair: loglik(pair[1]) - pair[0] ** 2, pairs)
    assert likelihood.grid_search(loglik, range(10), discrete=True).estimate == 9 * (peak > 0)
    assert likelihood.grid_search(loglik, [0, 4, 9]).estimate == 9 * (peak > 0)


@pytest.mark.parametrize(
    ("loglik", "expected"),
    [
        (lambda p: 10 * log(p), 1),
        (lambda rate: -5 * rate, 0),
        (lambda p: log(p**10 * (1 - p) ** 0), 1),
        (lambda mean: -((mean - 1.004) ** 2), 1),
    ],
)
def test_a_peak_may_be_at_the_end_of_a_grid(loglik, expected):
    assert likelihood.grid_search(loglik, [i / 100 for i in range(101)]).estimate == expected
