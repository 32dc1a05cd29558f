"""Run a cell's code on a desktop, where matplotlib draws the figures."""

import sys
import tokenize
from base64 import b64decode
from collections.abc import Mapping
from pathlib import Path

from pycore.plotting import pyplot
from pycore.running import display
from pycore.running.errors import report
from pycore.running.source import evaluate, main_namespace


def run_file(path: Path) -> int:
    """Run a file as a page would run it, and return the exit status."""
    with tokenize.open(path) as file:
        source = file.read()
    sys.path.insert(0, str(path.resolve().parent))
    try:
        with main_namespace(str(path)) as namespace:
            namespace["__file__"] = str(path)
            display.show_value(evaluate(source, str(path), namespace))
    except Exception as error:
        told = report(error, [str(path)])
        print(*filter(None, [told["text"], told["hint"]]), sep="\n", file=sys.stderr)
        return 1
    pyplot.show()
    return 0


def unpack(files: Mapping[str, str]) -> None:
    """Write the files that a downloaded program carries in base 64, unless they are there."""
    for name, contents in files.items():
        if not (path := Path(name)).exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(b64decode(contents))


def show_after_each_cell() -> None:
    """In Jupyter, draw what a cell has plotted as soon as it ends."""
    if ipython := sys.modules.get("IPython"):
        ipython.get_ipython().events.register("post_execute", pyplot.show)
