"""Classifiers as likelihood models: logistic regression and Naive Bayes.

The algorithms themselves are in the modules `log_odds` and `naive`.
"""

from dataclasses import dataclass, field
from math import fsum, inf, log1p, sqrt
from typing import Any

from pycore.language import gettext

from .log_odds import LogisticFit, gradient_and_information, newton
from .naive import NaiveBayes, class_probabilities, naive_bayes, word_logliks, word_probabilities
from .numerics import special
from .numerics.linalg import dot
from .numerics.special import safe_log
from .support import checks, elementwise, fitted
from .support.checks import Data, Seed, StatsError
from .support.design import Design, read
from .support.fitted import Fitted

__all__ = ["Logistic", "NaiveBayes", "log_loss", "logistic", "naive_bayes", "sigmoid"]
PLAIN = (newton, gradient_and_information, word_probabilities, word_logliks, class_probabilities)


def sigmoid(z: Any) -> Any:
    """The probability whose log-odds is z: 1 / (1 + e⁻ᶻ).

    >>> sigmoid([-1000, 0, 1000])
    [0.0, 0.5, 1.0]
    """
    return elementwise.apply(lambda z: special.logistic(checks.number(z, "z", infinite=True)), z)


def log_loss(y: Data, probabilities: Data) -> float:
    """The mean negative log-likelihood of outcomes of 0 and 1, given each one's chance of a 1.

    Being certain and wrong costs infinity.

    >>> round(log_loss([1, 0, 1], [0.9, 0.2, 0.6]), 4)
    0.2798
    """
    outcomes, given = checks.counts(y, "y", most=1), checks.items(probabilities, "probabilities")
    checks.same_length(outcomes, given, "y", "probabilities")
    checks.same_order({"y": y, "probabilities": probabilities})
    losses = []
    for i, (outcome, chance) in enumerate(zip(outcomes, given, strict=True)):
        p = checks.probability(chance, f"probabilities[{i}]")
        if outcome:
            losses.append(-safe_log(p))
        else:
            losses.append(-log1p(-p) if p < 1 else inf)
    return fsum(losses) / len(outcomes)


@dataclass(frozen=True, repr=False)
class Logistic(Fitted):
    """A logistic regression: the log-odds of a 1 is a linear function of the inputs.

    Standard errors come from the curvature at the peak, and intervals from the profile likelihood.
    With ridge, both use the penalised likelihood, and a shrunken slope counts as part of a
    parameter.

    >>> model = logistic([1, 2, 3, 4, 5, 6], [0, 0, 1, 0, 1, 1])
    >>> round(model.probability(5), 3), model.predict([2, 5])
    (0.861, [0, 1])
    """

    names: tuple[str, ...]
    coefficients: tuple[float, ...]
    std_errors: tuple[float, ...]
    loglik: float
    n: int
    ridge: float
    _parameters: float
    _design: Design = field(compare=False)
    _fit: LogisticFit = field(compare=False)
    _inputs: list[list[float]] = field(compare=False)

    def probability(self, x: Any) -> Any:
        """The chance of a 1 for one case, or for each of a list of them."""
        return self._design.at(x, lambda case: special.logistic(self._log_odds(case)))

    def predict(self, x: Any) -> Any:
        """The likelier outcome, 0 or 1, for one case or for each of a list of them."""
        return self._design.at(x, lambda case: int(self._log_odds(case) > 0))

    def intervals(self, confidence: float = 0.95) -> tuple[tuple[float, float], ...]:
        """For each coefficient, the values that a likelihood-ratio test does not reject."""
        from .distributions import chi2

        drop = chi2(1).ppf(checks.confidence(confidence)) / 2
        return tuple(self._fit.interval(j, drop) for j in range(len(self.names)))

    def summary(self) -> str:
        title = gettext("Logistic regression, n = {n:,}", n=self.n)
        if self.ridge:
            title = gettext(
                "Logistic regression, penalty {ridge:g}, n = {n:,}", ridge=self.ridge, n=self.n
            )
        return fitted.estimates_table(
            title, self.names, self.coefficients, self.std_errors, self._scores()
        )

    def _simulate(self, seed: Seed) -> list[int]:
        rng, cases = checks.generator(seed), list(zip(*self._inputs, strict=True)) or [()] * self.n
        return [int(rng.random() < special.logistic(self._log_odds(case))) for case in cases]

    def _log_odds(self, case: Any) -> float:
        return float(dot(self.coefficients, self._design.terms(case)))

    def _parameter_count(self) -> float:
        return self._parameters


def logistic(
    rows: Any, y: Data, *, intercept: bool = True, ridge: float = 0.0, names: Data | None = None
) -> Logistic:
    """The likeliest logistic regression for outcomes of 0 and 1. The intercept comes first.

    `rows` is as for regression.fit. ridge / 2 times the sum of the squared slopes is taken from
    the log-likelihood. Without it, classes that a boundary separates have no fit: an error.

    >>> logistic({"hours": [1, 2, 3, 4, 5, 6]}, [0, 0, 1, 0, 1, 1])
    Logistic regression, n = 6
               estimate  std error
    intercept   -4.2491    3.38785
    hours       1.21403   0.912586
    log-likelihood -2.47799, AIC 8.95597, BIC 8.53949
    """
    design, columns, values = read(rows, y, intercept, names)
    outcomes, ridge = checks.counts(values, "y", most=1), checks.non_negative(ridge, "ridge")
    if design.intercept and len(set(outcomes)) == 1:
        raise StatsError(
            gettext("Every y is {value:g}. Give examples of both classes.", value=outcomes[0])
        )
    fit = LogisticFit(design, columns, outcomes, ridge)
    return Logistic(
        names=design.names,
        coefficients=tuple(fit.coefficients),
        std_errors=tuple(sqrt(variance) for variance in fit.variances),
        loglik=fit.loglik,
        n=len(outcomes),
        ridge=ridge,
        _parameters=len(design.names) - ridge * sum(fit.variances[design.intercept :]),
        _design=design,
        _fit=fit,
        _inputs=columns,
    )
