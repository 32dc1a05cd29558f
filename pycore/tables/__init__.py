"""Read a table of data from a CSV or TSV file. The work is imported on first use."""

from collections.abc import Collection
from os import PathLike
from typing import Any, NoReturn

SHOWN_ROWS = 10


class Table(dict[str, list[Any]]):
    """Columns by name. Each is a list, and all have the same length."""

    def __missing__(self, name: object) -> NoReturn:
        from difflib import get_close_matches

        names = {column.lower(): column for column in self}
        close = get_close_matches(str(name).lower(), names, n=1)
        advice = f"Did you mean {names[close[0]]!r}? " if close else ""
        raise KeyError(f"There is no column {name!r}. {advice}The columns are {list(self)}.")

    def __repr__(self) -> str:
        if not self or not all(isinstance(column, list) for column in self.values()):
            return super().__repr__()
        rows = max(map(len, self.values()))
        blocks = [_block(name, column, min(rows, SHOWN_ROWS)) for name, column in self.items()]
        lines = ["  ".join(cells).rstrip() for cells in zip(*blocks, strict=True)]
        size = f"{rows:,} row{'s' * (rows != 1)} × {len(self):,} column{'s' * (len(self) != 1)}"
        if rows > SHOWN_ROWS:
            size += f"; the first {SHOWN_ROWS} rows are shown"
        return "\n".join([*lines, size])


def _block(name: str, column: list[Any], rows: int) -> list[str]:
    """Return a column's name and first values, all of one width."""
    values = column[:rows]
    cells = [" ".join(str(cell).split()) for cell in [name, *values]]
    cells = [cell if len(cell) <= 30 else cell[:29] + "…" for cell in cells]
    cells += [""] * (rows - len(values))
    align = str.ljust if any(isinstance(value, str) for value in values) else str.rjust
    width = max(map(len, cells))
    return [align(cell, width) for cell in cells]


def read_table(
    path: str | PathLike[str],
    *,
    delimiter: str | None = None,
    decimal: str | None = None,
    header: int | None = None,
    first_line: int | None = None,
    last_line: int | None = None,
    text: Collection[str] = (),
    missing: Collection[str] | None = None,
    encoding: str = "utf-8-sig",
) -> Table:
    """Return the columns of a CSV or TSV file by name, with numbers as numbers.

    An empty cell is None. Where a file can be read in two ways, the error names the option that
    settles it: the *delimiter* between cells, the *decimal* mark, the line of the *header* (0 for
    none), or the *first_line* or *last_line* of data. The columns named in *text* are never made
    numbers, and *missing* replaces the usual words for a missing value, such as NA.
    """
    from pycore.tables import layout, values

    try:
        sheet = layout.read(path, encoding, delimiter, header, first_line, last_line)
        converter = values.Converter(sheet, decimal, text, missing)
        if first_line is None:
            converter.refuse_units()
        return Table(converter.convert())
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
