"""A simulated table with every kind of column that a formula meets."""

import numpy as np


def simulated_table(n=120, seed=0):
    rng = np.random.default_rng(seed)
    x, z, exposure = rng.normal(size=n), rng.uniform(1, 5, n), rng.uniform(1, 3, n)
    g, h = rng.choice(["b", "a", "c"], n), rng.choice(["yes", "no"], n)
    linear = 0.4 * x + 0.2 * z + 0.4 * (g == "b") - 0.5
    trials = rng.integers(3, 12, n)
    columns = {
        "x": x,
        "z": z,
        "g": g,
        "h": h,
        "k": rng.integers(1, 4, n),
        "flag": rng.random(n) < 0.4,
        "site": rng.integers(0, 15, n),
        "w": rng.uniform(0.5, 2, n),
        "exposure": exposure,
        "trials": trials,
        "y": linear + rng.normal(size=n) * z / 3,
        "count": rng.poisson(exposure * np.exp(linear)),
        "many": rng.poisson(12 + 2 * linear),
        "bursts": rng.poisson(3 * np.exp(linear) * rng.gamma(2, 1 / 2, n)),
        "won": (rng.random(n) < 1 / (1 + np.exp(-linear))).astype(int),
        "hits": rng.binomial(trials, 1 / (1 + np.exp(-linear))),
        "cost": rng.gamma(5, (3 + linear / 2) / 5),
    }
    return {name: column.tolist() for name, column in columns.items()}


TABLE = simulated_table()
