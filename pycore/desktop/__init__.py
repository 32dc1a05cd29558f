"""Run a cell's code on a desktop, where matplotlib draws the figures.

`likelab run` calls run_file. The rest is what downloaded programs and notebooks call.
"""

import builtins
import io
import itertools
import os
import sys
import tokenize
from base64 import b64decode
from collections.abc import Mapping
from contextlib import ExitStack, redirect_stdout
from pathlib import Path
from typing import Any

from pycore import controls
from pycore.plotting import current, pyplot
from pycore.running import figures
from pycore.running.display import display, show_value
from pycore.running.errors import report
from pycore.running.execution import evaluate, get_ipython, main_namespace

__all__ = ["begin_cell", "run_file", "show_after_each_cell", "show_figures", "show_value", "unpack"]

_START = Path.cwd()
_cell = ExitStack()


def run_file(path: Path) -> int:
    """Run a file as a page would run it, and return the exit status."""
    with tokenize.open(path) as file:
        source = file.read()
    sys.path.insert(0, str(path.resolve().parent))
    try:
        with main_namespace(str(path)) as namespace:
            namespace["__file__"] = str(path)
            show_value(evaluate(source, str(path), namespace))
    except Exception as error:
        told = report(error, [str(path)])
        print(*filter(None, [told["text"], told["hint"]]), sep="\n", file=sys.stderr)
        return 1
    show_figures()
    return 0


def unpack(files: Mapping[str, str], folder: str = "") -> None:
    """Write the files that a program carries in base 64, and work in *folder* among them.

    No file is ever replaced. If a different one has such a name, all go into a folder of their own.
    """
    contents = {name: b64decode(text) for name, text in files.items()}
    spare = (_START / f"likelab-files-{number}" for number in itertools.count(1))
    root = next(
        root
        for root in itertools.chain([_START], spare)
        if not any(_is_taken(root / name, data) for name, data in contents.items())
    )
    if root != _START:
        taken = next(name for name, data in contents.items() if _is_taken(_START / name, data))
        print(f"Your {taken} is not the page's, so this runs in {root}.", file=sys.stderr)
    for name, data in contents.items():
        if not (path := root / name).exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
    (root / folder).mkdir(parents=True, exist_ok=True)
    os.chdir(root / folder)
    sys.path.insert(0, os.getcwd())


def _is_taken(path: Path, data: bytes) -> bool:
    """Tell whether something else is in the way of a file with this content."""
    if os.path.lexists(path):
        return not path.is_file() or path.read_bytes() != data
    return any(os.path.lexists(above) and not above.is_dir() for above in path.parents)


def begin_cell(
    *, positions: Mapping[str, controls.Position] | None = None, quiet: bool = False
) -> None:
    """Have the code that follows find its controls at *positions*, or show nothing if *quiet*."""
    _cell.close()
    vars(builtins).setdefault("display", display)
    vars(builtins).setdefault("get_ipython", get_ipython)
    if positions:
        _cell.enter_context(controls.panel(positions, lambda control: None, {}))
    if quiet:
        import matplotlib.pyplot  # noqa: F401  # So that its figures are dropped too.

        _cell.enter_context(redirect_stdout(io.StringIO()))
        _cell.enter_context(figures.discarded())


def show_figures() -> None:
    """Show the open figures, whether plot() or matplotlib itself drew them."""
    if "matplotlib.pyplot" in sys.modules:
        current.handover()
    pyplot.show()


def show_after_each_cell() -> None:
    """In Jupyter, draw what a cell has plotted as soon as it ends."""

    def end_if_failed(result: Any) -> None:
        if result and not result.success:
            _cell.close()  # Or a cell that failed while it was quiet would silence the next.

    if (ipython := sys.modules.get("IPython")) and (shell := ipython.get_ipython()):
        shell.events.register("post_execute", pyplot.show)
        shell.events.register("post_run_cell", end_if_failed)
