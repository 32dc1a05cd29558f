"""Figures that set the reader's answer beside the expected one."""

import math
from collections import Counter
from collections.abc import Callable
from typing import Any

from pycore.grading.values import is_number, show

YOURS: dict[str, Any] = {"label": "yours", "color": "C1"}
EXPECTED: dict[str, Any] = {"label": "expected", "color": "C0"}


def _axes(xlabel: str, ylabel: str) -> Any:
    from pycore.plotting import pyplot

    pyplot.figure(figsize=(6.4, 3))
    axes = pyplot.gca()
    axes.set(xlabel=xlabel, ylabel=ylabel)
    return axes


def _lines(xlabel: str, ylabel: str, xs: list[Any], yours: list[Any], expected: list[Any]) -> None:
    axes = _axes(xlabel, ylabel)
    axes.plot(xs, expected, linestyle="--", **EXPECTED)
    axes.plot(xs, yours, **YOURS)


def sequences(yours: Any, expected: Any) -> None:
    """Draw two lists of numbers, if they are too long to compare by eye."""
    lists = isinstance(yours, list) and isinstance(expected, list)
    if lists and len(yours) == len(expected) >= 8 and all(map(is_number, yours + expected)):
        _lines("position in the list", "value", list(range(len(yours))), yours, expected)


def histograms(measure: str, yours: list[float], expected: list[float]) -> None:
    """Draw two samples in the same bins, leaving out the farthest tails."""
    pooled = sorted(filter(math.isfinite, yours + expected))
    tail = len(pooled) // 200
    span = pooled[tail], pooled[-1 - tail]
    axes = _axes(measure, "runs")
    for sample, style in (expected, EXPECTED), (yours, YOURS):
        axes.hist(list(filter(math.isfinite, sample)), bins=24, range=span, alpha=0.55, **style)


def bars(measure: str, yours: Counter[Any], expected: Counter[Any]) -> None:
    """Draw how often the commonest values came up in two samples."""
    values = [value for value, _ in (expected + yours).most_common(10)]
    values.sort(key=lambda value: (0, value) if is_number(value) else (1, str(value)))
    axes, places = _axes(measure, "runs"), range(len(values))
    for tally, shift, style in (expected, -0.2, EXPECTED), (yours, 0.2, YOURS):
        axes.bar([x + shift for x in places], [tally[v] for v in values], width=0.4, **style)
    axes.set_xticks(list(places), [show(value, 24) for value in values])


def curve(parameter: str, low: float, high: float, ylabel: str = "answer") -> Callable[..., None]:
    """Return a figure of both functions as one argument goes from `low` to `high`."""

    def draw(yours: Callable[..., Any], expected: Callable[..., Any], *arguments: Any) -> None:
        xs = [low + (high - low) * i / 60 for i in range(61)]
        ours, theirs = ([f(**{parameter: x}) for x in xs] for f in (yours, expected))
        ours = [y if is_number(y) else math.nan for y in ours]
        if any(map(math.isfinite, ours)):
            _lines(parameter, ylabel, xs, ours, theirs)

    return draw
