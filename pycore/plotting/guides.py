"""What guides the eye: straight lines, shaded spans, text and arrows."""

from __future__ import annotations

from array import array
from typing import Any

from pycore.plotting.artists import Mark, Spec
from pycore.plotting.axis import to_angle
from pycore.plotting.columns import Column, broadcast, number
from pycore.plotting.labels import plain
from pycore.plotting.panel import Panel
from pycore.plotting.styles import Options, one_of, to_colors, to_dash

_FONT_SIZES = {"x-small": 7, "small": 8.5, "medium": 10, "large": 12, "x-large": 14.5}


def between(kind: str, x: Column, y: Column, x2: Column, y2: Column, **fields: Any) -> Mark:
    """Segments or bars from (x, y) to (x2, y2).

    Along the axis named by across=, if any, places are fractions of the panel and not data.
    """
    across = fields.setdefault("across", None)
    covers = [
        (None if across == "x" else xs, None if across == "y" else ys)
        for xs, ys in ((x, y), (x2, y2))
    ]
    return Mark({"kind": kind, "x": x, "y": y, "x2": x2, "y2": y2, **fields}, covers)


def segments(x: Column, y: Column, x2: Column, y2: Column, **fields: Any) -> Mark:
    style = {"color": "black", "dash": "-", "width": 1.5, "cap": 0}
    return between("segments", x, y, x2, y2, **{**style, **fields})


def paint(color: Any) -> Spec:
    """The fields for one colour, or for a list that the parts of a mark take in turn."""
    colors = to_colors(color)
    return {"color": colors[0], **({"colors": colors} if len(colors) > 1 else {})}


def _rules(ax: Panel, ends: list[Column], options: Options, across: str | None = None) -> Mark:
    mark = segments(
        *ends,
        across=across,
        dash=to_dash(options.take("linestyle", "-")),
        width=options.size("linewidth", 1.25),
        **paint(options.take("color", "C0")),
    )
    return ax.add(mark, options, zorder=2)


def _columns(*values: float) -> list[Column]:
    return [array("d", [number(value, "a fraction of the panel")]) for value in values]


def axhline(ax: Panel, /, y: Any = 0, xmin: float = 0, xmax: float = 1, **options: Any) -> Mark:
    """Draw a horizontal line across the panel."""
    y = ax.yaxis.place_one(y, "y")
    return _rules(ax, _columns(xmin, y, xmax, y), Options("axhline", options), across="x")


def axvline(ax: Panel, /, x: Any = 0, ymin: float = 0, ymax: float = 1, **options: Any) -> Mark:
    """Draw a vertical line across the panel."""
    x = ax.xaxis.place_one(x, "x")
    return _rules(ax, _columns(x, ymin, x, ymax), Options("axvline", options), across="y")


def hlines(ax: Panel, /, y: Any, xmin: Any, xmax: Any, **options: Any) -> Mark:
    """Draw a horizontal line at each y, from xmin to xmax."""
    ys, left, right = broadcast(
        y=ax.yaxis.place(y, "y"),
        xmin=ax.xaxis.place(xmin, "xmin"),
        xmax=ax.xaxis.place(xmax, "xmax"),
    )
    return _rules(ax, [left, ys, right, ys], Options("hlines", options))


def vlines(ax: Panel, /, x: Any, ymin: Any, ymax: Any, **options: Any) -> Mark:
    """Draw a vertical line at each x, from ymin to ymax."""
    xs, low, high = broadcast(
        x=ax.xaxis.place(x, "x"),
        ymin=ax.yaxis.place(ymin, "ymin"),
        ymax=ax.yaxis.place(ymax, "ymax"),
    )
    return _rules(ax, [xs, low, xs, high], Options("vlines", options))


def bar_style(options: Options, color: Any) -> Spec:
    """The fill and the outline of rectangles."""
    return {
        **paint(options.take("facecolor", color) if options.take("fill", True) else "none"),
        "edge": options.color("edgecolor", None if options.take("fill", True) else "black"),
        "width": options.size("linewidth", 1),
    }


def _span(ax: Panel, corners: list[Column], options: Options, across: str) -> Mark:
    style = bar_style(options, options.take("color", "C0"))
    return ax.add(between("bars", *corners, across=across, **style), options, zorder=1)


def axhspan(
    ax: Panel, /, ymin: Any, ymax: Any, xmin: float = 0, xmax: float = 1, **options: Any
) -> Mark:
    """Shade the panel between two ys."""
    low, high = ax.yaxis.place_one(ymin, "ymin"), ax.yaxis.place_one(ymax, "ymax")
    return _span(ax, _columns(xmin, low, xmax, high), Options("axhspan", options), across="x")


def axvspan(
    ax: Panel, /, xmin: Any, xmax: Any, ymin: float = 0, ymax: float = 1, **options: Any
) -> Mark:
    """Shade the panel between two xs."""
    left, right = ax.xaxis.place_one(xmin, "xmin"), ax.xaxis.place_one(xmax, "xmax")
    return _span(ax, _columns(left, ymin, right, ymax), Options("axvspan", options), across="y")


def _place(ax: Panel, xy: Any, in_axes: bool) -> Spec:
    if not hasattr(xy, "__len__") or len(xy) != 2:
        raise ValueError(f"a place must be a pair (x, y), not {xy!r}")
    x, y = ax.xaxis.place_one(xy[0], "x"), ax.yaxis.place_one(xy[1], "y")
    return {"x": x, "y": y, "inAxes": in_axes}


def _write(ax: Panel, words: object, options: Options, **fields: Any) -> Mark:
    size = options.take("fontsize", 10)
    if isinstance(size, str):
        size = _FONT_SIZES[one_of(size, "fontsize", _FONT_SIZES)]
    style = {
        "kind": "text",
        "text": plain(words),
        "color": options.color("color", "black"),
        "size": max(1, number(size, "fontsize")),
        "bold": options.choice("fontweight", "normal", "bold") == "bold",
        "ha": options.choice("ha", "left", "center", "right"),
        "va": options.choice("va", "baseline", "bottom", "center", "top"),
        "rotation": to_angle(options.take("rotation", 0)),
        "offset": [0, 0],
        "arrow": None,
        "nameable": False,
    }
    return ax.add(Mark({**style, **fields}), options, zorder=3)


def text(ax: Panel, /, x: Any, y: Any, s: object, **options: Any) -> Mark:
    """Write s at (x, y). With transform=ax.transAxes, those are fractions of the panel."""
    given = Options("text", options)
    in_axes = given.choice("transform", ax.transData, ax.transAxes) == ax.transAxes
    return _write(ax, s, given, at=_place(ax, (x, y), in_axes))


def annotate(ax: Panel, /, text: object, xy: Any, xytext: Any = None, **options: Any) -> Mark:
    """Write text at xytext about the point xy, with an arrow if arrowprops is given."""
    given = Options("annotate", options)
    xycoords = given.choice("xycoords", "data", "axes fraction")
    textcoords = given.take("textcoords", xycoords)
    one_of(textcoords, "textcoords", ("data", "axes fraction", "offset points"))
    target = _place(ax, xy, xycoords != "data")
    fields: Spec = {"at": target}
    if xytext is not None:
        place = _place(ax, xytext, textcoords != "data")
        if textcoords == "offset points":
            fields["offset"] = [place["x"], place["y"]]
        else:
            fields["at"] = place
    if (arrowprops := given.take("arrowprops")) is not None:
        arrow = Options("arrowprops", arrowprops)
        fields["arrow"] = {
            "to": target,
            "head": arrow.choice("arrowstyle", "->", "-|>", "simple", "-") != "-",
            "color": arrow.color("color", arrow.color("facecolor", "black")),
            "width": arrow.size("linewidth", 1),
        }
        arrow.finish("shrink", "shrinkA", "shrinkB", "width", "headwidth", "headlength")
    return _write(ax, text, given, **fields)
