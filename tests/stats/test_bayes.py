from math import inf, log, sqrt

import pytest
from pytest import approx

from pycore.stats import StatsError, bayes, mcmc, norm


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


UNIT = [i / 1000 for i in range(1001)]


@pytest.mark.parametrize(
    ("loglik", "grid", "message"),
    [
        (lambda rate: 13 * log(rate) - 4 * rate, UNIT, "off at 1"),
        (lambda mean: -((mean - 0.1) ** 2) * 50, UNIT, "off at 0"),
        (lambda n: -log(n) if n >= 60 else -inf, range(1, 1001), "off at 1000"),
        (lambda mean: -((mean - 0.5005) ** 2) * 1e8, UNIT, "too coarse"),
        (lambda m: sum(log(norm.pdf(x, m)) for x in [0, 0, 0, 60]), range(40), "underflow"),
    ],
)
def test_a_grid_that_misses_the_posterior_is_an_error(loglik, grid, message):
    with pytest.raises(StatsError, match=message):
        bayes.grid_posterior(loglik, grid)


@pytest.mark.parametrize("grid", [UNIT, UNIT[1:-1]])
@pytest.mark.parametrize(
    ("loglik", "successes"),
    [
        (lambda p: 10 * log(p), 10),
        (lambda p: 10 * log(1 - p), 0),
        (lambda p: log(p**6 * (1 - p) ** 4), 6),
        (lambda p: 10 * log(p) + 0 * log(1 - p), 10),
    ],
)
def test_a_grid_may_end_where_the_parameter_does(loglik, successes, grid):
    exact = bayes.beta_binomial(successes, 10).mean
    assert bayes.grid_posterior(loglik, grid).mean == approx(exact, abs=1e-3)


def test_a_prior_or_a_list_of_candidates_may_end_the_range():
    def loglik(n):
        return -log(n) if n >= 60 else -inf

    grid, expected = range(1, 1001), 941 / sum(1 / n for n in range(60, 1001))
    assert bayes.grid_posterior(loglik, grid, discrete=True).mean == approx(expected)
    capped = bayes.grid_posterior(loglik, grid, log_prior=lambda n: 0 if n <= 1000 else -inf)
    assert capped.mean == approx(expected)


@pytest.mark.parametrize(("prior_sd", "expected"), [(1e-200, (10, 1e-200)), (1e200, (12, 1))])
def test_a_certain_prior_ignores_the_data_and_a_vague_one_follows_it(prior_sd, expected):
    posterior = bayes.normal_normal([11, 13, 12, 12], sd=2, prior_mean=10, prior_sd=prior_sd)
    assert (posterior.mean, posterior.sd) == approx(expected, abs=0, rel=1e-12)
