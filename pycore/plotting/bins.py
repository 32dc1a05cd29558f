"""The arithmetic of a histogram, with NumPy's conventions."""

from __future__ import annotations

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from itertools import pairwise
from math import ceil, fsum, isfinite, log2, pi, sqrt
from typing import Any

from pycore.language import gettext
from pycore.plotting.columns import Column, column, is_scalar, number, ordered
from pycore.plotting.quartiles import percentile
from pycore.plotting.styles import one_of

MAX_BINS = 100_000


def bin_edges(data: Column, bins: Any, limits: Any, integers: bool) -> Column:
    """The edges for ordered data. bins is their number, a rule's name or the edges themselves.

    No rule gives a width below 1 for data that came as integers.
    """
    if not is_scalar(bins):
        edges = column(bins, "bins")
        increasing = all(a < b for a, b in pairwise(edges))
        if len(edges) < 2 or not increasing or not isfinite(edges[-1] - edges[0]):
            raise ValueError(
                gettext("bins must hold two or more finite edges, in increasing order")
            )
        return edges
    if limits is None:
        limits = (data[0], data[-1]) if data else (0, 1)
    low, high = (number(end, "range") for end in limits)
    if low > high:
        raise ValueError(
            gettext("range must run upwards, not from {low:g} to {high:g}", low=low, high=high)
        )
    if low == high:
        low, high = low - 0.5, high + 0.5
    if isinstance(bins, str):
        rule = _RULES[one_of(bins, "bins", _RULES)]
        within = data[bisect_left(data, low) : bisect_right(data, high)]
        width = rule(within) if within and within[0] < within[-1] else 0
        bins = ceil((high - low) / (max(width, 1) if integers else width)) if width else 1
    if not hasattr(bins, "__index__") or not 1 <= bins <= MAX_BINS:
        raise ValueError(
            gettext(
                "bins must be a whole number from 1 to {limit:,}, not {bins!r}",
                limit=MAX_BINS,
                bins=bins,
            )
        )
    step = (high - low) / int(bins)
    edges = array("d", [low + i * step for i in range(bins)] + [high])
    if not all(a < b for a, b in pairwise(edges)):
        raise ValueError(
            gettext(
                "the range from {low!r} to {high!r} cannot be cut into {bins} bins",
                low=low,
                high=high,
                bins=bins,
            )
        )
    return edges


def _range(data: Column) -> float:
    return data[-1] - data[0]


def _moment(data: Column, power: int) -> float:
    mean = fsum(data) / len(data)
    return fsum((value - mean) ** power for value in data) / len(data)


def _doane(data: Column) -> float:
    if (n := len(data)) <= 2:
        return 0
    skewness = _moment(data, 3) / _moment(data, 2) ** 1.5
    standard_error = sqrt(6 * (n - 2) / ((n + 1) * (n + 3)))
    return _range(data) / (1 + log2(n) + log2(1 + abs(skewness) / standard_error))


def _auto(data: Column) -> float:
    return min(max(_RULES["fd"](data), _RULES["sqrt"](data) / 2), _RULES["sturges"](data))


# The width of a bin by each of NumPy's rules, for ordered values that are not all alike.
_RULES: dict[str, Callable[[Column], float]] = {
    "auto": _auto,
    "doane": _doane,
    "fd": lambda x: 2 * (percentile(x, 75) - percentile(x, 25)) * len(x) ** (-1 / 3),
    "rice": lambda x: _range(x) / (2 * len(x) ** (1 / 3)),
    "scott": lambda x: (24 * sqrt(pi) / len(x)) ** (1 / 3) * sqrt(_moment(x, 2)),
    "sqrt": lambda x: _range(x) / sqrt(len(x)),
    "sturges": lambda x: _range(x) / (log2(len(x)) + 1),
}


def bin_counts(values: Column, edges: Column, weights: Column | None) -> list[float]:
    """How much falls in each bin. A bin holds its left edge, and the last its right edge too."""
    if weights is None:
        data = ordered(values)
        cuts = [bisect_left(data, edge) for edge in edges[:-1]] + [bisect_right(data, edges[-1])]
        return [float(b - a) for a, b in pairwise(cuts)]
    totals = [0.0] * (len(edges) - 1)
    for value, weight in zip(values, weights, strict=True):
        if edges[0] <= value <= edges[-1]:
            totals[min(bisect_right(edges, value), len(totals)) - 1] += weight
    return totals
