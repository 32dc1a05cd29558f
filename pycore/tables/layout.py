"""Find the table in a file: its delimiter, its header and its rows."""

import csv
import io
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, dropwhile, islice, zip_longest
from typing import NamedTuple

from pycore.tables.numerals import is_number

LARGEST_FILE = 50_000_000
SAMPLE = 100
"""The number of rows from which the layout is worked out."""

TOTAL = re.compile(r"(grand )?(totals?|totale|totaal|sum|summe|gesamt|average|mean):?", re.I)
UNIT = re.compile(r"[(\[]\D+[)\]]")  # As in (cm) or [kg].

Row = tuple[int, list[str]]
"""The number of the line on which a row starts, and its cells."""


class Sheet(NamedTuple):
    """The text of each column by name, the line of each row, and what separated the cells."""

    columns: dict[str, list[str]]
    lines: list[int]
    delimiter: str


def read(
    path: str | os.PathLike[str],
    encoding: str,
    delimiter: str | None,
    header: int | None,
    first_line: int | None,
    last_line: int | None,
) -> Sheet:
    """Return the table in a file, as text."""
    content = _content(path, encoding)
    if declared := re.match(r'"?sep=(.)"?[,;\t]*$', content[:200].partition("\n")[0], re.I):
        delimiter, content = delimiter or declared[1], content[declared.end() :]
    start = header or 1
    if header == 0 and first_line:
        start = first_line
    delimiter = delimiter or _delimiter(content, start)
    if len(delimiter) != 1:
        raise ValueError(f"delimiter must be one character, not {delimiter!r}.")
    rows = _rows(content, delimiter, start, last_line)
    sample = list(islice(rows, SAMPLE))
    if not sample:
        where = f"from line {start} on" if header or start > 1 else "in it"
        raise ValueError(f"there is no table {where}.")

    if header == 0:
        heading = sample[0][0], [""] * max(len(cells) for _, cells in sample)
    else:
        at = 0 if header else _header(sample)
        heading, sample = sample[at], sample[at + 1 :]
        if first_line is None and len(sample) > 1 and _is_units(sample[0][1], sample[1][1]):
            del sample[0]
    data = dropwhile(lambda row: row[0] < (first_line or 0), chain(sample, rows))
    lines, cells = _columns(data, heading, delimiter)
    columns = _named(cells, heading, guessed=header is None)
    if last_line is None:
        _refuse_footnote(list(columns.values()), lines)
    return Sheet(columns, lines, delimiter)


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


def _is_units(cells: list[str], below: list[str]) -> bool:
    """Tell whether a row has nothing but words in brackets, and one is above a number."""
    pairs = zip_longest(map(str.strip, cells), map(str.strip, below), fillvalue="")
    filled = [(cell, under) for cell, under in pairs if cell]
    are_bracketed = all(UNIT.fullmatch(cell) for cell, _ in filled)
    return are_bracketed and any(is_number(under) for _, under in filled)


def _columns(
    rows: Iterable[Row], heading: Row, delimiter: str
) -> tuple[list[int], list[list[str]]]:
    """Return the line of each row, and a column of cells for each cell of the heading."""
    width = len(heading[1])
    lines: list[int] = []
    flat: list[str] = []
    for line, cells in rows:
        if len(cells) != width:
            if extra := "".join(cells[width:]).strip():
                raise ValueError(
                    f"line {line} has {extra!r} beyond the {width} columns of line {heading[0]}. "
                    f"Put quotes round a cell that holds {delimiter!r}, or give header= or "
                    "delimiter=."
                )
            cells = (cells + [""] * width)[:width]
        lines.append(line)
        flat += cells
    return lines, [list(map(str.strip, flat[place::width])) for place in range(width)]


def _named(columns: list[list[str]], heading: Row, guessed: bool) -> dict[str, list[str]]:
    """Return the columns by name, without those that have neither a name nor a value."""
    line, names = heading
    named: dict[str, list[str]] = {}
    for place, (name, column) in enumerate(zip(names, columns, strict=True), 1):
        name = " ".join(name.split())
        if not name and not any(column):
            continue
        if not name and named and guessed:
            raise ValueError(
                f"line {line} has no name for column {place}. If it is the header all the "
                f"same, add header={line}; if not, give the header's line as header=."
            )
        if name in named:
            raise ValueError(f"line {line} has two columns called {name!r}. Rename one.")
        named[name or f"column {place}"] = column
    return named


def _refuse_footnote(columns: list[list[str]], lines: list[int]) -> None:
    """Refuse a row of totals at the end, or lone words that are set apart or under numbers."""
    if len(columns) < 2 or len(lines) < 2:
        return
    first, *others = columns
    at = len(lines)
    while at > 1 and not any(column[at - 1] for column in others) and not is_number(first[at - 1]):
        at -= 1
    above = first[at - 1]
    is_note = at < len(lines) and (lines[at] > lines[at - 1] + 1 or is_number(above))
    is_total = at > 1 and TOTAL.fullmatch(above) and first.count(above) == 1
    if is_total:
        at -= 1
    if is_note or is_total:
        raise ValueError(
            f"line {lines[at]} starts with {first[at]!r}. If that is a note or a total, add "
            f"last_line={lines[at] - 1}; if it is data, add last_line={lines[-1]}."
        )
