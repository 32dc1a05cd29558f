"""Figures that set the reader's answer beside the expected one."""

import math
from collections import Counter
from collections.abc import Callable
from typing import Any

from pycore.grading.values import is_number, show
from pycore.language import gettext, pgettext
from pycore.plotting import pyplot


def _styles() -> tuple[dict[str, Any], dict[str, Any]]:
    """Return how to draw the expected answer, and the reader's."""
    return (
        {"label": pgettext("legend", "expected"), "color": "C0"},
        {"label": pgettext("legend", "yours"), "color": "C1"},
    )


def _axes(xlabel: str, ylabel: str) -> Any:
    pyplot.figure(figsize=(6.4, 3))
    axes = pyplot.gca()
    axes.set(xlabel=xlabel, ylabel=ylabel)
    return axes


def _lines(xlabel: str, ylabel: str, xs: list[Any], yours: list[Any], expected: list[Any]) -> None:
    axes, (expected_style, your_style) = _axes(xlabel, ylabel), _styles()
    axes.plot(xs, expected, linestyle="--", **expected_style)
    axes.plot(xs, yours, **your_style)


def sequences(yours: Any, expected: Any) -> None:
    """Draw two lists of numbers, if they are too long to compare by eye."""
    lists = isinstance(yours, list) and isinstance(expected, list)
    if lists and len(yours) == len(expected) >= 8 and all(map(is_number, yours + expected)):
        labels = gettext("position in the list"), pgettext("axis", "value")
        _lines(*labels, list(range(len(yours))), yours, expected)


def histograms(measure: str, yours: list[float], expected: list[float]) -> None:
    """Draw two samples in the same bins, leaving out the farthest tails."""
    pooled = sorted(filter(math.isfinite, yours + expected))
    tail = len(pooled) // 200
    span = pooled[tail], pooled[-1 - tail]
    axes = _axes(measure, pgettext("axis", "runs"))
    for sample, style in zip((expected, yours), _styles(), strict=True):
        axes.hist(list(filter(math.isfinite, sample)), bins=24, range=span, alpha=0.55, **style)


def bars(measure: str, yours: Counter[Any], expected: Counter[Any]) -> None:
    """Draw how often the commonest values came up in two samples."""
    values = [value for value, _ in (expected + yours).most_common(10)]
    values.sort(key=lambda value: (0, value) if is_number(value) else (1, str(value)))
    axes, places = _axes(measure, pgettext("axis", "runs")), range(len(values))
    for tally, shift, style in zip((expected, yours), (-0.2, 0.2), _styles(), strict=True):
        axes.bar([x + shift for x in places], [tally[v] for v in values], width=0.4, **style)
    axes.set_xticks(list(places), [show(value, 24) for value in values])


def curve(
    parameter: str, low: float, high: float, ylabel: str | None = None
) -> Callable[..., None]:
    """Return a figure of both functions as one argument goes from `low` to `high`."""

    def draw(yours: Callable[..., Any], expected: Callable[..., Any], *arguments: Any) -> None:
        xs = [low + (high - low) * i / 60 for i in range(61)]
        ours, theirs = ([f(**{parameter: x}) for x in xs] for f in (yours, expected))
        ours = [y if is_number(y) else math.nan for y in ours]
        if any(map(math.isfinite, ours)):
            _lines(
                parameter,
                pgettext("axis", "answer") if ylabel is None else ylabel,
                xs,
                ours,
                theirs,
            )

    return draw
