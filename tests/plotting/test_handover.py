"""A program that mixes the built-in calls with matplotlib's draws what matplotlib alone would."""

import subprocess
import sys
from fractions import Fraction
from zlib import crc32

import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot as plt
from matplotlib.backends.backend_agg import FigureCanvasAgg

from pycore.plotting import pyplot
from pycore.running import figures


def events_of(program, calls=pyplot):
    events = []
    names = {
        "plt": plt,
        "np": np,
        "Fraction": Fraction,
        "df": pd.DataFrame({"a": [3, 1], "b": [2, 5]}),
    }
    plt.close("all")
    with plt.rc_context({"figure.figsize": (2, 1.5)}), figures.shown(events.append):
        exec(program, names | {name: getattr(calls, name) for name in pyplot.__all__})
    assert not plt.get_fignums()
    return events


@pytest.fixture
def _as_pixels(monkeypatch):
    """Compare figures by their pixels, which takes one drawing where a cropped PNG takes two."""

    def pixels(figure):
        figure.set(size_inches=(4, 3), dpi=60)
        figure.subplots_adjust(left=0.2, bottom=0.3, right=0.8, top=0.8)
        canvas = FigureCanvasAgg(figure)
        canvas.draw()
        return {"type": "image", "pixels": crc32(canvas.buffer_rgba())}

    monkeypatch.setattr(figures, "_image_of", pixels)


@pytest.mark.usefixtures("_as_pixels")
@pytest.mark.parametrize(
    "program",
    [
        "plot([1, 3]); plt.title('t')",
        "plt.plot([1, 3]); title('t'); plot([2, 2])",
        "hist([1, 2, 2]); plt.plot([0, 9]); xlim(left=0); plt.legend(['a', 'b'])",
        "plot([1, 3]); df.a.plot()",
        "df.plot(); axhline(2)",
        "df.plot(ax=gca()); ylabel('y')",
        "fig, ax = subplots(); df.plot.bar(ax=ax); ax.set_title('t'); fig.suptitle('s')",
        "_, axes = subplots(1, 2); df.plot(ax=axes, subplots=True); axes[1].grid()",
        "_, (a, b) = subplots(2, sharex=True); a.plot([1]); plt.sca(a); plt.plot([2, 3])",
        "plot([1, 3]); gca().twinx().plot([9, 2])",
        "line, = plot([1, 3]); line.set_linewidth(5); line.set_color('r')",
        "bars = bar([1, 2], [3, 4]); bars[0].set_color('r'); plt.bar_label(bars)",
        "n, _, bars = hist([1, 2, 2]); plt.axhline(n.max()); bars[0].set_hatch('/')",
        "parts = boxplot([[1, 2, 9], [3, 4]], patch_artist=True); parts['boxes'][1].set_hatch('/')",
        "parts = boxplot(df, tick_labels=['a', 'b']); plt.setp(parts['medians'], color='r')",
        "df.boxplot(ax=gca()); ylabel('y')",
        "from datetime import date; plot([date(2020, 1, 1), date(2021, 1, 1)], [1, 2]); "
        "gcf().autofmt_xdate(); axvline(date(2020, 6, 1)); plt.title('t')",
        "image = imshow([[1, 2]]); plt.colorbar(image)",
        "ax = gca(); text(0.5, 0.5, 'a', transform=ax.transAxes); "
        "ax.spines['top'].set_visible(False); plt.text(0, 0, 'b', transform=ax.transAxes)",
        "ys = [1, 3]; zs = np.ones(2); plot(ys); plot(zs); ys[0] = zs[0] = 9; plt.grid()",
        "figure(1); plot([1]); figure(2); plot([2, 1]); plt.figure(1); plt.title('t')",
        "plot([1]); plt.close(); plt.plot([2, 3])",
        "plot([1]); plt.close('all'); plt.plot([2, 3])",
        "plt.plot([1]); show(); plt.plot([2]); title('t')",
    ],
)
def test_a_mixed_program_draws_what_matplotlib_does(program):
    expected = events_of(program, plt)
    assert expected
    assert events_of(program) == expected


@pytest.mark.usefixtures("_as_pixels")
@pytest.mark.parametrize(
    ("mixed", "plain"),
    [
        (
            "plot((i for i in range(3)), [Fraction(1, 2), None, 2], 'o', label='a', xlabel='x')",
            "plot([0, 1, 2], [0.5, np.nan, 2], 'o', label='a'); xlabel('x'); legend()",
        ),
        (
            "plt.figure(); plot([1], label='a'); hist({1: 2}.values(), label='b', title='t')",
            "plot([1], label='a'); hist([2], label='b'); title('t'); legend()",
        ),
        ("boxplot([1, None, 2, np.nan, 4], ylabel='y')", "boxplot([1, 2, 4]); ylabel('y')"),
        (
            "boxplot([1, 2], alpha=0.5)",
            "for lines in boxplot([1, 2]).values(): plt.setp(lines, alpha=0.5)\npass",
        ),
        (
            "from datetime import *; plot([date(2020, 1, 1), None, date(2020, 3, 1)], [1, 2, 3])",
            "plot(np.array(['2020-01-01', 'NaT', '2020-03-01'], 'M8[D]'), [1, 2, 3])",
        ),
        ("stem([1, 2], color='r')", "stem([1, 2], linefmt='r', markerfmt='ro')"),
    ],
)
def test_what_the_built_in_calls_add_survives_the_handover(mixed, plain):
    assert events_of(mixed + "; plt.grid()") == events_of(plain + "; grid()", plt)


def test_the_page_keeps_the_figures_that_matplotlib_never_touched():
    program = "plt.rcParams; plot([1]); plt.show(); plt.plot([1]); plt.show(); gca().plot([1])"
    assert [event["type"] for event in events_of(program)] == ["figure", "image", "figure"]


def test_a_result_is_still_known_for_a_drawing_and_a_figure_can_be_displayed():
    events = []
    with figures.shown(lambda event: None):
        figure, ax = pyplot.subplots()
        for _ in range(2):
            assert figures.is_drawing(ax.plot([1]))
            assert figures.is_open(figure)
            assert figures.show_figure(figure, events.append)
            plt.title("t")
    assert [event["type"] for event in events] == ["figure", "image"]


def test_the_parts_of_a_box_plot_are_known_for_a_drawing():
    with figures.shown(lambda event: None):
        assert figures.is_drawing(pyplot.boxplot([1, 2]))
        assert figures.is_drawing(plt.boxplot([1, 2]))
        assert not figures.is_drawing({"medians": [1, 2]})


def test_discarded_figures_leave_those_around_them_alone():
    events = []
    with figures.shown(events.append):
        pyplot.plot([1])
        with figures.discarded():
            pyplot.plot([2])
            plt.title("t")
    assert [event["type"] for event in events] == ["figure"]


def test_on_a_desktop_the_calls_share_a_figure_too():
    program = """from pycore.plotting.pyplot import *
plot([1, 2])
import matplotlib.pyplot as plt
plt.switch_backend("agg")
plt.title("t")
xlabel("x")
plt.show = lambda: print(plt.get_fignums(), len(gca().lines), gca().get_title(), gca().get_xlabel())
show()"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "[1] 1 t x\n"
