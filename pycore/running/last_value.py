"""Find the numbers that a cell ends in. If they are random and few, the cell can be repeated."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, Literal, NamedTuple

from pycore.running.source import Compiled, Namespace

MOST_NUMBERS = 8
LONGEST_TEXT = 200
NUMERAL = r"(?<![\w.])-?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?(?:e[-+]?\d+)?(?!\w|\.\d)"


def run(program: Compiled, namespace: Namespace) -> tuple[object, object]:
    """Return a cell's last value, and what it ends in: that value, or the arguments of print."""
    if not (program.last_expression and program.ends_in_print):
        return (value := program.run(namespace)), value
    builtins, printed = namespace["__builtins__"], None
    exec(program.statements, namespace)
    real_print = builtins["print"]

    def recording_print(*values: object, **options: Any) -> object:
        nonlocal printed
        printed = values
        return real_print(
            *(real_print if value is recording_print else value for value in values), **options
        )

    builtins["print"] = recording_print
    try:
        return eval(program.last_expression, namespace), printed
    finally:
        builtins["print"] = real_print


def is_few_numbers(value: object) -> bool:
    with suppress(Exception):  # A value of the program's own may raise anything.
        return 0 < len(list(numbers_in(value, ""))) <= MOST_NUMBERS
    return False


class NotNumbers(ValueError):
    """A value is not a few numbers."""

    def __init__(self, problem: Literal["text", "type", "length"], name: str, value: Any) -> None:
        self.problem, self.name, self.value = problem, name, value


class Number(NamedTuple):
    name: str
    value: float
    place: int = 0
    """If it is part of a text, which of that text's numbers it is, from 1."""


def numbers_in(value: Any, name: str, depth: int = 2) -> Iterator[Number]:
    """Yield each number in *value*, which is called *name*, or raise NotNumbers."""
    if isinstance(value, str):
        if len(value) > LONGEST_TEXT or "\n" in value.strip():
            raise NotNumbers("text", name, value)
        for place, numeral in enumerate(re.findall(NUMERAL, value), 1):
            yield Number(name, float(numeral.replace(",", "")), place)
    elif hasattr(type(value), "__float__") and not getattr(value, "ndim", 0):
        yield Number(name, float(value))
    elif not ((depth and isinstance(value, list | tuple | Mapping)) or _is_vector(value)):
        raise NotNumbers("type", name, value)
    elif len(value) > 2 * MOST_NUMBERS:  # There may be a word before each number.
        raise NotNumbers("length", name, value)
    else:
        fields = getattr(value, "_fields", None) or [f"{name}[{i}]" for i in range(len(value))]
        items = value.items() if hasattr(value, "items") else zip(fields, value, strict=True)
        for key, item in items:
            yield from numbers_in(item, str(key), depth - 1)


def _is_vector(value: Any) -> bool:
    # The type is asked, because a part of a figure would fetch matplotlib to look for the name.
    return hasattr(type(value), "ndim") and value.ndim == 1
