"""Show a run's figures, whether pycore or the real matplotlib draws them."""

import io
import sys
from binascii import b2a_base64
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from pycore import plotting
from pycore.plotting import pyplot
from pycore.plotting.current import desk
from pycore.plotting.figure import Figure
from pycore.running.replay import replaced

Emit = Callable[[dict[str, Any]], None]


@contextmanager
def shown(emit: Emit) -> Iterator[None]:
    """Show the figures that a block draws, at each show() and at its end."""
    with (
        _matplotlib_shown(emit),
        plotting.recording(lambda spec: emit({"type": "figure", "spec": spec})),
    ):
        yield


def show_open() -> None:
    """Show the figures that have been drawn so far."""
    pyplot.show()
    if "matplotlib.pyplot" in sys.modules:
        sys.modules["matplotlib.pyplot"].show()


def show_figure(value: Any, emit: Emit) -> bool:
    """Show *value* as it now is, if it is a figure, and return whether it is one."""
    if isinstance(value, Figure):
        emit({"type": "figure", "spec": value.spec()})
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
    return any(value is figure for figure in desk().figures.values())


def is_drawing(value: Any) -> bool:
    """Return whether *value* is what a plotting call returns."""
    return plotting.is_artist(value) or _is_matplotlibs(value)


@contextmanager
def _matplotlib_shown(emit: Emit) -> Iterator[None]:
    """Where the real matplotlib is in use, show its figures at show() and at the end."""
    if "matplotlib._pylab_helpers" not in sys.modules or "matplotlib.pyplot" not in sys.modules:
        yield
        return
    pyplot = sys.modules["matplotlib.pyplot"]
    try:
        with replaced(pyplot, "show", lambda *_, **__: _show_figures(pyplot, emit)):
            yield
    finally:
        _show_figures(pyplot, emit)


def _show_figures(pyplot: Any, emit: Emit) -> None:
    from pycore.running import animations

    for number in pyplot.get_fignums():
        figure = pyplot.figure(number)
        pyplot.close(figure)
        played = animations.events_for(figure)
        for event in [_image_of(figure)] if played is None else played:
            emit(event)


def _image_of(figure: Any) -> dict[str, Any]:
    png = io.BytesIO()
    figure.savefig(png, format="png", dpi=200, bbox_inches="tight")
    data = png.getvalue()
    width, height = (int.from_bytes(data[at : at + 4]) // 2 for at in (16, 20))
    labels = [
        label
        for axes in figure.axes
        for label in (axes.get_title(), axes.get_ylabel(), axes.get_xlabel())
        if label
    ]
    return {
        "type": "image",
        "png": b2a_base64(data, newline=False).decode(),
        "width": width,
        "height": height,
        "alt": ", ".join(["A matplotlib figure", *labels]),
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
        if kind in (list, tuple):
            return any(_is_matplotlibs(item, depth - 1) for item in value[:3])
    return False
