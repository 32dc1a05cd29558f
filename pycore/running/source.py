"""Compile Python so that the value of its last expression can be shown."""

import ast
import linecache
from types import CodeType
from typing import Any, NamedTuple

CELL = "your code"
"""The file name under which the reader's code runs."""

Namespace = dict[str, Any]


class Compiled(NamedTuple):
    """A cell's code, with its last expression apart."""

    statements: CodeType
    last_expression: CodeType | None
    ends_in_print: bool = False

    def run(self, namespace: Namespace) -> object:
        exec(self.statements, namespace)
        return eval(self.last_expression, namespace) if self.last_expression else None


def remember_lines(source: str, filename: str) -> None:
    """Keep *source* where tracebacks look for the lines of *filename*."""
    lines = [line + "\n" for line in source.split("\n")]
    linecache.cache[filename] = (len(source), None, lines, filename)


def compile_python(source: str, filename: str) -> Compiled:
    """Compile *source*, which is plain Python."""
    module = ast.parse(source, filename)
    last = module.body[-1] if module.body else None
    if not isinstance(last, ast.Expr) or is_silenced(last, source.split("\n")):
        return Compiled(compile(module, filename, "exec"), None)
    module.body.pop()
    statements = compile(module, filename, "exec")
    expression = compile(ast.Expression(last.value), filename, "eval")
    is_print = isinstance(last.value, ast.Call) and getattr(last.value.func, "id", "") == "print"
    return Compiled(statements, expression, is_print)


def is_silenced(statement: ast.Expr, lines: list[str]) -> bool:
    """Tell whether a semicolon follows an expression, so that its value is not shown."""
    line = lines[(statement.end_lineno or 1) - 1].encode()  # Columns count UTF-8 bytes.
    return line[statement.end_col_offset :].lstrip().startswith(b";")
