"""Least squares by walking downhill."""

from dataclasses import dataclass
from math import fsum, hypot
from operator import sub
from typing import Any

from . import checks
from .checks import Data, StatsError
from .design import read
from .linalg import dot, principal_axes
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
    values = checks.numbers(y, "y")
    design, columns = read(rows, values, intercept, None)
    n, ridge = len(values), checks.non_negative(ridge, "ridge")
    limit = 10_000 if steps is None else checks.whole(steps, "steps", most=MOST_STEPS)
    columns = [[1.0] * n] * design.intercept + columns
    # The gradient is curvature·b - pull, so the data is needed only once.
    curvature = [[2 * dot(u, v) / n for v in columns] for u in columns]
    for j in range(design.intercept, len(columns)):
        curvature[j][j] += 2 * ridge / n
    pull = [2 * dot(column, values) / n for column in columns]
    bends, _ = principal_axes(curvature)
    steepest = max(bends) or 1.0
    rate = 1 / steepest if rate is None else checks.positive(rate, "rate")
    if rate * steepest > 2:
        raise StatsError(
            f"rate is {rate:g}, so each step overshoots by more than the last and the descent "
            f"diverges. Use a rate below {2 / steepest:.3g}, or centre and scale the inputs."
        )
    b, start = (0.0,) * len(columns), fsum(v * v for v in values) / n
    path, history = [], []
    while True:
        gradient = list(map(sub, [dot(row, b) for row in curvature], pull))
        path.append(b)
        history.append(max(start + (dot(b, gradient) - dot(b, pull)) / 2, 0.0))
        # The distance still to go is at most the gradient over the gentlest bend.
        converged = hypot(*gradient) <= 1e-9 * max(min(bends), 0) * hypot(*b)
        if converged or len(path) > limit:
            break
        b = tuple(x - rate * g for x, g in zip(b, gradient, strict=True))
    if steps is None and not converged:
        raise StatsError(
            f"Gradient descent has not converged after {limit:,} steps at rate {rate:g}. Centre "
            "and scale the inputs, use fit(), or pass steps= to see how far it gets."
        )
    return Descent(design.names, b, converged, rate, tuple(history), tuple(path))
