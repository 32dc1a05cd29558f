import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pycore.tables import layout, read_table

TOWNS = {"town": ["Évry", "Köln"], "people": [1234, None], "change": [-1.5, 0.25]}


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "data.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(path, **options)

    return read


@pytest.mark.parametrize(
    "content",
    [
        "town,people,change\nÉvry,1234,-1.5\nKöln,,0.25\n",
        "\ufefftown;people;change\r\nÉvry;1.234;−1,5\r\nKöln;NA;0,25\r\n",
        "sep=;\ntown;people;change\nÉvry;1\u202f234;-1,5\nKöln;-;0,25",
        'Towns, 2020\n\ntown,people,change\nÉvry,"1,234",-1.5\n,,\nKöln,,.25\n\n',
        "Towns;;;\n;;;\ntown;people;change;\nÉvry;1'234;-1.5;\nKöln;;2.5E-1;\n",
        "\ttown \tpeople\tchange\r\tÉvry\t 1234\t-1,5\r\tKöln\t\t0,25\r",
        'town,people,change\nÉvry,"$1,234",($1.50)\nKöln,,$0.25\n',
        "town;people;change\nÉvry;1.234 €;-1,50\u00a0€\nKöln;;0,25\u00a0€\n",
        "town,people,change\n,(persons),[%]\nÉvry,1234,(1.5)\nKöln,,0.25\n",
    ],
)
def test_reads_what_spreadsheets_save(read, content):
    assert repr(dict(read(content))) == repr(TOWNS)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["$5", "-$2", "$-3", "7"], [5, -2, -3, 7]),
        ([" $ (3.25)", " $ -   ", " R$ 4.50 "], None),
        ([" $ (3.25)", " $ -   ", " $ 4.50 "], [-3.25, 0, 4.5]),
        (["(£3)", "(£4)"], [-3, -4]),
        (["(3)", "4"], [-3, 4]),
        (["1,50 €", "2,25 €"], [1.5, 2.25]),
        (["$5", "£5"], None),
        (["(1)", "(2)"], None),
        (["-1.5", "(0.2)", "2.5", "(0.3)"], None),
        (["$", "$$"], None),
        (["1$2", "3$4"], None),
    ],
)
def test_money_and_accounts_are_numbers_and_their_lookalikes_are_text(read, cells, expected):
    content = "\n".join(["x", *cells])
    as_text = [cell.strip() for cell in cells]
    assert read(content)["x"] == (expected or as_text)
    assert read(content, text=["x"])["x"] == as_text


@pytest.mark.parametrize(
    ("content", "options", "last_column"),
    [
        ("a,b\n1,low\n2,3\n", {}, ["low", "3"]),
        ("a,b\nx,NaN\ny,3\n", {}, [None, 3]),
        ("a,b\nx,?\ny,3\n", {"missing": ["?"]}, [None, 3]),
        ("a,b\nx,low\ny,3\n", {"text": ["b"]}, ["low", "3"]),
        ("a,b\nx,low\ny,3\n", {"first_line": 2}, ["low", "3"]),
        ("a,b\n,(none)\nx,y\n", {}, ["(none)", "y"]),
        ("Notes, and more, and more\n1;2\n", {"header": 0, "first_line": 2}, [2]),
    ],
)
def test_a_first_row_of_data_is_not_taken_for_units(read, content, options, last_column):
    assert list(read(content, **options).values())[-1] == last_column


def test_the_type_is_decided_for_the_whole_column(read):
    table = read("id,x,mixed\n007,1,1\n120,1.234,1_0\n")
    assert repr(dict(table)) == "{'id': ['007', '120'], 'x': [1.0, 1.234], 'mixed': ['1', '1_0']}"
    assert read("x\n1,5\n2\n") == {"x": [1.5, 2.0]}
    assert read("a,b\nNA,-9\n", missing=["-9"]) == {"a": ["NA"], "b": [None]}


@pytest.mark.parametrize(
    ("content", "message", "option", "last_column"),
    [
        ('a,b\nx,"1,234"\n', "line 2 has '1,234'.*decimal=", {"decimal": "."}, [1234]),
        ("a;b\n\nx;1,234\n", "line 3 has '1,234'.*decimal=", {"decimal": ","}, [1.234]),
        ("a;b\nx;1.234\n", "line 2 has '1.234'.*decimal=", {"decimal": ","}, [1234]),
        ("a;b\nx;1.5\ny;2,5\n", "line 3 has '2,5'.*text=", {"text": "b"}, ["1.5", "2,5"]),
        ('a,b\nx,"$1,234"\n', r"line 2 has '\$1,234'.*decimal=", {"decimal": "."}, [1234]),
        ("a,b\n,cm\nx,2\ny,3\n", "line 2 has 'cm'.*first_line=3", {"first_line": 3}, [2, 3]),
        ("1,2\n3,4\n", "line 1 has '1'.*header=0", {"header": 0}, [2, 4]),
        ("a,b,\n1,2,3\n", "no name for column 3.*header=1", {"header": 1}, [3]),
        ("a,b\n1,2\n\nSource: us\n", "line 4 .*last_line=3", {"last_line": 3}, [2]),
        ("a,b\nx,2\ny,3\nTotal,5\n", "'Total'.*last_line=3", {"last_line": 3}, [2, 3]),
        ("a,b\n1,é\n".encode("cp1252"), "CSV UTF-8.*encoding=", {"encoding": "cp1252"}, ["é"]),
    ],
)
def test_an_error_names_the_option_that_settles_it(read, content, message, option, last_column):
    with pytest.raises(ValueError, match=message):
        read(content)
    assert list(read(content, **option).values())[-1] == last_column


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("\n", "no table"),
        ("a,a\n1,2\n", "two columns called 'a'"),
        ("a,b\n1,2\n3,4\n5,6,7\n", "line 4 has '7' beyond"),
        ('a,b\n1,"2\n3,4\n', "quotation marks from line 2"),
    ],
)
def test_a_broken_file_is_refused(read, content, message):
    with pytest.raises(ValueError, match=message):
        read(content)


def test_a_file_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(layout, "LARGEST_FILE", 5)
    with pytest.raises(ValueError, match="the limit is 5"):
        read("a,b\n1,2\n")


def test_a_table_prints_tidily_and_suggests_a_column(read):
    table = read("name,Height\nAnn,170\nBo,\n")
    assert repr(table) == "name  Height\nAnn      170\nBo      None\n2 rows × 2 columns"
    with pytest.raises(KeyError, match="Did you mean 'Height'"):
        table["height"]


WORDS = st.text('é,;"\n b', max_size=6).map("a{}z".format)


@given(st.lists(st.tuples(WORDS, st.integers(), st.floats(allow_nan=False)), min_size=1))
def test_reads_back_what_the_csv_module_writes(tmp_path_factory, rows):
    path = tmp_path_factory.getbasetemp() / "written.csv"
    for delimiter in ",;\t":
        with open(path, "w", encoding="utf-8", newline="") as file:
            csv.writer(file, delimiter=delimiter).writerows([("w", "n", "x"), *rows])
        assert list(zip(*read_table(path, decimal=".").values(), strict=True)) == rows
