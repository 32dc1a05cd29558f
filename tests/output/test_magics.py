"""Magics and shell commands in real Pyodide, against IPython and a real shell."""

import ast
import json
import re
import shutil
import subprocess
import sys

import pytest
from support.courses import write_course

from pycore.running.imports import certain_imports
from pycore.running.magics import for_scanning, has_magics

TIMES = re.compile(
    r"The slowest run.*\n|[\d.e+]+ [nμm]?s\b|(?<=CPU times: ).*|[\d,]+(?= loops? each)"
)

# Each is a notebook's cells. Only what the last one prints is compared.
NOTEBOOKS = [
    ["%time x = 2\nx + 1"],
    ["\n%%time\nx = 2\nx + 1"],
    ["def f(n):\n    %time print(n + 1)\nf(2)"],
    ["y = %time 6 * \\\n 7\ny"],
    ["%timeit -n 2 -r 3 sum(range(9))"],
    ["%%timeit -r1 -n1 x = [1]\nprint(x)"],
    ["t = %timeit -q -o -n 1 -r 2 pass\nt.loops, t.repeat, t.best <= t.average <= t.worst"],
    ["%%capture c\nprint('a')\nx = 5\nx", "print(c.stdout, x)"],
    ["%%capture --no-stdout\nprint('a')"],
    ["%%capture\n%%time\nx = 1", "x"],
    ["%%writefile a.txt\n%d one\n", "%%writefile -a a.txt\ntwo", "print(open('a.txt').read())"],
    ["name = 'b.txt'", "%%writefile {name}\nnew"],
    ["%%file m.py\ndef f(): return 1\n", "import m; m.f()"],
    ["%%file s.py\nimport sys\nv = __name__, sys.argv[1:]\n", "%run s.py a 'b c'\nv"],
    ["%%file i.py\nw = u + 1\n", "u = 1\n%run -i i\nw"],
    ["%load_ext autoreload\n%autoreload 2\n%config InlineBackend.figure_format = 'retina'\n1"],
    ["%config InteractiveShell.ast_node_interactivity='last_expr_or_assign'", "a = 1\nb = 2"],
    ["%config InteractiveShell.ast_node_interactivity='last_expr_or_assign'", "a, b = 1, 2"],
    [
        "%config InteractiveShell.ast_node_interactivity='all'",
        "'é'; 2, 3\nNone\nx = 4\n(x\n+ 1)\n6",
    ],
    ["a, b, c = 1, [1, 2], 'text'\n%whos"],
    ["a, b = 1, 'text'\n%who_ls int"],
    ["a = 1\n%reset -f\n%whos"],
    ["%precision 3", "2 / 3, [1 / 3]"],
    ["%env A=b\nimport os; os.environ['A']"],
    ["nothing?"],
    ["str.*find*?"],
    ["n = 2\nlines = !echo {n} $n\nlines, lines.s"],
    ["x = (7\n%4)\ns = '''\n%time\n!ls\npip install a\n'''\n%env A=b\nx, s"],
]

ORACLE = """
import contextlib, io, json, sys
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config
config = Config({"HistoryManager": {"enabled": False}, "InteractiveShell": {"cache_size": 0}})
shell = InteractiveShell.instance(config=config)
shell.displayhook.write_format_data = lambda data, _: print(data["text/plain"])
shell.displayhook.write_output_prompt = lambda: None
printed = []
Text = type("Text", (io.StringIO,), {"encoding": "utf-8"})
for cells in json.load(sys.stdin):
    shell.reset()
    shell.ast_node_interactivity = "last_expr"
    shell.display_formatter.formatters["text/plain"].float_precision = ""
    for cell in cells:
        with contextlib.redirect_stdout(Text()) as text:
            shell.run_cell(cell).raise_error()
    printed.append(text.getvalue())
print(json.dumps(printed))
"""


@pytest.fixture(scope="module")
def in_ipython(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ipython")
    command = [sys.executable, "-c", f"import os; os.environ['IPYTHONDIR'] = 'ip'{ORACLE}"]
    done = subprocess.run(
        command, input=json.dumps(NOTEBOOKS), cwd=folder, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def run_cells(python, *cells):
    shared = {"seed": "0", "isNotebook": True}
    uses = [{"name": f"cell {at}", "code": code, **shared} for at, code in enumerate(cells[:-1])]
    return python.run(cells[-1], uses=uses, isNotebook=True)


@pytest.mark.parametrize("at", range(len(NOTEBOOKS)), ids=[cells[0][:25] for cells in NOTEBOOKS])
def test_a_magic_prints_what_it_does_in_ipython(python, in_ipython, at):
    run = run_cells(python, *NOTEBOOKS[at])
    assert run.error is None
    assert TIMES.sub("", run.text) == TIMES.sub("", in_ipython[at])


def test_underscores_are_the_last_values_shown_unless_the_notebook_assigns_them(python):
    assert run_cells(python, "1", "2", "x = 9", "3", "4;", "print(_, __, ___)").text == "3 2 1\n"
    assert run_cells(python, "for _ in 'ab': pass", "2", "print(_)").text == "b\n"


FILES = {"a.csv": "".join(f"{n},é {n}\n" for n in range(14)), "b c.txt": "one\ntwo"}


@pytest.mark.skipif(not shutil.which("sh"), reason="there is no shell to compare with")
@pytest.mark.parametrize(
    "line",
    [
        "ls",
        "ls *.csv",
        "cat 'b c.txt' a.csv",
        "head a.csv",
        "head -3 a.csv 'b c.txt'",
        "head -n -12 a.csv",
        "head -c 2 a.csv",
        "tail -n 2 a.csv",
        "tail -n +13 a.csv",
        "cat a.csv | head -n 5 | tail -1",
        "wc -l a.csv",
        "wc *",
        "head -2 a.csv > c.csv; echo x >> c.csv; cat c.csv",
        "mkdir -p d/e && ls d",
        "[ -e a.csv ] || echo no; [ ! -f z ] && echo yes",
        "cat z 2>/dev/null || echo none",
    ],
)
def test_a_shell_line_prints_what_a_shell_does(python, tmp_path, line):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    expected = subprocess.run(line, shell=True, cwd=tmp_path, capture_output=True).stdout.decode()
    setup = f"for name, text in {FILES}.items():\n    with open(name, 'w') as f: f.write(text)"
    run = run_cells(python, setup, f"!{line}")
    printed = "".join(event["text"] for event in run.of("text") if event["stream"] == "out")
    assert run.error is None
    assert [row.split() for row in printed.split("\n")] == [r.split() for r in expected.split("\n")]


@pytest.mark.parametrize(
    ("code", "line", "complaint"),
    [
        ("x = 1\n%nonesuch", 2, "UsageError: %nonesuch is not a magic that runs here"),
        ("%%bash\nls", 1, "%%bash is not a magic"),
        ("x = 1\n%%time\nx", 2, "%%time must be the first line"),
        ("!java -jar a.jar", 1, "!java needs a shell"),
        ("!head -z a", 1, "option -z not recognized"),
        ("%load_ext sql", 1, "sql runs only in Jupyter"),
        ("%run absent.py", 1, "no file 'absent.py'"),
        ("\n%%time\nx = 1\n1 / 0", 4, "    1 / 0\n"),
        ("%time x = \\\n 1\n1 / 0", 3, "    1 / 0\n"),
        ("%matplotlib inline\nx = (", 2, "never closed"),
        ("from ipywidgets import Button", 1, "runs only in Jupyter"),
    ],
)
def test_an_error_says_why_on_the_readers_line(python, code, line, complaint):
    error = python.run(code).error
    assert complaint in error["text"] and error["line"] == line


@pytest.mark.parametrize(
    "command", ["!pip", "%pip", "pip", "import sys\n!{sys.executable} -m pip", "!conda"]
)
def test_installing_says_only_what_the_site_lacks(python, command):
    assert python.run(f"{command} install -q 'NumPy>=2' ipywidgets > /dev/null").events == []
    run = python.run(f"{command} install -U numpy -r a.txt Some_Package==1.0")
    [note] = run.events
    assert note["missingPackages"] == ["some-package"]
    assert 'add "some-package" to packages in course.toml' in note["text"]


def test_pylab_gives_numpys_names_and_keeps_pythons(python):
    code = "%pylab inline\nsum is np.sum, max(1, 2), round(2.5), inv(eye(1)).shape, plt.plot"
    assert python.run(code).text.startswith("(True, 2, 2, (1, 1), <function")


def test_a_question_mark_describes_a_name(python):
    code = 'def f(a, b=1):\n    """Add."""\n    return a + b\nf?\nf??'
    text = python.run(code).text
    assert text.startswith("Signature: f(a, b=1)\nType: function\nDocstring: Add.\n")
    assert text.endswith("    return a + b\n")


def test_a_notebook_can_run_another(python):
    cells = [
        {"cell_type": "markdown", "source": "a"},
        {"cell_type": "code", "source": ["x = ", "2"]},
    ]
    write = f"%%writefile b.ipynb\n{json.dumps({'cells': cells})}"
    assert run_cells(python, write, "%run b.ipynb\nx").text == "2\n"


def test_what_is_captured_can_be_shown_later(python):
    first = "%%capture c\nprint('a'); plot([1, 2])\n3"
    assert python.run(first).events == []
    run = run_cells(python, first, "c.show()")
    assert (run.text, len(run.of("figure"))) == ("a\n3\n", 1)


def test_a_cell_with_magics_can_be_scanned():
    code = "%%time\nimport csv\nif True:\n    !head -n 2 \\\n  data/a.csv\n%run 'b c.py'\nlen?"
    scanned = for_scanning(code)
    strings = {
        node.value for node in ast.walk(ast.parse(scanned)) if isinstance(node, ast.Constant)
    }
    assert {"data/a.csv", "b c.py"} <= strings and scanned.count("\n") == code.count("\n")
    assert {"csv", "IPython"} <= set(certain_imports(code))
    assert "IPython" in certain_imports("%%html\n<b>not Python</b>")


@pytest.mark.parametrize("code", ["x = (7\n%n)", "'''\nWhy?\n'''", "x = (", "(a\n!= b"])
def test_python_and_its_mistakes_load_nothing(code):
    assert not has_magics(code)


def test_a_build_ships_what_magics_read_and_names_what_pip_is_asked_for(builder, tmp_path, capsys):
    cell = "!pip install numpy absent-one\n%run helper.py\n!head -1 data/a.csv\nprint(answer)"
    files = {"index.md": f"# A\n\n```python\n{cell}\n```", "helper.py": "answer = 6 * 7"}
    site = builder.build(write_course(tmp_path, files | {"data/a.csv": "x,y\n1,2\n"}))
    assert "x,y\n42\n" in site.files["index.html"].decode()
    assert {"helper.py", "a.csv"} <= {name.rpartition("/")[2] for name in site.files}
    assert "install absent-one. List under packages" in " ".join(
        "".join(capsys.readouterr()).split()
    )
