"""The arithmetic of a histogram, with NumPy's conventions."""

from __future__ import annotations

from array import array
from bisect import bisect_left, bisect_right
from itertools import pairwise
from math import ceil, fsum, isfinite, log2, pi, sqrt
from typing import Any

from pycore.plotting.columns import Column, column, is_scalar, number, ordered
from pycore.plotting.styles import one_of

MAX_BINS = 100_000


def bin_edges(data: Column, bins: Any, limits: Any) -> Column:
    """The edges for ordered data. bins is their number, a rule's name or the edges themselves."""
    if not is_scalar(bins):
        edges = column(bins, "bins")
        increasing = all(a < b for a, b in pairwise(edges))
        if len(edges) < 2 or not increasing or not isfinite(edges[-1] - edges[0]):
            raise ValueError("bins must hold two or more finite edges, in increasing order")
        return edges
    if limits is None:
        limits = (data[0], data[-1]) if data else (0, 1)
    low, high = (number(end, "an end of range") for end in limits)
    if low > high:
        raise ValueError(f"range must run upwards, not from {low:g} to {high:g}")
    if low == high:
        low, high = low - 0.5, high + 0.5
    if isinstance(bins, str):
        width = _width(data[bisect_left(data, low) : bisect_right(data, high)], bins)
        bins = ceil((high - low) / width) if width else 1
    if not hasattr(bins, "__index__") or not 1 <= bins <= MAX_BINS:
        raise ValueError(f"bins must be a whole number from 1 to {MAX_BINS:,}, not {bins!r}")
    step = (high - low) / int(bins)
    edges = array("d", [low + i * step for i in range(bins)] + [high])
    if not all(a < b for a, b in pairwise(edges)):
        raise ValueError(f"the range from {low!r} to {high!r} cannot be cut into {bins} bins")
    return edges


def _width(data: Column, rule: str) -> float:
    one_of(rule, "bins", ("auto", "sturges", "fd", "sqrt", "rice", "scott"))
    if not data:
        return 0
    n, spread = len(data), data[-1] - data[0]
    if rule == "scott":
        mean = fsum(data) / n
        return float((24 * sqrt(pi) / n) ** (1 / 3) * sqrt(fsum((v - mean) ** 2 for v in data) / n))
    widths = {
        "sturges": spread / (log2(n) + 1),
        "fd": 2 * (_quantile(data, 0.75) - _quantile(data, 0.25)) * n ** (-1 / 3),
        "sqrt": spread / sqrt(n),
        "rice": spread / (2 * n ** (1 / 3)),
    }
    widths["auto"] = min(max(widths["fd"], widths["sqrt"] / 2), widths["sturges"])
    return float(widths[rule])


def _quantile(data: Column, p: float) -> float:
    whole, part = divmod(p * (len(data) - 1), 1)
    i = int(whole)
    return data[i] + part * (data[i + 1] - data[i]) if part else data[i]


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
