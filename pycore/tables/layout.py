"""Find the table among a file's rows: its header, and the columns below that."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import chain, dropwhile, islice, pairwise, zip_longest
from typing import NamedTuple

from pycore.language import gettext, ngettext
from pycore.tables.numerals import MISSING_NUMBERS, is_number
from pycore.tables.rows import DATE, RULE, SAMPLE, UNIT, Extent, Row, Rows

YEAR = re.compile(r"1[89]\d\d|2[01]\d\d")


class RawTable(NamedTuple):
    """The text of each column by name, the line of each row, and what separated the cells."""

    columns: dict[str, list[str]]
    lines: list[int]
    delimiter: str


def arrange(source: Rows, extent: Extent) -> RawTable:
    """Return the table in some rows, as text."""
    header, first_line, _ = extent
    sample = list(islice(source.rows, SAMPLE))
    if not any(any(cells) for _, cells in sample):
        if header or extent.start > 1:
            raise ValueError(gettext("there is no table from line {line} on.", line=extent.start))
        raise ValueError(gettext("there is no table in it."))

    if header == 0:
        heading = sample[0][0], [""] * max(len(cells) for _, cells in sample)
        start = first_line or heading[0]
    else:
        at = 0 if header else _header(sample)
        heading, sample = sample[at], sample[at + 1 :]
        start = first_line or heading[0] + 1
        if first_line is None and len(sample) > 1 and _is_subheading(sample[0][1], sample[1][1]):
            start = sample.pop(0)[0] + 1
    data = dropwhile(lambda row: row[0] < start, chain(sample, source.rows))
    lines, cells = _columns(data, heading, source.delimiter)
    columns = _named(cells, heading, guessed=header is None)
    if len(columns) == 1 and source.delimiter != " ":
        [(name, column)] = columns.items()
        lines, columns[name] = _with_blank_lines(lines, column, start)
    return RawTable(columns, lines, source.delimiter)


def _header(sample: list[Row]) -> int:
    """Return the place of the first row that is too full to be a title or a comment."""
    filled = [[at for at, cell in enumerate(cells) if cell.strip()] for _, cells in sample]
    width = Counter(map(len, filled[len(filled) // 2 :])).most_common(1)[0][0]
    left = min(places[0] for places in filled if places)
    at = 0
    while at + 1 < len(sample):
        line, cells = sample[at]
        is_apart = cells[0].startswith("# ") or sample[at + 1][0] > line + 1
        is_comment = is_apart and len(filled[at]) < width and filled[at][:1] == [left]
        is_title = 2 * len(filled[at]) <= width and (width > 2 or filled[at] == [left])
        if not (is_comment or is_title):
            break
        at += 1
    line, names = sample[at]
    numbers = [name for name in map(str.strip, names) if is_number(name)]
    follows_title = at > 0 and sample[at - 1][0] == line - 1
    if len(numbers) == len(filled[at]) or (numbers and follows_title):
        values = numbers
    else:
        values = _values_among(names, [cells for _, cells in sample[at + 1 : at + 21]])
    if values:
        raise ValueError(
            gettext(
                "line {line} has {value!r} where a column's name should be. Give the header's "
                "line, such as header={line}, or header=0 if there is none.",
                line=line,
                value=values[0],
            )
        )
    return at


def _values_among(names: list[str], rows: list[list[str]]) -> list[str]:
    """Return the names that are like the cells below them, unless more are unlike theirs."""
    alike, repeated, unlike = [], [], 0
    for name, *cells in zip_longest(names, *rows, fillvalue=""):
        name = name.strip()
        cells = [cell for cell in map(str.strip, cells) if cell not in MISSING_NUMBERS]
        if name in MISSING_NUMBERS:
            continue
        if 2 * sum(map(_is_quantity, cells)) <= len(cells):
            repeated += [name] * (name in cells)
        elif _is_quantity(name):
            alike.append(name)
        else:
            unlike += 1
    if _is_series(alike) or unlike > len(alike):
        return []
    return alike or repeated


def _is_quantity(cell: str) -> bool:
    return is_number(cell) or bool(DATE.fullmatch(cell))


def _is_series(names: list[str]) -> bool:
    """Tell whether names are successive years, or dates, or 1, 2, 3, as in a wide table."""
    if len(names) > 1 and all(map(YEAR.fullmatch, names)):
        steps = {abs(int(b) - int(a)) for a, b in pairwise(names)}
        return steps in ({1}, {5}, {10}) or (len(names) > 3 and names == sorted(set(names)))
    is_count = names == [str(n + 1) for n in range(len(names))]
    return len(names) > 3 and (is_count or all(map(DATE.fullmatch, names)))


def _is_subheading(cells: list[str], below: list[str]) -> bool:
    """Tell whether a row is a drawn line, or bracketed units of which one is above a number."""
    if all(RULE.fullmatch(cell) for cell in cells if cell):
        return True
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
                    ngettext(
                        "line {line} has {extra!r} beyond the {n} column of line {header}. Put "
                        "quotes round a cell that holds {delimiter!r}, or give header= or "
                        "delimiter=.",
                        "line {line} has {extra!r} beyond the {n} columns of line {header}. Put "
                        "quotes round a cell that holds {delimiter!r}, or give header= or "
                        "delimiter=.",
                        width,
                        line=line,
                        extra=extra,
                        header=heading[0],
                        delimiter=delimiter,
                    )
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
                gettext(
                    "line {line} has no name for column {place}. If it is the header all the "
                    "same, add header={line}; if not, give the header's line as header=.",
                    line=line,
                    place=place,
                )
            )
        if name in named:
            raise ValueError(
                gettext(
                    "line {line} has two columns called {name!r}. Rename one.", line=line, name=name
                )
            )
        named[name or f"column {place}"] = column
    return named


def _with_blank_lines(
    lines: list[int], cells: list[str], start: int
) -> tuple[list[int], list[str]]:
    """Return a lone column with an empty cell for each blank line, unless it is double-spaced."""
    if not lines or lines[-1] - start < len(lines):
        return lines, cells
    if len(lines) > 2 and {b - a for a, b in pairwise(lines)} == {2} and lines[0] == start + 1:
        return lines, cells
    all_lines: list[int] = []
    all_cells: list[str] = []
    for line, cell in zip(lines, cells, strict=True):
        all_lines += range(start, line + 1)
        all_cells += [""] * (line - start) + [cell]
        start = line + 1 + cell.count("\n")
    return all_lines, all_cells
