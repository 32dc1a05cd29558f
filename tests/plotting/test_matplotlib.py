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
