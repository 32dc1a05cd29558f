"""Naive Bayes: given the class, each word or each input is independent evidence."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from math import fsum, inf, log
from numbers import Number
from types import MappingProxyType
from typing import Any, NamedTuple

from pycore.language import gettext, ngettext, pgettext

from .numerics.linalg import mean_and_sd
from .numerics.special import LOG_ROOT_2PI, normalise, safe_log
from .support import checks
from .support.checks import Data, StatsError, show
from .support.design import by_name, default_names
from .support.summary import Result, table

Shares = Mapping[Any, Mapping[Any, float]]  # {class: {word or category: probability}}
DECIMAL = re.compile(r"\s*-?\d+(\.\d*)?\s*")


def word_probabilities(documents: list[list[Any]], labels: list[Any], add: float) -> Shares:
    """P(word | class): each word's share of a class's words, after adding to every count.

    >>> documents = [["win", "cash"], ["cash", "now"], ["lunch", "now"]]
    >>> shares = word_probabilities(documents, ["spam", "spam", "ham"], add=1)
    >>> logliks = word_logliks(shares, ["cash", "now"])
    >>> round(class_probabilities({"spam": 2 / 3, "ham": 1 / 3}, logliks)["spam"], 2)
    0.77
    """
    counts: dict[Any, Counter[Any]] = {label: Counter() for label in dict.fromkeys(labels)}
    for words, label in zip(documents, labels):
        counts[label].update(words)
    vocabulary = dict.fromkeys(word for seen in counts.values() for word in seen)
    shares = {}
    for label, seen in counts.items():
        total = seen.total() + add * len(vocabulary)
        shares[label] = {word: (seen[word] + add) / total for word in vocabulary}
    return shares


def word_logliks(shares: Shares, words: list[Any]) -> dict[Any, float]:
    """log P(words | class), if the words are independent. Unknown words are left out."""
    return {
        label: fsum(safe_log(share[word]) for word in words if word in share)
        for label, share in shares.items()
    }


def class_probabilities(
    priors: Mapping[Any, float], logliks: Mapping[Any, float]
) -> dict[Any, float]:
    """Bayes' rule: P(class | evidence) is in proportion to P(class)·P(evidence | class)."""
    logs = [log(prior) + logliks[label] for label, prior in priors.items()]
    return dict(zip(priors, normalise(logs)))


class Normal(NamedTuple):
    """The distribution of a measurement within one class."""

    mean: float
    sd: float

    def logpdf(self, x: float) -> float:
        """The log of the density at x."""
        z = (x - self.mean) / self.sd
        return -z * z / 2 - log(self.sd) - LOG_ROOT_2PI


@dataclass(frozen=True, repr=False)
class NaiveBayes(Result):
    """A classifier of documents, or of cases that have a value for each of some inputs.

    For documents, `word_probabilities` is {class: {word: probability}}, and words never seen in
    training are ignored. Otherwise `inputs` is {input: {class: distribution}}, each a (mean, sd)
    or a {category: probability}.

    >>> model = naive_bayes(["win cash", "cash now", "lunch now"], ["spam", "spam", "ham"])
    >>> model.word_probabilities["spam"]["cash"]
    0.375
    >>> {label: round(p, 2) for label, p in model.probabilities("cash now").items()}
    {'spam': 0.77, 'ham': 0.23}
    """

    classes: tuple[Any, ...]
    priors: Mapping[Any, float]
    word_probabilities: Shares = field(default_factory=dict)
    inputs: Mapping[str, Mapping[Any, Any]] = field(default_factory=dict)

    def probabilities(self, document: Any) -> dict[Any, float]:
        """The posterior probability of each class, for one document or case."""
        logliks = self._case_logliks(document) if self.inputs else self._word_logliks(document)
        if max(logliks.values()) == -inf:
            raise StatsError(
                gettext(
                    "{document} is impossible in every class. Train with add above 0.",
                    document=show(document),
                )
            )
        return class_probabilities(self.priors, logliks)

    def predict(self, document: Any) -> Any:
        """The likeliest class for one document or case."""
        chances = self.probabilities(document)
        return max(chances, key=chances.__getitem__)

    def summary(self) -> str:
        if self.inputs:
            title = gettext("Naive Bayes on {inputs}", inputs=", ".join(self.inputs))
        else:
            words = len(self.word_probabilities[self.classes[0]])
            title = ngettext("Naive Bayes on {n:,} word", "Naive Bayes on {n:,} words", words)
        header = pgettext("of a classifier", "class"), gettext("prior")
        return table(title, header, self.priors.items())

    def _word_logliks(self, document: Any) -> dict[Any, float]:
        words, vocabulary = words_of(document, "document"), self.word_probabilities[self.classes[0]]
        for word in words:
            if word not in vocabulary and isinstance(word, str):
                parts = word.split()
                if len(parts) > 1 and any(part in vocabulary for part in parts):
                    raise StatsError(
                        gettext(
                            "{word} is not one word. Give one document at a time.", word=show(word)
                        )
                    )
        return word_logliks(self.word_probabilities, words)

    def _case_logliks(self, case: Any) -> dict[Any, float]:
        if (named := by_name(case, self.inputs)) is not None:
            case = [named[name] for name in self.inputs if name in named]
        values = checks.items(case, "x") if checks.is_many(case) else [case]
        if len(values) != len(self.inputs) or any(map(checks.is_many, values)):
            raise StatsError(
                gettext(
                    "The case is {values}. Give one case at a time, with a value for each of "
                    "{inputs}.",
                    values=show(values),
                    inputs=tuple(self.inputs),
                )
            )
        logliks = dict.fromkeys(self.classes, 0.0)
        for x, (name, fits) in zip(values, self.inputs.items(), strict=True):
            for label, fit in fits.items():
                if isinstance(fit, Normal):
                    logliks[label] += fit.logpdf(checks.number(x, name))
                elif x in fit:
                    logliks[label] += safe_log(fit[x])
                else:
                    raise StatsError(
                        gettext(
                            "{name} is {value}. Use one of {choices}.",
                            name=name,
                            value=show(x),
                            choices=show(list(fit)),
                        )
                    )
        return logliks


def naive_bayes(documents: Any, labels: Data, *, add: float = 1, words: bool = False) -> NaiveBayes:
    """Learn each class's share of the data, and the distribution of the evidence within it.

    A document is a list of words, or a string to be split at spaces. `add` is added to every
    count, so that one unseen word cannot rule out a class.

    >>> model = naive_bayes(["win cash", "cash now", "lunch now"], ["spam", "spam", "ham"])
    >>> model.predict("win cash now")
    'spam'

    Rows that hold numbers, and named columns, are inputs. Measurements are normal within each
    class, and a column of text, or of 0s and 1s, holds categories. With words=True, numbers are
    the codes of words.

    >>> model = naive_bayes({"height": [158, 163, 171, 176, 184]}, list("FFFMM"))
    >>> model.predict(165), model.inputs["height"]["M"]
    ('F', Normal(mean=180.0, sd=4.0))
    """
    classes, add = checks.items(labels, "labels"), checks.non_negative(add, "add")
    checks.labels(classes, "labels")
    checks.same_order({**(by_name(documents) or {"documents": documents}), "labels": labels})
    priors = MappingProxyType({label: n / len(classes) for label, n in Counter(classes).items()})
    if (columns := by_name(documents)) is None:
        rows = checks.items(documents, "documents")
        checks.same_length(rows, classes, "documents", "labels")
        rows = [
            checks.items(row, "documents[i]", 0) if checks.is_many(row) else row for row in rows
        ]
        if words or (columns := columns_of(rows)) is None:
            texts = [words_of(row, f"documents[{i}]") for i, row in enumerate(rows)]
            return NaiveBayes(tuple(priors), priors, shares_of(texts, classes, add))
    checks.items(list(columns), "documents")
    inputs = {name: fit_input(name, column, classes, add) for name, column in columns.items()}
    return NaiveBayes(tuple(priors), priors, inputs=MappingProxyType(inputs))


def columns_of(rows: list[Any]) -> dict[str, Any] | None:
    """The columns of rows that hold numbers, or None if the rows are documents."""
    if isinstance(rows[0], str):
        return None
    rows = [row if isinstance(row, list) else [row] for row in rows]
    kinds = {type(x) for row in rows for x in row}
    if len({len(row) for row in rows}) > 1 and not any(issubclass(kind, float) for kind in kinds):
        return None
    if not any(issubclass(kind, Number) for kind in kinds):
        if kinds == {str} and all(DECIMAL.fullmatch(x) for row in rows for x in row):
            raise StatsError(
                gettext(
                    "The rows hold numbers as text, such as {value}. Convert them with float(), "
                    "or pass words=True.",
                    value=show(rows[0]),
                )
            )
        return None
    for i, row in enumerate(rows):
        checks.same_length(rows[0], row, "documents[0]", f"documents[{i}]")
    return dict(zip(default_names(len(rows[0])), zip(*rows, strict=True), strict=True))


def fit_input(name: str, column: Data, classes: list[Any], add: float) -> Mapping[Any, Any]:
    """The distribution of one input within each class."""
    values = checks.items(column, name)
    checks.same_length(values, classes, name, "labels")
    checks.labels(values, name)
    if set(values) <= {0, 1} or not any(isinstance(x, Number) for x in values):
        return shares_of([[x] for x in values], classes, add)
    groups: dict[Any, list[float]] = {label: [] for label in classes}
    for x, label in zip(checks.numbers(values, name), classes, strict=True):
        groups[label].append(x)
    normals = {label: Normal(*mean_and_sd(group)) for label, group in groups.items()}
    for label, (mean, sd) in normals.items():
        if not sd:
            raise StatsError(
                gettext(
                    "{name} is {mean:g} in every case of class {label!r}, so its spread is "
                    "unknown. Add cases, leave it out, or give it as text if its values are "
                    "categories.",
                    name=name,
                    mean=mean,
                    label=label,
                )
            )
    return MappingProxyType(normals)


def shares_of(documents: list[list[Any]], classes: list[Any], add: float) -> Shares:
    """The result of `word_probabilities`, read-only, for documents that give every class words."""
    have_words = {label for words, label in zip(documents, classes, strict=True) if words}
    for label in dict.fromkeys(classes):
        if label not in have_words and not (add and have_words):
            raise StatsError(
                gettext(
                    "The documents labelled {label!r} have no words. Give them some.", label=label
                )
            )
    shares = word_probabilities(documents, classes, add)
    return MappingProxyType({label: MappingProxyType(row) for label, row in shares.items()})


def words_of(document: Any, name: str) -> list[Any]:
    """The words of a document."""
    words = document.split() if isinstance(document, str) else checks.items(document, name, 0)
    checks.labels(words, name)
    return words
