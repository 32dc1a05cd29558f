"""Newton's method for logistic regression, and telling when there is no answer."""

from itertools import repeat
from math import exp, fsum, hypot, log1p, sqrt
from operator import add, mul

from . import least_squares
from .checks import StatsError
from .design import Design
from .linalg import Matrix, Vector, dot, identity, invert_positive, weighted_products
from .special import logistic

MOST_ROUNDS = 200


def fit_log_odds(
    design: Design, inputs: list[list[float]], y: Vector, ridge: float
) -> tuple[list[float], list[float], float]:
    """The coefficients, their variances and the log-likelihood."""
    columns = [[1.0] * len(y)] * design.intercept + inputs
    if not ridge:  # Least squares names any columns that are collinear.
        exact = list(map(least_squares.exact, columns))
        least_squares.solve(exact, exact[0], [0] * len(exact), design.names, rounded=True)
    # The penalty is the squared length of some extra rows, one for each slope.
    extra = [[sqrt(ridge) * x for x in row[design.intercept :]] for row in identity(len(columns))]
    basis, recipes = orthonormal(list(map(add, columns, extra)))
    # With the signs of the 0s' rows turned, the fit wants every row's margin to be high.
    signs = [2 * outcome - 1 for outcome in y]
    signed = [list(map(mul, signs, column)) for column in basis]
    penalty = [[dot(u[len(y) :], v[len(y) :]) for v in basis] for u in basis]
    found = newton(signed, penalty, separable=not ridge)
    if found is None:
        raise StatsError(
            f"The classes are separated: a boundary in {', '.join(design.inputs)} has the 0s on "
            "one side and the 1s on the other (some may lie on it), so the likelihood rises "
            f"without end as the slopes grow. Set ridge above {ridge:g}, or add data."
        )
    b, covariance, loglik = found
    rows = list(zip(*recipes, strict=True))
    variances = [dot(row, [dot(line, row) for line in covariance]) for row in rows]
    return [dot(row, b) for row in rows], variances, loglik


def orthonormal(columns: Matrix) -> tuple[list[list[float]], list[list[float]]]:
    """Unit columns at right angles, and how each is made from the old (Gram-Schmidt).

    On these, neither units, offsets nor near-copies can trouble Newton's method.
    """
    basis: list[list[float]] = []
    recipes: list[list[float]] = []
    for column, recipe in zip(columns, identity(len(columns)), strict=True):
        for unit, made in zip(basis, recipes, strict=True):
            overlap = dot(column, unit)
            column = [x - overlap * u for x, u in zip(column, unit, strict=True)]
            recipe = [x - overlap * u for x, u in zip(recipe, made, strict=True)]
        length = hypot(*column)
        basis.append([x / length for x in column])
        recipes.append([x / length for x in recipe])
    return basis, recipes


def newton(
    columns: Matrix, penalty: Matrix, separable: bool
) -> tuple[list[float], Matrix, float] | None:
    """The b that maximises Σ log sigmoid(row·b) - b·penalty·b / 2, or None if there is none.

    With it come the inverse of the curvature there, and the first of those two terms.
    """
    rows = list(zip(*columns, strict=True))

    def score(b: Vector, margins: Vector) -> tuple[float, float]:
        loglik = -fsum([log1p(exp(-m)) if m > -700 else -m for m in margins])
        return loglik - dot(b, [dot(row, b) for row in penalty]) / 2, loglik

    b, margins = [0.0] * len(columns), [0.0] * len(rows)
    height, loglik = score(b, margins)
    for _ in range(MOST_ROUNDS):
        misses = [logistic(-m) for m in margins]
        weights = [miss * (1 - miss) for miss in misses]
        slope = [
            dot(column, misses) - dot(row, b) for column, row in zip(columns, penalty, strict=True)
        ]
        information = weighted_products(columns, weights)
        curvature = [list(map(add, u, v)) for u, v in zip(information, penalty, strict=True)]
        if (covariance := invert_positive(curvature)) is None:
            return None  # Some direction is settled only by rows that are already certain.
        step = [dot(row, slope) for row in covariance]
        changes = list(map(dot, rows, repeat(step)))
        if all(abs(c) <= 1e-10 * (10 + abs(m)) for c, m in zip(changes, margins, strict=True)):
            return list(map(add, b, step)), covariance, loglik
        if separable and min(changes) >= 0:
            return None  # This direction helps some rows and harms none, however far we go.
        for halvings in range(60):
            share = 0.5**halvings
            tried = [x + share * s for x, s in zip(b, step, strict=True)]
            moved = [m + share * c for m, c in zip(margins, changes, strict=True)]
            if (scores := score(tried, moved))[0] >= height - 1e-12 * abs(height):
                break
        b, margins, (height, loglik) = tried, moved, scores
    return None
