"""Probability distributions, with SciPy's names, parameters and methods.

Give the parameters first, as in norm(2, 3).pdf(x), or with the call, as in norm.pdf(x, 2, 3).
A number gives a number, a list gives a list and an array gives an array.

Continuous distributions have pdf and logpdf, and those of counts have pmf and logpmf. Both have
cdf, sf, logcdf, logsf, ppf, isf, interval, support, median, mean, var, std and rvs.
"""

from math import comb, erfc, floor, hypot, inf, log, log1p, nan, sqrt
from random import Random
from typing import Any, ClassVar

from . import checks, special
from .family import LARGEST_SHAPE, Continuous, Discrete, shape
from .linalg import mean_and_sd
from .multivariate import multivariate_normal
from .special import LOG_ROOT_2PI, Tails

__all__ = [
    "bernoulli",
    "beta",
    "binom",
    "chi2",
    "expon",
    "gamma",
    "multivariate_normal",
    "norm",
    "poisson",
    "t",
    "uniform",
]


class binom(Discrete):
    """The number of successes in n trials, each of which succeeds with probability p.

    >>> binom(10, 0.5).pmf(7)
    0.1171875
    >>> binom.interval(0.95, n=100, p=0.3)
    (21.0, 39.0)
    """

    n: int
    p: float
    _rules: ClassVar = {
        "n": lambda n, name: checks.whole(n, name, most=int(LARGEST_SHAPE)),
        "p": checks.probability,
    }

    def __init__(self, n: Any, p: Any, loc: Any = 0) -> None:
        self._freeze(n=n, p=p, loc=loc)

    def _support(self) -> tuple[float, float]:
        return 0, self.n

    def _mass(self, k: float) -> float:
        if self.n > 50 or self.p < 1e-6:
            return super()._mass(k)
        return comb(self.n, int(k)) * self.p ** int(k) * (1 - self.p) ** int(self.n - k)

    def _log_mass(self, k: float) -> float:
        n, p = self.n, self.p
        if p in (0, 1):
            return 0.0 if k == n * p else -inf
        if k in (0, n):
            return n * (log(p) if k else log1p(-p))
        return special.beta_kernel(k, n - k, p, 1 - p) + log(n / (k * (n - k)))

    def _log_tails(self, z: float) -> Tails:
        k = float(floor(z))
        return special.beta_tails(self.n - k, k + 1, 1 - self.p, self.p)

    def _moments(self) -> tuple[float, float]:
        return self.n * self.p, self.n * self.p * (1 - self.p)

    def _draw(self, rng: Random) -> int:
        return draw_binomial(rng, self.n, self.p)


class bernoulli(binom):
    """One trial: 1 with probability p, and otherwise 0.

    >>> bernoulli(0.25).pmf([0, 1])
    [0.75, 0.25]
    >>> bernoulli.rvs(0.7, size=10, seed=1)
    [1, 0, 0, 1, 1, 1, 1, 0, 1, 1]
    """

    n = 1

    def __init__(self, p: Any, loc: Any = 0) -> None:
        self._freeze(p=p, loc=loc)


class poisson(Discrete):
    """The number of events, when they come independently and mu are expected.

    >>> [round(200 * p) for p in poisson(0.61).pmf(range(5))]
    [109, 66, 20, 4, 1]
    """

    mu: float
    _rules: ClassVar = {"mu": lambda mu, name: checks.non_negative(mu, name) and shape(mu, name)}

    def __init__(self, mu: Any, loc: Any = 0) -> None:
        self._freeze(mu=mu, loc=loc)

    def _support(self) -> tuple[float, float]:
        return 0, inf

    def _log_mass(self, k: float) -> float:
        if k == 0:
            return -self.mu
        return special.gamma_kernel(k, self.mu) - log(k) if self.mu else -inf

    def _log_tails(self, z: float) -> Tails:
        return special.gamma_tails(floor(z) + 1.0, self.mu)[::-1] if self.mu else (0.0, -inf)

    def _moments(self) -> tuple[float, float]:
        return self.mu, self.mu

    def _draw(self, rng: Random) -> int:
        # Count the arrivals before time mu. While mu is large, leap over many at once.
        events, left = 0, self.mu
        while left > 20:
            leap = int(left * 0.875)
            wait = rng.gammavariate(leap, 1)
            if wait > left:
                return events + draw_binomial(rng, leap - 1, left / wait)
            events, left = events + leap, left - wait
        while (left := left - rng.expovariate(1)) > 0:
            events += 1
        return events


class uniform(Continuous):
    """Every value from loc to loc + scale is equally likely.

    >>> uniform(loc=2, scale=4).pdf([1, 3, 5])
    [0.0, 0.25, 0.25]
    """

    def _support(self) -> tuple[float, float]:
        return 0, 1

    def _log_density(self, z: float) -> float:
        return 0.0

    def _log_tails(self, z: float) -> Tails:
        return log(z), log1p(-z)

    def _tail(self, x: Any, upper: bool) -> float:
        z = min(max(self._standardise(x), 0.0), 1.0)
        return 1 - z if upper else z

    def _quantile(self, q: float, upper: bool) -> float:
        return 1 - q if upper else q

    def _moments(self) -> tuple[float, float]:
        return 1 / 2, 1 / 12

    def _draw(self, rng: Random) -> float:
        return rng.random()


class expon(Continuous):
    """The wait for an event that comes at a steady rate. The scale is the mean, 1 / rate.

    >>> round(expon(scale=1000).sf(500), 4)
    0.6065
    """

    def _support(self) -> tuple[float, float]:
        return 0, inf

    def _log_density(self, z: float) -> float:
        return -z

    def _log_tails(self, z: float) -> Tails:
        return special.complement(-z), -z

    def _quantile(self, q: float, upper: bool) -> float:
        return -log(q) if upper else -log1p(-q)

    def _moments(self) -> tuple[float, float]:
        return 1.0, 1.0

    def _draw(self, rng: Random) -> float:
        return rng.expovariate(1)


class norm(Continuous):
    """The normal distribution with mean loc and standard deviation scale.

    >>> round(norm(2, 3).cdf(5), 4)
    0.8413
    >>> [round(z, 2) for z in norm.interval(0.95)]
    [-1.96, 1.96]
    """

    @staticmethod
    def fit(data: checks.Data) -> tuple[float, float]:
        """The loc and scale that make the data most likely."""
        return mean_and_sd(checks.numbers(data, "data"))

    def _log_density(self, z: float) -> float:
        return -z * z / 2 - LOG_ROOT_2PI

    def _log_tails(self, z: float) -> Tails:
        return special.normal_log_cdf(z), special.normal_log_cdf(-z)

    def _tail(self, x: Any, upper: bool) -> float:
        z = self._standardise(x)
        return erfc((z if upper else -z) / sqrt(2)) / 2

    def _quantile(self, q: float, upper: bool) -> float:
        from statistics import NormalDist

        z = NormalDist().inv_cdf(q)
        return -z if upper else z

    def _moments(self) -> tuple[float, float]:
        return 0.0, 1.0

    def _draw(self, rng: Random) -> float:
        return rng.gauss(0, 1)


class beta(Continuous):
    """A distribution for a proportion, with density proportional to x^(a-1)·(1-x)^(b-1).

    >>> [round(p, 3) for p in beta(8, 4).interval(0.95)]
    [0.39, 0.891]
    """

    a: float
    b: float
    _rules: ClassVar = {"a": shape, "b": shape}

    def __init__(self, a: Any, b: Any, loc: Any = 0, scale: Any = 1) -> None:
        self._freeze(a=a, b=b, loc=loc, scale=scale)

    def _support(self) -> tuple[float, float]:
        return 0, 1

    def _log_density(self, z: float) -> float:
        if z in (0, 1):
            near, far = (self.b, self.a) if z else (self.a, self.b)
            return log_density_at_edge(near, far)
        return special.beta_kernel(self.a, self.b, z, 1 - z) - log(z) - log1p(-z)

    def _log_tails(self, z: float) -> Tails:
        return special.beta_tails(self.a, self.b, z, 1 - z)

    def _quantile(self, q: float, upper: bool) -> float:
        a, b = self.a, self.b

        # Solve for the odds x / (1 - x), which keep their digits at both ends.
        def shares(odds: float) -> tuple[float, float]:
            return odds / (1 + odds), 1 / (1 + odds)

        odds = special.invert_tail(
            lambda odds: special.beta_tails(a, b, *shares(odds)),
            lambda odds: special.beta_kernel(a, b, *shares(odds)) - log(odds),
            q,
            upper,
            guess=a / b,
        )
        return shares(odds)[0] if odds < inf else 1.0

    def _moments(self) -> tuple[float, float]:
        n = self.a + self.b
        return self.a / n, self.a * self.b / (n * n * (n + 1))

    def _draw(self, rng: Random) -> float:
        # The share of one gamma variable in the sum of two, in logs in case both underflow.
        u, v = (log(rng.gammavariate(a + 1, 1)) - rng.expovariate(1) / a for a in (self.a, self.b))
        return special.logistic(u - v)


class gamma(Continuous):
    """The wait for the a-th event, or a distribution for a rate. The scale is 1 / rate.

    >>> gamma(6, scale=1 / 2).mean()
    3.0
    """

    a: float
    _rules: ClassVar = {"a": shape}

    def __init__(self, a: Any, loc: Any = 0, scale: Any = 1) -> None:
        self._freeze(a=a, loc=loc, scale=scale)

    def _support(self) -> tuple[float, float]:
        return 0, inf

    def _log_density(self, z: float) -> float:
        return special.gamma_kernel(self.a, z) - log(z) if z else log_density_at_edge(self.a, 1)

    def _log_tails(self, z: float) -> Tails:
        return special.gamma_tails(self.a, z)

    def _quantile(self, q: float, upper: bool) -> float:
        return special.invert_tail(self._log_tails, self._log_density, q, upper, guess=self.a)

    def _moments(self) -> tuple[float, float]:
        return self.a, self.a

    def _draw(self, rng: Random) -> float:
        return rng.gammavariate(self.a, 1)


class chi2(gamma):
    """The sum of the squares of df standard normals: a gamma with a = df / 2, stretched by 2.

    >>> round(chi2.ppf(0.95, df=1), 3)
    3.841
    """

    df: float
    _rules: ClassVar = {"df": shape}

    def __init__(self, df: Any, loc: Any = 0, scale: Any = 1) -> None:
        self._freeze(df=df, loc=loc, scale=scale)
        if not self._several:
            self.a, self.scale = self.df / 2, self.scale * 2


class t(Continuous):
    """Student's t with df degrees of freedom: like the normal, with heavier tails.

    >>> round(t(df=9).ppf(0.975), 3)
    2.262
    """

    df: float
    # From 1e30 up, infinity included, a float cannot tell t from the normal.
    _rules: ClassVar = {"df": lambda df, name: checks.positive(1e30 if df == inf else df, name)}

    def __init__(self, df: Any, loc: Any = 0, scale: Any = 1) -> None:
        self._freeze(df=df, loc=loc, scale=scale)

    def _log_density(self, z: float) -> float:
        df, ratio = self.df, abs(z) / sqrt(self.df)
        peak = special.log_rising(df / 2, 0.5) - log(df / 2) / 2 - LOG_ROOT_2PI
        return peak - (df + 1) * (log1p(ratio * ratio) / 2 if ratio < 1 else log(hypot(1, ratio)))

    def _size_tails(self, z: float) -> Tails:
        """The tails of |T| at z >= 0."""
        ratio = z * z / self.df
        if ratio > 1e200:  # Only the leading power is left.
            return special.from_lower(self._log_density(z) + log(z) + log(2 / self.df))[::-1]
        return special.beta_tails(0.5, self.df / 2, ratio / (1 + ratio), 1 / (1 + ratio))

    def _log_tails(self, z: float) -> Tails:
        tails = special.from_lower(self._size_tails(abs(z))[1] - log(2))
        return tails if z < 0 else tails[::-1]

    def _quantile(self, q: float, upper: bool) -> float:
        if q == 0.5:
            return 0.0
        size = special.invert_tail(
            self._size_tails, lambda z: self._log_density(z) + log(2), 2 * min(q, 1 - q), True, 1.0
        )
        return size if upper == (q < 0.5) else -size

    def _moments(self) -> tuple[float, float]:
        if self.df > 2:
            return 0.0, self.df / (self.df - 2)
        return (0.0, inf) if self.df > 1 else (inf, nan)  # As in SciPy.

    def _draw(self, rng: Random) -> float:
        variance = max(rng.gammavariate(self.df / 2, 2 / self.df), special.TINY)
        return rng.gauss(0, 1) / sqrt(variance)


def log_density_at_edge(a: float, height: float) -> float:
    """The log, at x = 0, of a density that starts as height·x^(a-1)."""
    if a == 1:
        return log(height)
    return inf if a < 1 else -inf


def draw_binomial(rng: Random, n: int, p: float) -> int:
    """How many of n uniform numbers fall below p."""
    below = 0
    while n > 30:  # The middle one has a beta distribution, and settles half of the others.
        rank = (n + 1) // 2
        middle = rng.betavariate(rank, n + 1 - rank)
        if middle < p:
            below, n, p = below + rank, n - rank, (p - middle) / (1 - middle)
        else:
            n, p = rank - 1, p / middle
    return below + sum([rng.random() < p for _ in range(n)])
