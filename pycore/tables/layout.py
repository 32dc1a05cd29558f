"""Find the table in a file: its delimiter, its header and its rows."""

import csv
import io
import os
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

from pycore.tables.values import is_number

LARGEST_FILE = 50_000_000
SAMPLE = 100
"""The number of rows from which the layout is worked out."""

TOTAL = re.compile(r"(grand )?(totals?|totale|totaal|sum|summe|gesamt|average|mean):?", re.I)

Row = tuple[int, list[str]]
"""The number of the line on which a row starts, and its cells."""


class Lines(NamedTuple):
    """The line of each row of data, and what separates the cells."""

    numbers: list[int]
    delimiter: str


def read(
    path: str | os.PathLike[str],
    encoding: str,
    delimiter: str | None,
    header: int | None,
    last_line: int | None,
) -> tuple[dict[str, list[str]], Lines]:
    """Return the text of each column by name, and where the rows came from."""
    content = _content(path, encoding)
    if declared := re.match(r'"?sep=(.)"?[,;\t]*$', content[:200].partition("\n")[0], re.I):
        delimiter, content = delimiter or declared[1], content[declared.end() :]
    delimiter = delimiter or _delimiter(content, header or 1)
    if len(delimiter) != 1:
        raise ValueError(f"delimiter must be one character, not {delimiter!r}.")
    rows = _rows(content, delimiter, header or 1, last_line)
    sample = list(islice(rows, SAMPLE))
    if not sample:
        raise ValueError(f"there is no table{f' from line {header} on' if header else ' in it'}.")
    at = _header(sample) if header is None else 0
    line, names = sample[at]
    if header == 0:
        at, names = -1, [""] * max(len(cells) for _, cells in sample)

    width = len(names)
    numbers: list[int] = []
    flat: list[str] = []
    for number, cells in chain(sample[at + 1 :], rows):
        if len(cells) != width:
            if extra := "".join(cells[width:]).strip():
                raise ValueError(
                    f"line {number} has {extra!r} beyond the {width} columns of line {line}. Put "
                    f"quotes round a cell that holds {delimiter!r}, or give header= or delimiter=."
                )
            cells = (cells + [""] * width)[:width]
        numbers.append(number)
        flat += cells

    columns: dict[str, list[str]] = {}
    for place, name in enumerate(" ".join(name.split()) for name in names):
        column = list(map(str.strip, flat[place::width]))
        if not name and not any(column):
            continue
        if not name and columns and header is None:
            raise ValueError(
                f"line {line} has no name for column {place + 1}. If it is the header all the "
                f"same, add header={line}; if not, give the header's line as header=."
            )
        if name in columns:
            raise ValueError(f"line {line} has two columns called {name!r}. Rename one.")
        columns[name or f"column {place + 1}"] = column
    if last_line is None:
        _refuse_footnote(list(columns.values()), numbers)
    return columns, Lines(numbers, delimiter)


def _content(path: str | os.PathLike[str], encoding: str) -> str:
    if (size := os.path.getsize(path)) > LARGEST_FILE:
        raise ValueError(
            f"it has {size:,} bytes, and the limit is {LARGEST_FILE:,}. "
            "Save fewer rows or columns, or read it line by line with open()."
        )
    advice = (
        f'it is not {encoding.removesuffix("-sig")} text. Save it from the spreadsheet as "CSV '
        'UTF-8", or name its encoding, such as encoding="cp1252" or encoding="utf-16".'
    )
    try:
        with open(path, encoding=encoding) as file:
            content = file.read()
    except UnicodeError:
        raise ValueError(advice) from None
    if "\0" in content:
        raise ValueError(advice)
    return content


def _rows(content: str, delimiter: str, first: int, last: int | None = None) -> Iterator[Row]:
    """Yield the rows that have something in them, from line *first* to line *last*."""
    lines = islice(io.StringIO(content), first - 1, last)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    number = first
    try:
        for cells in reader:
            if "".join(cells).strip():
                yield number, cells
            number = first + reader.line_num
    except csv.Error as error:
        raise ValueError(f"check the quotation marks from line {number} on ({error}).") from None


def _delimiter(content: str, first: int) -> str:
    """Return the delimiter that splits the most rows alike. A comma, being in numbers, is last."""
    start = content[:500_000]
    lines = [line.strip() for line in start.split("\n")[first - 1 :][:SAMPLE] if line.strip()]
    if lines[1:] and not re.search("[,;\t|]", lines[0]) and all(map(is_number, lines[1:])):
        return ";"  # One column, whose commas are part of its numbers.

    def agreement(delimiter: str) -> int:
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        try:
            widths = Counter(map(len, reader))
        except csv.Error:
            return 0
        split = widths.total() - widths[1]
        return split if split >= widths[1] else 0

    best = max("\t;,|", key=agreement)
    return best if agreement(best) else ","


def _header(sample: list[Row]) -> int:
    """Return the place of the first row that is too full to be a title or a comment."""
    filled = [[at for at, cell in enumerate(cells) if cell.strip()] for _, cells in sample]
    width = Counter(map(len, filled[len(filled) // 2 :])).most_common(1)[0][0]
    left = min(places[0] for places in filled)
    at = 0
    while at + 1 < len(sample):
        line, cells = sample[at]
        is_apart = cells[0].startswith("# ") or sample[at + 1][0] > line + 1
        is_comment = is_apart and len(filled[at]) < width and filled[at][0] == left
        is_title = 2 * len(filled[at]) <= width and (width > 2 or filled[at] == [left])
        if not (is_comment or is_title):
            break
        at += 1
    line, names = sample[at]
    numbers = [name for name in map(str.strip, names) if is_number(name)]
    follows_title = at > 0 and sample[at - 1][0] == line - 1
    if len(numbers) == len(filled[at]) or (numbers and follows_title):
        raise ValueError(
            f"line {line} has {numbers[0]!r} where a column's name should be. Give the header's "
            f"line, such as header={line}, or header=0 if there is none."
        )
    return at


def _refuse_footnote(columns: list[list[str]], numbers: list[int]) -> None:
    """Refuse a row of totals at the end, or lone words that are set apart or under numbers."""
    if len(columns) < 2 or len(numbers) < 2:
        return
    first, *others = columns
    at = len(numbers)
    while at > 1 and not any(column[at - 1] for column in others) and not is_number(first[at - 1]):
        at -= 1
    is_note = at < len(numbers) and (numbers[at] > numbers[at - 1] + 1 or is_number(first[at - 1]))
    is_total = bool(TOTAL.fullmatch(first[at - 1])) and first.count(first[at - 1]) == 1 < at
    if is_note or is_total:
        at -= is_total
        raise ValueError(
            f"line {numbers[at]} starts with {first[at]!r}. If that is a note or a total, add "
            f"last_line={numbers[at] - 1}; if it is data, add last_line={numbers[-1]}."
        )
