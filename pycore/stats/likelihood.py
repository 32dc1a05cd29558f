"""Maximum likelihood: choose the parameters that make the data most probable."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from math import fsum, inf, isnan, log, nan, sqrt
from typing import Any

from pycore.language import N_, gettext, grouped, ngettext

from .distributions import bernoulli, expon, norm, poisson
from .fitting import boundaries, exact_intervals
from .numerics.linalg import Vector, mean_and_sd
from .numerics.special import LOG_ROOT_2PI
from .support import checks, fitted
from .support.checks import Data, Seed, StatsError, show
from .support.fitted import Fitted, aic, bic
from .support.summary import Result, named_values

__all__ = [
    "Estimate",
    "GridSearch",
    "aic",
    "bic",
    "fit_bernoulli",
    "fit_exponential",
    "fit_normal",
    "fit_poisson",
    "grid_search",
    "maximise",
]

MOST_PARAMETERS = 50


def best_on_grid(loglik: Callable[[Any], float], grid: Sequence[Any]) -> tuple[Any, list[float]]:
    """Grid search: the point with the highest log-likelihood, and the value at every point.

    >>> best_on_grid(lambda mean: -((mean - 2) ** 2), [1, 2, 3])
    (2, [-1, 0, -1])
    """
    logliks = [loglik(point) for point in grid]
    return grid[logliks.index(max(logliks))], logliks


def gradient_ascent(
    loglik: Callable[[float], float], start: float, rate: float, steps: int
) -> float:
    """Move one parameter in proportion to the slope of the log-likelihood, again and again.

    It needs a learning rate that suits the problem. `maximise` needs none, because it uses the
    simplex method and then Newton's, in the module `numerics.optimise`.

    >>> from math import log
    >>> round(gradient_ascent(lambda p: 7 * log(p) + 3 * log(1 - p), 0.5, 0.01, 50), 6)
    0.7
    """
    x, h = start, 1e-6
    for _ in range(steps):
        slope = (loglik(x + h) - loglik(x - h)) / (2 * h)
        x += rate * slope
    return x


PLAIN = (best_on_grid, gradient_ascent)


@dataclass(frozen=True, repr=False)
class GridSearch(Result):
    """The best point of a grid, and the log-likelihood at every point.

    >>> search = grid_search(lambda mean: -((mean - 2) ** 2), [1, 2, 3])
    >>> search.estimate, search.logliks
    (2, (-1.0, 0.0, -1.0))
    """

    estimate: Any
    loglik: float
    grid: tuple[Any, ...]
    logliks: tuple[float, ...]

    def summary(self) -> str:
        found = named_values(
            {gettext("estimate"): self.estimate, gettext("log-likelihood"): self.loglik}
        )
        return ngettext(
            "Best of {n:,} grid point: {result}",
            "Best of {n:,} grid points: {result}",
            len(self.grid),
            result=found,
        )


@dataclass(frozen=True, repr=False)
class Estimate(Fitted):
    """The likeliest value of each parameter, with its standard error.

    A standard error comes from the curvature at the peak. At an edge or a corner there is no
    such curvature, and it is NaN.

    >>> fit = fit_normal([4, 7, 13, 16])
    >>> fit["mean"], fit.names
    (10.0, ('mean', 'sd'))
    """

    names: tuple[str, ...]
    estimates: tuple[float, ...]
    std_errors: tuple[float, ...]
    loglik: float
    n: int | None
    _intervals: Callable[[float], Sequence[tuple[float, float]]] = field(compare=False)
    _distribution: Any = field(default=None, compare=False)  # Of one case, where it is known.

    def __getitem__(self, name: str) -> float:
        if name not in self.names:
            raise StatsError(
                gettext(
                    "No parameter is called {name!r}. Use one of {choices}.",
                    name=name,
                    choices=self.names,
                )
            )
        return self.estimates[self.names.index(name)]

    @property
    def estimate(self) -> float:
        """The estimate, where there is one parameter."""
        return self._only(self.estimates, "estimates")

    @property
    def std_error(self) -> float:
        """The standard error, where there is one parameter."""
        return self._only(self.std_errors, "std_errors")

    def intervals(self, confidence: float = 0.95) -> tuple[tuple[float, float], ...]:
        """An interval for each parameter: exact, or from `maximise`, by profile likelihood.

        >>> [round(end, 3) for end in fit_bernoulli([1] * 9 + [0]).intervals()[0]]
        [0.555, 0.997]
        """
        return tuple(self._intervals(checks.confidence(confidence)))

    def summary(self) -> str:
        title = gettext("Maximum likelihood") + (f", n = {grouped(self.n)}" if self.n else "")
        on_boundary = any(map(isnan, self.std_errors))
        note = (
            gettext("A peak at an edge or a corner has no standard error.") if on_boundary else ""
        )
        return fitted.estimates_table(
            title, self.names, self.estimates, self.std_errors, self._scores(), note
        )

    def _parameter_count(self) -> float:
        return len(self.names)

    def _simulate(self, seed: Seed) -> Any:
        if self._distribution is None:
            raise StatsError(
                gettext(
                    "This fit does not say how its data arose: it is censored, or has only a "
                    "log-likelihood. Draw from a distribution with its .estimates, using .rvs."
                )
            )
        return self._distribution().rvs(self.n, seed=checks.generator(seed))

    def _only(self, values: tuple[float, ...], plural: str) -> float:
        if len(values) > 1:
            raise StatsError(
                gettext(
                    "There are several parameters, {choices}. Use .{plural}.",
                    choices=self.names,
                    plural=plural,
                )
            )
        return values[0]


def grid_search(
    loglik: Callable[[Any], float], grid: Data, *, discrete: bool = False
) -> GridSearch:
    """The point of the grid with the highest log-likelihood. A log of 0 counts as impossible.

    It is an error if the peak lies beyond an end of the grid. With discrete=True, or with five
    points or fewer, the points are the only possible values.

    >>> from math import log
    >>> grid_search(lambda p: 7 * log(p) + 3 * log(1 - p), [i / 100 for i in range(101)])
    Best of 101 grid points: estimate 0.7, log-likelihood -6.10864
    """
    points = tuple(checks.items(grid, "grid"))
    best, logliks = best_on_grid(lambda point: checks.log_value(loglik, point), points)
    checks.check_finite(loglik, "loglik", N_("Use a grid on which the data is possible."), best)
    if are_numbers(points):
        boundaries.check_grid(loglik, points, logliks)
    if not discrete:
        check_ends(loglik, points, best)
    return GridSearch(best, max(logliks), points, tuple(logliks))


def maximise(
    loglik: Callable[..., float], start: Any, *, bounds: Any = None, n: int | None = None
) -> Estimate:
    """The peak of any log-likelihood, found by climbing from `start`.

    `start` is a number or a list, for loglik(*parameters), or a dict, for loglik(**parameters).
    `bounds` holds (low, high) pairs in the same form, with None for no limit. `n`, the size of
    the data, gives BIC, and widens the intervals to suit a small sample. It is an error if there
    is no peak, or if underflow in `loglik` hides it. It looks along each axis for a higher peak,
    but may miss a distant one.

    >>> from math import log
    >>> maximise(lambda p: 7 * log(p) + 3 * log(1 - p), 0.5, bounds=(0, 1))
    Maximum likelihood
       estimate  std error
    p       0.7   0.144914
    log-likelihood -6.10864, AIC 14.2173
    """
    from .fitting import profile
    from .numerics.optimise import Search

    named = isinstance(start, Mapping)
    values = list(start.values()) if named else start
    point = checks.numbers(values if checks.is_many(values) else [values], "start")
    checks.whole(len(point), gettext("The number of parameters"), 1, MOST_PARAMETERS)
    names = tuple(start) if named else names_of(loglik, len(point))
    limits = read_bounds(bounds, names, point)
    n = None if n is None else checks.whole(n, "n", 1)

    def function(*x: float) -> float:
        return loglik(**dict(zip(names, x, strict=True))) if named else loglik(*x)

    checks.check_finite(function, "loglik", N_("Start where the data is possible."), *point)
    search = Search(lambda x: function(*x), point, limits, names)
    errors = tuple(profile.find_peak(search))
    intervals = partial(profile.intervals, search, errors, n)
    return Estimate(names, tuple(search.x), errors, search.best, n, intervals)


def fit_bernoulli(outcomes: Data) -> Estimate:
    """The likeliest success rate p for outcomes of 0 and 1: the share of ones.

    >>> fit_bernoulli([1, 1, 0, 1, 1, 0, 1, 0, 1, 1]).estimate
    0.7
    """
    values = checks.counts(outcomes, "outcomes", most=1)
    n, ones = len(values), sum(values)
    p = ones / n
    loglik = fsum(count * log(count / n) for count in (ones, n - ones) if count)
    intervals = partial(exact_intervals.binomial, ones, n)
    return Estimate(
        ("p",), (p,), (sqrt(p * (1 - p) / n) or nan,), loglik, n, intervals, partial(bernoulli, p)
    )


def fit_poisson(counts: Data) -> Estimate:
    """The likeliest Poisson rate for some counts: their mean.

    >>> fit_poisson([0] * 109 + [1] * 65 + [2] * 22 + [3] * 3 + [4]).estimate
    0.61
    """
    values = checks.counts(counts, "counts")
    n, total = len(values), fsum(values)
    rate = total / n
    model = poisson(rate)
    loglik = fsum(times * model.logpmf(count) for count, times in Counter(values).items())
    intervals = partial(exact_intervals.poisson, total, n)
    return Estimate(
        ("rate",), (rate,), (sqrt(rate / n) or nan,), loglik, n, intervals, partial(poisson, rate)
    )


def fit_normal(data: Data) -> Estimate:
    """The likeliest mean and sd of a normal. The sd divides by n, not by n - 1.

    >>> fit_normal([2, 4, 4, 4, 5, 5, 7, 9])
    Maximum likelihood, n = 8
          estimate  std error
    mean         5   0.707107
    sd           2        0.5
    log-likelihood -16.8967, AIC 37.7934, BIC 37.9523
    """
    values = checks.numbers(data, "data", 2)
    n, (mean, sd) = len(values), mean_and_sd(values)
    if sd == 0:
        raise StatsError(
            gettext(
                "Every value is {mean}, so no sd is likeliest. Give data that varies.", mean=mean
            )
        )
    loglik = -n * (log(sd) + LOG_ROOT_2PI + 0.5)
    errors = sd / sqrt(n), sd / sqrt(2 * n)
    intervals = partial(exact_intervals.normal, mean, sd, n)
    return Estimate(
        ("mean", "sd"), (mean, sd), errors, loglik, n, intervals, partial(norm, mean, sd)
    )


def fit_exponential(times: Data, *, censored: Data = ()) -> Estimate:
    """The likeliest rate of failure: the number of failures over the total time on test.

    `times` are the lifetimes that ended. `censored` are the ages of those still running.

    >>> fit_exponential([200, 500, 300], censored=[1000, 1000]).estimate
    0.001
    """
    ended, running = checks.numbers(times, "times", 0), checks.numbers(censored, "censored", 0)
    for name, values in ("times", ended), ("censored", running):
        checks.non_negative(min(values, default=0), f"min({name})")
    if not (total := fsum(ended + running)):
        raise StatsError(
            gettext("times is {ended}, so no time has passed. Give one above 0.", ended=show(ended))
        )
    failures, n = len(ended), len(ended) + len(running)
    rate = failures / total
    loglik = failures * (log(rate) - 1) if failures else 0.0
    # With censoring the number of failures is itself random, like a Poisson count.
    method = exact_intervals.poisson if running else exact_intervals.exponential
    intervals = partial(method, failures, total)
    error, model = sqrt(failures) / total or nan, None if running else partial(expon, 0, total / n)
    return Estimate(("rate",), (rate,), (error,), loglik, n, intervals, model)


def are_numbers(values: Data) -> bool:
    """Whether all the values are ints or floats."""
    return all(isinstance(value, int | float) for value in values)


def check_ends(loglik: Callable[[Any], float], points: Sequence[Any], best: Any) -> None:
    """Check that a grid of numbers, or of tuples or lists of them, holds the peak."""
    if are_numbers(points):
        boundaries.check_ends(loglik, points, best)
    elif all(type(point) in (tuple, list) and len(point) == len(best) for point in points):
        for i, axis in enumerate(zip(*points, strict=True)):
            if are_numbers(axis):
                curve = boundaries.along_axis(lambda point: loglik(type(best)(point)), best, i)
                boundaries.check_ends(curve, axis, best[i])


def names_of(function: Callable[..., float], count: int) -> tuple[str, ...]:
    """What a function calls its first parameters."""
    from inspect import signature

    parameters = signature(function).parameters.values()
    names = [p.name for p in parameters if p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD)]
    if len(names) < count and not any(p.kind == p.VAR_POSITIONAL for p in parameters):
        raise StatsError(
            ngettext(
                "start has {n} value, but loglik takes only {names}. Give it one argument for "
                "each, as in def loglik(mean, sd).",
                "start has {n} values, but loglik takes only {names}. Give it one argument for "
                "each, as in def loglik(mean, sd).",
                count,
                names=names,
            )
        )
    return (*names[:count], *(f"parameter {i}" for i in range(len(names), count)))


def read_bounds(bounds: Any, names: tuple[str, ...], start: Vector) -> list[tuple[float, float]]:
    """A (low, high) pair for each parameter, with its start between them."""
    if bounds is None or isinstance(bounds, Mapping):
        if unknown := [name for name in bounds or () if name not in names]:
            raise StatsError(
                gettext(
                    "bounds names {unknown}. Use only the parameters {names}.",
                    unknown=unknown,
                    names=names,
                )
            )
        pairs = [(bounds or {}).get(name) for name in names]
    else:
        pairs = checks.items(bounds, "bounds")
        if len(names) == 1 and len(pairs) == 2:
            pairs = [pairs]
        checks.same_length(pairs, names, "bounds", "start")
    limits = []
    for name, x, pair in zip(names, start, pairs, strict=True):
        pair = (None, None) if pair is None else pair
        if not checks.is_many(pair) or len(pair) != 2:
            raise StatsError(
                gettext(
                    "The bounds of {name} are {pair}. Give a pair, (low, high).",
                    name=name,
                    pair=show(pair),
                )
            )
        low, high = (
            checks.number(
                default if end is None else end,
                gettext("A bound of {name}", name=name),
                infinite=True,
            )
            for end, default in zip(pair, (-inf, inf), strict=True)
        )
        if not low <= x <= high or low == high:
            raise StatsError(
                gettext(
                    "{name} starts at {x}, with bounds {pair}. Start it between them.",
                    name=name,
                    x=x,
                    pair=pair,
                )
            )
        limits.append((low, high))
    return limits
