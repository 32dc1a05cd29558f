"""Decide, column by column, whether cells are numbers, and which mark is the decimal one."""

import re
from collections import Counter
from collections.abc import Collection
from itertools import chain
from typing import Any, NamedTuple

from pycore.language import gettext
from pycore.tables.layout import RawTable
from pycore.tables.numerals import MISSING, MISSING_NUMBERS, NUMBERS, bare, is_number, parse, strip
from pycore.tables.rows import SAMPLE

CODE = re.compile(r"0\d+")  # As in a postcode.


class Numeric(NamedTuple):
    """A column of numbers: its cells that are not missing, and the decimal marks that fit them."""

    written: list[str]
    numbers: list[str]  # The same, without their symbol or brackets.
    symbol: str
    marks: list[str]


class Converter:
    """Turns a table's text into values, by the options of read_table."""

    def __init__(
        self,
        raw: RawTable,
        decimal: str | None,
        text: Collection[str],
        missing: Collection[str] | None,
    ) -> None:
        if decimal not in (None, *NUMBERS):
            raise ValueError(
                gettext('decimal must be "." or ",", not {decimal!r}.', decimal=decimal)
            )
        if unknown := _as_set(text) - raw.columns.keys():
            raise ValueError(
                gettext(
                    "text= names {name!r}, but the columns are {columns}.",
                    name=unknown.pop(),
                    columns=list(raw.columns),
                )
            )
        self.raw = raw
        self.marks = [decimal] if decimal else list(NUMBERS)
        self.candidates = [name for name in raw.columns if name not in _as_set(text)]
        self.missing_text = MISSING if missing is None else {"", *_as_set(missing)}
        self.missing_numbers = MISSING_NUMBERS if missing is None else self.missing_text

    def check_units_row(self) -> None:
        """Raise if the first row may be units: it has no numbers, and a word above some."""
        columns, lines = self.raw.columns, self.raw.lines
        if len(lines) < 2 or any(is_number(column[0]) for column in columns.values()):
            return
        for name in self.candidates:
            word = columns[name][0]
            if word in self.missing_numbers or strip(word):
                continue
            if bare(self._present(columns[name][1:])):
                raise ValueError(
                    gettext(
                        "line {line} has {cell!r} in the column {name!r}, above numbers. If that "
                        "is a row of units, add first_line={next_line}; if it is data, add "
                        "first_line={line}.",
                        line=lines[0],
                        cell=word,
                        name=name,
                        next_line=lines[1],
                    )
                )

    def convert(self) -> dict[str, list[Any]]:
        """Return the columns, with numbers as numbers and missing cells as None."""
        numeric = {name: found for name in self.candidates if (found := self._numeric(name))}
        proven = {found.marks[0] for found in numeric.values() if len(found.marks) == 1}
        table: dict[str, list[Any]] = {}
        for name, cells in self.raw.columns.items():
            if name not in numeric:
                table[name] = [None if cell in self.missing_text else cell for cell in cells]
                continue
            column = numeric[name]
            table[name] = parse(column.numbers, self._mark(name, column, proven), column.symbol)
            if len(table[name]) < len(cells):
                numbers = iter(table[name])
                table[name] = [
                    None if cell in self.missing_numbers else next(numbers) for cell in cells
                ]
        return table

    def check_mostly_numbers(self, table: dict[str, list[Any]]) -> None:
        """Raise if a column came out as text only because of a few cells."""
        for name in self.candidates:
            if not isinstance(next(filter(None, table[name]), None), str):
                continue
            if non_numbers := _non_numbers(self._present(self.raw.columns[name])):
                usual = self.missing_numbers.intersection(chain(*self.raw.columns.values())) - {""}
                missing = [*non_numbers[:5], *sorted(usual)]
                raise ValueError(
                    gettext(
                        "line {line} has {cell!r} in the column {name!r}, unlike the numbers "
                        "there. Correct it, or add missing={missing} if it means no value, or "
                        "text=[{name!r}] if the column is not numbers.",
                        line=self._line(name, non_numbers[0]),
                        cell=non_numbers[0],
                        name=name,
                        missing=missing,
                    )
                )

    def _present(self, cells: list[str]) -> list[str]:
        return [cell for cell in cells if cell not in self.missing_numbers]

    def _fitting_marks(self, cells: list[str]) -> list[str]:
        return [mark for mark in self.marks if all(map(NUMBERS[mark].fullmatch, cells))]

    def _numeric(self, name: str) -> Numeric | None:
        """Return what is known of a column of numbers, or None for one of text."""
        written = self._present(self.raw.columns[name])
        if marks := self._fitting_marks(written):
            return Numeric(written, written, "", marks)
        if (found := bare(written)) is None:
            return None
        numbers, symbol = found
        if marks := self._fitting_marks(numbers):
            return Numeric(written, numbers, symbol, marks)
        mark = self.marks[0]
        odd = next(i for i, number in enumerate(numbers) if not NUMBERS[mark].fullmatch(number))
        raise ValueError(
            gettext(
                "line {line} has {cell!r} in the column {name!r}, but the decimal mark is "
                "otherwise {mark!r}. Correct it, or add text=[{name!r}].",
                line=self._line(name, written[odd]),
                cell=written[odd],
                name=name,
                mark=mark,
            )
        )

    def _mark(self, name: str, column: Numeric, proven: set[str]) -> str:
        """Return a column's decimal mark. Where both fit, the other columns may have proven one."""
        if len(column.marks) == 1:
            return column.marks[0]
        joined = "".join(column.numbers)
        if not self.raw.delimiter and "," not in joined:
            return "."  # A workbook's own numbers.
        if len(proven) == 1:
            return next(iter(proven))
        # Between commas or spaces, 1.234 is a fraction.
        if "," in joined or ("." in joined and self.raw.delimiter not in (",", " ")):
            cell = next(cell for cell in column.written if "." in cell or "," in cell)
            raise ValueError(
                gettext(
                    "line {line} has {cell!r} in the column {name!r}, which may be a fraction or "
                    'thousands. Add decimal="," if the file writes a half as 0,5, or decimal="." '
                    "if it writes 0.5.",
                    line=self._line(name, cell),
                    cell=cell,
                    name=name,
                )
            )
        return "."

    def _line(self, name: str, cell: str) -> int:
        return self.raw.lines[self.raw.columns[name].index(cell)]


def _non_numbers(cells: list[str]) -> list[str]:
    """Return the distinct cells that keep a column from being numbers, if it nearly is."""
    sample = cells[:: len(cells) // SAMPLE + 1]
    if 3 * sum(map(is_number, sample)) < len(sample):
        return []
    counts = Counter(cells)
    if any(map(CODE.fullmatch, counts)):
        return []
    symbols = {cell: found[1] for cell in counts if (found := strip(cell))}
    [(usual, _)] = Counter(symbols[cell] for cell in cells if cell in symbols).most_common(1)
    fitting = {usual} if usual == "%" else {usual, ""}
    non_numbers = [cell for cell in counts if symbols.get(cell) not in fitting]
    non_numbers = non_numbers or [cell for cell in counts if "(" in cell]
    # A few words may be common, as "?" is. Many different ones, or other currencies, must be rare.
    share = sum(counts[cell] for cell in non_numbers) / len(cells)
    are_few = len(non_numbers) <= 5 and all(
        symbols.get(cell, "") in ("", "%") for cell in non_numbers
    )
    return non_numbers if share < (0.5 if are_few else 0.2) else []


def _as_set(words: Collection[str]) -> set[str]:
    return {words} if isinstance(words, str) else set(map(str, words))
