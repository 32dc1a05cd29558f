"""Least squares by gradient descent."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from math import hypot
from typing import Any

from pycore.language import gettext, ngettext

from .numerics.linalg import Matrix, Vector, add_scaled, difference, dot, principal_axes, times
from .support import checks
from .support.checks import Data, StatsError
from .support.design import read
from .support.summary import Result, cell, table

MOST_STEPS = 1_000_000


def descend(
    loss_and_gradient: Callable[[Vector], tuple[float, Vector]], start: Vector, rate: float
) -> Iterator[tuple[Vector, float, Vector]]:
    """Each point of gradient descent, with its loss and gradient. `rate` is the learning rate.

    >>> rows, y = [[1, -1], [1, 0], [1, 1]], [1, 3, 5]
    >>> steps = descend(lambda b: squared_error(rows, y, b, [0, 0]), [0, 0], rate=0.3)
    >>> for _ in range(50):
    ...     b, loss, gradient = next(steps)
    >>> [round(coefficient, 6) for coefficient in b]
    [3.0, 2.0]
    """
    b = start
    while True:
        loss, gradient = loss_and_gradient(b)
        yield b, loss, gradient
        b = [x - rate * slope for x, slope in zip(b, gradient)]


def squared_error(rows: Matrix, y: Vector, b: Vector, penalties: Vector) -> tuple[float, Vector]:
    """The loss (Σ error² + Σ penalty·b²) / n of the coefficients b, and its gradient."""
    n = len(y)
    errors = [dot(row, b) - value for row, value in zip(rows, y)]
    loss = (dot(errors, errors) + dot(penalties, [x * x for x in b])) / n
    gradient = [
        2 * (dot(column, errors) + penalty * x) / n
        for column, penalty, x in zip(zip(*rows), penalties, b)
    ]
    return loss, gradient


class Quadratic:
    """The same loss and gradient as `squared_error`, mostly without a pass over the data.

    The loss is a quadratic, so its Taylor series about any base point is exact after the Hessian.
    """

    def __init__(self, columns: Matrix, y: Vector, penalties: Vector) -> None:
        self.data, self.penalties = (list(zip(*columns, strict=True)), y), penalties
        self.hessian = [[2 * dot(u, v) / len(y) for v in columns] for u in columns]
        for j, penalty in enumerate(penalties):
            self.hessian[j][j] += 2 * penalty / len(y)
        self.set_base([0.0] * len(columns))

    def set_base(self, b: Vector) -> tuple[float, Vector]:
        """Make b the base point, and give its loss and gradient, computed from the data."""
        self.base = b
        self.loss, self.gradient = squared_error(*self.data, b, self.penalties)
        return self.loss, self.gradient

    def loss_and_gradient(self, b: Vector) -> tuple[float, Vector]:
        """The loss at b, and its gradient."""
        shift = difference(b, self.base)
        gradient = add_scaled(self.gradient, times(self.hessian, shift), 1)
        loss = self.loss + (dot(shift, self.gradient) + dot(shift, gradient)) / 2
        # A loss far below that of the base would be mostly rounding error.
        return self.set_base(b) if loss < 1e-6 * self.loss else (loss, gradient)


@dataclass(frozen=True, repr=False)
class Descent(Result):
    """Where gradient descent got to. `history` has each step's loss, and `path` its coefficients.

    >>> gradient_descent([1, 2, 3], [2, 4, 6], rate=0.01, steps=3)
    Gradient descent has NOT CONVERGED after 3 steps
               coefficient
    intercept     0.213806
    x             0.500421
    loss 9.25735, rate 0.01
    Take more steps, or centre and scale the inputs.
    """

    names: tuple[str, ...]
    coefficients: tuple[float, ...]
    converged: bool
    rate: float
    history: tuple[float, ...]
    path: tuple[tuple[float, ...], ...]

    def summary(self) -> str:
        steps, advice = len(self.path) - 1, ""
        title = ngettext(
            "Gradient descent converged after {n:,} step",
            "Gradient descent converged after {n:,} steps",
            steps,
        )
        if not self.converged:
            title = ngettext(
                "Gradient descent has NOT CONVERGED after {n:,} step",
                "Gradient descent has NOT CONVERGED after {n:,} steps",
                steps,
            )
            advice = gettext("Take more steps, or centre and scale the inputs.")
        rows = zip(self.names, self.coefficients, strict=True)
        loss = gettext(
            "loss {loss}, rate {rate}", loss=cell(self.history[-1]), rate=cell(self.rate)
        )
        return table(title, ("", gettext("coefficient")), rows, loss, advice)


def gradient_descent(
    rows: Any,
    y: Data,
    *,
    rate: float | None = None,
    steps: int | None = None,
    intercept: bool = True,
    ridge: float = 0.0,
) -> Descent:
    """Gradient descent from zero on the loss (squared error + ridge·Σ slope²) / n.

    Each step subtracts `rate` times the gradient; by default, the best rate that is sure to be
    safe. Give `steps` to stop after that many and look. Otherwise it must converge in 10,000.

    >>> walk = gradient_descent([-1, 0, 1], [1, 3, 5])
    >>> walk.converged, [round(b, 6) for b in walk.coefficients]
    (True, [3.0, 2.0])
    """
    design, columns, values = read(rows, y, intercept, None)
    n, ridge = len(values), checks.non_negative(ridge, "ridge")
    limit = 10_000 if steps is None else checks.whole(steps, "steps", most=MOST_STEPS)
    penalties = [0.0] * design.intercept + [ridge] * len(columns)
    quadratic = Quadratic([[1.0] * n] * design.intercept + columns, values, penalties)
    eigenvalues, _ = principal_axes(quadratic.hessian)
    steepest = max(eigenvalues) or 1.0
    rate = 1 / steepest if rate is None else checks.positive(rate, "rate")
    if rate * steepest > 2:
        raise StatsError(
            gettext(
                "rate is {rate:g}, so each step overshoots by more than the last and the descent "
                "diverges. Use a rate below {limit:.3g}, or centre and scale the inputs.",
                rate=rate,
                limit=2 / steepest,
            )
        )
    path, history = [], []
    for b, loss, gradient in descend(quadratic.loss_and_gradient, quadratic.base, rate):
        path.append(tuple(b))
        history.append(loss)
        # The slopes have a tolerance of their own, in case the intercept is far larger.
        size, slopes = hypot(*b), hypot(*b[design.intercept :])
        tolerance = min(1e-9 * size, max(1e-6 * slopes, 1e-14 * size))
        # The distance still to go is at most the gradient over the least curvature.
        converged = hypot(*gradient) <= tolerance * max(min(eigenvalues), 0)
        if converged or len(path) > limit:
            break
    if steps is None and not converged:
        raise StatsError(
            ngettext(
                "Gradient descent has not converged after {n:,} step at rate {rate:g}. Centre and "
                "scale the inputs, use fit(), or pass steps= to see how far it gets.",
                "Gradient descent has not converged after {n:,} steps at rate {rate:g}. Centre "
                "and scale the inputs, use fit(), or pass steps= to see how far it gets.",
                limit,
                rate=rate,
            )
        )
    return Descent(design.names, path[-1], converged, rate, tuple(history), tuple(path))
