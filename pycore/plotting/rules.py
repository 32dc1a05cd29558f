"""Horizontal and vertical lines, and shaded spans."""

from __future__ import annotations

from array import array
from typing import Any

from pycore.plotting.artists import Mark
from pycore.plotting.columns import Column, broadcast, number
from pycore.plotting.panel import Panel
from pycore.plotting.shapes import bar_style, between, color_fields, segments
from pycore.plotting.styles import Options, to_dash


def _rules(ax: Panel, ends: list[Column], options: Options, across: str | None = None) -> Mark:
    mark = segments(
        *ends,
        across=across,
        dash=to_dash(options.take("linestyle", "-")),
        width=options.size("linewidth", 1.25),
        **color_fields(options.take("color", "C0")),
    )
    return ax.add(mark, options, zorder=2)


def _columns(**named: float) -> list[Column]:
    return [array("d", [number(value, name)]) for name, value in named.items()]


def axhline(ax: Panel, /, y: Any = 0, xmin: float = 0, xmax: float = 1, **options: Any) -> Mark:
    """Draw a horizontal line across the panel."""
    y = ax.yaxis.place_one(y, "y")
    ends = _columns(xmin=xmin, ymin=y, xmax=xmax, ymax=y)
    return _rules(ax, ends, Options("axhline", options), across="x")


def axvline(ax: Panel, /, x: Any = 0, ymin: float = 0, ymax: float = 1, **options: Any) -> Mark:
    """Draw a vertical line across the panel."""
    x = ax.xaxis.place_one(x, "x")
    ends = _columns(xmin=x, ymin=ymin, xmax=x, ymax=ymax)
    return _rules(ax, ends, Options("axvline", options), across="y")


def hlines(ax: Panel, /, y: Any, xmin: Any, xmax: Any, **options: Any) -> Mark:
    """Draw a horizontal line at each y, from xmin to xmax."""
    places = ax.yaxis.place_each(y=y) | ax.xaxis.place_each(xmin=xmin, xmax=xmax)
    ys, left, right = broadcast(**places)
    return _rules(ax, [left, ys, right, ys], Options("hlines", options))


def vlines(ax: Panel, /, x: Any, ymin: Any, ymax: Any, **options: Any) -> Mark:
    """Draw a vertical line at each x, from ymin to ymax."""
    places = ax.xaxis.place_each(x=x) | ax.yaxis.place_each(ymin=ymin, ymax=ymax)
    xs, low, high = broadcast(**places)
    return _rules(ax, [xs, low, xs, high], Options("vlines", options))


def _span(ax: Panel, corners: list[Column], options: Options, across: str) -> Mark:
    style = bar_style(options, options.take("color", "C0"))
    return ax.add(between("bars", *corners, across=across, **style), options, zorder=1)


def axhspan(
    ax: Panel, /, ymin: Any, ymax: Any, xmin: float = 0, xmax: float = 1, **options: Any
) -> Mark:
    """Shade the panel between two ys."""
    low, high = ax.yaxis.place_one(ymin, "ymin"), ax.yaxis.place_one(ymax, "ymax")
    corners = _columns(xmin=xmin, ymin=low, xmax=xmax, ymax=high)
    return _span(ax, corners, Options("axhspan", options), across="x")


def axvspan(
    ax: Panel, /, xmin: Any, xmax: Any, ymin: float = 0, ymax: float = 1, **options: Any
) -> Mark:
    """Shade the panel between two xs."""
    left, right = ax.xaxis.place_one(xmin, "xmin"), ax.xaxis.place_one(xmax, "xmax")
    corners = _columns(xmin=left, ymin=ymin, xmax=right, ymax=ymax)
    return _span(ax, corners, Options("axvspan", options), across="y")
