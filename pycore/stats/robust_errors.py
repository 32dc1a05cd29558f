"""Standard errors that do not trust the model's variance: the sandwich estimator.

The covariance of the coefficients is A·B·A, where A is the inverse of XᵀWX and B is the sum of
the outer products of the scores: one for each row, or one for each cluster of related rows.
"""

from math import nan
from typing import TYPE_CHECKING, Any

from . import checks
from .basis import sandwich
from .checks import StatsError, show
from .linalg import Matrix, Vector, along, cholesky, dot, invert_lower, times, weighted_products

if TYPE_CHECKING:
    from .model import Model

# A residual is smaller than its error. Each kind divides its square by this power of 1 - leverage.
LEVERAGE_POWERS = {"HC0": 0, "HC1": 0, "HC2": 1, "HC3": 2}


def read_kind(robust: Any, clusters: list[Any] | None) -> str:
    """The kind of robust standard error that was asked for, or "" for the usual ones."""
    if clusters is None:
        if robust in (None, False, True):
            return "HC3" if robust else ""
        return checks.one_of(robust, "robust", (True, *LEVERAGE_POWERS))
    if robust not in (None, False, True, "HC1"):
        raise StatsError(f"robust is {show(robust)}, but clusters have only HC1. Leave it out.")
    if len(set(clusters)) < 2:
        raise StatsError(f"Every row is in the cluster {show(clusters[0])}. Give two or more.")
    return "HC1"


def describe(kind: str, clusters: list[Any] | None) -> str:
    """The summary's note of which standard errors it shows."""
    if clusters is not None:
        return f"Standard errors are robust, for {len(set(clusters)):,} clusters"
    return f"Standard errors are robust ({kind})" if kind else ""


def covariance(fit: "Model") -> Matrix:
    """The robust covariance of the coefficients of a fit's basis."""
    scores, clusters = fit._scores_by_row(), fit._matrix.clusters
    if fit.df == 0:
        raise StatsError("Robust standard errors need more rows than coefficients. Add rows.")
    if clusters is not None:
        totals: dict[Any, Vector] = dict.fromkeys(clusters, [0.0] * len(fit.names))
        for cluster, row, score in zip(clusters, fit._basis.rows, scores, strict=True):
            totals[cluster] = along(totals[cluster], row, score)
        correction = len(totals) / (len(totals) - 1) * (fit.n - 1) / fit.df
        columns = list(zip(*totals.values(), strict=True))
        return sandwich(fit._inverse, weighted_products(columns, [correction] * len(totals)))
    correction = fit.n / fit.df if fit._robust == "HC1" else 1
    squares = [correction * score * score for score in scores]
    if power := LEVERAGE_POWERS[fit._robust]:
        if 1 in fit.leverage:
            raise StatsError(
                f"The fit has to pass through {fit._matrix.frame.place(fit.leverage.index(1))}, as "
                f"when a level has one row, so {fit._robust} cannot measure its noise. "
                "Merge that level with another, or leave out the row."
            )
        squares = [s / (1 - h) ** power for s, h in zip(squares, fit.leverage, strict=True)]
    return sandwich(fit._inverse, weighted_products(fit._basis.columns, squares))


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
        left = [along(other, units[-1], -dot(other, units[-1])) for other in left]
    return units[len(directions) :]
