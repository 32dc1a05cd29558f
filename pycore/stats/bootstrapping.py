"""The bootstrap: how much a statistic varies, judged by resampling the data itself.

The sample stands in for the population. Drawing from it with replacement imitates taking a new
sample, and the spread of the statistic over such resamples estimates its standard error.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from math import fsum, sqrt
from random import Random
from typing import Any

from pycore.language import gettext, ngettext

from .numerics.linalg import Vector, mean_and_sd
from .numerics.special import normal_cdf, normal_quantile
from .support import checks
from .support.checks import Seed, StatsError, show
from .support.frame import as_columns, column_of, count_rows, take, values_of
from .support.summary import Result, table


def replicate(
    groups: Sequence[Sequence[Any]],
    statistic: Callable[[list[Any]], Any],
    repeats: int,
    rng: Random,
) -> list[Any]:
    """The statistic of each of many resamples. Each group keeps its size; often there is one.

    >>> from random import Random
    >>> replicate([[1, 2, 6]], sum, 5, Random(1))
    [13, 5, 9, 9, 9]
    """
    replicates = []
    for _ in range(repeats):
        resample = []
        for group in groups:
            resample += rng.choices(group, k=len(group))
        replicates.append(statistic(resample))
    return replicates


def quantile(ordered: Vector, share: float) -> float:
    """The value with this share of the others below it. Between two values it interpolates."""
    position = share * (len(ordered) - 1)
    below = min(int(position), len(ordered) - 2)
    return ordered[below] + (position - below) * (ordered[below + 1] - ordered[below])


# The same for tables and for several statistics at once, with better intervals.

MOST_REPEATS = 1_000_000
MOST_JACKKNIFE_FITS = 400  # With more rows than this, the jackknife leaves out several at a time.
METHODS = "bca", "percentile", "basic"


@dataclass(frozen=True, repr=False)
class Bootstrap(Result):
    """A statistic, and its `replicates` on resamples. For several statistics, each is a tuple.

    >>> from statistics import mean
    >>> result = bootstrap([2, 4, 4, 5, 7, 9, 12, 21], mean, seed=1)
    >>> round(result.std_error, 1), [round(end, 1) for end in result.interval(method="percentile")]
    (2.0, [4.5, 12.1])
    """

    estimate: Any
    replicates: tuple[Any, ...]
    _jackknife: Callable[[], list[list[Any]]] = field(compare=False)

    @property
    def std_error(self) -> Any:
        """The standard deviation of the replicates."""
        n = len(self.replicates)
        return self._each([mean_and_sd(x)[1] * sqrt(n / (n - 1)) for x in self._ordered])

    @property
    def bias(self) -> Any:
        """The mean of the replicates, less the estimate."""
        pairs = zip(self._ordered, self._estimates, strict=True)
        return self._each([mean_and_sd(x)[0] - estimate for x, estimate in pairs])

    def interval(self, confidence: float = 0.95, *, method: str = "bca") -> Any:
        """A confidence interval.

        "percentile" is the middle of the replicates, and "basic" is its reflection about the
        estimate. "bca" moves the percentiles to correct for bias and skewness.
        """
        tail = (1 - checks.confidence(confidence)) / 2
        checks.one_of(method, "method", METHODS)
        return self._each([self._interval(j, tail, method) for j in range(len(self._estimates))])

    def summary(self) -> str:
        several, notes = isinstance(self.estimate, tuple), set()
        errors, biases = (x if several else (x,) for x in (self.std_error, self.bias))
        rows = []
        for j, estimate in enumerate(self._estimates):
            try:
                ends: object = self._interval(j, 0.025, "bca")
            except StatsError as error:
                ends = gettext("undefined")
                notes.add(str(error))
            rows.append((j if several else "", estimate, errors[j], biases[j], ends))
        header = (
            "",
            gettext("estimate"),
            gettext("std error"),
            gettext("bias"),
            gettext("95% interval (BCa)"),
        )
        title = ngettext(
            "Bootstrap, {n:,} resample", "Bootstrap, {n:,} resamples", len(self.replicates)
        )
        return table(title, header, rows, *sorted(notes))

    @property
    def _estimates(self) -> tuple[float, ...]:
        return self.estimate if isinstance(self.estimate, tuple) else (self.estimate,)

    @cached_property
    def _ordered(self) -> list[list[float]]:
        return list(map(sorted, checks.columns(self.replicates, "replicates")))

    @cached_property
    def _accelerations(self) -> list[float]:
        """A sixth of the skewness of each statistic, as the jackknife estimates it."""
        influences: list[list[float]] = [[] for _ in self._estimates]
        for values in self._jackknife():
            for influence, column in zip(influences, checks.columns(values, "values"), strict=True):
                mean, count = mean_and_sd(column)[0], len(column)
                influence += [(mean - x) * (count - 1) / count for x in column]
        sizes = [sqrt(fsum(x * x for x in influence)) for influence in influences]
        pairs = zip(influences, sizes, strict=True)
        return [fsum((x / size) ** 3 for x in each) / 6 if size else 0.0 for each, size in pairs]

    def _each(self, values: list[Any]) -> Any:
        return tuple(values) if isinstance(self.estimate, tuple) else values[0]

    def _interval(self, j: int, tail: float, method: str) -> tuple[float, float]:
        ordered, estimate, shares = self._ordered[j], self._estimates[j], [tail, 1 - tail]
        if ordered[0] == ordered[-1]:
            raise StatsError(
                gettext(
                    "Every resample gives {value:g}, so the bootstrap cannot see how the "
                    "statistic varies. Use more data, or a model such as likelihood.fit_bernoulli.",
                    value=ordered[0],
                )
            )
        if tail * (len(ordered) + 1) < 1 - 1e-9:
            raise StatsError(
                ngettext(
                    "{n} resample is too few for that interval. Raise repeats.",
                    "{n} resamples are too few for that interval. Raise repeats.",
                    len(ordered),
                )
            )
        if method == "bca":
            shares = bca_percentiles(shares, ordered, estimate, self._accelerations[j])
        low, high = (quantile(ordered, share) for share in shares)
        return (2 * estimate - high, 2 * estimate - low) if method == "basic" else (low, high)


def bootstrap(
    data: Any,
    statistic: Callable[[Any], Any],
    repeats: int = 2000,
    *,
    strata: Any = None,
    seed: Seed = None,
) -> Bootstrap:
    """The bootstrap of statistic(data), which is a number or a list of them.

    `data` is a list, or a table whose rows are resampled. `strata`, a column's name or a list of
    labels, resamples within each group. The rows must be independent, and the statistic must not
    hang on a few extreme values, as a maximum does.

    >>> from statistics import median
    >>> bootstrap([12, 15, 9, 22, 17, 14, 30, 11, 16, 19], median, seed=1)
    Bootstrap, 2,000 resamples
      estimate  std error    bias  95% interval (BCa)
          15.5    1.84911  0.0225            (12, 19)
    """
    repeats, rng = checks.whole(repeats, "repeats", 2, MOST_REPEATS), checks.generator(seed)
    data, groups = read_groups(data, strata)
    measure = Statistic(statistic)
    estimate = measure(
        take(data, range(sum(map(len, groups)))), gettext("The statistic of the data")
    )
    of_resample = gettext("The statistic of a resample")

    def on_rows(rows: list[int], name: str = of_resample) -> Any:
        return measure(take(data, rows), name)

    if strata is None:
        replicates = replicate(groups, on_rows, repeats, rng)
    else:  # Each row is replaced by one from its own group, so that the groups keep their places.
        places = sorted(range(len(flat := [i for g in groups for i in g])), key=flat.__getitem__)
        replicates = replicate(groups, lambda rows: on_rows(take(rows, places)), repeats, rng)
    left_out = partial(on_rows, name=gettext("The statistic of the data less some rows (for BCa)"))
    return Bootstrap(
        estimate, tuple(replicates), partial(jackknife, groups, left_out, rng.random())
    )


class Statistic:
    """A caller's function, whose results are checked to be finite and all of one shape."""

    def __init__(self, function: Callable[..., Any]) -> None:
        if not callable(function):
            raise StatsError(
                gettext(
                    "statistic is {function}, but must be a function, such as mean.",
                    function=show(function),
                )
            )
        self.function, self.size = function, -1

    def __call__(self, sample: Any, name: str) -> Any:
        try:
            value = self.function(sample)
        except (ValueError, ArithmeticError) as error:
            raise StatsError(gettext("{name} fails: {error}", name=name, error=error)) from error
        value = (
            tuple(checks.numbers(value, name))
            if checks.is_many(value)
            else checks.number(value, name)
        )
        size = len(value) if isinstance(value, tuple) else 0
        if self.size not in (-1, size):
            raise StatsError(
                ngettext(
                    "{name} is {value}, but that of the data has {n} value. If a resample can "
                    "miss a level of a category, give that column as strata.",
                    "{name} is {value}, but that of the data has {n} values. If a resample can "
                    "miss a level of a category, give that column as strata.",
                    self.size or 1,
                    name=name,
                    value=show(value),
                )
            )
        self.size = size
        return value


def read_groups(data: Any, strata: Any) -> tuple[Any, list[list[int]]]:
    """A copy of the data that can be indexed, and the positions of the rows of each stratum."""
    columns = as_columns(data)
    if columns is not None:
        n = count_rows(data)
    else:
        entries = checks.items(data, "data", 2)
        data, n = data if hasattr(data, "take") else entries, len(entries)
        if not any(map(checks.is_many, entries)):
            checks.labels(entries, "data")  # A NaN would silently disturb a median or a maximum.
        elif isinstance(entries[0], list | tuple) and n == 2 and len(entries[0]) > 2:
            raise StatsError(
                gettext(
                    "data holds two lists, which would be resampled as two rows. For pairs, give "
                    "list(zip(x, y)). For two groups, give a table and its column of groups as "
                    "strata."
                )
            )
    labels = [0] * n if strata is None else column_of(columns or {}, strata)
    checks.same_order({"data": data, "strata": labels})
    checks.labels(labels := values_of(labels, "strata"), "strata")
    checks.same_length(range(n), labels, "data", "strata")
    groups: dict[Any, list[int]] = {}
    for row, label in enumerate(labels):
        groups.setdefault(label, []).append(row)
    if len(groups) == n:
        raise StatsError(
            gettext("There is nothing to resample. Give two rows or more, in any one stratum.")
        )
    return take(data, range(n)), list(groups.values())


def jackknife(
    groups: list[list[int]], statistic: Callable[[list[int]], Any], seed: float
) -> list[list[Any]]:
    """For each group, the statistic with each of its rows, or of some blocks of them, left out."""
    n, rng, results = sum(map(len, groups)), Random(seed), []
    for group in (group for group in groups if len(group) > 1):
        count = min(len(group), max(2, MOST_JACKKNIFE_FITS * len(group) // n))
        shuffled = rng.sample(group, len(group))
        blocks = (set(shuffled[i::count]) for i in range(count))
        results.append([statistic([i for i in range(n) if i not in block]) for block in blocks])
    return results


def bca_percentiles(
    shares: Vector, ordered: Vector, estimate: float, acceleration: float
) -> list[float]:
    """The percentiles of Efron's bias-corrected and accelerated interval."""
    tie = 1e-12 * (ordered[-1] - ordered[0])
    below = sum((x < estimate - tie) + (x <= estimate + tie) for x in ordered) / (2 * len(ordered))
    if 0 < below < 1:
        bias = normal_quantile(below)
        zs = [bias + normal_quantile(share) for share in shares]
        if all(acceleration * z < 1 for z in zs):
            return [normal_cdf(bias + z / (1 - acceleration * z)) for z in zs]
    raise StatsError(
        gettext(
            "The replicates are too far to one side of the estimate, {estimate:g}, for a BCa "
            "interval. The bootstrap may not suit this statistic: plot .replicates to see.",
            estimate=estimate,
        )
    )
