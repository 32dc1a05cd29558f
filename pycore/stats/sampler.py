"""The Metropolis algorithm, and a warm-up that fits its proposals to the shape of the density."""

from collections.abc import Callable, Iterator
from math import exp, fsum, inf, isfinite, log, sqrt
from random import Random

from pycore.language import N_, gettext

from .numerics.linalg import (
    Matrix,
    Vector,
    add_scaled,
    cholesky,
    identity,
    times,
    weighted_products,
)
from .support import checks
from .support.checks import StatsError, show

LogDensity = Callable[..., float]
State = tuple[Vector, float]  # A point, and the log of the density there.

MOST_WINDOWS = 30
LONG_STEPS = 0.1  # The share of proposals that are up to 30 times longer, to find other modes.


def random_walk(
    log_density: LogDensity, start: Vector, steps: Vector, rng: Random
) -> Iterator[State]:
    """The states of a Metropolis chain, whose proposals add normal noise with the sds `steps`.

    >>> from random import Random
    >>> chain = random_walk(lambda x: -((x - 3) ** 2) / 2, [0], [2.4], Random(1))
    >>> draws = [next(chain)[0][0] for _ in range(5000)]
    >>> round(sum(draws) / len(draws), 1)
    3.0
    """
    point, log_p = start, log_density(*start)
    while True:
        proposal = [rng.gauss(x, step) for x, step in zip(point, steps)]
        point, log_p = metropolis_step(log_density, point, log_p, proposal, rng)
        yield point, log_p


def metropolis_step(
    log_density: LogDensity, point: Vector, log_p: float, proposal: Vector, rng: Random
) -> State:
    """Move to the proposal with probability min(1, its density / the present density), or stay."""
    log_p_proposal = log_density(*proposal)
    log_ratio = log_p_proposal - log_p
    if rng.random() < exp(min(log_ratio, 0)):
        return proposal, log_p_proposal
    return point, log_p


class Sampler:
    """A chain's present state, and its proposals: a step size along each of some axes."""

    def __init__(self, log_density: LogDensity, start: Vector, rng: Random) -> None:
        self.log_density, self.rng = log_density, rng
        self.point, self.log_p = start, checks.log_value(log_density, *start)
        self.axes: Matrix = identity(len(start))
        self.steps = [max(1.0, 1e-6 * abs(x)) for x in start]
        self.walk: Iterator[State] | None = None
        self.reset_counts()

    def reset_counts(self) -> None:
        """Start counting proposals and acceptances again."""
        self.proposed = self.accepted = 0
        # The likeliest point from which a proposal was impossible: (log_p, point, proposal).
        self.near_boundary: tuple[float, Vector, Vector] = -inf, (), ()

    def checked_log_density(self, *proposal: float) -> float:
        """The log of the density, which is -inf where the caller's function is undefined."""
        log_p = checks.log_value(self.log_density, *proposal)
        if log_p == inf:
            checks.check_finite(self.log_density, "log_density", N_("Keep it finite."), *proposal)
        if log_p == -inf and self.log_p > self.near_boundary[0]:
            self.near_boundary = self.log_p, self.point, proposal
        return log_p

    def record(self, state: State) -> bool:
        """Take the state that follows a proposal. Say whether the proposal was accepted."""
        accepted = state[0] is not self.point
        self.point, self.log_p = state
        self.proposed += 1
        self.accepted += accepted
        return accepted

    def propose(self, proposal: Vector) -> bool:
        """Take one Metropolis step. Say whether the proposal was accepted."""
        density = self.checked_log_density
        return self.record(metropolis_step(density, self.point, self.log_p, proposal, self.rng))

    def fix_steps(self, steps: Vector) -> None:
        """From now on be a plain random walk, which moves all the parameters at once."""
        self.walk = random_walk(self.checked_log_density, self.point, steps, self.rng)

    def advance(self) -> None:
        """Take the next step of the random walk, or else propose a move along each axis in turn."""
        if self.walk:
            self.record(next(self.walk))
            return
        for axis, step in zip(self.axes, self.steps, strict=True):
            if self.rng.random() < LONG_STEPS:
                step *= 30 ** self.rng.random()
            self.propose(add_scaled(self.point, axis, self.rng.gauss(0, step)))

    def warm_up(self) -> None:
        """Move to where the density is high, and choose axes on which moves are uncorrelated."""
        size, mean_log_p, stable = len(self.point), -inf, False
        for _ in range(MOST_WINDOWS):
            before = mean_log_p
            # A window that looks stable is confirmed by a longer one.
            path, mean_log_p = self.tune((40 + 10 * size) * (3 if stable else 1))
            scaled = [
                [x / step for x in column]
                for column, step in zip(zip(*path, strict=True), self.steps, strict=True)
            ]
            covariance = covariance_of(scaled)
            if abs(mean_log_p - before) > sqrt(size) or not suits_steps(covariance):
                self.decorrelate(covariance)
                stable = False
            elif stable:
                return
            else:
                stable = True

    def tune(self, sweeps: int) -> tuple[list[Vector], float]:
        """Sweep, lengthening a step when it is accepted and shortening it when it is refused.

        The answer is the path, as distances along the axes, and its mean log-density.
        """
        position = [0.0] * len(self.point)
        path: list[Vector] = []
        log_ps, log_steps = [], []
        for _ in range(sweeps):
            for i, axis in enumerate(self.axes):
                distance = self.rng.gauss(0, self.steps[i])
                proposal = add_scaled(self.point, axis, distance)
                if not all(abs(x) < 1e100 for x in proposal):
                    raise StatsError(
                        gettext(
                            "The chain has run off to {point}, so the density has no finite "
                            "total. Check the sign of log_density, and give it a proper prior.",
                            point=show(self.point),
                        )
                    )
                accepted = self.propose(proposal)
                position[i] += distance * accepted
                # These factors balance when 42% of proposals are accepted.
                self.steps[i] = max(self.steps[i] * (2.5 if accepted else 0.515), 1e-150)
            path.append(tuple(position))
            log_ps.append(self.log_p)
            log_steps.append([log(step) for step in self.steps])
        late = zip(*log_steps[sweeps // 4 :], strict=True)
        self.steps = [exp(fsum(column) / len(column)) for column in late]
        return path[sweeps // 4 :], fsum(log_ps) / sweeps

    def decorrelate(self, covariance: list[list[float]]) -> None:
        """Take new axes, along which a covariance (in steps on the old) has no correlation."""
        for i, row in enumerate(covariance):
            row[i] += 0.01 + 1e-9 * row[i]  # This keeps an axis on which nothing moved.
        if lower := cholesky(covariance):
            old = [[x * s for x in axis] for axis, s in zip(self.axes, self.steps, strict=True)]
            rows = list(zip(*old, strict=True))
            self.axes = [times(rows, column) for column in zip(*lower, strict=True)]
            self.steps = [2.4] * len(rows)

    def dispersed(self, offsets: Vector) -> "Sampler":
        """A new chain, so many steps away along each axis, or as far as is possible."""
        lengths = [offset * step for offset, step in zip(offsets, self.steps, strict=True)]
        shift = times(list(zip(*self.axes, strict=True)), lengths)
        for share in 1, 0.5, 0.2, 0.1, 0.01, 0:
            other = Sampler(self.log_density, add_scaled(self.point, shift, share), self.rng)
            if isfinite(other.log_p) and other.log_p > self.log_p - 1e4:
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
