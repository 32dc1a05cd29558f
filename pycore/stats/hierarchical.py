"""Many groups at once: a normal hierarchical model, which pools their estimates partially.

Each group's estimate is normal about its true value θ, with a known standard error. The θs are
normal about a mean μ, with standard deviation τ. Given τ, the posterior has a formula. So the
whole posterior is a sum over a grid of τ, with flat priors on μ and τ and no random draws.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from math import asinh, cosh, erfc, fsum, log, sinh, sqrt
from typing import Any, NamedTuple

from pycore.language import gettext, ngettext

from .numerics import special
from .numerics.linalg import Vector, dot
from .numerics.roots import find_root
from .support import checks
from .support.checks import Data, Seed, StatsError, show
from .support.summary import Result, cell, table

__all__ = ["Hierarchy", "fit"]

CELLS = 160
NEGLIGIBLE = 18  # The grid covers every τ whose log-density is within this of the highest.


class Given(NamedTuple):
    """The posterior for one value of τ."""

    loglik: float  # With μ integrated out.
    mean: float  # Of μ.
    variance: float  # Of μ.
    shrinkage: list[float]
    means: list[float]  # Of each θ.
    variances: list[float]  # Of each θ.


def pool(estimates: Vector, std_errors: Vector, tau: float) -> Given:
    """Partial pooling, where the true values have the standard deviation τ.

    >>> pool([0, 10], [1, 1], tau=1).means
    [2.5, 7.5]
    """
    precisions = [1 / (error**2 + tau**2) for error in std_errors]
    variance = 1 / fsum(precisions)
    mu = variance * dot(precisions, estimates)
    shrinkage, means, variances, loglik = [], [], [], log(variance) / 2
    for y, error, precision in zip(estimates, std_errors, precisions, strict=True):
        share = error**2 * precision  # How far the estimate moves towards μ.
        shrinkage.append(share)
        means.append(y + share * (mu - y))
        variances.append(share * tau**2 + share**2 * variance)
        loglik += (log(precision) - precision * (y - mu) ** 2) / 2
    return Given(loglik, mu, variance, shrinkage, means, variances)


PLAIN = (Given, pool)


@dataclass(frozen=True, repr=False)
class Hierarchy(Result):
    """The posterior of a hierarchical model.

    `means`, `sds` and `shrinkage` have an entry for each group. `mean` is the posterior mean of μ,
    `spread` is the posterior median of τ, and `pooled` is the estimate under complete pooling.

    >>> groups = fit([0, 10], [1, 1], names=["north", "south"], spread=1)
    >>> groups["north"], groups.shrinkage, groups.pooled
    (2.5, (0.5, 0.5), 5.0)
    """

    names: tuple[Any, ...]
    estimates: tuple[float, ...]
    std_errors: tuple[float, ...]
    _grid: list[Given] = field(compare=False)
    _probabilities: list[float] = field(compare=False)
    _spread_quantile: Callable[[float], float] = field(compare=False)

    def __getitem__(self, name: Any) -> float:
        if name not in self.names:
            raise StatsError(
                gettext(
                    "No group is called {name}. Use one of {choices}.",
                    name=show(name),
                    choices=show(self.names),
                )
            )
        return self.means[self.names.index(name)]

    @cached_property
    def means(self) -> tuple[float, ...]:
        """The posterior mean of each group's true value."""
        return self._average([given.means for given in self._grid])

    @cached_property
    def sds(self) -> tuple[float, ...]:
        """The posterior standard deviation of each group's true value."""
        squares = [
            [
                v + (m - mean) ** 2
                for m, v, mean in zip(g.means, g.variances, self.means, strict=True)
            ]
            for g in self._grid
        ]
        return tuple(map(sqrt, self._average(squares)))

    @cached_property
    def shrinkage(self) -> tuple[float, ...]:
        """How far each estimate moves towards μ, on average: 0 is no pooling and 1 is complete."""
        return self._average([given.shrinkage for given in self._grid])

    @property
    def mean(self) -> float:
        """The posterior mean of μ."""
        return float(dot(self._probabilities, [given.mean for given in self._grid]))

    @property
    def spread(self) -> float:
        """The posterior median of τ."""
        return self._spread_quantile(0.5)

    @property
    def pooled(self) -> float:
        """The one estimate for all groups if τ is 0."""
        return pool(self.estimates, self.std_errors, 0).mean

    def intervals(self, probability: float = 0.95) -> tuple[tuple[float, float], ...]:
        """A credible interval for each group's true value, with equal tails outside."""
        means = zip(*(given.means for given in self._grid), strict=True)
        variances = zip(*(given.variances for given in self._grid), strict=True)
        return tuple(
            self._interval(m, v, probability) for m, v in zip(means, variances, strict=True)
        )

    def mean_interval(self, probability: float = 0.95) -> tuple[float, float]:
        """A credible interval for μ."""
        means, variances = [g.mean for g in self._grid], [g.variance for g in self._grid]
        return self._interval(means, variances, probability)

    def spread_interval(self, probability: float = 0.95) -> tuple[float, float]:
        """A credible interval for τ."""
        tail = (1 - checks.confidence(probability)) / 2
        return self._spread_quantile(tail), self._spread_quantile(1 - tail)

    def summary(self) -> str:
        header = (
            gettext("group"),
            gettext("estimate"),
            gettext("std error"),
            gettext("posterior mean"),
            gettext("sd"),
            gettext("shrinkage"),
        )
        shares = [f"{share:.0%}" for share in self.shrinkage]
        columns = self.names, self.estimates, self.std_errors, self.means, self.sds, shares
        mean = gettext(
            "Mean of the groups {mean}, 95% interval {interval}",
            mean=cell(self.mean),
            interval=cell(self.mean_interval()),
        )
        spread = gettext("Sd between groups {sd}, as given", sd=cell(self.spread))
        if len(self._grid) > 1:
            spread = gettext(
                "Sd between groups {sd}, 95% interval {interval}",
                sd=cell(self.spread),
                interval=cell(self.spread_interval()),
            )
        title = ngettext(
            "Partial pooling of {n:,} group", "Partial pooling of {n:,} groups", len(self.names)
        )
        return table(title, header, zip(*columns, strict=True), mean, spread)

    def _simulate(self, seed: Seed) -> list[float]:
        """New estimates for the same groups, from the posterior predictive distribution."""
        rng = checks.generator(seed)
        [given] = rng.choices(self._grid, self._probabilities)
        shift = rng.gauss(0, sqrt(given.variance))  # All the groups share the error in μ.
        each = zip(given.means, given.shrinkage, self.std_errors, strict=True)
        return [rng.gauss(mean + b * shift, error * sqrt(2 - b)) for mean, b, error in each]

    def _average(self, rows: list[list[float]]) -> tuple[float, ...]:
        return tuple(dot(self._probabilities, column) for column in zip(*rows, strict=True))

    def _interval(
        self, means: Vector, variances: Vector, probability: float
    ) -> tuple[float, float]:
        """The central interval of a mixture of normals, one for each τ."""
        tail, weights = (1 - checks.confidence(probability)) / 2, self._probabilities
        centre, widths = dot(weights, means), [sqrt(2 * variance) for variance in variances]

        def end(side: int) -> float:
            def excess(x: float) -> float:
                tails = [erfc(side * (x - m) / w) for m, w in zip(means, widths, strict=True)]
                return float(dot(weights, tails)) / 2 - tail

            step = side * widths[weights.index(max(weights))]
            return find_root(excess, centre, step if excess(centre) > 0 else -step)

        return end(-1), end(1)


def fit(
    estimates: Data, std_errors: Any, *, names: Data | None = None, spread: float | None = None
) -> Hierarchy:
    """The posterior for groups with these estimates and standard errors (one for each, or for all).

    `spread` fixes τ. Otherwise it is learnt from the data, which takes three groups or more.

    >>> fit([28, 8, -3, 7, -1, 1, 18, 12], [15, 10, 16, 11, 9, 11, 10, 18], names=list("ABCDEFGH"))
    Partial pooling of 8 groups
    group  estimate  std error  posterior mean       sd  shrinkage
    A            28         15         11.4003  8.34142        83%
    B             8         10         7.89455  6.27484        72%
    C            -3         16         6.13075  7.76517        84%
    D             7         11         7.64468  6.54626        75%
    E            -1          9         5.12642  6.35742        69%
    F             1         11         6.13854  6.71029        75%
    G            18         10          10.667  6.78559        72%
    H            12         18         8.45682   7.8882        86%
    Mean of the groups 7.93238, 95% interval (-2.09022, 18.2181)
    Sd between groups 5.23854, 95% interval (0.242685, 20.758)
    """
    checks.same_order({"estimates": estimates, "std_errors": std_errors, "names": names})
    y = checks.numbers(estimates, "estimates", 3 if spread is None else 1)
    given = (
        checks.items(std_errors, "std_errors")
        if checks.is_many(std_errors)
        else [std_errors] * len(y)
    )
    errors = [checks.positive(error, f"std_errors[{i}]") for i, error in enumerate(given)]
    labels = range(len(y)) if names is None else checks.items(names, "names")
    checks.same_length(y, errors, "estimates", "std_errors")
    checks.same_length(y, labels, "estimates", "names")
    if not 1e-100 < min(errors) <= max(*errors, *map(abs, y)) < 1e100:
        raise StatsError(gettext("Standard errors must be from 1e-100 to 1e100. Use other units."))
    if spread is None:
        grid, probabilities, quantile = integrate(y, errors)
    else:
        tau = checks.non_negative(checks.numbers([spread], "spread")[0], "spread")
        grid, probabilities, quantile = [pool(y, errors, tau)], [1.0], lambda _: tau
    return Hierarchy(tuple(labels), tuple(y), tuple(errors), grid, probabilities, quantile)


def integrate(
    y: Vector, errors: Vector
) -> tuple[list[Given], list[float], Callable[[float], float]]:
    """The posterior at a grid of τ, the probability of each cell, and τ's quantile function.

    The grid is even in u, where τ = unit·sinh(u). That is even in τ near 0, and in log τ far out.
    """
    unit: float = min(errors) / len(y) ** 0.25

    def log_density(u: float) -> float:
        return pool(y, errors, unit * sinh(u)).loglik + log(cosh(u))

    low, high = 0.0, asinh(max(max(y) - min(y), *errors) / unit) + NEGLIGIBLE + 2
    for _ in range(3):  # Close in on the part that matters.
        width = (high - low) / 40
        heights = [log_density(low + i * width) for i in range(41)]
        kept = [i for i, height in enumerate(heights) if height > max(heights) - NEGLIGIBLE]
        low, high = max(low + (kept[0] - 1) * width, 0), low + (kept[-1] + 1) * width
    width = (high - low) / CELLS
    middles = [low + (i + 0.5) * width for i in range(CELLS)]
    grid = [pool(y, errors, unit * sinh(u)) for u in middles]
    logs = [given.loglik + log(cosh(u)) for given, u in zip(grid, middles, strict=True)]
    probabilities = special.normalise(logs)

    def quantile(share: float) -> float:
        totals = list(accumulate(probabilities))
        i = next((i for i, total in enumerate(totals) if total >= share), CELLS - 1)
        return unit * sinh(low + (i + 1 - (totals[i] - share) / probabilities[i]) * width)

    return grid, probabilities, quantile
