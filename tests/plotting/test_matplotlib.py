"""The same program, recorded and run in matplotlib, must mean the same picture."""

from base64 import b64decode

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib import pyplot as plt
from matplotlib.colors import to_rgba

from pycore.plotting import desktop, pyplot, recording
from pycore.plotting.labels import to_mathtext

DATES = "from datetime import *; "


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    plt.close("all")


def real(program):
    plt.figure()
    exec(program, {**vars(plt), "np": np, "rng": np.random.default_rng(0)})
    return plt.gca()


def line_style(line):
    colour = to_rgba(line.get_color())
    marker = line.get_marker().lower()
    return tuple(round(v, 2) for v in colour), line.get_linestyle(), marker, line.get_drawstyle()


def test_format_strings(record):
    formats = ["r--o", "o", "k:", "g-.", "C3s-", ".-", "-.", "^m", "0.5", "#12ab34", "tab:red", "c"]
    program = f"for fmt in {formats}: plot([1, 2], fmt)\nplot([1], marker='x')\nstep([1], [2])"
    ours = desktop.draw(record(program)[0]).axes[0].lines
    assert list(map(line_style, ours)) == list(map(line_style, real(program).lines))


@pytest.mark.parametrize(
    "program",
    [
        "plot([3, 1, 4])",
        "plot([5, 5]); plot([0], [5])",
        "plot([0, 0])",
        "plot([1, 2, 3, 9], [1, np.inf, 2, np.nan])",
        "plot(rng.normal(size=(9000, 2)))",
        "loglog([1, 10, 500], [0.01, 3, 7])",
        "semilogy([0, 1, 100])",
        "bar(['b', 'a', 'c'], [1, -2, 3], yerr=0.5)",
        "barh(['b', 'a'], [1, 2], left=[1, 2])",
        "hist(rng.normal(size=99), density=True)",
        "hist([[1, 2, 2], [2, 5]], stacked=True)",
        "fill_between([1, 2, 3], [2, 5, 3], 1)",
        "errorbar([1, 2], [3, 4], [[1, 2], [0.5, 3]], xerr=0.2)",
        "scatter([1, 2], [3, 5]); axhline(9); axvspan(-2, 0)",
        "vlines([1, 2], 0, [3, 4]); xlim(3, 0)",
        "contourf([1, 2, 4], [5, 7], [[1, 2, 3], [4, 5, 6]])",
        "imshow([[1, 2, 3], [4, 5, 6]])",
        "scatter([9], [9]); imshow([[1, 2], [4, 5]])",
        "axvline(0.5)",
        "boxplot([[1, 2, 3, 4, 20], [2, 5]])",
        "boxplot(rng.normal(size=(40, 3)), positions=[2, 5, 6], orientation='horizontal')",
        "boxplot([1, 2, 3, 4, 20], showfliers=False, patch_artist=True); plot([0, 3], [1, 1])",
        f"{DATES}plot([date(2020, 1, 31), date(2021, 3, 1)], [1, 2]); axvline(date(2022, 1, 1))",
        f"{DATES}scatter([1], [date(1900, 2, 28)])",
        f"{DATES}plot([datetime.fromisoformat(f'2020-01-01T0{{h}}+05:30') for h in '19'], [1, 2])",
        f"{DATES}bar([date(2020, 1, 1), date(2020, 2, 1)], [1, 2], timedelta(20))",
        f"{DATES}hist([date(2020, 1, d) for d in (2, 3, 9)], [date(2020, 1, d) for d in (1, 9)])",
        f"{DATES}fill_between([date(2020, 1, 1), date(2020, 2, 1)], 1); xlim(date(2019, 1, 1))",
        "plot(np.array(['2020-01-01T12', 'NaT', '2020-03-01'], 'datetime64[ns]'), [1, 2, 3])",
        "plot(np.arange('2020', '2024', dtype='M8[Y]'), range(4)); axvline(np.datetime64(9, 'ns'))",
        "import pandas as pd; plot(pd.Series([1, 2], pd.date_range('2020', periods=2, tz='CET')))",
        "imshow([[1, 2], [4, 5]], origin='lower', extent=(0, 1, 2, 5))",
    ],
)
def test_limits(record, program):
    panel, ax = record(program)[0]["panels"][0], real(program)
    assert panel["x"]["limits"] == pytest.approx(ax.get_xlim())
    assert panel["y"]["limits"] == pytest.approx(ax.get_ylim())


@given(
    st.integers(0, 999),
    st.sampled_from([1, 7, 30, "auto", "fd", "sturges", "scott", [-1, 0, 0.5, 2]]),
    st.booleans(),
    st.sampled_from([False, True, -1]),
    st.sampled_from([None, (-1, 1.5)]),
)
def test_bins(seed, bins, density, cumulative, limits):
    rng = np.random.default_rng(seed)
    data = rng.normal(size=rng.integers(20, 6000)).round(1)
    options = {"bins": bins, "density": density, "cumulative": cumulative, "range": limits}
    if seed % 2 and not isinstance(bins, str):
        options["weights"] = rng.random(len(data))
    with recording(lambda spec: None):
        heights, edges, _ = pyplot.hist(data, **options)
    expected = plt.hist(data, histtype="step", **options)
    assert edges == pytest.approx(expected[1])
    assert heights == pytest.approx(expected[0])


@given(st.integers(0, 999), st.integers(-12, 9), st.integers(2, 25), st.sampled_from([0, 3, 900]))
def test_contour_levels(seed, power, count, offset):
    z = (np.random.default_rng(seed).normal(size=(3, 4)) + offset) * 10.0**power
    with recording(lambda spec: None):
        levels = pyplot.contourf(z, count).levels
    assert levels == pytest.approx(plt.contourf(z, count).levels, rel=1e-9, abs=1e-9 * 10.0**power)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"notch": True, "showmeans": True, "whis": 0.5},
        {"whis": (5, 95), "orientation": "horizontal", "showcaps": False, "showbox": False},
        {"positions": [0, 2, 3, 7, 8], "widths": 0.9, "showmeans": True, "meanline": True},
        {"tick_labels": list("abcde"), "whis": 0, "sym": ""},
    ],
)
def test_every_line_of_a_box_plot(options):
    rng = np.random.default_rng(0)
    samples = [rng.standard_t(2, 200), rng.poisson(1, 30), [4], [1, 1, 1, 1, 9], [2, 7]]
    with recording(lambda spec: None):
        ours, ticks = pyplot.boxplot(samples, **options), pyplot.gca().xaxis.spec()["names"]
    theirs = plt.boxplot(samples, **options)
    assert ours.keys() == theirs.keys()
    for part, lines in theirs.items():
        for mark, line in zip(ours[part], lines, strict=True):
            points = sorted(zip(mark.fields["x"], mark.fields["y"], strict=True))
            np.testing.assert_allclose(points, sorted(line.get_xydata().tolist()), atol=1e-12)
    if "orientation" not in options:
        assert ticks == [label.get_text() for label in plt.gca().get_xticklabels()]


def test_boxes_and_dates_are_described(record):
    def described(program):
        return record(program)[0]["panels"][0]["summary"][1:]

    assert described("boxplot([[1, 2, None, 3, 4, 20], []], tick_labels=['a', 'b'])")[1:] == [
        "A box for a, of 5 values: median 3, quartiles 2 and 4, whiskers to 1 and 4, "
        "and 1 outlier at 20.",
        "A box for b, with no values to show.",
    ]
    dated = f"{DATES}plot([date(2020, 1, 1), None, date(2020, 1, 21)], [1, 2, 3]); "
    assert described(dated + "xlim('2019-12-01', '2020-02-01')") == [
        "The horizontal axis runs from 2019-12-01 to 2020-02-01; "
        "the vertical axis runs from 0.9 to 3.1.",
        "A line of 3 points from (2020-01-01, 1) to (2020-01-21, 3).",
    ]


@pytest.mark.parametrize(
    ("program", "message"),
    [
        ("boxplot([[1], [2]], tick_labels=['a'])", "tick_labels has 1"),
        ("boxplot(['a', 'b'])", "give names as tick_labels"),
        ("boxplot([1, 2], whis=(5, 950))", "two percentiles"),
        ("boxplot([1, 2], colour='r')", "no option 'colour'"),
        (f"{DATES}plot([date(2020, 1, 1), 5], [1, 2])", r"mixes dates .* x\[1\] is 5"),
        (f"{DATES}plot([date(2020, 1, 1)], [1]); axvline('May')", "shows dates, but x has 'May'"),
        (f"{DATES}plot(['2020-01-01'], [1]); axvline(date(2020, 1, 1))", "fromisoformat"),
    ],
)
def test_a_mistake_with_boxes_or_dates_is_named(record, program, message):
    with pytest.raises((TypeError, ValueError), match=message):
        record(program)


@pytest.mark.parametrize("indexing", ["xy", "ij"])
def test_a_grid_is_recorded_with_a_row_for_each_y(record, indexing):
    grid = f"x, y = np.meshgrid([1, 2, 3], [10, 20], indexing={indexing!r})"
    mark = record(f"{grid}; contour(x, y, x + y)")[0]["panels"][0]["marks"][0]
    assert list(np.frombuffer(b64decode(mark["values"]))) == [11, 12, 13, 21, 22, 23]


@pytest.mark.parametrize("origin", ["upper", "lower"])
def test_an_image_lies_the_same_way_up(record, origin):
    def corner(ax):
        ax.figure.canvas.draw()
        x, y = ax.transAxes.transform((0.2, 0.8))
        return list(np.asarray(ax.figure.canvas.buffer_rgba())[-int(y), int(x)])

    program = f"imshow([[1, 2], [3, 4]], origin={origin!r})"
    assert corner(desktop.draw(record(program)[0]).axes[0]) == corner(real(program))


def test_the_desktop_draws_every_kind_of_mark(gallery):
    for spec in gallery.values():
        figure = desktop.draw(spec)
        for panel, ax in zip(spec["panels"], figure.axes, strict=False):
            assert ax.has_data()
            assert ax.get_ylim() == pytest.approx(panel["y"]["limits"])
            names = [t.get_text() for t in ax.get_legend().texts] if ax.get_legend() else []
            assert names == [to_mathtext(panel["marks"][i]["label"]) for i in panel["legend"]]


def test_show_outside_a_recording_uses_matplotlib(monkeypatch):
    shown = []
    monkeypatch.setattr(plt, "show", lambda: shown.append(plt.gca().lines[0].get_ydata()))
    pyplot.plot([3, 1, 4])
    pyplot.show()
    assert [list(ys) for ys in shown] == [[3, 1, 4]]
