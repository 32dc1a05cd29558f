"""Confidence intervals that hold at any sample size, with equal tails.

A count moves in whole steps, so its interval covers the truth at least as often as it claims.
"""

from math import sqrt

from ..distributions import beta, chi2, gamma, t

Intervals = list[tuple[float, float]]


def binomial(successes: float, trials: int, confidence: float) -> Intervals:
    """The Clopper-Pearson interval for a success rate."""
    tail, failures = (1 - confidence) / 2, trials - successes
    low = beta(successes, failures + 1).ppf(tail) if successes else 0.0
    high = beta(successes + 1, failures).isf(tail) if failures else 1.0
    return [(low, high)]


def poisson(events: float, exposure: float, confidence: float) -> Intervals:
    """Garwood's interval for a rate, from the number of events in a given time."""
    tail = (1 - confidence) / 2
    low = gamma(events).ppf(tail) if events else 0.0
    return [(low / exposure, gamma(events + 1).isf(tail) / exposure)]


def exponential(events: float, exposure: float, confidence: float) -> Intervals:
    """The interval for a rate, from the time taken by a given number of events."""
    low, high = gamma(events).interval(confidence)
    return [(low / exposure, high / exposure)]


def normal(mean: float, sd: float, n: int, confidence: float) -> Intervals:
    """Student's interval for a mean, and the chi-squared one for an sd that divides by n."""
    low, high = chi2(n - 1).interval(confidence)
    return [
        t(n - 1, mean, sd / sqrt(n - 1)).interval(confidence),
        (sd * sqrt(n / high), sd * sqrt(n / low)),
    ]
