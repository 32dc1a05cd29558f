"""Expectation-maximisation (EM) for a mixture of normals.

The first three functions are the whole algorithm. `fitting.em_restarts` runs it from several
starts, and `fitting.em_acceleration` speeds it up. The data is a list of columns, with one column
for each variable.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from math import exp, fsum, log, sqrt
from typing import NamedTuple

from .numerics.linalg import Matrix, Vector, dot, principal_axes, weighted_products
from .numerics.special import LOG_ROOT_2PI, add_in_logs

# No component may be narrower than this, in any direction, as a share of the data's own sd.
FLOOR = 1e-6


def em_step(data: Matrix, components: Sequence[Component]) -> tuple[list[Component], float]:
    """One round of EM: the new components, and the log-likelihood of the old ones.

    >>> data = [[1, 2, 3, 7, 8, 9]]
    >>> components = [Component(0.5, [0], [[4]]), Component(0.5, [5], [[4]])]
    >>> for _ in range(20):
    ...     components, loglik = em_step(data, components)
    >>> [round(c.mean[0], 3) for c in components], round(loglik, 3)
    ([2.0, 8.0], -11.456)
    """
    responsibilities, log_densities = e_step(data, components)
    return [m_step(data, row) for row in responsibilities], fsum(log_densities)


def e_step(data: Matrix, components: Sequence[Component]) -> tuple[Matrix, Vector]:
    """Each component's responsibility for each point, and the log of each point's density.

    By Bayes' rule, a responsibility is weight · density over its total for all the components.
    The densities are kept as logs, because those of a distant point would all underflow to 0.
    """
    logs = [component.log_weighted_density(data) for component in components]
    totals = logs[0]
    for row in logs[1:]:
        totals = add_in_logs(totals, row)
    responsibilities = [[exp(x - total) for x, total in zip(row, totals)] for row in logs]
    return responsibilities, totals


def m_step(data: Matrix, responsibilities: Vector) -> Component:
    """One component's new weight, mean and covariance: averages weighted by responsibility."""
    size = max(fsum(responsibilities), 1e-300)  # The expected number of its points, never 0.
    mean = [dot(responsibilities, column) / size for column in data]
    deviations = [[x - m for x in column] for column, m in zip(data, mean)]
    cov = [[x / size for x in row] for row in weighted_products(deviations, responsibilities)]
    return Component(size / len(responsibilities), mean, cov)


class Component:
    """One normal of a mixture. `floored` says that a variance was raised to the least allowed."""

    def __init__(self, weight: float, mean: Vector, cov: Matrix) -> None:
        variances, axes = principal_axes(cov)
        self.floored = min(variances) <= FLOOR**2
        if self.floored:
            variances = [max(v, FLOOR**2) for v in variances]
            cov = weighted_products(list(zip(*axes, strict=True)), variances)
        self.weight, self.mean, self.cov = weight, mean, cov
        self.variances, self.axes = variances, axes

    def log_weighted_density(self, data: Matrix) -> list[float]:
        """The log of weight · density, at each point."""
        at_mean = log(self.weight) - sum(log(v) / 2 + LOG_ROOT_2PI for v in self.variances)
        if len(data) == 1:
            mean, twice_variance = self.mean[0], 2 * self.variances[0]
            return [at_mean - (x - mean) * (x - mean) / twice_variance for x in data[0]]
        # Along the principal axes, the variables are independent normals.
        deviations = [[x - m for x in column] for column, m in zip(data, self.mean, strict=True)]
        points = list(zip(*deviations, strict=True))
        logs = [at_mean] * len(points)
        for axis, variance in zip(self.axes, self.variances, strict=True):
            scaled = [a / sqrt(variance) for a in axis]
            zs = [dot(point, scaled) for point in points]
            logs = [value - z * z / 2 for value, z in zip(logs, zs, strict=True)]
        return logs


class State(NamedTuple):
    """Some components, their log-likelihood, and the components after one more round of EM."""

    components: list[Component]
    loglik: float
    updated: list[Component]


class Sample:
    """The data that EM works on. It is standardised, so that its units cannot matter."""

    def __init__(self, columns: Matrix) -> None:
        self.columns, self.n = columns, len(columns[0])

    @cached_property
    def points(self) -> list[tuple[float, ...]]:
        """The data as rows."""
        return list(zip(*self.columns, strict=True))

    def evaluate(self, components: list[Component]) -> State:
        """The state of EM at these components."""
        updated, loglik = em_step(self.columns, components)
        return State(components, loglik, updated)
