"""Find the numbers that a cell ends in. If they are random and few, the cell can be repeated."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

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
    plain = builtins["print"]

    def noting(*values: object, **options: Any) -> object:
        nonlocal printed
        printed = values
        return plain(*(plain if value is noting else value for value in values), **options)

    builtins["print"] = noting
    try:
        return eval(program.last_expression, namespace), printed
    finally:
        builtins["print"] = plain


def is_few_numbers(value: object) -> bool:
    with suppress(Exception):  # A value of the program's own may raise anything.
        return 0 < len(list(numbers_in(value, ""))) <= MOST_NUMBERS
    return False


def numbers_in(value: Any, name: str, depth: int = 2) -> Iterator[tuple[str, float]]:
    """Yield each number in *value* with a name for it. Refuse what is too long or not numbers."""
    if isinstance(value, str):
        if len(value) > LONGEST_TEXT or "\n" in value.strip():
            raise ValueError(f"{name} is more than a line of text")
        for at, numeral in enumerate(re.findall(NUMERAL, value), 1):
            yield f"number {at} in {name}", float(numeral.replace(",", ""))
    elif hasattr(type(value), "__float__") and not getattr(value, "ndim", 0):
        yield name, float(value)
    elif not (
        (depth and isinstance(value, list | tuple | Mapping)) or getattr(value, "ndim", 0) == 1
    ):
        raise ValueError(f"{name} is not a number: its type is {type(value).__name__}")
    elif len(value) > 2 * MOST_NUMBERS:  # There may be a word before each number.
        raise ValueError(f"{name} has {len(value):,} items")
    else:
        fields = getattr(value, "_fields", None) or [f"{name}[{i}]" for i in range(len(value))]
        items = value.items() if hasattr(value, "items") else zip(fields, value, strict=True)
        for key, item in items:
            yield from numbers_in(item, str(key), depth - 1)
