"""Link functions: how a mean μ is tied to the linear predictor η."""

from collections.abc import Callable
from math import exp, expm1, inf, log, sqrt
from typing import NamedTuple

from ..numerics.special import LOG_ROOT_2PI, logistic, normal_cdf, normal_quantile, safe_exp

Function = Callable[[float], float]


class Link(NamedTuple):
    """A link function, with its inverse and the derivative of the inverse."""

    link: Function  # η from μ
    mean: Function  # μ from η
    slope: Function  # dμ/dη from η
    complement: Function  # 1 - μ from η, which keeps its digits where μ is near 1
    unlimited: bool  # Whether η has no units, and μ reaches 0 only as η goes to -∞.


def logistic_slope(eta: float) -> float:
    """The derivative of the logistic function."""
    small = exp(-abs(eta))
    return small / (1 + small) ** 2


LINKS = {
    "identity": Link(float, float, lambda _: 1.0, lambda eta: 1 - eta, False),
    "log": Link(log, safe_exp, safe_exp, lambda eta: -expm1(min(eta, 1)), True),
    "logit": Link(
        lambda mu: log(mu / (1 - mu)), logistic, logistic_slope, lambda eta: logistic(-eta), True
    ),
    "probit": Link(
        normal_quantile,
        normal_cdf,
        lambda eta: exp(-eta * eta / 2 - LOG_ROOT_2PI),
        lambda eta: normal_cdf(-eta),
        True,
    ),
    "cloglog": Link(
        lambda mu: log(-log(1 - mu)),
        lambda eta: -expm1(-safe_exp(eta)),
        lambda eta: exp(eta - safe_exp(eta)),
        lambda eta: exp(-safe_exp(eta)),
        True,
    ),
    "inverse": Link(
        lambda mu: 1 / mu,
        lambda eta: 1 / eta if eta > 0 else -inf,
        lambda eta: -1 / eta / eta,
        lambda eta: 1 - 1 / eta,
        False,
    ),
    "sqrt": Link(
        sqrt, lambda eta: eta * abs(eta), lambda eta: 2 * eta, lambda eta: 1 - eta**2, False
    ),
}
