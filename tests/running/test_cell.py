"""The runner, on CPython."""

import pytest

from pycore.running import cell


class Paused(BaseException):
    pass


class Page:
    def __init__(self):
        self.events = []

    def emit(self, event):
        self.events.append(event)

    def pause(self, need):
        self.events.append({"type": "pause", **need})
        raise Paused

    def of(self, kind):
        return [event for event in self.events if event["type"] == kind]


@pytest.fixture
def run(capsys):
    def run(code, seed="0", **request):
        page = Page()
        cell.run({"code": code, "seed": seed, **request}, page)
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


def test_used_examples_run_first_and_show_nothing(run):
    used = {"name": "example a", "code": "x = slider('x', 1, 5); print(x); plot([1]); x"}
    page = run("x + 1", uses=[used], positions={"x": 4})
    assert (page.text, page.events) == ("2\n", [])


def test_an_error_shows_only_the_readers_lines(run):
    used = {"name": "example a", "code": "def f():\n    plot([1, 2], [1])"}
    (error,) = run("x = 1\nf()", uses=[used]).of("error")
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
        ("import seaborn_x", "not in this site"),
        ("2.0 ^ 2", "**"),
        ("len(grid)", "ready-made"),
        ("print(1) + 1", "no return"),
        ("sum([2, None])", "empty cell"),
    ],
)
def test_common_errors_get_help(run, code, help):
    assert help in run(code).of("error")[0]["hint"]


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
    again = run(code, answers=["a"], readings=first.of("pause")[0]["readings"])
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
