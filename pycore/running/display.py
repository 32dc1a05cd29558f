"""Show a cell's last value, and the figures of the real matplotlib."""

import io
import sys
from binascii import b2a_base64
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from pycore import plotting
from pycore.running.replay import replaced

Emit = Callable[[dict[str, Any]], None]

LONGEST_REPR = 20_000
MOST_ROWS = 30
MOST_COLUMNS = 30


def show_value(value: Any, emit: Emit) -> None:
    """Show *value* as a notebook would, but say nothing of what a plotting call returned."""
    if value is None or plotting.is_artist(value) or _is_matplotlibs(value):
        return
    pandas = sys.modules.get("pandas")
    if pandas and isinstance(value, pandas.DataFrame):
        emit(_table(value))
        return
    text = repr(value)
    if len(text) > LONGEST_REPR:
        text = f"{text[:LONGEST_REPR]}… ({len(text):,} characters; print() shows them all)"
    print(text)


@contextmanager
def matplotlib_shown(emit: Emit) -> Iterator[None]:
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
    for number in pyplot.get_fignums():
        figure, png = pyplot.figure(number), io.BytesIO()
        pyplot.close(figure)
        figure.savefig(png, format="png", dpi=200, bbox_inches="tight")
        data = png.getvalue()
        width, height = (int.from_bytes(data[at : at + 4]) // 2 for at in (16, 20))
        labels = [
            label
            for axes in figure.axes
            for label in (axes.get_title(), axes.get_ylabel(), axes.get_xlabel())
            if label
        ]
        emit(
            {
                "type": "image",
                "png": b2a_base64(data, newline=False).decode(),
                "width": width,
                "height": height,
                "alt": ", ".join(["A matplotlib figure", *labels]),
            }
        )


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


def _table(frame: Any) -> dict[str, Any]:
    shown = frame.iloc[:MOST_ROWS, :MOST_COLUMNS]
    columns = [shown.iloc[:, at].to_string(index=False) for at in range(shown.shape[1])]
    cells = [[cell.strip() for cell in column.split("\n")[-len(shown) :]] for column in columns]
    caption = f"{frame.shape[0]:,} rows × {frame.shape[1]:,} columns"
    if shown.shape != frame.shape:
        caption += f"; the first {shown.shape[0]} × {shown.shape[1]} are shown"
    return {
        "type": "table",
        "head": [str(shown.index.name or "row"), *map(str, shown.columns)],
        "rows": [[str(label), *row] for label, *row in zip(shown.index, *cells, strict=False)],
        "caption": caption,
    }
