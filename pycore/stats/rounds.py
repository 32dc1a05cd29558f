"""The rounds of expectation-maximisation for a mixture of normals.

The work is done on standardised columns, so that the data's units and offset cannot matter.
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import repeat
from math import exp, fsum, hypot, log, sqrt
from operator import add, mul, sub, truediv
from typing import NamedTuple

from .linalg import Matrix, Vector, dot, principal_axes, weighted_products
from .special import LOG_ROOT_2PI

# No component may be narrower than this, in any direction, as a share of the data's own sd.
FLOOR = 1e-6


class Component:
    """One normal of a mixture, held up by the floor if it would otherwise collapse."""

    def __init__(self, weight: float, mean: Vector, cov: Matrix) -> None:
        variances, axes = principal_axes(cov) if len(cov) > 1 else (cov[0], [[1.0]])
        self.floored = min(variances) <= FLOOR**2
        if self.floored:
            variances = [max(v, FLOOR**2) for v in variances]
            rows = list(zip(*axes, strict=True))
            cov = [[dot(map(mul, u, v), variances) for v in rows] for u in rows]
        self.weight, self.mean, self.cov = weight, mean, cov
        self.variances, self.axes = variances, axes
        self.log_peak = log(weight) - sum(map(log, variances)) / 2 - len(mean) * LOG_ROOT_2PI

    def log_densities(self, columns: Matrix) -> list[float]:
        """The log of weight times density, at each point."""
        peak = self.log_peak
        if len(columns) == 1:
            mean, bend = self.mean[0], 0.5 / self.variances[0]
            return [peak - (x - mean) * (x - mean) * bend for x in columns[0]]
        rows = list(zip(*centred(columns, self.mean), strict=True))
        scaled = (
            [a / sqrt(2 * v) for a in axis]
            for axis, v in zip(self.axes, self.variances, strict=True)
        )
        distances = map(hypot, *(map(dot, rows, repeat(axis)) for axis in scaled))
        return [peak - distance * distance for distance in distances]


class State(NamedTuple):
    """Some components, their log-likelihood, and where one round of EM takes them."""

    components: list[Component]
    loglik: float
    following: list[Component]


def centred(columns: Matrix, mean: Vector) -> list[list[float]]:
    """Each column less its mean."""
    return [[x - m for x in column] for column, m in zip(columns, mean, strict=True)]


def expect(
    columns: Matrix, components: Sequence[Component]
) -> tuple[list[list[float]], list[float]]:
    """The E step: each component's share of each point, and each point's log-density."""
    logs = [component.log_densities(columns) for component in components]
    # Measured from its largest term, a point's density cannot underflow however far out it is.
    tops = list(map(max, *logs)) if len(logs) > 1 else logs[0]
    heights = [list(map(exp, map(sub, row, tops))) for row in logs]
    totals = heights[0]
    for row in heights[1:]:
        totals = list(map(add, totals, row))
    shares = [list(map(truediv, row, totals)) for row in heights]
    return shares, list(map(add, tops, map(log, totals)))


def maximise(columns: Matrix, shares: Vector) -> Component:
    """The M step for one component: the weight, mean and covariance of its share of the data."""
    total = max(fsum(shares), 1e-300)
    mean = [dot(shares, column) / total for column in columns]
    cov = [[x / total for x in row] for row in weighted_products(centred(columns, mean), shares)]
    return Component(total / len(shares), mean, cov)


def quadratic(component: Component) -> tuple[float, float, float]:
    """The a, b and c for which a component's log of weight times density is ax² + bx + c."""
    mean, variance = component.mean[0], component.variances[0]
    return -0.5 / variance, mean / variance, component.log_peak - 0.5 * mean * mean / variance


class Sample:
    """The data that EM works on."""

    def __init__(self, columns: Matrix) -> None:
        self.columns, self.n = columns, len(columns[0])

    @cached_property
    def points(self) -> list[tuple[float, ...]]:
        """The data as rows."""
        return list(zip(*self.columns, strict=True))

    def round(self, components: list[Component]) -> State:
        """One E step and one M step."""
        is_pair = len(components) == 2 and len(self.columns) == 1
        if is_pair and (state := self.pair_round(components)):
            return state
        shares, logs = expect(self.columns, components)
        return State(components, fsum(logs), [maximise(self.columns, row) for row in shares])

    @cached_property
    def moments(self) -> tuple[list[float], float, float]:
        """For one column: its squares, its sum and the sum of its squares."""
        squares = [x * x for x in self.columns[0]]
        return squares, fsum(self.columns[0]), fsum(squares)

    def pair_round(self, components: list[Component]) -> State | None:
        """The same round for two normals on a line, in a third of the time.

        The log-odds between them is a quadratic in x, and the second has whatever the first does
        not. That loses digits if either is very narrow or light, and then the answer is None.
        """
        if min(c.weight * c.variances[0] for c in components) < 1e-3:
            return None
        xs, n, (squares, total, total_squares) = self.columns[0], self.n, self.moments
        first, second = map(quadratic, components)
        a, b, c = map(sub, second, first)
        try:
            shares = [1.0 / (1.0 + exp((a * x + b) * x + c)) for x in xs]
        except OverflowError:
            return None
        loglik = dot(first, (total_squares, total, n)) - fsum(map(log, shares))
        sums = fsum(shares), dot(shares, xs), dot(shares, squares)
        following = []
        for count, sum_x, sum_xx in sums, map(sub, (n, total, total_squares), sums):
            if count < 1e-3 * n or (spread := sum_xx - sum_x * sum_x / count) < 1e-3 * n:
                return None
            following.append(Component(count / n, [sum_x / count], [[spread / count]]))
        return State(components, loglik, following)
