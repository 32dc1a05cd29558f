import numpy as np
import pytest
from support.samples import X

from pycore.stats.em import Component, Sample
from pycore.stats.fitting import em_acceleration


@pytest.mark.parametrize("d", [1, 3])
def test_the_gradient_agrees_with_finite_differences(d):
    sample = Sample(X.T[:d].tolist())
    start = [
        Component(0.3, [-1.0] * d, (np.eye(d) + 0.4).tolist()),
        Component(0.7, [0.5] * d, (2 * np.eye(d) - 0.3).tolist()),
    ]
    here = em_acceleration.iterate_of(sample.evaluate(start))

    def height(length):
        moved = em_acceleration.add_scaled(here.parameters, here.step, length)
        return sample.evaluate(em_acceleration.unflatten(moved, start)).loglik / sample.n

    slope = (height(1e-5) - height(-1e-5)) / 2e-5
    assert np.dot(here.gradient, here.step) == pytest.approx(slope, rel=1e-7)
