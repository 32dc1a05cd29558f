import random

import numpy as np
import pytest
import scipy.stats
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from support.samples import X, Y

from pycore.stats import (
    StatsError,
    mixture,
    norm,
)


def test_old_faithful(shared):
    data = np.loadtxt(shared / "data/crosscheck/old_faithful.csv", delimiter=",", skiprows=1)
    assert mixture.fit(data[:, 1], 2).means == approx([54.614856, 80.091069], abs=1e-4)
    assert mixture.fit(data, 2).loglik == approx(-1130.2639602, abs=1e-6)
    assert mixture.choose_k(data[:, 1]).k == 2


@given(st.integers(0, 10**6), st.floats(1e-3, 1e6), st.floats(-1e3, 1e3))
def test_em_climbs_and_ignores_units(seed, unit, offset):
    data = np.array(norm.rvs(size=40, seed=seed) + norm.rvs(5, size=30, seed=seed + 1))
    fit, moved = mixture.fit(data, 2), mixture.fit(data * unit + offset, 2)
    assert (np.array(moved.means) - offset) / unit == approx(fit.means, abs=1e-4)
    density = scipy.stats.norm.pdf(data[:, None], fit.means, fit.sds) @ fit.weights
    assert fit.loglik == approx(np.log(density).sum(), rel=1e-10)
    assert min(np.diff(mixture.em(data, [0.2, 0.3, 0.5], [0, 1, 2], [1, 1, 1]).history)) > -1e-9


def test_mixtures_report_a_collapse_and_find_a_rare_group():
    assert "COLLAPSED" in str(mixture.fit([1, 1, 1, 1, 5, 6, 7], 2))
    fit = mixture.fit([*norm.rvs(size=5000, seed=1), 1000, 1001, 1002, 1003], 2)
    assert fit.means[1] == approx(1001.5)
    assert not fit.floored


def test_a_fit_that_runs_out_of_rounds_is_refused():
    with pytest.raises(StatsError, match="not converged"):
        mixture.fit(Y, 3, max_rounds=2)


@pytest.mark.slow
def test_one_hump_is_one_component_and_the_spare_ones_converge():
    rng = random.Random(10)
    data = [rng.gauss(0, 1) for _ in range(300)]
    choice = mixture.choose_k(data)
    assert choice.k == 1
    for fit in choice.fits.values():
        assert len(fit.history) < 300
        assert min(np.diff(fit.history)) >= 0
        further = mixture.em(data, fit.weights, fit.means, fit.sds, rounds=20)
        assert further.loglik == approx(fit.loglik, abs=1e-8)


@pytest.mark.slow
def test_kmeans_agrees_with_scikit_learn():
    from sklearn.cluster import KMeans

    groups = X + 9 * (np.arange(80) % 3)[:, None]
    assert mixture.kmeans(groups, 3).inertia == approx(KMeans(3, n_init=5).fit(groups).inertia_)
