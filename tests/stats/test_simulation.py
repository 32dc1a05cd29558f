from random import Random

import numpy as np
import pytest
from pytest import approx
from support.tables import TABLE

from pycore.stats import (
    StatsError,
    classify,
    diagnostics,
    glm,
    likelihood,
    mixture,
    ols,
    regression,
    simulate,
)


@pytest.mark.parametrize(
    ("response", "family", "weight", "variance"),
    [
        ("y", "gaussian", 4, lambda fit, mean: fit.dispersion / 4),
        ("count", "poisson", 1, lambda fit, mean: mean),
        ("bursts", "negative_binomial", 1, lambda fit, mean: mean + mean**2 / fit.theta),
        ("won", "binomial", 1, lambda fit, mean: mean * (1 - mean)),
        ("cbind(hits, trials - hits)", "binomial", 8, lambda fit, mean: mean * (1 - mean) / 8),
        ("cost", "gamma", 2, lambda fit, mean: fit.dispersion * mean**2 / 2),
    ],
)
def test_draws_have_the_familys_mean_and_variance(response, family, weight, variance):
    fit = glm(f"{response} ~ x", TABLE, family)
    draws, mean = fit.simulate({"x": [1] * 4000}, weights=weight, seed=1), fit.predict({"x": 1})
    assert np.mean(draws) == approx(mean, abs=4 * (variance(fit, mean) / 4000) ** 0.5)
    assert np.var(draws) == approx(variance(fit, mean), rel=0.1)
    assert simulate(fit, seed=1) == fit.simulate(seed=1) != fit.simulate(seed=2)


def test_draws_with_uncertainty_fill_the_prediction_interval():
    fit, rng = ols("y ~ x", {"x": [1, 2, 3, 4, 5], "y": [2, 4, 5, 8, 8]}), Random(1)
    low, high = fit.prediction_interval({"x": 9}, 0.8)
    draws = [fit.simulate({"x": 9}, uncertainty=True, seed=rng) for _ in range(1500)]
    assert np.mean([low < y < high for y in draws]) == approx(0.8, abs=0.03)


@pytest.mark.parametrize(
    ("fit_to", "column"),
    [
        (lambda y: ols("y ~ x", TABLE | {"y": y}, weights="w"), "y"),
        (lambda y: regression.fit(TABLE["x"], y), "y"),
        (lambda y: classify.logistic(TABLE["x"], y), "won"),
        (likelihood.fit_bernoulli, "won"),
        (likelihood.fit_poisson, "count"),
        (likelihood.fit_normal, "y"),
        (likelihood.fit_exponential, "cost"),
    ],
)
def test_refitting_simulated_data_recovers_the_estimates_and_their_errors(fit_to, column):
    def estimates(fit):
        return getattr(fit, "coefficients", None) or fit.estimates

    fit, rng = fit_to(TABLE[column]), Random(1)
    refits = [estimates(fit_to(simulate(fit, seed=rng))) for _ in range(80)]
    z = (np.array(refits) - estimates(fit)) / fit.std_errors
    assert z.mean(axis=0) == approx(0, abs=0.45)
    assert z.std(axis=0) == approx(1, abs=0.3)


@pytest.mark.parametrize("shape", [(600,), (600, 2)])
def test_a_mixture_is_simulated(shape):
    data = np.random.default_rng(1).normal(size=shape)
    data[:150] += 8
    draws = np.array(simulate(mixture.fit(data, 2), seed=1))
    assert draws.shape == shape
    assert np.mean(draws > 4) == approx(0.25, abs=0.06)
    assert draws[draws > 4].std() == approx(1, abs=0.2)


def test_a_fit_that_does_not_describe_its_data_is_refused():
    with pytest.raises(StatsError, match="censored"):
        simulate(likelihood.fit_exponential([1, 2], censored=[3]))
    with pytest.raises(StatsError, match="cannot draw data from list"):
        simulate([1, 2])


@pytest.mark.slow
def test_qq_agrees_with_statsmodels():
    from statsmodels.api import ProbPlot

    theirs = ProbPlot(np.array(TABLE["y"]), a=0.5)
    quantiles, ordered = diagnostics.qq([None, *TABLE["y"], np.nan])
    assert quantiles == approx(theirs.theoretical_quantiles)
    assert ordered == approx(theirs.sample_quantiles)
