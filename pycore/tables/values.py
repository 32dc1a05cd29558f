"""Decide, column by column, whether cells are numbers, and which mark is the decimal one."""

import re
from collections.abc import Collection
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pycore.tables.layout import Lines

MISSING = {"", "NA", "N/A", "#N/A"}
MISSING_NUMBERS = {*MISSING, "n/a", "na", "NaN", "nan", "NULL", "null", "None", ".", "-", "–", "—"}
SPACERS = " \u00a0\u2009\u202f'’"


def _number(point: str, thousands: str) -> re.Pattern[str]:
    """Match a number. A leading zero, as in 007, marks an identifier instead."""
    grouped = rf"[1-9]\d{{0,2}}(?:[{thousands}]\d{{2,3}})*[{thousands}]\d{{3}}"
    if thousands == ".":  # Groups of two are Indian, and so never have points.
        grouped = r"[1-9]\d{0,2}(?:\.\d{3})+"
    whole = rf"(?:0|[1-9]\d{{0,300}}|{grouped}|[1-9]\d{{0,2}}(?:[{SPACERS}]\d{{3}})+)"
    digits = rf"(?:{whole}(?:[{point}]\d*)?|[{point}]\d+)(?:[eE][-+−]?\d+)?"
    return re.compile(rf"[-+−–]?(?:{digits}|[Ii]nf)", re.ASCII)


NUMBERS = {".": _number(".", ","), ",": _number(",", ".")}


def is_number(cell: str) -> bool:
    """Tell whether *cell* is a number with either decimal mark."""
    return any(pattern.fullmatch(cell) for pattern in NUMBERS.values())


def convert(
    columns: dict[str, list[str]],
    lines: "Lines",
    decimal: str | None,
    text: Collection[str],
    missing: Collection[str] | None,
) -> dict[str, list[Any]]:
    """Return *columns* with numbers as numbers and missing cells as None."""
    if decimal not in (None, *NUMBERS):
        raise ValueError(f'decimal must be "." or ",", not {decimal!r}.')
    if unknown := _as_set(text) - columns.keys():
        raise ValueError(f"text= names {unknown.pop()!r}, but the columns are {list(columns)}.")
    no_word = MISSING if missing is None else {"", *_as_set(missing)}
    no_number = MISSING_NUMBERS if missing is None else no_word

    def refuse(name: str, cell: str, problem: str) -> ValueError:
        line = lines.numbers[columns[name].index(cell)]
        return ValueError(f"line {line} has {cell!r} in the column {name!r}, {problem}")

    present, marks = {}, {}
    for name in [name for name in columns if name not in _as_set(text)]:
        cells = [cell for cell in columns[name] if cell not in no_number]
        fits = [
            mark
            for mark, pattern in NUMBERS.items()
            if decimal in (None, mark) and all(map(pattern.fullmatch, cells))
        ]
        if fits:
            present[name], marks[name] = cells, fits
        elif all(map(is_number, cells)):
            mark = decimal or "."
            odd = next(cell for cell in cells if not NUMBERS[mark].fullmatch(cell))
            raise refuse(
                name,
                odd,
                f"but the decimal mark is otherwise {mark!r}. Correct it, or add text=[{name!r}].",
            )

    proven = {fits[0] for fits in marks.values() if len(fits) == 1}
    table: dict[str, list[Any]] = {}
    for name, column in columns.items():
        if name not in marks:
            table[name] = [None if cell in no_word else cell for cell in column]
            continue
        joined, mark = "\n".join(present[name]), marks[name][0]
        if len(marks[name]) == 2 and (unclear := re.search(r"^.*[.,].*$", joined, re.M)):
            if len(proven) == 1:
                (mark,) = proven
            elif lines.delimiter != "," or "," in joined:  # Between commas, 1.234 is a fraction.
                raise refuse(
                    name,
                    unclear[0],
                    'which may be a fraction or thousands. Add decimal="," if the file writes a '
                    'half as 0,5, or decimal="." if it writes 0.5.',
                )
        numbers = _numbers(joined, mark)
        if len(numbers) < len(column):
            rest = iter(numbers)
            numbers = [None if cell in no_number else next(rest) for cell in column]
        table[name] = numbers
    return table


def _numbers(joined: str, mark: str) -> list[Any]:
    """Convert lines of numbers: to ints if all are written as whole numbers, or else to floats."""
    for spacer in SPACERS + ("," if mark == "." else "."):
        joined = joined.replace(spacer, "")
    joined = joined.replace(",", ".").replace("−", "-").replace("–", "-")
    return list(map(float if any(sign in joined for sign in ".eEf") else int, joined.split()))


def _as_set(words: Collection[str]) -> set[str]:
    return {words} if isinstance(words, str) else set(map(str, words))
