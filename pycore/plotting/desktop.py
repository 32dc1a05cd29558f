"""Draw a recorded figure with matplotlib."""

from __future__ import annotations

from base64 import b64decode
from typing import Any

import numpy as np
from matplotlib import pyplot
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from pycore.plotting.artists import Spec
from pycore.plotting.labels import to_mathtext

_PACKED = ("x", "y", "x2", "y2", "values", "areas")


def show(specs: list[Spec]) -> None:
    for spec in specs:
        draw(spec)
    pyplot.show()


def draw(spec: Spec) -> Figure:
    """The matplotlib figure for a spec. It is open in pyplot until it is shown or closed."""
    figure = pyplot.figure(figsize=spec["size"], layout="constrained")
    rows, columns = spec["rows"], spec["columns"]
    grid = figure.add_gridspec(len(rows), len(columns), height_ratios=rows, width_ratios=columns)
    if spec["title"]:
        figure.suptitle(to_mathtext(spec["title"]))
    for panel in spec["panels"]:
        top, left, bottom, right = panel["cell"]
        _panel(figure.add_subplot(grid[top:bottom, left:right]), panel)
    return figure


def _panel(ax: Any, panel: Spec) -> None:
    artists = []
    for packed in panel["marks"]:
        mark = {k: np.frombuffer(b64decode(v)) if k in _PACKED else v for k, v in packed.items()}
        alpha = None if mark["alpha"] == 1 else mark["alpha"]
        artist = _DRAWERS[packed["kind"]](ax, mark, alpha=alpha, zorder=mark["zorder"])
        artists.append(artist.legend_elements()[0][0] if mark["kind"] == "contour" else artist)
    for name in "xy":
        axis = panel[name]
        ax.set(
            **{
                f"{name}scale": "log" if axis["log"] else "linear",
                f"{name}label": to_mathtext(axis["label"]),
            }
        )
        if axis.get("dates"):
            getattr(ax, f"{name}axis").axis_date()
        if axis["ticks"] is not None:
            names = axis["names"] and list(map(to_mathtext, axis["names"]))
            getattr(ax, f"set_{name}ticks")(axis["ticks"], names)
        ax.set(**{f"{name}lim": axis["limits"]})
        ax.tick_params(name, labelrotation=axis["rotation"])
        ax.grid(axis["grid"], axis=name)
    ax.set(title=to_mathtext(panel["title"]), aspect=panel["aspect"] or "auto", axisbelow=True)
    if not panel["framed"]:
        ax.set_axis_off()
    if listed := [i for i in panel["legend"] if panel["marks"][i]["kind"] != "image"]:
        labels = [to_mathtext(panel["marks"][i]["label"]) for i in listed]
        title = to_mathtext(panel["legendTitle"]) or None
        ax.legend([artists[i] for i in listed], labels, title=title)
    if key := panel["colorbar"]:
        _colorbar(ax, key)


def _colorbar(ax: Any, key: Spec) -> None:
    # The colours may be those of another panel, so the key is made from its own description.
    mappable: Any = pyplot.cm.ScalarMappable(cmap=key["scale"]["cmap"])
    mappable.set_clim(*key["scale"]["limits"])
    for artist in ax.collections:
        if key["levels"] and list(getattr(artist, "levels", ())) == key["levels"]:
            mappable = artist
    ax.figure.colorbar(mappable, ax=ax, label=to_mathtext(key["label"]))


def _scale(mark: Spec) -> Spec:
    low, high = mark["scale"]["limits"]
    return {"cmap": mark["scale"]["cmap"], "vmin": low, "vmax": high}


def _transform(ax: Any, mark: Spec) -> Any:
    across = {"x": ax.get_yaxis_transform(), "y": ax.get_xaxis_transform(), None: ax.transData}
    return across[mark["across"]]


def _series(ax: Any, mark: Spec, **common: Any) -> Any:
    if mark.keys() & {"values", "colors", "areas"}:
        if "values" in mark:
            common.update(c=mark["values"], **_scale(mark))
        else:
            common["facecolors"] = mark["face"] or mark.get("colors", mark["color"])
        areas = mark.get("areas", mark["size"] ** 2)
        return ax.scatter(
            mark["x"], mark["y"], areas, marker=mark["marker"], edgecolors=mark["edge"], **common
        )
    return ax.plot(
        mark["x"],
        mark["y"],
        color=mark["color"],
        linestyle=mark["dash"] or "none",
        linewidth=mark.get("width"),
        drawstyle=f"steps-{mark['step']}" if mark.get("step") else "default",
        marker=mark["marker"] or "none",
        markersize=mark["size"],
        markerfacecolor=mark["face"],
        markeredgecolor=mark["edge"],
        markeredgewidth=mark["edgeWidth"],
        **common,
    )[0]


def _fill(mark: Spec) -> Spec:
    face = mark.get("colors", mark["color"])
    return {"color": face, "edgecolor": mark["edge"] or "none", "linewidth": mark["width"]}


def _band(ax: Any, mark: Spec, **common: Any) -> Any:
    style = _fill(mark)
    style["facecolor"] = style.pop("color")
    return ax.fill_between(mark["x"], mark["y"], mark["y2"], step=mark["step"], **style, **common)


def _bars(ax: Any, mark: Spec, **common: Any) -> Any:
    x, y = mark["x"], mark["y"]
    common.update(_fill(mark), align="edge", transform=_transform(ax, mark))
    return ax.bar(x, mark["y2"] - y, mark["x2"] - x, y, **common)


def _segments(ax: Any, mark: Spec, **common: Any) -> Any:
    ends = np.stack([mark[k] for k in ("x", "y", "x2", "y2")], axis=1).reshape(-1, 2, 2)
    if mark["cap"]:
        cap = "_" if np.array_equal(mark["x"], mark["x2"], equal_nan=True) else "|"
        ax.plot(*ends.reshape(-1, 2).T, cap, color=mark["color"], ms=2 * mark["cap"], **common)
    lines = LineCollection(
        list(ends),
        colors=mark.get("colors", mark["color"]),
        linestyles=mark["dash"] or "-",
        linewidths=mark["width"] if mark["dash"] else 0,
        transform=_transform(ax, mark),
        **common,
    )
    return ax.add_collection(lines, autolim=False)


def _contour(ax: Any, mark: Spec, **common: Any) -> Any:
    common.update({"colors": mark["colors"]} if mark["colors"] else _scale(mark))
    if not mark["filled"]:
        common.update(linewidths=mark["width"], linestyles=mark["dash"])
    z = mark["values"].reshape(len(mark["y"]), -1)
    method = ax.contourf if mark["filled"] else ax.contour
    contours = method(mark["x"], mark["y"], z, levels=mark["levels"], **common)
    if mark["numbered"]:
        ax.clabel(contours)
    return contours


def _image(ax: Any, mark: Spec, **common: Any) -> Any:
    z = mark["values"].reshape(-1, mark["columns"])
    extent = (*mark["x"], *mark["y"])
    return ax.imshow(z, origin="lower", extent=extent, **_scale(mark), **common)


def _text(ax: Any, mark: Spec, **common: Any) -> Any:
    def place(at: Spec) -> tuple[tuple[float, float], str]:
        return (at["x"], at["y"]), "axes fraction" if at["inAxes"] else "data"

    arrow = mark["arrow"]
    xy, xycoords = place(arrow["to"] if arrow else mark["at"])
    offset = any(mark["offset"])
    xytext, textcoords = (mark["offset"], "offset points") if offset else place(mark["at"])
    if arrow:
        style = "->" if arrow["head"] else "-"
        common["arrowprops"] = {"arrowstyle": style, "color": arrow["color"], "lw": arrow["width"]}
    common.update({k: mark[k] for k in ("color", "size", "ha", "va", "rotation")})
    weight = "bold" if mark["bold"] else "normal"
    return ax.annotate(
        to_mathtext(mark["text"]), xy, xytext, xycoords, textcoords, weight=weight, **common
    )


_DRAWERS = {
    "line": _series,
    "points": _series,
    "band": _band,
    "bars": _bars,
    "segments": _segments,
    "contour": _contour,
    "image": _image,
    "text": _text,
}
