"""Columns that have only spaces between them."""

import csv
import os
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pycore.tables import read_table

TOWNS = {"town": ["New York", "Bath", "Le Mans"], "age": [31, 45, 7], "pay": [702, None, 100]}


@pytest.mark.parametrize("name", ["data.csv", "data.txt"])
@pytest.mark.parametrize(
    "content",
    [
        'town age pay\n"New York" 31 702\nBath 45 NA\n"Le Mans" 7 100\n',
        "town age pay\nNew York 31 702\nBath 45 NA\nLe Mans 7 100\n",
        "town      age  pay\nNew York   31  702\nBath       45\nLe Mans     7  100\n",
        "Pay in 2020\n\ntown      age  pay\n--------  ---  ---\nNew York  31   702\n"
        "Bath      45   -\nLe Mans   7    100\n",
        "# From a survey\n# town age pay\nNew York 31 702\nBath 45 nan\nLe Mans 7 100\n",
        # R's write.table, the same with tabs, and its print.
        '"town" "age" "pay"\n"1" "New York" 31 702\n"2" "Bath" 45 NA\n"3" "Le Mans" 7 100\n',
        '"town"\t"age"\t"pay"\n"1"\t"New York"\t31\t702\n"2"\t"Bath"\t45\tNA\n'
        '"3"\t"Le Mans"\t7\t100\n',
        "      town age pay\n1 New York  31 702\n2     Bath  45  NA\n3  Le Mans   7 100\n",
    ],
)
def test_reads_what_people_and_programs_write(read, content, name):
    table = read(content, name)
    assert table.pop("column 1", [1, 2, 3]) == [1, 2, 3]
    assert table == TOWNS


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("x y\n31 702\n45 100\n", {"x": [31, 45], "y": [702, 100]}),
        ("x y\n1,5 2\n2,5 4,25\n", {"x": [1.5, 2.5], "y": [2, 4.25]}),
        ("x y\n1.234 2\n2.345 4\n", {"x": [1.234, 2.345], "y": [2, 4]}),
        ("x\n1 702\n2 100\n", {"column 1": [1, 2], "x": [702, 100]}),
        ("a  body mass\np          3\nq         12\n", {"a": ["p", "q"], "body mass": [3, 12]}),
        (
            "Full name   x\nAnn Lee     3\nBo Chen     5\n",
            {"Full name": ["Ann Lee", "Bo Chen"], "x": [3, 5]},
        ),
        (
            "name       x\nLee, Ann   3\nChen, Bo   5\n",
            {"name": ["Lee, Ann", "Chen, Bo"], "x": [3, 5]},
        ),
        ("a   people\np   31 702\nq      850\n", {"a": ["p", "q"], "people": [31702, 850]}),
        ("a   b   c\n1       3\n    5   6\n", {"a": [1, None], "b": [None, 5], "c": [3, 6]}),
        (
            "           mpg cyl\nMazda RX4 21.0   6\nMerc 240D 24.4   4\nValiant   18.1   6\n",
            {
                "column 1": ["Mazda RX4", "Merc 240D", "Valiant"],
                "mpg": [21, 24.4, 18.1],
                "cyl": [6, 4, 6],
            },
        ),
        ("a, b\n1, 2\n3, 5\n", {"a": [1, 3], "b": [2, 5]}),
    ],
)
def test_spaces_are_told_from_what_is_inside_a_cell(read, content, expected):
    assert read(content) == expected


@pytest.mark.parametrize(
    ("name", "cells", "expected"),
    [
        ("people", ["31 702", "45 100"], [31702, 45100]),
        ("Town size", ["31\u00a0702", "45\u00a0100"], [31702, 45100]),
        ("Unit price", ["5,50 €", "7,25 €"], [5.5, 7.25]),
        ("Body mass", ["3", "5"], [3, 5]),
        ("Full name", ["Ann Lee", "Bo Chen"], None),
        ("Date of birth", ["1 May 2020", "3 June 1999"], None),
        ("Reaction time", ["350 ms", "410 ms", "290 ms"], None),
        ("product", ["Red apple", "iPhone 12", "Pixel 7"], None),
        ("Street address", ["12 High Street", "3 Old Mill Lane"], None),
    ],
)
def test_one_column_with_spaces_in_it_stays_whole(read, name, cells, expected):
    assert read("\n".join([name, *cells])) == {name: expected or cells}


@pytest.mark.parametrize(
    "content", ["x y\n31 702\n45\n50 800\n", "a x\np 1\nq 2 3\nr 4\n", "x y z\n1 2 3\n4 5\n6 7 8\n"]
)
def test_a_row_that_does_not_fit_is_named(read, content):
    with pytest.raises(ValueError, match="spaces split line 3"):
        read(content)


def test_a_bad_row_does_not_make_a_later_table_the_only_one(read):
    with pytest.raises(ValueError, match="spaces split line 3"):
        read("x y\n1 2\n3\n\nx y\n5 6\n7 9\n")


def test_comments_above_a_table_with_no_header_are_skipped(read):
    table = read("# From a survey\n31 702\n45 100\n", header=0)
    assert table == {"column 1": [31, 45], "column 2": [702, 100]}


def test_reads_what_numpy_saves(tmp_path):
    values = np.random.default_rng(1).normal(size=(200, 3))
    np.savetxt(tmp_path / "a.dat", values, header="a b c")
    assert read_table(tmp_path / "a.dat") == dict(zip("abc", values.T.tolist(), strict=True))


WORDS = st.sampled_from(["Bath", "New York", "Rio de Janeiro", "Évry", "Le Mans"])
ROWS = st.tuples(st.integers(-999, 99999), WORDS, st.integers(0, 999).map(lambda n: n / 8))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(ROWS, min_size=1, max_size=12), st.booleans())
def test_reads_what_pandas_prints_and_writes(tmp_path_factory, rows, index):
    path = tmp_path_factory.getbasetemp() / "printed.txt"
    frame = pd.DataFrame(rows, columns=["n", "town", "body mass"])
    quoted = frame.to_csv(sep=" ", index=index, index_label=False, quoting=csv.QUOTE_NONNUMERIC)
    for content in (frame.to_string(index=index), quoted):
        path.write_text(content, "utf-8")
        table = read_table(path, last_line=len(rows) + 1)
        table.pop("column 1", None)
        assert table == frame.to_dict("list")


@pytest.mark.skipif("LIKELAB_SHARED" not in os.environ, reason="needs NIST's files")
def test_reads_nists_files_below_their_descriptions():
    paths = list(Path(os.environ["LIKELAB_SHARED"], "data", "nist").glob("*.dat"))
    assert paths
    for path in paths:
        first = int(re.findall(r"lines +(\d+) to", path.read_text())[-1])
        expected = np.loadtxt(path, skiprows=first - 1, ndmin=2).T.tolist()
        assert list(read_table(path).values()) == expected, path.name
