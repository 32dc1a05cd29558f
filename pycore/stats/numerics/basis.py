"""Columns that span the same space as a model's own, and are safe to use in floating point."""

from collections.abc import Sequence
from decimal import Decimal, localcontext
from fractions import Fraction
from functools import cached_property
from math import lcm

from pycore.language import gettext

from ..support import checks
from ..support.checks import StatsError
from .least_squares import Column, Solution
from .linalg import Matrix, Vector, dot, identity, times

# Floating point loses about log10 of the variance inflation in digits.
MOST_INFLATION = 10**6


class Basis:
    """The columns X·T, where T is the identity unless X is nearly collinear or oddly scaled.

    Otherwise, or on request, T makes the columns orthonormal. Each is then worked out exactly and
    rounded once.
    """

    def __init__(
        self,
        columns: list[Column],
        weights: Vector | None,
        solution: Solution,
        *,
        orthonormal: bool = False,
    ) -> None:
        self.source, self.solution = columns, solution
        self.combinations: list[list[Decimal]] | None = None  # The columns of T.
        self.transform: Matrix = identity(len(columns))
        # The inverse of (XT)ᵀW(XT).
        self.inverse: Matrix = [list(map(float, row)) for row in solution.inverse]
        if orthonormal or not self.is_safe(weights):
            with localcontext(solution.context):
                self.combinations = square_root(solution.inverse)
            self.transform = [list(map(float, row)) for row in zip(*self.combinations, strict=True)]
            self.inverse = identity(len(columns))

    def is_safe(self, weights: Vector | None) -> bool:
        """Whether the model's own columns are well enough conditioned to use as they are."""
        diagonal = [row[j] for j, row in enumerate(self.inverse)]
        if not all(1e-100 < d < 1e100 for d in diagonal):
            return False
        self.columns = self.of(self.source)
        for d, u in zip(diagonal, self.columns, strict=True):
            size = dot(u, u) if weights is None else dot(weights, [x * x for x in u])
            if d * size > MOST_INFLATION:
                del self.columns
                return False
        return True

    @cached_property
    def columns(self) -> list[list[float]]:
        """The basis at the rows of the fit."""
        return self.of(self.source)

    @cached_property
    def rows(self) -> list[Vector]:
        """The same, row by row."""
        return list(zip(*self.columns, strict=True))

    def of(self, columns: list[Column]) -> list[list[float]]:
        """The basis at other rows, given the model's own columns there."""
        if self.combinations is None:
            return list(map(rounded, columns))
        return [rounded(combine(columns, multipliers)) for multipliers in self.combinations]

    def coefficients(self, coordinates: Vector) -> list[float]:
        """The model's coefficients, from those of the basis."""
        return times(self.transform, coordinates)

    def covariance(self, matrix: Matrix) -> list[list[float]]:
        """The covariance of the model's coefficients, from that of the basis's."""
        if self.combinations is None:
            return list(map(list, matrix))
        return sandwich(self.transform, matrix)


def sandwich(outer: Matrix, inner: Matrix) -> list[list[float]]:
    """outer·inner·outerᵀ, where inner is symmetric."""
    return [times(outer, times(inner, row)) for row in outer]


def quadratic_forms(rows: Sequence[Vector], matrix: Matrix) -> list[float]:
    """xᵀ·matrix·x for each row x. Most of a row is 0 where there are categories."""
    return [
        sum(x * dot(row, line) for x, line in zip(row, matrix, strict=True) if x) for row in rows
    ]


def square_root(matrix: list[list[Decimal]]) -> list[list[Decimal]]:
    """The columns of the upper triangular T with T·Tᵀ = matrix, by Cholesky's method."""
    columns: list[list[Decimal]] = []
    for j in reversed(range(len(matrix))):
        at_j = [column[j] for column in columns]
        left = [matrix[i][j] - dot([column[i] for column in columns], at_j) for i in range(j + 1)]
        root = left[j].sqrt()
        columns.append([x / root for x in left] + [Decimal(0)] * (len(matrix) - j - 1))
    return columns[::-1]


def combine(columns: Sequence[Column], multipliers: Sequence[Decimal | int]) -> Column:
    """Σ multiplier·column, exactly. The terms may be huge and nearly cancel."""
    used = [
        (values, Fraction(m) / unit)
        for (values, unit), m in zip(columns, multipliers, strict=True)
        if m
    ]
    if not used:
        return [0] * len(columns[0][0]), 1
    common = lcm(*(factor.denominator for _, factor in used))
    whole = [int(factor * common) for _, factor in used]
    return [dot(row, whole) for row in zip(*(values for values, _ in used), strict=True)], common


def rounded(column: Column) -> list[float]:
    """An exact column as the nearest floats."""
    values, denominator = column
    try:
        return [value / denominator for value in values]
    except OverflowError:
        raise StatsError(
            gettext("A term is far above {limit:g}. Use larger units.", limit=checks.LARGEST)
        ) from None
