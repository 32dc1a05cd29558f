"""Split a text file into rows of cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice

from pycore.language import gettext
from pycore.tables import spaced
from pycore.tables.numerals import is_number
from pycore.tables.rows import SAMPLE, Extent, Row, Rows


def read(data: bytes, name: str, extent: Extent, delimiter: str | None, encoding: str) -> Rows:
    """Return the rows of a text file."""
    content = _content(data, encoding)
    if declared := re.match(r'"?sep=(.)"?[,;\t]*$', content[:200].partition("\n")[0], re.I):
        delimiter, content = delimiter or declared[1], content[declared.end() :]
    if delimiter and len(delimiter) != 1:
        raise ValueError(
            gettext("delimiter must be one character, not {delimiter!r}.", delimiter=delimiter)
        )
    sample = list(islice(spaced.lines_of(content, extent), SAMPLE))
    lines = [text.strip() for _, text in sample]
    if not delimiter:
        delimiter = _delimiter(lines)
        is_named_delimited = name.lower().endswith((".csv", ".tsv"))
        if spaced.is_spaced(sample, extent, delimiter, is_named_delimited):
            delimiter = " "
    if delimiter == " ":
        return Rows(spaced.read(content, extent), delimiter)
    rows = _rows(content, delimiter, extent)
    if extent.header != 0 and all(line.startswith('"') for line in lines):
        rows = _with_row_names(rows)
    return Rows(rows, delimiter)


def _content(data: bytes, encoding: str) -> str:
    with suppress(UnicodeError):
        if "\0" not in (content := io.TextIOWrapper(io.BytesIO(data), encoding).read()):
            return content
    raise ValueError(
        gettext(
            'it is not {encoding} text. Save it from the spreadsheet as "CSV UTF-8", or name its '
            'encoding, such as encoding="cp1252" or encoding="utf-16".',
            encoding=encoding.removesuffix("-sig"),
        )
    )


def _delimiter(lines: list[str]) -> str:
    """Return the delimiter that splits the most rows. A comma loses ties, as numbers have them."""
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


def _rows(content: str, delimiter: str, extent: Extent) -> Iterator[Row]:
    lines = islice(io.StringIO(content), extent.start - 1, extent.last_line)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    number = extent.start
    try:
        for cells in reader:
            if "".join(cells).strip():
                yield number, cells
            number = extent.start + reader.line_num
    except csv.Error as error:
        raise ValueError(
            gettext(
                "check the quotation marks from line {number} on ({error}).",
                number=number,
                error=error,
            )
        ) from None
    if extent.last_line is None and content.endswith('\n""\n'):
        yield number - 1, [""]  # This is how a program ends one column with a missing value.


def _with_row_names(rows: Iterator[Row]) -> Iterator[Row]:
    """Give the header a cell for the quoted row names, which R's write.table leaves without."""
    sample = list(islice(rows, SAMPLE))
    widths = {len(cells) for _, cells in sample[1:]}
    are_distinct = len({cells[0] for _, cells in sample}) == len(sample)
    if sample and are_distinct and widths == {len(sample[0][1]) + 1}:
        sample[0][1].insert(0, "")
    return chain(sample, rows)
