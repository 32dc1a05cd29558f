"""Tell the user how a build is going."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from time import perf_counter
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console


@cache
def _console() -> "Console":
    from rich.console import Console  # It is slow to import, and Node should start first.

    return Console(markup=False, highlight=False, soft_wrap=True, emoji=False)


def say(text: str, style: str | None = None) -> None:
    _console().print(text, style=style)


@contextmanager
def step(title: str) -> Iterator[Callable[[str], None]]:
    """Show a spinner while a slow step runs, and leave a line that says how long it took.

    Gives a function that changes the spinner's text.
    """
    started = perf_counter()
    with _console().status(title) as status:
        yield status.update
    say(f"  {title} ({perf_counter() - started:.1f} s)", style="dim")


def megabytes(size: float) -> str:
    return f"{size / 1e6:.1f} MB"
