"""Bayesian updating: the posterior is proportional to the prior times the likelihood."""

from bisect import bisect_left
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from math import exp, fsum, hypot, inf, isclose, sqrt
from types import MappingProxyType
from typing import Any

from pycore.language import N_, gettext, ngettext

from .distributions import beta, gamma, norm
from .distributions.family import Continuous
from .fitting import boundaries
from .numerics.linalg import dot
from .numerics.special import normalise
from .support import checks
from .support.checks import Data, StatsError
from .support.summary import Result, named_values

__all__ = [
    "GridPosterior",
    "Posterior",
    "beta_binomial",
    "gamma_poisson",
    "grid_posterior",
    "normal_normal",
    "smooth",
]

MOST_CUT_OFF = 0.005  # The share of a posterior that may lie beyond an end of its grid.


def posterior_on_grid(
    log_posterior: Callable[[float], float], grid: list[float]
) -> tuple[list[float], list[float]]:
    """The posterior probability of each point, and the logs that they came from.

    `log_posterior` gives log prior + log-likelihood. Bayes' rule divides prior · likelihood by its
    total over the grid.

    >>> from math import log
    >>> probabilities, _ = posterior_on_grid(lambda p: log(0.5) + 2 * log(p), [0.25, 0.75])
    >>> [round(p, 2) for p in probabilities]
    [0.1, 0.9]
    """
    logs = [log_posterior(x) for x in grid]
    return normalise(logs), logs


PLAIN = (posterior_on_grid, normalise)


class PosteriorSummary(Result):
    """A posterior distribution for one parameter."""

    mean: float
    sd: float
    _peak: float | str  # Where the peak is, or else a sentence that says why there is none.

    @property
    def map(self) -> float:
        """The most probable value (maximum a posteriori). With no single peak, it is an error."""
        if isinstance(self._peak, str):
            raise StatsError(" ".join([self._peak, gettext("Use .mean or .interval().")]))
        return self._peak

    def interval(self, probability: float = 0.95) -> tuple[float, float]:
        """The credible interval that holds this much probability, with equal tails outside."""
        tail = (1 - checks.probability(probability, "probability")) / 2
        return self._quantile(tail), self._quantile(1 - tail)

    def _quantile(self, q: float) -> float:
        raise NotImplementedError

    def _describe(self) -> str:
        peak = gettext("none (no single peak)") if isinstance(self._peak, str) else self._peak
        centre = named_values(
            {gettext("mean"): self.mean, gettext("sd"): self.sd, gettext("MAP"): peak}
        )
        return "\n".join(
            [centre, named_values({gettext("95% credible interval"): self.interval()})]
        )


@dataclass(frozen=True, repr=False)
class Posterior(PosteriorSummary):
    """A posterior of the same family as its prior. `distribution` has pdf, cdf, rvs and the rest.

    >>> posterior = beta_binomial(0, 5)
    >>> posterior.map, posterior.distribution
    (0.0, beta(a=1, b=6, loc=0, scale=1))
    """

    family: str
    parameters: Mapping[str, float]
    mean: float
    sd: float
    distribution: Continuous = field(compare=False)
    _peak: float | str

    def summary(self) -> str:
        title = gettext(
            "{family} posterior: {parameters}",
            family=self.family,
            parameters=named_values(dict(self.parameters)),
        )
        return f"{title}\n{self._describe()}"

    def _quantile(self, q: float) -> float:
        return float(self.distribution.ppf(q))


@dataclass(frozen=True, repr=False)
class GridPosterior(PosteriorSummary):
    """A posterior as a probability for each point of a grid.

    >>> from math import log
    >>> [round(p, 2) for p in grid_posterior(log, [0.25, 0.75]).probabilities]
    [0.25, 0.75]
    """

    grid: tuple[float, ...]
    probabilities: tuple[float, ...]
    mean: float
    sd: float
    _peak: float | str

    def summary(self) -> str:
        title = ngettext(
            "Posterior on a grid of {n:,} point",
            "Posterior on a grid of {n:,} points",
            len(self.grid),
        )
        return f"{title}\n{self._describe()}"

    def _quantile(self, q: float) -> float:
        totals = list(accumulate(self.probabilities))
        return self.grid[bisect_left(totals, q * totals[-1])]


def beta_binomial(successes: int, trials: int, *, a: float = 1, b: float = 1) -> Posterior:
    """The posterior for a success rate, from a Beta(a, b) prior: add the counts to a and b.

    >>> beta_binomial(7, 10, a=2, b=2)
    Beta posterior: a 9, b 5
    mean 0.642857, sd 0.123718, MAP 0.666667
    95% credible interval (0.385738, 0.861421)
    """
    trials = checks.whole(trials, "trials")
    successes = checks.whole(successes, "successes", most=trials)
    a, b = checks.positive(a, "a") + successes, checks.positive(b, "b") + (trials - successes)
    peak: float | str
    if a > 1 and b > 1:
        peak = (a - 1) / (a + b - 2)
    elif a == b == 1:
        peak = gettext("There is no single peak: Beta(1, 1) is flat.")
    elif a < 1 and b < 1:
        peak = gettext(
            "There is no single peak: Beta({a:g}, {b:g}) rises towards both 0 and 1.", a=a, b=b
        )
    else:  # The usual formula would fall outside 0 to 1. The density is highest at one end.
        peak = float(a > b)
    return conjugate("Beta", {"a": a, "b": b}, beta(a, b), peak)


def gamma_poisson(counts: Data, *, shape: float, rate: float) -> Posterior:
    """The posterior for a Poisson rate, from a Gamma prior worth `shape` events in `rate` periods.

    >>> gamma_poisson([3, 5, 4], shape=2, rate=1)
    Gamma posterior: shape 14, rate 4
    mean 3.5, sd 0.935414, MAP 3.25
    95% credible interval (1.91348, 5.5576)
    """
    values = checks.counts(counts, "counts")
    shape = checks.positive(shape, "shape") + fsum(values)
    rate = checks.positive(rate, "rate") + len(values)
    posterior, peak = gamma(shape, scale=1 / rate), max(shape - 1, 0) / rate
    return conjugate("Gamma", {"shape": shape, "rate": rate}, posterior, peak)


def normal_normal(data: Data, *, sd: float, prior_mean: float, prior_sd: float) -> Posterior:
    """The posterior for the mean of normal data whose sd is known, from a normal prior.

    >>> normal_normal([11, 13, 12, 12], sd=2, prior_mean=10, prior_sd=1)
    Normal posterior: mean 11, sd 0.707107
    mean 11, sd 0.707107, MAP 11
    95% credible interval (9.6141, 12.3859)
    """
    values = checks.numbers(data, "data")
    sd, prior_mean = checks.positive(sd, "sd"), checks.number(prior_mean, "prior_mean")
    prior_sd, error = checks.positive(prior_sd, "prior_sd"), sd / sqrt(len(values))
    # Each mean is weighted by the other's share of the variance. Squaring last avoids overflow.
    total = hypot(prior_sd, error)
    mean = (prior_sd / total) ** 2 * fsum(values) / len(values) + (error / total) ** 2 * prior_mean
    sd = min(prior_sd, error) * (max(prior_sd, error) / total)
    return conjugate("Normal", {"mean": mean, "sd": sd}, norm(mean, sd), mean)


def grid_posterior(
    loglik: Callable[[float], float],
    grid: Data,
    *,
    log_prior: Callable[[float], float] | None = None,
    discrete: bool | None = None,
) -> GridPosterior:
    """The posterior for any prior and likelihood, worked out at each point of a rising grid.

    With no `log_prior` the points start equally probable, so space them evenly. It is an error
    if the grid cuts the posterior off, or is too coarse to show it. With discrete=True, which is
    the default for five points or fewer, the points are the only possible values.

    >>> from math import log
    >>> grid_posterior(lambda p: 7 * log(p) + 3 * log(1 - p), [i / 200 for i in range(201)])
    Posterior on a grid of 201 points
    mean 0.666667, sd 0.130744, MAP 0.7
    95% credible interval (0.39, 0.89)
    """
    points = checks.numbers(grid, "grid")
    for before, after in pairwise(points):
        if after <= before:
            raise StatsError(
                gettext(
                    "grid has {after} after {before}. Pass sorted(set(grid)).",
                    after=after,
                    before=before,
                )
            )

    def log_posterior(x: float) -> float:
        prior = log_prior(x) if log_prior else 0
        return -inf if prior == -inf else prior + loglik(x)

    shares, logs = posterior_on_grid(lambda x: checks.log_value(log_posterior, x), points)
    best = points[logs.index(max(logs))]
    remedy = N_("Use a grid on which it is finite, and the data possible.")
    top = checks.check_finite(log_posterior, gettext("The log-posterior"), remedy, best)
    probabilities = tuple(shares)
    mean = dot(points, probabilities)
    sd = sqrt(dot([(x - mean) ** 2 for x in points], probabilities))
    if not (len(points) <= boundaries.FEW_POINTS if discrete is None else discrete):
        boundaries.check_grid(log_posterior, points, logs)
        check_coverage(loglik, log_posterior, points, logs)
        check_spacing(points, probabilities)
    # Two neighbours may tie on each side of a peak. Any other tie is a plateau or a second peak.
    tied = [i for i, value in enumerate(logs) if isclose(value, top, rel_tol=1e-14, abs_tol=1e-14)]
    peak: float | str = best
    if tied[-1] - tied[0] > 1:
        peak = gettext(
            "There is no single peak: {first:g} and {last:g} are equally probable.",
            first=points[tied[0]],
            last=points[tied[-1]],
        )
    return GridPosterior(tuple(points), probabilities, mean, sd, peak)


@checks.ignoring_warnings()
def check_coverage(
    loglik: boundaries.Curve,
    log_posterior: boundaries.Curve,
    points: list[float],
    logs: list[float],
) -> None:
    """Check that little of the posterior lies beyond either end of the grid."""
    top, ends = max(logs), [(points[0], points[1]), (points[-1], points[-2])] if points[1:] else []
    inside = fsum(exp(value - top) for value in logs)
    loglik, log_posterior = boundaries.beyond_grid(loglik), boundaries.beyond_grid(log_posterior)
    for end, neighbour in ends:
        step = end - neighbour
        if checks.log_value(log_posterior, end + 1.5 * step) == -inf:
            continue  # The grid reaches to within a step of the boundary.
        if boundaries.is_certain_near(loglik, end, step):
            continue
        # Sum the posterior beyond the grid, in steps that grow so as to cover a long tail.
        x, stride, beyond = end + step / 2, 1.0, 0.0
        log_ratio = checks.log_value(log_posterior, end) - top
        for _ in range(60):
            before, log_ratio = (
                log_ratio,
                checks.log_value(log_posterior, x + stride * step / 2) - top,
            )
            if before < min(log_ratio, -boundaries.NEGLIGIBLE) or log_ratio < -30:
                break  # The tail is negligible. If it rises again, the formula no longer applies.
            beyond += stride * exp(min(log_ratio, 100))
            if beyond > MOST_CUT_OFF * inside:
                raise StatsError(
                    gettext(
                        "The grid cuts the posterior off at {end:g}, and much of it lies beyond. "
                        "Extend the grid. If values beyond are impossible, pass discrete=True, or "
                        "a log_prior that is -inf there.",
                        end=end,
                    )
                )
            x, stride = x + stride * step, 1.25 * stride


def check_spacing(points: list[float], probabilities: tuple[float, ...]) -> None:
    """Check that the posterior is wider than a step, unless the points are the whole numbers."""
    if points[0].is_integer() and all(b - a == 1 for a, b in pairwise(points)):
        return
    # The share of the best two points is highest when a narrow peak falls between them.
    if (share := fsum(sorted(probabilities)[-2:])) > 0.9:
        best = points[probabilities.index(max(probabilities))]
        raise StatsError(
            gettext(
                "The grid is too coarse: two points hold {share:.0%} of the posterior. Use a "
                "finer one around {best:g}. If the points are the only possible values, pass "
                "discrete=True.",
                share=share,
                best=best,
            )
        )


def smooth(counts: Any, *, add: float = 1) -> Any:
    """Counts as probabilities, after adding to each so that a count of 0 is still possible.

    A dict gives a dict, and a list gives a list.

    >>> smooth({"red": 5, "green": 2, "blue": 0})
    {'red': 0.6, 'green': 0.3, 'blue': 0.1}
    """
    if isinstance(counts, Mapping):
        named = counts
    else:
        named = dict(enumerate(checks.items(counts, "counts")))
    add = checks.non_negative(add, "add")
    values = [checks.non_negative(n, f"counts[{key!r}]") + add for key, n in named.items()]
    if not (total := fsum(checks.numbers(values, "counts", 0))):
        raise StatsError(
            gettext(
                "counts is {counts}. Give a count, or an add, above 0.", counts=checks.show(counts)
            )
        )
    shares = [value / total for value in values]
    return dict(zip(named, shares, strict=True)) if named is counts else shares


def conjugate(
    family: str, parameters: dict[str, float], posterior: Continuous, peak: float | str
) -> Posterior:
    """The result of a conjugate update."""
    frozen = MappingProxyType(parameters)
    return Posterior(family, frozen, posterior.mean(), posterior.std(), posterior, peak)
