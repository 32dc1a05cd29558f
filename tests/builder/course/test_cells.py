"""The options of code cells, and which removed code is published."""

import contextlib
import io
import random

import pytest
from support.courses import notebook, write_course

from likelab.course.load import load_course
from likelab.course.model import HIDDEN, Display, Visibility
from likelab.course.notebooks.needs import needed_code

SHOWN, FOLDED, REMOVED = Visibility


def lesson(folder, name, text, **more):
    return load_course(write_course(folder, {name: text} | more)).pages[-1]


@pytest.mark.parametrize(
    ("tag", "option", "display"),
    [
        ("remove-input", "echo: false", Display(code=REMOVED)),
        ("remove_output", "output: false", Display(output=REMOVED)),
        ("Hide_Input", "code-fold: true", Display(code=FOLDED)),
        ("hide-output", "tags: [hide-output]", Display(output=FOLDED)),
        ("hide-cell", "tags: hide-cell", Display(folded=True)),
        ("remove-stderr", "warning: false", Display(removed_streams=("err",))),
        ("removecell", "include: false", HIDDEN),
    ],
)
def test_each_format_has_a_way_to_say_the_same(tmp_path, tag, option, display):
    files = {
        "a.ipynb": notebook(("x = 1", tag), "x"),
        "a.md": f"```{{code-cell}}\n:tags: [{tag}]\nx = 1\n```\n\n```{{code-cell}}\nx\n```",
        "a.qmd": f"```{{python}}\n#| {option}\nx = 1\n```\n\n```{{python}}\nx\n```",
    }
    for name, text in files.items():
        first, second = lesson(tmp_path / name, name, text).examples
        assert (first.code, first.display, second.uses) == ("x = 1", display, (first,))


def test_a_plain_fence_and_a_skipped_cell_are_only_shown(tmp_path):
    text = "```python\nplain\n```\n\n```{python}\n#| eval: false\nskipped\n```\n"
    page = lesson(tmp_path, "a.qmd", text)
    assert not page.examples
    assert [t.content.strip() for t in page.walk() if t.type == "fence"] == ["plain", "skipped"]


def test_a_cell_overrides_its_chapter_which_overrides_its_folder_and_its_book(tmp_path):
    cells = "```{python}\n1\n```\n\n```{python}\n#| code-fold: false\n2\n```\n"
    more = {
        "_quarto.yml": "execute: {echo: false, output: false}",
        "ch/_metadata.yml": "execute: {echo: true}",
    }
    text = f"---\nformat:\n  html:\n    code-fold: true\n---\n{cells}"
    displays = [example.display for example in lesson(tmp_path, "ch/a.qmd", text, **more).examples]
    assert displays == [Display(FOLDED, REMOVED), Display(SHOWN, REMOVED)]


def test_a_cell_keeps_the_id_that_work_is_saved_under(tmp_path):
    cells = ["%matplotlib inline\nx = 1", ("print(x)", "remove-cell"), "print(x)"]
    ids = [example.id for example in lesson(tmp_path, "a.ipynb", notebook(*cells)).examples]
    assert ids == ["b552c10b", "6ab5ba1f-"]


def test_shared_state_and_a_hidden_cell_in_likelabs_markdown(tmp_path):
    fences = "".join(f"```python {f}\n1\n```\n" for f in ["id=s hidden", "id=a", "id=b"])
    apart = lesson(tmp_path / "1", "a.md", fences).examples
    shared = lesson(tmp_path / "2", "a.md", f"---\nstate: shared\n---\n{fences}").examples
    assert apart[0].display == HIDDEN
    assert ([e.id for e in apart[2].uses], apart[2].follows) == (["s"], False)
    assert ([e.id for e in shared[2].uses], shared[2].follows) == (["s", "a"], True)


@pytest.mark.parametrize(
    ("above", "removed", "below"),
    [
        ("", "x = 1", "x + 1"),
        ("", "def f(): pass", "f()"),
        ("x = []", "x.append(1)", "x"),
        ("x = {}", "x['a'] = 1", "x"),
        ("x = 1", "x += 1", "x"),
        ("x = []; y = x", "y.append(1)", "x"),
        ("rows = [[]]", "for row in rows:\n    row.append(1)", "rows"),
        ("df = g()", "df.dropna(inplace=True)", "df"),
        ("pmf = g()", "pmf.normalize()", "pmf"),
        ("x = [1]", "random.shuffle(x)", "x"),
        ("def f(): return k", "k = 3", "f()"),
        ("class C:\n    def m(self): return k\nc = C()", "k = 3", "c.m()"),
        ("x = []\ndef f(a): a.append(1)", "f(x)", "x"),
        ("n = 0\ndef f():\n    global n\n    n += 1", "f()", "n"),
        ("", "x = 1", "if c:\n    x = 2\nprint(x)"),
        ("", "x = 1", "df.query('a > @x')"),
        ("", "x = 1", "%timeit x + 1"),
        ("", "%time x = 1", "x"),
        ("", "with open('d/t.csv', 'w') as f:\n    f.write('1')", "read('t.csv')"),
        ("", "%%writefile helper.py\nx = 1", "import helper"),
        ("", "import numpy as np\nnp.random.seed(1)\n%matplotlib inline", "1"),
        ("", "from pylab import *\nrcParams['font.size'] = 9", "1"),
    ],
)
def test_removed_code_that_a_later_cell_needs_is_kept(above, removed, below):
    assert needed_code([above, removed, below], {0, 2}).get(1) == removed


@pytest.mark.parametrize(
    ("removed", "below", "kept"),
    [
        ("answer = sum(data)", "data", None),
        ("answer = data.mean()\nprint(answer)\ndata.describe()", "data", None),
        ("answer = 42", "answer = 0\nprint(answer)", None),
        ("answer = 42", "print('the answer')", None),
        ("for i in data:\n    print(i)", "for i in data:\n    print([i for i in data])", None),
        ("x = 42", "def f(x):\n    return x\nf(1)", None),
        ("def f(a):\n    a = list(a)\n    a.sort()\nf(data)", "data", None),
        ("plt.plot(data)\nplt.title('Answer')", "plt.plot(data)", None),
        ("data.to_csv('answer.csv')", "read('other.csv')", None),
        ("from answers import key\nkey(data)", "data", None),
        ("answer = ___ ___", "data", None),
        ("import math\nanswer = math.pi", "math.e", "import math"),
        ("import math; answer = math.pi", "math.e", "import math"),
        ("n = 1\nnp.random.seed(n)\nanswer = 42", "data", "n = 1\nnp.random.seed(n)"),
    ],
)
def test_a_removed_solution_is_not_kept(removed, below, kept):
    assert needed_code(["data = load()", removed, below], {0, 2}).get(1) == kept


def test_a_removed_cell_with_nothing_below_it_is_not_kept():
    assert needed_code(["1", "import math"], {0}) == {0: "1"}


def printed(cells, wanted):
    names, lines = {}, []
    for at, code in sorted(cells.items()):
        with contextlib.redirect_stdout(io.StringIO()) as text:
            exec(code, names)
        lines += [text.getvalue()] * (at in wanted)
    return lines


@pytest.mark.parametrize("seed", range(200))
def test_dropping_what_is_not_needed_changes_no_result(seed):
    forms = [
        "{0} = [len({1}), 1]",
        "{0} = {1} + {2}",
        "{0}.append(len({1}))",
        "{0}[0] += sum({1})",
        "print({0}, f())",
        "def f(): return sum({0})",
        "def g(a): a.append(len({0}))",
        "g({0})",
        "if len({0}) % 2: {1} = [7]",
        "for i in range(len({0}) % 3): {1} = [i]",
    ]
    rng = random.Random(seed)
    cells = ["a, b, c = [1], [2], [3]\ndef f(): pass\ndef g(a): pass"]
    for _ in range(10):
        lines = [rng.choice(forms).format(*rng.choices("abc", k=3)) for _ in range(2)]
        cells.append("\n".join(lines))
    wanted = {at for at in range(len(cells)) if rng.random() < 0.4}
    assert printed(needed_code(cells, wanted), wanted) == printed(dict(enumerate(cells)), wanted)
