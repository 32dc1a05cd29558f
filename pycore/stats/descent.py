"""Least squares by walking downhill."""

from dataclasses import dataclass
from math import hypot
from operator import sub
from typing import Any

from . import checks
from .checks import Data, StatsError
from .design import read
from .linalg import Vector, along, dot, principal_axes, times
from .summary import Result, counted, facts, table

MOST_STEPS = 1_000_000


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
        state = "converged" if self.converged else "has NOT CONVERGED"
        title = f"Gradient descent {state} after {counted(len(self.path) - 1, 'step')}"
        rows = zip(self.names, self.coefficients, strict=True)
        advice = "" if self.converged else "Take more steps, or centre and scale the inputs."
        loss = facts({"loss": self.history[-1], "rate": self.rate})
        return table(title, ("", "coefficient"), rows, loss, advice)


def gradient_descent(
    rows: Any,
    y: Data,
    *,
    rate: float | None = None,
    steps: int | None = None,
    intercept: bool = True,
    ridge: float = 0.0,
) -> Descent:
    """Walk from zero down the slope of the loss, (squared error + ridge·Σ slope²) / n.

    Each step subtracts `rate` times the gradient; by default, the best rate that is sure to be
    safe. Give `steps` to stop after that many and look. Otherwise it must converge in 10,000.

    >>> walk = gradient_descent([-1, 0, 1], [1, 3, 5])
    >>> walk.converged, [round(b, 6) for b in walk.coefficients]
    (True, [3.0, 2.0])
    """
    design, columns, values = read(rows, y, intercept, None)
    n, ridge = len(values), checks.non_negative(ridge, "ridge")
    limit = 10_000 if steps is None else checks.whole(steps, "steps", most=MOST_STEPS)
    columns = [[1.0] * n] * design.intercept + columns
    curvature = [[2 * dot(u, v) / n for v in columns] for u in columns]
    for j in range(design.intercept, len(columns)):
        curvature[j][j] += 2 * ridge / n
    eigenvalues, _ = principal_axes(curvature)
    steepest = max(eigenvalues) or 1.0
    rate = 1 / steepest if rate is None else checks.positive(rate, "rate")
    if rate * steepest > 2:
        raise StatsError(
            f"rate is {rate:g}, so each step overshoots by more than the last and the descent "
            f"diverges. Use a rate below {2 / steepest:.3g}, or centre and scale the inputs."
        )

    def loss_and_gradient(b: Vector) -> tuple[float, list[float]]:
        errors = list(map(sub, times(list(zip(*columns, strict=True)), b), values))
        slopes = [0.0] * design.intercept + list(b[design.intercept :])
        loss = (dot(errors, errors) + ridge * dot(slopes, slopes)) / n
        return loss, [2 * x / n for x in along(times(columns, errors), slopes, ridge)]

    # The loss is a quadratic, so its value and gradient at one base give them everywhere.
    b = base = (0.0,) * len(columns)
    base_loss, base_gradient = loss_and_gradient(base)
    path, history = [], []
    while True:
        moved = list(map(sub, b, base))
        gradient = along(base_gradient, times(curvature, moved), 1)
        loss = base_loss + (dot(moved, base_gradient) + dot(moved, gradient)) / 2
        if loss < 1e-6 * base_loss:  # Rounding would soon swamp it, so go back to the data.
            base, (loss, gradient) = b, loss_and_gradient(b)
            base_loss, base_gradient = loss, gradient
        path.append(b)
        history.append(loss)
        # A huge intercept must not excuse rough slopes.
        size, slopes = hypot(*b), hypot(*b[design.intercept :])
        tolerance = min(1e-9 * size, max(1e-6 * slopes, 1e-14 * size))
        # The distance still to go is at most the gradient over the least curvature.
        converged = hypot(*gradient) <= tolerance * max(min(eigenvalues), 0)
        if converged or len(path) > limit:
            break
        b = tuple(x - rate * g for x, g in zip(b, gradient, strict=True))
    if steps is None and not converged:
        raise StatsError(
            f"Gradient descent has not converged after {limit:,} steps at rate {rate:g}. Centre "
            "and scale the inputs, use fit(), or pass steps= to see how far it gets."
        )
    return Descent(design.names, b, converged, rate, tuple(history), tuple(path))
