import pytest
from pytest import approx

from pycore.stats import mcmc, norm


@pytest.mark.parametrize("memory", [0.5, 0.99])
def test_effective_sample_size_of_an_autoregression(memory):
    x = 0
    samples = [x := memory * x + noise for noise in norm.rvs(size=100_000, seed=1)]
    expected = len(samples) * (1 - memory) / (1 + memory)
    assert mcmc.effective_sample_size(samples) == approx(expected, rel=0.25)
