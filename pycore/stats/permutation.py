"""Permutation tests: how unusual a statistic is among the ways that the data could be shuffled.

If two groups do not differ, their labels could have fallen on any of the values. Shuffling shows
what the statistic would then be, with no model for the values themselves.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations, permutations, product
from math import fsum, inf, lgamma, log, sqrt
from random import Random
from typing import Any

from pycore.language import N_, gettext, ngettext

from .numerics.linalg import Vector, dot, mean_and_sd
from .support import checks
from .support.checks import Data, Seed, StatsError, show
from .support.summary import Result, cell

Samples = tuple[list[Any], list[Any]]


def shuffled_groups(a: list[Any], b: list[Any], repeats: int, rng: Random) -> Iterator[Samples]:
    """The values of two groups, dealt out afresh many times into groups of the same sizes."""
    for _ in range(repeats):
        pooled = sorted(a + b, key=lambda _: rng.random())
        yield pooled[: len(a)], pooled[len(a) :]


def p_value(observed: float, replicates: Vector) -> float:
    """The share of arrangements, counting the observed one, whose statistic is at least as high.

    >>> from random import Random
    >>> a, b = [7, 9, 12, 15], [3, 4, 8, 6]
    >>> sums = [sum(x) - sum(y) for x, y in shuffled_groups(a, b, 999, Random(1))]
    >>> p_value(sum(a) - sum(b), sums)
    0.027
    """
    as_high = sum(value >= observed for value in replicates)
    return (as_high + 1) / (len(replicates) + 1)


# The same for paired data and either tail, and exactly where the arrangements are few.

MOST_REPEATS = 1_000_000
ALTERNATIVES = N_("two-sided"), N_("greater"), N_("less")


@dataclass(frozen=True, repr=False)
class PermutationTest(Result):
    """The observed `statistic`, its `replicates` under shuffling, and the `p_value`.

    It is `exact` if the replicates are those of every possible arrangement.

    >>> test = permutation_test([4, 5, 6], [1, 2, 3], alternative="greater")
    >>> test.exact, len(test.replicates), test.p_value
    (True, 20, 0.05)
    """

    statistic: float
    p_value: float
    replicates: tuple[float, ...]
    exact: bool
    alternative: str

    def summary(self) -> str:
        count = len(self.replicates)
        title = ngettext(
            "Permutation test, {n:,} shuffle", "Permutation test, {n:,} shuffles", count
        )
        if self.exact:
            title = ngettext(
                "Permutation test, all {n:,} arrangement",
                "Permutation test, all {n:,} arrangements",
                count,
            )
        result = gettext(
            "statistic {statistic}, p-value {p:.3g}", statistic=cell(self.statistic), p=self.p_value
        )
        return f"{title}\n{result} ({gettext(self.alternative)})"


def permutation_test(
    a: Data,
    b: Data,
    statistic: Callable[[list[Any], list[Any]], float] | None = None,
    repeats: int = 9999,
    *,
    alternative: str = "two-sided",
    shuffle: str = "groups",
    seed: Seed = None,
) -> PermutationTest:
    """A test of statistic(a, b), which by default is the difference of the means.

    shuffle="groups" moves values between a and b. "signs" swaps the two values of a pair. "pairs"
    shuffles b against a to test for any relation, and its default statistic is the correlation.
    A two-sided p-value is twice that of the nearer tail.

    >>> permutation_test([12.1, 14.3, 13.8, 15.2, 12.9], [11.0, 12.4, 10.8, 12.0, 11.7])
    Permutation test, all 252 arrangements
    statistic 2.08, p-value 0.0159 (two-sided)
    """
    repeats, rng = checks.whole(repeats, "repeats", 1, MOST_REPEATS), checks.generator(seed)
    checks.one_of(alternative, "alternative", ALTERNATIVES)
    paired = checks.one_of(shuffle, "shuffle", ("groups", "signs", "pairs")) != "groups"
    read = checks.numbers if statistic is None else checks.items
    first, second = read(a, "a"), read(b, "b")
    if paired:
        checks.same_length(first, second, "a", "b")
        checks.same_order({"a": a, "b": b})
    for name, values in ("a", first), ("b", second):
        checks.labels([x if not checks.is_many(x) else 0 for x in values], name)
    if statistic is None and shuffle == "pairs":
        first, second, statistic = unit_vector(first, "a"), unit_vector(second, "b"), dot
    function = difference_of_means if statistic is None else statistic
    if not callable(function):
        raise StatsError(
            gettext(
                "statistic is {function}, but must be a function of a and b.",
                function=show(function),
            )
        )
    observed = checks.number(
        function(list(first), list(second)), gettext("The statistic of the data"), infinite=True
    )
    exact = log_arrangements(len(first), len(second), shuffle) <= log(repeats) + 1e-9
    samples = (
        all_arrangements(first, second, shuffle)
        if exact
        else random_arrangements(first, second, shuffle, repeats, rng)
    )
    name = gettext("The statistic of a shuffle")
    replicates = tuple(checks.number(function(*sample), name, infinite=True) for sample in samples)
    # An exact test's first arrangement is the observed one, which p_value counts itself.
    others, tie = replicates[exact:], tie_tolerance(observed, replicates)
    greater = p_value(observed - tie, others)
    less = p_value(-observed - tie, [-value for value in others])
    p = {"greater": greater, "less": less}.get(alternative, min(2 * greater, 2 * less, 1.0))
    return PermutationTest(observed, p, replicates, exact, alternative)


def log_arrangements(m: int, n: int, shuffle: str) -> float:
    """The log of the number of ways to arrange samples of these sizes."""
    if shuffle == "groups":
        return lgamma(m + n + 1) - lgamma(m + 1) - lgamma(n + 1)
    return n * log(2) if shuffle == "signs" else lgamma(n + 1)


def all_arrangements(a: list[Any], b: list[Any], shuffle: str) -> Iterator[Samples]:
    """Every arrangement of the samples, starting with the observed one."""
    if shuffle == "pairs":
        yield from ((list(a), list(order)) for order in permutations(b))
    elif shuffle == "signs":
        yield from (swapped(a, b, swaps) for swaps in product((False, True), repeat=len(a)))
    else:
        pooled = a + b
        for chosen in map(set, combinations(range(len(pooled)), len(a))):
            inside = [x for i, x in enumerate(pooled) if i in chosen]
            yield inside, [x for i, x in enumerate(pooled) if i not in chosen]


def random_arrangements(
    a: list[Any], b: list[Any], shuffle: str, repeats: int, rng: Random
) -> Iterator[Samples]:
    """Random arrangements of the samples."""
    if shuffle == "pairs":
        return ((list(a), order) for order, _ in shuffled_groups(b, [], repeats, rng))
    if shuffle == "signs":
        return (swapped(a, b, [rng.random() < 0.5 for _ in a]) for _ in range(repeats))
    return shuffled_groups(a, b, repeats, rng)


def swapped(a: list[Any], b: list[Any], swaps: Iterable[bool]) -> Samples:
    """The samples, with the two values of some pairs exchanged."""
    pairs = [(y, x) if swap else (x, y) for x, y, swap in zip(a, b, swaps, strict=True)]
    return [x for x, _ in pairs], [y for _, y in pairs]


def tie_tolerance(observed: float, replicates: Vector) -> float:
    """How close two statistics must be to differ only by rounding, as 0.1 + 0.2 and 0.3 do."""
    ordered = sorted(x for x in (observed, *replicates) if abs(x) < inf) or [0.0]
    low, high = ordered[len(ordered) // 10], ordered[-1 - len(ordered) // 10]
    return 1e-9 * (high - low) + 1e-14 * max(abs(low), abs(high))


def difference_of_means(a: Vector, b: Vector) -> float:
    """mean(a) - mean(b)."""
    return fsum(a) / len(a) - fsum(b) / len(b)


def unit_vector(values: list[float], name: str) -> list[float]:
    """The values with mean 0 and length 1. The dot product of two of these is their correlation."""
    mean, sd = mean_and_sd(values)
    if not sd:
        raise StatsError(
            gettext(
                "Every value of {name} is {mean:g}. A correlation needs values that vary.",
                name=name,
                mean=mean,
            )
        )
    return [(x - mean) / (sd * sqrt(len(values))) for x in values]
