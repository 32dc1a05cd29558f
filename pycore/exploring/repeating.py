"""Run a cell once, unseen, for the numbers that it ends in.

The page asks for each repeat with a new seed, and the worker puts the memory back in between.
"""

import ast
import io
from collections.abc import Iterator
from contextlib import redirect_stderr, redirect_stdout
from functools import lru_cache
from math import isfinite
from types import CodeType

from pycore.plotting import pyplot
from pycore.running import figures
from pycore.running.cell import Runner, filename_of
from pycore.running.execution import as_python
from pycore.running.last_value import MOST_NUMBERS, numbers_in
from pycore.running.protocol import Numbers, Request
from pycore.running.source import Compiled, Namespace, remember_lines

LONGEST_NAME = 40
RULE = f"To be repeated, a cell must end in 1 to {MOST_NUMBERS} numbers, or in a print() of them"


def repeat(runner: Runner, request: Request) -> None:
    def program(namespace: Namespace) -> None:
        remember_lines(request["code"], filename_of(request))
        parts, names = compiled(request["code"], filename_of(request))
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()), figures.discarded():
            values = parts.run(namespace)
            pyplot.close("all")
        try:
            assert isinstance(values, tuple)
            runner.host.emit({"type": "result", "numbers": _numbers(names, values)})
        except ValueError as error:
            runner.host.emit({"type": "error", "text": f"{RULE}. Here, {error}."})

    runner.run_in_main(program, request)


@lru_cache(maxsize=1)
def compiled(source: str, filename: str) -> tuple[Compiled, list[str]]:
    """Return a program whose value is a tuple of what *source* ends in, and a name for each."""
    module = ast.parse(as_python(source), filename)
    parts: list[ast.expr] = []
    if module.body and isinstance(last := module.body[-1], ast.Expr):
        module.body.pop()
        parts = list(_parts(last.value))
    values = ast.Expression(ast.Tuple(parts, ast.Load()))
    ending: CodeType = compile(ast.fix_missing_locations(values), filename, "eval")
    names = [ast.unparse(part) for part in parts]
    return Compiled(compile(module, filename, "exec"), ending), names


def _parts(node: ast.expr) -> Iterator[ast.expr]:
    """Take apart a tuple, a call of print or an f-string, so as to get its numbers unrounded."""
    match node:
        case ast.Tuple(elts=parts) | ast.Call(ast.Name("print"), parts) | ast.JoinedStr(parts):
            for part in parts:
                yield from _parts(part)
        case ast.FormattedValue(value) | ast.Starred(value):
            yield value
        case ast.Constant(str()):
            pass
        case _:
            yield node


def _numbers(names: list[str], values: tuple[object, ...]) -> Numbers:
    found: dict[str, float | None] = {}
    for name, value in zip(names, values, strict=True):
        name = name if len(name) <= LONGEST_NAME else f"{name[: LONGEST_NAME - 1]}…"
        for key, number in numbers_in(value, name):
            while key in found:
                key += " (again)"
            found[key] = number if isfinite(number) else None
    if not 0 < len(found) <= MOST_NUMBERS:
        raise ValueError(f"there are {len(found) or 'none'}")
    return list(found.items())
