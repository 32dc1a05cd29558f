"""Show a run's figures, whether pycore or the real matplotlib draws them."""

import sys
from binascii import b2a_base64
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from pycore import plotting
from pycore.language import gettext
from pycore.plotting import pyplot
from pycore.plotting.artists import unwrapped
from pycore.plotting.current import recorder
from pycore.plotting.figure import Figure
from pycore.running.patching import replaced
from pycore.running.protocol import Emit, Image


@contextmanager
def shown(emit: Emit) -> Iterator[None]:
    """Show the figures that a block draws, at each show() and at its end."""
    with _recording(
        lambda spec: emit({"type": "figure", "spec": spec}), lambda plt: _show_figures(plt, emit)
    ):
        yield


@contextmanager
def discarded() -> Iterator[None]:
    """Drop the figures that a block draws."""
    with _recording(lambda spec: None, lambda plt: plt.close("all")):
        yield


def show_open(*_: object, **__: object) -> None:
    """Show the figures that have been drawn so far. This is also the real matplotlib's show()."""
    pyplot.show()


def show_figure(value: Any, emit: Emit) -> bool:
    """Show *value* as it now is, if it is a figure, and return whether it is one."""
    if isinstance(value, Figure):
        emit({"type": "figure", "spec": unwrapped(value).spec()})
    elif _is_matplotlib_figure(value):
        emit(_image_of(value))
    else:
        return False
    return True


def is_open(value: Any) -> bool:
    """Return whether *value* is a figure that will be shown when the cell ends."""
    if _is_matplotlib_figure(value):
        manager = value.canvas.manager
        return manager in sys.modules["matplotlib._pylab_helpers"].Gcf.figs.values()
    return any(value == figure for figure in recorder().figures.values())


def is_drawing(value: Any) -> bool:
    """Return whether *value* is what a plotting call returns."""
    return plotting.is_artist(value) or _is_matplotlibs(value)


@contextmanager
def _recording(on_spec: Callable[[Any], None], on_pyplot: Callable[[Any], None]) -> Iterator[None]:
    """At each show(), pass on each of pycore's figures, or the real pyplot if it has any."""
    with ExitStack() as stack:
        opened = stack.enter_context(plotting.recording(on_spec))
        if plotting.has_matplotlib():
            plt = sys.modules["matplotlib.pyplot"]
            opened.share(plt, lambda: on_pyplot(plt))
            stack.enter_context(replaced(plt, "show", show_open))
        yield


def _show_figures(pyplot: Any, emit: Emit) -> None:
    from pycore.running import animations

    for number in pyplot.get_fignums():
        figure = pyplot.figure(number)
        pyplot.close(figure)
        played = animations.events_for(figure)
        if played is None:
            emit(_image_of(figure))
        for event in played or ():
            emit(event)


def _image_of(figure: Any) -> Image:
    from pycore.running.png import png_of

    data, width, height = png_of(figure, dpi=200)
    labels = [
        label
        for axes in figure.axes
        for label in (axes.get_title(), axes.get_ylabel(), axes.get_xlabel())
        if label
    ]
    return {
        "type": "image",
        "png": b2a_base64(data, newline=False).decode(),
        "width": width // 2,
        "height": height // 2,
        "alt": ", ".join([gettext("A matplotlib figure"), *labels]),
    }


def _is_matplotlib_figure(value: Any) -> bool:
    module = sys.modules.get("matplotlib.figure")
    return module is not None and isinstance(value, module.Figure)


def _is_matplotlibs(value: Any, depth: int = 2) -> bool:
    kind = type(value)
    if kind.__module__.startswith(("matplotlib.", "mpl_toolkits.")):
        return hasattr(value, "remove")
    if depth and "matplotlib.artist" in sys.modules:
        if kind.__name__ == "ndarray" and value.dtype == object:
            return any(_is_matplotlibs(item, 0) for item in value.flat[:3])
        if kind is dict and "medians" in value:  # The parts of a box plot.
            return _is_matplotlibs(value["medians"], depth - 1)
        if kind in (list, tuple):
            return any(_is_matplotlibs(item, depth - 1) for item in value[:3])
    return False
