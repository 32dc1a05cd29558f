"""The families of a generalised linear model: how a response varies about its mean."""

from collections.abc import Callable
from math import exp, fsum, inf, lgamma, log, log1p, pi, sqrt
from random import Random
from typing import Any

from pycore.language import gettext

from ..numerics import special
from ..numerics.linalg import Vector
from ..support.checks import StatsError
from .links import LINKS


class Family:
    """A distribution for the response, and a link. The first of `links` is the default."""

    links: tuple[str, ...]
    low, high = -inf, inf  # The limits of a mean.
    has_dispersion = False  # Whether the variance has a factor that must be estimated.

    def __init__(self, link: str) -> None:
        self.link = LINKS[link]

    def start(self, y: float, weight: float, average: float) -> float:
        """A first guess at a row's mean, inside the limits."""
        return (y + average) / 2

    def errors(self, y: Vector, means: Vector, linear: Vector) -> tuple[Vector, Vector]:
        """Each y less its mean, and its variance if its weight and the dispersion were 1."""
        return [a - m for a, m in zip(y, means, strict=True)], list(map(self.variance, means))

    def working(self, y: Vector, means: Vector, linear: Vector) -> tuple[Vector, Vector]:
        """Each row's working weight (dμ/dη)² / V(μ), and working residual (y - μ) / (dμ/dη)."""
        errors, variances = self.errors(y, means, linear)
        slopes = list(map(self.link.slope, linear))
        # A row whose mean has reached a limit is fitted exactly, and has no weight.
        weights = [s * (s / v) if v else 0.0 for s, v in zip(slopes, variances, strict=True)]
        each = zip(errors, slopes, weights, strict=True)
        return weights, [e / s if w else 0.0 for e, s, w in each]

    def deviances(self, y: Vector, means: Vector, linear: Vector) -> list[float]:
        """Twice the log-likelihood that each row loses because its mean is not its y."""
        return list(map(self.deviance, y, means))

    def variance(self, mean: float) -> float:
        """The variance function."""
        raise NotImplementedError

    def deviance(self, y: float, mean: float) -> float:
        """One row's deviance."""
        raise NotImplementedError

    def loglik(self, y: Vector, weights: Vector, deviance: float) -> float:
        """The log-likelihood of a fit that has this deviance."""
        raise NotImplementedError

    def draw(self, rng: Random, mean: float, weight: float, dispersion: float) -> Any:
        """One random response."""
        raise NotImplementedError


class Gaussian(Family):
    """Measurements with a constant variance."""

    links, has_dispersion = ("identity", "log", "inverse", "sqrt"), True

    def start(self, y: float, weight: float, average: float) -> float:
        return y if self.link is LINKS["identity"] else (max(y, 0) + abs(average)) / 2 or 1.0

    def variance(self, mean: float) -> float:
        return 1.0

    def deviance(self, y: float, mean: float) -> float:
        return (y - mean) * (y - mean)

    def loglik(self, y: Vector, weights: Vector, deviance: float) -> float:
        log_variance = special.safe_log(2 * pi * deviance / len(y))
        return (fsum(map(log, weights)) - len(y) * (log_variance + 1)) / 2

    def draw(self, rng: Random, mean: float, weight: float, dispersion: float) -> float:
        return rng.gauss(mean, sqrt(dispersion / weight))


class Gamma(Family):
    """Positive measurements whose standard deviation is in proportion to their mean."""

    links, low, has_dispersion = ("inverse", "log", "identity", "sqrt"), 0, True

    def variance(self, mean: float) -> float:
        return mean * mean

    def deviance(self, y: float, mean: float) -> float:
        return 2 * divergence(mean, y) / mean if mean else inf

    def loglik(self, y: Vector, weights: Vector, deviance: float) -> float:
        if not deviance:
            return inf
        dispersion = deviance / len(y)  # As in R.
        peaks = fsum(special.gamma_peak(w / dispersion) for w in weights)
        return peaks - fsum(map(log, y)) - len(y) / 2

    def draw(self, rng: Random, mean: float, weight: float, dispersion: float) -> float:
        if not dispersion:
            return mean
        return rng.gammavariate(weight / dispersion, mean * dispersion / weight)


class Poisson(Family):
    """Counts whose variance equals their mean."""

    links, low = ("log", "identity", "sqrt"), 0

    def variance(self, mean: float) -> float:
        return mean

    def deviance(self, y: float, mean: float) -> float:
        return 2 * divergence(y, mean)

    def loglik(self, y: Vector, weights: Vector, deviance: float) -> float:
        return saturated(y, weights, self.saturated_log_mass) - deviance / 2

    def saturated_log_mass(self, y: float) -> float:
        """The log-probability of a count above 0, if its mean were that count."""
        return special.gamma_peak(y) - log(y)

    def draw(self, rng: Random, mean: float, weight: float, dispersion: float) -> int:
        from ..distributions import poisson

        if weight != 1:
            raise StatsError(
                gettext(
                    "Counts with weights have no distribution to simulate. For an exposure, use "
                    "offset(log(exposure)); for repeated rows, repeat them in the table."
                )
            )
        return int(poisson(mean)._draw(rng))


class NegativeBinomial(Poisson):
    """Counts with variance μ + μ²/θ: Poisson counts whose rates vary as a gamma with shape θ."""

    def __init__(self, link: str, theta: float) -> None:
        super().__init__(link)
        self.theta = theta

    def variance(self, mean: float) -> float:
        return mean + mean * mean / self.theta

    def deviance(self, y: float, mean: float) -> float:
        share = (y + self.theta) / (mean + self.theta)
        return 2 * (divergence(y, mean * share) + divergence(self.theta, self.theta * share))

    def saturated_log_mass(self, y: float) -> float:
        theta = self.theta
        choices = special.log_rising(theta, y) - lgamma(y + 1)
        return choices - theta * log1p(y / theta) - y * log1p(theta / y)

    def draw(self, rng: Random, mean: float, weight: float, dispersion: float) -> int:
        return super().draw(rng, mean * rng.gammavariate(self.theta, 1 / self.theta), weight, 1)


class Binomial(Family):
    """Shares of successes. A row's weight is its number of trials."""

    links, low, high = ("logit", "probit", "cloglog", "log", "identity"), 0, 1

    def start(self, y: float, weight: float, average: float) -> float:
        return (min(weight, 1e6) * y + 0.5) / (min(weight, 1e6) + 1)

    def errors(self, y: Vector, means: Vector, linear: Vector) -> tuple[Vector, Vector]:
        complements = list(map(self.link.complement, linear))
        errors = [a * q - (1 - a) * p for a, p, q in zip(y, means, complements, strict=True)]
        return errors, [p * q for p, q in zip(means, complements, strict=True)]

    def deviances(self, y: Vector, means: Vector, linear: Vector) -> list[float]:
        complements, safe_log = map(self.link.complement, linear), special.safe_log
        return [
            2 * (divergence(a, p) + divergence(1 - a, q))
            if 0 < a < 1
            else -2 * safe_log(p if a else q)
            for a, p, q in zip(y, means, complements, strict=True)
        ]

    def loglik(self, y: Vector, weights: Vector, deviance: float) -> float:
        peak = special.gamma_peak
        mixed = [(a * n, (1 - a) * n, n) for a, n in zip(y, weights, strict=True) if 0 < a < 1]
        return (
            fsum(peak(k) + peak(m) - peak(n) + log(n / (k * m)) for k, m, n in mixed) - deviance / 2
        )

    def draw(self, rng: Random, mean: float, weight: float, dispersion: float) -> float:
        from ..distributions import binom

        if weight == 1:
            return int(rng.random() < mean)
        if not weight.is_integer():
            raise StatsError(
                gettext(
                    "A weight is {weight:g}, but to simulate it must count trials.", weight=weight
                )
            )
        return binom(weight, mean)._draw(rng) / weight


class Logit(Binomial):
    """The binomial with the logit link.

    Its formulas simplify, and still hold for an outlier whose probability underflows to 0.
    """

    def __init__(self) -> None:
        super().__init__("logit")

    def working(self, y: Vector, means: Vector, linear: Vector) -> tuple[Vector, Vector]:
        errors, variances = self.errors(y, means, linear)
        weights = [v if v > 1e-300 else 1e-300 for v in variances]  # Here dμ/dη is V(μ).
        return weights, [e / w for e, w in zip(errors, weights, strict=True)]

    def deviances(self, y: Vector, means: Vector, linear: Vector) -> list[float]:
        if not set(y) <= {0, 1}:
            return super().deviances(y, means, linear)
        # An outcome's probability is 1 / (1 + eᶻ), where z is the log-odds against it.
        against = [-eta if outcome else eta for outcome, eta in zip(y, linear, strict=True)]
        return [2 * (log1p(exp(z)) if z < 700 else z) for z in against]


def divergence(count: float, expected: float) -> float:
    """count·log(count / expected) - (count - expected), which is 0 only if the two are equal."""
    if count == 0:
        return expected
    return special.deviance(count, 1, expected, count - expected) if expected else inf


def saturated(y: Vector, weights: Vector, log_mass: Callable[[float], float]) -> float:
    """The log-likelihood of the saturated model, in which each count is its own mean."""
    logs = {count: log_mass(count) if count else 0.0 for count in set(y)}
    return fsum(w * logs[count] for count, w in zip(y, weights, strict=True))
