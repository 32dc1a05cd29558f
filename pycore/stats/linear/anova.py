"""Tests between nested models: does the larger fit better than chance would allow?"""

from dataclasses import dataclass
from math import hypot, inf, isnan

from ..numerics.linalg import Vector, along, times
from ..support.checks import StatsError, show
from ..support.summary import Result, cell, table
from .model import Model, f_tail, p_text, ratio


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
        header = "model", "residual df", "deviance" if hasattr(self.large, "link") else "SSE"
        df = f"{self.df} and {self.large._test_df:,}" if "F" in self.kind else f"{self.df}"
        result = f"{self.kind} {cell(self.statistic)} on {df} df, p-value {p_text(self.p_value)}"
        return table(f"Nested models, n = {self.large.n:,}", header, rows, result)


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
            raise StatsError(f"anova compares two fits from ols or glm, but was given {show(fit)}.")
    small, large = sorted((small, large), key=lambda fit: len(fit.names))
    check_same_data(small, large)
    columns = small._basis.columns
    check_nested(small, large, columns)
    df, known = small.df - large.df, large._test_df == inf
    kind = "Likelihood-ratio chi-squared" if known else "F"
    if large._robust:
        kind = "Robust Wald chi-squared" if known else "Robust Wald F"
        if isnan(chi_squared := large._wald(columns, small._matrix.offset)):
            raise StatsError(
                f"The robust covariance is too poor to test {df} coefficients at once. "
                "Test fewer, or give more clusters or rows."
            )
    elif getattr(large, "family", "") == "negative_binomial":  # Each fit has its own theta.
        chi_squared = max(2 * (large.loglik - small.loglik), 0.0)
    else:
        chi_squared = ratio(max(small.deviance - large.deviance, 0.0), large._noise())
    p_value = f_tail(chi_squared / df, df, large._test_df)
    return Anova(kind, chi_squared if known else chi_squared / df, df, p_value, small, large)


def check_same_data(small: Model, large: Model) -> None:
    """Insist that two fits are of one kind, and describe the same responses."""
    kinds = [
        f"{getattr(fit, 'family', 'ols')} ({getattr(fit, 'link', 'identity')})"
        for fit in (small, large)
    ]
    if kinds[0] != kinds[1]:
        raise StatsError(f"One fit is {kinds[0]} and the other is {kinds[1]}. Compare their AIC.")
    if small.n != large.n or (small.rows != large.rows and small.y != large.y):
        raise StatsError(
            f"The fits use different rows: {small.n:,} and {large.n:,}, after dropping "
            f"{small.dropped:,} and {large.dropped:,}. Fit both to the rows that are complete for "
            "the larger, whose positions are in its .rows."
        )
    if small.y != large.y or list(small._weights) != list(large._weights):
        raise StatsError("The fits have different responses or weights. Give both the same.")
    if small._robust and not large._robust:
        raise StatsError("Only the smaller fit is robust. Give the larger the same option.")


def check_nested(small: Model, large: Model, columns: list[list[float]]) -> None:
    """Insist that the larger model can make every prediction that the smaller can."""
    shift = along(small._matrix.offset, large._matrix.offset, -1)
    if small.df == large.df or not all(spans(large, column) for column in [*columns, shift]):
        raise StatsError(
            f"{small.formula!r} is not a special case of {large.formula!r} with fewer "
            "coefficients, so there is no test between them. Compare their AIC, or cross-validate."
        )


def spans(fit: Model, column: Vector) -> bool:
    """Whether a column is a combination of a fit's columns."""
    left = along(column, times(fit._basis.rows, fit._coordinates(column)), -1)
    return hypot(*left) <= 1e-7 * hypot(*column)
