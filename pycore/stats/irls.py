"""Iteratively reweighted least squares: how `glm` and `classify.logistic` fit their models.

Near the present fit, the log-likelihood is almost that of a weighted linear regression. Solving
that regression gives a better fit, and a few rounds reach the peak.
"""

from collections.abc import Callable
from math import fsum, inf, isfinite
from typing import NamedTuple

from pycore.language import gettext

from .linear.glm_families import Family
from .numerics.linalg import (
    Matrix,
    Vector,
    add_scaled,
    dot,
    invert_positive,
    times,
    weighted_products,
)
from .support.checks import StatsError

Function = Callable[[float], float]


def irls(
    rows: Matrix, y: Vector, mean: Function, slope: Function, variance: Function, rounds: int = 25
) -> list[float]:
    """The likeliest coefficients, given the mean μ(η), its slope dμ/dη and the variance V(μ).

    >>> from math import exp
    >>> b = irls([[1, 0], [1, 1], [1, 2]], [1, 2, 4], exp, exp, lambda mu: mu)
    >>> [round(exp(x), 6) for x in b]
    [1.0, 2.0]
    """
    columns = list(zip(*rows, strict=True))
    coefficients = [0.0] * len(columns)
    for _ in range(rounds):
        weights, residuals = [], []
        for row, observed in zip(rows, y, strict=True):
            eta = dot(row, coefficients)
            weights.append(slope(eta) ** 2 / variance(mean(eta)))
            residuals.append((observed - mean(eta)) / slope(eta))
        step, _ = weighted_least_squares(columns, residuals, weights)
        coefficients = [b + change for b, change in zip(coefficients, step, strict=True)]
    return coefficients


def weighted_least_squares(
    columns: Matrix, y: Vector, weights: Vector
) -> tuple[list[float], Matrix]:
    """The coefficients (XᵀWX)⁻¹XᵀWy, and the inverse in that formula."""
    inverse = invert_positive(weighted_products(columns, weights))
    if inverse is None:
        raise NoPeak
    return times(inverse, times(columns, [u * v for u, v in zip(weights, y, strict=True)])), inverse


# The same rounds with safeguards: a start from the data, shorter steps where a whole one would
# overshoot, and a test for data whose likelihood has no peak.

MOST_ROUNDS = 200
MOST_HALVINGS = 50
TOLERANCE = 1e-10


class NoPeak(StatsError):
    """The rounds found no peak. `rows` are those whose means were heading for a limit, if known."""

    def __init__(self, rows: list[int] | None = None) -> None:
        super().__init__(gettext("The likelihood has no peak that the rounds can reach."))
        self.rows = rows or []


class State(NamedTuple):
    """A fit as it stands in one round, with an entry for each row in each list."""

    linear: Vector
    means: Vector
    deviance: float
    weights: Vector  # The working weights.
    residuals: Vector  # The working residuals.

    def scores(self) -> Vector:
        """The derivative of each row's log-likelihood by its linear predictor."""
        return [w * r for w, r in zip(self.weights, self.residuals, strict=True)]


class Peak(NamedTuple):
    """The likeliest coefficients, the fit that they give, and the inverse of XᵀWX."""

    coefficients: Vector
    state: State
    inverse: Matrix


class Likelihood:
    """The likelihood of some responses, as a function of their linear predictors."""

    def __init__(self, family: Family, y: Vector, weights: Vector) -> None:
        self.family, self.y, self.weights = family, y, weights
        self.average = dot(y, weights) / fsum(weights)

    def at(self, linear: Vector) -> State | None:
        """The fit at a linear predictor, or None if it makes a mean or a response impossible."""
        family, link = self.family, self.family.link
        means = list(map(link.mean, linear))
        least, most = min(means), max(means)
        if not (family.low <= least and most <= family.high and isfinite(least + most)):
            return None
        deviance = dot(self.weights, family.deviances(self.y, means, linear))
        if not deviance < inf:
            return None
        weights, residuals = family.working(self.y, means, linear)
        weights = [prior * w for prior, w in zip(self.weights, weights, strict=True)]
        return State(linear, means, deviance, weights, residuals)

    def maximise(self, columns: Matrix, offset: Vector, near: State | None = None) -> Peak:
        """The peak for these columns, starting from the data or from a fit that is near it."""
        rows = list(zip(*columns, strict=True)) or [()] * len(offset)
        coefficients, state = self.start(columns, rows, offset, near)
        unit = 1.0  # The size of η against which a change counts as small.
        if not self.family.link.unlimited:
            unit = fsum(map(abs, [*state.linear, *state.residuals])) / len(rows)
        for _ in range(MOST_ROUNDS):
            try:
                step, inverse = weighted_least_squares(columns, state.residuals, state.weights)
            except NoPeak:
                break
            changes = times(rows, step)
            if self.has_converged(state, changes, unit):
                if self.is_at_limit(state):
                    break
                last = self.at(add_scaled(state.linear, changes, 1)) or state
                return Peak(add_scaled(coefficients, step, 1), last, inverse)
            if separated := self.separated_by(changes):
                raise NoPeak(separated)
            length, state = self.line_search(state, changes)
            coefficients = add_scaled(coefficients, step, length)
        raise NoPeak(self.near_limit(state))

    def start(
        self, columns: Matrix, rows: Matrix, offset: Vector, near: State | None
    ) -> tuple[Vector, State]:
        """The first coefficients: a regression on guessed means, or else on one common mean."""
        family, n = self.family, len(rows)
        first = near or self.at(self.first_guess())
        if first is None:
            raise NoPeak
        common = family.link.link(family.start(self.average, 1e6, self.average))
        tried = [add_scaled(first.linear, offset, -1), [common] * n]
        tried += [[common - extreme(offset)] * n for extreme in (max, min)]
        for target in tried:
            coefficients, _ = weighted_least_squares(columns, target, first.weights)
            if state := self.at(add_scaled(offset, times(rows, coefficients), 1)):
                return coefficients, state
        raise NoPeak

    def has_converged(self, state: State, changes: Vector, unit: float) -> bool:
        """Whether a step changes no row's linear predictor by more than rounding."""
        pairs = zip(changes, state.linear, strict=True)
        return all(abs(change) <= TOLERANCE * (unit + abs(eta)) for change, eta in pairs)

    def first_guess(self) -> list[float]:
        """A linear predictor for each row, from its own response."""
        family, pairs = self.family, zip(self.y, self.weights, strict=True)
        return [family.link.link(family.start(y, weight, self.average)) for y, weight in pairs]

    def line_search(self, state: State, changes: Vector) -> tuple[float, State]:
        """The length of step to take, and where it leads. It is halved while it overshoots."""
        slope = dot(state.scores(), changes)
        for halvings in range(MOST_HALVINGS):
            length = 0.5**halvings
            if not (reached := self.at(add_scaled(state.linear, changes, length))):
                continue
            # Near the peak, rounding hides changes in the deviance but not those in its slope.
            after = dot(reached.scores(), changes)
            if after >= -slope / 2 and reached.deviance <= state.deviance * (1 + 1e-9) + 1e-12:
                return length, reached
        raise NoPeak(self.near_limit(state))

    def separated_by(self, changes: Vector) -> list[int]:
        """The separated rows: those that this direction improves, if it makes no other worse."""
        if not self.family.link.unlimited:
            return []
        noise, rows = TOLERANCE * max(map(abs, changes)), []
        for i, (change, y) in enumerate(zip(changes, self.y, strict=True)):
            if abs(change) > noise:
                if y != (self.family.high if change > 0 else self.family.low):
                    return []
                rows.append(i)
        return rows

    def near_limit(self, state: State) -> list[int]:
        """The rows whose means have nearly reached a limit."""
        low, high, margin = self.family.low, self.family.high, 1e-7 * self.average
        return [i for i, m in enumerate(state.means) if m < low + margin or m > high - 1e-7]

    def is_at_limit(self, state: State) -> bool:
        """Whether a mean is at a limit, such as 0, that the link does not itself enforce."""
        limits = self.crossable_limits()
        return bool(limits) and any(self.y[i] in limits for i in self.near_limit(state))

    def crossable_limits(self) -> list[float]:
        """The limits of the mean that the link does not keep it within."""
        low, high, mean = self.family.low, self.family.high, self.family.link.mean
        return [low] * (mean(-2) < low) + [high] * (mean(2) > high)
