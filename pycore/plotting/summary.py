"""A panel in words, for readers who cannot see it or want the numbers."""

from __future__ import annotations

from array import array
from math import isfinite

from pycore.plotting.artists import Spec
from pycore.plotting.columns import Column, extent, position
from pycore.plotting.dates import to_text

MAX_DESCRIBED = 12
MAX_TIMED_DAYS = 5  # On a longer axis, a date is described without its time of day.


def describe(title: str, x: Spec, y: Spec, marks: list[Spec]) -> list[str]:
    """A sentence on what the panel is, one on its axes, and one for each mark."""
    subject = f"{y['label']} against {x['label']}" if x["label"] and y["label"] else ""
    subject = subject or y["label"] or x["label"]
    opening = f"Plot of {subject}." if subject else "Plot."
    sentences = [
        f"{title}. {opening}" if title else opening,
        f"The horizontal axis {_axis(x)}; the vertical axis {_axis(y)}.",
    ]
    marks = [mark for mark in marks if "boxPart" not in mark]
    for mark in marks[:MAX_DESCRIBED]:
        words = _DESCRIBERS["box" if "box" in mark else mark["kind"]](mark, x, y)
        named = f"{mark['label']}: {words}" if mark["label"] else words[0].upper() + words[1:]
        sentences.append(named + ".")
    if len(marks) > MAX_DESCRIBED:
        sentences.append(f"And {len(marks) - MAX_DESCRIBED:,} more.")
    return sentences


def _number(value: float, axis: Spec | None = None) -> str:
    if axis and axis["names"] and value in axis["ticks"]:
        return str(axis["names"][axis["ticks"].index(value)])
    if not isfinite(value):
        return "a gap"
    if axis and axis.get("dates"):
        first, last = axis["limits"]
        return to_text(value, with_time=abs(last - first) < MAX_TIMED_DAYS)
    digits = ".4g"
    if 1e3 <= abs(value) < 1e9:
        digits = ".0f" if abs(value) < 1e4 else ",.0f"  # A year has no comma.
    return format(value + 0.0, digits).replace("-", "−")


def _unnamed(axis: Spec) -> Spec:
    return {**axis, "names": None}


def _count(n: int, noun: str) -> str:
    return f"{n:,} {noun}{'' if n == 1 else 's'}"


def _range(values: Column, axis: Spec | None = None) -> str:
    ends = extent(values)
    return f"from {_number(ends[0], axis)} to {_number(ends[1], axis)}" if ends else "missing"


def _axis(axis: Spec) -> str:
    if names := axis["names"]:
        more = f" and {len(names) - MAX_DESCRIBED:,} more" if len(names) > MAX_DESCRIBED else ""
        return "shows " + ", ".join(names[:MAX_DESCRIBED]) + more
    first, last = (_number(limit, _unnamed(axis)) for limit in axis["limits"])
    return f"runs from {first} to {last}" + (" on a log scale" if axis["log"] else "")


def _point(mark: Spec, i: int, x: Spec, y: Spec) -> str:
    return f"({_number(mark['x'][i], x)}, {_number(mark['y'][i], y)})"


def _line(mark: Spec, x: Spec, y: Spec) -> str:
    ys = mark["y"]
    if not (ends := extent(ys)):
        return "a line with no values to show"
    words = f"a line of {_count(len(ys), 'point')}"
    words += f" from {_point(mark, 0, x, y)} to {_point(mark, -1, x, y)}"
    for name, value in zip(("lowest", "highest"), ends, strict=True):
        if value not in (ys[0], ys[-1]):
            words += f", {name} at {_point(mark, position(ys, value), x, y)}"
    return words


def _points(mark: Spec, x: Spec, y: Spec) -> str:
    n = len(mark["x"])
    if 1 <= n <= 4:
        return f"{_count(n, 'point')} at " + ", ".join(_point(mark, i, x, y) for i in range(n))
    return f"{n:,} points, with x {_range(mark['x'], x)} and y {_range(mark['y'], y)}"


def _band(mark: Spec, x: Spec, y: Spec) -> str:
    return f"a shaded area, with x {_range(mark['x'], x)}"


def _segments(mark: Spec, x: Spec, y: Spec) -> str:
    if mark["across"] == "x":
        return f"a horizontal line at {_number(mark['y'][0], y)}"
    if mark["across"] == "y":
        return f"a vertical line at {_number(mark['x'][0], x)}"
    xs, ys = _range(mark["x"] + mark["x2"], x), _range(mark["y"] + mark["y2"], y)
    return f"{_count(len(mark['x']), 'straight line')}, with x {xs} and y {ys}"


def _bars(mark: Spec, x: Spec, y: Spec) -> str:
    upright = mark["across"] == "y" if mark["across"] else not mark["horizontal"]
    along, up, axis = ("x", "y", x) if upright else ("y", "x", y)
    starts, ends = mark[along], mark[along + "2"]
    if mark["across"]:
        return f"a shaded span, with {along} {_range(starts + ends, axis)}"
    lengths = mark.get("lengths") or array("d", map(float.__sub__, mark[up + "2"], mark[up]))
    if not (extremes := extent(lengths)):
        return "bars with no values to show"

    def bar(i: int) -> str:
        if "centres" in mark:
            return f"{_number(lengths[i])} at {_number(mark['centres'][i], axis)}"
        start, end = (_number(side[i], _unnamed(axis)) for side in (starts, ends))
        return f"{_number(lengths[i])} between {start} and {end}"

    words = _count(len(starts), "bar")
    if len(starts) <= 8:
        return f"{words}: " + ", ".join(map(bar, range(len(starts))))
    greatest = bar(position(lengths, extremes[1]))
    return f"{words}, with {along} {_range(starts + ends, axis)}; the greatest is {greatest}"


def _box(mark: Spec, x: Spec, y: Spec) -> str:
    box = mark["box"]
    along, up = (y, x) if box["horizontal"] else (x, y)
    words = f"a box for {_number(box['at'], along)}"
    if not box["n"]:
        return f"{words}, with no values to show"
    value = {name: _number(v, up) for name, v in box["statistics"].items()}
    words += f", of {_count(box['n'], 'value')}: median {value['median']}"
    words += f", mean {value['mean']}" if "mean" in value else ""
    words += f", quartiles {value['lower quartile']} and {value['upper quartile']}"
    words += f", whiskers to {value['lower whisker']} and {value['upper whisker']}"
    if outliers := box["outliers"]:
        count, low, high = outliers
        first, last = _number(low, up), _number(high, up)
        where = f"at {first}" if low == high else f"from {first} to {last}"
        words += f", and {_count(count, 'outlier')} {where}"
    return words


def _contour(mark: Spec, x: Spec, y: Spec) -> str:
    levels = mark["levels"]
    words = f"{'filled ' if mark['filled'] else ''}contours at {_count(len(levels), 'level')}"
    words += f" {_range(array('d', levels))}"
    if ends := extent(mark["values"]):
        i, j = divmod(position(mark["values"], ends[1]), len(mark["x"]))
        words += f"; the greatest value is {_number(ends[1])}"
        words += f", at ({_number(mark['x'][j])}, {_number(mark['y'][i])})"
    return words


def _image(mark: Spec, x: Spec, y: Spec) -> str:
    rows, columns = len(mark["values"]) // mark["columns"], mark["columns"]
    shape = f"{_count(rows, 'row')} and {_count(columns, 'column')}"
    return f"an image of {shape}, with values {_range(mark['values'])}"


def _text(mark: Spec, x: Spec, y: Spec) -> str:
    place = mark["arrow"]["to"] if mark["arrow"] else mark["at"]
    where = "" if place["inAxes"] else f" at ({_number(place['x'], x)}, {_number(place['y'], y)})"
    return (f"the note “{mark['text']}”" if mark["text"] else "an arrow") + where


_DESCRIBERS = {
    "line": _line,
    "points": _points,
    "band": _band,
    "segments": _segments,
    "bars": _bars,
    "box": _box,
    "contour": _contour,
    "image": _image,
    "text": _text,
}
