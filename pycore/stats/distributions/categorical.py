"""Distributions over several categories: of their counts, and of their probabilities."""

from collections.abc import Callable
from math import exp, fsum, inf, log
from random import Random
from typing import Any

from pycore.language import gettext

from ..numerics import special
from ..support import checks, elementwise
from ..support.checks import Seed, StatsError
from .continuous import draw_log_gamma, log_density_at_zero
from .discrete import count, draw_binomial, poisson_log_mass
from .family import frozen_or_not, shape


class multinomial:
    """How many of n trials fall in each category, given the probability of each.

    A point is a list of counts. Several points are a list of such lists.

    >>> votes = multinomial(10, [0.5, 0.3, 0.2])
    >>> round(votes.pmf([5, 3, 2]), 5), votes.mean()
    (0.08505, [5.0, 3.0, 2.0])
    """

    def __init__(self, n: Any, p: Any) -> None:
        self.n, self._given = count(n, "n"), p
        self.p = [checks.probability(x, f"p[{i}]") for i, x in enumerate(checks.items(p, "p"))]
        checks.sums_to_one(self.p, "p")

    def __repr__(self) -> str:
        return f"multinomial(n={self.n}, p={self.p})"

    @frozen_or_not
    def logpmf(self, x: Any) -> Any:
        """The log of the probability of some counts, or of each of many lists of them."""
        entries = checks.items(x, "x")
        if checks.is_many(entries[0]):
            return elementwise.like(x, [self.logpmf(entry) for entry in entries])
        counts = checks.numbers(entries, "x")
        checks.same_length(counts, self.p, "x", "p")
        if sum(counts) != self.n or not all(k >= 0 and k.is_integer() for k in counts):
            return -inf
        # Independent Poisson counts, given their total. This form has no large terms that cancel.
        logs = [poisson_log_mass(k, self.n * p) for k, p in zip(counts, self.p, strict=True)]
        return fsum(logs) - poisson_log_mass(self.n, self.n)

    @frozen_or_not
    def pmf(self, x: Any) -> Any:
        """The probability of some counts, or of each of many lists of them."""
        return elementwise.apply(exp, self.logpmf(x))

    @frozen_or_not
    def mean(self) -> Any:
        """The expected count in each category."""
        return elementwise.like(self._given, [self.n * p for p in self.p])

    @frozen_or_not
    def cov(self) -> Any:
        """The covariance matrix of the counts."""
        return elementwise.like(self._given, category_covariance(self.p, self.n))

    @frozen_or_not
    def rvs(self, size: Any = None, random_state: Seed = None, seed: Seed = None) -> Any:
        """One list of counts, or `size` of them. `seed` is another name for `random_state`."""
        # The probability of each category, given that a trial is not in an earlier one.
        chances = [p and p / fsum(self.p[i:]) for i, p in enumerate(self.p)]

        def draw(rng: Random) -> list[int]:
            counts, left = [], self.n
            for chance in chances:
                counts.append(left if chance == 1 else draw_binomial(rng, left, chance))
                left -= counts[-1]
            return counts

        return draws(draw, size, seed if random_state is None else random_state, self._given)


class dirichlet:
    """A distribution for probabilities that add up to 1: the beta, for several categories.

    A point is a list of probabilities, of which the last may be left out. As in SciPy, several
    points are given to pdf as columns, with one row for each category.

    >>> shares = dirichlet([6, 3, 1])
    >>> shares.mean(), round(shares.pdf([0.6, 0.3, 0.1]), 2)
    ([0.6, 0.3, 0.1], 10.58)
    """

    def __init__(self, alpha: Any) -> None:
        self._given = alpha
        self.alpha = [shape(a, f"alpha[{i}]") for i, a in enumerate(checks.items(alpha, "alpha"))]
        self._total = fsum(self.alpha)

    def __repr__(self) -> str:
        return f"dirichlet(alpha={self.alpha})"

    @frozen_or_not
    def logpdf(self, x: Any) -> Any:
        """The log of the density at a point, or at each column of a list of rows."""
        entries = checks.items(x, "x")
        if len(entries) not in (len(self.alpha), len(self.alpha) - 1):
            raise StatsError(
                gettext(
                    "x has length {length} but alpha has length {categories}. Give one "
                    "probability for each category, or for several points one row for each "
                    "category.",
                    length=len(entries),
                    categories=len(self.alpha),
                )
            )
        if checks.is_many(entries[0]):
            return elementwise.like(x, [self.logpdf(p) for p in checks.columns(entries, "x")])
        point = [checks.probability(p, f"x[{i}]") for i, p in enumerate(entries)]
        if len(point) < len(self.alpha):
            point.append(max(1 - fsum(point), 0.0))
        checks.sums_to_one(point, "x")
        # Independent gamma variables, given their total. This form has no large terms that cancel.
        total = self._total
        logs = [
            special.gamma_kernel(a, total * p) - log(p)
            if total * p
            else log_density_at_zero(a, total)
            for a, p in zip(self.alpha, point, strict=True)
        ]
        return -inf if -inf in logs else fsum(logs) - special.gamma_peak(total)

    @frozen_or_not
    def pdf(self, x: Any) -> Any:
        """The density at a point, or at each column of a list of rows."""
        return elementwise.apply(special.safe_exp, self.logpdf(x))

    @frozen_or_not
    def mean(self) -> Any:
        """The expected value of each probability."""
        return elementwise.like(self._given, [a / self._total for a in self.alpha])

    @frozen_or_not
    def var(self) -> Any:
        """The variance of each probability."""
        return elementwise.like(self._given, [row[i] for i, row in enumerate(self.cov())])

    @frozen_or_not
    def cov(self) -> Any:
        """The covariance matrix of the probabilities."""
        means = [a / self._total for a in self.alpha]
        return elementwise.like(self._given, category_covariance(means, 1 / (self._total + 1)))

    @frozen_or_not
    def rvs(self, size: Any = None, random_state: Seed = None, seed: Seed = None) -> Any:
        """One random point, or `size` of them. `seed` is another name for `random_state`."""

        def draw(rng: Random) -> list[float]:
            return special.normalise([draw_log_gamma(rng, a) for a in self.alpha])

        return draws(draw, size, seed if random_state is None else random_state, self._given)


def category_covariance(p: list[float], factor: float) -> list[list[float]]:
    """A multiple of diag(p) - p·pᵀ, which is the covariance of the counts from one trial."""
    return [[factor * u * ((i == j) - v) for j, v in enumerate(p)] for i, u in enumerate(p)]


def draws(draw: Callable[[Random], Any], size: Any, source: Seed, parameter: Any) -> Any:
    """Random points: an array if the parameter or the source is NumPy's, and otherwise lists."""
    rng = checks.generator(source)
    points = elementwise.fill(elementwise.shape_of(size), lambda: draw(rng))
    if checks.is_numpy_generator(source):
        return elementwise.numpy().array(points)
    return elementwise.like(parameter, points)
