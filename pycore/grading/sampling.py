"""Grade a simulation by the distribution of its answers.

The reader's runs and the solution's are two samples. Each measure of an answer gives some events:
"equals c" for each category, or "is at most q" at several quantiles. The samples differ if Fisher's
exact test says so of one event, after Bonferroni's correction. The events depend only on the pooled
sample, so a right answer is rejected with probability at most ALPHA, whatever its distribution.
"""

import math
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import repeat
from typing import Any, NamedTuple

from pycore.grading import figures
from pycore.grading.checks import Check, Function, beside
from pycore.grading.inputs import Case, Input
from pycore.grading.values import is_number, show, wrong_form
from pycore.grading.verdict import Verdict

ALPHA = 1e-7
QUANTILES = (0.02, 0.05, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 0.9, 0.95, 0.98)
MOST_CATEGORIES = 12  # numbers with more distinct values are compared at quantiles
LENGTH = "the length of the answer"


class Sample(NamedTuple):
    """The answers of many runs, and how often each measure took each value."""

    answers: list[Any]
    tallies: dict[str, Counter[Any]]

    def tally(self, measure: str) -> Counter[Any]:
        return self.tallies.get(measure, Counter())


class Event(NamedTuple):
    """Something that happened in so many runs of each sample."""

    measure: str
    relation: str
    value: Any
    ours: int
    theirs: int


def fisher(ours: int, theirs: int, runs: int) -> float:
    """Return the two-sided p-value of Fisher's exact test on two counts, each out of `runs`."""
    total, low = ours + theirs, min(ours, theirs)
    term = math.exp(
        _log_choose(runs, low) + _log_choose(runs, total - low) - _log_choose(2 * runs, total)
    )
    tail = 0.0
    while term > tail * 1e-12:
        tail += term
        term *= low * (runs - total + low) / ((runs - low + 1) * (total - low + 1))
        low -= 1
    return min(1.0, 2 * tail)


def _log_choose(n: int, k: int) -> float:
    return math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)


def _is_continuous(values: Iterable[Any]) -> bool:
    values = list(values)
    return len(values) > MOST_CATEGORIES and all(map(is_number, values))


def _events(measure: str, ours: Counter[Any], theirs: Counter[Any]) -> Iterator[Event]:
    values = theirs | ours
    if not _is_continuous(values):
        yield from (Event(measure, "is", value, ours[value], theirs[value]) for value in values)
        return
    one, other = sorted(ours.elements()), sorted(theirs.elements())
    pooled = sorted(one + other)
    for cut in dict.fromkeys(pooled[int(q * len(pooled))] for q in QUANTILES):
        yield Event(measure, "is at most", cut, bisect_right(one, cut), bisect_right(other, cut))


def compare(one: Sample, other: Sample) -> tuple[float, Event]:
    """Return a p-value for two samples having one distribution, and the event most against it."""
    runs = len(one.answers)
    events = [
        event
        for measure in other.tallies | one.tallies
        for event in _events(measure, one.tally(measure), other.tally(measure))
    ]

    def surprise(event: Event) -> float:
        total = event.ours + event.theirs
        return (event.ours - event.theirs) ** 2 / max(1, total * (2 * runs - total))

    worst = max(events, key=surprise)
    return min(1.0, len(events) * fisher(worst.ours, worst.theirs, runs)), worst


def _tally(values: list[Any]) -> Counter[Any]:
    """Count values, making one of floats that differ only by rounding."""
    counts = Counter(map(_hashable, values) if list in map(type, values) else values)
    tally: Counter[Any] = Counter()
    for value, count in counts.items():
        if isinstance(value, float):
            value = float(f"{value:.10g}") if value == value else "NaN"
        tally[value] += count
    return tally


def _hashable(value: Any) -> Any:
    return tuple(map(_hashable, value)) if type(value) is list else value


def _items(answer: Any, *arguments: Any) -> dict[str, Any]:
    """Measure an answer by itself, or by its first few items."""
    if type(answer) is list:
        return {f"answer[{i}]": item for i, item in enumerate(answer[:6])}
    if type(answer) is dict:
        return {f"answer[{key!r}]": item for key, item in answer.items()}
    return {"the answer": answer}


class Distributed(Check):
    """Over many runs, the function's answers are distributed as the solution's are."""

    sizes = (4,)
    shares_randomness = False

    def __init__(
        self, function: Function, *inputs: Input, measure: Function = _items, runs: int = 500
    ) -> None:
        super().__init__(function, inputs, None)
        if runs < 50:
            raise ValueError(f"runs must be at least 50 to tell distributions apart, not {runs}")
        self.measure, self.runs = measure, runs

    def calls(self, case: Case) -> Iterable[Case]:
        return repeat(case, self.runs)

    def digest(self, answers: list[Any], case: Case) -> Sample:
        columns: dict[str, list[Any]] = {}
        if type(answers[0]) is list:
            columns[LENGTH] = list(map(len, answers))
        for answer in answers:
            for label, value in self.measure(answer, *case.arguments).items():
                columns.setdefault(label, []).append(value)
        return Sample(answers, {label: _tally(values) for label, values in columns.items()})

    def accepts(self, found: Sample, expected: Sample, case: Case) -> bool:
        return self.likeness(found, expected) > 0

    def likeness(self, one: Sample, other: Sample) -> float:
        p = compare(one, other)[0]
        return p if p > ALPHA else 0

    def objection(self, found: Sample, expected: Sample, case: Case) -> Verdict:
        first, right = found.answers[0], expected.answers[0]
        fixed_length = len(expected.tally(LENGTH)) == 1
        if wrong := wrong_form(first, right, any_length=not fixed_length):
            return Verdict(False, self.misshapen(wrong), beside(first, right))
        if found.answers.count(first) == self.runs and expected.answers.count(right) < self.runs:
            message = (
                f"`{self.name}` gave the same answer on all {self.runs:,} runs, so it does not "
                "simulate anything yet. If it sets a seed, move that line out of the function."
            )
            return Verdict(False, message, (("Your answer, every time", show(first)),))
        event = compare(found, expected)[1]
        value = float(f"{event.value:.4g}") if isinstance(event.value, float) else event.value
        message = (
            f"Over {self.runs:,} runs, the answers of `{self.name}` have the wrong distribution. "
            "The gap is too wide to be chance."
        )
        shares = (
            ("How often", f"{event.measure} {event.relation} {show(value, 80)}"),
            ("In your runs", f"{event.ours / self.runs:.0%}"),
            ("In the solution's runs", f"{event.theirs / self.runs:.0%}"),
        )
        return Verdict(False, message, shares)

    def draw(self, found: Sample, expected: Sample) -> None:
        measure = compare(found, expected)[1].measure
        ours, theirs = found.tally(measure), expected.tally(measure)
        if _is_continuous(ours | theirs):
            figures.histograms(measure, list(ours.elements()), list(theirs.elements()))
        elif measure != LENGTH:
            figures.bars(measure, ours, theirs)
