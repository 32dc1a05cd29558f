"""Tell the user how a build is going."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from time import perf_counter
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from rich.console import Console

T = TypeVar("T")

SECONDS_BETWEEN_LINES = 10


@cache
def _console() -> "Console":
    from rich.console import Console  # It is slow to import, and Node should start first.

    return Console(markup=False, highlight=False, soft_wrap=True, emoji=False)


def say(text: str, style: str | None = None) -> None:
    _console().print(text, style=style)


@contextmanager
def step(title: str) -> Iterator[Callable[[str], None]]:
    """Show a spinner while a slow step runs, and leave a line that says how long it took.

    Gives a function that changes the spinner's text. A log has no spinner, and gets that text
    as a line from time to time.
    """
    started = last_line = perf_counter()

    def update(text: str) -> None:
        nonlocal last_line
        status.update(text)
        if not _console().is_terminal and perf_counter() - last_line > SECONDS_BETWEEN_LINES:
            last_line = perf_counter()
            say(f"  {text}", style="dim")

    with _console().status(title) as status:
        yield update
    say(f"  {title} ({perf_counter() - started:.1f} s)", style="dim")


def progress(title: str, items: Sequence[T]) -> Iterator[T]:
    """Yield *items*. Once that has taken a second, show it as a step."""
    started, done = perf_counter(), 0
    while done < len(items) and perf_counter() - started < 1:
        yield items[done]
        done += 1
    if done < len(items):
        with step(title) as show:
            for at in range(done, len(items)):
                show(f"{title}: {at} of {len(items)}")
                yield items[at]


def megabytes(size: float) -> str:
    return f"{size / 1e6:.1f} MB"
