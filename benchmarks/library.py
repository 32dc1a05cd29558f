"""Time pycore.stats against loops written by hand, and as the data grows.

It needs only the standard library, so the same source runs on CPython and in Pyodide.
"""

import os
import random
from collections import Counter
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import partial
from io import StringIO
from pathlib import Path
from statistics import fmean
from time import process_time
from timeit import timeit
from typing import Any

from pycore import stats
from pycore.stats import classify, markov, mcmc, mixture, norm, regression

Job = Callable[[], object]


def fastest(jobs: list[Job], repeats: int) -> list[float]:
    """Each job's least processor time in milliseconds. The jobs take turns."""
    times = [
        [1000 * timeit(job, timer=process_time, number=1) for job in jobs] for _ in range(repeats)
    ]
    return list(map(min, zip(*times, strict=True)))


def race(path: Path, label: str, library: Callable[[dict[str, Any]], object], repeats: int) -> None:
    """Time a program, and the library on the data in the program's global variables."""
    names: dict[str, Any] = {}
    program = partial(exec, compile(path.read_text(encoding="utf-8"), path.name, "exec"), names)
    with redirect_stdout(StringIO()):
        slow, quick = fastest([program, lambda: library(names)], repeats)
    print(f"{label:24} by hand {slow:7.1f} ms  library {quick:6.1f} ms  {slow / quick:4.1f}x")


def two_groups(n: int) -> list[float]:
    """Simulated data in two groups. The library's time includes this, as the program's does."""
    rng = random.Random(110)
    data = [rng.gauss(2, 0.4) if i < 0.4 * n else rng.gauss(4.3, 0.5) for i in range(n)]
    rng.shuffle(data)
    return data


def against_loops(folder: Path) -> None:
    """The library against the conformance programs that do the same work."""
    walk, em = folder / "11_long_run.py", folder / "13_em.py"
    start = [0.5, 0.5], [1, 5], [1, 1]
    race(
        walk,
        "Chain.simulate",
        lambda v: Counter(markov.Chain(v["P"]).simulate(v["days"], "rain")),
        5,
    )
    race(em, "mixture.em, 20 rounds", lambda _: mixture.em(two_groups(300), *start).rounds, 20)
    race(em, "mixture.fit", lambda _: mixture.fit(two_groups(300), 2), 20)


def jobs_of_size(n: int) -> dict[str, Job]:
    """One job for each kind of model, on n simulated points."""
    rng, data = random.Random(n), two_groups(n)
    rows = [[x, rng.random(), rng.random()] for x in data]
    y = [sum(row) + rng.gauss(0, 1) for row in rows]
    labels = [value > 4.4 for value in y]
    return {
        "norm.cdf": lambda: norm.cdf(data),
        "Chain.fit": lambda: markov.Chain.fit(labels),
        "regression.fit": lambda: regression.fit(rows, y),
        "fit_polynomial": lambda: regression.fit_polynomial(data, y, 3),
        "logistic": lambda: classify.logistic(rows, labels),
        "mixture.fit": lambda: mixture.fit(data, 2),
        "metropolis": lambda: mcmc.metropolis(lambda x: -x * x, 0, n, step=1, burn_in=0, seed=1),
        "kmeans": lambda: mixture.kmeans(data, 2),
    }


def table_jobs(n: int) -> dict[str, Job]:
    """One job for each way to analyse a simulated table of n rows, 1% of them with a gap."""
    rng = random.Random(n)
    x, z = [rng.gauss(0, 1) for _ in range(n)], [rng.uniform(1, 5) for _ in range(n)]
    y = [a + b / 2 + rng.gauss(0, 1) for a, b in zip(x, z, strict=True)]
    table = {
        "x": [None if i % 100 == 0 else value for i, value in enumerate(x)],
        "z": z,
        "sex": rng.choices(["female", "male"], k=n),
        "island": rng.choices("ABC", k=n),
        "county": [f"county {i % 50}" for i in range(n)],
        "y": y,
        "count": [int(rng.expovariate(1) * b) for b in z],
    }
    terms = "x + log(z) * sex + island"  # Seven coefficients.
    formula = f"y ~ {terms}"
    fit = stats.ols(formula, table)
    return {
        "ols": lambda: str(stats.ols(formula, table)),
        "ols, 50 levels": lambda: str(stats.ols("y ~ x + county", table)),
        "ols, robust": lambda: str(stats.ols(formula, table, robust=True)),
        "ols and Cook's distance": lambda: stats.ols(formula, table).cooks_distance,
        "glm, binomial": lambda: str(stats.glm(f"I(y > 1) ~ {terms}", table, "binomial")),
        "glm, Poisson": lambda: str(stats.glm(f"count ~ {terms}", table, "poisson")),
        "glm, negative binomial": lambda: str(
            stats.glm(f"count ~ {terms}", table, "negative_binomial")
        ),
        "predict": lambda: fit.predict(table),
        "simulate": lambda: fit.simulate(seed=1),
        "anova, with one fit": lambda: stats.anova(stats.ols("y ~ x", table), fit),
        "qq": lambda: stats.diagnostics.qq(y),
        "cross_validate, 10 folds": lambda: stats.cross_validate(formula, table, seed=1),
        "bootstrap, 200 means": lambda: stats.bootstrap(y, fmean, 200, seed=1).std_error,
        "permutation_test, 200": lambda: stats.permutation_test(y[::2], y[1::2], None, 200, seed=1),
        "hierarchical, n / 100": lambda: str(stats.hierarchical.fit(y[::100], z[::100])),
    }


def on_tables() -> None:
    """Print the time of each analysis of a small table, and of a large one, which runs once."""
    small, large = table_jobs(1_000), table_jobs(100_000)
    print(f"\n{'ms, n =':24}{1_000:10,}{100_000:10,}")
    for name in small:
        [quick], [slow] = fastest([small[name]], 3), fastest([large[name]], 1)
        print(f"{name:24}{quick:10,.1f}{slow:10,.0f}")


def main() -> None:
    """Print all three tables."""
    if shared := os.environ.get("LIKELAB_SHARED"):
        against_loops(Path(shared) / "conformance")
    else:
        print("Skipped the loops: LIKELAB_SHARED does not name the folder that holds them.")
    sizes = 1_000, 10_000, 100_000
    print(f"\n{'µs for each point, n =':24}" + "".join(f"{n:10,}" for n in sizes))
    jobs = [jobs_of_size(n) for n in sizes]
    for name in jobs[0]:
        times = fastest([each[name] for each in jobs], 3)
        print(
            f"{name:24}"
            + "".join(f"{1000 * t / n:10.2f}" for t, n in zip(times, sizes, strict=True))
        )
    on_tables()


if __name__ == "__main__":
    main()
