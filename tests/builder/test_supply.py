"""Files and addresses that only a run can tell, from the build to the reader's Python."""

import pytest
from support.courses import notebook, write_course
from support.host import Host

from likelab.builder import open_builder
from likelab.course.load import load_course
from likelab.errors import BuildError

BOOK = {"_toc.yml": "format: jb-book\nroot: index\nchapters:\n- file: ch/a", "index.md": "# Book"}
DATA = {"data/x.csv": "a\n1\n", "data/y.csv": "a\n2\n", "data/marks.txt": "private"}


def ran(builder, folder, *cells, files=DATA):
    """Return the files that a chapter ships, and what its last cell prints in the build."""
    write_course(folder, BOOK | files | {"ch/a.ipynb": notebook("# A", *cells)})
    renderer = builder.run(load_course(folder))
    assert renderer.course.faults == []
    builder.python.use(renderer.runtime, renderer.course.files, str(folder))
    last = renderer.course.lessons[0].examples[-1]
    return [name for name in renderer.course.files if name != "ch/"], renderer.results[last].text


@pytest.mark.parametrize(
    ("code", "shipped", "printed"),
    [
        ("print(open(path + 'x.csv').read())", ["data/x.csv"], "a\n1\n\n"),
        ("print(np.loadtxt(f'{path}{chr(121)}.csv', skiprows=1))", ["data/y.csv"], "2.0\n"),
        (
            "import glob\nprint(sorted(open(f).read()[2] for f in glob.glob(path + '*.csv')))",
            ["data/x.csv", "data/y.csv"],
            "['1', '2']\n",
        ),
        (
            "import pathlib\nprint(sum(p.is_file() for p in pathlib.Path(path).iterdir()))",
            ["data/"],
            "3\n",
        ),
        ("print(open(path + 'marks.txt', 'w').write('mine'))", ["data/"], "4\n"),
    ],
)
def test_a_computed_path_ships_what_it_opens(builder, tmp_path, code, shipped, printed):
    assert ran(builder, tmp_path, "path = '../data/'", code) == (shipped, printed)


def test_hidden_files_and_those_outside_are_not_there(builder, tmp_path):
    course = write_course(tmp_path / "c", {".env": "key", "../out.csv": "out"})
    (course / "link.csv").symlink_to(tmp_path / "out.csv")
    code = (
        "import os\nprint([os.path.exists('../' + n) for n in ('.env', 'link.csv', '../out.csv')])"
    )
    assert ran(builder, course, code) == ([], "[False, False, False]\n")


def test_a_module_is_found_on_a_computed_import_path(builder, tmp_path):
    files = {"src/far.py": "X = 7", "src/unused.py": ""}
    cells = ["import sys\nsys.path.append('../s' + 'rc')", "import far\nprint(far.X)"]
    assert ran(builder, tmp_path, *cells, files=files) == (["src/far.py"], "7\n")


def test_a_result_follows_the_file_that_it_read(builder, tmp_path):
    code = (
        "import os\nname = '../data/' + 'z.csv'\nprint(os.path.exists(name) and open(name).read())"
    )
    assert ran(builder, tmp_path, code) == ([], "False\n")
    for text in ("one", "two"):
        assert ran(builder, tmp_path, code, files={"data/z.csv": text})[1] == text + "\n"


def test_what_only_removed_code_reads_is_not_published(builder, tmp_path):
    hidden = ("print(len(open('../data/marks.txt').read()))", "remove-input")
    assert ran(builder, tmp_path, hidden) == ([], "7\n")


def test_addresses_work_for_a_reader_with_no_network(builder, tmp_path, capsys):
    host = Host({"/": write_course(tmp_path / "host", DATA)})
    settings = {"course.toml": f'[remote]\n"https://a.test/" = "{host.url}data/"'}
    code = """from urllib.request import urlopen, urlretrieve
import requests
x, y = (f"https://a.test/{name}.csv" for name in "xy")
print(urlopen(x).read(), open(urlretrieve(y, "y")[0]).read().split(), requests.get(x).text.split())
print(np.loadtxt(y, skiprows=1), read_table(x)["a"])"""
    files, printed = ran(builder, tmp_path / "c", code, files=settings)
    host.close()
    assert sorted(host.requests) == ["/data/x.csv", "/data/y.csv"] and len(files) == 2
    assert printed == "b'a\\n1\\n' ['a', '2'] ['a', '1']\n2.0 [1]\n"
    assert builder.python.run(code).text == printed
    for call in ("urlopen", "requests.get", "np.loadtxt", "read_table"):
        run = builder.python.run(f"{code}\n{call}('https://a.test/mine.csv')")
        assert "Download the file" in run.error["text"] + (run.error.get("hint") or "")
        assert run.text == printed
    builder.build(tmp_path / "c")
    assert "https://a.test/y.csv" in capsys.readouterr().out


def test_an_address_that_cannot_be_had_fails_the_build_with_a_remedy(builder, tmp_path):
    code = "from urllib.request import urlopen\nurlopen('https://a.test/x.csv')"
    with pytest.raises(
        BuildError, match=r"(?s)could not fetch https://a.test/x.csv.*\[remote\] in"
    ):
        builder.build(write_course(tmp_path, {"a.ipynb": notebook(code)}))


@pytest.mark.slow
def test_pandas_reads_an_address_and_brings_what_its_styler_needs(mirror, tmp_path):
    settings = {"course.toml": '[remote]\n"https://a.test/" = "data"'}
    code = """import pandas as pd
table = pd.read_csv("https://a.test/y.csv")
print(table.a.sum(), "<table" in table.style.to_html())
print(pd.Timestamp("2024-07-01", tz="UTC").tz_convert("Europe/Paris").hour)"""
    with open_builder(str(mirror)) as builder:
        assert ran(builder, tmp_path, code, files=DATA | settings)[1] == "2 True\n2\n"
