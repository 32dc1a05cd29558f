"""Tests between nested models: does the larger fit better than chance would allow?"""

from dataclasses import dataclass
from math import hypot, inf, isnan

from pycore.language import N_, gettext, ngettext

from ..numerics.linalg import Vector, add_scaled, times
from ..support.checks import StatsError, show
from ..support.summary import Result, cell, table
from .model import Model, f_tail, p_text, ratio

KINDS = {  # By whether the fit is robust, and whether its dispersion is known.
    (False, False): "F",
    (False, True): N_("Likelihood-ratio chi-squared"),
    (True, False): N_("Robust Wald F"),
    (True, True): N_("Robust Wald chi-squared"),
}


@dataclass(frozen=True, repr=False)
class Anova(Result):
    """A test of a smaller model against a larger. `df` is the number of extra coefficients.

    >>> data = {"x": [1, 2, 3, 4], "y": [2, 4, 5, 8]}
    >>> test = anova(ols("y ~ 1", data), ols("y ~ x", data))
    >>> test.kind, test.df, round(test.statistic, 2), round(test.p_value, 4)
    ('F', 1, 51.57, 0.0188)
    """

    kind: str
    statistic: float
    df: int
    p_value: float
    small: Model
    large: Model

    def summary(self) -> str:
        fits = self.small, self.large
        rows = [(fit.formula, fit.df, fit.deviance) for fit in fits]
        header = (
            gettext("model"),
            gettext("residual df"),
            gettext("deviance") if hasattr(self.large, "link") else gettext("SSE"),
        )
        test, df = f"{gettext(self.kind)} {cell(self.statistic)}", self.df
        if (df2 := self.large._test_df) == inf:
            result = gettext(
                "{test} on {df} df, p-value {p}", test=test, df=df, p=p_text(self.p_value)
            )
        else:
            result = gettext(
                "{test} on {df} and {df2:,} df, p-value {p}",
                test=test,
                df=df,
                df2=df2,
                p=p_text(self.p_value),
            )
        return table(gettext("Nested models, n = {n:,}", n=self.large.n), header, rows, result)


def anova(small: Model, large: Model) -> Anova:
    """The test of two fits to the same rows, where one is a special case of the other.

    It is an F test where the noise is estimated, and otherwise a likelihood-ratio test. If the
    larger fit has robust standard errors, it is a Wald test that uses them.

    >>> data = {"x": [1, 2, 3, 4, 5, 6], "y": [1.2, 3.9, 9.3, 15.8, 25.1, 36.4]}
    >>> anova(ols("y ~ x", data), ols("y ~ x + I(x^2)", data))
    Nested models, n = 6
    model           residual df       SSE
    y ~ x                     4    41.051
    y ~ x + I(x^2)            3  0.170571
    F 719.003 on 1 and 3 df, p-value 0.000114
    """
    for fit in small, large:
        if not isinstance(fit, Model):
            raise StatsError(
                gettext(
                    "anova compares two fits from ols or glm, but was given {fit}.", fit=show(fit)
                )
            )
    small, large = sorted((small, large), key=lambda fit: len(fit.names))
    check_same_data(small, large)
    columns = small._basis.columns
    check_nested(small, large, columns)
    df, known = small.df - large.df, large._test_df == inf
    kind = KINDS[bool(large._robust), known]
    if large._robust:
        if isnan(chi_squared := large._wald(columns, small._matrix.offset)):
            raise StatsError(
                ngettext(
                    "The robust covariance is too poor to test {n} coefficient at once. Test "
                    "fewer, or give more clusters or rows.",
                    "The robust covariance is too poor to test {n} coefficients at once. Test "
                    "fewer, or give more clusters or rows.",
                    df,
                )
            )
    elif getattr(large, "family", "") == "negative_binomial":  # Each fit has its own theta.
        chi_squared = max(2 * (large.loglik - small.loglik), 0.0)
    else:
        chi_squared = ratio(max(small.deviance - large.deviance, 0.0), large._noise())
    p_value = f_tail(chi_squared / df, df, large._test_df)
    return Anova(kind, chi_squared if known else chi_squared / df, df, p_value, small, large)


def check_same_data(small: Model, large: Model) -> None:
    """Check that two fits are of one kind, and describe the same responses."""
    kinds = [
        f"{getattr(fit, 'family', 'ols')} ({getattr(fit, 'link', 'identity')})"
        for fit in (small, large)
    ]
    if kinds[0] != kinds[1]:
        raise StatsError(
            gettext(
                "One fit is {kind} and the other is {other}. Compare their AIC.",
                kind=kinds[0],
                other=kinds[1],
            )
        )
    if small.n != large.n or (small.rows != large.rows and small.y != large.y):
        raise StatsError(
            gettext(
                "The fits use different rows: {n:,} and {other_n:,}, after dropping {dropped:,} "
                "and {other_dropped:,}. Fit both to the rows that are complete for the larger, "
                "whose positions are in its .rows.",
                n=small.n,
                other_n=large.n,
                dropped=small.dropped,
                other_dropped=large.dropped,
            )
        )
    if small.y != large.y or list(small._weights) != list(large._weights):
        raise StatsError(
            gettext("The fits have different responses or weights. Give both the same.")
        )
    if small._robust and not large._robust:
        raise StatsError(
            gettext("Only the smaller fit is robust. Give the larger the same option.")
        )


def check_nested(small: Model, large: Model, columns: list[list[float]]) -> None:
    """Check that the larger model can make every prediction that the smaller can."""
    shift = add_scaled(small._matrix.offset, large._matrix.offset, -1)
    if small.df == large.df or not all(spans(large, column) for column in [*columns, shift]):
        raise StatsError(
            gettext(
                "{formula!r} is not a special case of {other!r} with fewer coefficients, so there "
                "is no test between them. Compare their AIC, or cross-validate.",
                formula=small.formula,
                other=large.formula,
            )
        )


def spans(fit: Model, column: Vector) -> bool:
    """Whether a column is a combination of a fit's columns."""
    left = add_scaled(column, times(fit._basis.rows, fit._coordinates(column)), -1)
    return hypot(*left) <= 1e-7 * hypot(*column)
