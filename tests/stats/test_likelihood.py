from math import isnan, log

import pytest
import scipy.stats
from pytest import approx
from support.samples import Y

from pycore.stats import StatsError, classify, likelihood, norm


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
    ],
)
def test_bad_input_is_explained(call, message):
    with pytest.raises(StatsError, match=message):
        call()
