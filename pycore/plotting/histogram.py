"""Histograms."""

from __future__ import annotations

from array import array
from itertools import accumulate, pairwise
from math import nan
from operator import add
from typing import Any

from pycore.language import gettext
from pycore.plotting.artists import Artist, Mark
from pycore.plotting.bars import add_bars, prepare_axes
from pycore.plotting.bins import bin_counts, bin_edges
from pycore.plotting.columns import (
    Column,
    column,
    is_scalar,
    listed,
    one_for_each,
    ordered,
    same_length,
    samples_of,
    to_ndarray,
)
from pycore.plotting.panel import Panel
from pycore.plotting.series import add_line
from pycore.plotting.styles import Options, to_colors


class Histogram(Artist):
    """(heights, edges, bars). The first two are NumPy's arrays, made only when they are read."""

    def __init__(self, heights: Any, edges: Column, bars: Any) -> None:
        self._parts = heights, edges, bars

    def __len__(self) -> int:
        return 3

    def __getitem__(self, index: int | slice) -> Any:
        at = range(3)[index]
        if isinstance(at, range):
            return tuple(self[i] for i in at)
        return self._parts[at] if at == 2 else to_ndarray(self._parts[at])

    def __repr__(self) -> str:
        return repr(self[:])


def hist(
    ax: Panel, /, x: Any, bins: Any = None, range: Any = None, density: bool = False, **options: Any
) -> Histogram:
    """Draw a histogram, and return (heights, edges, bars). With density=True its area is 1."""
    given = Options("hist", options)
    horizontal = given.choice("orientation", "vertical", "horizontal") == "horizontal"
    base = prepare_axes(ax, given, horizontal)
    given_samples = [listed(sample, "x") for sample in samples_of(x, "x")]
    samples = [base.place(sample, "x") for sample in given_samples]
    pooled = ordered(sum(samples, array("d")))
    by_rule = isinstance(bins, str)
    if by_rule and given.take("weights") is not None:
        raise TypeError(
            gettext("bins={bins!r} cannot allow for weights: give the number of bins", bins=bins)
        )
    integers = by_rule and all(map(_are_integers, given_samples))
    if base.scale.dated:
        bins = bins if is_scalar(bins) else base.place(bins, "bins")
        range = range if range is None else base.place(range, "range")
    edges = bin_edges(pooled, 10 if bins is None else bins, range, integers)
    stacked = bool(given.take("stacked"))
    heights = _heights(samples, edges, density, stacked, given)
    marks = _draw(ax, edges, heights, given, stacked, horizontal)
    if len(samples) == 1:
        return Histogram(heights[0], edges, marks[0])
    return Histogram(heights, edges, marks)


def _are_integers(values: Any) -> bool:
    if hasattr(values, "dtype"):
        return values.dtype.kind in "biu"
    return all(hasattr(value, "__index__") for value in values)


def _draw(
    ax: Panel, edges: Column, heights: list[Column], given: Options, stacked: bool, horizontal: bool
) -> list[Mark]:
    """One mark for each sample: side by side, stacked or overlaid."""
    histtype = given.choice("histtype", "bar", "step", "stepfilled")
    per_bin = len(heights) if histtype == "bar" and not stacked else 1
    share = min(1, given.size("rwidth", 0.8 if per_bin > 1 else 1))
    shift = {"mid": 0, "left": -0.5, "right": 0.5}[given.choice("align", "mid", "left", "right")]
    color = given.take("color")
    colors = [ax.next_color("lines") for _ in heights] if color is None else to_colors(color)
    one_for_each(heights, colors, "color")
    labels = [*listed(given.take("label"), "label"), *[None] * len(heights)]

    marks = []
    bases = zeros = array("d", [0]) * (len(edges) - 1)
    for i, tops in enumerate(heights):
        start = shift + (1 - share) / 2 + share * (i % per_bin) / per_bin
        starts, ends = (
            array("d", (a + fraction * (b - a) for a, b in pairwise(edges)))
            for fraction in (start, start + share / per_bin)
        )
        if histtype == "step":
            marks.append(_outline(ax, starts + ends[-1:], tops, colors[i], given, horizontal))
        else:
            marks.append(add_bars(ax, (starts, ends, bases, tops), colors[i], given, horizontal))
            marks[-1].fields["parted"] = histtype == "bar"
        marks[-1].set_label(labels[i])
        marks[-1].is_container = histtype == "bar" and labels[i] is None
        bases = tops if stacked else zeros
    if histtype != "bar":  # matplotlib draws these from the last to the first.
        ax.marks[-len(marks) :] = marks[::-1]
    return marks


def _heights(
    samples: list[Column], edges: Column, density: bool, stacked: bool, options: Options
) -> list[Column]:
    weights: list[Any] = [None] * len(samples)
    if options.take("weights") is not None:
        weights = [
            column(each, "weights") for each in samples_of(options.take("weights"), "weights")
        ]
        one_for_each(samples, weights, "weights")
        for sample, each in zip(samples, weights, strict=True):
            same_length({"x": sample, "weights": each})
    counts = [bin_counts(s, edges, w) for s, w in zip(samples, weights, strict=True)]
    if stacked:
        counts = list(accumulate(counts, lambda below, above: list(map(add, below, above))))
    cumulative = options.take("cumulative", 0)
    if not is_scalar(cumulative):
        raise TypeError(gettext("cumulative must be True, False or -1"))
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
    ax: Panel, edges: Column, tops: Column, color: str, options: Options, horizontal: bool
) -> Mark:
    along = _twice(edges)
    up = array("d", [0, *_twice(tops), 0])
    color = options.color("edgecolor") or color
    xs, ys = (up, along) if horizontal else (along, up)
    mark = add_line(ax, xs, ys, color, options)
    mark.set_color(color)
    mark.sticky = ([0], ()) if horizontal else ((), [0])
    return mark


def _twice(values: Column) -> Column:
    return array("d", (value for value in values for _ in range(2)))
