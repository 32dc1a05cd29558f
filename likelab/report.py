"""Tell the user how a build is going."""

from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter

from rich.console import Console
from rich.status import Status

console = Console(markup=False, highlight=False, soft_wrap=True, emoji=False)


@contextmanager
def step(title: str) -> Iterator[Status]:
    """Show a spinner while a slow step runs, and leave a line that says how long it took."""
    started = perf_counter()
    with console.status(title) as status:
        yield status
    console.print(f"  {title} ({perf_counter() - started:.1f} s)", style="dim")


def megabytes(size: float) -> str:
    return f"{size / 1e6:.1f} MB"
