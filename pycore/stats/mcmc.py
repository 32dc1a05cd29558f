"""Sampling from a posterior that is known only up to a constant."""

from collections.abc import Callable
from dataclasses import dataclass
from math import exp, inf
from typing import Any

from . import checks
from .checks import Data, Seed, StatsError
from .linalg import dot, mean_and_sd
from .summary import Result, table

__all__ = ["Trace", "autocorrelation", "effective_sample_size", "metropolis"]

MOST_DRAWS = 10_000_000


@dataclass(frozen=True, repr=False)
class Trace(Result):
    """The draws of a chain. `ess` is how many independent draws they are worth.

    With several parameters, each sample and each summary is a tuple.

    >>> trace = metropolis(lambda x: -x * x / 2, 0, 5000, step=2.4, seed=1)
    >>> [round(end) for end in trace.interval(0.95)]
    [-2, 2]
    """

    samples: tuple[Any, ...]
    acceptance_rate: float
    ess: Any
    mean: Any
    sd: Any

    def interval(self, probability: float = 0.95) -> Any:
        """The credible interval that holds this share of the draws, with equal tails outside."""
        tail = (1 - checks.probability(probability, "probability")) / 2
        outside = round(tail * (len(self.samples) - 1))
        ordered = map(sorted, checks.columns(self.samples, "samples"))
        ends = tuple((column[outside], column[-1 - outside]) for column in ordered)
        return ends if isinstance(self.mean, tuple) else ends[0]

    def summary(self) -> str:
        fields = self.mean, self.sd, self.ess
        figures = zip(*fields, strict=True) if isinstance(self.mean, tuple) else [fields]
        rows = [(i, mean, sd, round(ess)) for i, (mean, sd, ess) in enumerate(figures)]
        title = f"Metropolis: {len(self.samples):,} draws, {self.acceptance_rate:.0%} accepted"
        warning = ""
        if min(row[-1] for row in rows) < 100:
            warning = "TOO FEW effective draws to trust. Change the step, or run for longer."
        return table(title, ("parameter", "mean", "sd", "effective draws"), rows, warning)


def metropolis(
    log_density: Callable[..., float],
    start: Any,
    n: int,
    *,
    step: Any = 1.0,
    burn_in: int = 0,
    seed: Seed = None,
) -> Trace:
    """n draws from a density, given its log up to a constant, after `burn_in` that are dropped.

    Each proposal adds normal noise with sd `step`. A move up is always accepted, and a move down
    with the ratio of the densities as its probability. A log of 0 counts as impossible. For
    several parameters, `start` is a list, `step` may be one, and it calls log_density(*point).

    >>> from math import log
    >>> metropolis(lambda p: 7 * log(p) + 3 * log(1 - p), 0.5, 5000, step=0.3, seed=1)
    Metropolis: 5,000 draws, 46% accepted
    parameter      mean        sd  effective draws
    0          0.666491  0.132016             1018
    """
    several = checks.is_many(start)
    point = tuple(checks.numbers(start if several else [start], "start"))
    sizes = checks.items(step, "step") if checks.is_many(step) else [step] * len(point)
    steps = [checks.positive(size, "step") for size in sizes]
    checks.same_length(steps, point, "step", "start")
    n = checks.whole(n, "n", 1, MOST_DRAWS)
    burn_in, rng = checks.whole(burn_in, "burn_in", most=MOST_DRAWS), checks.generator(seed)
    remedy = "Start where the density is above 0."
    height = checks.check_finite(log_density, "log_density", remedy, *point)
    draws, accepted = [], 0
    for i in range(-burn_in, n):
        proposal = tuple(map(rng.gauss, point, steps))
        proposed = checks.log_value(log_density, *proposal)
        if proposed == inf:
            checks.check_finite(log_density, "log_density", "Keep it finite.", *proposal)
        if rng.random() < exp(min(proposed - height, 0)):
            point, height = proposal, proposed
            if i >= 0:
                accepted += 1
        if i >= 0:
            draws.append(point)
    columns = list(zip(*draws, strict=True))
    means, sds = zip(*map(mean_and_sd, columns), strict=True)
    sizes = list(map(effective_sample_size, columns))
    if several:
        return Trace(tuple(draws), accepted / n, tuple(sizes), means, sds)
    return Trace(columns[0], accepted / n, sizes[0], means[0], sds[0])


def autocorrelation(samples: Data, lag: int) -> float:
    """The correlation between each value and the one `lag` places later.

    >>> round(autocorrelation([1, 2, 3, 4, 5], 1), 3)
    0.4
    """
    values = checks.numbers(samples, "samples", 2)
    lag = checks.whole(lag, "lag", most=len(values) - 1)
    if (z := standardised(values)) is None:
        raise StatsError(f"Every sample is {values[0]}. Give samples that vary.")
    return lagged(z, lag)


def effective_sample_size(samples: Data) -> float:
    """How many independent draws would estimate the mean as well: n / (1 + 2·Σ autocorrelation).

    The sum runs while neighbouring pairs of its terms are positive, and is made to fall (Geyer,
    1992). The answer is from 1 to n.

    >>> draws = norm.rvs(size=500, seed=1)
    >>> 400 < effective_sample_size([x for x in draws for _ in range(10)]) < 600
    True
    """
    values = checks.numbers(samples, "samples")
    if (z := standardised(values)) is None:
        return 1.0
    return max(len(z) / max(correlation_time(z), 1), 1.0)


def standardised(values: list[float]) -> list[float] | None:
    """The values with mean 0 and sd 1, or None if they are all the same."""
    mean, sd = mean_and_sd(values)
    return [(x - mean) / sd for x in values] if sd else None


def lagged(z: list[float], lag: int) -> float:
    """The covariance of centred values with those `lag` places later."""
    return float(dot(z[: len(z) - lag], z[lag:])) / len(z)


def correlation_time(z: list[float]) -> float:
    """The sum of the covariances of centred values at all lags, forwards and backwards."""
    total, pair = -lagged(z, 0), inf
    for lag in range(0, len(z) - 1, 2):
        if lag > 60:
            # A long memory. Averaging neighbours halves it, and keeps the work in step with n.
            averages = [(a + b) / 2 for a, b in zip(z[::2], z[1::2], strict=False)]
            return 2 * correlation_time(averages)
        if (pair := min(pair, lagged(z, lag) + lagged(z, lag + 1))) <= 0:
            break
        total += 2 * pair
    return total
