"""A downloaded program or notebook shows on a desktop what its cells show in a page."""

import json
import os
import re
import subprocess
import sys
from types import ModuleType, SimpleNamespace
from zipfile import ZipFile

import matplotlib
import matplotlib.pyplot as plt
import nbformat
import pytest
from support.courses import LESSONS, ROOT

from likelab.pages import desktop as wheels
from likelab.pages.notebooks import cell_id, notebook_of
from pycore import desktop
from pycore.desktop import export, needs
from pycore.plotting import current
from pycore.running.cell import Runner
from pycore.running.execution import evaluate

COURSE = ROOT / "site" / "course"


def cell(code, name="own", uses=(), **positions):
    return {"id": name, "code": code, "uses": list(uses), "positions": positions}


def job(*cells, **more):
    wheel = "https://example.org/a.whl"
    return {"cells": list(cells), "folder": "", "wheel": wheel, "packages": [], **more}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


@pytest.fixture
def site(tmp_path, monkeypatch):
    """The working folder of a page."""
    (folder := tmp_path / "site").mkdir()
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def home(tmp_path):
    """The folder on a desktop."""
    (folder := tmp_path / "home").mkdir()
    return folder


@pytest.fixture
def run(home, monkeypatch, capsys):
    """Run scripts in one namespace in this process. Return what each prints, and its figures."""
    matplotlib.use("agg")
    shown = []

    def show(*_, **__):
        shown.extend(plt.get_fignums())
        plt.close("all")

    def run(*scripts, as_cells=False):
        results = []
        with monkeypatch.context() as patch:
            patch.chdir(home)
            patch.setattr(desktop, "_START", home)
            patch.setattr(sys, "path", sys.path.copy())
            patch.setattr(plt, "show", show)
            patch.setattr(current, "_recorders", [current.Recorder(None)])
            patch.setitem(sys.modules, "__main__", main := ModuleType("__main__"))
            for script in scripts:
                if as_cells:
                    desktop.show_value(evaluate(script, "cell", vars(main)))
                    desktop.show_figures()
                else:
                    exec(compile(script, "program.py", "exec"), vars(main))
                results.append((capsys.readouterr().out, len(shown)))
                shown.clear()
            desktop.begin_cell()
        return results

    return run


@pytest.mark.parametrize(
    ("code", "text", "figures"),
    [
        ("x = 'σ'; x * 2  # twice", "'σσ'\n", 0),
        ("1, 2", "(1, 2)\n", 0),
        ("(1 +\n 2)\n# done", "3\n", 0),
        ("1 + 1;", "", 0),
        ("show = print\nplot([1, 2])", "", 1),
        ("import matplotlib.pyplot as plt\nplt.plot([1, 2])", "", 1),
        ('"Doc"\nfrom __future__ import (\n annotations); x: Later = 1\nx', "1\n", 0),
        ("s = '''\nfrom __future__ import x'''\nprint(s)", "\nfrom __future__ import x\n", 0),
        ("display(1, 'a')", "1\n'a'\n", 0),
    ],
)
def test_a_program_shows_what_the_cell_does(site, run, code, text, figures):
    assert run(export.program(job(cell(code)), {})) == [(text, figures)]


def test_used_cells_are_quiet_and_each_cell_has_its_own_controls(site, run):
    first = "from __future__ import annotations\na = slider('n', 1, 9)\nprint(a)\nplot([a])"
    second = "import matplotlib.pyplot as plt\nplt.plot([1])\nb = slider('n', 1, 9)"
    own = cell("c: Later = choice('c', 'xyz')\na, b, c", c=2)
    program = export.program(job(cell(first, n=4), cell(second), own), {})
    assert run(program) == [("(4, 1, 'z')\n", 0)]


def test_a_used_cell_that_may_raise_leaves_what_it_had_done(site, run):
    failing = cell("x = '''a\nb'''\n1 / 0\nx = 0") | {"mayRaise": True}
    mistyped = cell("x = (") | {"mayRaise": True}
    assert run(export.program(job(failing, mistyped, cell("x")), {})) == [("'a\\nb'\n", 0)]


def test_a_page_writes_magics_as_python(python, run):
    request = json.dumps(job(cell("%matplotlib inline\nx = !echo hi\nx[0]")))
    code = (
        f"from pycore.desktop.export import save\nsave({request!r}, 'a')\nprint(open('a').read())"
    )
    program = python.run(code).text
    assert program.split("\n")[1].endswith(" ipython")
    assert run(program) == [("'hi'\n", 0)]


FILES = {"data/a.csv": "x\n1\n", "data/b.csv": "x\n2\n", "index.txt": "data/b.csv", "unused.py": ""}


@pytest.mark.parametrize(
    "code",
    [
        "name = 'b'\nread_table(f'data/{name}.csv')['x']",
        "read_table('data/' + chr(98) + '.csv')['x']",
        "from pathlib import Path\nread_table(max(Path('data').iterdir()))['x']",
        "import glob\nread_table(max(glob.glob('*/*')))['x']",
        "from pathlib import Path\nread_table(Path('index.txt').read_text())['x']",
    ],
)
def test_a_file_whose_name_is_computed_is_brought(site, run, code):
    write(site, FILES)
    assert run(export.program(job(cell(code)), {})) == [("[2]\n", 0)]


def test_what_is_not_needed_stays_behind(site, monkeypatch):
    write(site, FILES | {"tools/__init__.py": "", "tools/io.py": "import yaml; open('index.txt')"})
    assert needs.needs_of(["1 + 1"]).files == []
    assert needs.needs_of(["read_table('data/a.csv')"]).files == ["data/a.csv"]
    files = ["index.txt", "tools/__init__.py", "tools/io.py"]
    assert needs.needs_of(["from tools import io"]) == ({"yaml"}, files, [])
    monkeypatch.setattr(needs, "MOST_GUESSED_BYTES", 0)
    found = needs.needs_of(["[read_table(f'data/{n}.csv') for n in ['a', chr(98)]]"])
    assert ("data/a.csv" in found.files, found.left_out) == (True, ["data/b.csv"])


def test_the_install_line_has_what_is_imported_and_no_more(site):
    code = "import sklearn.svm, yaml, unheard_of\n# import pandas\nscipy = 1\n%time 1"
    line = export.program(
        job(cell("import scipy_like"), cell(code.rpartition("\n")[0])), {"yaml": "pyyaml"}
    )
    assert line.split("\n")[1].split()[5:] == [
        '"https://example.org/a.whl"',
        "pyyaml",
        "scikit-learn",
    ]
    assert needs.needs_of([code]).modules >= {"IPython", "sklearn"}


@pytest.mark.parametrize("obstacle", ["data/a.csv", "data", "data/a.csv/inner"])
def test_a_different_file_of_the_same_name_is_neither_used_nor_touched(site, home, run, obstacle):
    write(home, {obstacle: "x\n7\n"})
    for value in (1, 2, 2):
        write(site, {"data/a.csv": f"x\n{value}\n"})
        program = export.program(job(cell("read_table('data/a.csv')['x']")), {})
        assert run(program) == [(f"[{value}]\n", 0)]
    assert (home / obstacle).read_text() == "x\n7\n"
    assert len(list(home.glob("likelab-files-*"))) == 2


def test_plain_python_runs_a_chapters_cell_from_the_wheel(site, home):
    write(site, {"data/a.csv": "x\n1\n", "ch/helper.py": "PATH = '../data/a.csv'"})
    code = "from helper import PATH\nread_table(PATH)['x']"
    (home / "a.py").write_text(export.program(job(cell(code), folder="ch"), {}))
    name, wheel = wheels.pycore_wheel()
    (site / name).write_bytes(wheel)
    env = os.environ | {"PYTHONPATH": str(site / name)}
    done = subprocess.run([sys.executable, "-S", "a.py"], cwd=home, env=env, capture_output=True)
    assert (done.stderr, done.stdout.split()) == (b"", [b"[1]"])


def test_the_wheels_version_follows_its_contents(monkeypatch, tmp_path):
    versions = []
    for text in (b"a = 1", b"a = 2", b"a = 1"):
        monkeypatch.setattr(wheels, "pycore_sources", lambda text=text: {"pycore/a.py": text})
        name, data = wheels.pycore_wheel()
        (tmp_path / name).write_bytes(data)
        metadata = ZipFile(tmp_path / name).read(name.rsplit("-", 3)[0] + ".dist-info/METADATA")
        versions += re.findall("^Version: (.*)", metadata.decode(), re.M)
        assert name.split("-")[1] == versions[-1]
    assert versions[0] == versions[2] != versions[1]


def run_notebook(run, template, cells):
    """Return the result of each of *cells*, by its id, when a notebook is run from the top."""
    notebook = nbformat.reads(export.notebook(job(*cells, notebook=template), {}), 4)
    nbformat.validate(notebook)
    ids = {cell["id"] for cell in cells}
    code = [entry for entry in notebook.cells if entry.cell_type == "code"]
    code = [entry for entry in code if entry.metadata.get("likelab") in {None, *ids}]
    results = run(*(entry.source for entry in code), as_cells=True)
    by_id = [(entry.metadata.get("likelab"), r) for entry, r in zip(code, results, strict=True)]
    assert {result for name, result in by_id if not name} == {("", 0)}
    return {name: result for name, result in by_id if name}


def test_a_notebooks_cell_sees_only_what_it_sees_in_the_page(site, run):
    cells = [
        cell("x = [slider('n', 1, 9)]; print('first')", "a", n=3),
        cell("x = sum = step = slider('n', 1, 9)\nx", "b"),
        cell("step([1, 2], [1, 2])\nsum(x)", "c", uses=["a"]),
    ]
    entries = [nbformat.v4.new_code_cell(id="preamble")]
    entries += [nbformat.v4.new_code_cell(metadata={"likelab": c["id"]}) for c in cells]
    results = run_notebook(run, nbformat.v4.new_notebook(cells=entries), cells)
    assert results == {"a": ("first\n", 0), "b": ("1\n", 0), "c": ("3\n", 1)}


@pytest.mark.slow
@pytest.mark.parametrize("own_lesson", LESSONS, indirect=True)
def test_the_courses_examples_show_the_same_on_a_desktop(own_lesson, run, capsys, monkeypatch):
    lesson = own_lesson
    monkeypatch.chdir(COURSE)
    examples = [token.meta["example"] for token in lesson.text.tokens if "example" in token.meta]
    cells, expected = {}, {}
    for example in examples:
        if example.raises or example.answers:
            continue
        name = cell_id(lesson, example.id)
        cells[name] = cell(example.code, name, [cell_id(lesson, used.id) for used in example.uses])
        events = []
        runner = Runner(SimpleNamespace(emit=events.append))
        for each in (*example.uses, example):
            events.clear()
            capsys.readouterr()
            runner.run({"code": each.code, "seed": "0", "isContinued": True})
        kinds = [event["type"] for event in events]
        assert "error" not in kinds
        if "random" in kinds:  # It has no seed, so that the reader can repeat it.
            del cells[name]
            continue
        expected[name] = capsys.readouterr().out, kinds.count("figure")
        chain = [*(cells[used] for used in cells[name]["uses"]), cells[name]]
        assert run(export.program(job(*chain), {})) == [expected[name]], name
    assert run_notebook(run, json.loads(notebook_of(lesson)), list(cells.values())) == expected
