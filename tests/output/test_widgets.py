"""interact, against ipywidgets."""

import inspect

import ipywidgets
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pycore import controls
from pycore.notebook import widgets
from pycore.running import display

NUMBERS = st.integers(-50, 50) | st.integers(-50, 50).map(lambda n: n / 4)
SPANS = st.integers(1, 50) | st.integers(1, 50).map(lambda n: n / 4)
RANGES = st.builds(lambda low, span: (low, low + span), NUMBERS, SPANS)
STEPPED = st.builds(lambda ends, step: (*ends, step), RANGES, st.sampled_from([1, 2, 0.5]))
OPTIONS = st.sampled_from([["a", "b"], [1, 2, 3], [("one", 1), ("two", 2)], range(3), True, "word"])


@given(NUMBERS | RANGES | STEPPED | OPTIONS, st.sampled_from([inspect.Parameter.empty, 2, "b"]))
def test_an_abbreviation_gives_the_control_that_ipywidgets_gives(short, default):
    def function(x=default):
        pass

    theirs = ipywidgets.interactive(function, x=short).children[0]
    shown = []
    with controls.panel({}, shown.append, {}), display.shown(shown.append):
        display.display(ours := widgets.interactive(function, x=short))
    assert ours.kwargs == {"x": theirs.value}
    assert type(ours.kwargs["x"]) is type(theirs.value)
    if hasattr(theirs, "step"):
        assert [shown[0][key] for key in ("low", "high", "step")] == pytest.approx(
            [theirs.min, theirs.max, theirs.step]
        )


def test_interact_follows_the_controls(python):
    code = """import ipywidgets as widgets
from ipywidgets import fixed, interact
@interact(n=widgets.IntSlider(3, 1, 9, description="size"), kind={"one": 1, "two": 2}, k=fixed(5))
def f(n, kind, k, on=False):
    plot([0, n])
    return n, kind, k, on
print(f(0, 0, 0)); close()
interact(lambda kind: kind, kind=(0, 4))"""
    run = python.run(code, positions={"size": 7, "kind": 1, "on": 1})
    assert run.text == "(7, 2, 5, True)\n(0, 0, 0, False)\n2\n"
    labels = [event["control"]["label"] for event in run.of("control")]
    assert labels[:3] == ["size", "kind", "on"] and len(set(labels)) == 4
    assert len(run.of("figure")) == 1
