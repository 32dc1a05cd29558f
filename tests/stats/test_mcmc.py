import random
from math import exp, inf, log, sqrt

import numpy as np
import pytest
import scipy.stats
from pytest import approx

from pycore.stats import StatsError, mcmc, norm
from pycore.stats.fitting.convergence import split_r_hat


@pytest.mark.parametrize("memory", [0.5, 0.99])
def test_effective_sample_size_of_an_autoregression(memory):
    x = 0
    samples = [x := memory * x + noise for noise in norm.rvs(size=100_000, seed=1)]
    expected = len(samples) * (1 - memory) / (1 + memory)
    assert mcmc.effective_sample_size(samples) == approx(expected, rel=0.25)


def bell(z):
    return -z * z / 2


def assert_close(trace, mean, sd):
    assert np.abs((np.array(trace.mean) - mean) / sd).max() < 0.15
    assert trace.sd == approx(sd, rel=0.15)


@pytest.mark.parametrize(
    ("mean", "sd", "start"), [(0, 1, 50), (0, 1e-6, 1), (0, 1e6, 0), (1e9, 1, 0), (5, 1e-3, 5)]
)
@pytest.mark.parametrize("seed", [1, 2])
def test_the_defaults_suit_any_scale_and_start(mean, sd, start, seed):
    trace = mcmc.metropolis(lambda x: bell((x - mean) / sd), start, 4999, seed=seed)
    assert (len(trace.samples), len(trace.chains), trace.converged) == (4999, 4, True)
    assert_close(trace, mean, sd)
    assert trace.interval() == approx(scipy.stats.norm(mean, sd).interval(0.95), abs=0.3 * sd)


@pytest.mark.parametrize("r", [0, 0.9, 0.999999])
def test_parameters_may_be_correlated_and_on_different_scales(r):
    def log_density(a, b, c):
        return bell(a / 1e-6) + bell((b / 1e6 - r * a / 1e-6) / sqrt(1 - r * r)) + bell(c - 5)

    assert_close(
        mcmc.metropolis(log_density, [1e-5, 1, 1], 3000, seed=1), [0, 0, 5], (1e-6, 1e6, 1)
    )


@pytest.mark.parametrize(
    ("log_density", "exact"),
    [
        (lambda p: 10 * log(p) + 0 * log(1 - p), scipy.stats.beta(11, 1)),
        (lambda p: -log(p) / 2 - log(1 - p) / 2, scipy.stats.beta(0.5, 0.5)),
        (lambda x: -x if x > 0 else -inf, scipy.stats.expon()),
    ],
)
def test_a_density_may_be_bounded(log_density, exact):
    assert_close(mcmc.metropolis(log_density, 0.5, 5000, seed=1), exact.mean(), exact.std())


def test_both_of_two_peaks_are_visited():
    assert_close(mcmc.metropolis(lambda x: bell(abs(x) - 4), 4, 5000, seed=1), 0, sqrt(17))


@pytest.mark.parametrize("option", [{"step": 1}, {"burn_in": 10}])
def test_one_option_alone_keeps_the_warm_up(option):
    assert_close(mcmc.metropolis(bell, 50, 5000, seed=1, **option), 0, 1)


def test_step_and_burn_in_give_the_plain_chain_draw_for_draw():
    rng, here, draws = random.Random(3), 50, []
    for _ in range(220):
        proposal = here + rng.gauss(0, 0.5)
        if rng.random() < exp(min(0, bell(proposal) - bell(here))):
            here = proposal
        draws.append(here)
    trace = mcmc.metropolis(bell, 50, 200, step=0.5, burn_in=20, seed=3)
    assert list(trace.samples) == draws[20:]
    assert (trace.mean, trace.converged) == (approx(np.mean(draws[20:])), False)


@pytest.mark.parametrize(
    ("log_density", "n", "options", "message"),
    [
        (lambda x: bell(abs(x) - 1000), 500, {}, "NOT CONVERGED"),
        (bell, 500, {"step": 1e-3}, "NOT CONVERGED"),
        (bell, 50, {}, "TOO FEW"),
        (bell, 1, {}, "TOO FEW"),
    ],
)
def test_chains_that_fail_their_checks_have_no_summaries(log_density, n, options, message):
    trace = mcmc.metropolis(log_density, 0, n, seed=1, **options)
    for summary in lambda: trace.mean, lambda: trace.sd, trace.interval:
        with pytest.raises(StatsError, match=message):
            summary()
    assert len(trace.samples) == n
    assert message in repr(trace)
    assert "mean" not in repr(trace)


@pytest.mark.slow
def test_heavy_tails_leave_an_interval_but_no_sd():
    trace = mcmc.metropolis(lambda x: -1.5 * log(2 + x * x), 0, 5000, seed=1)
    assert trace.interval(0.5) == approx(scipy.stats.t(2).interval(0.5), abs=0.1)
    with pytest.raises(StatsError, match="extreme draws"):
        _ = trace.sd


def test_an_improper_or_underflowing_density_is_an_error():
    with pytest.raises(StatsError, match="no finite total"):
        mcmc.metropolis(lambda x: 0.0, 0, 500, seed=1)
    with pytest.raises(StatsError, match="underflow"):
        mcmc.metropolis(
            lambda m: sum(log(exp(bell(x - m))) for x in [0, 0, 0, 60]), 30, 500, seed=1
        )


@pytest.mark.parametrize(("shift", "stretch"), [(0, 1), (1, 1), (0, 4)])
def test_r_hat_is_that_of_the_ranks_and_their_distances_from_the_middle(shift, stretch):
    chains = np.random.default_rng(1).normal(size=(4, 200))
    chains[0] = chains[0] * stretch + shift
    ranks = scipy.stats.rankdata(chains).reshape(8, 100)
    expected = max(
        sqrt(0.99 + x.mean(axis=1).var(ddof=1) / x.var(axis=1, ddof=1).mean())
        for x in (ranks, abs(ranks - np.median(ranks)))
    )
    assert split_r_hat(chains.tolist()) == approx(expected)
    assert (expected < 1.05) == (shift == 0 and stretch == 1)
