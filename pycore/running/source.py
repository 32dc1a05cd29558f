"""Execute source text in a namespace of its own."""

import ast
import builtins
import linecache
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import Any

CELL = "your code"
"""The file name under which the reader's code runs."""

Namespace = dict[str, Any]

adapters: list[Callable[[str, ast.Module, Namespace], None]] = []
"""Each is given a program's text, tree and namespace before it runs, and may alter the last two."""


def furnish(namespace: Namespace) -> Namespace:
    """Give *namespace* the names that need no import, as built-ins that its own names shadow."""
    from pycore import prelude

    extras = {name: getattr(prelude, name) for name in prelude.__all__}
    extras["np"] = sys.modules.get("numpy", prelude.np)
    namespace.update(__name__="__main__", __builtins__=vars(builtins) | extras)
    return namespace


@contextmanager
def main_namespace(filename: str) -> Iterator[Namespace]:
    """Provide a fresh namespace as the module ``__main__``, where pickle and doctest look."""
    before = sys.modules["__main__"], sys.argv
    sys.modules["__main__"], sys.argv = ModuleType("__main__"), [filename]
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
    lines = source.split("\n")
    linecache.cache[filename] = (len(source), None, [line + "\n" for line in lines], filename)
    module = ast.parse(source, filename)
    for adapt in adapters:
        adapt(source, module, namespace)
    last = module.body[-1] if module.body else None
    if not isinstance(last, ast.Expr) or _is_silenced(last, lines):
        exec(compile(module, filename, "exec"), namespace)
        return None
    module.body.pop()
    statements = compile(module, filename, "exec")
    expression = compile(ast.Expression(last.value), filename, "eval")
    exec(statements, namespace)
    return eval(expression, namespace)


def _is_silenced(statement: ast.Expr, lines: list[str]) -> bool:
    line = lines[(statement.end_lineno or 1) - 1].encode()  # Columns count UTF-8 bytes.
    return line[statement.end_col_offset :].lstrip().startswith(b";")
