"""Read a sheet of an .xlsx workbook as the rows that its CSV file would have."""

import io
import warnings
from collections.abc import Iterator
from datetime import datetime, time
from itertools import chain
from typing import IO, Any

from pycore.language import gettext
from pycore.tables.rows import Extent, Row, Rows

LARGEST_UNZIPPED = 100_000_000
SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # Of a zip file, and of Office's older formats.


def read(data: bytes, extent: Extent, sheet: str | None, decimal: str | None) -> Rows:
    """Return the rows of the named sheet, or of the only one that has data in it."""
    from zipfile import BadZipFile
    from zlib import error as BadCompression

    # openpyxl warns of the styles and extensions that it would lose in saving.
    with warnings.catch_warnings(action="ignore"):
        try:
            rows = _values(io.BytesIO(data), extent, sheet)
        except (BadZipFile, BadCompression, KeyError, OSError, SyntaxError):
            raise ValueError(
                gettext(
                    "it is not an .xlsx workbook, or is damaged or has a password. Open it in a "
                    'spreadsheet, and save it as .xlsx or as "CSV UTF-8".'
                )
            ) from None
    return Rows(_as_text(rows, extent.start, decimal or "."), "")


def _values(file: IO[bytes], extent: Extent, name: str | None) -> list[list[Any]]:
    """Return a sheet's values, with what each formula gave when the workbook was saved."""
    from zipfile import ZipFile

    from openpyxl import load_workbook

    with ZipFile(file) as archive:
        if (size := sum(entry.file_size for entry in archive.infolist())) > LARGEST_UNZIPPED:
            raise ValueError(
                gettext(
                    "it has {size:,} bytes once unzipped, and the limit is {limit:,}. Save the "
                    'sheet as "CSV UTF-8".',
                    size=size,
                    limit=LARGEST_UNZIPPED,
                )
            )
        # A program that cannot work formulas out sets this, and saves 0 or nothing for each.
        is_uncalculated = b'fullCalcOnLoad="1"' in archive.read("xl/workbook.xml")

    sheet = _sheet(load_workbook(file, read_only=True), name)
    rows, formulas = [], []
    for cells in _cells(sheet, extent):
        rows.append([cell.value for cell in cells])
        formulas += [(cell.row, cell.column) for cell in cells if cell.data_type == "f"]
    if not formulas:
        return rows
    saved = list(_cells(load_workbook(file, read_only=True, data_only=True)[sheet.title], extent))
    results = [saved[row - extent.start][column - 1] for row, column in formulas]
    lacking = [cell for cell in results if cell.value is None and cell.data_type == "n"]
    if is_uncalculated and all(cell.value == 0 for cell in results):
        lacking = results
    if lacking:
        raise ValueError(
            gettext(
                "cell {coordinate} has a formula that has never been worked out. Open the "
                "workbook in a spreadsheet, recalculate it and save it.",
                coordinate=lacking[0].coordinate,
            )
        )
    return [[cell.value for cell in cells] for cells in saved]


def _sheet(book: Any, name: str | None) -> Any:
    sheets = {sheet.title: sheet for sheet in book.worksheets}
    if name is not None:
        if name not in sheets:
            raise ValueError(
                gettext(
                    "there is no sheet {name!r}. The sheets are {sheets}.",
                    name=name,
                    sheets=list(sheets),
                )
            )
        return sheets[name]
    shown = [title for title, sheet in sheets.items() if sheet.sheet_state == "visible"]

    def having(kinds: str) -> list[str]:
        cells = {title: chain.from_iterable(_cells(sheets[title])) for title in shown}
        return [
            title
            for title in shown
            if any(cell.value is not None and cell.data_type in kinds for cell in cells[title])
        ]

    # Sheets with no number or formula are notes, unless all are like that.
    if not (titles := having("nf") or having("sdb")):
        raise ValueError(gettext("there is no table in it."))
    if len(titles) > 1:
        raise ValueError(
            gettext(
                "it has the sheets {titles}. Choose one, such as sheet={value!r}.",
                titles=titles,
                value=titles[0],
            )
        )
    return sheets[titles[0]]


def _cells(sheet: Any, extent: Extent | None = None) -> Iterator[tuple[Any, ...]]:
    sheet.reset_dimensions()  # Some programs save a wrong size, which would cut the table short.
    yield from sheet.iter_rows(extent.start, extent.last_line) if extent else sheet.iter_rows()


def _as_text(rows: list[list[Any]], start: int, decimal: str) -> Iterator[Row]:
    width = max(map(len, rows), default=0)
    timed = {
        place
        for values in rows
        for place, value in enumerate(values)
        if isinstance(value, datetime) and value.time() != time.min
    }

    def text(place: int, value: object) -> str:
        if isinstance(value, bool):
            return str(value).upper()
        if isinstance(value, float):
            return repr(value).replace(".", decimal)
        if isinstance(value, datetime) and place not in timed:
            return str(value.date())
        return "" if value is None else str(value)

    for number, values in enumerate(rows, start):
        cells = [text(place, value) for place, value in enumerate(values)]
        if "".join(cells).strip():
            yield number, cells + [""] * (width - len(cells))
