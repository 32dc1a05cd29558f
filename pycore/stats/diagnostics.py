"""Checks of a fit by eye. Residuals, leverage and Cook's distance are attributes of the fit."""

from .numerics.special import normal_quantile
from .support import checks
from .support.checks import Data

__all__ = ["qq"]


def qq(values: Data) -> tuple[list[float], list[float]]:
    """The points of a normal Q-Q plot: the standard normal's quantiles, and the values in order.

    Values from a normal distribution lie near a straight line. Missing values are left out.

    >>> quantiles, ordered = qq([0.3, -1.2, 2.0])
    >>> [round(z, 2) for z in quantiles], ordered
    ([-0.87, 0.0, 0.87], [-1.2, 0.3, 2.0])
    """
    present = [x for x in checks.items(values, "values") if not checks.is_missing(x)]
    ordered = sorted(checks.numbers(present, "values"))
    n = len(ordered)
    shift = 3 / 8 if n <= 10 else 1 / 2  # The plotting positions of R's qqnorm.
    return [normal_quantile((i + 1 - shift) / (n + 1 - 2 * shift)) for i in range(n)], ordered
