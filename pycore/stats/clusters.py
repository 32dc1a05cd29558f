"""k-means: EM in which each point belongs wholly to its nearest centre."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import repeat
from math import dist, fsum, inf
from random import Random
from typing import Any

from . import checks
from .checks import Data, Seed, StatsError
from .linalg import dot
from .summary import Result, facts, table

Point = tuple[float, ...]

MOST_GROUPS = 100
MOST_ROUNDS = 2000
TRIAL_SIZE = 2000  # Starts are tried out on a sample of this many points.


@dataclass(frozen=True, repr=False)
class Clusters(Result):
    """Centres in order, each point's label, and the inertia: the total squared distance to them.

    >>> kmeans([1, 2, 3, 10, 12], 2).labels
    (0, 0, 0, 1, 1)
    """

    centres: tuple[Any, ...]
    labels: tuple[int, ...]
    sizes: tuple[int, ...]
    inertia: float

    def summary(self) -> str:
        rows = zip(range(len(self.sizes)), self.sizes, self.centres, strict=True)
        title = f"k-means, n = {len(self.labels):,}"
        return table(title, ("cluster", "size", "centre"), rows, facts({"inertia": self.inertia}))


def kmeans(data: Data, k: int, *, seed: Seed = 0, restarts: int = 8) -> Clusters:
    """The k centres that the points are nearest to, as the best of several random starts.

    Distance is in the data's own units, so columns should be on like scales.

    >>> kmeans([(0, 0), (0, 2), (9, 9), (9, 11), (12, 10)], 2)
    k-means, n = 5
    cluster  size    centre
    0           2    (0, 1)
    1           3  (10, 10)
    inertia 10
    """
    points = list(zip(*checks.columns(data, "data"), strict=True))
    k, rng = check_groups(points, k), checks.generator(seed)
    centres = best_centres(points, k, rng, checks.whole(restarts, "restarts", 1))
    centres, settled = settle(points, centres, MOST_ROUNDS)
    if not settled:
        raise StatsError(f"k-means has not settled after {MOST_ROUNDS:,} rounds. Try a smaller k.")
    centres.sort()
    labels = nearest(points, centres)
    sizes = Counter(labels)
    shown = tuple(centre if len(centre) > 1 else centre[0] for centre in centres)
    return Clusters(
        shown, tuple(labels), tuple(sizes[j] for j in range(k)), inertia(points, centres)
    )


def check_groups(points: Sequence[Any], k: int) -> int:
    """The number of groups, of which there cannot be more than different points."""
    k = checks.whole(k, "k", 1, MOST_GROUPS)
    if (distinct := len(set(points))) < k:
        raise StatsError(f"k is {k}, but the data has only {distinct} different values. Lower k.")
    return k


def spread_out(points: list[Point], k: int, rng: Random) -> list[Point]:
    """k of the points, each likelier the further it is from those already picked (k-means++)."""
    centres, gaps = [rng.choice(points)], [inf] * len(points)
    while len(centres) < k:
        gaps = list(map(min, gaps, map(dist, points, repeat(centres[-1]))))
        widest = max(gaps) or 1.0
        weights = [(gap / widest) ** 2 for gap in gaps]
        centres += rng.choices(points, weights if any(weights) else None)
    return centres


def distances(points: list[Point], centres: list[Point]) -> "zip[tuple[float, ...]]":
    """For each point, how far it is from each centre."""
    return zip(*(map(dist, points, repeat(centre)) for centre in centres), strict=True)


def nearest(points: list[Point], centres: list[Point]) -> list[int]:
    """The label of each point: which centre it is nearest to."""
    return [row.index(min(row)) for row in distances(points, centres)]


def inertia(points: list[Point], centres: list[Point]) -> float:
    """The total squared distance from each point to its nearest centre."""
    gaps = list(map(min, distances(points, centres)))
    return float(dot(gaps, gaps))


def settle(points: list[Point], centres: list[Point], rounds: int) -> tuple[list[Point], bool]:
    """Move each centre to the mean of its points, again and again. Say whether they stopped."""
    for _ in range(rounds):
        groups: list[list[Point]] = [[] for _ in centres]
        for point, label in zip(points, nearest(points, centres), strict=True):
            groups[label].append(point)
        moved = [tuple(fsum(xs) / len(g) for xs in zip(*g, strict=True)) for g in groups if g]
        while len(moved) < len(centres):  # A centre with no points takes the worst served.
            gaps = list(map(min, distances(points, moved)))
            moved.append(points[gaps.index(max(gaps))])
        if moved == centres:
            return centres, True
        centres = moved
    return centres, False


def best_centres(points: list[Point], k: int, rng: Random, restarts: int) -> list[Point]:
    """The most promising of several starts, each of them tried out on a sample of the points."""
    sample = rng.sample(points, TRIAL_SIZE) if len(points) > TRIAL_SIZE else None
    starts = (spread_out(points, k, rng) for _ in range(restarts))
    trials = (settle(sample + start if sample else points, start, 100)[0] for start in starts)
    return min(trials, key=lambda centres: inertia(points, centres))
