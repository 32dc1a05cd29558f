"""k-means: EM in which each point belongs wholly to its nearest centre."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import dist, fsum, inf
from random import Random
from typing import Any

from pycore.language import gettext, ngettext, pgettext

from .numerics.linalg import dot
from .support import checks
from .support.checks import Data, Seed, StatsError
from .support.summary import Result, named_values, table

Point = tuple[float, ...]

MOST_GROUPS = 100
MOST_ROUNDS = 2000
TRIAL_SIZE = 2000  # Starts are tried out on a sample of this many points.


def kmeans_step(points: list[Point], centres: list[Point]) -> list[Point]:
    """One round of k-means: move each centre to the mean of the points that are nearest to it.

    A centre that has no points is dropped.

    >>> kmeans_step([(0, 0), (0, 2), (9, 9), (9, 11)], [(1, 1), (5, 5)])
    [(0.0, 1.0), (9.0, 10.0)]
    """
    groups: list[list[Point]] = [[] for _ in centres]
    for point, label in zip(points, nearest(points, centres)):
        groups[label].append(point)
    return [tuple(fsum(xs) / len(xs) for xs in zip(*group)) for group in groups if group]


def nearest(points: list[Point], centres: list[Point]) -> list[int]:
    """The label of each point: which centre it is nearest to."""
    distances = [[dist(point, centre) for point in points] for centre in centres]
    return [to_each.index(min(to_each)) for to_each in zip(*distances)]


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
        title = gettext("k-means, n = {n:,}", n=len(self.labels))
        header = gettext("cluster"), pgettext("of a cluster", "size"), gettext("centre")
        return table(title, header, rows, named_values({gettext("inertia"): self.inertia}))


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
    centres, converged = run_kmeans(points, centres, MOST_ROUNDS)
    if not converged:
        raise StatsError(
            gettext(
                "k-means has not settled after {limit:,} rounds. Try a smaller k.",
                limit=MOST_ROUNDS,
            )
        )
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
        raise StatsError(
            ngettext(
                "k is {k}, but the data has only {n} different value. Lower k.",
                "k is {k}, but the data has only {n} different values. Lower k.",
                distinct,
                k=k,
            )
        )
    return k


def kmeans_plus_plus(points: list[Point], k: int, rng: Random) -> list[Point]:
    """k of the points, each picked in proportion to its squared distance from those before it."""
    centres, distances = [rng.choice(points)], [inf] * len(points)
    while len(centres) < k:
        distances = [min(d, dist(p, centres[-1])) for d, p in zip(distances, points, strict=True)]
        largest = max(distances) or 1.0
        weights = [(distance / largest) ** 2 for distance in distances]
        centres += rng.choices(points, weights if any(weights) else None)
    return centres


def least_distances(points: list[Point], centres: list[Point]) -> list[float]:
    """The distance from each point to its nearest centre."""
    distances = [[dist(point, centre) for point in points] for centre in centres]
    return [min(to_each) for to_each in zip(*distances, strict=True)]


def inertia(points: list[Point], centres: list[Point]) -> float:
    """The total squared distance from each point to its nearest centre."""
    distances = least_distances(points, centres)
    return float(dot(distances, distances))


def run_kmeans(points: list[Point], centres: list[Point], rounds: int) -> tuple[list[Point], bool]:
    """The centres after at most so many rounds, and whether they have stopped moving."""
    for _ in range(rounds):
        moved = kmeans_step(points, centres)
        while len(moved) < len(centres):  # The farthest point replaces a centre that was dropped.
            distances = least_distances(points, moved)
            moved.append(points[distances.index(max(distances))])
        if moved == centres:
            return centres, True
        centres = moved
    return centres, False


def best_centres(points: list[Point], k: int, rng: Random, restarts: int) -> list[Point]:
    """The centres with the least inertia, from several starts that run on a subsample."""
    sample = rng.sample(points, TRIAL_SIZE) if len(points) > TRIAL_SIZE else None
    starts = (kmeans_plus_plus(points, k, rng) for _ in range(restarts))
    trials = (run_kmeans(sample + start if sample else points, start, 100)[0] for start in starts)
    return min(trials, key=lambda centres: inertia(points, centres))
