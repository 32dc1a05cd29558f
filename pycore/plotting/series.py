"""Lines, points, error bars and the areas between curves."""

from __future__ import annotations

from array import array
from collections.abc import Iterator
from math import nan
from operator import add, sub
from typing import Any

from pycore.language import gettext
from pycore.plotting.artists import Artist, Mark, Spec, UnprintedTuple
from pycore.plotting.axis import Axis
from pycore.plotting.columns import (
    Column,
    broadcast,
    column,
    indices,
    is_scalar,
    is_table,
    listed,
    same_length,
    table,
)
from pycore.plotting.panel import Panel
from pycore.plotting.shapes import color_fields, color_scale, segments
from pycore.plotting.styles import (
    Options,
    one_of,
    parse_format,
    to_dash,
    to_marker,
)

_STEPS = ("pre", "post", "mid")


def plot(ax: Panel, /, *args: Any, **options: Any) -> list[Mark]:
    """Draw a line or points: plot(ys), plot(xs, ys) or plot(xs, ys, "r--o", label="...")."""
    if not args:
        raise TypeError(gettext("plot() needs values, as in plot(ys) or plot(xs, ys)"))
    lines = []
    for xs, ys, fmt in _groups(args):
        pairs = _pairs(ax, xs, ys)
        labels: Any = options.get("label")
        if len(pairs) == 1 or is_scalar(labels):
            labels = [labels] * len(pairs)
        same_length({"y[0]": pairs, "label": labels})
        for (x, y), label in zip(pairs, labels, strict=True):
            lines.append(add_line(ax, x, y, fmt, Options("plot", {**options, "label": label})))
    return lines


def _groups(args: tuple[Any, ...]) -> Iterator[tuple[Any, Any, str]]:
    """Split plot's arguments into (xs, ys, format), with None where there are no xs."""
    rest = list(args)
    while rest:
        xs, ys = None, rest.pop(0)
        if rest and not isinstance(rest[0], str):
            xs, ys = ys, rest.pop(0)
        if ys is None:
            raise TypeError(gettext("plot() was given None: does your function return its result?"))
        yield xs, ys, rest.pop(0) if rest and isinstance(rest[0], str) else ""


def _pairs(ax: Panel, xs: Any, ys: Any) -> list[tuple[Column, Column]]:
    """One (x, y) pair for each line: a table gives a line for each of its columns."""
    if xs is None and hasattr(ys, "to_numpy"):
        xs = getattr(ys, "index", None)
    y_columns = _columns(ax.yaxis, ys, "y")
    x_columns = [indices(len(y_columns[0]))] if xs is None else _columns(ax.xaxis, xs, "x")
    same_length({"x": x_columns[0], "y": y_columns[0]})
    if len(x_columns) == 1:
        x_columns *= len(y_columns)
    elif len(y_columns) == 1:
        y_columns *= len(x_columns)
    same_length({"x[0]": x_columns, "y[0]": y_columns})
    return list(zip(x_columns, y_columns, strict=True))


def _columns(axis: Axis, values: Any, name: str) -> list[Column]:
    values = listed(values, name)
    if not is_table(values):
        return [axis.place(values, name)]
    cells, _, width = table(values, name)
    return [cells[j::width] for j in range(width)] or [cells]


def add_line(ax: Panel, x: Column, y: Column, fmt: str, options: Options) -> Mark:
    style = parse_format(fmt)
    dash = to_dash(options.take("linestyle", style.get("linestyle", "-")))
    drawstyle = options.choice("drawstyle", "default", "steps", *(f"steps-{s}" for s in _STEPS))
    fields = {
        "kind": "line" if dash else "points",
        "x": x,
        "y": y,
        "color": options.color("color", style.get("color")) or ax.next_color("lines"),
        "dash": dash,
        "width": options.size("linewidth", 1.5),
        "step": None if drawstyle == "default" else drawstyle[len("steps-") :] or "pre",
        "marker": to_marker(options.take("marker", style.get("marker", ""))),
        "size": options.size("markersize", 6),
        "face": options.color("markerfacecolor"),
        "edge": options.color("markeredgecolor"),
        "edgeWidth": options.size("markeredgewidth", 1),
    }
    return ax.add(Mark(fields, [(x, y)]), options, zorder=2)


def step(ax: Panel, /, x: Any, y: Any, *fmt: str, where: str = "pre", **options: Any) -> list[Mark]:
    """Draw a staircase, which changes height before ("pre"), after ("post") or between xs."""
    return plot(ax, x, y, *fmt, drawstyle="steps-" + one_of(where, "where", _STEPS), **options)


def semilogx(ax: Panel, /, *args: Any, **options: Any) -> list[Mark]:
    """plot, with a logarithmic x axis."""
    ax.set_xscale("log")
    return plot(ax, *args, **options)


def semilogy(ax: Panel, /, *args: Any, **options: Any) -> list[Mark]:
    """plot, with a logarithmic y axis."""
    ax.set_yscale("log")
    return plot(ax, *args, **options)


def loglog(ax: Panel, /, *args: Any, **options: Any) -> list[Mark]:
    """plot, with both axes logarithmic."""
    ax.set_xscale("log")
    return semilogy(ax, *args, **options)


def _points(ax: Panel, x: Any, y: Any) -> tuple[Column, Column]:
    xs, ys = ax.xaxis.place(x, "x"), ax.yaxis.place(y, "y")
    same_length({"x": xs, "y": ys})
    return xs, ys


def scatter(ax: Panel, /, x: Any, y: Any, s: Any = None, c: Any = None, **options: Any) -> Mark:
    """Draw points. s is each one's area, and c its colour or a number to colour it by."""
    xs, ys = _points(ax, *(v.ravel() if getattr(v, "ndim", 1) > 1 else v for v in (x, y)))
    given = Options("scatter", options)
    areas = column(36 if s is None else s, "s")
    if any(area < 0 for area in areas):
        raise ValueError(gettext("s holds the areas of the points, which cannot be negative"))
    fields: Spec = {
        "kind": "points",
        "x": xs,
        "y": ys,
        "dash": None,
        "marker": to_marker(given.take("marker", "o")),
        "size": 6,
        "face": given.color("facecolor"),
        "edge": None if given.take("edgecolor") == "face" else given.color("edgecolor"),
        "edgeWidth": given.size("linewidth", 1),
    }
    if len(areas) == 1 and areas[0] < 1e9:
        fields["size"] = areas[0] ** 0.5
    else:
        same_length({"x": xs, "s": areas})
        fields["areas"] = areas
    fields.update(_point_colors(ax, xs, c, given))
    return ax.add(Mark(fields, [(xs, ys)]), given, zorder=1)


def _point_colors(ax: Panel, xs: Column, c: Any, options: Options) -> Spec:
    """The fields for scatter's c= or color=: a colour, a colour each, or a number each."""
    if c is not None and options.take("color") is not None:
        raise TypeError(gettext("scatter() got both c= and color="))
    if c is not None and not isinstance(c, str):
        c = listed(c, "c")
        are_numbers = len(c) and not isinstance(c[0], str) and not is_table(c)
        is_rgb = isinstance(c, tuple) and len(c) != len(xs)
        if are_numbers and not is_rgb:
            values = column(c, "c")
            same_length({"x": xs, "c": values})
            return {"color": "C0", "values": values, "scale": color_scale(values, options)}
    color = options.take("color", c)
    fields = color_fields(ax.next_color("areas") if color is None else color)
    if "colors" in fields:
        same_length({"x": xs, "color": fields["colors"]})
    return fields


def errorbar(
    ax: Panel, /, x: Any, y: Any, yerr: Any = None, xerr: Any = None, fmt: str = "", **options: Any
) -> Mark:
    """Draw values with bars of ± yerr or ± xerr. An error may be [below, above]."""
    xs, ys = _points(ax, x, y)
    if fmt.lower() == "none":
        fmt, options = "", {"linestyle": "none", **options}
    given = Options("errorbar", options)
    color = given.color("ecolor")
    style = {"width": given.size("elinewidth", 1.25), "cap": given.size("capsize", 0)}
    bars = error_bars(xs, ys, xerr, yerr)
    line = add_line(ax, xs, ys, fmt, given)
    line.is_container = True
    shared = {"alpha": line.fields["alpha"], "zorder": line.fields["zorder"] - 0.1}
    for bar in bars:
        bar.fields.update(style, color=color or line.get_color())
        ax.add(bar, Options("errorbar", shared), zorder=2)
    return line


def error_bars(xs: Column, ys: Column, xerr: Any, yerr: Any) -> list[Mark]:
    """The segments that show errors about the points (xs, ys)."""
    bars = []
    if xerr is not None:
        left, right = _either_side(xs, xerr, "xerr")
        bars.append(segments(left, ys, right, ys, nameable=False))
    if yerr is not None:
        below, above = _either_side(ys, yerr, "yerr")
        bars.append(segments(xs, below, xs, above, nameable=False))
    return bars


def _either_side(centres: Column, errors: Any, name: str) -> tuple[Column, Column]:
    errors = listed(errors, name)
    if is_table(errors) and len(errors) != 2:
        raise ValueError(
            gettext("{name} must be one number, one for each point, or [below, above]", name=name)
        )
    below, above = errors if is_table(errors) else (errors, errors)

    def distances(side: Any) -> Column:
        sizes = column(side, name)
        if any(size < 0 for size in sizes):
            raise ValueError(
                gettext(
                    "{name} holds distances from the points, which cannot be negative", name=name
                )
            )
        if len(sizes) == 1:
            sizes *= len(centres)
        same_length({name.removesuffix("err"): centres, name: sizes})
        return sizes

    lows = array("d", map(sub, centres, distances(below)))
    return lows, array("d", map(add, centres, distances(above)))


class Baseline(Artist):
    """The line that matplotlib draws under stems, and which is left out here."""


def stem(ax: Panel, /, x: Any, y: Any = None, **options: Any) -> UnprintedTuple:
    """Draw each value as a point on a stem, as for the probabilities of counts."""
    if y is None:
        y = listed(x, "y")
        x = range(len(y))
    xs, ys = _points(ax, x, y)
    heads = add_line(ax, xs, ys, "C0o" if ax.strict else "o", Options("stem", options))
    stems = segments(xs, array("d", [0]) * len(xs), xs, ys, nameable=False, color=heads.get_color())
    ax.add(stems, Options("stem", {"alpha": heads.fields["alpha"]}), 1.9)
    heads.is_container = True
    return UnprintedTuple((heads, stems, Baseline()))


def fill_between(
    ax: Panel, /, x: Any, y1: Any, y2: Any = 0, where: Any = None, **options: Any
) -> Mark:
    """Shade between two curves, or only at the xs where `where` is true."""
    given = Options("fill_between", options)
    places = ax.xaxis.place_each(x=x) | ax.yaxis.place_each(y1=y1, y2=y2)
    xs, first, second = broadcast(**places)
    if where is not None:
        chosen = broadcast(x=xs, where=column(where, "where"))[1]
        xs = array("d", (v if keep else nan for v, keep in zip(xs, chosen, strict=False)))
    steps = given.take("step")
    fields = {
        "kind": "band",
        "x": xs,
        "y": first,
        "y2": second,
        "step": steps and one_of(steps, "step", _STEPS),
        "color": given.color("facecolor", given.color("color")) or ax.next_color("areas"),
        "edge": given.color("edgecolor"),
        "width": given.size("linewidth", 1),
    }
    return ax.add(Mark(fields, [(xs, first), (xs, second)]), given, zorder=1)
