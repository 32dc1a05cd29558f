"""Draw the results of a cell's repeats, with their means and standard deviations."""

from collections.abc import Sequence
from itertools import pairwise
from math import ceil, floor, fsum, hypot, log10, sqrt

from pycore.language import gettext, ngettext, pgettext
from pycore.plotting.figure import Axes, Figure
from pycore.running.last_value import MOST_NUMBERS
from pycore.running.protocol import Numbers

BINS = 30
FAR = 10
"""A value so many interquartile ranges beyond a quartile would squeeze the rest into one bar."""


def summarise(results: Sequence[Numbers]) -> tuple[Figure, str]:
    """Return a histogram of each number that varies, and the same in words."""
    columns: dict[str, list[float]] = {}
    for result in results:
        for name, number in result:
            columns.setdefault(name, []).extend([] if number is None else [float(number)])
    varying = {name: values for name, values in columns.items() if len(set(values)) > 1}
    shown = list((varying or columns).items())[:MOST_NUMBERS]

    across = min(len(shown), 2)
    down = ceil(len(shown) / across)
    figure, sentences = Figure((7, 2.9 * down)), []
    for at, (name, values) in enumerate(shown, 1):
        ax = figure.add_subplot(down, across, at)
        ax.set(xlabel=name, ylabel=pgettext("axis", "repeats"))
        if values:
            sentences += _draw(ax, name, sorted(values))
        if missing := len(results) - len(values):
            left_out = ngettext(
                "{name}: {n:,} repeat gave no finite number and is left out.",
                "{name}: {n:,} repeats gave no finite number and are left out.",
                missing,
                name=name,
            )
            sentences.append(left_out)
    return figure, " ".join(sentences)


def _draw(ax: Axes, name: str, values: list[float]) -> list[str]:
    """Draw a histogram of sorted values, and return sentences about them."""
    n = len(values)
    mean = fsum(x / n for x in values)
    sd = hypot(*(x - mean for x in values)) / sqrt(n - 1) if values[0] < values[-1] else 0.0
    # The mean gets as many decimal places as the sd, however large it is.
    digits = 3 + max(0, floor(log10(abs(mean))) - floor(log10(sd))) if mean and sd else 6
    moments = {"mean": f"{mean:.{min(digits, 15)}g}", "sd": f"{sd:.3g}"}
    ax.set_title(gettext("mean {mean}, sd {sd}", **moments))
    sentences = [gettext("{name}: mean {mean}, sd {sd}.", name=name, **moments)]

    lower, upper = values[n // 4], values[3 * n // 4]
    reach = FAR * (upper - lower)
    near = [x for x in values if lower - reach <= x <= upper + reach] if reach else values
    if len(near) < n:
        far_out = ngettext(
            "{n:,} value is far out, and is counted but not drawn.",
            "{n:,} values are far out, and are counted but not drawn.",
            n - len(near),
        )
        sentences.append(far_out)
    ax.hist(near, bins=bin_edges(near), alpha=0.7)
    if near[0] <= mean <= near[-1]:
        ax.axvline(mean, color="C1")
    return sentences


def bin_edges(values: list[float]) -> list[float]:
    """Return edges for sorted values. On a grid, as counts are, each bin gets as many places."""
    span = values[-1] - values[0]
    noise = 1e-12 * max(abs(values[0]), abs(values[-1]))
    gaps = [b - a for a, b in pairwise(values) if b - a > noise]
    if not gaps:
        half = max(0.5, abs(values[0]) / 100)
        return [values[0] - half, values[0] + half]
    if len(gaps) < len(values) / 2 and span < 1000 * (gap := min(gaps)):
        places = round(span / gap) + 1
        each = ceil(places / BINS)
        return [values[0] + gap * (i * each - 0.5) for i in range(ceil(places / each) + 1)]
    return [*(values[0] + span * i / BINS for i in range(BINS)), values[-1]]
