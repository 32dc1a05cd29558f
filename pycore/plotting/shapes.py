"""What several kinds of chart are made of: segments, rectangles and their colours."""

from __future__ import annotations

from typing import Any

from pycore.language import gettext
from pycore.plotting.artists import Mark, Spec
from pycore.plotting.columns import Column, extent, number
from pycore.plotting.styles import Options, to_colormap, to_colors


def between(kind: str, x: Column, y: Column, x2: Column, y2: Column, **fields: Any) -> Mark:
    """Segments or bars from (x, y) to (x2, y2).

    Along the axis named by across=, if any, places are fractions of the panel and not data.
    """
    across = fields.setdefault("across", None)
    bounds = [
        (None if across == "x" else xs, None if across == "y" else ys)
        for xs, ys in ((x, y), (x2, y2))
    ]
    return Mark({"kind": kind, "x": x, "y": y, "x2": x2, "y2": y2, **fields}, bounds)


def segments(x: Column, y: Column, x2: Column, y2: Column, **fields: Any) -> Mark:
    style = {"color": "black", "dash": "-", "width": 1.5, "cap": 0}
    return between("segments", x, y, x2, y2, **{**style, **fields})


def color_fields(color: Any) -> Spec:
    """The fields for one colour, or for a list that the parts of a mark take in turn."""
    colors = to_colors(color)
    return {"color": colors[0], **({"colors": colors} if len(colors) > 1 else {})}


def bar_style(options: Options, color: Any) -> Spec:
    """The fill and the outline of rectangles."""
    filled = options.take("fill", True)
    return {
        **color_fields(options.take("facecolor", color) if filled else "none"),
        "edge": options.color("edgecolor", None if filled else "black"),
        "width": options.size("linewidth", 1),
    }


def color_scale(values: Column, options: Options) -> Spec:
    """The colour map and the values at its two ends."""
    least, greatest = extent(values) or (0, 1)
    low = number(options.take("vmin", least), "vmin")
    high = number(options.take("vmax", max(low, greatest)), "vmax")
    if options.take("vmin") is None:
        low = min(low, high)
    if low > high:
        raise ValueError(
            gettext(
                "vmin must not be above vmax, but they are {low:g} and {high:g}", low=low, high=high
            )
        )
    return {"cmap": to_colormap(options.take("cmap")), "limits": [low, high]}
