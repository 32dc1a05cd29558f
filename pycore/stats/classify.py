"""Classifiers as likelihood models: logistic regression and Naive Bayes."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from math import fsum, inf, log1p, sqrt
from types import MappingProxyType
from typing import Any

from . import checks, elementwise, fitted, special
from .checks import Data, StatsError, show
from .design import Design, read
from .fitted import Fitted
from .linalg import dot
from .special import safe_log
from .summary import Result, table

__all__ = ["Logistic", "NaiveBayes", "log_loss", "logistic", "naive_bayes", "sigmoid"]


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

    Ridge is a normal prior on the slopes, so with it the standard errors and intervals are those
    of the posterior, and a shrunken slope counts as part of a parameter.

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

    def probability(self, x: Any) -> Any:
        """The chance of a 1 for one case, or for each of a list of them."""
        return self._design.at(x, lambda case: special.logistic(self._log_odds(case)))

    def predict(self, x: Any) -> Any:
        """The likelier outcome, 0 or 1, for one case or for each of a list of them."""
        return self._design.at(x, lambda case: int(self._log_odds(case) > 0))

    def intervals(self, confidence: float = 0.95) -> tuple[tuple[float, float], ...]:
        """An interval for each coefficient, by the normal approximation."""
        return fitted.intervals(self.coefficients, self.std_errors, confidence)

    def summary(self) -> str:
        penalty = f", penalty {self.ridge:g}" if self.ridge else ""
        title = f"Logistic regression{penalty}, n = {self.n:,}"
        return fitted.estimates_table(
            title, self.names, self.coefficients, self.std_errors, self._scores()
        )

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
    from .log_odds import fit_log_odds

    outcomes, ridge = checks.counts(y, "y", most=1), checks.non_negative(ridge, "ridge")
    design, columns = read(rows, outcomes, intercept, names)
    if design.intercept and len(set(outcomes)) == 1:
        raise StatsError(f"Every y is {outcomes[0]:g}. Give examples of both classes.")
    coefficients, variances, loglik = fit_log_odds(design, columns, outcomes, ridge)
    parameters = len(variances) - ridge * sum(variances[design.intercept :])
    errors = tuple(map(sqrt, variances))
    return Logistic(
        design.names, tuple(coefficients), errors, loglik, len(outcomes), ridge, parameters, design
    )


@dataclass(frozen=True, repr=False)
class NaiveBayes(Result):
    """A classifier that treats a document's words as independent draws, given its class.

    `word_probabilities` is {class: {word: probability}}. Words never seen in training are ignored.

    >>> model = naive_bayes(["win cash", "cash now", "lunch now"], ["spam", "spam", "ham"])
    >>> model.word_probabilities["spam"]["cash"]
    0.375
    >>> {label: round(p, 2) for label, p in model.probabilities("cash now").items()}
    {'spam': 0.77, 'ham': 0.23}
    """

    classes: tuple[Any, ...]
    priors: Mapping[Any, float]
    word_probabilities: Mapping[Any, Mapping[Any, float]]

    def probabilities(self, document: Any) -> dict[Any, float]:
        """The posterior probability of each class, for one document."""
        words = words_of(document, "document")
        logs = [
            safe_log(self.priors[label]) + fsum(safe_log(known[w]) for w in words if w in known)
            for label, known in self.word_probabilities.items()
        ]
        if max(logs) == -inf:
            raise StatsError(f"{show(words)} is impossible in every class. Train with add above 0.")
        return dict(zip(self.classes, special.normalise(logs), strict=True))

    def predict(self, document: Any) -> Any:
        """The likeliest class for one document."""
        chances = self.probabilities(document)
        return max(chances, key=chances.__getitem__)

    def summary(self) -> str:
        vocabulary = len(self.word_probabilities[self.classes[0]])
        return table(
            f"Naive Bayes on {vocabulary:,} words", ("class", "prior"), self.priors.items()
        )


def naive_bayes(documents: Data, labels: Data, *, add: float = 1) -> NaiveBayes:
    """Learn each class's share of the documents, and its share of each word.

    A document is a list of words, or a string to be split at spaces. `add` is added to every
    count of a word, so that one unseen word cannot rule out a class.

    >>> model = naive_bayes(["win cash", "cash now", "lunch now"], ["spam", "spam", "ham"])
    >>> model.predict("win cash now")
    'spam'
    """
    texts, classes = checks.items(documents, "documents"), checks.items(labels, "labels")
    checks.same_length(texts, classes, "documents", "labels")
    checks.labels(classes, "labels")
    add, sizes = checks.non_negative(add, "add"), Counter(classes)
    counts: dict[Any, Counter[Any]] = {label: Counter() for label in sizes}
    for i, (text, label) in enumerate(zip(texts, classes, strict=True)):
        counts[label].update(words_of(text, f"documents[{i}]"))
    vocabulary = dict.fromkeys(word for seen in counts.values() for word in seen)
    shares = {}
    for label, seen in counts.items():
        if not (total := seen.total() + add * len(vocabulary)):
            raise StatsError(f"The documents labelled {label!r} have no words. Give them some.")
        shares[label] = MappingProxyType({word: (seen[word] + add) / total for word in vocabulary})
    priors = {label: size / len(classes) for label, size in sizes.items()}
    return NaiveBayes(tuple(sizes), MappingProxyType(priors), MappingProxyType(shares))


def words_of(document: Any, name: str) -> list[Any]:
    """The words of a document."""
    words = document.split() if isinstance(document, str) else checks.items(document, name, 0)
    checks.labels(words, name)
    return words
