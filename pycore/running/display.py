"""Show values as Jupyter does: in the richest form that they offer, or else as text."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from pycore.language import gettext, ngettext
from pycore.running import figures
from pycore.running.mime import METHODS, Bundle
from pycore.running.protocol import Emit, Event

LONGEST_REPR = 20_000

HOOKS = ["_ipython_display_", "_repr_mimebundle_", *METHODS.values()]

plain_types = {bool, int, float, str}
"""IPython prints these as Python does, so they need not load it."""


class Screen(NamedTuple):
    emit: Emit
    is_notebook: bool


screens: list[Screen] = []
"""The last is where values go. With none, as on a desktop, they are printed."""


@contextmanager
def shown(receive: Emit, *, is_notebook: bool = False) -> Iterator[None]:
    """Pass what a block displays to *receive*. In a notebook, text is as IPython writes it."""
    screens.append(Screen(receive, is_notebook))
    try:
        yield
    finally:
        screens.pop()


def display(*values: object, **options: Any) -> None:
    """Show tables, formulas, pictures and other values, in order with the printed text."""
    if options:
        from IPython.display import display as display_with_options

        return display_with_options(*values, **options)  # type: ignore[no-any-return]
    for value in values:
        publish(*bundle_of(value))
    return None


def emit(event: Event) -> None:
    """Send an event to the page, if there is one."""
    if screens:
        screens[-1].emit(event)


def show_value(value: object) -> None:
    """Show a cell's last value, but say nothing of what a plotting call returned."""
    if value is None:
        return
    if not figures.is_drawing(value):
        display(value)
    elif not figures.is_open(value):
        figures.show_figure(value, emit)


def show_plotly(*figure: object, **options: object) -> None:
    """Take the place of plotly.io.show, which needs Jupyter and a script that we do not run."""
    emit({"type": "note", "text": gettext("Plotly's figures cannot be drawn here.")})


def bundle_of(value: object) -> tuple[Bundle, Bundle]:
    """Return the best form of *value*, and its metadata. A value that shows itself has none."""
    if screens and figures.show_figure(value, emit):
        return {}, {}
    is_hooked = sys.displayhook is not sys.__displayhook__  # As by SymPy's init_printing.
    if screens and (is_hooked or any(hasattr(type(value), hook) for hook in HOOKS)):
        from pycore.running import rich

        if found := rich.bundle_of(value):
            return found
    return {"text/plain": as_text(value)}, {}


def publish(data: Bundle, metadata: Bundle) -> None:
    """Show the best of the forms in *data*."""
    if screens and data.keys() - {"text/plain"}:
        from pycore.running import rich

        if event := rich.event_for(data, metadata):
            emit(event)
            return
    if "text/plain" in data:
        text = data["text/plain"]
        if len(text) > LONGEST_REPR:
            note = ngettext(
                "{n:,} character; print() shows it",
                "{n:,} characters; print() shows them all",
                len(text),
            )
            text = f"{text[:LONGEST_REPR]}… ({note})"
        print(text)


def as_text(value: object) -> str:
    """Return the repr of *value*, or what IPython would write in its place."""
    if not screens or type(value) in plain_types:
        return repr(value)
    if screens[-1].is_notebook or hasattr(type(value), "_repr_pretty_"):
        from IPython.lib.pretty import pretty

        return str(pretty(value))
    return repr(value)
