"""Workbooks in the .xlsx format."""

import io
from datetime import date, datetime, time
from zipfile import ZipFile

import pytest
from openpyxl import Workbook

from pycore.tables import workbook


def saved(edits=(), **sheets):
    """Return a workbook's bytes, with some of its XML replaced."""
    book = Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(plain := io.BytesIO())
    with ZipFile(plain) as source, ZipFile(edited := io.BytesIO(), "w") as target:
        for name in source.namelist():
            part = source.read(name).decode()
            for old, new in edits:
                part = part.replace(old, new)
            target.writestr(name, part)
    return edited.getvalue()


def test_a_sheet_reads_as_its_csv_file_would(read):
    rows = [
        ["Trial of 2020"],
        [],
        [None, "id", "day", "at", "clock", "x", "typed", "ok"],
        [None, "007", date(2020, 1, 2), datetime(2020, 1, 2), time(9, 30), 1.234, "1,5", True],
        [None, "120", date(2021, 3, 4), datetime(2020, 1, 2, 8), None, "#DIV/0!", "2", False],
    ]
    assert read(saved(data=rows), "data.xlsx") == {
        "id": ["007", "120"],
        "day": ["2020-01-02", "2021-03-04"],
        "at": ["2020-01-02 00:00:00", "2020-01-02 08:00:00"],
        "clock": ["09:30:00", None],
        "x": [1.234, None],
        "typed": [1.5, 2],
        "ok": ["TRUE", "FALSE"],
    }


def test_several_sheets_need_a_choice(read):
    book = saved(notes=[["Read me"]], first=[["x"], [1]], second=[["y"], [2], [], [5]])
    with pytest.raises(ValueError, match=r"\['first', 'second'\].*sheet='first'"):
        read(book)
    with pytest.raises(ValueError, match="no sheet 'third'"):
        read(book, sheet="third")
    assert read(book, sheet="second") == {"y": [2, None, 5]}
    assert read(saved(notes=[["Read me"]], data=[["x"], [1]])) == {"x": [1]}


def test_a_page_reads_a_workbook(python):
    book = saved(data=[["day", "x"], [date(2020, 1, 2), 1.5]])
    result = python.run(f"open('a.xlsx', 'wb').write({book!r})\ndict(read_table('a.xlsx'))")
    assert result.text == "{'day': ['2020-01-02'], 'x': [1.5]}\n"


def test_a_formula_gives_its_saved_value_or_an_error(read):
    rows = [["x", "y"], [4, "=A2*2"]]
    assert read(saved([("<v />", "<v>8</v>")], data=rows)) == {"x": [4], "y": [8]}
    for edits in ([], [("<v />", "<v>0</v>")]):
        with pytest.raises(ValueError, match="cell B2 has a formula"):
            read(saved(edits, data=rows))


def test_a_wrong_saved_size_loses_no_rows(read):
    book = saved([('ref="A1:B3"', 'ref="A1:A2"')], data=[["x", "y"], [1, 2], [3, 5]])
    assert read(book) == {"x": [1, 3], "y": [2, 5]}


def test_errors_give_the_sheets_own_row_numbers(read):
    book = saved(data=[["Title"], [], ["a", "x"], ["p", 2], ["q", 4], ["Mean", 3]])
    with pytest.raises(ValueError, match="line 6 starts with 'Mean'"):
        read(book)
    assert read(book, header=3, last_line=5)["x"] == [2, 4]


def test_what_cannot_be_read_says_how_to_save_it(read, monkeypatch):
    book = saved(data=[["x"], [1]])
    for content in (
        book[:-200],
        b"\xd0\xcf\x11\xe0" + bytes(600),
        saved([("<row", "<<")], a=[[1]]),
    ):
        with pytest.raises(ValueError, match=r"save it as \.xlsx"):
            read(content)
    monkeypatch.setattr(workbook, "LARGEST_UNZIPPED", 100)
    with pytest.raises(ValueError, match="the limit is 100"):
        read(book)
