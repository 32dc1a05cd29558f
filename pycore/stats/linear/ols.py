"""Linear models from a formula, fitted by ordinary or weighted least squares."""

from decimal import Decimal, localcontext
from functools import cached_property
from math import fsum, inf, log, nan, sqrt
from random import Random
from typing import Any

from pycore.language import gettext, ngettext

from ..formulas.model_matrix import ModelMatrix
from ..numerics.basis import Basis, combine, rounded
from ..numerics.least_squares import Column, exact
from ..numerics.linalg import Matrix, Vector, dot
from ..numerics.special import LOG_ROOT_2PI
from ..support.summary import cell, named_values
from .model import Model, f_tail, in_table_shape, p_text, ratio


def ols(
    formula: str,
    table: Any,
    *,
    weights: Any = None,
    robust: bool | str = False,
    cluster: Any = None,
) -> "LinearModel":
    """The least-squares fit of a formula to a table: a dict of columns, or a data frame.

    A column of text is a category, and its first level in sorted order is the baseline. A row is
    dropped if a column that the formula uses is missing there. A row's variance is in proportion
    to 1 over its weight. `robust` gives standard errors that allow for unequal variances, and
    `cluster` ones that allow for related rows.

    >>> plants = {
    ...     "water": [1, 2, 3, 4, 1, 2, 3, 4, None],
    ...     "soil": ["clay"] * 4 + ["sand"] * 5,
    ...     "height": [5.1, 7.2, 8.8, 11.3, 3.2, 4.9, 7.4, 8.7, 6.0],
    ... }
    >>> ols("height ~ water + soil", plants)
    Least squares: height ~ water + soil
    n = 8; 1 row dropped for missing values (water 1)
                estimate  std error       t   p-value
    intercept        3.2   0.269165   11.89  7.42e-05
    water           1.96  0.0909945   21.54     4e-06
    soil[sand]     -2.05    0.20347  -10.08  0.000165
    Residual sd 0.28775 on 5 degrees of freedom
    R² 0.991235, adjusted R² 0.987729
    F 282.736 on 2 and 5 degrees of freedom, p-value 7.19e-06
    """
    return LinearModel(ModelMatrix(formula, table, weights, cluster), robust)


class LinearModel(Model):
    """The fit that `ols` gives. It has all that a `Model` has.

    `sse`, `residual_sd`, `r_squared` and `adjusted_r_squared` measure the fit. Without an
    intercept, R² measures spread about 0. AIC and BIC count the noise as a parameter, as R does.

    >>> line = ols("y ~ x", {"x": [1, 2, 3, 4], "y": [2, 4, 5, 8]})
    >>> line.predict({"x": [5, 6]})
    [9.5, 11.4]
    >>> [round(end, 2) for end in line.prediction_interval({"x": 5})]
    [5.48, 13.52]
    """

    ridge = 0.0

    def __init__(self, matrix: ModelMatrix, robust: bool | str) -> None:
        super().__init__(matrix, robust, known_dispersion=False)
        y = matrix.numerical_response()
        self.y, self._weights = tuple(y), matrix.weights or [1.0] * self.n
        self._target = exact(y)
        if matrix.formula.offsets:
            self._target = combine([self._target, exact(matrix.offset)], [1, -1])
        self._solution = solution = matrix.solve(self._target, matrix.weights)
        self.coefficients = tuple(map(float, solution.coefficients))
        with localcontext(solution.context) as context:
            sse, total = solution.sse, self._total_squares()
            explained, slopes = total - sse, len(self.names) - matrix.has_intercept
            context.prec = 25  # Nothing cancels from here on.
            variance = sse / self.df if self.df else Decimal("NaN")
            self.sse = self.deviance = float(sse)
            self.dispersion = float(variance)
            self.residual_sd = float(variance.sqrt())
            self.r_squared = (float(explained / total) if slopes else 0.0) if total else nan
            null_df = self.n - matrix.has_intercept
            self.adjusted_r_squared = float(1 - variance * null_df / total) if total else nan
            log_sd = float((sse / self.n).ln()) / 2 if sse else -inf
            self.loglik = fsum(map(log, self._weights)) / 2 - self.n * (log_sd + LOG_ROOT_2PI + 0.5)
            if not self._robust:
                diagonal = (row[j] for j, row in enumerate(solution.inverse))
                vars(self)["std_errors"] = tuple(float((variance * d).sqrt()) for d in diagonal)
        self.std_errors  # noqa: B018 - Robust errors that cannot be found should fail here.

    @cached_property
    def residuals(self) -> tuple[float, ...]:
        """Each y less its fitted mean."""
        if not self._solution.sse:
            return (0.0,) * self.n
        negated = [b.copy_negate() for b in self._solution.coefficients]
        return tuple(rounded(combine([self._target, *self._matrix.columns], [1, *negated])))

    @cached_property
    def f_statistic(self) -> float:
        """The F statistic for the hypothesis that every coefficient but the intercept is 0."""
        if not (slopes := len(self.names) - self._matrix.has_intercept):
            return nan
        if self._robust:
            constant = [[1.0] * self.n] * self._matrix.has_intercept
            return self._wald(constant, self._matrix.offset) / slopes
        with localcontext(self._solution.context):
            unexplained = float(self._solution.sse / (self._total_squares() or 1))
        return ratio(self.r_squared * self.df, unexplained * slopes)

    @property
    def f_p_value(self) -> float:
        """The p-value of the F statistic."""
        slopes = len(self.names) - self._matrix.has_intercept
        return f_tail(self.f_statistic, slopes, self._test_df)

    def prediction_interval(
        self, table: Any, confidence: float = 0.95, *, weights: Any = None
    ) -> Any:
        """The (low, high) within which a new y should fall, for each row of a new table.

        A weighted fit needs the `weights` of the new rows.
        """
        new, single, sizes = self._read_weighted(table, weights)
        ends = self._linear_intervals(new, confidence, [self._noise() / w for w in sizes])
        return in_table_shape(table, new, single, ends, (nan, nan))

    def summary(self) -> str:
        notes = [
            ngettext(
                "Residual sd {sd} on {n:,} degree of freedom",
                "Residual sd {sd} on {n:,} degrees of freedom",
                self.df,
                sd=cell(self.residual_sd),
            ),
            named_values({"R²": self.r_squared, gettext("adjusted R²"): self.adjusted_r_squared}),
        ]
        if slopes := len(self.names) - self._matrix.has_intercept:
            notes.append(
                ngettext(
                    "F {f} on {df} and {n:,} degree of freedom, p-value {p}",
                    "F {f} on {df} and {n:,} degrees of freedom, p-value {p}",
                    int(self._test_df),
                    f=cell(self.f_statistic),
                    df=slopes,
                    p=p_text(self.f_p_value),
                )
            )
        title = (
            gettext("Weighted least squares") if self._is_weighted() else gettext("Least squares")
        )
        return self._table(title, *notes)

    @cached_property
    def _basis(self) -> Basis:  # type: ignore[override]
        return Basis(self._matrix.columns, self._matrix.weights, self._solution)

    @property
    def _inverse(self) -> Matrix:  # type: ignore[override]
        return self._basis.inverse

    def _total_squares(self) -> Decimal:
        """The weighted sum of squares of y about its mean, or about 0 without an intercept."""
        y, unit = self._target
        weights, scale = exact(self._weights) if self._is_weighted() else ([1] * self.n, 1)
        weighted, total = [w * x for w, x in zip(weights, y, strict=True)], sum(weights)
        squares = total * dot(weighted, y) - self._matrix.has_intercept * sum(weighted) ** 2
        return Decimal(squares) / (total * scale * unit**2)

    def _parameter_count(self) -> float:
        return len(self.names) + 1

    def _linear(self, columns: list[Column], offset: Vector) -> list[float]:
        values = rounded(combine(columns, self._solution.coefficients))
        return [value + shift for value, shift in zip(values, offset, strict=True)]

    def _working_weights(self) -> Vector:
        return self._weights

    def _pearson_residuals(self) -> Vector:
        return [sqrt(w) * r for w, r in zip(self._weights, self.residuals, strict=True)]

    def _scores_by_row(self) -> Vector:
        return [w * r for w, r in zip(self._weights, self.residuals, strict=True)]

    def _draw(self, rng: Random, means: Vector, weights: Vector, dispersion: float) -> list[Any]:
        return [rng.gauss(m, sqrt(dispersion / w)) for m, w in zip(means, weights, strict=True)]
