"""Execute a cell's code, which may use IPython's syntax, with the names that need no import."""

import builtins
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from types import ModuleType
from typing import Any

from pycore import prelude
from pycore.running import display
from pycore.running.magics import has_magics
from pycore.running.source import Compiled, Namespace, compile_python, remember_lines

_precompiled: dict[tuple[str, str], Compiled] = {}


def add_prelude(namespace: Namespace) -> Namespace:
    """Give *namespace* the names that need no import, as built-ins that its own names shadow."""
    extras = {name: getattr(prelude, name) for name in prelude.__all__}
    extras["np"] = sys.modules.get("numpy", prelude.np)
    extras["get_ipython"] = get_ipython
    vars(builtins).setdefault("display", display.display)  # As in Jupyter, modules have it too.
    namespace.update(__name__="__main__", __builtins__=vars(builtins) | extras)
    return namespace


@contextmanager
def main_namespace(filename: str, module: ModuleType | None = None) -> Iterator[Namespace]:
    """Provide *module*, or a new one, as ``__main__``, where pickle and doctest look."""
    before = sys.modules["__main__"], sys.argv
    sys.modules["__main__"], sys.argv = module or ModuleType("__main__"), [filename]
    try:
        yield add_prelude(vars(sys.modules["__main__"]))
    finally:
        sys.modules["__main__"], sys.argv = before


def execute(source: str, filename: str) -> Namespace:
    """Run *source* in a fresh namespace, and return that namespace."""
    namespace = add_prelude({})
    evaluate(source, filename, namespace)
    return namespace


def evaluate(source: str, filename: str, namespace: Namespace) -> object:
    """Run *source*, and return its last expression's value unless a semicolon follows it."""
    return compiled(source, filename).run(namespace)


def compiled(source: str, filename: str) -> Compiled:
    """Compile *source*, and keep its lines for tracebacks."""
    remember_lines(source, filename)
    source = as_python(source)
    return _precompiled.get((source, filename)) or compile_python(source, filename)


def precompile(source: str, filename: str) -> None:
    """Compile ahead what will next be evaluated."""
    _precompiled.clear()
    # Code that draws a warning is left out, so that every run of it gives the warning.
    with suppress(Exception), warnings.catch_warnings(action="error"):
        _precompiled[source, filename] = compile_python(source, filename)


def as_python(source: str) -> str:
    """Return *source* as Python, with each line where it was."""
    # A shell that is in use may have been told to show more values than the last.
    if "pycore.notebook.shell" in sys.modules or has_magics(source):
        return str(get_ipython().transform_cell(source))
    return source


def get_ipython() -> Any:
    """Return what runs magics and shell commands. It is loaded on first use."""
    from pycore.notebook.shell import Shell

    return Shell.instance()
