"""Distributions of counts."""

from collections.abc import Iterator
from itertools import chain
from math import comb, floor, fsum, inf, log, log1p
from random import Random
from typing import Any, ClassVar

from pycore.language import gettext

from ..numerics import special
from ..numerics.special import Tails
from ..support import checks
from ..support.checks import StatsError
from .family import LARGEST_SHAPE, Discrete, shape


def count(value: Any, name: str) -> int:
    """A parameter that is a number of trials or of items."""
    return checks.whole(value, name, most=int(LARGEST_SHAPE))


def success_probability(value: Any, name: str) -> float:
    """The probability of a success that is waited for, which therefore cannot be 0."""
    checks.positive(value, name)
    return checks.probability(value, name)


class binom(Discrete):
    """The number of successes in n trials, each of which succeeds with probability p.

    >>> binom(10, 0.5).pmf(7)
    0.1171875
    >>> binom.interval(0.95, n=100, p=0.3)
    (21.0, 39.0)
    """

    n: int
    p: float
    _rules: ClassVar = {"n": count, "p": checks.probability}

    def __init__(self, n: Any, p: Any, loc: Any = 0) -> None:
        self._freeze(n=n, p=p, loc=loc)

    def _support(self) -> tuple[float, float]:
        return 0, self.n

    def _mass(self, k: float) -> float:
        if self.n > 50 or self.p < 1e-6:
            return super()._mass(k)
        return comb(self.n, int(k)) * self.p ** int(k) * (1 - self.p) ** int(self.n - k)

    def _log_mass(self, k: float) -> float:
        return binomial_log_mass(k, self.n, self.p)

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
        return poisson_log_mass(k, self.mu)

    def _log_tails(self, z: float) -> Tails:
        return special.gamma_tails(floor(z) + 1.0, self.mu)[::-1] if self.mu else (0.0, -inf)

    def _moments(self) -> tuple[float, float]:
        return self.mu, self.mu

    def _draw(self, rng: Random) -> int:
        return draw_poisson(rng, self.mu)


class geom(Discrete):
    """The number of trials up to and including the first success: 1, 2, 3 and so on.

    >>> [round(p, 3) for p in geom(0.2).pmf([1, 2, 3])], geom(0.2).mean()
    ([0.2, 0.16, 0.128], 5.0)
    """

    p: float
    _rules: ClassVar = {"p": success_probability}

    def __init__(self, p: Any, loc: Any = 0) -> None:
        self._freeze(p=p, loc=loc)

    def _support(self) -> tuple[float, float]:
        return 1, inf

    def _log_mass(self, k: float) -> float:
        return binomial_log_mass(0, k - 1, self.p) + log(self.p)

    def _log_tails(self, z: float) -> Tails:
        return special.from_lower(binomial_log_mass(0, floor(z), self.p))[::-1]

    def _moments(self) -> tuple[float, float]:
        return 1 / self.p, (1 - self.p) / self.p / self.p

    def _draw(self, rng: Random) -> int:
        return 1 + floor(rng.expovariate(-log1p(-self.p))) if self.p < 1 else 1


class nbinom(Discrete):
    """The negative binomial: the number of failures before the n-th success.

    It is also a Poisson count whose rate has a gamma distribution, so n need not be whole. With
    p = n / (n + mean), it has that mean and the variance mean + mean² / n.

    >>> counts = nbinom(2, 2 / (2 + 6))
    >>> counts.mean(), counts.var(), round(counts.pmf(0), 4)
    (6.0, 24.0, 0.0625)
    """

    n: float
    p: float
    _rules: ClassVar = {"n": shape, "p": success_probability}

    def __init__(self, n: Any, p: Any, loc: Any = 0) -> None:
        self._freeze(n=n, p=p, loc=loc)

    def _support(self) -> tuple[float, float]:
        return 0, inf

    def _log_mass(self, k: float) -> float:
        if k == 0:
            return self.n * log(self.p)
        return special.beta_kernel(self.n, k, self.p, 1 - self.p) - log(k) if self.p < 1 else -inf

    def _log_tails(self, z: float) -> Tails:
        return special.beta_tails(self.n, floor(z) + 1.0, self.p, 1 - self.p)

    def _moments(self) -> tuple[float, float]:
        mean = self.n * (1 - self.p) / self.p
        return mean, mean / self.p

    def _draw(self, rng: Random) -> int:
        return draw_poisson(rng, rng.gammavariate(self.n, 1) * (1 - self.p) / self.p)


class hypergeom(Discrete):
    """The number of marked items among N drawn without replacement from M, of which n are marked.

    >>> aces = hypergeom(M=52, n=4, N=5)
    >>> [round(p, 4) for p in aces.pmf([0, 1, 2])]
    [0.6588, 0.2995, 0.0399]
    """

    M: int
    n: int
    N: int
    _rules: ClassVar = {
        "M": lambda size, name: checks.whole(size, name, 1, int(LARGEST_SHAPE)),
        "n": count,
        "N": count,
    }

    def __init__(self, M: Any, n: Any, N: Any, loc: Any = 0) -> None:
        self._freeze(M=M, n=n, N=N, loc=loc)
        if not self._several and max(self.n, self.N) > self.M:
            raise StatsError(
                gettext(
                    "M is {M}, n is {n} and N is {N}, but neither n nor N may exceed M. Give the "
                    "number of all items, then of those marked, then of those drawn.",
                    M=self.M,
                    n=self.n,
                    N=self.N,
                )
            )

    def _support(self) -> tuple[float, float]:
        return max(0, self.N + self.n - self.M), min(self.n, self.N)

    def _log_mass(self, k: float) -> float:
        # The powers of p cancel, whatever p is. This p keeps each of the three terms small.
        p = self.N / self.M
        marked = binomial_log_mass(k, self.n, p)
        unmarked = binomial_log_mass(self.N - k, self.M - self.n, p)
        return marked + unmarked - binomial_log_mass(self.N, self.M, p)

    def _mode(self) -> int:
        return (self.n + 1) * (self.N + 1) // (self.M + 2)

    def _relative_masses(self, k: int, step: int) -> Iterator[tuple[int, float]]:
        """Each count j from k away from the mode, with pmf(j) / pmf(k), until that is tiny."""
        n, N, rest = self.n, self.N, self.M - self.n - self.N
        mass = 1.0
        while mass > 1e-20:
            yield k, mass
            if step > 0:
                mass *= (n - k) * (N - k) / ((k + 1) * (rest + k + 1))
            else:
                mass *= k * (rest + k) / ((n - k + 1) * (N - k + 1))
            k += step

    def _log_tails(self, z: float) -> Tails:
        k = floor(z)
        first, step = (k, -1) if k < self._mode() else (k + 1, 1)
        total = fsum(mass for _, mass in self._relative_masses(first, step))
        tails = special.from_lower(self._log_mass(first) + log(total))
        return tails if step < 0 else tails[::-1]

    def _moments(self) -> tuple[float, float]:
        M, n, N = self.M, self.n, self.N
        return N * n / M, N * n * (M - n) * (M - N) / (M * M * max(M - 1, 1))

    def _draw(self, rng: Random) -> int:
        # Subtract the masses from a uniform number until none is left.
        mode = self._mode()
        left = rng.random() / self._mass(mode)
        above = self._relative_masses(mode, 1)
        next(above)  # The mode is counted with those below.
        for k, mass in chain(self._relative_masses(mode, -1), above):
            if (left := left - mass) < 0:
                return k
        return mode


def binomial_log_mass(k: float, n: float, p: float) -> float:
    """The log of the probability of k successes in n trials."""
    if p in (0, 1):
        return 0.0 if k == n * p else -inf
    if k in (0, n):
        return n * (log(p) if k else log1p(-p))
    return special.beta_kernel(k, n - k, p, 1 - p) + log(n / (k * (n - k)))


def poisson_log_mass(k: float, mu: float) -> float:
    """The log of the probability of k events where mu are expected."""
    if k == 0:
        return -mu
    return special.gamma_kernel(k, mu) - log(k) if mu else -inf


def draw_binomial(rng: Random, n: int, p: float) -> int:
    """How many of n uniform numbers fall below p."""
    below = 0
    while n > 30:  # Draw their median, which is a beta. Half of them are then on a known side.
        rank = (n + 1) // 2
        middle = rng.betavariate(rank, n + 1 - rank)
        if middle < p:
            below, n, p = below + rank, n - rank, (p - middle) / (1 - middle)
        else:
            n, p = rank - 1, p / middle
    return below + sum([rng.random() < p for _ in range(n)])


def draw_poisson(rng: Random, mu: float) -> int:
    """The number of arrivals before time mu, where the waits between them are exponential."""
    events, left = 0, mu
    while left > 20:  # The total wait for a batch of arrivals has a gamma distribution.
        batch = int(left * 0.875)
        wait = rng.gammavariate(batch, 1)
        if wait > left:
            return events + draw_binomial(rng, batch - 1, left / wait)
        events, left = events + batch, left - wait
    while (left := left - rng.expovariate(1)) > 0:
        events += 1
    return events
