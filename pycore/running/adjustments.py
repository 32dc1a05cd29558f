"""Make Python in a worker behave as it does on a desktop."""

import io
import sys
from importlib.machinery import BuiltinImporter, FrozenImporter, PathFinder

PYODIDES_OWN = ("js", "pyodide_js", "asyncio")  # That asyncio is only a placeholder.

_adjusted: set[str] = set()
_hidden: list[object] = []  # Pyodide's snapshots need these kept alive.


def adjust_interpreter() -> None:
    """Print line by line, and close the import route to JavaScript."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(line_buffering=True)
    sys.meta_path[:] = [BuiltinImporter, FrozenImporter, PathFinder]
    for name in [name for name in sys.modules if name.partition(".")[0] in PYODIDES_OWN]:
        _hidden.append(sys.modules.pop(name))
    sys.dont_write_bytecode = True


def adjust_packages() -> None:
    """Adjust each package that has been imported since the last call."""
    for name, adjust in ADJUSTMENTS.items():
        if name in sys.modules and name not in _adjusted:
            _adjusted.add(name)
            adjust()


def _asyncio() -> None:
    """Let an event loop do without the socket by which other threads would wake it."""
    from asyncio.selector_events import BaseSelectorEventLoop

    for name in ("_make_self_pipe", "_close_self_pipe", "_write_to_self"):
        setattr(BaseSelectorEventLoop, name, lambda loop: None)


def _integers() -> None:
    """Make the reader's integer arrays 64 bits wide."""
    from pycore.running.integers import widen

    widen()


def _pyplot() -> None:
    """Draw one figure now, so that no run pays again for loading the backend and the fonts."""
    pyplot = sys.modules["matplotlib.pyplot"]
    pyplot.plot([0, 1])
    pyplot.savefig(io.BytesIO(), format="png")
    pyplot.close("all")


ADJUSTMENTS = {
    "asyncio": _asyncio,
    "matplotlib.pyplot": _pyplot,
    "numpy": _integers,
    "scipy.stats": _integers,
}
