"""Simulated data for the tests of models: three inputs, and a noisy linear response."""

import numpy as np

_rng = np.random.default_rng(0)
X = _rng.normal(size=(80, 3))
Y = X @ [1, -2, 0.5] + 2 * _rng.normal(size=80)
