"""A figure: panels on a grid."""

from __future__ import annotations

from collections.abc import Iterator
from math import lcm
from typing import Any

from pycore.language import gettext
from pycore.plotting import bars, boxes, fields, histogram, notes, rules, series
from pycore.plotting.artists import Artist, Mark, Spec, Text
from pycore.plotting.columns import column, number, same_length
from pycore.plotting.grid import Cell, read_cell
from pycore.plotting.labels import to_label
from pycore.plotting.panel import Panel, Quota
from pycore.plotting.styles import Options, one_of

LAYOUT_OPTIONS = ("dpi", "layout", "tight_layout", "constrained_layout")


class Axes(Panel):
    """A panel with matplotlib's drawing methods."""

    def __init__(self, figure: Figure, quota: Quota) -> None:
        super().__init__(quota, figure.strict)
        self.figure = figure

    plot = series.plot
    step = series.step
    semilogx = series.semilogx
    semilogy = series.semilogy
    loglog = series.loglog
    scatter = series.scatter
    errorbar = series.errorbar
    stem = series.stem
    fill_between = series.fill_between
    bar = bars.bar
    barh = bars.barh
    hist = histogram.hist
    boxplot = boxes.boxplot
    axhline = rules.axhline
    axvline = rules.axvline
    hlines = rules.hlines
    vlines = rules.vlines
    axhspan = rules.axhspan
    axvspan = rules.axvspan
    text = notes.text
    annotate = notes.annotate
    contour = fields.contour
    contourf = fields.contourf
    clabel = fields.clabel
    imshow = fields.imshow


class AxesArray(list[Any]):
    """A row of panels, or rows of them, indexed like the array that matplotlib returns."""

    def __getitem__(self, index: Any) -> Any:
        if not isinstance(index, tuple):
            found = super().__getitem__(index)
            return AxesArray(found) if isinstance(index, slice) else found
        rows, columns = index
        if isinstance(rows, slice):
            return AxesArray(row[columns] for row in self[rows])
        return self[rows][columns]

    def flatten(self) -> AxesArray:
        return AxesArray(ax for row in self for ax in (row if isinstance(row, list) else [row]))

    ravel = flatten
    flat = property(flatten)

    @property
    def shape(self) -> tuple[int, ...]:
        return (len(self), len(self[0])) if isinstance(self[0], list) else (len(self),)


class Colorbar(Artist):
    def __init__(self, spec: Spec) -> None:
        self._spec = spec

    def set_label(self, label: object) -> None:
        self._spec["label"] = to_label(label)


class Figure(Artist):
    """Panels, each in a cell of some grid, under one title.

    A strict figure follows matplotlib where the built-in calls would differ: it has a legend only
    after legend(), fixing one end of an axis fixes the other too, and stems are all blue.
    """

    def __init__(self, figsize: Any = None, *, strict: bool = False) -> None:
        self.strict = strict
        self._size: list[float] | None = None
        if figsize is not None:
            self.set_size_inches(figsize)
        self.clear()

    def clear(self) -> None:
        self._panels: dict[Cell, Axes] = {}
        self._ratios: dict[str, list[float]] = {}
        self._title = ""
        self._quota = Quota()
        self.current: Axes | None = None

    clf = clear

    @property
    def axes(self) -> list[Axes]:
        return list(self._panels.values())

    def set_size_inches(self, width: Any, height: Any = None) -> None:
        size = column(width if height is None else (width, height), "figsize")
        if len(size) != 2 or not all(0.1 <= side <= 1000 for side in size):
            raise ValueError(
                gettext("figsize must be (width, height) in inches, not {size}", size=tuple(size))
            )
        self._size = list(size)

    def autofmt_xdate(self, bottom: float = 0.2, rotation: float = 30, ha: str = "right") -> None:
        """Turn the labels of every x axis. The page makes room for them."""
        for ax in self.axes:
            ax.xaxis.set_ticks(rotation=rotation)

    def gca(self) -> Axes:
        return self.current or self.add_subplot()

    def add_subplot(
        self, *args: Any, sharex: Any = None, sharey: Any = None, **options: Any
    ) -> Axes:
        """The panel at (rows, columns, index), counted from 1 along the rows."""
        Options("subplot", options).finish()
        cell = read_cell(args or (1, 1, 1))
        if cell not in self._panels:
            for other in self._panels:
                if cell.overlaps(other):
                    raise ValueError(
                        gettext(
                            "subplot{args} would cover a panel that is already there: "
                            "call subplot() before drawing, or figure() to start afresh",
                            args=args or (1, 1, 1),
                        )
                    )
            self._panels[cell] = Axes(self, self._quota)
        self.current = ax = self._panels[cell]
        for name, partner in (("xaxis", sharex), ("yaxis", sharey)):
            if partner is not None:
                getattr(ax, name).scale = getattr(partner, name).scale
        return ax

    def subplots(
        self,
        nrows: int = 1,
        ncols: int = 1,
        *,
        sharex: bool | str = False,
        sharey: bool | str = False,
        squeeze: bool = True,
        **options: Any,
    ) -> Any:
        """A grid of panels: one Axes, a row of them, or rows of them."""
        read_cell((nrows, ncols, 1))  # Refuses a grid that cannot be.
        given = Options("subplots", {**options.pop("gridspec_kw", {}), **options})
        for name, count in (("height_ratios", nrows), ("width_ratios", ncols)):
            ratios = [number(v, name) for v in given.take(name, [1] * count)]
            same_length({name: ratios, gettext("the grid"): range(count)})
            if min(ratios) <= 0:
                raise ValueError(
                    gettext("{name} must be positive, not {ratios}", name=name, ratios=ratios)
                )
            self._ratios[name] = ratios
        given.finish("hspace", "wspace")
        made: dict[tuple[int, int], Axes] = {}
        for i in range(nrows):
            for j in range(ncols):
                made[i, j] = self.add_subplot(
                    nrows,
                    ncols,
                    i * ncols + j + 1,
                    sharex=made.get(_partner(sharex, "sharex", i, j)),
                    sharey=made.get(_partner(sharey, "sharey", i, j)),
                )
        grid = AxesArray(AxesArray(made[i, j] for j in range(ncols)) for i in range(nrows))
        if not squeeze or min(nrows, ncols) > 1:
            return grid
        return grid.flatten() if len(made) > 1 else made[0, 0]

    def suptitle(self, title: object, **options: Any) -> Text:
        Options("suptitle", options).finish("fontsize", "fontweight", "y")
        self._title = to_label(title)
        return Text()

    def tight_layout(self, **options: Any) -> None:
        """Accepted for matplotlib's sake: panels never overlap here."""

    subplots_adjust = tight_layout

    def _colormapped(self, ax: Panel | None) -> Iterator[tuple[Panel, Mark]]:
        for panel in [ax or self.gca(), *reversed(self.axes)]:
            yield from ((panel, m) for m in reversed(panel.marks) if "scale" in m.fields)

    def colorbar(self, mappable: Mark | None = None, ax: Any = None, **options: Any) -> Colorbar:
        """Put a key to the colours of an image, contours or points beside their panel."""
        given = Options("colorbar", options)
        label = to_label(given.take("label"))
        given.finish("shrink", "pad", "fraction", "aspect")
        ax = AxesArray(ax).flatten()[-1] if isinstance(ax, list | tuple) else ax
        for panel, mark in self._colormapped(ax):
            if mappable in (None, mark):
                key = {
                    k: mark.fields.get(k) for k in ("kind", "scale", "levels", "filled", "colors")
                }
                (ax or panel).colorbar_spec = spec = {**key, "label": label}
                return Colorbar(spec)
        raise ValueError(
            gettext("colorbar() must follow imshow, contour, contourf or scatter(c=numbers)")
        )

    def spec(self) -> Spec:
        """The figure as plain data, on the coarsest grid that holds every panel."""
        height = lcm(*(cell.rows for cell in self._panels))
        width = lcm(*(cell.columns for cell in self._panels))
        cells = {cell.box(height, width): ax for cell, ax in self._panels.items()}

        def tracks(name: str, count: int) -> list[float]:
            ratios = self._ratios.get(name, [])
            return ratios if len(ratios) == count else [1] * count

        return {
            "title": self._title,
            "size": self._size,
            "rows": tracks("height_ratios", height),
            "columns": tracks("width_ratios", width),
            "panels": [{"cell": list(cell), **cells[cell].spec()} for cell in sorted(cells)],
        }


def _partner(share: bool | str, name: str, i: int, j: int) -> tuple[int, int]:
    """The place of the panel whose axis the panel at (i, j) shares."""
    partners = {"all": (0, 0), "row": (i, 0), "col": (0, j), "none": (i, j)}
    if not isinstance(share, str):
        share = "all" if share else "none"
    return partners[one_of(share, name, partners)]
