"""EM finds a local maximum, so run it from several starts and keep the best result.

A run is the list of the states that EM passed through from one start.
"""

from collections.abc import Iterator
from itertools import islice
from random import Random

from pycore.language import ngettext

from .. import clusters
from ..em import Component, Sample, State, m_step
from ..numerics.linalg import identity
from ..support.checks import StatsError
from .em_acceleration import converge, flatten

Run = list[State]

# The gain in log-likelihood, for each point, at which a trial run ends and at which a fit does.
TRIAL_TOLERANCE, FINAL_TOLERANCE = 1e-6, 1e-13


def best_run(sample: Sample, k: int, rng: Random, restarts: int, max_rounds: int) -> Run:
    """Make a short run from each start, and continue the best of them until it converges."""
    subsample = sample
    if sample.n > clusters.TRIAL_SIZE:
        picked = rng.sample(range(sample.n), clusters.TRIAL_SIZE)
        subsample = Sample([[column[i] for i in picked] for column in sample.columns])
    starts = islice(random_starts(subsample, k, rng), restarts if k > 1 else 1)
    # Where the groups are clear, k-means gives the same start again and again. One run will do.
    distinct = {frozenset(tuple(flatten([c])) for c in start): start for start in starts}
    runs = [trial_run(subsample, start, min(60, max_rounds)) for start in distinct.values()]
    if subsample is not sample:
        best = max(runs, key=lambda run: rank(subsample, run))[-1].components
        # The subsample can miss a small, distant group. k-means on all the points finds it.
        other = start_from_centres(sample, clusters.best_centres(sample.points, k, rng, 2))
        runs = [trial_run(sample, start, min(2, max_rounds)) for start in (best, other)]
    return finish_best(sample, runs, max_rounds)


def trial_run(sample: Sample, start: list[Component], rounds: int) -> Run:
    """Enough rounds from a start to compare it with the others."""
    run = [sample.evaluate(start)]
    converge(sample, run, TRIAL_TOLERANCE, rounds)
    return run


def finish_best(sample: Sample, runs: list[Run], max_rounds: int) -> Run:
    """Continue the best run until it converges. If it becomes degenerate, try the next."""
    finished: list[Run] = []
    for run in sorted(runs, key=lambda run: rank(sample, run), reverse=True):
        if finished and is_degenerate(sample, run):
            break
        if not converge(sample, run, FINAL_TOLERANCE, max_rounds):
            k = len(run[-1].components)
            raise StatsError(
                ngettext(
                    "EM has not converged after {n:,} round with k = {k}, which usually means "
                    "more components than the data shows. Lower k, or raise max_rounds.",
                    "EM has not converged after {n:,} rounds with k = {k}, which usually means "
                    "more components than the data shows. Lower k, or raise max_rounds.",
                    max_rounds,
                    k=k,
                )
            )
        finished.append(run)
        if not is_degenerate(sample, run):
            break
    return max(finished, key=lambda run: rank(sample, run))


def is_degenerate(sample: Sample, run: Run) -> bool:
    """Whether a component has collapsed, or has too few points to estimate its covariance."""
    least = len(sample.columns) + 1.5
    return any(c.floored or c.weight * sample.n < least for c in run[-1].components)


def rank(sample: Sample, run: Run) -> tuple[bool, float]:
    """A key for sorting runs. A degenerate one is worst, because its likelihood has no limit."""
    return not is_degenerate(sample, run), run[-1].loglik


def random_starts(sample: Sample, k: int, rng: Random) -> Iterator[list[Component]]:
    """Starts of three kinds in turn: k-means, k-means++, and variances of several sizes."""
    points, unit = sample.points, identity(len(sample.columns))
    while True:
        centres, _ = clusters.run_kmeans(points, clusters.kmeans_plus_plus(points, k, rng), 2)
        yield start_from_centres(sample, centres)
        yield start_from_centres(sample, clusters.kmeans_plus_plus(points, k, rng))
        yield [
            Component(1 / k, point, [[x * 0.05 ** (j / (k - 1)) for x in row] for row in unit])
            for j, point in enumerate(rng.sample(points, k))
        ]


def start_from_centres(sample: Sample, centres: list[clusters.Point]) -> list[Component]:
    """A component for the points nearest to each centre, widened so that none starts collapsed."""
    labels = clusters.nearest(sample.points, centres)
    components = []
    for j in range(len(centres)):
        group = m_step(sample.columns, [1.0 if label == j else 0.0 for label in labels])
        cov = [list(row) for row in group.cov]
        if group.floored:
            for i, row in enumerate(cov):
                row[i] += 0.1
        components.append(Component(group.weight, group.mean, cov))
    return components
