"""Controls that are worked by dragging on a figure: points to drag, and a curve to guess."""

import math
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any

from pycore.controls import place
from pycore.language import N_, gettext, pgettext
from pycore.plotting import pyplot
from pycore.plotting.artists import Mark, unwrapped
from pycore.plotting.columns import Column, all_finite, column, same_length
from pycore.plotting.current import recorder

__all__ = ["drag_points", "draw_guess"]

MOST_POINTS = 200
MOST_KNOTS = 41
MARGIN = 0.2

Limits = tuple[float, float]


def drag_points(
    label: str,
    xs: Iterable[float],
    ys: Iterable[float] | None = None,
    *,
    xlim: Limits | None = None,
    ylim: Limits | None = None,
    fewest: int = 1,
    most: int = MOST_POINTS,
    **style: Any,
) -> Any:
    """Draw points that the reader can drag, add and remove, and return their xs and ys as lists.

    The points stay within *xlim* and *ylim*, which become the limits of the axes. Without *ys*,
    they move along the line y = 0, and only the xs are returned. *style* is passed to `scatter`.
    """
    name = f"drag_points {label!r}"
    xs, heights = _columns(name, xs, ys)
    if not 0 <= fewest <= len(xs) <= most <= MOST_POINTS:
        message = N_(
            "{name}: the number of points ({count}) must be from fewest ({fewest}) "
            "to most ({most}), which can be up to {limit}"
        )
        counts = {"count": len(xs), "fewest": fewest, "most": most, "limit": MOST_POINTS}
        raise ValueError(gettext(message, name=name, **counts))
    x = _coordinate_range(f"{name}: xlim", xs, xlim)
    y = {"low": 0.0, "high": 0.0, "step": 0.0}
    if ys is not None:
        y = _coordinate_range(f"{name}: ylim", heights, ylim)
    start = [list(point) for point in zip(xs, heights, strict=True)]
    shape = {"x": x, "y": y, "fewest": int(fewest), "most": int(most)}
    points = place({"kind": "points", "label": str(label), **shape, "value": start})

    moved = [float(x) for x, _ in points], [float(y) for _, y in points]
    _attach(pyplot.scatter(*moved, **{"label": label, "zorder": 3} | style), label)
    pyplot.xlim(x["low"], x["high"])
    if ys is not None or ylim is not None:
        pyplot.ylim(ylim or (y["low"], y["high"]))
    return moved[0] if ys is None else moved


def draw_guess(
    label: str,
    xs: Iterable[float],
    ys: Iterable[float],
    *,
    ylim: Limits | None = None,
    **style: Any,
) -> list[float] | None:
    """Have the reader sketch the curve through *xs* and *ys*, and then draw it over the sketch.

    Return the height of the sketch at each x, or None until there is one. Give *ylim*, or the
    axis will hint at the answer. *style* is passed to `plot`.
    """
    name = f"draw_guess {label!r}"
    xs, ys = _columns(name, xs, ys)
    if len(xs) < 2 or any(a >= b for a, b in pairwise(xs)):
        message = N_("{name}: xs must be two or more numbers in increasing order")
        raise ValueError(gettext(message, name=name))
    y = _coordinate_range(f"{name}: ylim", ys, ylim)
    count = min(len(xs), MOST_KNOTS)
    knots = [xs[round(i * (len(xs) - 1) / (count - 1))] for i in range(count)]
    sketch = place({"kind": "guess", "label": str(label), "knots": knots, "y": y, "value": []})

    drawn = [x for x, _ in sketch], [y for _, y in sketch]
    has_page = recorder().emit is not None
    curve = (xs, ys) if sketch or not has_page else ([], [])
    pyplot.plot(*curve, **{"label": label, "color": "C0", "zorder": 3} | style)
    if sketch or has_page:
        [mark] = pyplot.plot(*drawn, "--", color="C1", label=pgettext("legend", "your guess"))
        _attach(mark, label, _comparison(sketch, xs, ys) if sketch else "")
    pyplot.xlim(xs[0], xs[-1])
    pyplot.ylim(y["low"], y["high"])
    return [_interpolate(x, *drawn) for x in xs] if sketch else None


def _columns(name: str, xs: Iterable[float], ys: Iterable[float] | None) -> tuple[Column, Column]:
    xs = column(xs, f"{name}: xs")
    ys = column([0] * len(xs) if ys is None else ys, f"{name}: ys")
    same_length({f"{name}: xs": xs, "ys": ys})
    if not (all_finite(xs) and all_finite(ys)):
        message = N_("{name}: xs and ys must be finite, with no gaps")
        raise ValueError(gettext(message, name=name))
    return xs, ys


def _coordinate_range(name: str, values: Column, limits: Limits | None) -> dict[str, float]:
    """Return the range of a coordinate, and a step that gives it from 10 to 100 positions."""
    if limits is None:
        if not values:
            message = N_("{name} is needed when there are no points to start from")
            raise ValueError(gettext(message, name=name))
        margin = MARGIN * (max(values) - min(values)) or abs(values[0]) / 2 or 1
        limits = min(values) - margin, max(values) + margin
    ends = column(limits, name)
    if len(ends) != 2 or not 0 < ends[1] - ends[0] < math.inf:
        message = N_("{name} must be (low, high), not {value!r}")
        raise ValueError(gettext(message, name=name, value=limits))
    low, high = ends
    for value in values:
        if not low <= value <= high:
            message = N_("{name} is ({low:g}, {high:g}), which leaves out {value:g}: widen it")
            raise ValueError(gettext(message, name=name, low=low, high=high, value=value))
    return {"low": low, "high": high, "step": 10.0 ** math.floor(math.log10(high - low) - 1)}


def _attach(mark: object, label: str, remark: str = "") -> None:
    """Tell the page which control a mark belongs to, unless the real matplotlib has drawn it."""
    if isinstance(mark := unwrapped(mark), Mark):
        mark.fields["control"] = {"label": str(label), "remark": remark}


def _interpolate(x: float, xs: Sequence[float], ys: Sequence[float]) -> float:
    """Return the height at *x* of straight lines through the points, level beyond their ends."""
    i = bisect_left(xs, x)
    if i in (0, len(xs)):
        return float(ys[min(i, len(xs) - 1)])
    return ys[i - 1] + (ys[i] - ys[i - 1]) * (x - xs[i - 1]) / (xs[i] - xs[i - 1])


def _comparison(sketch: list[list[float]], xs: Column, ys: Column) -> str:
    heights = [(x, guessed, _interpolate(x, xs, ys)) for x, guessed in sketch]
    x, guessed, true = max(heights, key=lambda at: abs(at[1] - at[2]))
    message = N_(
        "Furthest off at x = {x:.4g}: you drew {guessed:.4g}, and the curve is at {true:.4g}."
    )
    return gettext(message, x=x, guessed=guessed, true=true)
