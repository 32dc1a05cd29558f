"""The negative binomial's theta, which says how much more than Poisson counts the counts vary."""

from collections import defaultdict
from math import exp, fsum, inf, log, log1p

from ..numerics.linalg import Vector, dot
from ..numerics.roots import find_root
from ..numerics.special import digamma_difference

# Where theta is this many times the largest mean, the variance is Poisson's to six digits.
POISSON_BEYOND = 1e6


def likeliest_theta(y: Vector, means: Vector, weights: Vector, guess: float) -> float:
    """The theta at which the score is 0, given the means. It is infinite for Poisson counts."""
    frequencies: dict[float, float] = defaultdict(float)
    for count, weight in zip(y, weights, strict=True):
        frequencies[count] += weight
    limit = log(POISSON_BEYOND * max(means))

    def score(log_theta: float) -> float:
        theta = exp(min(log_theta, limit))
        differences = fsum(w * digamma_difference(theta, count) for count, w in frequencies.items())
        rest = [(m - a) / (theta + m) - log1p(m / theta) for a, m in zip(y, means, strict=True)]
        return float(theta * (differences + dot(weights, rest)))

    start = log(guess) if guess < inf else 0.0
    return exp(find_root(score, start, 0.25 if score(start) > 0 else -0.25, 9))
