"""Bar charts and histograms."""

from __future__ import annotations

import sys
from array import array
from itertools import accumulate, pairwise
from math import nan
from operator import add
from typing import Any

from pycore.plotting.artists import Mark, Quiet
from pycore.plotting.bins import bin_counts, bin_edges
from pycore.plotting.columns import (
    Column,
    broadcast,
    column,
    is_scalar,
    is_table,
    listed,
    ordered,
    same_length,
)
from pycore.plotting.guides import bar_style, between
from pycore.plotting.panel import Panel
from pycore.plotting.series import add_line, error_bars
from pycore.plotting.styles import Options, to_colors


def bar(
    ax: Panel, /, x: Any, height: Any, width: Any = 0.8, bottom: Any = 0, **options: Any
) -> Mark:
    """Draw a bar of each height at each x, which may be a number or a name."""
    columns = broadcast(
        x=ax.xaxis.place(x, "x"),
        height=column(height, "height"),
        width=column(width, "width"),
        bottom=column(0 if bottom is None else bottom, "bottom"),
    )
    return _chart(ax, columns, Options("bar", options), horizontal=False)


def barh(
    ax: Panel, /, y: Any, width: Any, height: Any = 0.8, left: Any = 0, **options: Any
) -> Mark:
    """Draw a horizontal bar of each width at each y, which may be a number or a name."""
    columns = broadcast(
        y=ax.yaxis.place(y, "y"),
        width=column(width, "width"),
        height=column(height, "height"),
        left=column(0 if left is None else left, "left"),
    )
    return _chart(ax, columns, Options("barh", options), horizontal=True)


def _chart(ax: Panel, columns: list[Column], options: Options, horizontal: bool) -> Mark:
    places, lengths, widths, feet = columns
    shift = 0.5 if options.choice("align", "center", "edge") == "center" else 0
    starts = array("d", (p - shift * w for p, w in zip(places, widths, strict=True)))
    ends = array("d", map(add, starts, widths))
    tips = array("d", map(add, feet, lengths))
    centres = (
        places if shift else array("d", (p + w / 2 for p, w in zip(places, widths, strict=True)))
    )
    xs, ys = (tips, centres) if horizontal else (centres, tips)
    errors = error_bars(xs, ys, options.take("xerr"), options.take("yerr"))
    error_style = {"color": options.color("ecolor", "black"), "cap": options.size("capsize", 0)}
    if (names := options.take("tick_label")) is not None:
        (ax.yaxis if horizontal else ax.xaxis).set_ticks(places, listed(names, "tick_label"))
    color = options.take("color")
    color = ax.next_color("areas") if color is None else color
    mark = _bars(ax, (starts, ends, feet, tips), color, options, horizontal)
    mark.fields.update(centres=centres, lengths=lengths)
    for error in errors:
        error.fields.update(error_style, width=1.25)
        ax.add(error, Options(options.call, {}), zorder=2)
    return mark


def _bars(
    ax: Panel, sides: tuple[Column, ...], color: Any, options: Options, horizontal: bool
) -> Mark:
    starts, ends, feet, tips = sides
    corners = (feet, starts, tips, ends) if horizontal else (starts, feet, ends, tips)
    mark = between("bars", *corners, horizontal=horizontal, **bar_style(options, color))
    mark.sticky = (set(feet), ()) if horizontal else ((), set(feet))
    if options.take("log"):
        (ax.xaxis if horizontal else ax.yaxis).set_scale("log")
    return ax.add(mark, options, zorder=1)


def hist(
    ax: Panel, /, x: Any, bins: Any = None, range: Any = None, density: bool = False, **options: Any
) -> Quiet:
    """Draw a histogram, and return (heights, edges, bars). With density=True its area is 1."""
    given = Options("hist", options)
    horizontal = given.choice("orientation", "vertical", "horizontal") == "horizontal"
    samples = [(ax.yaxis if horizontal else ax.xaxis).place(s, "x") for s in _samples(x, "x")]
    pooled = ordered(sum(samples, array("d")))
    edges = bin_edges(pooled, 10 if bins is None else bins, range)
    stacked = bool(given.take("stacked"))
    heights = _heights(samples, edges, density, stacked, given)

    histtype = given.choice("histtype", "bar", "step", "stepfilled")
    abreast = len(samples) if histtype == "bar" and not stacked else 1
    share = min(1, given.size("rwidth", 0.8 if abreast > 1 else 1))
    shift = {"mid": 0, "left": -0.5, "right": 0.5}[given.choice("align", "mid", "left", "right")]
    color = given.take("color")
    colors = [ax.next_color("lines") for _ in samples] if color is None else to_colors(color)
    same_length({"the list of samples": samples, "color": colors})
    label = given.take("label")
    labels = [*listed(label, "label"), *[None] * len(samples)]

    marks = []
    feet = zeros = array("d", [0]) * (len(edges) - 1)
    for i, tips in enumerate(heights):
        start = shift + (1 - share) / 2 + share * (i % abreast) / abreast
        starts, ends = (
            array("d", (a + fraction * (b - a) for a, b in pairwise(edges)))
            for fraction in (start, start + share / abreast)
        )
        if histtype == "step":
            marks.append(_outline(ax, starts + ends[-1:], tips, colors[i], given, horizontal))
        else:
            marks.append(_bars(ax, (starts, ends, feet, tips), colors[i], given, horizontal))
            marks[-1].fields["parted"] = histtype == "bar"
        marks[-1].set_label(labels[i])
        feet = tips if stacked else zeros

    result = sys.modules["numpy"].array if hasattr(x, "dtype") else list
    if len(samples) == 1:
        return Quiet((result(heights[0]), result(edges), marks[0]))
    return Quiet((result([list(each) for each in heights]), result(edges), marks))


def _samples(values: Any, name: str) -> list[Any]:
    """One sample or several: the lists in a list, or the columns of an array."""
    values = listed(values, name)
    if not is_table(values):
        return [values]
    return list(values.T if getattr(values, "ndim", 1) == 2 else values)


def _heights(
    samples: list[Column], edges: Column, density: bool, stacked: bool, options: Options
) -> list[Column]:
    weights: list[Any] = [None] * len(samples)
    if options.take("weights") is not None:
        weights = [column(each, "weights") for each in _samples(options.take("weights"), "weights")]
        same_length({"the list of samples": samples, "the list of weights": weights})
        for sample, each in zip(samples, weights, strict=True):
            same_length({"x": sample, "weights": each})
    counts = [bin_counts(s, edges, w) for s, w in zip(samples, weights, strict=True)]
    if stacked:
        counts = list(accumulate(counts, lambda below, above: list(map(add, below, above))))
    cumulative = options.take("cumulative", 0)
    if not is_scalar(cumulative):
        raise TypeError("cumulative must be True, False or -1")
    heights = []
    for row in counts:
        if density:
            total = sum(counts[-1] if stacked else row) or nan
            widths = [1 if cumulative else b - a for a, b in pairwise(edges)]
            row = [count / total / width for count, width in zip(row, widths, strict=True)]
        if cumulative:
            order = -1 if cumulative < 0 else 1
            row = list(accumulate(row[::order]))[::order]
        heights.append(array("d", row))
    return heights


def _outline(
    ax: Panel, edges: Column, tips: Column, color: str, options: Options, horizontal: bool
) -> Mark:
    along = array("d", (edge for edge in edges for _ in "ab"))
    up = array("d", [0, *(tip for tip in tips for _ in "ab"), 0])
    if options.take("log"):
        (ax.xaxis if horizontal else ax.yaxis).set_scale("log")
    color = options.color("edgecolor") or color
    mark = add_line(ax, *((up, along) if horizontal else (along, up)), color, options)
    mark.set_color(color)
    mark.sticky = ([0], ()) if horizontal else ((), [0])
    return mark
