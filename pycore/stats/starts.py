"""EM climbs to the nearest peak, so try several starts and keep the best."""

from collections.abc import Iterator
from functools import partial
from itertools import islice, pairwise
from math import erfc, sqrt
from random import Random

from . import clusters
from .checks import StatsError
from .climb import climb
from .linalg import identity
from .rounds import Component, Sample, State, maximise

# The gain in log-likelihood, for each point, at which a trial ends and at which a fit does.
ROUGH, FINE = 1e-6, 1e-13


def best_climb(sample: Sample, k: int, rng: Random, restarts: int, max_rounds: int) -> list[State]:
    """The rounds of the best fit that any of the starts leads to."""
    trial = sample
    if sample.n > clusters.TRIAL_SIZE:
        picked = rng.sample(range(sample.n), clusters.TRIAL_SIZE)
        trial = Sample([[column[i] for i in picked] for column in sample.columns])
    climbs = []
    for start in islice(starts(trial, k, rng), restarts if k > 1 else 1):
        climbs.append(try_out(trial, start, min(60, max_rounds)))
        if trial is sample and is_plain_to_see(sample, climbs[-1][-1].components):
            break
    if trial is not sample:
        best = max(climbs, key=partial(merit, trial))[-1].components
        # A small, distant group can be missing from the trial. k-means on all the points finds it.
        rival = around(sample, clusters.best_centres(sample.points, k, rng, 2))
        climbs = [try_out(sample, start, min(2, max_rounds)) for start in (best, rival)]
    return finish_best(sample, climbs, max_rounds)


def try_out(sample: Sample, start: list[Component], rounds: int) -> list[State]:
    """The first rounds from a start: enough to see where it is going."""
    states = [sample.round(start)]
    climb(sample, states, ROUGH, rounds)
    return states


def finish_best(sample: Sample, climbs: list[list[State]], max_rounds: int) -> list[State]:
    """Take the most promising climb to its top. If it collapses on the way, take the next."""
    finished: list[list[State]] = []
    for states in sorted(climbs, key=partial(merit, sample), reverse=True):
        if finished and not is_sound(sample, states[-1].components):
            break
        if not climb(sample, states, FINE, max_rounds):
            k = len(states[-1].components)
            raise StatsError(
                f"EM has not converged after {max_rounds:,} rounds with k = {k}, which usually "
                "means more components than the data shows. Lower k, or raise max_rounds."
            )
        finished.append(states)
        if is_sound(sample, states[-1].components):
            break
    return max(finished, key=partial(merit, sample))


def is_sound(sample: Sample, components: list[Component]) -> bool:
    """Whether no component has collapsed, or shrunk to the few points that any normal can hug."""
    least = len(sample.columns) + 1.5
    return not any(c.floored or c.weight * sample.n < least for c in components)


def merit(sample: Sample, states: list[State]) -> tuple[bool, float]:
    """A collapse can make the likelihood as high as you like, so soundness comes before it."""
    return is_sound(sample, states[-1].components), states[-1].loglik


def starts(sample: Sample, k: int, rng: Random) -> Iterator[list[Component]]:
    """Starts of three kinds in turn: k-means, scattered centres, and spreads of several sizes."""
    points, unit = sample.points, identity(len(sample.columns))
    while True:
        yield around(sample, clusters.settle(points, clusters.spread_out(points, k, rng), 2)[0])
        yield around(sample, clusters.spread_out(points, k, rng))
        yield [
            Component(1 / k, point, [[x * 0.05 ** (j / (k - 1)) for x in row] for row in unit])
            for j, point in enumerate(rng.sample(points, k))
        ]


def around(sample: Sample, centres: list[clusters.Point]) -> list[Component]:
    """A component for the points nearest to each centre, widened so that none starts collapsed."""
    labels = clusters.nearest(sample.points, centres)
    components = []
    for j in range(len(centres)):
        group = maximise(sample.columns, [1.0 if label == j else 0.0 for label in labels])
        cov = [list(row) for row in group.cov]
        if group.floored:
            for i, row in enumerate(cov):
                row[i] += 0.1
        components.append(Component(group.weight, group.mean, cov))
    return components


def is_plain_to_see(sample: Sample, components: list[Component]) -> bool:
    """Whether more starts would be wasted: large groups on a line, well apart and well fitted."""
    if len(sample.columns) > 1 or any(c.floored or c.weight * sample.n < 50 for c in components):
        return False
    normals = sorted((c.mean[0], sqrt(c.variances[0]), c.weight) for c in components)
    if any(m2 - m1 < 2 * (sd1 + sd2) for (m1, sd1, _), (m2, sd2, _) in pairwise(normals)):
        return False
    # The fitted cdf must follow the data's as closely as chance allows (Kolmogorov's distance).
    xs = sorted(sample.columns[0])
    for rank in range(0, sample.n, sample.n // 50):
        cdf = sum(w * erfc((m - xs[rank]) / (sd * sqrt(2))) / 2 for m, sd, w in normals)
        if abs(cdf - (rank + 0.5) / sample.n) > 0.8 / sqrt(sample.n):
            return False
    return True
