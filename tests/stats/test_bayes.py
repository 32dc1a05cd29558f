from math import log, sqrt

import pytest
from pytest import approx

from pycore.stats import StatsError, bayes, mcmc


def test_conjugate_grid_and_sampled_posteriors_agree():
    def log_posterior(rate):
        return 13 * log(rate) - 4 * rate

    exact = bayes.gamma_poisson([3, 5, 4], shape=2, rate=1)
    grid = bayes.grid_posterior(log_posterior, [i / 200 for i in range(4000)])
    assert (grid.mean, grid.sd, grid.map) == approx((exact.mean, exact.sd, exact.map))
    assert grid.interval() == approx(exact.interval(), abs=0.005)
    trace = mcmc.metropolis(log_posterior, 1, 20_000, step=2, burn_in=100, seed=1)
    assert abs(trace.mean - exact.mean) < 3 * exact.sd / sqrt(trace.ess) < 0.06


def test_a_peak_may_be_at_an_edge_or_missing():
    assert bayes.beta_binomial(3, 3, b=0.5).map == 1
    with pytest.raises(StatsError, match="flat"):
        _ = bayes.beta_binomial(0, 0).map
