"""What answers to matplotlib.pyplot in a site without it must answer as matplotlib does."""

import warnings
from types import ModuleType

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib import pyplot as real
from matplotlib.colors import same_color

from pycore.plotting import recording
from pycore.running.fallbacks import FallbackFinder

stand_in = ModuleType("matplotlib.pyplot")
FallbackFinder().exec_module(stand_in)


def run(program, plt):
    """The value of the program's last statement."""
    *statements, last = program.split("; ")
    names = {**{name: getattr(plt, name) for name in stand_in.__all__}, "np": np}
    exec("\n".join(statements), names)
    return eval(last, names)


def both(program):
    """What the stand-in returns and records, and what matplotlib returns and draws on."""
    specs = []
    with recording(specs.append):
        ours = run(program, stand_in)
    real.close("all")
    with warnings.catch_warnings(action="ignore"):
        theirs = run(program, real)
    ax = real.gca()
    real.close("all")
    return ours, specs[0]["panels"][0], theirs, ax


STEPS = [
    "plot([1, 2, 4], [3, 10, 5])",
    "plot([-7, 0.5], [2, 40])",
    "scatter([3, 4], [6, 7])",
    "bar([1, 2], [3, -4])",
    "barh([1, 2], [3, 4], left=1)",
    "hist([1, 2, 2, 6])",
    "hist([1, 2, 2, 6], histtype='step')",
    "stem([1, 2], [3, 4])",
    "fill_between([0, 2], [1, 3])",
    "errorbar([1, 2], [3, 4], 0.5)",
    "hlines(3, 0, 9)",
    "axhline(10.2)",
    "axvline(0.5)",
    "axvspan(2, 12)",
    "text(30, 30, 'far')",
    "xlim(0, 3)",
    "xlim(left=-1)",
    "ylim(top=50)",
    "ylim(9, 2)",
    "xticks([0, 5, 10])",
    "yticks([3, 4], ['a', 'b'])",
    "margins(0.2)",
    "gca().invert_yaxis()",
    "axis([0, 1, 2, 3])",
]


@given(st.lists(st.sampled_from(STEPS), min_size=1, max_size=4))
def test_limits_that_are_read_back(steps):
    ours, panel, theirs, _ = both("; ".join([STEPS[0], *steps, "(*xlim(), *ylim())"]))
    assert ours == pytest.approx(theirs)
    assert [*panel["x"]["limits"], *panel["y"]["limits"]] == pytest.approx(theirs)


MARKS = (
    "bar([1], [2], label='bar'); errorbar([1], [2], 1, label='error'); hist([1], label='hist'); "
    "a, = plot([1], label='line'); stem([1], [2], label='stem'); b = scatter(1, 1, label='dot'); "
    "fill_between([1, 2], 3, label='band'); axhline(1, label='rule'); plot([2], label='_no'); "
)


@pytest.mark.parametrize(
    "program",
    [
        MARKS + "legend()",
        MARKS + "None",
        MARKS + "legend(); plot([1], label='late')",
        MARKS + "legend(handles=[b, a])",
        MARKS + "legend([b, a], ['one', 'two'])",
        MARKS + "legend(['only'])",
        "hist([[1], [2], [3]], histtype='step', label=list('abc')); legend()",
        "hist([[1], [2], [3]], stacked=True, label=list('abc')); legend()",
        "plot([[1, 2], [3, 4]], label=['a', 'b']); legend()",
    ],
)
def test_the_legend_and_its_order(program):
    _, panel, _, ax = both(program)
    expected = [text.get_text() for text in ax.get_legend().texts] if ax.get_legend() else []
    assert [panel["marks"][i]["label"] for i in panel["legend"]] == expected


@pytest.mark.parametrize(
    "first", ["hist([1, 2])", "bar([1], [2])", "plot([1], label='_nolegend_')"]
)
def test_names_in_a_list_go_to_the_same_marks(first):
    _, panel, _, ax = both(f"{first}; plot([1, 2], 'r'); legend(['first', 'second'])")
    assert panel["marks"][panel["legend"][0]]["color"] == "red"
    assert same_color(ax.get_legend().legend_handles[0].get_color(), "red")


@pytest.mark.parametrize(
    "program",
    [
        "hist([1, 2, 2, 3], bins=2)[0] * 2",
        "_, edges, _ = hist([1, 2, 2, 3]); edges[1:] + edges[:-1]",
        "hist([[1, 2], [2, 5, 5]], 3, stacked=True, density=True)[0]",
        "hist(np.arange(12).reshape(4, 3), range=(2, 9))[:2][0]",
        "hist([5, 5])[1]",
        "hist([])[1]",
        "hist(['b', 'a', 'b'])[0]",
        "[(r.get_x(), r.get_y(), r.get_width(), r.get_height()) for r in hist([1, 2, 2], 3)[2]]",
        "[(r.get_x(), r.get_y(), r.get_width(), r.get_height()) for r in bar(2, [3, -4], 1, 1)]",
        "[(r.get_x(), r.get_y(), r.get_width(), r.get_height()) for r in barh(['a', 'b'], [3, 4])]",
        "contour([[0, 1], [2, 3.3]]).levels",
        "contourf([[0, 1], [2, 3]], [0, 1, 5]).levels",
        "bar(['a', 'b'], [1, 2]); places, labels = xticks(); np.array(places, float)",
        "len(stem([1, 2])), len(plot([[1, 2, 3]] * 2)), len(bar([1, 2], 3)), len(hist([1]))",
        "subplots(2, 3)[1].shape",
        "plot([1], label=r'$\\alpha$ \\$')[0].get_label()",
    ],
)
def test_what_a_call_returns(program):
    ours, _, theirs, _ = both(program)
    assert type(ours) is type(theirs)
    assert ours == (theirs if isinstance(theirs, str) else pytest.approx(np.array(theirs)))


@pytest.mark.parametrize("rule", ["auto", "doane", "fd", "rice", "scott", "sqrt", "sturges"])
@given(st.integers(0, 999), st.sampled_from([int, float, np.int64, np.float64]))
def test_every_rule_for_bins(rule, seed, kind):
    rng = np.random.default_rng(seed)
    data = rng.gamma(2, rng.choice([0.3, 2, 50]), rng.choice([1, 2, 9, 500])).round(seed % 2)
    data = data.astype(kind) if issubclass(kind, np.generic) else list(map(kind, data))
    with recording(lambda spec: None):
        counts, edges, _ = stand_in.hist(data, bins=rule)
    expected = np.histogram(data, bins=rule)
    assert edges == pytest.approx(expected[1])
    assert list(counts) == list(expected[0])


@pytest.mark.parametrize(
    ("program", "message"),
    [
        ("hist([1, 2], 'auto', weights=[1, 2])", "cannot allow for weights"),
        ("hist([1, 2], 'stone')", "bins must be one of"),
        ("bar([1, 2], [1, 2], label=['a', 'b'])", "tick_label"),
        ("plot([1, 2]); xticks()[0]", "automatic ticks"),
        ("title('a').set_color('r')", "needs the matplotlib package"),
        ("legend().get_frame()", "needs the matplotlib package"),
    ],
)
def test_the_rest_is_a_clear_error(program, message):
    with pytest.raises((AttributeError, TypeError, ValueError), match=message):
        both(program)
