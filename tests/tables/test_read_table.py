import csv
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.host import Host

from pycore import tables
from pycore.tables import read_table

TOWNS = {"town": ["Évry", "Köln"], "people": [1234, None], "change": [-1.5, 0.25]}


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
    "rows",
    [
        ["Ann,170,65", "Bo,180,80"],
        ["5.1,3.5,setosa", "4.9,3.0,setosa"],
        ["Ann,NA,65", "Bo,180,80"],
        ["Ann,1990,2015", "Bo,1985,2001"],
        ["2020-01-01,rain", "2020-01-02,sun"],
        ["yes,red", "no,blue", "yes,blue"],
        ["Ann 170 65", "Bo 180 80"],
    ],
)
def test_a_first_row_of_data_is_not_taken_for_names(read, rows):
    with pytest.raises(ValueError, match=r"line 1 has .*header=0"):
        read("\n".join(rows))
    assert len(read("\n".join(rows), header=0)["column 2"]) == len(rows)


@pytest.mark.parametrize("names", ["country,2019,2020", "id,1,2,3,4", "id,x,y,100"])
def test_numbers_can_be_names(read, names):
    assert list(read(names + "\nA" + ",7" * names.count(","))) == names.split(",")


@pytest.mark.parametrize(
    ("content", "foot"),
    [
        ("name,x\nA,2\nB,4\nC,9\n", "Mean,5\nSD,3.61\n"),
        ("name,x\nA,2\nB,4\nC,9\n", "SD,3.6\n"),
        ("name,x\nA,2\nB,4\nC,9\n", "n,3\nMin,2\nMax,9\nStd. dev.,3.6\n"),
        ("name,x\nA,2\nB,4\nC,9\n", "Total of all,15\nSource: us,\n"),
        ("name,x\nA,2\nB,4\nC,9\n", ",15\n"),
        ("name,x\nA,2\nB,4\nC,9\n", ",5\n,3.6\n"),
        ("name,x\nA,2\nB,4\nC,9\n", "World,15\n"),
        ("id,x\n1,2\n2,4\n3,9\n", "SD,0.1\n"),
        ("id,name,x\n1,A,2\n2,B,4\n3,C,9\n", ",Average:,5\n"),
        ("w,x\n1.11,2\n2.22,4\n4.44,9\n", "7.78,15\n"),
        ("x\n2\n4\n9\n", "15\n"),
        ("name x\nA 2\nB 4\nC 9\n", "Mean 5\n"),
    ],
)
def test_a_summary_is_not_taken_for_data(read, content, foot):
    with pytest.raises(ValueError, match=r"line 5 .*last_line=4;"):
        read(content + foot)
    assert read(content + foot, last_line=4)["x"] == [2, 4, 9]


@pytest.mark.parametrize(
    ("content", "last"),
    [
        ("state,x\nND,2\nOH,4\nSC,9\nSD,7\n", 7),
        ("name,x\nAnn,2\nBo,4\nCy,9\nMax,4\n", 4),
        ("film,x\nUp,2\nJaws,4\nTotal Recall,9\n", 9),
        ("name,rating,x\nA,good,2\nB,poor,4\nC,average,3\n", 3),
        ("name,x\nA,2\nB,4\n,7\n", 7),
        ("x\n1\n2\n3\n", 3),
        ('a x\n1 2\n3 5\n"" ""\n', None),
    ],
)
def test_a_row_that_only_resembles_a_summary_is_data(read, content, last):
    assert read(content)["x"][-1] == last


@pytest.mark.parametrize("error", ["#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?"])
def test_a_formula_with_no_value_is_missing(read, error):
    assert read(f"a,x\np,{error}\nq,10\nr,9\n")["x"] == [None, 10, 9]


@pytest.mark.parametrize("stray", ["?", "1O", "<0.5", "12 kg", "#####", "5%", "1.2.3", "(4)"])
def test_a_stray_cell_among_numbers_is_named(read, stray):
    content = f"a,x\np,10\nq,{stray}\nr,-9\ns,NA\n"
    with pytest.raises(ValueError, match="line 3 has") as caught:
        read(content)
    assert f"{stray!r} in the column 'x'" in str(caught.value)
    assert f"missing={[stray, 'NA']}" in str(caught.value)
    assert read(content, missing=[stray, "NA"])["x"] == [10, None, -9, None]
    assert read(content, text=["x"])["x"] == ["10", stray, "-9", None]


def test_codes_that_are_mostly_digits_are_text(read):
    postcodes = ["90210", "10001", "02134"]
    tickets = [*map(str, range(100, 114)), *(f"PC{n}" for n in range(6))]
    for codes in (postcodes, tickets):
        assert read("\n".join(["x", *codes]))["x"] == codes


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("x\n1\n\n3\n\n\n", [1, None, 3]),
        ("x\r\n\r\n2\r\n \r\n\r\n5\r\n", [None, 2, None, None, 5]),
        ('x\n1\n""\n""\n', [1, None, None]),
        ('x\n"a\nb"\nc\n\nd\n', ["a\nb", "c", None, "d"]),
        ("x\r\r\n1\r\r\n2\r\r\n4\r\r\n", [1, 2, 4]),
    ],
)
def test_a_blank_line_in_one_column_is_a_missing_value(read, content, expected):
    assert read(content) == {"x": expected}


def test_percentages_are_fractions(read):
    table = read("a;b;c\n12%;1,1 %;0\n-100%;;(5%)\n")
    assert table == {"a": [0.12, -1.0], "b": [0.011, None], "c": [0, -0.05]}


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
    monkeypatch.setattr(tables, "LARGEST_FILE", 5)
    with pytest.raises(ValueError, match="the limit is 5"):
        read("a,b\n1,2\n")


def test_reads_a_web_address(tmp_path):
    (tmp_path / "a.csv").write_text("x,y\n1,2\n")
    with closing(Host({"/": tmp_path})) as host:
        assert read_table(host.url + "a.csv") == {"x": [1], "y": [2]}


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
