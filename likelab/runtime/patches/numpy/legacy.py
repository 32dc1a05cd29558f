"""Give RandomState's integer draws 64 bits. This ships as numpy.random._legacy.

The compiled class draws C longs. Within their range, its draws are those of a desktop.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import mtrand
from numpy.random._generator import Generator

Compiled: Any = mtrand.RandomState
LONG_MAX, INT64_MAX = 2**31 - 1, 2**63 - 1
MANY = 10**7
"""The variance of a binomial from which the square of a draw's deviation may overflow a long."""


def _widened(draws: Any) -> Any:
    is_long = isinstance(draws, np.ndarray) and draws.dtype.char == "l"
    return draws.astype(np.int64) if is_long else draws


def _unless_cut_off(draws: Any) -> Any:
    """Return *draws* as int64. Raise OverflowError if one was clipped to the largest long."""
    if draws == LONG_MAX if type(draws) is int else (draws == LONG_MAX).any():
        raise OverflowError(
            f"in a browser this function draws counts up to {LONG_MAX:,}. "
            "The same method of np.random.default_rng() has no such limit."
        )
    return _widened(draws)


def _is_spread_widely(n: Any, p: Any) -> bool:
    """Tell whether to use Generator's binomial, which has 64 bits and here gives the same draws."""
    if np.all(np.less(n, MANY)):
        return False
    variance = np.multiply(n, np.multiply(p, np.subtract(1, p)))
    return bool(np.any(variance >= MANY) or np.any(np.greater(n, LONG_MAX)))


def _wrapped(method: Callable[..., Any], finish: Callable[[Any], Any]) -> Callable[..., Any]:
    def draw(*args: Any, **options: Any) -> Any:
        return finish(method(*args, **options))

    return draw


class RandomState(Compiled):  # type: ignore[misc]
    __doc__, __module__, __slots__ = Compiled.__doc__, Compiled.__module__, ()

    def randint(self, low: Any, high: Any = None, size: Any = None, dtype: Any = int) -> Any:
        if dtype is not int:
            return Compiled.randint(self, low, high, size, dtype)
        draws = Compiled.randint(self, low, high, size, np.int64)
        return int(draws) if type(draws) is np.int64 else draws

    def binomial(self, n: Any, p: Any, size: Any = None) -> Any:
        if not (type(n) is int and n < MANY) and _is_spread_widely(n, p):
            return Generator(self._bit_generator).binomial(n, p, size)
        draws = Compiled.binomial(self, n, p, size)
        return draws if type(draws) is int else _widened(draws)

    def multinomial(self, n: Any, pvals: Any, size: Any = None) -> Any:
        if n >= MANY and _is_spread_widely(n, pvals):
            return Generator(self._bit_generator).multinomial(int(n), pvals, size)
        return _widened(Compiled.multinomial(self, n, pvals, size))

    def poisson(self, lam: Any = 1.0, size: Any = None) -> Any:
        try:
            draws = Compiled.poisson(self, lam, size)
        except ValueError:  # Perhaps lam is too large. Generator has this algorithm in 64 bits.
            return Generator(self._bit_generator).poisson(lam, size)
        return draws if type(draws) is int else _widened(draws)

    def tomaxint(self, size: Any = None) -> Any:
        draws = Compiled.randint(self, 0, 2**64, size, np.uint64) >> 1
        return int(draws) if size is None else draws.astype(np.int64)

    def zipf(self, a: Any, size: Any = None) -> Any:
        # The compiled method rejects what a long cannot hold, which cuts off the long tail.
        exponents = np.asarray(a, dtype=float)
        if not (exponents > 1).all():
            raise ValueError("a <= 1 or a is NaN")
        exponents = exponents if size is None else np.broadcast_to(exponents, size)
        draws = [_zipf(exponent, self.random_sample) for exponent in exponents.ravel().tolist()]
        is_scalar = size is None and not exponents.ndim
        return draws[0] if is_scalar else np.array(draws, np.int64).reshape(exponents.shape)

    choice = _wrapped(Compiled.choice, _widened)
    hypergeometric = _wrapped(Compiled.hypergeometric, _widened)
    permutation = _wrapped(Compiled.permutation, _widened)
    random_integers = _wrapped(Compiled.random_integers, _widened)
    geometric = _wrapped(Compiled.geometric, _unless_cut_off)
    logseries = _wrapped(Compiled.logseries, _unless_cut_off)
    negative_binomial = _wrapped(Compiled.negative_binomial, _unless_cut_off)


def _zipf(a: float, uniform: Callable[[], float]) -> int:
    """Draw by rejection, using the same uniform draws as legacy_random_zipf does on a desktop."""
    b = 2 ** (a - 1)
    while True:
        u, v = 1 - uniform(), uniform()
        if u >= INT64_MAX ** (1 - a):
            x = int(u ** (-1 / (a - 1)))
            t = (1 + 1 / x) ** (a - 1)
            if v * x * (t - 1) / (b - 1) <= t / b:
                return x


def install(module: Any) -> None:
    """Make RandomState the class of mtrand, and of the instance behind its functions."""
    module.RandomState, module._rand = RandomState, RandomState(module._rand._bit_generator)
    for name in vars(RandomState).keys() & module.__all__:
        method, compiled = getattr(RandomState, name), getattr(Compiled, name)
        method.__name__, method.__doc__, method.__wrapped__ = name, compiled.__doc__, compiled
    for name in module.__all__:
        if isinstance(getattr(getattr(module, name), "__self__", None), Compiled):
            setattr(module, name, getattr(module._rand, name))


install(mtrand)
