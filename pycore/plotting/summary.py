"""A panel in words, for readers who cannot see it or want the numbers."""

from __future__ import annotations

from array import array
from collections.abc import Iterable
from math import isfinite

from pycore.language import gettext, ngettext, pgettext
from pycore.plotting.artists import Spec
from pycore.plotting.columns import Column, extent, position
from pycore.plotting.dates import to_text

MAX_DESCRIBED = 12
MAX_TIMED_DAYS = 5  # On a longer axis, a date is described without its time of day.


def describe(title: str, x: Spec, y: Spec, marks: list[Spec]) -> list[str]:
    """A sentence on what the panel is, one on its axes, and one for each mark."""
    sentences = [_subject(title, x["label"], y["label"]), _axes(x, y)]
    marks = [mark for mark in marks if "boxPart" not in mark]
    for mark in marks[:MAX_DESCRIBED]:
        words = _DESCRIBERS["box" if "box" in mark else mark["kind"]](mark, x, y)
        if label := mark["label"]:
            sentences.append(gettext("{label}: {description}.", label=label, description=words))
        else:
            sentences.append(_sentence(words[0].upper() + words[1:]))
    if (more := len(marks) - MAX_DESCRIBED) > 0:
        sentences.append(ngettext("And {n:,} more.", "And {n:,} more.", more))
    return sentences


def _sentence(words: str) -> str:
    return pgettext("a sentence and its full stop", "{words}.", words=words)


def _list(items: Iterable[str]) -> str:
    return pgettext("between the items of a list", ", ").join(items)


def _subject(title: str, x: str, y: str) -> str:
    if x and y:
        subject = gettext("Plot of {y} against {x}.", x=x, y=y)
    elif x or y:
        subject = gettext("Plot of {quantity}.", quantity=x or y)
    else:
        subject = gettext("Plot.")
    return f"{_sentence(title)} {subject}" if title else subject


def _number(value: float, axis: Spec | None = None) -> str:
    if axis and axis["names"] and value in axis["ticks"]:
        return str(axis["names"][axis["ticks"].index(value)])
    if not isfinite(value):
        return gettext("a gap")
    if axis and axis.get("dates"):
        first, last = axis["limits"]
        return to_text(value, with_time=abs(last - first) < MAX_TIMED_DAYS)
    digits = ".4g"
    if 1e3 <= abs(value) < 1e9:
        digits = ".0f" if abs(value) < 1e4 else ",.0f"  # A year has no comma.
    return format(value + 0.0, digits).replace("-", "−")


def _unnamed(axis: Spec) -> Spec:
    return {**axis, "names": None}


def _range(values: Column, axis: Spec | None = None) -> str:
    if not (ends := extent(values)):
        return pgettext("a range of values", "missing")
    low, high = _number(ends[0], axis), _number(ends[1], axis)
    return pgettext("a range of values", "from {low} to {high}", low=low, high=high)


def _axes(x: Spec, y: Spec) -> str:
    # Translators: {x} and {y} are each "runs from 0 to 1" or "shows a, b, c".
    return gettext("The horizontal axis {x}; the vertical axis {y}.", x=_axis(x), y=_axis(y))


def _axis(axis: Spec) -> str:
    if names := axis["names"]:
        shown, more = _list(names[:MAX_DESCRIBED]), len(names) - MAX_DESCRIBED
        if more <= 0:
            return pgettext("the axis", "shows {names}", names=shown)
        return ngettext(
            "shows {names} and {n:,} more", "shows {names} and {n:,} more", more, names=shown
        )
    first, last = (_number(limit, _unnamed(axis)) for limit in axis["limits"])
    if axis["log"]:
        return pgettext(
            "the axis", "runs from {first} to {last} on a log scale", first=first, last=last
        )
    return pgettext("the axis", "runs from {first} to {last}", first=first, last=last)


def _point(mark: Spec, i: int, x: Spec, y: Spec) -> str:
    return f"({_number(mark['x'][i], x)}, {_number(mark['y'][i], y)})"


def _line(mark: Spec, x: Spec, y: Spec) -> str:
    ys = mark["y"]
    if not (ends := extent(ys)):
        return gettext("a line with no values to show")
    line = ngettext(
        "a line of {n:,} point from {first} to {last}",
        "a line of {n:,} points from {first} to {last}",
        len(ys),
        first=_point(mark, 0, x, y),
        last=_point(mark, -1, x, y),
    )
    facts, (lowest, highest) = [line], ends
    if lowest not in (ys[0], ys[-1]):
        facts.append(gettext("lowest at {point}", point=_point(mark, position(ys, lowest), x, y)))
    if highest not in (ys[0], ys[-1]):
        facts.append(gettext("highest at {point}", point=_point(mark, position(ys, highest), x, y)))
    return _list(facts)


def _points(mark: Spec, x: Spec, y: Spec) -> str:
    n = len(mark["x"])
    if 1 <= n <= 4:
        places = _list(_point(mark, i, x, y) for i in range(n))
        return ngettext("{n} point at {places}", "{n} points at {places}", n, places=places)
    return ngettext(
        "{n:,} point, with x {x_range} and y {y_range}",
        "{n:,} points, with x {x_range} and y {y_range}",
        n,
        x_range=_range(mark["x"], x),
        y_range=_range(mark["y"], y),
    )


def _band(mark: Spec, x: Spec, y: Spec) -> str:
    # Translators: a {range} is "from 0 to 1".
    return gettext("a shaded area, with x {range}", range=_range(mark["x"], x))


def _segments(mark: Spec, x: Spec, y: Spec) -> str:
    if mark["across"] == "x":
        return gettext("a horizontal line at {y}", y=_number(mark["y"][0], y))
    if mark["across"] == "y":
        return gettext("a vertical line at {x}", x=_number(mark["x"][0], x))
    return ngettext(
        "{n:,} straight line, with x {x_range} and y {y_range}",
        "{n:,} straight lines, with x {x_range} and y {y_range}",
        len(mark["x"]),
        x_range=_range(mark["x"] + mark["x2"], x),
        y_range=_range(mark["y"] + mark["y2"], y),
    )


def _bars(mark: Spec, x: Spec, y: Spec) -> str:
    upright = mark["across"] == "y" if mark["across"] else not mark["horizontal"]
    along, up, axis = ("x", "y", x) if upright else ("y", "x", y)
    starts, ends = mark[along], mark[along + "2"]
    span = _range(starts + ends, axis)
    if mark["across"]:
        return gettext("a shaded span, with {axis} {range}", axis=along, range=span)
    lengths = mark.get("lengths") or array("d", map(float.__sub__, mark[up + "2"], mark[up]))
    if not (extremes := extent(lengths)):
        return gettext("bars with no values to show")

    def bar(i: int) -> str:
        length = _number(lengths[i])
        if "centres" in mark:
            place = _number(mark["centres"][i], axis)
            return pgettext("a bar", "{length} at {place}", length=length, place=place)
        start, end = (_number(side[i], _unnamed(axis)) for side in (starts, ends))
        return pgettext(
            "a bar", "{length} between {start} and {end}", length=length, start=start, end=end
        )

    if (n := len(starts)) <= 8:
        return ngettext("{n} bar: {bars}", "{n} bars: {bars}", n, bars=_list(map(bar, range(n))))
    return ngettext(
        "{n:,} bar, with {axis} {range}; the greatest is {bar}",
        "{n:,} bars, with {axis} {range}; the greatest is {bar}",
        n,
        axis=along,
        range=span,
        bar=bar(position(lengths, extremes[1])),
    )


def _box(mark: Spec, x: Spec, y: Spec) -> str:
    box = mark["box"]
    along, up = (y, x) if box["horizontal"] else (x, y)
    name = _number(box["at"], along)
    if not box["n"]:
        return gettext("a box for {name}, with no values to show", name=name)
    value = {key: _number(v, up) for key, v in box["statistics"].items()}
    facts = [
        ngettext(
            "a box for {name}, of {n:,} value: median {median}",
            "a box for {name}, of {n:,} values: median {median}",
            box["n"],
            name=name,
            median=value["median"],
        )
    ]
    if "mean" in value:
        facts.append(gettext("mean {mean}", mean=value["mean"]))
    facts.append(gettext("quartiles {q1} and {q3}, whiskers to {low} and {high}", **value))
    if box["outliers"]:
        facts.append(_outliers(up, *box["outliers"]))
    return _list(facts)


def _outliers(axis: Spec, n: int, low: float, high: float) -> str:
    if low == high:
        place = _number(low, axis)
        return ngettext(
            "and {n:,} outlier at {place}", "and {n:,} outliers at {place}", n, place=place
        )
    span = _range(array("d", [low, high]), axis)
    return ngettext("and {n:,} outlier {range}", "and {n:,} outliers {range}", n, range=span)


def _contour(mark: Spec, x: Spec, y: Spec) -> str:
    n, span = len(mark["levels"]), _range(array("d", mark["levels"]))
    if mark["filled"]:
        contours = ngettext(
            "filled contours at {n} level {range}",
            "filled contours at {n} levels {range}",
            n,
            range=span,
        )
    else:
        contours = ngettext(
            "contours at {n} level {range}", "contours at {n} levels {range}", n, range=span
        )
    if not (ends := extent(mark["values"])):
        return contours
    i, j = divmod(position(mark["values"], ends[1]), len(mark["x"]))
    return gettext(
        "{contours}; the greatest value is {value}, at {point}",
        contours=contours,
        value=_number(ends[1]),
        point=f"({_number(mark['x'][j])}, {_number(mark['y'][i])})",
    )


def _image(mark: Spec, x: Spec, y: Spec) -> str:
    return gettext(
        "an image of {rows} and {columns}, with values {range}",
        rows=ngettext("{n:,} row", "{n:,} rows", len(mark["values"]) // mark["columns"]),
        columns=ngettext("{n:,} column", "{n:,} columns", mark["columns"]),
        range=_range(mark["values"]),
    )


def _text(mark: Spec, x: Spec, y: Spec) -> str:
    place, text = mark["arrow"]["to"] if mark["arrow"] else mark["at"], mark["text"]
    if place["inAxes"]:
        return gettext("the note “{text}”", text=text) if text else gettext("an arrow")
    point = f"({_number(place['x'], x)}, {_number(place['y'], y)})"
    if text:
        return gettext("the note “{text}” at {point}", text=text, point=point)
    return gettext("an arrow at {point}", point=point)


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
