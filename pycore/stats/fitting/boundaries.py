"""Tell the boundary of a parameter's range from a place where a log-likelihood's arithmetic fails.

In both, the function is finite up to some point and undefined past it. But past an underflow the
true function continues, so an estimate that stops there is wrong.
"""

from collections.abc import Callable, Sequence
from itertools import pairwise
from math import inf, isclose, log

from pycore.language import N_, gettext

from ..numerics.linalg import Vector
from ..support import checks
from ..support.checks import StatsError

Curve = Callable[[float], float]
Points = Sequence[tuple[float, float]]

NEGLIGIBLE = 8  # A fall in log-likelihood beyond which a boundary does not affect the answer.
FEW_POINTS = 5  # A grid this small is taken as a list of all the possible values.


def check_boundary(function: Curve, inside: float, outside: float, top: float, name: str) -> None:
    """Check that a function of one parameter stops, between two values, at a true boundary.

    `top` is the highest value of the function. A boundary far below that is not checked.
    """

    def value_at(x: float) -> float:
        return checks.log_value(function, x)

    span = inside - outside
    for _ in range(80):
        middle = (inside + outside) / 2
        inside, outside = (middle, outside) if value_at(middle) > -inf else (inside, middle)
    if value_at(inside) < top - NEGLIGIBLE:
        return
    points = sample_inwards(value_at, inside, span)
    if underflows(value_at, points):
        advice = gettext(
            "A tiny probability underflows to 0 before its log is taken. Work in logs throughout: "
            "write norm.logpdf(x), not log(norm.pdf(x)), and add logs in place of multiplying "
            "probabilities."
        )
    elif is_ruled_out(function, outside) or is_round(inside, span) or is_convex(points):
        return
    else:
        advice = gettext(
            "Either its arithmetic overflows or rounds a probability to 0 or 1, or it has no peak "
            "(as for separated classes) and rose until it failed. Work in logs throughout. If "
            "those values really are impossible, return -inf for them."
        )
    problem = N_(
        "The function cannot be computed for {name} above {value:.6g}, "
        "and the answer may lie there."
    )
    if span > 0:
        problem = N_(
            "The function cannot be computed for {name} below {value:.6g}, "
            "and the answer may lie there."
        )
    raise StatsError(f"{gettext(problem, name=name, value=inside)} {advice}")


def along_axis(function: Callable[[Vector], float], point: Vector, i: int) -> Curve:
    """A function of a point, as a function of coordinate i alone."""
    return lambda value: function([*point[:i], value, *point[i + 1 :]])


def sample_inwards(value_at: Curve, boundary: float, span: float) -> Points:
    """The function at growing distances from a boundary, until it ends or falls very far."""
    points, distance = [(boundary, value_at(boundary))], 1e-9 * span
    for _ in range(200):
        x = boundary + distance
        if not abs((y := value_at(x)) - points[0][1]) < 1e6:
            break
        if abs(y - points[-1][1]) > 1e-6 * (1 + abs(y)):  # Less may be rounding error.
            points.append((x, y))
        distance *= 1.25
    return points


def slopes_of(points: Points) -> list[float]:
    """The rise per unit of distance, from each point to the next."""
    return [(y2 - y1) / abs(x2 - x1) for (x1, y1), (x2, y2) in pairwise(points)]


def underflows(value_at: Curve, points: Points) -> bool:
    """Whether the function jumps by a multiple of log 2, which is the sign of an underflow.

    The two smallest floats differ by a factor of 2, so each term that is about to underflow adds
    one such jump.
    """
    for slope, ((a, low), (b, high)) in zip(slopes_of(points), pairwise(points[1:]), strict=False):
        for _ in range(40):  # Bisect any rise that the slope so far does not explain.
            if high - low - slope * abs(b - a) < 0.5:
                break
            y = value_at(middle := (a + b) / 2)
            a, low, b, high = (a, low, middle, y) if y - low > high - y else (middle, y, b, high)
        else:
            if abs((doublings := (high - low) / log(2)) - round(doublings, 0)) < 1e-4:
                return True
    return False


def is_ruled_out(function: Curve, x: float) -> bool:
    """Whether the function, or a distribution that it uses, says that x is impossible."""
    try:
        return bool(function(x) == -inf)
    except (ValueError, ArithmeticError, TypeError) as error:
        return isinstance(error, StatsError)


def is_round(x: float, span: float) -> bool:
    """Whether x is a number that someone might have written, such as 0, 1 or a measurement."""
    return isclose(x, float(f"{x:.8g}"), rel_tol=1e-14, abs_tol=1e-20 * abs(span))


def is_convex(points: Points) -> bool:
    """Whether the function is convex, in x or in log x, and so has no peak to approach.

    This happens when the parameter is a limit on the data, such as the upper end of a uniform.
    """
    boundary = points[0][0]
    in_logs = [(log(x / boundary), y) for x, y in points if x * boundary > 0]
    return any(
        len(slopes) > 1 and all(b >= a - 1e-4 * abs(a) for a, b in pairwise(slopes))
        for slopes in map(slopes_of, (points, in_logs))
    )


@checks.ignoring_warnings()
def check_grid(function: Curve, grid: Sequence[float], logs: Sequence[float]) -> None:
    """Check that wherever a function stops along a grid, it stops at a true boundary."""
    top = max(logs)
    for pair in pairwise(zip(logs, grid, strict=True)):
        (low, outside), (high, inside) = sorted(pair)
        if low == -inf and high > top - NEGLIGIBLE:
            check_boundary(beyond_grid(function), inside, outside, top, gettext("its input"))


def is_certain_near(loglik: Curve, end: float, step: float) -> bool:
    """Whether a grid ends at a probability or a rate, 0 or 1, that makes the data certain.

    10·log(p) keeps rising past p = 1, but such values are not probabilities and must be ignored.
    """
    return any(
        abs(limit - end) < 1.5 * abs(step)
        and checks.log_value(loglik, limit) == 0 <= checks.log_value(loglik, limit + step)
        for limit in (0.0, 1.0)
    )


@checks.ignoring_warnings()
def check_ends(loglik: Curve, grid: Sequence[float], best: float) -> None:
    """Check that the peak is no more than a step beyond a grid whose best point is at its end."""
    points, loglik = sorted(set(grid)), beyond_grid(loglik)
    if len(points) <= FEW_POINTS or points[0] < best < points[-1]:
        return
    step = best - (points[1] if best == points[0] else points[-2])
    end, near, far = (checks.log_value(loglik, best + steps * step) for steps in range(3))
    if end < near < far and not is_certain_near(loglik, best, step):
        raise StatsError(
            gettext(
                "loglik is still rising at {best:g}, the end of the grid. Extend the grid. If "
                "values beyond are impossible, pass discrete=True.",
                best=best,
            )
        )


def beyond_grid(function: Curve) -> Curve:
    """A function written for the points of a grid, made to give -inf where it fails on others."""

    def extended(x: float) -> float:
        try:
            return function(x)
        except (TypeError, LookupError, AssertionError):  # It needs a whole number, or a key.
            return -inf

    return extended
