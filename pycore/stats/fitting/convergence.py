"""Convergence diagnostics for MCMC: autocorrelation, effective sample size and R-hat."""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate
from math import inf, sqrt

from pycore.language import gettext

from ..numerics.linalg import Vector, dot, mean_and_sd
from ..support import checks
from ..support.checks import Data, StatsError


def autocorrelation(samples: Data, lag: int) -> float:
    """The correlation between each value and the one `lag` places later.

    >>> round(autocorrelation([1, 2, 3, 4, 5], 1), 3)
    0.4
    """
    values = checks.numbers(samples, "samples", 2)
    lag = checks.whole(lag, "lag", most=len(values) - 1)
    if (z := standardised(values)) is None:
        raise StatsError(
            gettext("Every sample is {value}. Give samples that vary.", value=values[0])
        )
    return autocovariance(z, lag)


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


def r_hat(chains: Data) -> float:
    """Split R-hat, for a list of chains that each hold the draws of one parameter.

    It compares the spread of all the draws with the spread within each half of each chain. A value
    above 1.01 says that the chains still depend on where they started.

    >>> chains = [norm.rvs(size=500, seed=seed) for seed in range(4)]
    >>> round(r_hat(chains), 2), r_hat([*chains, norm.rvs(3, size=500, seed=4)]) > 1.2
    (1.0, True)
    """
    given = checks.items(chains, "chains")
    draws = [checks.numbers(chain, f"chains[{i}]", 4) for i, chain in enumerate(given)]
    for i, chain in enumerate(draws):
        checks.same_length(draws[0], chain, "chains[0]", f"chains[{i}]")
    return split_r_hat(draws)


def split_r_hat(chains: Sequence[Vector]) -> float:
    """The spread of all the draws over the spread within each half of each chain.

    It is near 1 when the chains agree. It is worked on ranks, so that heavy tails cannot mask a
    difference in position, and on their distances from the middle, for a difference in spread.
    """
    if (half := len(chains[0]) // 2) < 2:
        return inf
    pooled = ranks([x for chain in chains for x in (*chain[:half], *chain[-half:])])
    ratios = []
    for values in pooled, [abs(rank - len(pooled) / 2) for rank in pooled]:
        halves = (values[i : i + half] for i in range(0, len(values), half))
        means, sds = zip(*[mean_and_sd(draws) for draws in halves], strict=True)
        within = dot(sds, sds) / len(sds) * half / (half - 1)
        between = mean_and_sd(means)[1] ** 2 * len(means) / (len(means) - 1)
        ratios.append(sqrt((half - 1) / half + between / within) if within else inf)
    return max(ratios)


def relative_error_of_sd(samples: list[float]) -> float:
    """The Monte Carlo error of the sd, as a share of it. Heavy tails keep it from shrinking."""
    if (z := standardised(samples)) is None:
        return inf
    squares = [x * x for x in z]
    return mean_and_sd(squares)[1] / sqrt(effective_sample_size(squares)) / 2


def ranks(values: Vector) -> list[float]:
    """How many of the values are below each, with ties counting as half."""
    counts = Counter(sorted(values))
    totals = zip(counts, accumulate(counts.values()), strict=True)
    rank = {x: total - counts[x] / 2 for x, total in totals}
    return [rank[x] for x in values]


def standardised(values: list[float]) -> list[float] | None:
    """The values with mean 0 and sd 1, or None if they are all the same."""
    mean, sd = mean_and_sd(values)
    return [(x - mean) / sd for x in values] if sd else None


def autocovariance(z: list[float], lag: int) -> float:
    """The covariance of centred values with those `lag` places later."""
    return float(dot(z[: len(z) - lag], z[lag:])) / len(z)


def correlation_time(z: list[float]) -> float:
    """The sum of the covariances of centred values at all lags, forwards and backwards."""
    total, pair = -autocovariance(z, 0), inf
    for lag in range(0, len(z) - 1, 2):
        if lag > 60:
            # The correlation is long. Averaging neighbours halves it, and keeps the work linear.
            averages = [(a + b) / 2 for a, b in zip(z[::2], z[1::2], strict=False)]
            return 2 * correlation_time(averages)
        if (pair := min(pair, autocovariance(z, lag) + autocovariance(z, lag + 1))) <= 0:
            break
        total += 2 * pair
    return total
