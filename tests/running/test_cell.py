"""The runner, on CPython."""

import numpy.random  # noqa: F401 (In Pyodide it is imported before a cell that uses it.)
import pytest

from pycore import language
from pycore.running import protocol
from pycore.running.cell import Runner


class Paused(BaseException):
    pass


class Page:
    def __init__(self):
        self.events = []

    def emit(self, event):
        self.events.append(event)

    def pause(self, need):
        self.events.append({"type": "pause", "until": need})
        raise Paused

    def of(self, kind):
        return [event for event in self.events if event["type"] == kind]


@pytest.fixture
def run(capsys):
    def run(code, seed="0", above=(), **request):
        page = Page()
        runner = Runner(page)
        for at, cell in enumerate(above, 1):
            runner.run({"code": cell, "seed": "0", "name": f"cell {at}", "isContinued": True})
        page.above, page.events = capsys.readouterr().out, []
        runner.run({"code": code, "seed": seed, **request})
        page.text = capsys.readouterr().out
        return page

    return run


@pytest.mark.parametrize(
    ("code", "shown"),
    [
        ("1 + 1", "2\n"),
        ("'σ' * 2 ;  # quiet", ""),
        ("'a;'  # ;", "'a;'\n"),
        ("1; 2", "2\n"),
        ("x = 1", ""),
        ("None", ""),
        ("", ""),
        ("plot([1, 2])", ""),
        ("grid = [1]\ngrid", "[1]\n"),
        ("import pickle\nclass A: pass\ntype(pickle.loads(pickle.dumps(A()))) is A", "True\n"),
    ],
)
def test_what_a_cell_shows(run, code, shown):
    page = run(code)
    assert (page.text, page.of("error")) == (shown, [])


def test_a_cell_has_the_variables_of_those_above_but_not_their_controls(run):
    page = run("x + 1", above=["x = slider('x', 1, 5); plot([1])"], positions={"x": 4})
    assert (page.text, page.events) == ("2\n", [])


@pytest.mark.parametrize(
    ("above", "code", "is_afresh"),
    [
        ("", "random.random()", True),
        ("", "np.random.rand()", True),
        ("rng = np.random.default_rng(); rng.random()", "rng.random()", True),
        ("rng = np.random.RandomState()", "rng.rand()", True),
        ("rng = random.Random()", "rng.random()", True),
        ("from os import urandom", "urandom(8)", True),
        ("random.seed(1); random.seed()", "random.random()", True),
        ("random.seed(1)", "np.random.rand()", True),
        ("random.seed(1)", "random.random()", False),
        ("from numpy.random import seed; seed(seed=1)", "np.random.rand()", False),
        ("rng = np.random.default_rng(1)", "rng.random()", False),
        ("rng = random.Random(); rng.seed(1)", "rng.random()", False),
        ("", "np.random.seed(3); np.random.rand()", False),
        ("", "x = np.random.rand(); np.random.seed(3); x", True),
    ],
)
def test_a_cell_draws_afresh_unless_the_program_has_set_a_seed(run, above, code, is_afresh):
    cells = ["import random, numpy.random", above, "pass"]
    first, again, other = (run(code, seed, cells) for seed in "aab")
    assert first.text == again.text and not first.of("error")
    assert (first.text != other.text, bool(first.of("random"))) == (is_afresh, is_afresh)


@pytest.mark.parametrize(
    "cells",
    [
        ["random.seed(5); a = random.random()", "b = random.random()", "a, b, random.random()"],
        ["np.random.seed(5); a = np.random.normal()", "a, np.random.normal()"],
        ["s = random.getstate()", "a = random.random()", "random.setstate(s); a - random.random()"],
        ["a = np.random.default_rng(); b = copy.deepcopy(a)", "x = a.random()", "x - b.random()"],
    ],
)
def test_generators_go_on_from_cell_to_cell_as_in_one_program(run, cells):
    *above, last = cells = ["import copy, random, numpy.random", *cells]
    assert run(last, "a", above).text == run("\n".join(cells)).text != ""


def test_cells_with_one_seed_draw_different_numbers(run):
    page = run("pass", above=["import random", *["print(random.random())"] * 3])
    assert len(set(page.above.split())) == 3


def test_an_error_shows_only_the_readers_lines(run):
    (error,) = run("x = 1\nf()", above=["def f():\n    plot([1, 2], [1])"]).of("error")
    assert error["line"] == 2
    assert error["text"].count("File ") == 2 and "plot([1, 2], [1])" in error["text"]


@pytest.mark.parametrize(
    ("code", "help"),
    [
        ("import math; math.log(0)", "log of 0"),
        ("import math; math.sqrt(-1)", "square root"),
        ("import math; math.exp(1000)", "709"),
        ("np.linalg.inv([[1, 1], [1, 1]])", "no inverse"),
        ("x = −1", "Python needs -"),
        ("print(‘a’)", "Python needs '"),
        ("max(x\N{FULLWIDTH COMMA}y)", "Python needs ,"),
        ("importance", "spelling"),
        ("import seaborn_x", "not in this site"),
        ("2.0 ^ 2", "**"),
        ("len(grid)", "ready-made"),
        ("print(1) + 1", "no return"),
        ("sum([2, None])", "empty cell"),
    ],
)
def test_common_errors_get_help(run, code, help):
    assert help in run(code).of("error")[0]["hint"]


@pytest.mark.parametrize(
    ("code", "lacks"),
    [
        ("import seaborn_x", "package"),
        ("try: import seaborn_x\nexcept ImportError: raise OSError", "package"),
        ("import json.absent", None),
        ("open('https://example.org/a.csv')", "network"),
        ("raise ValueError('no network, and not in this site')", None),
    ],
)
def test_an_error_says_what_the_site_lacks(run, code, lacks):
    assert run(code).of("error")[0]["lacks"] == lacks


def test_a_run_that_shows_no_message_translates_nothing(run, monkeypatch):
    monkeypatch.setattr(language, "_catalogue", object())  # Any use of it raises.
    page = run("import random\nprint(f'{random.random()} of', slider('n', 1, 9))")
    assert not page.of("error") and len(page.of("control")) == 2


def test_the_seed_decides_all_unseeded_randomness(run):
    code = """import random, os, secrets
import numpy.random
print(random.random(), random.Random().random(), os.urandom(8).hex(), secrets.randbits(60))
random.seed()
print(random.random(), np.random.rand(), np.random.default_rng().random())"""
    run(code)
    first, again, other = (run(code, seed).text.split() for seed in "aab")
    assert first == again and len(first) == 7
    assert not set(first) & set(other)


def test_a_run_that_continues_repeats_its_clocks_and_skips_its_sleep(run):
    code = "import time\nprint(time.time(), time.time_ns()); plot([1]); time.sleep(9); input()"
    first = run(code)
    kinds = [event["type"] for event in first.events]
    assert kinds[:3] == ["sleep", "figure", "pause"]
    again = run(code, answers=["a"], readings=first.of("pause")[0]["until"]["readings"])
    assert (again.text, again.of("sleep")) == (first.text + "'a'\n", [])


def test_controls_report_themselves_and_take_their_positions(run):
    code = (
        "slider('n', 1, 9), slider('n', 1, 9), slider('p', 0, 1.0), choice('f', [min, max])(1, 2)"
    )
    page = run(code, positions={"n": 99, "p": 1, "f": 1})
    assert page.text == "(9, 9, 1.0, 2)\n"
    assert [event["control"]["label"] for event in page.of("control")] == ["n", "p", "f"]


@pytest.mark.parametrize(
    ("code", "complaint"),
    [
        ("slider('n', 5, 1)", "low (5) must be less than high (1)"),
        ("slider('n', 1, 5, value=9)", "value (9)"),
        ("slider('n', 1, '5')", "high must be a finite number, not '5'"),
        ("slider('n', 1, 5); slider('n', 1, 6)", "two different controls"),
        ("choice('c', [])", "not 0"),
    ],
)
def test_a_bad_control_says_why(run, code, complaint):
    assert complaint in run(code).of("error")[0]["text"]


def test_controls_have_the_fields_that_the_page_expects(run):
    """Only these parts of an event are plain dicts to mypy."""
    slider, choice = run("slider('n', 1, 9); choice('c', 'ab')").of("control")
    assert slider["control"].keys() == protocol.Slider.__required_keys__
    assert choice["control"].keys() == protocol.Choice.__required_keys__
