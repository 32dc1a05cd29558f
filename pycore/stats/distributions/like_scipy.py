"""pycore's distributions under SciPy's conventions, for a site that has no SciPy.

The formulas are pycore's. The rest is as in scipy.stats: answers are NumPy's numbers and arrays,
a parameter that is out of range gives NaN, and random draws come from NumPy's generators.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from inspect import Parameter, Signature
from math import inf, nan
from typing import Any

import numpy as np

from pycore.language import N_, gettext

from .. import distributions
from ..support import elementwise
from ..support.checks import StatsError
from .family import Discrete, parameter_names

__all__ = distributions.__all__


class Partial:
    """Something of SciPy's, of which only a part is here."""

    name = ""

    def __getattr__(self, member: str) -> Any:
        message = N_("{name} needs the {package} package, which is not in this site")
        name = f"scipy.stats.{self.name}.{member}"
        error = AttributeError(gettext(message, name=name, package="scipy"))
        vars(error)["lacks"] = "package"
        raise error

    def __repr__(self) -> str:
        return f"<scipy.stats.{self.name}>"


class Frozen(Partial):
    """A distribution of one variable, with its parameters given."""

    def __init__(self, dist: "Family", args: tuple[Any, ...], kwds: dict[str, Any]) -> None:
        self.name, self.dist, self.args, self.kwds = dist.name, dist, args, kwds
        given = dist.signature.bind(*args, **kwds)
        given.apply_defaults()
        values = {name: _numbers(value, name) for name, value in given.arguments.items()}
        self._loc, self._scale = values.pop("loc"), values.pop("scale", np.asarray(1))
        self._shapes = list(values.values())

    def _valid(self) -> Any:
        return self.dist.allows(*self._shapes) & (self._scale > 0)

    def _standard(self, method: str, *points: Any) -> Any:
        """A method of pycore's for loc = 0 and scale = 1, with NaN where it has no meaning."""
        standard = lru_cache(maxsize=1)(self.dist.formulas)
        valid, *arrays = np.broadcast_arrays(self._valid(), *points, *self._shapes)
        n = len(points)
        for point in points:
            valid = valid & ~np.isnan(point)
        rows = zip(*(array[valid].tolist() for array in (valid, *arrays)), strict=True)
        results = np.full(valid.shape, nan)
        results[valid] = [getattr(standard(*row[n + 1 :]), method)(*row[1 : n + 1]) for row in rows]
        return results

    def _at(self, method: str, x: Any) -> Any:
        with np.errstate(all="ignore"):
            z = (_numbers(x, "x").astype(float) - self._loc) / self._scale
        return self._standard(method, z)[()]

    def _quantile(self, method: str, q: Any) -> Any:
        q = _numbers(q, "q")
        return (
            self._standard(method, np.where((q >= 0) & (q <= 1), q, nan)) * self._scale + self._loc
        )

    def cdf(self, x: Any) -> Any:
        return self._at("cdf", x)

    def sf(self, x: Any) -> Any:
        return self._at("sf", x)

    def logcdf(self, x: Any) -> Any:
        return self._at("logcdf", x)

    def logsf(self, x: Any) -> Any:
        return self._at("logsf", x)

    def ppf(self, q: Any) -> Any:
        return self._quantile("ppf", q)

    def isf(self, q: Any) -> Any:
        return self._quantile("isf", q)

    def median(self) -> Any:
        return self.ppf(0.5)

    def interval(self, confidence: Any) -> tuple[Any, Any]:
        level = _numbers(confidence, "confidence")
        if np.any((level < 0) | (level > 1)):
            raise ValueError(f"confidence is {confidence}, but must be from 0 to 1 (95% is 0.95).")
        return self.ppf((1 - level) / 2), self.ppf((1 + level) / 2)

    def support(self) -> tuple[Any, Any]:
        return self.ppf(0), self.ppf(1)

    def mean(self) -> Any:
        return self._standard("mean") * self._scale + self._loc

    def var(self) -> Any:
        return self._standard("var") * self._scale * self._scale + np.zeros(self._loc.shape)

    def std(self) -> Any:
        return np.sqrt(self.var())

    def stats(self, moments: str = "mv") -> Any:
        if "s" in moments or "k" in moments:
            self.__getattr__(f"stats(moments={moments!r})")
        found = tuple(get() for key, get in (("m", self.mean), ("v", self.var)) if key in moments)
        return found[0] if len(found) == 1 else found

    def rvs(self, size: Any = None, random_state: Any = None) -> Any:
        *shapes, loc, scale = np.broadcast_arrays(*self._shapes, self._loc, self._scale)
        if not np.all(self.dist.allows(*shapes) & (scale >= 0)):
            given = [*map(repr, self.args), *(f"{k}={v!r}" for k, v in self.kwds.items())]
            raise ValueError(f"Domain error in arguments: {self.name}({', '.join(given):.200}).")
        while loc.shape[:1] == (1,):  # SciPy drops leading axes of length 1.
            *shapes, loc, scale = (array[0] for array in (*shapes, loc, scale))
        size = loc.shape if size is None else tuple(np.atleast_1d(size))
        size = (1,) * (loc.ndim - len(size)) + size
        if np.broadcast_shapes(loc.shape, size) != size:
            raise ValueError(f"size is {size}, but the parameters have the shape {loc.shape}.")
        if np.all(scale == 0):
            return loc * np.ones(size)
        elementwise.shape_of(size)
        return self.dist.draw(_generator(random_state), *shapes, size) * scale + loc


class FrozenContinuous(Frozen):
    def pdf(self, x: Any) -> Any:
        return self._at("pdf", x) / np.where(self._scale > 0, self._scale, nan)

    def logpdf(self, x: Any) -> Any:
        return self._at("logpdf", x) - np.log(np.where(self._scale > 0, self._scale, nan))


class FrozenDiscrete(Frozen):
    def pmf(self, k: Any) -> Any:
        return self._at("pmf", k)

    def logpmf(self, k: Any) -> Any:
        return self._at("logpmf", k)

    def support(self) -> tuple[Any, Any]:
        low, high = self.ppf(0) + 1, self.ppf(1)
        whole = np.all(self._valid()) and self._loc.dtype.kind != "f"
        return tuple(
            end.astype(np.int64) if whole and np.all(end < inf) else end for end in (low, high)
        )

    def rvs(self, size: Any = None, random_state: Any = None) -> Any:
        draws = super().rvs(size, random_state)
        return draws.astype(np.int64) if np.ndim(draws) else int(draws)


class Family(Partial):
    """A distribution of one variable, whose parameters come first or with each call."""

    def __init__(self, name: str, allows: Callable[..., Any], draw: Callable[..., Any]) -> None:
        self.name, self.allows, self.draw = name, allows, draw
        self.formulas = getattr(distributions, name)
        self.__doc__ = self.formulas.__doc__.partition("\n")[0]
        self.frozen = FrozenDiscrete if issubclass(self.formulas, Discrete) else FrozenContinuous
        defaults = {"loc": 0, "scale": 1}
        self.signature = Signature(
            [
                Parameter(
                    p, Parameter.POSITIONAL_OR_KEYWORD, default=defaults.get(p, Parameter.empty)
                )
                for p in parameter_names(self.formulas.__init__)
            ]
        )

    def __call__(self, *args: Any, **kwds: Any) -> Frozen:
        return self.frozen(self, args, kwds)

    freeze = __call__

    def __reduce__(self) -> str:
        return self.name

    def __getattr__(self, member: str) -> Any:
        """A method of the frozen distribution: norm.pdf(x, 2, 3) is norm(2, 3).pdf(x)."""
        if member.startswith("_") or not hasattr(self.frozen, member):
            return super().__getattr__(member)
        method = getattr(self.frozen, member)
        names = parameter_names(method)
        first = len(names) - len(method.__defaults__ or ())
        last = first + len(self.signature.parameters)

        def unfrozen(*args: Any, **kwds: Any) -> Any:
            if "k" in kwds and names == ("x",) and self.frozen is FrozenDiscrete:
                kwds["x"] = kwds.pop("k")
            own = {name: kwds.pop(name) for name in names if name in kwds}
            return method(self(*args[first:last], **kwds), *args[:first], *args[last:], **own)

        return unfrozen


class Normal(Family):
    def fit(self, data: Any, *, floc: Any = None, fscale: Any = None) -> tuple[Any, Any]:
        """The loc and scale that make the data most likely. floc or fscale holds one fixed."""
        data = _numbers(data, "data")
        if floc is not None and fscale is not None:
            raise ValueError("floc and fscale are both given, which leaves nothing to fit.")
        if not np.isfinite(data).all():
            raise ValueError("The data contains non-finite values. Remove them.")
        loc = data.mean() if floc is None else floc
        return loc, np.sqrt(((data - loc) ** 2).mean()) if fscale is None else fscale


class FrozenMultivariateNormal(Partial):
    name = "multivariate_normal"

    def __init__(
        self, mean: Any = None, cov: Any = 1, allow_singular: bool = False, seed: Any = None
    ) -> None:
        cov = np.asarray(1 if cov is None else cov, dtype=float)
        if mean is None:
            mean = np.zeros(len(cov) if cov.ndim == 2 else 1)
        self.mean = np.asarray(mean, dtype=float)
        self.dim = self.mean.size
        if self.dim == 1:
            self.mean, cov = self.mean.reshape(1), cov.reshape(1, 1)
        self.cov = np.diag(np.broadcast_to(cov, self.dim)) if cov.ndim < 2 else cov
        if self.mean.ndim != 1 or self.cov.shape != (self.dim, self.dim) or cov.shape == (1,):
            raise ValueError(
                f"mean has the shape {self.mean.shape} and cov {cov.shape}. "
                "Give a list of means, and a square matrix with a row for each."
            )
        self._variances, self._directions = np.linalg.eigh(np.asarray_chkfinite(self.cov))
        least, tiny = self._variances[0], 1e6 * np.finfo(float).eps * abs(self._variances).max()
        if least < -tiny:
            raise ValueError("cov must be symmetric positive semidefinite.")
        self._singular = least <= tiny
        if self._singular and not allow_singular:
            raise np.linalg.LinAlgError("cov is singular, but must be positive definite.")
        self._seed = seed if seed is None else _generator(seed)

    def logpdf(self, x: Any) -> Any:
        if self._singular:
            self.__getattr__("pdf, for a singular cov,")
        points = np.atleast_1d(np.asarray(x, dtype=float))
        if points.ndim == 1 and self.dim == 1:
            points = points[:, None]
        z = (points - self.mean) @ self._directions / np.sqrt(self._variances)
        return (-(np.log(2 * np.pi * self._variances) + z * z).sum(axis=-1) / 2).squeeze()[()]

    def pdf(self, x: Any) -> Any:
        return np.exp(self.logpdf(x))

    def rvs(self, size: Any = 1, random_state: Any = None) -> Any:
        elementwise.shape_of(size)
        rng = _generator(self._seed if random_state is None else random_state)
        return rng.multivariate_normal(self.mean, self.cov, size).squeeze()[()]


class MultivariateNormal(Partial):
    """The normal distribution with a list of means and a covariance matrix."""

    name = "multivariate_normal"
    __call__ = staticmethod(FrozenMultivariateNormal)

    def pdf(self, x: Any, mean: Any = None, cov: Any = 1, allow_singular: bool = False) -> Any:
        return self(mean, cov, allow_singular).pdf(x)

    def logpdf(self, x: Any, mean: Any = None, cov: Any = 1, allow_singular: bool = False) -> Any:
        return self(mean, cov, allow_singular).logpdf(x)

    def rvs(self, mean: Any = None, cov: Any = 1, size: Any = 1, random_state: Any = None) -> Any:
        return self(mean, cov, allow_singular=True).rvs(size, random_state)


class FrozenMultinomial(Partial):
    name = "multinomial"

    def __init__(self, n: Any, p: Any, seed: Any = None) -> None:
        self.n, self.p = _numbers(n, "n").astype(np.int64), _numbers(p, "p").astype(float)
        self._seed = seed if seed is None else _generator(seed)

    def _each(self, method: str, shape: tuple[int, ...], *points: Any) -> Any:
        """A method of pycore's for each set of parameters, with NaN where they are impossible."""
        n, *rows = np.broadcast_arrays(self.n[..., None], self.p, *points)
        results = np.full(n.shape[:-1] + shape, nan)
        for at in np.ndindex(n.shape[:-1]):
            p, *x = (row[at].tolist() for row in rows)
            with suppress(StatsError):
                results[at] = getattr(distributions.multinomial(n[at][0], p), method)(*x)
        return results[()]

    def logpmf(self, x: Any) -> Any:
        if (counts := _numbers(x, "x")).shape[-1:] != self.p.shape[-1:]:
            raise ValueError(f"x has the shape {counts.shape}. Give one count for each of p.")
        return self._each("logpmf", (), counts)

    def pmf(self, x: Any) -> Any:
        return np.exp(self.logpmf(x))

    def mean(self) -> Any:
        return self._each("mean", self.p.shape[-1:])

    def cov(self) -> Any:
        return self._each("cov", self.p.shape[-1:] * 2)

    def rvs(self, size: Any = 1, random_state: Any = None) -> Any:
        elementwise.shape_of(size)
        rng = _generator(self._seed if random_state is None else random_state)
        return rng.multinomial(self.n[()], self.p, size).astype(np.int64)


class Multinomial(Partial):
    """How many of n trials fall in each category, given the probability of each."""

    name = "multinomial"
    __call__ = staticmethod(FrozenMultinomial)

    def pmf(self, x: Any, n: Any, p: Any) -> Any:
        return self(n, p).pmf(x)

    def logpmf(self, x: Any, n: Any, p: Any) -> Any:
        return self(n, p).logpmf(x)

    def mean(self, n: Any, p: Any) -> Any:
        return self(n, p).mean()

    def cov(self, n: Any, p: Any) -> Any:
        return self(n, p).cov()

    def rvs(self, n: Any, p: Any, size: Any = None, random_state: Any = None) -> Any:
        return self(n, p).rvs(size, random_state)


class FrozenDirichlet(Partial):
    name = "dirichlet"

    def __init__(self, alpha: Any, seed: Any = None) -> None:
        self.alpha = _numbers(alpha, "alpha")
        self._formulas = distributions.dirichlet(self.alpha)
        self._seed = seed if seed is None else _generator(seed)

    def logpdf(self, x: Any) -> Any:
        return np.squeeze(self._formulas.logpdf(_numbers(x, "x")))[()]

    def pdf(self, x: Any) -> Any:
        return np.exp(self.logpdf(x))

    def mean(self) -> Any:
        return self._formulas.mean()

    def var(self) -> Any:
        return self._formulas.var()

    def cov(self) -> Any:
        return self._formulas.cov()

    def rvs(self, size: Any = 1, random_state: Any = None) -> Any:
        elementwise.shape_of(size)
        rng = _generator(self._seed if random_state is None else random_state)
        return rng.dirichlet(self.alpha, size)


class Dirichlet(Partial):
    """A distribution for probabilities that add up to 1."""

    name = "dirichlet"
    __call__ = staticmethod(FrozenDirichlet)

    def pdf(self, x: Any, alpha: Any) -> Any:
        return self(alpha).pdf(x)

    def logpdf(self, x: Any, alpha: Any) -> Any:
        return self(alpha).logpdf(x)

    def mean(self, alpha: Any) -> Any:
        return self(alpha).mean()

    def var(self, alpha: Any) -> Any:
        return self(alpha).var()

    def cov(self, alpha: Any) -> Any:
        return self(alpha).cov()

    def rvs(self, alpha: Any, size: Any = 1, random_state: Any = None) -> Any:
        return self(alpha).rvs(size, random_state)


def _numbers(value: Any, name: str) -> Any:
    array = np.asarray(value)
    if array.dtype.kind not in "biuf":
        raise TypeError(f"{name} is {value!r:.60}, but must be a float or an array of floats.")
    return array


def _generator(random_state: Any) -> Any:
    """What to draw from. The module np.random stands for the generator that np.random.seed sets."""
    if random_state is None or random_state is np.random:
        return np.random
    if isinstance(random_state, np.random.RandomState | np.random.Generator):
        return random_state
    if isinstance(random_state, int | np.integer):
        return np.random.RandomState(random_state)
    raise ValueError(
        f"random_state is {random_state!r}, but must be a whole number or a NumPy generator."
    )


def _is_probability(p: Any) -> Any:
    return (p >= 0) & (p <= 1)


def _is_count(n: Any) -> Any:
    return (n >= 0) & (n == np.floor(n))


def _draw_hypergeometric(rng: Any, total: Any, marked: Any, drawn: Any, size: Any) -> Any:
    counts = (np.asarray(n, dtype=int) for n in (marked, total - marked, drawn))
    return rng.hypergeometric(*counts, size)


# Each family, with the shape parameters that it allows and the call by which SciPy draws from it.
bernoulli = Family("bernoulli", _is_probability, lambda rng, p, size: rng.binomial(1, p, size))
binom = Family(
    "binom",
    lambda n, p: _is_count(n) & _is_probability(p),
    lambda rng, n, p, size: rng.binomial(np.asarray(n, dtype=int), p, size),
)
poisson = Family("poisson", lambda mu: mu >= 0, lambda rng, mu, size: rng.poisson(mu, size))
geom = Family("geom", lambda p: (p > 0) & (p <= 1), lambda rng, p, size: rng.geometric(p, size))
nbinom = Family(
    "nbinom",
    lambda n, p: (n > 0) & (p > 0) & (p <= 1),
    lambda rng, n, p, size: rng.negative_binomial(n, p, size),
)
hypergeom = Family(
    "hypergeom",
    lambda m, n, k: (m > 0) & _is_count(m) & _is_count(n) & _is_count(k) & (n <= m) & (k <= m),
    _draw_hypergeometric,
)
uniform = Family("uniform", lambda: True, lambda rng, size: rng.uniform(0.0, 1.0, size))
expon = Family("expon", lambda: True, lambda rng, size: rng.standard_exponential(size))
norm = Normal("norm", lambda: True, lambda rng, size: rng.standard_normal(size))
beta = Family("beta", lambda a, b: (a > 0) & (b > 0), lambda rng, a, b, size: rng.beta(a, b, size))
gamma = Family("gamma", lambda a: a > 0, lambda rng, a, size: rng.standard_gamma(a, size))
chi2 = Family("chi2", lambda df: df > 0, lambda rng, df, size: rng.chisquare(df, size))
t = Family("t", lambda df: df > 0, lambda rng, df, size: rng.standard_t(df, size))
f = Family("f", lambda m, n: (m > 0) & (n > 0), lambda rng, m, n, size: rng.f(m, n, size))
lognorm = Family(
    "lognorm", lambda s: s > 0, lambda rng, s, size: np.exp(s * rng.standard_normal(size))
)
multivariate_normal = MultivariateNormal()
multinomial = Multinomial()
dirichlet = Dirichlet()
