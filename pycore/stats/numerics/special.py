"""The gamma and beta functions behind the distributions.

Everything is worked in logs, so that far tails keep their digits, and is arranged so that large
terms cancel algebraically rather than in floating point. The densities follow Loader, "Fast and
accurate computation of binomial probabilities" (2000); the continued fraction for the beta
follows DiDonato and Morris, ACM Transactions on Mathematical Software 18 (1992).
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import count
from math import erfc, exp, expm1, fsum, inf, lgamma, log, log1p, pi, sqrt

LOG_ROOT_2PI = log(2 * pi) / 2
TINY, HUGE = 5e-324, 1.7e308

# Stirling's series: pairs of a coefficient and a power of x. It is exact to rounding from x = 15.
STIRLING = ((1 / 12, -1), (-1 / 360, -3), (1 / 1260, -5), (-1 / 1680, -7), (1 / 1188, -9))

Tails = tuple[float, float]  # log P(X <= x) and log P(X > x)


def normalise(logs: Sequence[float]) -> list[float]:
    """Probabilities in proportion to the numbers whose logs are given."""
    largest = max(logs)  # The numbers are divided by the largest, so they cannot all underflow.
    numbers = [exp(value - largest) for value in logs]
    total = fsum(numbers)
    return [number / total for number in numbers]


def add_in_logs(first: Sequence[float], second: Sequence[float]) -> list[float]:
    """log(eᵃ + eᵇ) for each pair. Factoring out the larger term avoids underflow and overflow."""
    pairs = zip(first, second, strict=True)
    return [a + log1p(exp(b - a)) if a > b else b + log1p(exp(a - b)) for a, b in pairs]


def safe_log(x: float) -> float:
    """The log, with log(0) = -inf."""
    return log(x) if x > 0 else -inf


def safe_exp(x: float) -> float:
    """The exponential, which is infinite where a float cannot hold it."""
    try:
        return exp(x)
    except OverflowError:
        return inf


def logistic(z: float) -> float:
    """1 / (1 + e⁻ᶻ), without overflow."""
    return 1 / (1 + exp(-z)) if z > -700 else exp(z)


def complement(log_p: float) -> float:
    """log(1 - p), from log p."""
    return log1p(-exp(log_p)) if log_p < -0.7 else safe_log(-expm1(log_p))


def from_lower(log_p: float) -> Tails:
    """Both tails, from the lower one."""
    return log_p, complement(log_p)


def stirling_error(x: float) -> float:
    """What Stirling's formula leaves out of log Γ(x)."""
    if x < 15:
        return lgamma(x) - (x - 0.5) * log(x) + x - LOG_ROOT_2PI
    return sum(c * x**power for c, power in STIRLING)


def log_rising(x: float, a: float) -> float:
    """log Γ(x + a) - log Γ(x), with all its digits even when a is tiny beside x."""
    total = 0.0
    while x < 15:
        total -= log1p(a / x)
        x += 1
    growth = log1p(a / x)
    total += sum(c * x**power * expm1(power * growth) for c, power in STIRLING)
    return total + (x - 0.5) * growth + a * log(x + a) - a


def digamma_difference(x: float, a: float) -> float:
    """ψ(x + a) - ψ(x), which is the derivative of log_rising(x, a) by x."""
    total = 0.0
    while x < 15:
        total += a / (x * (x + a))
        x += 1
    growth = log1p(a / x)
    total += sum(
        c * power * x ** (power - 1) * expm1((power - 1) * growth) for c, power in STIRLING
    )
    return total + growth + a / (2 * x * (x + a))


def deviance(a: float, n: float, x: float, gap: float) -> float:
    """a·log(a / nx) - gap, where gap = a - nx: how far a count is from what was expected."""
    v = gap / (a + n * x)
    if abs(v) > 0.1:
        ratio = a / n / x
        return a * (log(ratio) if 1e-300 < ratio < inf else log(a) - log(n) - log(x)) - gap
    total, term = gap * v, 2 * a * v
    for odd in range(3, 21, 2):
        term *= v * v
        total += term / odd
    return total


@lru_cache(maxsize=256)
def gamma_peak(a: float) -> float:
    """The log of aᵃe⁻ᵃ / Γ(a)."""
    return log(a) / 2 - LOG_ROOT_2PI - stirling_error(a)


def gamma_kernel(a: float, x: float) -> float:
    """The log of xᵃe⁻ˣ / Γ(a), for x above 0."""
    return gamma_peak(a) - deviance(a, 1, x, a - x)


def beta_gap(a: float, b: float, x: float, y: float) -> float:
    """a - (a + b)x, where y = 1 - x and the smaller of x and y is the more accurate."""
    if x > y:
        return -beta_gap(b, a, y, x)
    if a < 1e4:
        return a - (a + b) * x
    (a1, a2), (b1, b2), (x1, x2) = (value.as_integer_ratio() for value in (a, b, x))
    return (a1 * b2 * (x2 - x1) - b1 * a2 * x1) / (a2 * b2 * x2)


def beta_kernel(a: float, b: float, x: float, y: float) -> float:
    """The log of xᵃyᵇ / B(a, b), for x and y = 1 - x above 0."""
    n, gap = a + b, beta_gap(a, b, x, y)
    peak = gamma_peak(a) + gamma_peak(b) - gamma_peak(n)
    return peak - deviance(a, n, x, gap) - deviance(b, n, y, -gap)


def continued_fraction(first: float, term: Callable[[int], tuple[float, float]]) -> float:
    """first + a₁/(b₁ + a₂/(b₂ + ...)) for term(m) = (aₘ, bₘ), by Lentz's method."""
    value, c, d = first, first, 0.0
    for m in count(1):
        a, b = term(m)
        c, d = b + a / c, 1 / (b + a * d)
        value *= c * d
        if not abs(c * d - 1) > 4e-16:
            break
    return value


def small_shape_series(a: float, factor: Callable[[int], float]) -> float:
    """log(1 + a·Σ tₘ/(a + m)), where tₘ is the product of factor(1) to factor(m)."""
    total, term = 0.0, 1.0
    for m in count(1):
        term *= factor(m)
        total += term / (a + m)
        if abs(term) <= 1e-17 * abs(total):
            break
    return log1p(a * total)


def gamma_tails(a: float, x: float) -> Tails:
    """The tails at x > 0 of a gamma distribution with shape a."""
    if x > a + 1:
        fraction = continued_fraction(x - a + 1, lambda m: (m * (a - m), x - a + 1 + 2 * m))
        return from_lower(gamma_kernel(a, x) - log(fraction))[::-1]
    if a < 1:
        return from_lower(a * log(x) - log_rising(1, a) + small_shape_series(a, lambda m: -x / m))

    # This is the fraction in beta_tails, in the limit of large b. Its terms do not cancel.
    def term(m: int) -> tuple[float, float]:
        ratio = x / (a + 2 * m - 1)
        return (
            (a + m - 1) * m * ratio * ratio,
            m + m * ratio + (a + m) * (a - x + 1 + 2 * m) / (a + 2 * m + 1),
        )

    first = a * (a - x + 1) / (a + 1) or 1e-100
    return from_lower(gamma_kernel(a, x) - log(continued_fraction(first, term)))


def beta_tails(a: float, b: float, x: float, y: float) -> Tails:
    """The tails at x of a beta distribution, where y = 1 - x."""
    gap = beta_gap(a, b, x, y)
    if gap < x - y:  # Beyond x = (a + 1) / (a + b + 2), it is the other tail that converges.
        return beta_tails(b, a, y, x)[::-1]
    if x == 0:
        return -inf, 0.0
    if a < 1:
        series = small_shape_series(a, lambda m: (m - b) * x / m)
        return from_lower(a * log(x) + log_rising(b, a) - log_rising(1, a) + series)

    def term(m: int) -> tuple[float, float]:
        ratio = x / (a + 2 * m - 1)
        return (
            (a + m - 1) * m * (a + b + m - 1) * ratio * (b - m) * ratio,
            m + m * (b - m) * ratio + (a + m) * (gap + 1 + m * (1 + y)) / (a + 2 * m + 1),
        )

    fraction = continued_fraction(a * (gap + 1) / (a + 1) or 1e-100, term)
    return from_lower(beta_kernel(a, b, x, y) - log(fraction))


def normal_cdf(z: float) -> float:
    """P(Z <= z) for a standard normal Z."""
    return erfc(-z / sqrt(2)) / 2


def normal_quantile(p: float) -> float:
    """The z with P(Z <= z) = p."""
    from statistics import NormalDist  # It is slow to import, and few programs need it.

    return NormalDist().inv_cdf(p)


def normal_log_cdf(z: float) -> float:
    """log P(Z <= z) for a standard normal Z."""
    if z > 0:
        return log1p(-normal_cdf(-z))
    if z > -30:
        return log(normal_cdf(z))
    return -z * z / 2 - LOG_ROOT_2PI - log(continued_fraction(-z, lambda m: (m, -z)))


def invert_tail(
    tails: Callable[[float], Tails],
    log_density: Callable[[float], float],
    p: float,
    upper: bool,
    guess: float,
) -> float:
    """The x > 0 at which a tail holds probability p, for p strictly between 0 and 1.

    Newton's method on log tail against log x, inside a bracket that is halved if a step leaves it.
    """
    if p > 0.5:
        p, upper = 1 - p, not upper
    low, high, x, sign = TINY, HUGE, guess, -1 if upper else 1
    for attempt in range(200):
        log_tail = tails(x)[upper]
        excess = sign * (log_tail - log(p))
        low, high = (low, x) if excess > 0 else (x, high)
        log_slope = log_density(x) + log(x) - log_tail
        trusted = abs(log_slope) < 700 and log_tail > -1e4 and attempt < 40
        step = -excess / exp(log_slope) if trusted else inf
        if abs(step) < 1e-14:
            return x * exp(step)
        x = x * exp(step) if abs(step) < 700 else high
        if not low < x < high:
            x = sqrt(low) * sqrt(high)
            if not low < x < high:
                break
    if low == TINY:
        return 0.0
    return inf if high == HUGE else x
