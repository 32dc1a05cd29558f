"""Newton's method for logistic regression: the fit, and its profile-likelihood intervals."""

from math import exp, fsum, hypot, log1p, sqrt
from operator import add, mul, sub

from . import least_squares
from .checks import StatsError
from .design import Design
from .linalg import Matrix, Vector, along, dot, identity, invert_positive, times, weighted_products
from .special import logistic

MOST_ROUNDS = 200


class LogOdds:
    """The penalised log-likelihood Σ log sigmoid(row·b) - b·penalty·b / 2, and its peak.

    b holds coefficients for an orthonormal basis of the columns. Each of `recipes` turns it into
    one of the caller's coefficients.
    """

    def __init__(self, design: Design, inputs: list[list[float]], y: Vector, ridge: float) -> None:
        columns = [[1.0] * len(y)] * design.intercept + inputs
        if not ridge:  # Least squares names any columns that are collinear.
            exact = list(map(least_squares.exact, columns))
            least_squares.solve(exact, exact[0], [0] * len(exact), design.names, rounded=True)
        # The penalty is the squared length of some extra rows, one for each slope.
        unit = identity(len(columns))
        extra = [[sqrt(ridge) * x for x in row[design.intercept :]] for row in unit]
        basis, made = orthonormal(list(map(add, columns, extra)))
        self.recipes = list(zip(*made, strict=True))
        # With the signs of the 0s' rows turned, the fit wants every row's margin to be high.
        signs = [2 * outcome - 1 for outcome in y]
        self.columns = [list(map(mul, signs, column)) for column in basis]
        self.rows = list(zip(*self.columns, strict=True))
        self.penalty = [[dot(u[len(y) :], v[len(y) :]) for v in basis] for u in basis]
        if (found := self.find_peak(separable=not ridge)) is None:
            raise StatsError(
                f"The classes are separated: a boundary in {', '.join(design.inputs)} has the 0s "
                "on one side and the 1s on the other (some may lie on it), so the likelihood rises "
                f"without end as the slopes grow. Set ridge above {ridge:g}, or add data."
            )
        self.peak, self.covariance = found
        self.coefficients = times(self.recipes, self.peak)
        self.variances = [dot(row, times(self.covariance, row)) for row in self.recipes]
        self.loglik = log_likelihood(times(self.rows, self.peak))

    def height(self, b: Vector, margins: Vector) -> float:
        """The penalised log-likelihood at b, where the rows have these margins."""
        return log_likelihood(margins) - float(dot(b, times(self.penalty, b))) / 2

    def derivatives(
        self, b: Vector, margins: Vector, damping: float = 0
    ) -> tuple[Vector, Matrix | None]:
        """The gradient at b, and the inverse of the curvature plus `damping`, if it has one."""
        misses = [logistic(-m) for m in margins]
        gradient = list(map(sub, times(self.columns, misses), times(self.penalty, b)))
        information = weighted_products(self.columns, [miss * (1 - miss) for miss in misses])
        curvature = [list(map(add, u, v)) for u, v in zip(information, self.penalty, strict=True)]
        for i, row in enumerate(curvature):
            row[i] += damping
        return gradient, invert_positive(curvature)

    def find_peak(self, separable: bool) -> tuple[Vector, Matrix] | None:
        """The best b and the inverse of the curvature there, or None if no b is best."""
        b, margins = [0.0] * len(self.columns), [0.0] * len(self.rows)
        height = self.height(b, margins)
        for _ in range(MOST_ROUNDS):
            gradient, covariance = self.derivatives(b, margins)
            if covariance is None:
                return None  # Some direction is settled only by rows that are already certain.
            step = times(covariance, gradient)
            changes = times(self.rows, step)
            if all(abs(c) <= 1e-10 * (10 + abs(m)) for c, m in zip(changes, margins, strict=True)):
                return along(b, step, 1), covariance
            if separable and min(changes) >= 0:
                return None  # This direction helps some rows and harms none, however far we go.
            for halvings in range(60):
                tried, moved = along(b, step, 0.5**halvings), along(margins, changes, 0.5**halvings)
                if (reached := self.height(tried, moved)) >= height - 1e-12 * abs(height):
                    break
            b, margins, height = tried, moved, reached
        return None

    def interval(self, j: int, drop: float) -> tuple[float, float]:
        """The least and greatest values of coefficient j within `drop` of the peak's height."""
        recipe = self.recipes[j]
        return -self.furthest([-x for x in recipe], drop), self.furthest(recipe, drop)

    def furthest(self, direction: Vector, drop: float) -> float:
        """The greatest direction·b within `drop` of the peak's height.

        Each step goes to the answer for the quadratic that fits at b. That is also Newton's step
        for height + multiplier·direction·b, so it is halved until that sum rises.
        """
        b, margins = self.peak, times(self.rows, self.peak)
        height = self.height(b, margins)
        level = height - drop
        gradient: Vector = [0.0] * len(b)
        covariance = self.covariance
        # Far from the peak the curvature can vanish. This keeps the steps finite there.
        damping = 1e-4 / sum(row[i] for i, row in enumerate(covariance))
        for _ in range(MOST_ROUNDS):
            uphill, outward = times(covariance, gradient), times(covariance, direction)
            spare = max(height + dot(gradient, uphill) / 2 - level, 0)
            multiplier = sqrt(2 * spare / dot(direction, outward))
            step = along(uphill, outward, multiplier)
            changes, gain = times(self.rows, step), multiplier * dot(direction, step)
            if dot(gradient, step) + gain < 1e-9 * drop:
                return float(dot(direction, along(b, step, 1)))
            for halvings in range(60):
                share = 0.5**halvings
                tried, moved = along(b, step, share), along(margins, changes, share)
                reached = self.height(tried, moved)
                if reached >= max(height - share * gain, level - drop) - 1e-12 * abs(height):
                    break
            b, margins, height = tried, moved, reached
            gradient, inverse = self.derivatives(b, margins, damping)
            covariance = inverse or covariance
        raise StatsError(
            "The classes are so nearly separated that an interval's end cannot be found. "
            "Raise ridge, or add data."
        )


def log_likelihood(margins: Vector) -> float:
    """Σ log sigmoid(margin)."""
    return -fsum([log1p(exp(-m)) if m > -700 else -m for m in margins])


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
