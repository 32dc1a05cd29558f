"""Read a table of data from a text file or a workbook. The work is imported on first use."""

import os
from collections.abc import Collection
from itertools import islice
from typing import Any, NoReturn

from pycore.language import gettext, ngettext, pad_column

LARGEST_FILE = 50_000_000
SHOWN_ROWS = 10


class Table(dict[str, list[Any]]):
    """Columns by name. Each is a list, and all have the same length."""

    def __missing__(self, name: object) -> NoReturn:
        from difflib import get_close_matches

        names = {column.lower(): column for column in self}
        close = get_close_matches(str(name).lower(), names, n=1)
        sentences = [gettext("The table has no column {name!r}.", name=name)]
        if close:
            sentences.append(gettext("Did you mean {name!r}?", name=names[close[0]]))
        raise KeyError(
            " ".join([*sentences, gettext("Its columns are {columns}.", columns=list(self))])
        )

    def __repr__(self) -> str:
        if not self or not all(isinstance(column, list) for column in self.values()):
            return super().__repr__()
        rows = max(map(len, self.values()))
        blocks = [_block(name, column, min(rows, SHOWN_ROWS)) for name, column in self.items()]
        lines = ["  ".join(cells).rstrip() for cells in zip(*blocks, strict=True)]
        size = " × ".join(
            [
                ngettext("{n:,} row", "{n:,} rows", rows),
                ngettext("{n:,} column", "{n:,} columns", len(self)),
            ]
        )
        if rows > SHOWN_ROWS:
            size += "; " + gettext("the first {count} rows are shown", count=SHOWN_ROWS)
        return "\n".join([*lines, size])


def _block(name: str, column: list[Any], rows: int) -> list[str]:
    """Return a column's name and first values, all of one width."""
    values = column[:rows]
    cells = [" ".join(str(cell).split()) for cell in [name, *values]]
    cells = [cell if len(cell) <= 30 else cell[:29] + "…" for cell in cells]
    cells += [""] * (rows - len(values))
    return pad_column(cells, right=not any(isinstance(value, str) for value in values))


def read_table(
    path: str | os.PathLike[str],
    *,
    sheet: str | None = None,
    delimiter: str | None = None,
    decimal: str | None = None,
    header: int | None = None,
    first_line: int | None = None,
    last_line: int | None = None,
    text: Collection[str] = (),
    missing: Collection[str] | None = None,
    encoding: str = "utf-8-sig",
) -> Table:
    """Return the columns of a CSV, text or .xlsx file by name, with numbers as numbers.

    An empty cell is None. Where a file can be read in two ways, the error names the option that
    settles it: the *sheet* of a workbook, the *delimiter* between cells, the *decimal* mark, the
    line of the *header* (0 for none), or the *first_line* or *last_line* of data. The columns named
    in *text* are never made numbers, and *missing* replaces the usual words for a missing value,
    such as NA.
    """
    from pycore.tables import delimited, footer, layout, rows, values, workbook

    extent = rows.Extent(header, first_line, last_line)
    try:
        data = _contents(path)
        if data.startswith(workbook.SIGNATURES):
            source = workbook.read(data, extent, sheet, decimal)
        elif sheet is None:
            source = delimited.read(data, os.fspath(path), extent, delimiter, encoding)
        else:
            raise ValueError(
                gettext("it is not a workbook, and so has no sheets. Leave sheet= out.")
            )
        cells = layout.arrange(source, extent)
        converter = values.Converter(cells, decimal, text, missing)
        if first_line is None:
            converter.check_units_row()
        table = converter.convert()
        if last_line is None:
            footer.check_last_rows(cells, table)
        converter.check_mostly_numbers(table)
        return Table(table)
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None


def _contents(path: str | os.PathLike[str]) -> bytes:
    if os.fspath(path).startswith(("http://", "https://")):
        from urllib.request import urlopen

        file = urlopen(os.fspath(path))
    else:
        file = open(path, "rb")  # noqa: SIM115
    with file:
        # In pieces, as read(n) sets n bytes aside however few there are.
        pieces = islice(iter(lambda: file.read(2**16), b""), LARGEST_FILE // 2**16 + 1)
        data = b"".join(pieces)
    if len(data) > LARGEST_FILE:
        raise ValueError(
            gettext(
                "it is too large: the limit is {limit:,} bytes. Save fewer rows or columns, or "
                "read it line by line with open().",
                limit=LARGEST_FILE,
            )
        )
    return data
