"""Execute source text in a namespace of its own."""

import ast
import builtins
import linecache
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from types import CodeType, ModuleType
from typing import Any, NamedTuple

from pycore.running import display, magics

CELL = "your code"
"""The file name under which the reader's code runs."""

Namespace = dict[str, Any]


class Program(NamedTuple):
    statements: CodeType
    last_expression: CodeType | None
    ends_in_print: bool = False

    def run(self, namespace: Namespace) -> object:
        exec(self.statements, namespace)
        return eval(self.last_expression, namespace) if self.last_expression else None


_precompiled: dict[tuple[str, str], Program] = {}


def furnish(namespace: Namespace) -> Namespace:
    """Give *namespace* the names that need no import, as built-ins that its own names shadow."""
    from pycore import prelude

    extras = {name: getattr(prelude, name) for name in prelude.__all__}
    extras["np"] = sys.modules.get("numpy", prelude.np)
    extras["get_ipython"] = magics.get_ipython
    vars(builtins).setdefault("display", display.display)  # As in Jupyter, modules have it too.
    namespace.update(__name__="__main__", __builtins__=vars(builtins) | extras)
    return namespace


@contextmanager
def main_namespace(filename: str, module: ModuleType | None = None) -> Iterator[Namespace]:
    """Provide *module*, or a new one, as ``__main__``, where pickle and doctest look."""
    before = sys.modules["__main__"], sys.argv
    sys.modules["__main__"], sys.argv = module or ModuleType("__main__"), [filename]
    try:
        yield furnish(vars(sys.modules["__main__"]))
    finally:
        sys.modules["__main__"], sys.argv = before


def execute(source: str, filename: str) -> Namespace:
    """Run *source* in a fresh namespace, and return that namespace."""
    namespace = furnish({})
    evaluate(source, filename, namespace)
    return namespace


def evaluate(source: str, filename: str, namespace: Namespace) -> object:
    """Run *source*, and return its last expression's value unless a semicolon follows it."""
    return compiled(source, filename).run(namespace)


def compiled(source: str, filename: str) -> Program:
    """Compile *source*, and keep its lines for tracebacks."""
    remember_lines(source, filename)
    source = magics.as_python(source)
    return _precompiled.get((source, filename)) or _compile(source, filename)


def remember_lines(source: str, filename: str) -> None:
    lines = [line + "\n" for line in source.split("\n")]
    linecache.cache[filename] = (len(source), None, lines, filename)


def precompile(source: str, filename: str) -> None:
    """Compile ahead what will next be evaluated."""
    _precompiled.clear()
    # Code that draws a warning is left out, so that every run of it gives the warning.
    with suppress(Exception), warnings.catch_warnings(action="error"):
        _precompiled[source, filename] = _compile(source, filename)


def _compile(source: str, filename: str) -> Program:
    module = ast.parse(source, filename)
    last = module.body[-1] if module.body else None
    if not isinstance(last, ast.Expr) or is_silenced(last, source.split("\n")):
        return Program(compile(module, filename, "exec"), None)
    module.body.pop()
    statements = compile(module, filename, "exec")
    expression = compile(ast.Expression(last.value), filename, "eval")
    is_print = isinstance(last.value, ast.Call) and getattr(last.value.func, "id", "") == "print"
    return Program(statements, expression, is_print)


def is_silenced(statement: ast.Expr, lines: list[str]) -> bool:
    """Tell whether a semicolon follows an expression, so that its value is not shown."""
    line = lines[(statement.end_lineno or 1) - 1].encode()  # Columns count UTF-8 bytes.
    return line[statement.end_col_offset :].lstrip().startswith(b";")
