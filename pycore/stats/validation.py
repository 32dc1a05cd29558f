"""Cross-validation: how well a model predicts rows that it was not fitted to.

The rows are dealt into folds. Each fold in turn is the test set, and all the others are the
training set. So every row is predicted once, by a fit that has not seen it.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import fsum, inf, sqrt
from typing import Any

from pycore.language import N_, gettext, grouped, ngettext

from .formulas.variables import STATEFUL
from .linear.glm import FAMILIES, glm
from .linear.model import Model
from .linear.ols import LinearModel, ols
from .numerics.linalg import Vector, mean_and_sd
from .support import checks
from .support.checks import Seed, StatsError, show
from .support.frame import Frame, column_of, columns_of, count_rows, take
from .support.summary import Result, cell

Predictor = Callable[[list[int]], Sequence[Any]]  # From some rows' positions to their predictions


def held_out_predictions(
    rows: list[int], folds: int, fit: Callable[[list[int]], Predictor]
) -> dict[int, Any]:
    """Each row's prediction from a fit to the other folds. Shuffle the rows first.

    >>> y = [1, 2, 3, 6]
    >>> def fit_mean(training):
    ...     mean = sum(y[i] for i in training) / len(training)
    ...     return lambda test: [mean for _ in test]
    >>> held_out_predictions([0, 1, 2, 3], 2, fit_mean)
    {0: 4.0, 2: 4.0, 1: 2.0, 3: 2.0}
    """
    predictions: dict[int, Any] = {}
    for fold in range(folds):
        test = rows[fold::folds]
        training = sorted(set(rows) - set(test))
        predict = fit(training)
        for row, prediction in zip(test, predict(test), strict=True):
            predictions[row] = prediction
    return predictions


# The same for a formula or any other model of a table, with the errors added up.

LOSSES = {
    "squared error": N_("Mean squared error"),
    "deviance": N_("Mean deviance"),
    "loss": N_("Mean loss"),
}


@dataclass(frozen=True, repr=False)
class CrossValidation(Result):
    """The mean loss on held-out rows, `error`, and on the rows of the fit, `training_error`.

    `predictions`, `losses` and `folds` (each row's fold) have an entry for each of `rows`.
    `std_error` treats the losses as independent, and so is only a rough guide.

    >>> result = cross_validate("y ~ 1", {"y": [1, 2, 6]}, folds="loo")
    >>> [round(y, 2) for y in result.predictions], round(result.error, 2)
    ([4.0, 3.5, 1.5], 10.5)
    """

    error: float
    std_error: float
    training_error: float
    fold_errors: tuple[float, ...]
    predictions: tuple[Any, ...]
    losses: tuple[float, ...]
    folds: tuple[int, ...]
    rows: tuple[int, ...]
    dropped: int
    loss: str

    @property
    def n(self) -> int:
        """The number of rows that were used."""
        return len(self.rows)

    def summary(self) -> str:
        title = (
            ngettext(
                "Cross-validation, {n:,} fold",
                "Cross-validation, {n:,} folds",
                len(self.fold_errors),
            )
            + f", n = {grouped(self.n)}"
        )
        if self.dropped:
            title += "; " + ngettext(
                "{n:,} row dropped for missing values",
                "{n:,} rows dropped for missing values",
                self.dropped,
            )
        errors = gettext(
            "held out {error}, std error {std_error}, training {training_error}",
            error=cell(self.error),
            std_error=cell(self.std_error),
            training_error=cell(self.training_error),
        )
        return f"{title}\n{gettext(LOSSES[self.loss])}: {errors}"


def cross_validate(
    model: str | Callable[[Any], Any],
    table: Any,
    folds: int | str = 10,
    *,
    family: str | None = None,
    link: str | None = None,
    weights: Any = None,
    response: str | None = None,
    loss: Callable[[Any, Any], float] | None = None,
    seed: Seed = None,
) -> CrossValidation:
    """The error of a model on rows that it was not fitted to. folds="loo" leaves out one at a time.

    `model` is a formula, for `ols` or, with a `family`, for `glm`. Or it is a function from a
    table to anything with `.predict(table)`, and `response` names the column to predict. The
    default `loss(y, prediction)` is the squared error, or a glm's deviance. To compare models,
    give them the same seed.

    >>> data = {"x": [1, 2, 3, 4, 5, 6, 7, 8], "y": [1.1, 2.3, 2.8, 4.4, 4.9, 6.3, 6.8, 8.2]}
    >>> cross_validate("y ~ x", data, folds=4, seed=1)
    Cross-validation, 4 folds, n = 8
    Mean squared error: held out 0.0786329, std error 0.0186969, training 0.0495238
    """
    if isinstance(model, str) and response is None and (family or not link):
        fitter: Fitter = FormulaFitter(model, table, family, link, weights)
    elif callable(model) and family is link is weights is None:
        fitter = FunctionFitter(model, table, response)
    else:
        raise StatsError(
            gettext(
                "model is {model}. Give a formula, with any family, link and weights, or else a "
                "function that fits a table, with its response.",
                model=show(model),
            )
        )
    n = checks.whole(len(fitter.rows), gettext("The number of complete rows"), 2)
    count = n if folds == "loo" else checks.whole(folds, "folds", 2, n)
    order = list(fitter.rows) if count == n else checks.generator(seed).sample(fitter.rows, n)
    predictions = fitter.leave_one_out() if count == n else None
    if predictions is None:
        by_row = held_out_predictions(order, count, fitter.fit_fold)
        predictions = [by_row[row] for row in fitter.rows]
    losses = fitter.losses(predictions, loss)
    fold_of = {row: i % count for i, row in enumerate(order)}
    by_fold: list[list[float]] = [[] for _ in range(count)]
    for row, value in zip(fitter.rows, losses, strict=True):
        by_fold[fold_of[row]].append(value)
    error = fsum(losses) / n
    return CrossValidation(
        error=error,
        std_error=mean_and_sd(losses)[1] / sqrt(n - 1) if error < inf else inf,
        training_error=fsum(fitter.losses(fitter.fitted, loss)) / n,
        fold_errors=tuple(fsum(fold) / len(fold) for fold in by_fold),
        predictions=tuple(predictions),
        losses=tuple(losses),
        folds=tuple(fold_of[row] for row in fitter.rows),
        rows=tuple(fitter.rows),
        dropped=fitter.dropped,
        loss="loss" if loss else "deviance" if fitter.family else "squared error",
    )


class Fitter:
    """A way to fit and predict, and the rows of a table on which to try it."""

    table: Any
    rows: Sequence[int]
    dropped: int
    y: Sequence[Any]
    fitted: Sequence[Any]
    weights: Vector
    family: str | None = None

    def fit(self, rows: list[int]) -> Any:
        """The model, fitted to these rows."""
        raise NotImplementedError

    def predict(self, fit: Any, rows: Sequence[int]) -> list[Any]:
        """A fit's predictions for these rows."""
        if not hasattr(fit, "predict"):
            raise StatsError(
                gettext("The model returned {fit}. Return a fit that has .predict.", fit=show(fit))
            )
        predictions = checks.items(fit.predict(take(self.table, rows)), "predict(table)")
        checks.same_length(predictions, rows, "predict(table)", "table")
        checks.labels(predictions, "predict(table)")
        return predictions

    def fit_fold(self, training: list[int]) -> Predictor:
        """The predictions of a fit to all but one fold."""

        def predict(test: list[int]) -> list[Any]:
            try:
                return self.predict(self.fit(training), test)
            except StatsError as error:
                raise StatsError(
                    gettext(
                        "The model fits the whole table, but fails when rows {rows} are held out. "
                        "Merge any rare levels, or use fewer terms. In that fold: {error}",
                        rows=show(sorted(test)),
                        error=error,
                    )
                ) from None

        return predict

    def leave_one_out(self) -> list[float] | None:
        """Each row's prediction from all the others, if a formula gives it without refitting."""
        return None

    def losses(self, predictions: Sequence[Any], loss: Callable[..., float] | None) -> list[float]:
        """Each row's loss, times its weight."""
        if loss is not None:
            values = list(map(loss, self.y, predictions))
        else:
            # Deviances with different thetas cannot be compared, so those fits use Poisson's.
            family = FAMILIES[self.family or "gaussian"]("identity")
            y, means = checks.numbers(self.y, "y"), checks.numbers(predictions, "predictions")
            values = family.deviances(y, means, means)
        pairs = zip(self.weights, values, strict=True)
        return [
            w * checks.number(value, "loss(y, prediction)", infinite=True) for w, value in pairs
        ]

    def use_rows_of(self, full_fit: Model) -> None:
        """Take the rows and the responses from a formula's fit to the whole table."""
        self.rows, self.dropped, self.y = full_fit.rows, full_fit.dropped, full_fit.y
        self.fitted, self.weights = full_fit.fitted, full_fit._weights
        self.family = getattr(full_fit, "family", None)
        if any(node.calls(*STATEFUL) for node in full_fit._matrix.formula.response.walk()):
            raise StatsError(
                gettext(
                    "The response of {formula!r} would differ from fold to fold. Add it to the "
                    "table as a column.",
                    formula=full_fit.formula,
                )
            )


class FormulaFitter(Fitter):
    """A formula for `ols` or `glm`."""

    def __init__(
        self, formula: str, table: Any, family: str | None, link: str | None, weights: Any
    ) -> None:
        self.formula, self.link, self.family, self.given_weights = formula, link, family, weights
        self.full_fit = self.fit_table(table, weights)
        self.use_rows_of(self.full_fit)
        count_rows(table)
        if weights is not None and not isinstance(weights, str):
            self.given_weights = checks.items(weights, "weights")
        self.table = columns_of(table)

    def fit_table(self, table: Any, weights: Any) -> Model:
        """The formula, fitted to a table."""
        if self.family is None:
            return ols(self.formula, table, weights=weights)
        return glm(self.formula, table, self.family, link=self.link, weights=weights)

    def fit(self, rows: list[int]) -> Model:
        weights = self.given_weights
        return self.fit_table(
            take(self.table, rows), take(weights, rows) if isinstance(weights, list) else weights
        )

    def leave_one_out(self) -> list[float] | None:
        # For least squares, leaving out a row divides its residual by 1 - leverage.
        fit = self.full_fit
        if not isinstance(fit, LinearModel) or max(fit.leverage) > 0.999 or depends_on_rows(fit):
            return None
        each = zip(fit.y, fit.residuals, fit.leverage, strict=True)
        return [y - residual / (1 - h) for y, residual, h in each]


class FunctionFitter(Fitter):
    """A caller's own function from a table to a fit."""

    def __init__(self, model: Callable[[Any], Any], table: Any, response: str | None) -> None:
        self.model, self.table, n = model, table, count_rows(table)
        full_fit = self.fit(list(range(n)))
        if isinstance(full_fit, Model):
            if response not in (None, full_fit._matrix.formula.response.text):
                raise StatsError(
                    gettext(
                        "{formula!r} does not predict {response!r}. Leave it out.",
                        formula=full_fit.formula,
                        response=response,
                    )
                )
            self.use_rows_of(full_fit)
            return
        if response is None:
            raise StatsError(gettext('Say which column the model predicts, as in response="y".'))
        frame = Frame({"response": column_of(columns_of(table), response)}, n)
        self.rows, self.dropped, self.y = frame.rows, frame.dropped, frame.columns["response"]
        self.fitted, self.weights = self.predict(full_fit, self.rows), [1.0] * len(self.rows)

    def fit(self, rows: list[int]) -> Any:
        fit = self.model(take(self.table, rows))
        if isinstance(fit, Model) and fit._matrix.frame.length != len(rows):
            raise StatsError(
                gettext("The function must fit the table that it is given, with all its rows.")
            )
        return fit


def depends_on_rows(fit: Model) -> bool:
    """Whether the model itself could change with the rows, as I(center(x)^2) does."""
    formula = fit._matrix.formula
    # Beside an intercept, a term that is only poly(x, 3) or scale(x) spans the same columns.
    parts = [
        part
        for term in [*formula.terms, tuple(formula.offsets)]
        for node in term
        for part in node.walk()[len(term) == 1 and fit._matrix.has_intercept :]
    ]
    return any(part.calls(*STATEFUL) for part in parts)


def split_table(table: Any, test: float = 0.25, *, seed: Seed = None) -> tuple[Any, Any]:
    """A table's rows, divided at random into a training set and a test set with this share.

    >>> training, test = split_table({"x": [1, 2, 3, 4, 5, 6, 7, 8]}, seed=1)
    >>> training, test
    ({'x': [1, 2, 4, 6, 7, 8]}, {'x': [3, 5]})
    """
    n = count_rows(table)
    size = round(checks.probability(test, "test") * n)
    if not 0 < size < n:
        raise StatsError(
            ngettext(
                "test is {test}, which leaves one part of {n} row empty. Change it.",
                "test is {test}, which leaves one part of {n} rows empty. Change it.",
                n,
                test=test,
            )
        )
    chosen = set(checks.generator(seed).sample(range(n), size))
    return take(table, [i for i in range(n) if i not in chosen]), take(table, sorted(chosen))
