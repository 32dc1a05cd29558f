"""Bar charts."""

from __future__ import annotations

from array import array
from operator import add
from typing import Any

from pycore.language import gettext
from pycore.plotting.artists import Artist, Mark
from pycore.plotting.axis import Axis
from pycore.plotting.columns import (
    Column,
    broadcast,
    column,
    is_scalar,
    listed,
)
from pycore.plotting.dates import to_lengths
from pycore.plotting.panel import Panel
from pycore.plotting.series import error_bars
from pycore.plotting.shapes import bar_style, between
from pycore.plotting.styles import Options, to_color


class Bars(Mark):
    """A row of bars, which is also a sequence of them."""

    is_container = True

    def __len__(self) -> int:
        return len(self.fields["x"])

    def __getitem__(self, index: int | slice) -> Any:
        at = range(len(self))[index]
        return tuple(self[i] for i in at) if isinstance(at, range) else Rectangle(self, at)

    @property
    def patches(self) -> list[Rectangle]:
        return list(self[:])


class Rectangle(Artist):
    """One bar of a row."""

    def __init__(self, bars: Bars, index: int) -> None:
        self._fields, self._index = bars.fields, index

    def _value(self, name: str) -> float:
        return float(self._fields[name][self._index])

    def _extent(self, name: str) -> float:
        is_length = "lengths" in self._fields and self._fields["horizontal"] == (name == "x")
        return self._value("lengths") if is_length else self._value(name + "2") - self._value(name)

    def get_x(self) -> float:
        return self._value("x")

    def get_y(self) -> float:
        return self._value("y")

    def get_width(self) -> float:
        return self._extent("x")

    def get_height(self) -> float:
        return self._extent("y")

    def set_facecolor(self, color: object) -> None:
        count = len(self._fields["x"])
        colors = self._fields.setdefault("colors", [self._fields["color"]])
        if len(colors) != count:
            colors[:] = (colors * count)[:count]
        colors[self._index] = to_color(color)

    set_color = set_facecolor


def bar(
    ax: Panel, /, x: Any, height: Any, width: Any = 0.8, bottom: Any = 0, **options: Any
) -> Mark:
    """Draw a bar of each height at each x, which may be a number or a name."""
    sizes = {"height": height, "width": width, "bottom": 0 if bottom is None else bottom}
    return _chart(ax, ax.xaxis.place_each(x=x), sizes, Options("bar", options), horizontal=False)


def barh(
    ax: Panel, /, y: Any, width: Any, height: Any = 0.8, left: Any = 0, **options: Any
) -> Mark:
    """Draw a horizontal bar of each width at each y, which may be a number or a name."""
    sizes = {"width": width, "height": height, "left": 0 if left is None else left}
    return _chart(ax, ax.yaxis.place_each(y=y), sizes, Options("barh", options), horizontal=True)


def prepare_axes(ax: Panel, options: Options, horizontal: bool) -> Axis:
    """Apply log= to the axis that measures bars, and return the one that they stand on."""
    base, other = (ax.yaxis, ax.xaxis) if horizontal else (ax.xaxis, ax.yaxis)
    if options.take("log"):
        other.set_scale("log")
    return base


def _chart(
    ax: Panel, where: dict[str, Column], sizes: dict[str, Any], options: Options, horizontal: bool
) -> Mark:
    if not is_scalar(options.take("label")):
        raise TypeError(
            gettext("label= names the whole row of bars: name each bar with tick_label=")
        )
    if (ax.yaxis if horizontal else ax.xaxis).scale.dated:
        thickness = "height" if horizontal else "width"
        sizes[thickness] = to_lengths(listed(sizes[thickness], thickness))
    columns = {name: column(values, name) for name, values in sizes.items()}
    places, lengths, widths, bases = broadcast(**where, **columns)
    shift = 0.5 if options.choice("align", "center", "edge") == "center" else 0
    starts = array("d", (p - shift * w for p, w in zip(places, widths, strict=True)))
    ends = array("d", map(add, starts, widths))
    tops = array("d", map(add, bases, lengths))
    centres = places
    if not shift:
        centres = array("d", (p + w / 2 for p, w in zip(places, widths, strict=True)))
    xs, ys = (tops, centres) if horizontal else (centres, tops)
    errors = error_bars(xs, ys, options.take("xerr"), options.take("yerr"))
    error_style = {"color": options.color("ecolor", "black"), "cap": options.size("capsize", 0)}
    base = prepare_axes(ax, options, horizontal)
    if (names := options.take("tick_label")) is not None:
        base.set_ticks(places, listed(names, "tick_label"))
    color = options.take("color")
    color = ax.next_color("areas") if color is None else color
    mark = add_bars(ax, (starts, ends, bases, tops), color, options, horizontal)
    mark.fields.update(centres=centres, lengths=lengths)
    for error in errors:
        error.fields.update(error_style, width=1.25)
        ax.add(error, Options(options.call, {}), zorder=2)
    return mark


def add_bars(
    ax: Panel, sides: tuple[Column, ...], color: Any, options: Options, horizontal: bool
) -> Mark:
    """Draw rectangles, given their (starts, ends, bases, tops)."""
    starts, ends, bases, tops = sides
    corners = (bases, starts, tops, ends) if horizontal else (starts, bases, ends, tops)
    mark = between("bars", *corners, horizontal=horizontal, **bar_style(options, color))
    sticky = (set(bases), ()) if horizontal else ((), set(bases))
    return ax.add(Bars(mark.fields, mark.bounds, sticky), options, zorder=1)
