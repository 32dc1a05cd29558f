"""What fitted models share: information criteria, and intervals from standard errors."""

from collections.abc import Sequence
from math import log

from pycore.language import gettext

from . import checks
from .checks import StatsError
from .summary import Result, named_values, table


def aic(loglik: float, k: float) -> float:
    """Akaike's criterion for a model with k fitted parameters: 2k - 2·loglik. Lower is better.

    >>> aic(-100, 3)
    206.0
    """
    return 2 * checks.non_negative(k, "k") - 2 * checks.number(loglik, "loglik", infinite=True)


def bic(loglik: float, k: float, n: int) -> float:
    """The Bayesian criterion for k parameters and n cases: k·log(n) - 2·loglik. Lower is better.

    >>> round(bic(-100, 3, 50), 2)
    211.74
    """
    penalty = checks.non_negative(k, "k") * log(checks.whole(n, "n", 1))
    return penalty - 2 * checks.number(loglik, "loglik", infinite=True)


class Fitted(Result):
    """A model that was fitted to n cases."""

    loglik: float
    n: int | None

    def _parameter_count(self) -> float:
        raise NotImplementedError

    @property
    def aic(self) -> float:
        """Akaike's information criterion. Lower is better."""
        return aic(self.loglik, self._parameter_count())

    @property
    def bic(self) -> float:
        """The Bayesian information criterion. Lower is better."""
        if self.n is None:
            raise StatsError(
                gettext("BIC needs the size of the data, but n is None. Pass n=len(data).")
            )
        return bic(self.loglik, self._parameter_count(), self.n)

    def _scores(self) -> str:
        scores: dict[str, object] = {gettext("log-likelihood"): self.loglik, "AIC": self.aic}
        return named_values(scores if self.n is None else {**scores, "BIC": self.bic})


def no_residuals() -> StatsError:
    """The error for a fit that has as many coefficients as cases."""
    return StatsError(
        gettext(
            "The fit passes through every point, so nothing is left to measure the noise. Give "
            "more rows than coefficients."
        )
    )


def intervals(
    estimates: Sequence[float],
    std_errors: Sequence[float],
    confidence: float,
    df: float,
) -> tuple[tuple[float, float], ...]:
    """Each estimate, give or take so many standard errors, by Student's t."""
    from ..distributions import t

    if df <= 0:
        raise no_residuals()
    _, quantile = t(df).interval(checks.confidence(confidence))
    return tuple(
        (x - quantile * e, x + quantile * e) for x, e in zip(estimates, std_errors, strict=True)
    )


def estimates_table(
    title: str,
    names: Sequence[str],
    estimates: Sequence[float],
    errors: Sequence[float],
    *notes: str,
) -> str:
    """A summary with one line for each parameter."""
    rows = zip(names, estimates, errors, strict=True)
    return table(title, ("", gettext("estimate"), gettext("std error")), rows, *notes)
