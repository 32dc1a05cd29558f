"""What all distributions share: SciPy's methods, built on a few formulas from each family.

A family gives its formulas in standard form, for loc = 0 and scale = 1, and for one number at a
time. The classes here shift and scale them, and apply them to lists and arrays.
"""

from collections.abc import Callable
from functools import wraps
from math import exp, floor, inf, log, sqrt
from random import Random
from types import MethodType
from typing import Any, ClassVar

from pycore.language import gettext

from ..numerics.special import HUGE, Tails, safe_exp
from ..support import checks, elementwise
from ..support.checks import Seed, StatsError

LARGEST_SHAPE = 1e15


def parameter_names(function: Any) -> tuple[str, ...]:
    """The names of a method's parameters, after self."""
    code = function.__code__
    return tuple(code.co_varnames[1 : code.co_argcount])


class frozen_or_not:
    """A method that also works on the class: norm.pdf(x, 2, 3) is norm(2, 3).pdf(x)."""

    def __init__(self, method: Callable[..., Any]) -> None:
        self.method = method
        self.__doc__ = method.__doc__

    def __get__(self, frozen: object, family: Any) -> Callable[..., Any]:
        if frozen is not None:
            return MethodType(self.method, frozen)
        names = parameter_names(self.method)
        first = len(names) - len(self.method.__defaults__ or ())
        last = first + len(parameter_names(family.__init__))

        @wraps(self.method)
        def unfrozen(*args: Any, **keywords: Any) -> Any:
            own = {name: keywords.pop(name) for name in names if name in keywords}
            frozen = family(*args[first:last], **keywords)
            return self.method(frozen, *args[:first], *args[last:], **own)

        return unfrozen


def shape(value: Any, name: str) -> float:
    """A shape parameter: above 0, and small enough for a float to tell its values apart."""
    if (x := checks.positive(value, name)) > LARGEST_SHAPE:
        raise StatsError(
            gettext(
                "{name} is {x:g}, above the limit of 1e15. Use norm, which it matches.",
                name=name,
                x=x,
            )
        )
    return x


class Distribution:
    """A distribution of one variable."""

    loc: float
    scale: float = 1
    _parameters: dict[str, Any]
    _rules: ClassVar[dict[str, Callable[[Any, str], float]]] = {}  # How each parameter is checked.

    def _freeze(self, **parameters: Any) -> None:
        self._several = any(map(checks.is_many, parameters.values()))
        for name, value in parameters.items():
            rule = self._rules.get(name, checks.positive if name == "scale" else checks.number)
            if checks.is_many(value):
                value = value if elementwise.is_array(value) else list(value)
                parameters[name] = value
                elementwise.apply(rule, checks.plain(value), name)
            else:
                parameters[name] = rule(value, name)
        vars(self).update(parameters, _parameters=parameters)

    def __repr__(self) -> str:
        values = (
            f"{name}={checks.show(value) if checks.is_many(value) else format(value, '.15g')}"
            for name, value in self._parameters.items()
        )
        return f"{type(self).__name__}({', '.join(values)})"

    def _each(self, formula: Callable[..., Any], *values: Any) -> Any:
        """formula(distribution, *values), for each value and each set of parameters."""
        if not self._several:
            return elementwise.apply(MethodType(formula, self), *values)
        n = len(values)
        return elementwise.apply(
            lambda *element: formula(type(self)(*element[n:]), *element[:n]),
            *values,
            *self._parameters.values(),
        )

    # The formulas of a family. _log_tails is asked only about points inside the support, and
    # _quantile only about probabilities strictly between 0 and 1.

    def _support(self) -> tuple[float, float]:
        return -inf, inf

    def _log_tails(self, z: float) -> Tails:
        raise NotImplementedError

    def _quantile(self, q: float, upper: bool) -> float:
        raise NotImplementedError

    def _moments(self) -> tuple[float, float]:
        raise NotImplementedError

    def _draw(self, rng: Random) -> float:
        raise NotImplementedError

    def _standardise(self, x: Any) -> float:
        if type(x) is not float or x != x:
            x = checks.number(x, "x", infinite=True)
        return (float(x) - self.loc) / self.scale

    def _log_tail(self, x: Any, upper: bool) -> float:
        z, (low, high) = self._standardise(x), self._support()
        if z < low or z == -inf or (z == low and isinstance(self, Continuous)):
            below, above = -inf, 0.0
        elif z >= high:
            below, above = 0.0, -inf
        else:
            below, above = self._log_tails(z)
        return above if upper else below

    def _tail(self, x: Any, upper: bool) -> float:
        return exp(self._log_tail(x, upper))

    def _point(self, q: Any, upper: bool) -> float:
        q = checks.probability(q, "q")
        if 0 < q < 1:
            return self.loc + self.scale * self._quantile(q, upper)
        low, high = self._support()
        if isinstance(self, Discrete):
            low -= 1  # SciPy's convention: the last value at which the cdf is still 0.
        z = high if q == (0 if upper else 1) else low
        return float(self.loc + self.scale * z)

    @frozen_or_not
    def cdf(self, x: Any) -> Any:
        """P(X <= x)."""
        return self._each(lambda d, x: d._tail(x, False), x)

    @frozen_or_not
    def sf(self, x: Any) -> Any:
        """P(X > x), which keeps its digits where 1 - cdf(x) would lose them."""
        return self._each(lambda d, x: d._tail(x, True), x)

    @frozen_or_not
    def logcdf(self, x: Any) -> Any:
        """The log of cdf(x)."""
        return self._each(lambda d, x: d._log_tail(x, False), x)

    @frozen_or_not
    def logsf(self, x: Any) -> Any:
        """The log of sf(x)."""
        return self._each(lambda d, x: d._log_tail(x, True), x)

    @frozen_or_not
    def ppf(self, q: Any) -> Any:
        """The quantile: the smallest x with cdf(x) >= q."""
        return self._each(lambda d, q: d._point(q, False), q)

    @frozen_or_not
    def isf(self, q: Any) -> Any:
        """The smallest x with sf(x) <= q."""
        return self._each(lambda d, q: d._point(q, True), q)

    @frozen_or_not
    def interval(self, confidence: Any) -> tuple[Any, Any]:
        """The range that holds this much probability, with equal tails left outside."""
        tail = elementwise.apply(
            lambda c: (1 - checks.probability(c, "confidence")) / 2, confidence
        )
        return self.ppf(tail), self.isf(tail)

    @frozen_or_not
    def support(self) -> tuple[Any, Any]:
        """The lowest and highest possible values."""
        return self._each(lambda d: d.loc + d.scale * d._support()[0]), self.ppf(1)

    @frozen_or_not
    def median(self) -> Any:
        """The value with half the probability on each side."""
        return self.ppf(0.5)

    @frozen_or_not
    def mean(self) -> Any:
        """The expected value."""
        return self._each(lambda d: d.loc + d.scale * d._moments()[0])

    @frozen_or_not
    def var(self) -> Any:
        """The variance."""
        return self._each(lambda d: d.scale * d.scale * d._moments()[1])

    @frozen_or_not
    def std(self) -> Any:
        """The standard deviation."""
        return self._each(lambda d: d.scale * sqrt(d._moments()[1]))

    @frozen_or_not
    def rvs(self, size: Any = None, random_state: Seed = None, seed: Seed = None) -> Any:
        """One random value, or `size` of them. `seed` is another name for `random_state`."""
        source = seed if random_state is None else random_state
        rng, lengths = checks.generator(source), elementwise.shape_of(size)

        def draw(d: Distribution = self, *_: Any) -> float:
            return d.loc + d.scale * d._draw(rng)

        given_arrays = any(map(elementwise.is_array, self._parameters.values()))
        arrays = given_arrays or checks.is_numpy_generator(source)
        if arrays or (self._several and len(lengths) > 1):
            draws = self._each(draw, elementwise.numpy().zeros(lengths))
        elif self._several:
            draws = self._each(draw, elementwise.fill(lengths, float))
        else:
            draws = elementwise.fill(lengths, draw)
        if elementwise.is_array(draws) and lengths and list(draws.shape) != lengths:
            raise StatsError(
                gettext(
                    "size is {size}, but the parameters need {shape}. Pass that.",
                    size=size,
                    shape=draws.shape,
                )
            )
        return draws


class Continuous(Distribution):
    """A distribution with a density."""

    def __init__(self, loc: Any = 0, scale: Any = 1) -> None:
        self._freeze(loc=loc, scale=scale)

    def _log_density(self, z: float) -> float:
        raise NotImplementedError

    def _standard_logpdf(self, x: Any) -> float:
        z, (low, high) = self._standardise(x), self._support()
        return self._log_density(z) if low <= z <= high and z != inf else -inf

    @frozen_or_not
    def pdf(self, x: Any) -> Any:
        """The density at x."""
        return self._each(lambda d, x: safe_exp(d._standard_logpdf(x)) / d.scale, x)

    @frozen_or_not
    def logpdf(self, x: Any) -> Any:
        """The log of the density, which is finite even where the density rounds to 0."""
        return self._each(lambda d, x: d._standard_logpdf(x) - log(d.scale), x)


class Discrete(Distribution):
    """A distribution of counts."""

    def _freeze(self, **parameters: Any) -> None:
        super()._freeze(**parameters)
        if isinstance(self.loc, float) and self.loc.is_integer():
            self.loc = int(self.loc)  # So that draws are ints.

    def _log_mass(self, k: float) -> float:
        raise NotImplementedError

    def _mass(self, k: float) -> float:
        return exp(self._log_mass(k))

    def _possible(self, k: Any) -> bool:
        z, (low, high) = self._standardise(k), self._support()
        return z.is_integer() and low <= z <= high

    def _quantile(self, q: float, upper: bool) -> float:
        first, last = self._support()

        def reached(k: int) -> bool:
            if k >= last:
                return True
            log_below, log_above = self._log_tails(k)
            below, above = exp(log_below), exp(log_above)
            # Compare the smaller tail, and allow for an exact tie that rounding has broken.
            if upper == (q <= 0.5):
                close = above <= min(q, 1 - q) * (1 + 1e-13)
            else:
                close = below >= min(q, 1 - q) * (1 - 1e-13)
            return close or (above <= q if upper else below >= q)

        # The answer is above `low` and at most `high`. Widen that range, and then bisect it.
        low, high = int(first) - 1, floor(min(self._moments()[0], HUGE)) + 1
        while not reached(high):
            low, high = high, 2 * high
            if high > HUGE:
                return inf
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (low, middle) if reached(middle) else (middle, high)
        return float(high)

    @frozen_or_not
    def pmf(self, k: Any) -> Any:
        """P(X = k)."""
        return self._each(lambda d, k: d._mass(d._standardise(k)) if d._possible(k) else 0.0, k)

    @frozen_or_not
    def logpmf(self, k: Any) -> Any:
        """The log of pmf(k), which is finite even where the probability rounds to 0."""
        return self._each(
            lambda d, k: d._log_mass(d._standardise(k)) if d._possible(k) else -inf, k
        )
