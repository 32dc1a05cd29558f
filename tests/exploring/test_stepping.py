"""Step, on CPython."""

import numpy as np
import pytest
from support.runs import run

from pycore.exploring.previews import preview
from pycore.exploring.stepping import MOST_CALLS, MOST_STEPS


def record(code, **request):
    return run(code, tool={"name": "step"}, **request)


def lines_of(page):
    return [step["lines"] and step["lines"][0] for step in page.of("step")]


def values(step):
    return {name: value for name, value, _ in step["variables"]}


@pytest.mark.parametrize(
    ("code", "lines"),
    [
        ("a = 1\nfor i in range(2):\n    a += i\na", [1, 2, 3, 2, 3, 2, 4]),
        ("a = [i\n  for i in range(99)\n  if i]\nsum(i for i in a)", [1, 4]),
        ("for i in range(2): pass", [1, 1, 1]),
        ("def f(x):\n    return x\nf(1)", [1, 3, 2, 2]),
        ("class A:\n    x = 1\nsorted([2, 1], key=lambda x: x)", [1, 3]),
        ("def g():\n    yield 1\n    yield 2\nlist(g())", [1, 4, 2, 2, 3, 3]),
        ("def f():\n    1 / 0\ntry:\n    f()\nexcept Exception:\n    pass", [1, 3, 4, 2, 5, 6]),
        ("", []),
    ],
)
def test_there_is_a_step_for_each_statement_and_one_for_the_end(code, lines):
    assert lines_of(record(code)) == [*lines, None]


def test_a_step_has_the_variables_as_they_were_and_marks_the_changes():
    page = record(
        "import math\nitems.append(2)\nb = 1 / 3\nitems.append(3)", above=["items = [1]; c = 0"]
    )
    assert [step["variables"] for step in page.of("step")][1:] == [
        [["items", "[1]", False]],
        [["items", "[1, 2]", True]],
        [["items", "[1, 2]", False], ["b", "0.333333", True]],
        [["items", "[1, 2, 3]", True], ["b", "0.333333", False]],
    ]


def test_a_function_has_its_own_variables_and_says_what_it_returns():
    page = record("x = 1\ndef f(x):\n    return x * 2\ny = f(5)")
    *_, inside, returning, end = page.of("step")
    assert (inside["calls"], values(inside)) == (["f"], {"x": "5"})
    assert (returning["outcome"], values(end)) == ("f() returns 10", {"x": "1", "y": "10"})


def test_only_a_statements_first_calls_are_entered():
    code = (
        "def g():\n    return 1\ndef f():\n    return g()\nys = [f() for _ in range(9999)]\nsum(ys)"
    )
    page = record(code)
    assert lines_of(page).count(2) == 2 * MOST_CALLS
    assert page.text == "9999\n"


def test_a_long_generator_is_left_after_its_first_values():
    page = record("def g():\n    for i in range(9999):\n        yield i\nsum(g())")
    assert sum(bool(step["outcome"]) for step in page.of("step")) == MOST_CALLS
    assert (lines_of(page)[-1], page.of("error")) == (None, [])


def test_it_is_the_same_run_with_its_text_between_the_steps():
    code = "import random\nfor _ in range(2):\n    print(random.random(), end='')\n1 / 0"
    page, plain = record(code, seed="7"), run(code, seed="7")
    assert (page.text, page.of("error")) == (plain.text, plain.of("error"))
    kinds = [event["type"] for event in page.events if event.get("text") != ""]
    assert kinds[2:5] == ["step", "text", "step"]


def test_an_endless_loop_ends_at_the_limit():
    page = record("n = 0\nwhile True: n += 1")
    assert len(page.of("step")) == MOST_STEPS
    assert "first 2,000 steps" in page.events[-1]["text"]


def test_the_figures_so_far():
    code = "a = 1\nplot([1])\nb = 2\nplot([2])\nshow()\nplot([3])\nc = 3"
    assert [step["drawings"] for step in record(code).of("step")] == [0, 0, 1, 1, 2, 3, 4, 5]
    for until, marks in {1: [], 2: [1], 4: [2], 5: [2], 6: [2, 1]}.items():
        page = run(code, tool={"name": "step", "until": until})
        assert [len(panel["marks"]) for panel in page.panels] == marks


class Unfinished:
    def __repr__(self):
        return self.name


def test_previews_are_short_and_never_fail():
    loop = []
    loop.append(loop)
    assert preview(loop) == "[[[…]]]"
    assert preview(list(range(10**5))) == "100,000 items: [0, 1, 2, 3, 4, 5, …]"
    assert preview({"a": (0.1 + 0.2,)}) == "{'a': (0.3,)}"
    assert preview(np.eye(2)) == "ndarray of 2 × 2: [[1.0, 0.0], [0.0, 1.0]]"
    assert preview(np.arange(7)) == "ndarray of 7: [0, 1, 2, 3, 4, 5] …"
    assert preview(np.int64(3)) == "3"
    assert preview(Unfinished()) == "<Unfinished>"
    assert max(len(preview(value)) for value in ("a" * 10**6, 10**9999)) <= 160
