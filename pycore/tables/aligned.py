"""Find the columns of a table whose cells line up."""

import re
from itertools import islice

from pycore.tables.numerals import is_number, is_value
from pycore.tables.rows import SAMPLE


def columns(lines: list[str], is_named: bool) -> list[slice] | None:
    """Return each column's part of a line, if all lines have blanks in the same places."""
    width = max(map(len, lines))
    if width * len(lines) > 10 * sum(map(len, lines)):
        return None
    block = "".join(line.ljust(width) for line in lines)
    outline = "".join("x" if block[at::width].strip(" ") else " " for at in range(width))
    spans = [slice(*found.span()) for found in re.finditer("x+", outline)]
    rows = lines[is_named:]
    if is_named:
        spans = _under_names(spans, lines[0].ljust(width), rows)
    if len(spans) < 2 or any(_is_several(cell) for span in spans for cell in _cells(rows, span)):
        return None
    return spans


def _cells(rows: list[str], span: slice) -> list[str]:
    """Return the first cells of a column that have something in them."""
    return list(islice(filter(None, (row[span].strip() for row in rows)), SAMPLE))


def _is_several(cell: str) -> bool:
    return "  " in cell or (all(map(is_number, cell.split())) and not is_number(cell))


def _under_names(spans: list[slice], header: str, rows: list[str]) -> list[slice]:
    """Join the parts of a column that a space splits by chance, or return [] if that is unclear.

    Such a space leaves a name with no cells under it, or cells with no name above them.
    """
    is_flush_right = not any(header[span].strip() and header[span][-1] == " " for span in spans)
    first = [row[spans[0]] for row in rows]
    may_name_rows = len(set(first)) == len(first) and not any(cell[:1] == " " for cell in first)
    at = 0
    while at < len(spans):
        left = [at - 1] if at and spans[at].start - spans[at - 1].stop == 1 else []
        right = [at + 1] if spans[at + 1 :] and spans[at + 1].start - spans[at].stop == 1 else []
        sides = right + left if is_flush_right else left + right
        if header[spans[at]].strip():
            sides = [] if _cells(rows, spans[at]) else sides
        elif at == 0 and may_name_rows:
            sides = []
        elif not sides:
            return []
        elif left and right and header[: spans[at].stop].isspace():
            # After row names, a word belongs to them and not to a column of numbers.
            sides = left if all(map(is_value, _cells(rows, spans[at + 1]))) else sides
        if sides:
            at = min(at, sides[0])
            spans[at : at + 2] = [slice(spans[at].start, spans[at + 1].stop)]
        else:
            at += 1
    is_shifted = not header[spans[0]].strip() and not all(_cells(rows, span) for span in spans)
    return [] if is_shifted else spans
