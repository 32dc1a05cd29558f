"""Linear models: the coefficients that make the squared error least.

With normal errors, those are also the coefficients that make the data most likely.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal, localcontext
from functools import cached_property
from math import inf, nan
from typing import Any

from pycore.language import gettext, grouped, ngettext

from .descent import Descent, descend, gradient_descent, squared_error
from .elimination import back_substitute, eliminate, solve
from .numerics import least_squares, linalg
from .numerics.least_squares import Column, Solution, exact
from .numerics.linalg import Matrix, Vector, dot
from .numerics.special import LOG_ROOT_2PI
from .support import checks, fitted
from .support.checks import Data, Seed, StatsError
from .support.design import Design, default_names, read
from .support.fitted import Fitted
from .support.summary import Result, named_values, table

__all__ = [
    "Descent",
    "LinearEstimator",
    "Regression",
    "fit",
    "fit_polynomial",
    "gradient_descent",
    "lmmse",
    "solve",
]

HIGHEST_DEGREE = 50


def straight_line(x: Vector, y: Vector) -> tuple[float, float]:
    """The intercept and the slope of the least-squares line. The slope is Sxy / Sxx.

    >>> straight_line([1, 2, 3], [3, 5, 7])
    (1.0, 2.0)
    """
    mean_x, mean_y = sum(x) / len(x), sum(y) / len(y)
    sxy = sum((u - mean_x) * (v - mean_y) for u, v in zip(x, y))
    sxx = sum((u - mean_x) ** 2 for u in x)
    slope = sxy / sxx
    return mean_y - slope * mean_x, slope


def normal_equations(columns: Matrix, y: Vector, penalties: Vector) -> list[float]:
    """The b that solves (XᵀX + diag(penalties))·b = Xᵀy, given the columns of X.

    In floating point, these equations lose digits when columns are nearly collinear. So `fit`
    solves the same ones in `numerics.least_squares`, with exact sums and extra digits.

    >>> b = normal_equations([[1, 1, 1], [1, 2, 3]], [3, 5, 7], penalties=[0, 0])
    >>> [round(coefficient, 9) for coefficient in b]
    [1.0, 2.0]
    """
    rows = [[dot(u, v) for v in columns] + [dot(u, y)] for u in columns]
    for j, penalty in enumerate(penalties):
        rows[j][j] += penalty
    eliminate(rows)
    return back_substitute(rows)


PLAIN = (straight_line, normal_equations, eliminate, back_substitute, descend, squared_error)


class LinearRule(Result):
    """A rule that adds up its inputs, each times a coefficient."""

    coefficients: tuple[float, ...]
    _design: Design

    @property
    def intercept(self) -> float:
        """The prediction when every input is 0."""
        return self.coefficients[0] if self._design.intercept else 0.0

    @property
    def slope(self) -> float:
        """The coefficient of the input, where there is only one."""
        if (count := len(self.coefficients) - self._design.intercept) != 1:
            raise StatsError(
                ngettext(
                    "This model has {n} slope, not one. Use {code}.",
                    "This model has {n} slopes, not one. Use {code}.",
                    count,
                    code=".coefficients",
                )
            )
        return self.coefficients[-1]


@dataclass(frozen=True, repr=False)
class Regression(LinearRule, Fitted):
    """A least-squares fit.

    Without an intercept, R² measures spread about 0 instead of about the mean. AIC and BIC count
    the noise as a parameter, as R does. Ridge is a normal prior on the slopes, so with it the
    standard errors and intervals are those of the posterior, with the noise estimated from the
    residuals, and a shrunken slope counts as part of a parameter.

    >>> line = fit([1, 2, 3, 4], [2, 4, 5, 8])
    >>> line.slope, line.predict(5), line.residuals
    (1.9, 9.5, (0.1, 0.2, -0.7, 0.4))
    >>> [round(end, 2) for end in line.prediction_interval(5)]
    [5.48, 13.52]
    """

    names: tuple[str, ...]
    coefficients: tuple[float, ...]
    std_errors: tuple[float, ...]
    sse: float
    residual_sd: float
    r_squared: float
    loglik: float
    n: int
    df: float  # The residual degrees of freedom.
    ridge: float
    _design: Design = field(compare=False)
    _degree: int | None = field(compare=False)
    _solution: Solution = field(compare=False)
    _data: Sequence[list[float]] = field(compare=False)  # The columns of inputs, and then y.

    @cached_property
    def fitted(self) -> tuple[float, ...]:
        """The prediction for each case of the data."""
        with localcontext(self._solution.context):
            return tuple(float(self._value(case[:-1])) for case in zip(*self._data, strict=True))

    @cached_property
    def residuals(self) -> tuple[float, ...]:
        """Each y less its prediction."""
        if not self._solution.sse:
            return (0.0,) * self.n
        with localcontext(self._solution.context):
            cases = zip(*self._data, strict=True)
            return tuple(float(Decimal(case[-1]) - self._value(case[:-1])) for case in cases)

    def predict(self, x: Any) -> Any:
        """The prediction for one case, or for each of a list of them."""
        with localcontext(self._solution.context):
            return self._design.at(x, lambda case: float(self._value(case)))

    def intervals(self, confidence: float = 0.95) -> tuple[tuple[float, float], ...]:
        """An interval for each coefficient."""
        return fitted.intervals(self.coefficients, self.std_errors, confidence, self.df)

    def prediction_interval(self, x: Any, confidence: float = 0.95) -> Any:
        """The (low, high) within which a new y should fall, for one case or each of a list."""
        ((_, half_width),) = fitted.intervals([0], [self.residual_sd], confidence, self.df)

        def interval(case: Sequence[float]) -> tuple[float, float]:
            terms = self._terms(case)
            leverage = dot(terms, [dot(row, terms) for row in self._solution.inverse])
            centre, margin = float(self._value(case)), half_width * float((1 + leverage).sqrt())
            return centre - margin, centre + margin

        with localcontext(self._solution.context):
            return self._design.at(x, interval)

    def summary(self) -> str:
        title = gettext("Least squares")
        if self.ridge:
            title = gettext("Ridge regression, penalty {ridge:g}", ridge=self.ridge)
        quality = named_values({"R²": self.r_squared, gettext("residual sd"): self.residual_sd})
        return fitted.estimates_table(
            f"{title}, n = {grouped(self.n)}",
            self.names,
            self.coefficients,
            self.std_errors,
            quality,
        )

    def _parameter_count(self) -> float:
        return self.n - self.df + 1

    def _simulate(self, seed: Seed) -> list[float]:
        rng, sd = checks.generator(seed), checks.number(self.residual_sd, "residual_sd")
        return [rng.gauss(mean, sd) for mean in self.fitted]

    def _terms(self, case: Sequence[float]) -> list[Decimal]:
        if self._degree is None:
            return [Decimal(term) for term in self._design.terms(case)]
        return [Decimal(1)] + [Decimal(case[0]) ** power for power in range(1, self._degree + 1)]

    def _value(self, case: Sequence[float]) -> Any:
        # The terms may be huge and nearly cancel, so this too is worked with the extra digits.
        return dot(self._solution.coefficients, self._terms(case))


def fit(
    rows: Any, y: Data, intercept: bool = True, ridge: float = 0.0, *, names: Data | None = None
) -> Regression:
    """The least-squares fit of y to one or more inputs. The intercept comes first.

    `rows` is a flat list for one input, a list of rows for several, or a dict of named columns.
    `ridge` times the sum of the squared slopes is added to the squared error; the intercept is
    never penalised.

    >>> fit({"size": [50, 70, 80, 110, 120], "age": [5, 30, 10, 40, 15]}, [144, 150, 199, 217, 272])
    Least squares, n = 5
               estimate  std error
    intercept   50.1204    1.02624
    size        2.02647  0.0127735
    age        -1.39982  0.0252447
    R² 0.999921, residual sd 0.658577
    """
    design, columns, values = read(rows, y, intercept, names)
    terms = [([1] * len(values), 1)] * design.intercept + [exact(column) for column in columns]
    return regress(terms, design.names, ridge, design, None, [*columns, values])


def fit_polynomial(x: Data, y: Data, degree: int, *, ridge: float = 0.0) -> Regression:
    """The least-squares polynomial, with coefficients from the constant up.

    >>> curve = fit_polynomial([0, 1, 2, 3], [1, 2, 5, 10], 2)
    >>> curve.coefficients, curve.predict([4, 5])
    ((1.0, 0.0, 1.0), [17.0, 26.0])
    """
    xs, values = checks.numbers(x, "x"), checks.numbers(y, "y")
    checks.same_length(xs, values, "x", "y")
    checks.same_order({"x": x, "y": y})
    degree = checks.whole(degree, "degree", most=HIGHEST_DEGREE)
    if not ridge and (distinct := len(set(xs))) <= degree:
        raise StatsError(
            ngettext(
                "degree is {degree}, but x has only {n} different value, so its powers are "
                "collinear. Use a degree of {highest} or less, or set ridge above 0.",
                "degree is {degree}, but x has only {n} different values, so its powers are "
                "collinear. Use a degree of {highest} or less, or set ridge above 0.",
                distinct,
                degree=degree,
                highest=distinct - 1,
            )
        )
    # The powers are exact too. Rounding them to floats would already spoil a high degree.
    (whole, denominator), terms = exact(xs), [([1] * len(xs), 1)]
    for power in range(1, degree + 1):
        numerators = [u * v for u, v in zip(terms[-1][0], whole, strict=True)]
        terms.append((numerators, denominator**power))
    names = ("intercept", "x", *(f"x^{power}" for power in range(2, degree + 1)))[: degree + 1]
    return regress(terms, names, ridge, Design(("x",), True), degree, [xs, values])


def regress(
    terms: list[Column],
    names: tuple[str, ...],
    ridge: float,
    design: Design,
    degree: int | None,
    data: list[list[float]],
) -> Regression:
    """Solve for the coefficients of the terms, and work out how well they fit."""
    ridge, n, p = checks.non_negative(ridge, "ridge"), len(data[-1]), len(terms)
    if n < p and not ridge:
        problem = ngettext(
            "{n:,} row cannot settle {count} coefficients.",
            "{n:,} rows cannot settle {count} coefficients.",
            n,
            count=p,
        )
        raise StatsError(" ".join([problem, gettext("Add rows, or set ridge above 0.")]))
    y, denominator = exact(data[-1])
    penalties = [0.0] * design.intercept + [ridge] * (p - design.intercept)
    rounded = degree is None and not ridge
    solution = least_squares.solve(terms, (y, denominator), penalties, names, rounded)
    with localcontext(solution.context) as context:
        diagonal, sse = [row[j] for j, row in enumerate(solution.inverse)], solution.sse
        df = n - p + dot([Decimal(penalty) for penalty in penalties], diagonal)
        total = Decimal(n * dot(y, y) - design.intercept * sum(y) ** 2) / (n * denominator**2)
        context.prec = 25  # Nothing cancels from here on.
        variance = sse / df if df > 0 else Decimal("NaN")
        return Regression(
            names=names,
            coefficients=tuple(float(b) for b in solution.coefficients),
            std_errors=tuple(float((variance * d).sqrt()) for d in diagonal),
            sse=float(sse),
            residual_sd=float(variance.sqrt()),
            r_squared=float((total - sse) / total) if total else nan,
            loglik=-n * (float((sse / n).ln()) / 2 + LOG_ROOT_2PI + 0.5) if sse else inf,
            n=n,
            df=float(df),
            ridge=ridge,
            _design=design,
            _degree=degree,
            _solution=solution,
            _data=data,
        )


@dataclass(frozen=True, repr=False)
class LinearEstimator(LinearRule):
    """The best linear rule for Y from X. Its `mse` is None unless the variance of Y was given.

    >>> lmmse(mean_x=0, mean_y=10, var_x=4, cov_xy=2).predict([-2, 2])
    [9.0, 11.0]
    """

    coefficients: tuple[float, ...]
    mse: float | None
    _design: Design = field(compare=False)

    def predict(self, x: Any) -> Any:
        """The estimate of Y for one case, or for each of a list of them."""
        return self._design.at(x, lambda case: dot(self.coefficients, self._design.terms(case)))

    def summary(self) -> str:
        rows = zip(self._design.names, self.coefficients, strict=True)
        note = "" if self.mse is None else named_values({gettext("mean squared error"): self.mse})
        return table(gettext("Best linear estimator"), ("", gettext("coefficient")), rows, note)


def lmmse(
    mean_x: Any, mean_y: float, var_x: Any, cov_xy: Any, var_y: float | None = None
) -> LinearEstimator:
    """The linear estimator of Y with the least mean squared error: its slope is Cov / Var.

    For several inputs, mean_x and cov_xy are lists and var_x is their covariance matrix.

    >>> lmmse(mean_x=1, mean_y=5, var_x=4, cov_xy=2, var_y=3)
    Best linear estimator
               coefficient
    intercept          4.5
    x                  0.5
    mean squared error 2
    """
    if not checks.is_many(mean_x):
        mean_x, var_x, cov_xy = [mean_x], [[checks.positive(var_x, "var_x")]], [cov_xy]
    means, covariances = checks.numbers(mean_x, "mean_x"), checks.numbers(cov_xy, "cov_xy")
    matrix, _ = linalg.covariance(var_x, "var_x")
    checks.same_length(means, matrix, "mean_x", "var_x")
    checks.same_length(means, covariances, "mean_x", "cov_xy")
    slopes = solve(matrix, covariances)
    intercept, mse = checks.number(mean_y, "mean_y") - dot(slopes, means), None
    if var_y is not None:
        explained = dot(slopes, covariances)
        if checks.non_negative(var_y, "var_y") < explained * (1 - 1e-12):
            raise StatsError(
                gettext(
                    "var_y is {var_y}, but cov_xy needs it to be {explained:g} or more.",
                    var_y=var_y,
                    explained=explained,
                )
            )
        mse = max(var_y - explained, 0.0)
    return LinearEstimator((intercept, *slopes), mse, Design(default_names(len(means)), True))
