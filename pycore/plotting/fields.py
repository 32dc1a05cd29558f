"""Functions of two variables: contours and images."""

from __future__ import annotations

from array import array
from itertools import pairwise
from math import ceil, copysign, floor, log10
from typing import Any

from pycore.language import gettext
from pycore.plotting.artists import Mark
from pycore.plotting.columns import (
    Column,
    all_finite,
    column,
    extent,
    indices,
    is_scalar,
    is_table,
    listed,
    number,
    same_length,
    table,
)
from pycore.plotting.panel import Panel
from pycore.plotting.shapes import color_scale
from pycore.plotting.styles import Options, to_colors, to_dash

MAX_LEVELS = 256
_ROUND_STEPS = (1, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10)


def round_levels(low: float, high: float, count: int) -> list[float]:
    """About count round numbers that take in low and high: the ones that matplotlib picks."""
    size = max(abs(low), abs(high))
    if high - low <= size * 1e-14 or size < 1e-290:
        pad = 1e-13 * (size if size >= 1e-290 else 1)
        low, high = low - pad, high + pad
    rough = high / (count + 1) - low / (count + 1)
    unit = 10.0 ** floor(log10(rough))
    step = next((s * unit for s in _ROUND_STEPS if s * unit >= rough), 10 * unit)
    # A narrow range far from zero is counted from a power of ten.
    middle = low / 2 + high / 2
    far = abs(middle) >= 100 * (high - low)
    origin = copysign(10.0 ** floor(log10(abs(middle))), middle) if far else 0
    first, last = floor((low - origin) / step + 1e-10), ceil((high - origin) / step - 1e-10)
    return sorted({float(f"{origin + k * step:.15g}") for k in range(first, last + 1)})


def _levels(z: Column, wanted: Any, filled: bool) -> Column:
    if is_scalar(wanted):
        if not hasattr(wanted, "__index__") or not 1 <= wanted <= MAX_LEVELS:
            raise ValueError(
                gettext(
                    "levels must be a list of heights or a count up to {limit}, not {wanted!r}",
                    limit=MAX_LEVELS,
                    wanted=wanted,
                )
            )
        low, high = extent(z) or (0, 1)
        return array("d", round_levels(low, high, int(wanted)))
    levels = column(wanted, "levels")
    if not 1 + filled <= len(levels) <= MAX_LEVELS:
        raise ValueError(
            gettext(
                "levels must hold {least} to {limit} heights, not {count}",
                least=1 + filled,
                limit=MAX_LEVELS,
                count=len(levels),
            )
        )
    if not all_finite(levels) or any(a >= b for a, b in pairwise(levels)):
        raise ValueError(gettext("levels must be finite and increasing: try sorted(levels)"))
    return levels


def _grid(*args: Any) -> tuple[Column, Column, Column]:
    """(xs, ys, z) with a row of z for each y, from z, or from x, y and z."""
    z, rows, width = table(args[-1], "z")
    if rows < 2 or width < 2:
        raise ValueError(
            gettext(
                "z must have at least 2 rows and 2 columns, not {rows} and {width}",
                rows=rows,
                width=width,
            )
        )
    if len(args) == 1:
        return indices(width), indices(rows), z
    x, y = listed(args[0], "x"), listed(args[1], "y")
    if is_table(x) or is_table(y):
        xs, ys, z = _from_mesh(x, y, z, [rows, width])
    else:
        xs, ys = column(x, "x"), column(y, "y")
        same_length({"x": xs, "z[0]": range(width)})
        same_length({"y": ys, "z": range(rows)})
    for name, values in (("x", xs), ("y", ys)):
        steps = [b - a for a, b in pairwise(values)]
        if not all_finite(values) or not (min(steps) > 0 or max(steps) < 0):
            raise ValueError(
                gettext("{name} must be finite, and either increasing or decreasing", name=name)
            )
    return xs, ys, z


def _from_mesh(x: Any, y: Any, z: Column, shape: list[int]) -> tuple[Column, Column, Column]:
    """(xs, ys, z) from tables of x and y, whichever way round they are."""
    (xx, *x_shape), (yy, *y_shape) = table(x, "x"), table(y, "y")
    if not x_shape == y_shape == shape:
        raise ValueError(
            gettext(
                "x, y and z must have one shape, not {x_shape}, {y_shape} and {shape}",
                x_shape=x_shape,
                y_shape=y_shape,
                shape=shape,
            )
        )
    width = shape[1]
    if _rows_alike(xx, width) and _columns_alike(yy, width):
        return xx[:width], yy[::width], z
    if _columns_alike(xx, width) and _rows_alike(yy, width):
        transposed = array("d")
        for j in range(width):
            transposed += z[j::width]
        return xx[::width], yy[:width], transposed
    raise ValueError(gettext("x and y must form a rectangular grid, as meshgrid or mgrid makes"))


def _rows_alike(cells: Column, width: int) -> bool:
    return cells[width:].tobytes() == cells[:-width].tobytes()


def _columns_alike(cells: Column, width: int) -> bool:
    return all(
        cells[i : i + width].tobytes() == cells[i : i + 1].tobytes() * width
        for i in range(0, len(cells), width)
    )


def _contours(ax: Panel, args: tuple[Any, ...], options: Options, filled: bool) -> Mark:
    if not 1 <= len(args) <= 4:
        raise TypeError(
            gettext("{call}() takes z or x, y, z, and then perhaps the levels", call=options.call)
        )
    wanted = options.take("levels", 7)
    if len(args) % 2 == 0:
        args, wanted = args[:-1], args[-1]
    xs, ys, z = _grid(*args)
    levels = _levels(z, wanted, filled)
    colors = options.take("color")
    if colors is not None and options.take("cmap") is not None:
        raise TypeError(gettext("{call}() takes colors= or cmap=, but not both", call=options.call))
    fields = {
        "kind": "contour",
        "x": xs,
        "y": ys,
        "values": z,
        "levels": list(levels),
        "filled": filled,
        "scale": color_scale(levels, options),
        "colors": None if colors is None else to_colors(colors),
        "numbered": False,
        "nameable": False,
    }
    if not filled:
        dash = options.take("linestyle")
        fields.update(width=options.size("linewidth", 1.25), dash=dash and to_dash(dash))
    mark = Mark(fields, [(xs, None), (None, ys)], ([xs[0], xs[-1]], [ys[0], ys[-1]]))
    return ax.add(mark, options, zorder=1 if filled else 2)


def contour(ax: Panel, /, *args: Any, **options: Any) -> Mark:
    """Draw lines of equal height: contour(z) or contour(xs, ys, z), with a row for each y."""
    return _contours(ax, args, Options("contour", options), filled=False)


def contourf(ax: Panel, /, *args: Any, **options: Any) -> Mark:
    """Fill between lines of equal height: contourf(z) or contourf(xs, ys, z)."""
    return _contours(ax, args, Options("contourf", options), filled=True)


def clabel(ax: Panel, /, contours: Mark, **options: Any) -> None:
    """Write its height on each line of what contour() returned."""
    Options("clabel", options).finish("inline", "fontsize")
    if contours not in ax.marks or contours.fields["kind"] != "contour":
        raise TypeError(gettext("clabel() takes what contour() returned"))
    contours.fields["numbered"] = True


def imshow(ax: Panel, /, z: Any, cmap: str | None = None, **options: Any) -> Mark:
    """Show a table as coloured cells, with its first row at the top unless origin="lower"."""
    given = Options("imshow", {"cmap": cmap, **options})
    values, rows, width = table(z, "z")
    if not values:
        raise ValueError(gettext("the image has no values"))
    given.choice("interpolation", "nearest", "none")
    upper = given.choice("origin", "upper", "lower") == "upper"
    default = (-0.5, width - 0.5, *((rows - 0.5, -0.5) if upper else (-0.5, rows - 0.5)))
    sides = [number(side, "extent") for side in given.take("extent", default)]
    if len(sides) != 4 or sides[0] == sides[1] or sides[2] == sides[3]:
        raise ValueError(
            gettext(
                "extent must be (left, right, bottom, top) of some area, not {sides}", sides=sides
            )
        )
    left, right, bottom, top = sides
    # Each runs from the outer edge of the first cell to the outer edge of the last.
    xs, ys = array("d", [left, right]), array("d", [top, bottom] if upper else [bottom, top])
    fields = {
        "kind": "image",
        "x": xs,
        "y": ys,
        "values": values,
        "columns": width,
        "scale": color_scale(values, given),
        "nameable": False,
    }
    aspect = given.take("aspect", "equal")
    mark = ax.add(Mark(fields, [(xs, ys)], (xs, ys)), given, zorder=0)
    ax.set_aspect(aspect)
    ax.xaxis.scale.inverted, ax.yaxis.scale.inverted = left > right, bottom > top
    return mark
