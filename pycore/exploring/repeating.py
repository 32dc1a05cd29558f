"""Run a cell once, with its output hidden, for the numbers that it ends in.

The page asks for each repeat with a new seed, and the worker puts the memory back in between.
"""

import ast
import io
from collections.abc import Iterator
from contextlib import redirect_stderr, redirect_stdout
from functools import lru_cache
from itertools import count
from math import isfinite
from types import CodeType

from pycore.language import gettext, ngettext
from pycore.plotting import pyplot
from pycore.running import figures
from pycore.running.cell import Runner, filename_of
from pycore.running.execution import as_python
from pycore.running.last_value import MOST_NUMBERS, NotNumbers, numbers_in
from pycore.running.protocol import Failure, Numbers, Request, Result
from pycore.running.source import Compiled, Namespace, remember_lines

LONGEST_NAME = 40


def repeat(runner: Runner, request: Request) -> None:
    def program(namespace: Namespace) -> None:
        remember_lines(request["code"], filename_of(request))
        parts, names = compiled(request["code"], filename_of(request))
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()), figures.discarded():
            values = parts.run(namespace)
            pyplot.close("all")
        assert isinstance(values, tuple)
        runner.host.emit(_result(names, values))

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


def _result(names: list[str], values: tuple[object, ...]) -> Result | Failure:
    try:
        numbers = _numbers(names, values)
    except NotNumbers as error:
        return _refusal(_problem(error))
    if not numbers:
        return _refusal(gettext("Here, there are none."))
    if len(numbers) > MOST_NUMBERS:
        return _refusal(ngettext("Here, there is {n}.", "Here, there are {n}.", len(numbers)))
    return {"type": "result", "numbers": numbers}


def _numbers(names: list[str], values: tuple[object, ...]) -> Numbers:
    found: dict[str, float | None] = {}
    for source, value in zip(names, values, strict=True):
        source = source if len(source) <= LONGEST_NAME else f"{source[: LONGEST_NAME - 1]}…"
        for name, number, place in numbers_in(value, source):
            if place:
                name = gettext("number {place} in {name}", place=place, name=name)
            if name in found:
                name = next(label for n in count(2) if (label := f"{name} ({n})") not in found)
            found[name] = number if isfinite(number) else None
    return list(found.items())


def _problem(error: NotNumbers) -> str:
    name, value = error.name, error.value
    if error.problem == "text":
        return gettext("Here, {name} is more than a line of text.", name=name)
    if error.problem == "length":
        return ngettext(
            "Here, {name} has {n:,} item.", "Here, {name} has {n:,} items.", len(value), name=name
        )
    kind = type(value).__name__
    return gettext("Here, {name} is not a number: its type is {type}.", name=name, type=kind)


def _refusal(problem: str) -> Failure:
    rule = gettext(
        "To be repeated, a cell must end in 1 to {most} numbers, or in a print() of them.",
        most=MOST_NUMBERS,
    )
    return {"type": "error", "text": f"{rule} {problem}"}
