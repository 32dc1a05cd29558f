"""Text and arrows on a panel."""

from __future__ import annotations

from typing import Any

from pycore.language import gettext
from pycore.plotting.artists import Mark, Spec
from pycore.plotting.axis import to_angle
from pycore.plotting.columns import number
from pycore.plotting.labels import to_label
from pycore.plotting.panel import Panel
from pycore.plotting.styles import Options, one_of

_FONT_SIZES = {"x-small": 7, "small": 8.5, "medium": 10, "large": 12, "x-large": 14.5}


def _place(ax: Panel, xy: Any, in_axes: bool) -> Spec:
    if not hasattr(xy, "__len__") or len(xy) != 2:
        raise ValueError(gettext("a place must be a pair (x, y), not {xy!r}", xy=xy))
    x, y = ax.xaxis.place_one(xy[0], "x"), ax.yaxis.place_one(xy[1], "y")
    return {"x": x, "y": y, "inAxes": in_axes}


def _write(ax: Panel, words: object, options: Options, **fields: Any) -> Mark:
    size = options.take("fontsize", 10)
    if isinstance(size, str):
        size = _FONT_SIZES[one_of(size, "fontsize", _FONT_SIZES)]
    style = {
        "kind": "text",
        "text": to_label(words),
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
    transform = given.take("transform", ax.transData)
    if transform not in (ax.transData, ax.transAxes):
        raise ValueError(
            gettext("transform must be the transAxes or the transData of the same panel")
        )
    return _write(ax, s, given, at=_place(ax, (x, y), transform is ax.transAxes))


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
