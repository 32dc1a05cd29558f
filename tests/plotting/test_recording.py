import re
import subprocess
import sys
from base64 import b64decode

import numpy as np
import pytest

from likelab.paths import SITE
from pycore.plotting import is_artist, pyplot, recording
from pycore.plotting.labels import to_label, to_mathtext
from pycore.plotting.styles import COLORMAPS


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("range(3)", [0, 1, 2]),
        ("(i / 2 for i in range(2))", [0, 0.5]),
        ("[__import__('fractions').Fraction(1, 4), True]", [0.25, 1]),
        ("np.arange(6, dtype='i4')[::2]", [0, 2, 4]),
        ("np.ma.masked_equal([1, 2], 2)", [1, np.nan]),
        ("[1, None, float('inf')]", [1, np.nan, np.inf]),
        ("{'a': 3, 'b': 1}.values()", [3, 1]),
        ("['z', 'a', 'z']", [0, 1, 0]),
        ("[]", []),
    ],
)
def test_what_plots(record, source, expected):
    mark = record(f"plot({source})")[0]["panels"][0]["marks"][0]
    np.testing.assert_array_equal(np.frombuffer(b64decode(mark["y"])), expected)


@pytest.mark.parametrize(
    ("program", "message"),
    [
        ("plot([1, 2], [1, 2, 3])", "x has 2 values and y has 3"),
        ("bar([1, 2], [1, 2, 3])", "x has 2 values and height has 3"),
        ("plot([1], colour='r')", "no option 'colour'.*color"),
        ("plot([1], color='bleu')", "'bleu' is not a colour"),
        ("plot([1], 'data')", "not a format string"),
        ("plot([1, 2j])", r"y\[1\] must be a real number"),
        ("plot([10**400])", "too large"),
        ("plot({1: 2})", "dictionary"),
        ("plot(np.zeros(5_000_001))", "more than 5,000,000"),
        ("contour([1, 2], [1, 2, 3], np.eye(2))", "y has 3 values"),
        ("contour([[1, 2], [3]])", r"z\[1\] has 1"),
        ("hist([1], bins=2.5)", "whole number"),
        ("xlim(0, float('nan'))", "finite"),
        ("subplot(2, 1, 3)", "index from 1"),
        ("plot([1]); subplot(2, 1, 1)", "would cover"),
        ("colorbar()", "must follow"),
        ("for _ in range(101): plot([1]); show()", "at most 100 figures"),
        ("gca().twinx()", "needs the matplotlib package"),
        ("from pycore.plotting import pyplot; pyplot.pie", "needs the matplotlib package"),
    ],
)
def test_errors_say_what_is_wrong(record, program, message):
    with pytest.raises((ValueError, TypeError, AttributeError), match=message):
        record(program)


def test_calls_share_a_figure_until_show_or_figure(record):
    specs = record("plot([1]); plot([2]); show(); plot([3]); figure(); figure(); plot([4])")
    assert [len(spec["panels"][0]["marks"]) for spec in specs] == [2, 1, 1]


def test_figures_survive_an_error_and_never_reach_the_next_run(record):
    specs = []
    with pytest.raises(ValueError, match="same length"), recording(specs.append):
        pyplot.plot([1], label="kept")
        pyplot.figure()
        pyplot.plot([1], [1, 2])
    assert [spec["panels"][0]["marks"][0]["label"] for spec in specs] == ["kept"]
    assert record("pass") == []


def test_closing_a_figure_that_is_not_there_leaves_the_others(record):
    assert len(record("plot([1]); close(0); close(7)")) == 1
    assert record("plot([1]); close()") == record("figure(0); plot([1]); close(0)") == []


def test_panels_of_different_grids_and_shared_axes(record):
    (spec,) = record("subplot(2, 1, 1); subplot(223); subplot(2, 2, 4)")
    assert [p["cell"] for p in spec["panels"]] == [[0, 0, 1, 2], [1, 0, 2, 1], [1, 1, 2, 2]]
    (spec,) = record("_, (a, b) = subplots(1, 2, sharey=True); a.plot([0]); b.plot([20])")
    assert [p["y"]["limits"] for p in spec["panels"]] == [[-1, 21], [-1, 21]]


def test_only_the_results_of_plotting_are_artists():
    with recording(lambda spec: None):
        made = [pyplot.plot([1]), pyplot.hist([1]), pyplot.xlim(0, 1), pyplot.subplots(2, 2)]
        assert all(map(is_artist, [*made, made]))
        assert not any(map(is_artist, [[], (1, 2), "a", np.arange(3), pyplot.xlim()]))


def test_the_summary_gives_the_peak(record):
    (spec,) = record("plot([0, 1, 2], [1, 7, 2], label='fit', xlabel='θ', ylabel='L')")
    summary = spec["panels"][0]["summary"]
    assert summary[0] == "Plot of L against θ."
    assert summary[2] == "fit: a line of 3 points from (0, 1) to (2, 2), highest at (1, 7)."


@pytest.mark.parametrize(
    ("label", "formulas"),
    [
        (r"$\sigma^2$ at $ x $", [r"\sigma^2", " x "]),
        (r"$\mu=$3 for \$2", [r"\mu="]),
        ("$1$ or $2$", ["1", "2"]),
        ("$x$\n$5", ["x"]),
        ("from $5 to $6", []),
        ("cost ($) and price ($)", []),
        ("\x02x\x03", []),
    ],
)
def test_the_formulas_in_a_label(label, formulas):
    marked = to_label(label)
    assert re.findall("\x02(.*?)\x03", marked) == formulas
    assert to_label(to_mathtext(marked)) == marked


def test_a_label_has_no_control_characters():
    assert to_label("a\x00b") == "a\ufffdb"
    with pytest.raises(ValueError, match="put r before the quotes"):
        to_label("$\theta$")


def test_the_page_has_every_colour_map():
    source = (SITE / "app/figures/colormaps.ts").read_text("utf-8")
    assert set(re.findall(r"^  (\w+): ", source, re.M)) == set(COLORMAPS.split())


def test_plotting_lists_loads_no_heavy_package():
    program = """import sys
from pycore.plotting import pyplot, recording
with recording(len): pyplot.plot(range(9000)); pyplot.hist(range(9000))
print({"numpy", "matplotlib"} & set(sys.modules))"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"
