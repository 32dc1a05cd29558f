"""Logistic regression by Newton's method: the fit, and its profile-likelihood intervals."""

from math import exp, fsum, hypot, log1p, sqrt

from pycore.language import gettext

from .elimination import solve
from .numerics import least_squares
from .numerics.linalg import (
    Matrix,
    Vector,
    along,
    difference,
    dot,
    identity,
    invert_positive,
    times,
    weighted_products,
)
from .numerics.special import logistic
from .support.checks import StatsError
from .support.design import Design

MOST_ROUNDS = 200


def newton(rows: Matrix, y: Vector, steps: int = 10) -> list[float]:
    """The likeliest coefficients b, where the probability of a 1 is logistic(row·b).

    Each step goes to the maximum of the quadratic that matches the log-likelihood at b.

    >>> rows = [[1, hours] for hours in [1, 2, 3, 4, 5, 6]]
    >>> [round(b, 4) for b in newton(rows, [0, 0, 1, 0, 1, 1])]
    [-4.2491, 1.214]
    """
    columns = list(zip(*rows))
    b = [0.0] * len(columns)
    for _ in range(steps):
        log_odds = [dot(row, b) for row in rows]
        gradient, information = gradient_and_information(columns, y, log_odds)
        step = solve(information, gradient)
        b = [x + change for x, change in zip(b, step)]
    return b


def gradient_and_information(columns: Matrix, y: Vector, log_odds: Vector) -> tuple[Vector, Matrix]:
    """The log-likelihood's gradient Σ (y - p)·x, and minus its Hessian, Σ p·(1 - p)·x·xᵀ."""
    probabilities = [logistic(z) for z in log_odds]
    residuals = [outcome - p for outcome, p in zip(y, probabilities)]
    gradient = [dot(column, residuals) for column in columns]
    information = weighted_products(columns, [p * (1 - p) for p in probabilities])
    return gradient, information


class LogOdds:
    """The maximum of the log-likelihood less b·penalty·b / 2, by Newton's method with safeguards.

    b holds coefficients for an orthonormal basis of the columns. Each row of `transform` turns it
    into one of the caller's coefficients.
    """

    def __init__(self, design: Design, inputs: list[list[float]], y: Vector, ridge: float) -> None:
        columns = [[1.0] * len(y)] * design.intercept + inputs
        if not ridge:  # Least squares names any columns that are collinear.
            exact = [least_squares.exact(column) for column in columns]
            least_squares.solve(exact, exact[0], [0] * len(exact), design.names, rounded=True)
        # The penalty is the squared length of some extra rows, one for each slope.
        unit = identity(len(columns))
        extra = [[sqrt(ridge) * x for x in row[design.intercept :]] for row in unit]
        basis, combinations = orthonormal([u + v for u, v in zip(columns, extra, strict=True)])
        self.transform = list(zip(*combinations, strict=True))
        # A 1 at x has the same likelihood as a 0 at -x. Turning every case into a 0 makes each
        # residual -p, which keeps its digits where 1 - p would lose them.
        signs = [1 - 2 * outcome for outcome in y]
        self.columns = [[s * x for s, x in zip(signs, u, strict=False)] for u in basis]
        self.rows, self.y = list(zip(*self.columns, strict=True)), [0.0] * len(y)
        self.penalty = [[dot(u[len(y) :], v[len(y) :]) for v in basis] for u in basis]
        if (found := self.maximise(separable=not ridge)) is None:
            raise StatsError(
                gettext(
                    "The classes are separated: a boundary in {inputs} has the 0s on one side and "
                    "the 1s on the other (some may lie on it), so the likelihood rises without "
                    "end as the slopes grow. Set ridge above {ridge:g}, or add data.",
                    inputs=", ".join(design.inputs),
                    ridge=ridge,
                )
            )
        self.best, self.covariance = found
        self.coefficients = times(self.transform, self.best)
        self.variances = [dot(row, times(self.covariance, row)) for row in self.transform]
        self.loglik = loglik_of_zeros(times(self.rows, self.best))

    def objective(self, b: Vector, log_odds: Vector) -> float:
        """The penalised log-likelihood at b, where the rows have these log-odds."""
        return loglik_of_zeros(log_odds) - float(dot(b, times(self.penalty, b))) / 2

    def derivatives(
        self, b: Vector, log_odds: Vector, damping: float = 0
    ) -> tuple[Vector, Matrix | None]:
        """The objective's gradient, and the inverse of its information plus `damping`, if any."""
        gradient, information = gradient_and_information(self.columns, self.y, log_odds)
        penalised = [along(u, v, 1) for u, v in zip(information, self.penalty, strict=True)]
        for i, row in enumerate(penalised):
            row[i] += damping
        return difference(gradient, times(self.penalty, b)), invert_positive(penalised)

    def maximise(self, separable: bool) -> tuple[Vector, Matrix] | None:
        """The best b and the inverse of the information there, or None if no b is best."""
        b, log_odds = [0.0] * len(self.columns), [0.0] * len(self.rows)
        value = self.objective(b, log_odds)
        for _ in range(MOST_ROUNDS):
            gradient, covariance = self.derivatives(b, log_odds)
            if covariance is None:
                return None  # Some direction affects only rows whose p is already 0 or 1.
            step = times(covariance, gradient)
            changes = times(self.rows, step)
            if all(abs(c) <= 1e-10 * (10 + abs(z)) for c, z in zip(changes, log_odds, strict=True)):
                return along(b, step, 1), covariance
            if separable and max(changes) <= 0:
                return None  # However long this step is made, it makes no row less likely.
            for halvings in range(60):
                new_b = along(b, step, 0.5**halvings)
                new_log_odds = along(log_odds, changes, 0.5**halvings)
                if (new_value := self.objective(new_b, new_log_odds)) >= value - 1e-12 * abs(value):
                    break
            b, log_odds, value = new_b, new_log_odds, new_value
        return None

    def interval(self, j: int, drop: float) -> tuple[float, float]:
        """The range of coefficient j over which the objective is within `drop` of its maximum."""
        row = self.transform[j]
        return -self.upper_limit([-x for x in row], drop), self.upper_limit(row, drop)

    def upper_limit(self, direction: Vector, drop: float) -> float:
        """The greatest direction·b at which the objective is within `drop` of its maximum.

        Each step goes to the answer for the quadratic that fits at b. That is also Newton's step
        for the Lagrangian, objective + multiplier·direction·b, so it is halved until that rises.
        """
        b, log_odds = self.best, times(self.rows, self.best)
        value = self.objective(b, log_odds)
        target = value - drop
        gradient: Vector = [0.0] * len(b)
        covariance = self.covariance
        # Far from the maximum the information can vanish. This keeps the steps finite there.
        damping = 1e-4 / sum(row[i] for i, row in enumerate(covariance))
        for _ in range(MOST_ROUNDS):
            newton_step, outward = times(covariance, gradient), times(covariance, direction)
            slack = max(value + dot(gradient, newton_step) / 2 - target, 0)
            multiplier = sqrt(2 * slack / dot(direction, outward))
            step = along(newton_step, outward, multiplier)
            changes, gain = times(self.rows, step), multiplier * dot(direction, step)
            if dot(gradient, step) + gain < 1e-9 * drop:
                return float(dot(direction, along(b, step, 1)))
            for halvings in range(60):
                share = 0.5**halvings
                new_b, new_log_odds = along(b, step, share), along(log_odds, changes, share)
                new_value = self.objective(new_b, new_log_odds)
                if new_value >= max(value - share * gain, target - drop) - 1e-12 * abs(value):
                    break
            b, log_odds, value = new_b, new_log_odds, new_value
            gradient, inverse = self.derivatives(b, log_odds, damping)
            covariance = inverse or covariance
        raise StatsError(
            gettext(
                "The classes are so nearly separated that an interval's end cannot be found. "
                "Raise ridge, or add data."
            )
        )


def loglik_of_zeros(log_odds: Vector) -> float:
    """The log-likelihood when every outcome is 0: Σ log(1 - p), which is -Σ log(1 + eᶻ)."""
    return -fsum([log1p(exp(z)) if z < 700 else z for z in log_odds])


def orthonormal(columns: Matrix) -> tuple[list[list[float]], list[list[float]]]:
    """Unit columns at right angles, and each as a combination of the old (Gram-Schmidt).

    On these, Newton's method is accurate whatever the units and correlations of the old columns.
    """
    basis: list[list[float]] = []
    combinations: list[list[float]] = []
    for column, combination in zip(columns, identity(len(columns)), strict=True):
        for unit, made in zip(basis, combinations, strict=True):
            overlap = dot(column, unit)
            column = [x - overlap * u for x, u in zip(column, unit, strict=True)]
            combination = [x - overlap * u for x, u in zip(combination, made, strict=True)]
        length = hypot(*column)
        basis.append([x / length for x in column])
        combinations.append([x / length for x in combination])
    return basis, combinations
