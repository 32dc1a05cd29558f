from random import Random

import numpy as np
import pytest
from pytest import approx

from pycore.stats import StatsError, hierarchical, simulate

SCHOOLS = [28, 8, -3, 7, -1, 1, 18, 12], [15, 10, 16, 11, 9, 11, 10, 18]
RNG = np.random.default_rng(1)


def by_matrices(y, errors, tau):
    """The posterior given τ, with a very wide normal prior for μ."""
    y, noise = np.array(y), np.diag(np.square(errors))
    wide = 1e7 * (tau**2 + noise.max())
    prior = tau**2 * np.eye(len(y)) + wide
    gain = np.linalg.solve(prior + noise, noise).T
    loglik = -(np.linalg.slogdet(prior + noise)[1] + y @ np.linalg.solve(prior + noise, y)) / 2
    return np.exp(loglik) * wide**0.5, y - gain @ y, np.diag(noise - gain @ noise) ** 0.5


@pytest.mark.slow
@pytest.mark.parametrize(
    ("y", "errors"),
    [
        SCHOOLS,
        ([1, 2, 4], [1, 0.5, 2]),
        ([0, 0, 0, 0, 0], [1, 1, 2, 3, 0.01]),
        ([0, 900, -400, 300], [1, 1, 2, 1]),
        (RNG.normal(0, 2, 40), RNG.uniform(0.5, 3, 40)),
    ],
)
def test_the_posterior_agrees_with_a_fine_sum_over_matrix_formulas(y, errors):
    from scipy.stats import norm

    taus = np.geomspace(1e-5, 1e8, 3000)
    heights, means, sds = map(
        np.array, zip(*(by_matrices(y, errors, t) for t in taus), strict=True)
    )
    weights = heights * taus / (heights @ taus)
    fit, mean = hierarchical.fit(y, errors), weights @ means
    assert fit.means == approx(mean, abs=1e-3)
    assert fit.sds == approx(np.sqrt(weights @ (sds**2 + (means - mean) ** 2)), rel=1e-3)
    for j, ends in enumerate(fit.intervals(0.9)):
        below = [weights @ norm.cdf(end, means[:, j], sds[:, j]) for end in ends]
        assert below == approx([0.05, 0.95], abs=1e-4)
    low, high = fit.spread_interval()
    below = np.interp([low, fit.spread, high], taus, np.cumsum(weights) - weights / 2)
    assert below == approx([0.025, 0.5, 0.975], abs=2e-3)


def test_a_given_spread_goes_from_complete_pooling_to_none():
    pooled, apart = (hierarchical.fit(*SCHOOLS, spread=tau) for tau in (0, 1e9))
    precisions = 1 / np.square(SCHOOLS[1])
    mean, margin = np.average(SCHOOLS[0], weights=precisions), 1.959964 / precisions.sum() ** 0.5
    assert (*pooled.means, pooled.pooled) == approx([mean] * 9)
    assert pooled.mean_interval() == approx((mean - margin, mean + margin))
    assert (*apart.means, *apart.sds) == approx((*SCHOOLS[0], *SCHOOLS[1]))


def test_units_and_origin_do_not_matter():
    fit = hierarchical.fit(*SCHOOLS)
    moved = hierarchical.fit(1 + np.array(SCHOOLS[0]) * 1e-6, np.array(SCHOOLS[1]) * 1e-6)
    assert (moved.spread * 1e6, *moved.shrinkage) == approx((fit.spread, *fit.shrinkage))
    assert (np.array(moved.intervals()) - 1) * 1e6 == approx(np.array(fit.intervals()))


def test_simulated_estimates_add_noise_to_the_posterior():
    fit, rng = hierarchical.fit(*SCHOOLS), Random(1)
    draws = np.array([simulate(fit, seed=rng) for _ in range(3000)])
    assert draws.mean(axis=0) == approx(fit.means, abs=1)
    assert draws.std(axis=0) == approx(np.hypot(fit.sds, SCHOOLS[1]), rel=0.05)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([1, 2], [1, 1]), "at least 3"),
        (([1, 2, 3], [1, 0, 1]), r"std_errors\[1\] is 0"),
        (([1, 2, 3], [1, 1]), "length 2"),
        (([1, None, 3], 1), r"estimates\[1\]"),
    ],
)
def test_bad_input_is_explained(arguments, message):
    with pytest.raises(StatsError, match=message):
        hierarchical.fit(*arguments)
