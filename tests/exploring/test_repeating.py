"""Repeat, on CPython. That each starts from the same state is tested in the browser."""

import random
import statistics

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.runs import numbers, run

from pycore.exploring.histograms import bin_edges, summarise

DRAW = "import random\nimport numpy as np\nx = random.random()\n"


def repeat(ending, **request):
    return run(DRAW + ending, tool={"name": "repeat"}, **request)


@pytest.mark.parametrize(
    ("ending", "expected"),
    [
        ("x", lambda x: {"x": x}),
        ("x, x > 2", lambda x: {"x": x, "x > 2": 0}),
        ("x, x", lambda x: {"x": x, "x (2)": x}),
        ("v = np.array([x, 1])\nv", lambda x: {"v[0]": x, "v[1]": 1}),
        ("{'low': -x, 'high': np.float32(2)}", lambda x: {"low": -x, "high": 2}),
        ("print('mean', x)", lambda x: {"x": x}),
        ("print(f'95% of {x:.0%} is', f'{2 * x:.1f}')", lambda x: {"x": x, "2 * x": 2 * x}),
        ("s = 'p = %.3f.' % -x\nprint(s)", lambda x: {"number 1 in s": round(-x, 3)}),
        ("from fractions import Fraction\nf = Fraction(1, 4)\nf", lambda x: {"f": 0.25}),
        (
            "from collections import namedtuple\nnamedtuple('Fit', 'a b')(x, float('nan'))",
            lambda x: {"a": x, "b": None},
        ),
    ],
)
def test_a_repeat_gives_the_numbers_that_a_run_with_its_seed_would(ending, expected):
    x = float(run(DRAW + "x", seed="a1").text)
    [result] = repeat(ending, seed="a1").of("result")
    assert dict(result["numbers"]) == expected(x)
    assert [event["control"]["kind"] for event in run(DRAW + ending).of("control")] == ["repeat"]


@pytest.mark.parametrize(
    "ending",
    [
        "y = x",
        "'heads'",
        "print('heads')",
        "[x] * 9",
        "np.ones((2, 2))",
        "plot([x])",
        "1j",
        "range(9)",
    ],
)
def test_what_is_not_a_few_numbers_is_not_offered_and_is_refused(ending):
    assert run(DRAW + ending).of("control") == []
    [error] = repeat(ending).of("error")
    assert "must end in 1 to 8 numbers" in error["text"]


@pytest.mark.parametrize("code", ["6 * 7", "import random\nrandom.Random(1).random()"])
def test_a_cell_that_is_not_random_is_not_offered(code):
    assert run(code).of("control") == []


def test_print_is_as_it_was():
    assert run("print(print, 1, sep='|')").text == "<built-in function print>|1\n"


def test_a_repeat_shows_nothing_but_keeps_controls_and_errors():
    page = repeat("print(1)\nplot([1])\nshow()\nslider('n', 0, 9)", positions={"n": 4})
    assert (page.text, page.of("figure"), page.of("result")[0]["numbers"][0][1]) == ("", [], 4)
    [error] = repeat("1 / 0").of("error")
    assert error["line"] == 4 and "1 / 0" in error["text"]


def test_the_summary_has_the_mean_and_sd_of_what_varies():
    rng = random.Random(1)
    xs = [rng.gauss(1e6, 2) for _ in range(1000)]
    results = [[("n", 5), ("x", x)] for x in xs] + [[("n", 5), ("x", None)]]
    figure, words = summarise(results)
    [panel] = figure.spec()["panels"]
    assert panel["title"] == f"mean {statistics.mean(xs):.2f}, sd {statistics.stdev(xs):.3g}"
    assert sum(numbers(panel["marks"][0]["y2"])) == 1000
    assert words.endswith(": 1 repeat gave no finite number and is left out.")


def test_far_values_are_counted_but_not_drawn():
    _, words = summarise([[("x", x)] for x in [*range(99), 1e6]])
    assert words == "x: mean 1e+04, sd 1e+05. 1 value is far out, and is counted but not drawn."


@pytest.mark.parametrize("places", [2, 11, 45, 301])
def test_bins_on_a_grid_hold_equally_many_places(places):
    counts, _ = np.histogram(grid := sorted([i / 10 for i in range(places)] * 4), bin_edges(grid))
    assert len(set(counts[:-1])) == 1 and 0 < counts[-1] <= counts[0]


@given(st.lists(st.floats(-1e150, 1e150) | st.integers(0, 3) | st.none(), min_size=1))
def test_any_results_can_be_drawn(values):
    page = run("", tool={"name": "histogram", "results": [[("x", value)] for value in values]})
    assert len(page.panels) == 1 and page.of("note")[0]["text"].startswith("x: ")
