"""Standard errors that do not assume the model's variance: the sandwich estimator.

The covariance of the coefficients is A·B·A, where A is the inverse of XᵀWX and B is the sum of
the outer products of the scores: one for each row, or one for each cluster of related rows.
"""

from math import nan
from typing import Any

from pycore.language import gettext, ngettext

from ..numerics.basis import sandwich
from ..numerics.linalg import (
    Matrix,
    Vector,
    add_scaled,
    cholesky,
    dot,
    invert_lower,
    times,
    weighted_products,
)
from ..support import checks
from ..support.checks import StatsError, show

# A residual is smaller than its error. Each kind divides its square by this power of 1 - leverage.
LEVERAGE_POWERS = {"HC0": 0, "HC1": 0, "HC2": 1, "HC3": 2}


def read_kind(robust: Any, clusters: list[Any] | None) -> str:
    """The kind of robust standard error that was asked for, or "" for the usual ones."""
    if clusters is None:
        if robust in (None, False, True):
            return "HC3" if robust else ""
        return checks.one_of(robust, "robust", (True, *LEVERAGE_POWERS))
    if robust not in (None, False, True, "HC1"):
        raise StatsError(
            gettext(
                "robust is {robust}, but clusters have only HC1. Leave it out.", robust=show(robust)
            )
        )
    if len(set(clusters)) < 2:
        raise StatsError(
            gettext(
                "Every row is in the cluster {value}. Give two or more.", value=show(clusters[0])
            )
        )
    return "HC1"


def describe(kind: str, clusters: list[Any] | None) -> str:
    """The summary's note of which standard errors it shows."""
    if clusters is not None:
        return ngettext(
            "Standard errors are robust, for {n:,} cluster",
            "Standard errors are robust, for {n:,} clusters",
            len(set(clusters)),
        )
    return gettext("Standard errors are robust ({kind})", kind=kind) if kind else ""


def covariance(
    kind: str, columns: Matrix, inverse: Matrix, scores: Vector, leverage: Vector
) -> Matrix:
    """The robust covariance, from a score for each row. Only HC2 and HC3 need the leverage."""
    n = len(scores)
    correction = n / (n - len(columns)) if kind == "HC1" else 1
    squares = [correction * score * score for score in scores]
    if power := LEVERAGE_POWERS[kind]:
        squares = [s / (1 - h) ** power for s, h in zip(squares, leverage, strict=True)]
    return sandwich(inverse, weighted_products(columns, squares))


def clustered_covariance(
    clusters: list[Any], rows: Matrix, inverse: Matrix, scores: Vector
) -> Matrix:
    """The robust covariance, from the total of the scores in each cluster."""
    n, p = len(rows), len(inverse)
    totals: dict[Any, Vector] = dict.fromkeys(clusters, [0.0] * p)
    for cluster, row, score in zip(clusters, rows, scores, strict=True):
        totals[cluster] = add_scaled(totals[cluster], row, score)
    correction = len(totals) / (len(totals) - 1) * (n - 1) / (n - p)
    columns = list(zip(*totals.values(), strict=True))
    return sandwich(inverse, weighted_products(columns, [correction] * len(totals)))


def distance(point: Vector, directions: Matrix, covariance: Matrix) -> float:
    """The least squared Mahalanobis distance from a point to a combination of the directions.

    Only the covariance at right angles to the directions matters. It is NaN if that is singular.
    """
    size = len(point)
    scales = [row[j] ** 0.5 if row[j] > 0 else 1.0 for j, row in enumerate(covariance)]
    scaled = [[x / s for x, s in zip(v, scales, strict=True)] for v in directions]
    contrasts = [[x / s for x, s in zip(v, scales, strict=True)] for v in complement(scaled, size)]
    inner = sandwich(contrasts, covariance)
    lower = cholesky(inner)
    if lower is None or any(row[j] ** 2 < 1e-11 for j, row in enumerate(lower)):
        return nan
    z = times(invert_lower(lower), times(contrasts, point))
    return float(dot(z, z))


def complement(directions: Matrix, size: int) -> list[Vector]:
    """Unit vectors at right angles to each other and to the directions (Gram-Schmidt)."""
    left: list[Vector] = [*directions, *([float(i == j) for j in range(size)] for i in range(size))]
    units: list[Vector] = []
    while len(units) < size:
        longest = max(range(len(left)), key=lambda i: dot(left[i], left[i]))
        vector = left.pop(0 if len(units) < len(directions) else longest)
        length = dot(vector, vector) ** 0.5
        units.append([x / length for x in vector])
        left = [add_scaled(other, units[-1], -dot(other, units[-1])) for other in left]
    return units[len(directions) :]
