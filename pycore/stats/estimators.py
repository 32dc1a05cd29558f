"""Judge a rule for estimating by trying it on many simulated data sets whose truth is known."""

from collections.abc import Callable, Mapping
from copy import copy
from dataclasses import dataclass
from math import sqrt
from random import Random
from types import MappingProxyType
from typing import Any

from pycore.language import gettext, ngettext

from .numerics.linalg import mean_and_sd
from .support import checks
from .support.checks import Seed, StatsError
from .support.summary import Result, cell, table

__all__ = ["Assessment", "Comparison", "assess", "compare"]

Estimator = Callable[[Any], float]

MOST_TRIALS = 10_000_000


def simulate_estimates(
    estimators: Mapping[str, Estimator], sample: Callable[[Random], Any], trials: int, rng: Random
) -> dict[str, list[float]]:
    """The sampling distribution of each estimator: its value on each of many new data sets.

    >>> from random import Random
    >>> def sample(rng):
    ...     return [rng.random() for _ in range(9)]
    >>> estimates = simulate_estimates({"max": max}, sample, 2000, Random(1))
    >>> round(bias_and_variance(estimates["max"], truth=1).bias, 2)
    -0.1
    """
    estimates: dict[str, list[float]] = {name: [] for name in estimators}
    for _ in range(trials):
        data = sample(rng)
        for name, estimator in estimators.items():
            estimates[name].append(estimator(copy(data)))  # A copy, in case one of them sorts it.
    return estimates


def bias_and_variance(estimates: list[float], truth: float) -> "Assessment":
    """The bias, the variance and the mean squared error, from simulated estimates."""
    mean, sd = mean_and_sd(estimates)
    variance, variance_sd = mean_and_sd([(x - mean) ** 2 for x in estimates])
    mse, mse_sd = mean_and_sd([(x - truth) ** 2 for x in estimates])
    # Each of them is an average over the trials, so each has the standard error of an average.
    root = sqrt(len(estimates) - 1)
    errors = sd / root, variance_sd / root, mse_sd / root
    return Assessment(truth, mean, mean - truth, variance, mse, *errors, tuple(estimates))


PLAIN = (simulate_estimates, bias_and_variance)


@dataclass(frozen=True, repr=False)
class Assessment(Result):
    """How an estimator fared: mse = bias² + variance.

    Each `_error` is a Monte Carlo standard error: how far the figure may be from the one that
    endless trials would give.

    >>> report = assess(max, lambda rng: [rng.random() for _ in range(9)], truth=1, seed=1)
    >>> round(report.bias, 2), abs(report.bias + 0.1) < 3 * report.bias_error
    (-0.1, True)
    """

    truth: float
    mean: float
    bias: float
    variance: float
    mse: float
    bias_error: float
    variance_error: float
    mse_error: float
    estimates: tuple[float, ...]

    def summary(self) -> str:
        rows = [
            (gettext("bias"), self.bias, self.bias_error),
            (gettext("variance"), self.variance, self.variance_error),
            (gettext("MSE"), self.mse, self.mse_error),
        ]
        title = ngettext(
            "{n:,} trial: truth {truth}, mean {mean}",
            "{n:,} trials: truth {truth}, mean {mean}",
            len(self.estimates),
            truth=cell(self.truth),
            mean=cell(self.mean),
        )
        return table(title, ("", gettext("value"), gettext("Monte Carlo error")), rows)


@dataclass(frozen=True, repr=False)
class Comparison(Result):
    """The Assessment of each estimator, by name.

    >>> result = compare({"max": max, "min": min}, lambda rng: [rng.random(), 0.5], 1, seed=1)
    >>> result.best, result["min"].bias < result["max"].bias
    ('max', True)
    """

    assessments: Mapping[str, Assessment]

    def __getitem__(self, name: str) -> Assessment:
        if name not in self.assessments:
            raise StatsError(
                gettext(
                    "No estimator is called {name!r}. Use one of {choices}.",
                    name=name,
                    choices=[*self.assessments],
                )
            )
        return self.assessments[name]

    @property
    def best(self) -> str:
        """The name of the estimator with the lowest mean squared error."""
        return min(self.assessments, key=lambda name: self[name].mse)

    def summary(self) -> str:
        rows = [
            (name, a.bias, a.variance, a.mse, a.mse_error) for name, a in self.assessments.items()
        ]
        title = ngettext(
            "{n:,} trial: the lowest MSE is that of {name}",
            "{n:,} trials: the lowest MSE is that of {name}",
            len(self[self.best].estimates),
            name=self.best,
        )
        return table(
            title,
            ("", gettext("bias"), gettext("variance"), gettext("MSE"), gettext("error of MSE")),
            rows,
        )


def assess(
    estimator: Estimator,
    sample: Callable[[Random], Any],
    truth: float,
    *,
    trials: int = 10_000,
    seed: Seed = None,
) -> Assessment:
    """The bias, variance and mean squared error of an estimator, by simulation.

    sample(rng) makes one data set from a random.Random, and estimator(data) gives a number.

    >>> def flips(rng):
    ...     return [rng.random() < 0.7 for _ in range(10)]
    >>> assess(lambda data: sum(data) / 10, flips, truth=0.7, trials=2000, seed=1)
    2,000 trials: truth 0.7, mean 0.7012
                  value  Monte Carlo error
    bias         0.0012         0.00321395
    variance  0.0206486        0.000605591
    MSE         0.02065        0.000604004
    """
    return compare({"estimator": estimator}, sample, truth, trials=trials, seed=seed)["estimator"]


def compare(
    estimators: Mapping[str, Estimator],
    sample: Callable[[Random], Any],
    truth: float,
    *,
    trials: int = 10_000,
    seed: Seed = None,
) -> Comparison:
    """Assess several estimators on the same data sets, so that luck favours none of them.

    >>> rules = {"share": lambda k: k / 10, "add one": lambda k: (k + 1) / 12}
    >>> compare(rules, lambda rng: binom.rvs(10, 0.7, seed=rng), 0.7, trials=2000, seed=1)
    2,000 trials: the lowest MSE is that of add one
                   bias   variance        MSE  error of MSE
    share        0.0012  0.0206486    0.02065   0.000604004
    add one  -0.0323333  0.0143393  0.0153847   0.000487569
    """
    if not isinstance(estimators, Mapping) or not estimators:
        raise StatsError(
            gettext(
                "estimators is {estimators}. Give {{name: function}}.",
                estimators=checks.show(estimators),
            )
        )
    truth, rng = checks.number(truth, "truth"), checks.generator(seed)
    trials = checks.whole(trials, "trials", 2, MOST_TRIALS)
    results = simulate_estimates(estimators, sample, trials, rng)
    reports = {
        name: bias_and_variance(
            checks.numbers(values, gettext("The result of {name} in trials", name=name)), truth
        )
        for name, values in results.items()
    }
    return Comparison(MappingProxyType(reports))
