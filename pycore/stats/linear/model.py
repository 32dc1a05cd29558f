"""What the fits of `ols` and `glm` share: tests, intervals, diagnostics and predictions.

Both are weighted least squares at their last step, so the same formulas serve both.
"""

from collections.abc import Sequence
from functools import cached_property
from math import copysign, exp, inf, isnan, nan, sqrt
from random import Random
from typing import Any

from pycore.language import gettext, grouped, ngettext

from ..formulas.model_matrix import ModelMatrix, read_weights
from ..formulas.variables import Variables
from ..numerics import special
from ..numerics.basis import Basis, quadratic_forms
from ..numerics.linalg import Matrix, Vector, add_scaled, cholesky, times
from ..support import checks, elementwise, fitted
from ..support.checks import Seed, StatsError, show
from ..support.fitted import Fitted
from ..support.summary import cell, table
from . import robust_errors


class Model(Fitted):
    """A fit from a formula.

    `names`, `coefficients`, `std_errors`, `statistics` and `p_values` have an entry for each
    coefficient. `y`, `fitted`, the residuals and the diagnostics have one for each row that was
    used; `rows` holds the positions of those rows, and `dropped` counts the rows with a gap.

    >>> fit = ols("y ~ x", {"x": [1, 2, 3, 4, None], "y": [2, 4, 5, 8, 9]})
    >>> fit["x"], fit.rows, fit.dropped
    (1.9, (0, 1, 2, 3), 1)
    >>> [round(h, 2) for h in fit.leverage]
    [0.7, 0.3, 0.3, 0.7]
    """

    n: int
    coefficients: tuple[float, ...]
    y: tuple[float, ...]
    dispersion: float  # The variance of a response, over what its mean and weight alone imply.
    deviance: float  # For least squares, the weighted sum of squared residuals.
    _basis: Basis
    _inverse: Matrix  # The inverse of XᵀWX, for the columns of the basis.
    _weights: Vector  # The caller's weights, or a binomial's trials.

    def __init__(self, matrix: ModelMatrix, robust: bool | str, known_dispersion: bool) -> None:
        self._matrix, self.formula, self.names = matrix, matrix.formula.text, matrix.names
        self.n, self.dropped, self.rows = matrix.n, matrix.frame.dropped, tuple(matrix.frame.rows)
        self.df = matrix.n - len(matrix.names)
        self._robust = robust_errors.read_kind(robust, matrix.clusters)
        self._test_df: float = inf if known_dispersion else self.df
        if matrix.clusters is not None:
            self._test_df = len(set(matrix.clusters)) - 1

    def __getitem__(self, name: str) -> float:
        return self.coefficients[self._index(name)]

    @property
    def intercept(self) -> float:
        """The intercept, or 0 if the formula has none."""
        return self.coefficients[0] if self._matrix.has_intercept else 0.0

    @property
    def slope(self) -> float:
        """The coefficient of the predictor, where there is only one."""
        if (count := len(self.names) - self._matrix.has_intercept) != 1:
            raise StatsError(
                ngettext(
                    "This model has {n} slope, not one. Use {code}.",
                    "This model has {n} slopes, not one. Use {code}.",
                    count,
                    code='fit["name"]',
                )
            )
        return self.coefficients[-1]

    @cached_property
    def covariance(self) -> tuple[tuple[float, ...], ...]:
        """The estimated covariance matrix of the coefficients."""
        return tuple(map(tuple, self._basis.covariance(self._covariance)))

    @cached_property
    def std_errors(self) -> tuple[float, ...]:
        """The standard error of each coefficient."""
        return tuple(sqrt(abs(row[j])) for j, row in enumerate(self.covariance))

    @cached_property
    def statistics(self) -> tuple[float, ...]:
        """Each coefficient over its standard error: t, or z where the dispersion is known."""
        return tuple(map(ratio, self.coefficients, self.std_errors))

    @cached_property
    def p_values(self) -> tuple[float, ...]:
        """For each coefficient, the two-sided p-value of the hypothesis that it is 0."""
        return tuple(f_tail(t * t, 1, self._test_df) for t in self.statistics)

    def intervals(self, confidence: float = 0.95) -> tuple[tuple[float, float], ...]:
        """A confidence interval for each coefficient."""
        return fitted.intervals(self.coefficients, self.std_errors, confidence, self._test_df)

    def interval(self, name: str, confidence: float = 0.95) -> tuple[float, float]:
        """The confidence interval for one coefficient."""
        return self.intervals(confidence)[self._index(name)]

    @cached_property
    def fitted(self) -> tuple[float, ...]:
        """The fitted mean of each row."""
        return tuple(self._means(self._linear(self._matrix.columns, self._matrix.offset)))

    @cached_property
    def residuals(self) -> tuple[float, ...]:
        """Each y less its fitted mean."""
        return tuple(add_scaled(self.y, self.fitted, -1))

    @cached_property
    def leverage(self) -> tuple[float, ...]:
        """How far each row's fitted value follows its own y, from 0 to 1: the hat values."""
        forms = quadratic_forms(self._basis.rows, self._inverse)
        hats = (w * form for w, form in zip(self._working_weights(), forms, strict=True))
        return tuple(1.0 if h > 1 - 1e-9 else h for h in hats)

    @cached_property
    def standardised_residuals(self) -> tuple[float, ...]:
        """Each residual over its own standard deviation. It is NaN where the leverage is 1."""
        return tuple(
            ratio(r, sqrt(self.dispersion * (1 - h))) if h < 1 else nan
            for r, h in zip(self._pearson_residuals(), self.leverage, strict=True)
        )

    @cached_property
    def cooks_distance(self) -> tuple[float, ...]:
        """How far the coefficients move if each row is left out. Near 1 or above is far."""
        return tuple(
            r * r * h / (1 - h) / len(self.names) if h < 1 else nan
            for r, h in zip(self.standardised_residuals, self.leverage, strict=True)
        )

    def predict(self, table: Any, *, scale: str = "response") -> Any:
        """The mean for each row of a new table, or NaN where the row has a gap.

        A single value stands for a whole column, and a table of single values gives one number.
        scale="link" gives the linear predictor.
        """
        checks.one_of(scale, "scale", ("response", "link"))
        new, single = self._matrix.read_new(table)
        linear = self._linear(*self._columns_at(new))
        return in_table_shape(
            table, new, single, linear if scale == "link" else self._means(linear)
        )

    def mean_interval(self, table: Any, confidence: float = 0.95) -> Any:
        """The confidence interval for the mean at each row of a new table."""
        new, single = self._matrix.read_new(table)
        ends = self._linear_intervals(new, confidence, [0.0] * len(new.frame.rows))
        return in_table_shape(table, new, single, list(map(self._mean_range, ends)), (nan, nan))

    def simulate(
        self,
        table: Any = None,
        *,
        seed: Seed = None,
        uncertainty: bool = False,
        weights: Any = None,
    ) -> Any:
        """New responses from the fitted model, for the rows of the fit or those of a new table.

        With `uncertainty`, the coefficients are first drawn from their approximate posterior.
        A new table needs `weights` if the fit had weights or trials.
        """
        rng, dispersion = checks.generator(seed), self._noise()
        offset: Vector
        if table is None:
            if weights is not None:
                raise StatsError(
                    gettext("weights is for the rows of a new table. Give the table too.")
                )
            columns, offset, sizes = self._matrix.columns, self._matrix.offset, self._weights
        else:
            new, single, sizes = self._read_weighted(table, weights)
            columns, offset = self._columns_at(new)
        linear = self._linear(columns, offset)
        if uncertainty and linear:
            inflation, shift = self._draw_parameters(rng)
            rows = list(zip(*self._basis.of(columns), strict=True))
            linear, dispersion = add_scaled(linear, times(rows, shift), 1), dispersion * inflation
        draws = self._draw(rng, self._means(linear), sizes, dispersion)
        return draws if table is None else in_table_shape(table, new, single, draws)

    # What each kind of model supplies.

    def _linear(self, columns: Any, offset: Vector) -> list[float]:
        """The linear predictor at rows with these exact columns."""
        raise NotImplementedError

    def _means(self, linear: list[float]) -> list[float]:
        return linear

    def _mean_range(self, ends: tuple[float, float]) -> tuple[float, float]:
        return ends

    def _working_weights(self) -> Vector:
        raise NotImplementedError

    def _pearson_residuals(self) -> Vector:
        raise NotImplementedError

    def _scores_by_row(self) -> Vector:
        """The derivative of each row's log-likelihood by its linear predictor, times dispersion."""
        raise NotImplementedError

    def _draw(self, rng: Random, means: Vector, weights: Vector, dispersion: float) -> list[Any]:
        raise NotImplementedError

    def _is_weighted(self) -> bool:
        return self._matrix.weights is not None

    # What they share.

    def _simulate(self, seed: Seed) -> Any:
        return self.simulate(seed=seed)

    @cached_property
    def _covariance(self) -> Matrix:
        """The covariance of the coefficients of the basis."""
        if self._robust:
            return self._robust_covariance()
        return [[self.dispersion * x for x in row] for row in self._inverse]

    def _robust_covariance(self) -> Matrix:
        kind, basis, scores = self._robust, self._basis, self._scores_by_row()
        if self.df == 0:
            raise StatsError(
                gettext("Robust standard errors need more rows than coefficients. Add rows.")
            )
        if (clusters := self._matrix.clusters) is not None:
            return robust_errors.clustered_covariance(clusters, basis.rows, self._inverse, scores)
        leverage = self.leverage if robust_errors.LEVERAGE_POWERS[kind] else ()
        if 1 in leverage:
            raise StatsError(
                gettext(
                    "The fit has to pass through row {row} (counting from 0), as when a level has "
                    "one row, so {kind} cannot measure its noise. Merge that level with another, "
                    "or leave out the row.",
                    row=self._matrix.frame.rows[leverage.index(1)],
                    kind=kind,
                )
            )
        return robust_errors.covariance(kind, basis.columns, self._inverse, scores, leverage)

    def _noise(self) -> float:
        if isnan(self.dispersion):
            raise fitted.no_residuals()
        return self.dispersion

    def _index(self, name: str) -> int:
        squeezed = ["".join(each.split()) for each in self.names]
        if name in self.names:
            return self.names.index(name)
        if isinstance(name, str) and squeezed.count(key := "".join(name.split())) == 1:
            return squeezed.index(key)
        raise StatsError(
            gettext(
                "No coefficient is called {name}. Use one of {choices}.",
                name=show(name),
                choices=self.names,
            )
        )

    def _columns_at(self, new: Variables) -> tuple[Any, Vector]:
        if not new.frame.rows:
            return [([], 1)] * len(self.names), []
        return self._matrix.build(new)[1], self._matrix.offset_of(new)

    def _read_weighted(self, table: Any, weights: Any) -> tuple[Variables, bool, Vector]:
        if weights is None and self._is_weighted():
            raise StatsError(
                gettext(
                    "The fit has weights or trials, so the spread of a new response depends on "
                    "its own. Give weights=, as a number, a list or a column's name."
                )
            )
        new, single = self._matrix.read_new(table, 1 if weights is None else weights)
        sizes = read_weights(new)
        checks.positive(min(sizes, default=1), "min(weights)")
        return new, single, sizes

    def _linear_intervals(
        self, new: Variables, confidence: float, noise: Vector
    ) -> Sequence[tuple[float, float]]:
        columns, offset = self._columns_at(new)
        rows = list(zip(*self._basis.of(columns), strict=True))
        variances = add_scaled(quadratic_forms(rows, self._covariance), noise, 1)
        errors = [sqrt(max(variance, 0)) for variance in variances]
        return fitted.intervals(self._linear(columns, offset), errors, confidence, self._test_df)

    def _draw_parameters(self, rng: Random) -> tuple[float, list[float]]:
        """A factor for the dispersion, and a change to the coefficients of the basis."""
        if (lower := cholesky(self._covariance)) is None:
            raise StatsError(
                gettext(
                    "The coefficients' covariance is singular, as with a perfect fit or too few "
                    "clusters. Simulate without uncertainty."
                )
            )
        df = self._test_df
        inflation = 1.0 if df == inf else df / 2 / rng.gammavariate(df / 2, 1)
        shift = times(lower, [rng.gauss(0, sqrt(inflation)) for _ in lower])
        return inflation, shift

    def _coordinates(self, column: Vector) -> list[float]:
        """The coefficients of the basis that come closest to a column."""
        weighted = [w * x for w, x in zip(self._working_weights(), column, strict=True)]
        return times(self._inverse, times(self._basis.columns, weighted))

    def _wald(self, columns: Matrix, offset: Vector) -> float:
        """Wald's chi-squared for the smaller model that has these columns and this offset.

        It is the least squared distance, in standard errors, from this fit to one of that model.
        """
        linear = self._linear(self._matrix.columns, self._matrix.offset)
        gap = self._coordinates(add_scaled(linear, offset, -1))
        return robust_errors.distance(gap, list(map(self._coordinates, columns)), self._covariance)

    def _table(self, title: str, *notes: str) -> str:
        letter = "z" if self._test_df == inf else "t"
        header = "", gettext("estimate"), gettext("std error"), letter, gettext("p-value")
        statistics = [cell(t) if isnan(t) else f"{t:.2f}" for t in self.statistics]
        columns = self.coefficients, self.std_errors, statistics, map(p_text, self.p_values)
        rows = zip(self.names, *columns, strict=True)
        size = "; ".join(filter(None, [f"n = {grouped(self.n)}", self._matrix.describe_left_out()]))
        robust = robust_errors.describe(self._robust, self._matrix.clusters)
        return table(f"{title}: {self.formula}\n{size}", header, rows, robust, *notes)


def in_table_shape(table: Any, new: Variables, single: bool, values: Any, filler: Any = nan) -> Any:
    """Results for a new table's complete rows, in the shape in which the table was given."""
    results = new.frame.with_gaps(values, filler)
    return results[0] if single else elementwise.like(table, results)


def ratio(top: float, bottom: float) -> float:
    """top / bottom, which is infinite or NaN where bottom is 0."""
    if bottom == 0:
        return copysign(inf, top) if top else nan
    return top / bottom


def f_tail(f: float, df1: float, df2: float) -> float:
    """P(F > f). With 1 and df it is both tails of t; with df2 infinite, df1·F is chi-squared."""
    if isnan(f) or df1 <= 0 or df2 <= 0:
        return nan
    if not 0 < df1 * f < inf:
        return float(f <= 0)
    if df2 == inf:
        return exp(special.gamma_tails(df1 / 2, df1 * f / 2)[1])
    total = df1 * f + df2
    return exp(special.beta_tails(df1 / 2, df2 / 2, df1 * f / total, df2 / total)[1])


def p_text(p: float) -> str:
    """A p-value as a summary shows it."""
    return cell(p) if isnan(p) else "<1e-16" if p < 1e-16 else f"{p:.3g}"
