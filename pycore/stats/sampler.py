"""One Metropolis chain, and the warm-up that fits its proposals to the shape of the density."""

from collections.abc import Callable
from math import exp, fsum, inf, isfinite, log, sqrt
from random import Random

from . import checks
from .checks import StatsError, show
from .linalg import Matrix, Vector, along, cholesky, identity, times, weighted_products

MOST_WINDOWS = 30
LONG_STEPS = 0.1  # The share of proposals that are up to 30 times longer, to find other peaks.


class Sampler:
    """A chain's present point, and its proposals: a step size along each of some axes."""

    def __init__(self, log_density: Callable[..., float], start: Vector, rng: Random) -> None:
        self.log_density, self.rng = log_density, rng
        self.point, self.height = tuple(start), checks.log_value(log_density, *start)
        self.axes: Matrix = identity(len(start))
        self.steps = [max(1.0, 1e-6 * abs(x)) for x in start]
        self.reset_counts()

    def reset_counts(self) -> None:
        """Forget what became of the proposals so far."""
        self.proposed = self.accepted = 0
        # The highest point from which a proposal was impossible: its height, it and the proposal.
        self.blocked: tuple[float, Vector, Vector] = -inf, (), ()

    def consider(self, proposal: Vector) -> bool:
        """Move to the proposal, or stay, by the Metropolis rule. Say whether it was accepted."""
        height = checks.log_value(self.log_density, *proposal)
        if height == inf:
            checks.check_finite(self.log_density, "log_density", "Keep it finite.", *proposal)
        if height == -inf and self.height > self.blocked[0]:
            self.blocked = self.height, self.point, proposal
        accepted = self.rng.random() < exp(min(height - self.height, 0))
        if accepted:
            self.point, self.height = tuple(proposal), height
        self.proposed += 1
        self.accepted += accepted
        return accepted

    def move(self, steps: Vector) -> None:
        """Propose to add normal noise, with these sds, to every parameter at once."""
        self.consider(tuple(map(self.rng.gauss, self.point, steps)))

    def sweep(self) -> None:
        """Propose a move along each axis in turn."""
        for axis, step in zip(self.axes, self.steps, strict=True):
            if self.rng.random() < LONG_STEPS:
                step *= 30 ** self.rng.random()
            self.consider(along(self.point, axis, self.rng.gauss(0, step)))

    def warm_up(self) -> None:
        """Reach the bulk of the density, and turn the axes until moves on them are uncorrelated."""
        size, level, settled = len(self.point), -inf, False
        for _ in range(MOST_WINDOWS):
            before = level
            # A window that looks settled is confirmed by a longer one.
            path, level = self.tune((40 + 10 * size) * (3 if settled else 1))
            scaled = [
                [x / step for x in column]
                for column, step in zip(zip(*path, strict=True), self.steps, strict=True)
            ]
            covariance = covariance_of(scaled)
            if abs(level - before) > sqrt(size) or not suits_steps(covariance):
                self.turn(covariance)
                settled = False
            elif settled:
                return
            else:
                settled = True

    def tune(self, sweeps: int) -> tuple[list[Vector], float]:
        """Sweep, lengthening a step when it is accepted and shortening it when it is refused.

        The answer is the path, as distances along the axes, and its mean log-density.
        """
        position = [0.0] * len(self.point)
        path: list[Vector] = []
        heights, log_steps = [], []
        for _ in range(sweeps):
            for i, axis in enumerate(self.axes):
                distance = self.rng.gauss(0, self.steps[i])
                proposal = along(self.point, axis, distance)
                if not all(abs(x) < 1e100 for x in proposal):
                    raise StatsError(
                        f"The chain has run off to {show(self.point)}, so the density has no "
                        "finite total. Check the sign of log_density, and give it a proper prior."
                    )
                accepted = self.consider(proposal)
                position[i] += distance * accepted
                # These factors balance when 42% of proposals are accepted.
                self.steps[i] = max(self.steps[i] * (2.5 if accepted else 0.515), 1e-150)
            path.append(tuple(position))
            heights.append(self.height)
            log_steps.append(list(map(log, self.steps)))
        late = zip(*log_steps[sweeps // 4 :], strict=True)
        self.steps = [exp(fsum(column) / len(column)) for column in late]
        return path[sweeps // 4 :], fsum(heights) / sweeps

    def turn(self, covariance: list[list[float]]) -> None:
        """Take new axes, along which a covariance (in steps on the old) has no correlation."""
        for i, row in enumerate(covariance):
            row[i] += 0.01 + 1e-9 * row[i]  # So that an axis on which nothing moved survives.
        if lower := cholesky(covariance):
            old = [[x * s for x in axis] for axis, s in zip(self.axes, self.steps, strict=True)]
            rows = list(zip(*old, strict=True))
            self.axes = [times(rows, column) for column in zip(*lower, strict=True)]
            self.steps = [2.4] * len(rows)

    def scattered(self, offsets: Vector) -> "Sampler":
        """A new chain, so many steps away along each axis, or as far as is possible."""
        lengths = [offset * step for offset, step in zip(offsets, self.steps, strict=True)]
        shift = times(list(zip(*self.axes, strict=True)), lengths)
        for share in 1, 0.5, 0.2, 0.1, 0.01, 0:
            other = Sampler(self.log_density, along(self.point, shift, share), self.rng)
            if isfinite(other.height) and other.height > self.height - 1e4:
                break
        other.axes, other.steps = self.axes, list(self.steps)
        return other


def covariance_of(columns: Matrix) -> list[list[float]]:
    """The covariance matrix of some columns."""
    n = len(columns[0])
    means = [fsum(column) / n for column in columns]
    centred = [[x - mean for x in column] for column, mean in zip(columns, means, strict=True)]
    return weighted_products(centred, [1 / n] * n)


def suits_steps(covariance: Matrix) -> bool:
    """Whether a path with this covariance, in steps, has neither drifted nor followed a ridge.

    A tuned step is about 2.4 sds, so each variance should be near 1/6.
    """
    return all(
        row[i] < 0.5 and all(row[j] ** 2 <= row[i] * covariance[j][j] / 4 for j in range(i))
        for i, row in enumerate(covariance)
    )
