"""Segments and rectangles, which several kinds of chart are made of."""

from __future__ import annotations

from typing import Any

from pycore.plotting.artists import Mark, Spec
from pycore.plotting.columns import Column
from pycore.plotting.styles import Options, to_colors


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


def bar_style(options: Options, color: Any) -> Spec:
    """The fill and the outline of rectangles."""
    filled = options.take("fill", True)
    return {
        **paint(options.take("facecolor", color) if filled else "none"),
        "edge": options.color("edgecolor", None if filled else "black"),
        "width": options.size("linewidth", 1),
    }
