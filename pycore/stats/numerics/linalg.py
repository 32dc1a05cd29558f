"""The little linear algebra that the models need, on lists of rows."""

import math
from collections.abc import Callable, Iterable, Sequence
from itertools import combinations
from math import atan2, cos, fsum, hypot, sin, sqrt
from operator import itemgetter, mul
from typing import Any

from pycore.language import gettext

from ..support import checks
from ..support.checks import Data, StatsError

Vector = Sequence[float]
Matrix = Sequence[Vector]

# The sum of products. math.sumprod, new in Python 3.12, is both quicker and more accurate.
dot: Callable[[Iterable[Any], Iterable[Any]], Any] = getattr(
    math, "sumprod", lambda xs, ys: sum(map(mul, xs, ys))
)


def mean_and_sd(values: Vector) -> tuple[float, float]:
    """The mean, and the standard deviation that divides by n."""
    n = len(values)
    mean = fsum(values) / n
    mean += fsum([x - mean for x in values]) / n  # Equal values then give their value exactly.
    return mean, hypot(*[x - mean for x in values]) / sqrt(n)


def identity(size: int) -> list[list[float]]:
    """The matrix with ones on its diagonal."""
    return [[float(i == j) for j in range(size)] for i in range(size)]


def add_scaled(start: Vector, direction: Vector, length: float) -> list[float]:
    """start + length·direction."""
    return [x + length * d for x, d in zip(start, direction, strict=True)]


def difference(first: Vector, second: Vector) -> list[float]:
    """first - second."""
    return [x - y for x, y in zip(first, second, strict=True)]


def times(matrix: Matrix, vector: Vector) -> list[float]:
    """The product of a matrix and a vector."""
    return [dot(row, vector) for row in matrix]


def weighted_products(columns: Matrix, weights: Vector | None) -> list[list[Any]]:
    """Σ weight·u·v for each pair of columns u and v: the matrix XᵀWX. Whole numbers stay exact."""
    products = [[0.0] * len(columns) for _ in columns]
    # A category's columns are mostly 0. Summing only over the other rows is many times quicker.
    zeros = [column.count(0) for column in columns]
    sparsest_first = sorted(range(len(columns)), key=lambda i: -zeros[i])
    for done, i in enumerate(sparsest_first):
        u, rest = columns[i], sparsest_first[done:]
        others: Iterable[Vector] = (columns[j] for j in rest)
        row_weights = weights
        if 0.8 * len(u) < zeros[i] < len(u) - 1:
            nonzero = itemgetter(*[row for row, x in enumerate(u) if x])
            u, row_weights = nonzero(u), weights and nonzero(weights)
            others = (nonzero(columns[j]) for j in rest)
        if row_weights:
            u = [w * x for w, x in zip(row_weights, u, strict=True)]
        for j, v in zip(rest, others, strict=True):
            products[i][j] = products[j][i] = dot(u, v)
    return products


def square(matrix: Data, name: str) -> list[list[float]]:
    """A caller's matrix, checked to be square."""
    rows = [list(row) for row in zip(*checks.columns(matrix, name), strict=True)]
    if not rows or len(rows) != len(rows[0]):
        raise StatsError(
            gettext(
                "{name} is {matrix}. Give it as many rows as columns.",
                name=name,
                matrix=checks.show(matrix),
            )
        )
    return rows


def cholesky(matrix: Matrix) -> list[list[float]] | None:
    """The triangular L with L·Lᵀ = matrix, or None if the matrix is not positive definite."""
    lower = [[0.0] * len(matrix) for _ in matrix]
    for i, row in enumerate(lower):
        for j in range(i):
            row[j] = (matrix[i][j] - dot(row, lower[j])) / lower[j][j]
        left = matrix[i][i] - dot(row, row)
        if not left > 1e-14 * abs(matrix[i][i]):
            return None
        row[i] = sqrt(left)
    return lower


def invert_lower(lower: Matrix) -> list[list[float]]:
    """The inverse of a lower triangular matrix."""
    columns = identity(len(lower))
    for column in columns:
        for i, row in enumerate(lower):
            column[i] = (column[i] - dot(row[:i], column[:i])) / row[i]
    return [list(row) for row in zip(*columns, strict=True)]


def invert_positive(matrix: Matrix) -> list[list[float]] | None:
    """The inverse of a symmetric matrix, or None if it is not positive definite."""
    if (lower := cholesky(matrix)) is None:
        return None
    columns = list(zip(*invert_lower(lower), strict=True))
    return [[dot(u, v) for v in columns] for u in columns]


def covariance(matrix: Data, name: str) -> tuple[list[list[float]], list[list[float]]]:
    """A caller's covariance matrix, checked, and its Cholesky factor."""
    rows = square(matrix, name)
    for i, j in combinations(range(len(rows)), 2):
        if abs(rows[i][j] - rows[j][i]) > 1e-9 * sqrt(abs(rows[i][i] * rows[j][j])):
            raise StatsError(
                gettext(
                    "{name}[{i}][{j}] is {value} but {name}[{j}][{i}] is {mirrored}. Make them "
                    "equal: a covariance matrix is symmetric.",
                    name=name,
                    i=i,
                    j=j,
                    value=rows[i][j],
                    mirrored=rows[j][i],
                )
            )
    if (lower := cholesky(rows)) is None:
        raise StatsError(
            gettext(
                "{name} is {rows}, which is not positive definite. Variances must be above 0, "
                "correlations strictly between -1 and 1, and no variable fixed by the others.",
                name=name,
                rows=checks.show(rows),
            )
        )
    return rows, lower


def principal_axes(matrix: Matrix) -> tuple[list[float], list[list[float]]]:
    """The eigenvalues and unit eigenvectors of a symmetric matrix, by Jacobi's rotations."""
    a, axes = [list(row) for row in matrix], identity(len(matrix))
    for _ in range(50):  # Each sweep squares the error, so a handful is usual.
        rotated = False
        for i, j in combinations(range(len(a)), 2):
            if abs(a[i][j]) <= 1e-15 * sqrt(abs(a[i][i] * a[j][j])):
                continue
            rotated, gap = True, a[i][i] - a[j][j]
            angle = atan2(2 * a[i][j] * (-1 if gap < 0 else 1), abs(gap)) / 2
            c, s = cos(angle), sin(angle)
            for rows in a, axes:
                pairs = list(zip(rows[i], rows[j], strict=True))
                rows[i] = [c * u + s * v for u, v in pairs]
                rows[j] = [c * v - s * u for u, v in pairs]
            for row in a:
                row[i], row[j] = c * row[i] + s * row[j], c * row[j] - s * row[i]
            a[i][j] = a[j][i] = 0.0
        if not rotated:
            break
    return [row[i] for i, row in enumerate(a)], axes
