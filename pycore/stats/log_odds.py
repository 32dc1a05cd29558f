"""Logistic regression by Newton's method, and its profile-likelihood intervals.

For this model Newton's method is iteratively reweighted least squares. So `LogisticFit` leaves the
steps to the module `irls`, which adds safeguards, and supplies only the ridge penalty.
"""

from math import fsum, sqrt

from pycore.language import gettext

from .elimination import solve
from .irls import Likelihood, NoPeak, State
from .linear.glm_families import Logit
from .numerics import least_squares
from .numerics.basis import Basis
from .numerics.linalg import (
    Matrix,
    Vector,
    add_scaled,
    dot,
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


class RidgeLikelihood(Likelihood):
    """The likelihood of 0s and 1s, less a ridge penalty.

    The penalty ridge·Σ slope² acts as extra rows after the data. Each measures √ridge·slope as 0,
    with a normal error whose variance is 1.
    """

    def __init__(self, y: Vector, extra_rows: int) -> None:
        super().__init__(Logit(), y, [1.0] * len(y))
        self.extra_rows = extra_rows

    def at(self, linear: Vector) -> State | None:
        data, extra = linear[: len(self.y)], linear[len(self.y) :]
        if (state := super().at(data)) is None:
            return None
        weights = [*state.weights, *(1.0 for _ in extra)]
        residuals = [*state.residuals, *(-x for x in extra)]
        return State(linear, state.means, state.deviance + dot(extra, extra), weights, residuals)

    def first_guess(self) -> list[float]:
        return super().first_guess() + [0.0] * self.extra_rows

    def has_converged(self, state: State, changes: Vector, unit: float) -> bool:
        # A slight penalty leaves the peak so flat that rounding alone makes steps of some size.
        is_level = False
        if self.extra_rows and max(abs(change) for change in changes) < 1e-3:
            is_level = dot(state.scores(), changes) <= 1e-20 * state.deviance
        return is_level or super().has_converged(state, changes, unit)

    def separated_by(self, changes: Vector) -> list[int]:
        return [] if self.extra_rows else super().separated_by(changes)


class LogisticFit:
    """The maximum of the penalised log-likelihood, found in a basis that keeps its digits."""

    def __init__(self, design: Design, inputs: list[list[float]], y: Vector, ridge: float) -> None:
        columns = [[1.0] * len(y)] * design.intercept + inputs
        slopes = range(design.intercept, len(columns)) if ridge else ()
        exact = [
            least_squares.exact([*column, *(sqrt(ridge) * (i == j) for i in slopes)])
            for j, column in enumerate(columns)
        ]
        # With no ridge, least squares names any columns that are collinear.
        solution = least_squares.solve(exact, exact[0], [0] * len(exact), design.names, not ridge)
        # With a ridge, classes may be separated. A few rows then have nearly all the weight.
        self.basis = basis = Basis(exact, None, solution, orthonormal=ridge > 0)
        self.likelihood = RidgeLikelihood(y, len(slopes))
        try:
            self.peak = peak = self.likelihood.maximise(basis.columns, [0.0] * len(basis.rows))
        except NoPeak:
            raise StatsError(
                gettext(
                    "The classes are separated: a boundary in {inputs} has the 0s on one side and "
                    "the 1s on the other (some may lie on it), so the likelihood rises without end "
                    "as the slopes grow. Set ridge above {ridge:g}, or add data.",
                    inputs=", ".join(design.inputs),
                    ridge=ridge,
                )
            ) from None
        self.coefficients = basis.coefficients(peak.coefficients)
        self.variances = [row[j] for j, row in enumerate(basis.covariance(peak.inverse))]
        log_odds = peak.state.linear[: len(y)]
        self.loglik = -fsum(self.likelihood.family.deviances(y, peak.state.means, log_odds)) / 2

    def interval(self, j: int, drop: float) -> tuple[float, float]:
        """The range of coefficient j over which the objective is within `drop` of its maximum."""
        row = self.basis.transform[j]
        return -self.upper_limit([-x for x in row], drop), self.upper_limit(row, drop)

    def upper_limit(self, direction: Vector, drop: float) -> float:
        """The greatest direction·b at which the objective is within `drop` of its maximum.

        Each step goes to the answer for the quadratic that fits at b. That is also Newton's step
        for the Lagrangian, objective + multiplier·direction·b, so it is halved until that rises.
        """
        columns, (b, state, covariance) = self.basis.columns, self.peak
        target = -state.deviance / 2 - drop
        # Far from the maximum the information can vanish. This keeps the steps finite there.
        least_weights = [1e-6 * weight for weight in state.weights]
        for _ in range(MOST_ROUNDS):
            value, gradient = -state.deviance / 2, times(columns, state.scores())
            newton_step, outward = times(covariance, gradient), times(covariance, direction)
            slack = max(value + dot(gradient, newton_step) / 2 - target, 0)
            multiplier = sqrt(2 * slack / dot(direction, outward))
            step = add_scaled(newton_step, outward, multiplier)
            changes, gain = times(self.basis.rows, step), multiplier * dot(direction, step)
            if dot(gradient, step) + gain < 1e-9 * drop:
                return float(dot(direction, add_scaled(b, step, 1)))
            for halvings in range(60):
                share = 0.5**halvings
                reached = self.likelihood.at(add_scaled(state.linear, changes, share))
                lowest = max(value - share * gain, target - drop) - 1e-12 * abs(value)
                if reached and -reached.deviance / 2 >= lowest:
                    b, state = add_scaled(b, step, share), reached
                    break
            information = weighted_products(columns, add_scaled(state.weights, least_weights, 1))
            covariance = invert_positive(information) or covariance
        raise StatsError(
            gettext(
                "The classes are so nearly separated that an interval's end cannot be found. "
                "Raise ridge, or add data."
            )
        )
