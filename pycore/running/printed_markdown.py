"""Show what a cell prints as Markdown, which Quarto calls "output: asis"."""

import io
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout

from pycore.running.protocol import Emit, Event


@contextmanager
def shown(emit: Emit) -> Iterator[Emit]:
    """Give an *emit* that first shows the text printed so far, and so keeps the order."""
    printed = io.StringIO()

    def show_printed() -> None:
        if source := printed.getvalue():
            printed.seek(0)
            printed.truncate()
            emit({"type": "rich", "format": "markdown", "source": source})

    def emit_in_order(event: Event) -> None:
        show_printed()
        emit(event)

    try:
        with redirect_stdout(printed):
            yield emit_in_order
    finally:
        show_printed()
