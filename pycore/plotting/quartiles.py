"""The arithmetic of a box plot, with matplotlib's conventions."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from math import fsum, nan, sqrt
from typing import Any, NamedTuple

from pycore.language import gettext
from pycore.plotting.columns import Column, column, is_scalar, number


class BoxStatistics(NamedTuple):
    """What a box shows of one sample. `notch` is half of a rough 95% interval for the median."""

    n: int
    outliers: Column
    low: float = nan
    q1: float = nan
    median: float = nan
    q3: float = nan
    high: float = nan
    mean: float = nan
    notch: float = nan


def percentile(data: Column, percent: float) -> float:
    """A percentile of ordered data, interpolated between the two nearest values."""
    index, fraction = divmod((len(data) - 1) * percent / 100, 1)
    below = data[int(index)]
    return below + fraction * (data[int(index) + 1] - below) if fraction else below


def box_statistics(data: Column, whis: Any) -> BoxStatistics:
    """The statistics of a box, from ordered data.

    Each whisker ends at the furthest value within `whis` times the box's length of the box, or
    within the pair of percentiles that `whis` gives.
    """
    if not data:
        return BoxStatistics(0, data)
    q1, median, q3 = (percentile(data, percent) for percent in (25, 50, 75))
    if is_scalar(whis):
        reach = number(whis, "whis", gap=True)
        if not reach >= 0:
            raise ValueError(gettext("whis must be 0 or more, not {whis!r}", whis=whis))
        least, most = q1 - reach * (q3 - q1), q3 + reach * (q3 - q1)
    else:
        ends = column(whis, "whis")
        if len(ends) != 2 or not 0 <= ends[0] <= ends[1] <= 100:
            raise ValueError(
                gettext(
                    "whis must be a number or two percentiles, as (5, 95), not {whis!r}", whis=whis
                )
            )
        least, most = (percentile(data, percent) for percent in ends)
    low = min(data[bisect_left(data, least)], q1)
    high = max(data[bisect_right(data, most) - 1], q3)
    outliers = data[: bisect_left(data, low)] + data[bisect_right(data, high) :]
    n = len(data)
    return BoxStatistics(
        n, outliers, low, q1, median, q3, high, fsum(data) / n, 1.57 * (q3 - q1) / sqrt(n)
    )
