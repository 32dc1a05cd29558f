"""The pylab-style functions, which act on the current figure and its current panel."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

from pycore.language import gettext
from pycore.plotting.artists import Mark, Text, UnprintedTuple, missing
from pycore.plotting.current import handover, recorder
from pycore.plotting.figure import LAYOUT_OPTIONS, Axes, Colorbar, Figure
from pycore.plotting.styles import Options

__all__ = [
    "annotate",
    "axhline",
    "axhspan",
    "axis",
    "axvline",
    "axvspan",
    "bar",
    "barh",
    "boxplot",
    "clabel",
    "clf",
    "close",
    "colorbar",
    "contour",
    "contourf",
    "errorbar",
    "figure",
    "fill_between",
    "gca",
    "gcf",
    "grid",
    "hist",
    "hlines",
    "imshow",
    "legend",
    "loglog",
    "margins",
    "plot",
    "sca",
    "scatter",
    "semilogx",
    "semilogy",
    "show",
    "stem",
    "step",
    "subplot",
    "subplots",
    "subplots_adjust",
    "suptitle",
    "text",
    "tick_params",
    "tight_layout",
    "title",
    "vlines",
    "xlabel",
    "xlim",
    "xscale",
    "xticks",
    "ylabel",
    "ylim",
    "yscale",
    "yticks",
]

_P = ParamSpec("_P")
_R = TypeVar("_R")


def _shared(function: Callable[_P, _R]) -> Callable[_P, _R]:
    """Let a function act on the real matplotlib's figures too, where that is in use."""

    @wraps(function)
    def shared(*args: _P.args, **options: _P.kwargs) -> _R:
        if route := handover():
            return route.call(function, function.__name__, *args, **options)  # type: ignore[no-any-return]
        return function(*args, **options)

    return shared


@_shared
def figure(num: int | str | Figure | None = None, figsize: Any = None, **options: Any) -> Figure:
    """Start a figure of (width, height) inches, or go back to the one numbered num."""
    Options("figure", options).finish(*LAYOUT_OPTIONS)
    if isinstance(num, Figure):
        if num not in recorder().figures.values():
            raise ValueError(
                gettext("that figure has been shown or closed: start another with figure()")
            )
        recorder().current = num
        return num
    return recorder().open(num, figsize)


@_shared
def gcf() -> Figure:
    """The current figure."""
    return recorder().current or recorder().open()


@_shared
def gca() -> Axes:
    """The current panel."""
    return gcf().gca()


@_shared
def sca(ax: Axes) -> None:
    """Make ax the current panel."""
    figure(ax.figure).current = ax


@_shared
def subplot(*args: Any, **options: Any) -> Axes:
    """Draw from now on in the panel (rows, columns, index), counted from 1 along the rows."""
    return gcf().add_subplot(*args, **options)


@_shared
def subplots(nrows: int = 1, ncols: int = 1, *, figsize: Any = None, **options: Any) -> Any:
    """Start a figure with a grid of panels, and return (figure, panels)."""
    made = figure(figsize=figsize)
    grid = {name: value for name, value in options.items() if name not in LAYOUT_OPTIONS}
    return UnprintedTuple((made, made.subplots(nrows, ncols, **grid)))


@_shared
def suptitle(title: object, **options: Any) -> Text:
    """Put a title above all the panels."""
    return gcf().suptitle(title, **options)


@_shared
def colorbar(mappable: Mark | None = None, ax: Any = None, **options: Any) -> Colorbar:
    """Add a key to the colours of the last image, contours or points."""
    return gcf().colorbar(mappable, ax, **options)


@_shared
def tight_layout(**options: Any) -> None:
    """Accepted for matplotlib's sake: panels never overlap here."""


@_shared
def subplots_adjust(**options: Any) -> None:
    """Accepted for matplotlib's sake: the page spaces the panels."""


@_shared
def clf() -> None:
    """Empty the current figure."""
    gcf().clear()


@_shared
def close(fig: int | str | Figure | None = None) -> None:
    """Drop the current figure, the one given, or "all", without showing it."""
    if fig == "all":
        recorder().close_all()
    elif fig is None:
        recorder().close(recorder().current)
    else:
        recorder().close(fig if isinstance(fig, Figure) else recorder().figures.get(fig))


def show(block: bool | None = None) -> None:
    """Show the open figures now. The next call starts a new one."""
    recorder().show()


def _on_current(method: Callable[Concatenate[Axes, _P], _R]) -> Callable[_P, _R]:
    def function(*args: _P.args, **options: _P.kwargs) -> _R:
        return method(gca(), *args, **options)

    function.__name__ = function.__qualname__ = method.__name__.removeprefix("set_")
    function.__doc__ = method.__doc__
    # Bound to a stand-in, so that help() and inspect.signature() leave out the panel.
    function.__wrapped__ = method.__get__(Axes)  # type: ignore[attr-defined]
    return _shared(function)


plot = _on_current(Axes.plot)
step = _on_current(Axes.step)
semilogx = _on_current(Axes.semilogx)
semilogy = _on_current(Axes.semilogy)
loglog = _on_current(Axes.loglog)
scatter = _on_current(Axes.scatter)
errorbar = _on_current(Axes.errorbar)
stem = _on_current(Axes.stem)
fill_between = _on_current(Axes.fill_between)
bar = _on_current(Axes.bar)
barh = _on_current(Axes.barh)
hist = _on_current(Axes.hist)
boxplot = _on_current(Axes.boxplot)
axhline = _on_current(Axes.axhline)
axvline = _on_current(Axes.axvline)
hlines = _on_current(Axes.hlines)
vlines = _on_current(Axes.vlines)
axhspan = _on_current(Axes.axhspan)
axvspan = _on_current(Axes.axvspan)
text = _on_current(Axes.text)
annotate = _on_current(Axes.annotate)
contour = _on_current(Axes.contour)
contourf = _on_current(Axes.contourf)
clabel = _on_current(Axes.clabel)
imshow = _on_current(Axes.imshow)
axis = _on_current(Axes.axis)
grid = _on_current(Axes.grid)
legend = _on_current(Axes.legend)
margins = _on_current(Axes.margins)
tick_params = _on_current(Axes.tick_params)
title = _on_current(Axes.set_title)
xlabel = _on_current(Axes.set_xlabel)
ylabel = _on_current(Axes.set_ylabel)
xlim = _on_current(Axes.set_xlim)
ylim = _on_current(Axes.set_ylim)
xscale = _on_current(Axes.set_xscale)
yscale = _on_current(Axes.set_yscale)
xticks = _on_current(Axes.set_xticks)
yticks = _on_current(Axes.set_yticks)


def __getattr__(name: str) -> Any:
    raise missing("pyplot", name)
