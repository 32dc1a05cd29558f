"""Distributions with a density."""

from math import erfc, expm1, hypot, inf, log, log1p, nan, sqrt
from random import Random
from typing import Any, ClassVar

from ..numerics import special
from ..numerics.linalg import mean_and_sd
from ..numerics.special import LOG_ROOT_2PI, Tails, safe_exp
from ..support import checks
from .family import Continuous, shape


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
        z = special.normal_quantile(q)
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
            return log_density_at_zero(near, far)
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
        # The share of one gamma variable in the sum of two.
        return special.logistic(draw_log_gamma(rng, self.a) - draw_log_gamma(rng, self.b))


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
        return special.gamma_kernel(self.a, z) - log(z) if z else log_density_at_zero(self.a, 1)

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


class f(Continuous):
    """The ratio of two independent chi-squared variables, each divided by its degrees of freedom.

    >>> round(f(dfn=3, dfd=20).ppf(0.95), 3)
    3.098
    """

    dfn: float
    dfd: float
    _rules: ClassVar = {"dfn": shape, "dfd": shape}

    def __init__(self, dfn: Any, dfd: Any, loc: Any = 0, scale: Any = 1) -> None:
        self._freeze(dfn=dfn, dfd=dfd, loc=loc, scale=scale)

    def _support(self) -> tuple[float, float]:
        return 0, inf

    def _beta(self, z: float) -> tuple[float, float, float, float]:
        """The a, b, x and 1 - x of the beta variable x that corresponds to z."""
        ratio = self.dfd / self.dfn
        return self.dfn / 2, self.dfd / 2, z / (z + ratio), ratio / (z + ratio)

    def _log_density(self, z: float) -> float:
        a, b, x, y = self._beta(z)
        if x == 0:
            return log_density_at_zero(a, 1)
        return special.beta_kernel(a, b, x, y) - log(z) if y else -inf

    def _log_tails(self, z: float) -> Tails:
        return special.beta_tails(*self._beta(z))

    def _quantile(self, q: float, upper: bool) -> float:
        return special.invert_tail(self._log_tails, self._log_density, q, upper, guess=1.0)

    def _moments(self) -> tuple[float, float]:
        m, n = self.dfn, self.dfd
        mean = n / (n - 2) if n > 2 else inf
        return mean, 2 * mean * mean * (m + n - 2) / (m * (n - 4)) if n > 4 else inf

    def _draw(self, rng: Random) -> float:
        log_ratio = draw_log_gamma(rng, self.dfn / 2) - draw_log_gamma(rng, self.dfd / 2)
        return safe_exp(log_ratio) * self.dfd / self.dfn


class lognorm(Continuous):
    """A variable whose log is normal, with standard deviation s and mean log(scale).

    The scale is the median. As in SciPy, loc shifts the variable itself, and not its log.

    >>> incomes = lognorm(s=0.5, scale=30_000)
    >>> incomes.median(), round(incomes.mean())
    (30000.0, 33994)
    """

    s: float
    _rules: ClassVar = {"s": checks.positive}

    def __init__(self, s: Any, loc: Any = 0, scale: Any = 1) -> None:
        self._freeze(s=s, loc=loc, scale=scale)

    def _support(self) -> tuple[float, float]:
        return 0, inf

    def _log_density(self, z: float) -> float:
        return NORMAL._log_density(log(z) / self.s) - log(self.s) - log(z) if z else -inf

    def _log_tails(self, z: float) -> Tails:
        return NORMAL._log_tails(log(z) / self.s)

    def _quantile(self, q: float, upper: bool) -> float:
        return safe_exp(self.s * NORMAL._quantile(q, upper))

    def _moments(self) -> tuple[float, float]:
        square = self.s * self.s
        return safe_exp(square / 2), safe_exp(2 * square) * -expm1(-square)

    def _draw(self, rng: Random) -> float:
        return safe_exp(rng.gauss(0, self.s))


NORMAL = norm()


def draw_log_gamma(rng: Random, a: float) -> float:
    """The log of a gamma variable with shape a, which itself can underflow if a is small."""
    return log(rng.gammavariate(a + 1, 1)) - rng.expovariate(1) / a


def log_density_at_zero(a: float, height: float) -> float:
    """The log, at x = 0, of a density that starts as height·x^(a-1)."""
    if a == 1:
        return log(height)
    return inf if a < 1 else -inf
