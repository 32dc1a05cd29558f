"""Find notes and summary rows at the foot of a table.

Such a row is reported and never dropped, as no test is sure: "Average" is also a rating, "SD" a
state and "Max" a name.
"""

import math
import re
import statistics
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from pycore.language import gettext
from pycore.tables.layout import RawTable
from pycore.tables.numerals import is_number

MOST_FOOTER_ROWS = 20

SUMMARY = re.compile(
    r"(grand |overall )?(totals?|totale|totaal|sum|summe|somme|suma|gesamt|average|avg|mean|median"
    r"|mittelwert|moyenne|promedio|variance|(st|std|standard)\.? ?(dev|deviation|err|error))",
    re.I,
)
"""A label that is taken for a summary's, whatever the numbers beside it."""

POSSIBLE_SUMMARY = re.compile(
    rf"({SUMMARY.pattern}|s\.?d|s\.?e|sem|std|var|min|minimum|max|maximum|range|mode|n|count|all"
    r"|overall|media|média|μ|σ|Σ)\b",
    re.I,
)
"""The start of a label that is taken for one only if the numbers agree."""

Statistic = Callable[[Sequence[float]], float]


class Label(NamedTuple):
    """The word for a summary with which a cell starts, and the cell's column."""

    word: str
    column: list[str]


def _deviation(values: Sequence[float], lost: int = 1) -> float:
    mean = statistics.fmean(values)
    return math.dist(values, [mean] * len(values)) / math.sqrt(len(values) - lost)


STATISTICS: dict[str, list[Statistic]] = {
    r"min|minimum": [min],
    r"max|maximum": [max],
    r"range": [lambda values: max(values) - min(values)],
    r"mode": [statistics.mode],
    r"median": [statistics.median],
    r"n|count": [len],
    r"var|variance": [lambda values: _deviation(values) ** 2],
    r"s\.?e|sem|st.*err(or)?": [lambda values: _deviation(values) / math.sqrt(len(values))],
    r"s\.?d|σ|st.*": [_deviation, lambda values: _deviation(values, lost=0)],
}
TOTAL_OR_MEAN: list[Statistic] = [math.fsum, statistics.fmean]


def check_last_rows(raw: RawTable, table: Mapping[str, list[Any]]) -> None:
    """Raise if a table ends with notes or summaries. *table* has the values of its cells."""
    lines = raw.lines
    end = _start_of_notes(raw)
    start = end - 1
    while start > max(2, end - MOST_FOOTER_ROWS) and all(
        _label(raw, row) or _lacks_label(raw, row, start - 1) for row in (start - 1, end - 1)
    ):
        start -= 1
    found = [row for row in range(max(start, 1), end) if _is_summary(raw, table, row)]
    if end < len(lines) and (
        lines[end] > lines[end - 1] + 1 or is_number(next(iter(raw.columns.values()))[end - 1])
    ):
        found.append(end)
    if found:
        row = found[0]
        cell = next(cells[row] for cells in raw.columns.values() if cells[row])
        raise ValueError(
            gettext(
                "line {line} starts with {cell!r}. If that is a note or a summary of the rows "
                "above, add last_line={previous}; if it is data, add last_line={last}.",
                line=lines[row],
                cell=cell,
                previous=lines[row] - 1,
                last=lines[-1],
            )
        )


def _start_of_notes(raw: RawTable) -> int:
    """Return the first of the last rows that have words in the first column and nothing else."""
    first, *others = raw.columns.values()
    row = len(first)
    while others and row > 1 and not any(cells[row - 1] for cells in others):
        if not first[row - 1] or is_number(first[row - 1]):
            break
        row -= 1
    return row


def _label(raw: RawTable, row: int) -> Label | None:
    """Return a row's first cell with something in it, if that may name a summary."""
    column = next((cells for cells in raw.columns.values() if cells[row]), None)
    if column and (found := POSSIBLE_SUMMARY.match(column[row])) and column.count(column[row]) == 1:
        return Label(found[0], column)
    return None


def _lacks_label(raw: RawTable, row: int, above: int) -> bool:
    """Tell whether a row's first cell is empty, though the first *above* rows all have one."""
    first = next(iter(raw.columns.values()))
    return not first[row] and all(first[:above])


def _is_summary(raw: RawTable, table: Mapping[str, list[Any]], row: int) -> bool:
    numeric = [name for name in table if isinstance(table[name][row], int | float)]

    def agreements(statistics: list[Statistic], fewest: int) -> Iterator[bool]:
        for name in numeric:
            values = [value for value in table[name][:row] if value is not None]
            value, cell = table[name][row], raw.columns[name][row]
            has_enough = len(values) - values.count(0) >= fewest
            yield has_enough and any(_agrees(f, values, value, cell) for f in statistics)

    if row > 1 and (label := _label(raw, row)):
        is_under_numbers = all(map(is_number, label.column[max(0, row - MOST_FOOTER_ROWS) : row]))
        is_sure = len(table) > 1 and SUMMARY.fullmatch(label.column[row].rstrip(".: "))
        if is_under_numbers or is_sure:
            return True
        named = (fs for words, fs in STATISTICS.items() if re.fullmatch(words, label.word, re.I))
        return 2 * sum(agreements(next(named, TOTAL_OR_MEAN), fewest=2)) > len(numeric)
    if _lacks_label(raw, row, row) or raw.lines[row] > raw.lines[row - 1] + 1:
        return 2 * sum(agreements(TOTAL_OR_MEAN, fewest=2)) > len(numeric)
    return bool(numeric) and all(agreements([math.fsum], fewest=3))


def _agrees(statistic: Statistic, values: list[float], value: float, cell: str) -> bool:
    """Tell whether *value* is a statistic of *values*, to the digits that its *cell* shows."""
    decimals = re.search(r"[.,](\d+)\D*$", cell) if isinstance(value, float) else None
    rounding = 10.0 ** -(len(decimals[1] if decimals else "") + 2 * ("%" in cell)) / 2
    if decimals and statistic is math.fsum and min(values) >= 0:
        rounding *= 1 + math.sqrt(len(values))  # The parts of a total were rounded too.
    try:
        return math.isclose(statistic(values), value, abs_tol=rounding)
    except (OverflowError, ValueError):  # From infinities, and from numbers beyond a float.
        return False
