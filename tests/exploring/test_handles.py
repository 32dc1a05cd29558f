"""Points to drag and curves to guess, on CPython."""

import json
import os
import subprocess
import sys

import numpy as np
import pytest
from support.courses import ROOT
from support.runs import numbers, run

from likelab.check import _extremes

POINTS = "print(drag_points('p', [1, 2, 3], [4, 5, 7], xlim=(0, 10), ylim=(0, 8), fewest=2))"
GUESS = "print(draw_guess('g', [0, 1, 2, 3, 4], [0, 1, 4, 9, 16], ylim=(0, 20)))"


def test_points_start_where_they_are_told_and_fix_the_axes():
    page = run(POINTS)
    [panel] = page.panels
    assert page.text == "([1.0, 2.0, 3.0], [4.0, 5.0, 7.0])\n"
    assert (panel["x"]["limits"], panel["y"]["limits"]) == ([0, 10], [0, 8])
    assert panel["marks"][0]["control"]["label"] == "p"


@pytest.mark.parametrize(
    ("position", "expected"),
    [
        ([[9, 1], [2, 2.5]], ([9.0, 2.0], [1.0, 2.5])),
        ([[-5, 1], [2, 99]], ([0.0, 2.0], [1.0, 8.0])),
        ([[9, 1]], ([1.0, 2.0, 3.0], [4.0, 5.0, 7.0])),
        (3, ([1.0, 2.0, 3.0], [4.0, 5.0, 7.0])),
    ],
)
def test_the_program_gets_only_points_that_it_allows(position, expected):
    page = run(POINTS, positions={"p": position})
    [mark] = page.panels[0]["marks"]
    assert page.text == f"{expected}\n"
    assert (numbers(mark["x"]), numbers(mark["y"])) == expected


def test_new_starting_points_win_and_a_slider_ignores_old_points():
    moved = {"positions": {"p": [[9, 1], [2, 2]]}}
    assert run(POINTS, **moved, starts={"p": [[0, 0]]}).text.startswith("([1.0")
    assert run(POINTS, **moved, starts={"p": [[1, 4], [2, 5], [3, 7]]}).text.startswith("([9.0")
    assert run("slider('p', 0, 5, 2)", **moved).text == "2\n"


def test_points_on_a_line_and_from_arrays():
    code = "import numpy\nprint(drag_points('p', numpy.arange(3), color='C2'))"
    assert run(code, positions={"p": [[0.5, 7]]}).text == "[0.5]\n"


def test_nothing_of_the_curve_is_sent_before_the_guess():
    page = run(GUESS)
    other = run(GUESS.replace("9, 16", "2, 3"))
    assert page.text == "None\n"
    assert page.events == other.events


def test_the_curve_is_drawn_with_the_guess():
    sketch = [[1, 3], [3, 5]]
    page = run(GUESS, positions={"g": sketch})
    curve, guess = page.panels[0]["marks"]
    assert page.text == f"{np.interp(range(5), [1, 3], [3, 5]).tolist()}\n"
    assert (numbers(curve["y"]), numbers(guess["y"])) == ([0, 1, 4, 9, 16], [3, 5])
    assert "x = 3: you drew 5, and the curve is at 9." in guess["control"]["remark"]


def test_a_long_curve_has_few_knots_from_end_to_end():
    [event] = run("draw_guess('g', range(1001), range(1001))").of("control")
    assert event["control"]["knots"] == list(range(0, 1001, 25))


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("drag_points('p', [1, 2], [1])", "same length"),
        ("drag_points('p', [1, None], [1, 2])", "finite"),
        ("drag_points('p', [1, 20], xlim=(0, 10))", "leaves out 20"),
        ("drag_points('p', [1], xlim=(5, 0))", "(low, high)"),
        ("drag_points('p', [], [], fewest=0)", "xlim is needed"),
        ("drag_points('p', range(201))", "up to 200"),
        ("draw_guess('g', [2, 1], [1, 2])", "increasing"),
        ("draw_guess('g', [1, 2], 'ab')", "ys"),
    ],
)
def test_bad_arguments_are_explained(code, words):
    assert words in run(code).of("error")[0]["text"].splitlines()[-1]


@pytest.mark.parametrize("code", [POINTS, GUESS, "drag_points('p', [], xlim=(0, 1), fewest=0)"])
def test_check_tries_positions_that_the_control_accepts(code):
    control = run(code).of("control")[0]["control"]
    positions = json.loads(json.dumps(list(_extremes(control))))
    assert len(positions) >= 2
    for position in positions:
        page = run(code, positions={control["label"]: position})
        assert (page.of("control")[0]["control"]["value"], page.of("error")) == (position, [])


@pytest.mark.slow
def test_a_desktop_gets_the_starting_points_and_the_curve(tmp_path):
    pytest.importorskip("matplotlib")
    drawn = "import matplotlib.pyplot as plt\nprint(plt.gca().lines[0].get_ydata())"
    (tmp_path / "a.py").write_text(f"{POINTS}\n{GUESS}\n{drawn}")
    printed = subprocess.check_output(
        [sys.executable, "-m", "likelab", "run", "a.py"],
        cwd=tmp_path,
        env=os.environ | {"MPLBACKEND": "agg", "PYTHONPATH": str(ROOT)},
        text=True,
    )
    assert printed.splitlines()[:3] == [
        "([1.0, 2.0, 3.0], [4.0, 5.0, 7.0])",
        "None",
        "[ 0.  1.  4.  9. 16.]",
    ]
