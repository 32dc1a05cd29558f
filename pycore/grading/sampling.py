"""Grade a simulation by the distribution of its answers.

The reader's runs and the solution's are two samples. Each measure of an answer gives some events:
"equals c" for each category, and for numbers "is at most q" and "is between p and q" at several
quantiles. The samples differ if Fisher's exact test says so of one event, after Bonferroni's
correction. The events depend only on the pooled sample, so a right answer is rejected with
probability at most ALPHA, whatever its distribution.

The test is sequential. It stops early for a gross error, or when no event has a small p-value.
Otherwise it takes another look, with more runs. Each look has an equal share of ALPHA.
"""

import math
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import pairwise, repeat
from typing import Any, NamedTuple

from pycore.grading import figures
from pycore.grading.checks import Check, Function, beside
from pycore.grading.inputs import Case, Input
from pycore.grading.values import is_number, show, wrong_form
from pycore.grading.verdict import Verdict, rejection
from pycore.language import N_, gettext, ngettext

ALPHA = 1e-7
TAILS = (0.005, 0.02, 0.05, 0.1, 0.2, 0.35)
MOST_CATEGORIES = 12  # numbers with more distinct values are compared at quantiles only

# The labels of the built-in measures. An author's labels are shown as they are.
ANSWER = N_("the answer")
LENGTH = N_("the length of the answer")

# Translators: These follow "How often". {measure} is a phrase such as "the last draw".
EQUAL = N_("{measure} is {value}")
AT_MOST = N_("{measure} is at most {value}")
BETWEEN = N_("{measure} is above {low} and at most {value}")


class Look(NamedTuple):
    """One stage of the test."""

    share: float  # the runs so far, as a multiple of the check's `runs`
    threshold: float  # there is another look if an event has an uncorrected p-value this small


LOOKS = (Look(0.125, 1), Look(1, 0.01), Look(2, 0.001), Look(4, -1))


class Sample:
    """The answers of many runs, and the values that each measure took."""

    def __init__(self, answers: list[Any], columns: dict[str, list[Any]]) -> None:
        self.answers = answers
        self.tallies = {label: _tally(values) for label, values in columns.items()}

    def tally(self, measure: str) -> Counter[Any]:
        return self.tallies.get(measure, Counter())

    @property
    def varies(self) -> bool:
        return self.answers.count(self.answers[0]) < len(self.answers)

    @cached_property
    def ordered(self) -> dict[str, list[float]]:
        """The values of each numerical measure, from least to greatest."""
        tallies = self.tallies.items()
        return {label: sorted(t.elements()) for label, t in tallies if all(map(is_number, t))}


class Event(NamedTuple):
    """Something that happened in so many runs of each sample."""

    measure: str
    relation: str  # EQUAL, AT_MOST or BETWEEN
    values: tuple[Any, ...]
    ours: int
    theirs: int

    def __str__(self) -> str:
        values = (float(f"{v:.4g}") if isinstance(v, float) else v for v in self.values)
        texts = [show(value, 80) for value in values]
        return gettext(self.relation, measure=_label(self.measure), low=texts[0], value=texts[-1])


def _label(measure: str) -> str:
    return gettext(measure) if measure in (ANSWER, LENGTH) else measure


class Comparison(NamedTuple):
    """The event whose frequency differs most between two samples."""

    event: Event
    p_value: float  # of this event alone
    events: int

    @property
    def differs(self) -> bool:
        return self.p_value * self.events <= ALPHA / len(LOOKS)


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


def _events(measure: str, one: Sample, other: Sample) -> Iterator[Event]:
    ours, theirs = one.tally(measure), other.tally(measure)
    values = {**theirs, **ours}
    are_numbers = measure in one.ordered and measure in other.ordered
    if not are_numbers or len(values) <= MOST_CATEGORIES:
        yield from (Event(measure, EQUAL, (v,), ours[v], theirs[v]) for v in values)
    if not are_numbers or len(values) <= 2:
        return
    samples = one.ordered[measure], other.ordered[measure]
    pooled = sorted(samples[0] + samples[1])
    ranks = [int(tail * len(pooled)) for tail in (*TAILS, 0.5)]
    spans = dict.fromkeys((pooled[rank], pooled[-1 - rank]) for rank in ranks)
    below = {cut: [bisect_right(sample, cut) for sample in samples] for s in spans for cut in s}
    for cut, counts in below.items():
        yield Event(measure, AT_MOST, (cut,), *counts)
    for low, high in (span for span in spans if span[0] < span[1]):
        counts = [upper - lower for lower, upper in zip(below[low], below[high], strict=True)]
        yield Event(measure, BETWEEN, (low, high), *counts)


@lru_cache(maxsize=1)
def compare(one: Sample, other: Sample) -> Comparison:
    """Test whether two samples of the same size have one distribution."""
    runs = len(one.answers)
    measures = other.tallies | one.tallies
    events = [event for measure in measures for event in _events(measure, one, other)]

    def chi_squared(event: Event) -> float:
        total = event.ours + event.theirs
        return (event.ours - event.theirs) ** 2 / max(1, total * (2 * runs - total))

    worst = max(events, key=chi_squared)
    return Comparison(worst, fisher(worst.ours, worst.theirs, runs), len(events))


def _tally(values: list[Any]) -> Counter[Any]:
    """Count values, making one of floats that differ only by rounding."""
    kinds = set(map(type, values))
    if any(issubclass(kind, float | list) for kind in kinds):
        return Counter(map(_category, values))
    return Counter(values)


def _category(value: Any) -> Any:
    if isinstance(value, float):
        return float(f"{value:.10g}") if value == value else "NaN"
    return tuple(map(_category, value)) if isinstance(value, list) else value


def items(answer: Any, *arguments: Any) -> dict[str, Any]:
    """Measure an answer by itself, or by its first few items and the steps between them."""
    if type(answer) is dict:
        return {f"answer[{key!r}]": item for key, item in answer.items()}
    if not isinstance(answer, list):
        return {ANSWER: answer}
    measures = {f"answer[{i}]": item for i, item in enumerate(answer[:6])}
    for i, (before, after) in enumerate(pairwise(answer[:3])):
        if is_number(before) and is_number(after):
            measures[f"answer[{i + 1}] - answer[{i}]"] = round(after - before, 7)
    return measures


class Distributed(Check):
    """Over many runs, the function's answers are distributed as the solution's are."""

    sizes = (4,)
    is_simulation = True

    def __init__(
        self, function: Function, *inputs: Input, measure: Function = items, runs: int = 1000
    ) -> None:
        super().__init__(function, inputs, None)
        if runs < 50:
            raise ValueError(f"runs must be at least 50 to tell distributions apart, not {runs}")
        self.measure, self.runs = measure, runs

    def calls(self, case: Case, look: int = 0) -> Iterable[Case]:
        totals = [0, *(max(25, int(share * self.runs)) for share, _ in LOOKS)]
        return repeat(case, totals[look + 1] - totals[look])

    def summarise(self, answers: list[Any], case: Case) -> Sample:
        columns: dict[str, list[Any]] = {}
        if isinstance(answers[0], list):
            columns[LENGTH] = list(map(len, answers))
        for answer in answers:
            for label, value in self.measure(answer, *case.arguments).items():
                columns.setdefault(label, []).append(value)
        return Sample(answers, columns)

    def needs_more_runs(self, one: Sample, other: Sample, look: int) -> bool:
        comparison = compare(one, other)
        return not comparison.differs and comparison.p_value <= LOOKS[look].threshold

    def accepts(self, found: Sample, expected: Sample, case: Case) -> bool:
        return not compare(found, expected).differs

    def similarity(self, one: Sample, other: Sample) -> float:
        comparison = compare(one, other)
        return 0 if comparison.differs else min(1.0, comparison.p_value * comparison.events)

    def explain(self, found: Sample, expected: Sample, case: Case) -> Verdict:
        first, right, runs = found.answers[0], expected.answers[0], len(found.answers)
        fixed_length = len(expected.tally(LENGTH)) == 1
        if wrong := wrong_form(first, right, any_length=not fixed_length):
            return self.reject_form(wrong, beside(first, right))
        if expected.varies and not found.varies:
            message = ngettext(
                "`{name}` gave the same answer on {n:,} run with this input, where "
                "it should vary. If it sets a seed, move that line out of the function.",
                "`{name}` gave the same answer on all {n:,} runs with this input, where "
                "it should vary. If it sets a seed, move that line out of the function.",
                runs,
                name=self.name,
            )
            row = gettext("Your answer, every time"), show(first)
            return rejection("same-answer", message, (row,))
        return self.reject_distribution(found, expected)

    def reject_distribution(self, found: Sample, expected: Sample) -> Verdict:
        event, runs = compare(found, expected).event, len(found.answers)
        message = ngettext(
            "Over {n:,} run, the answers of `{name}` have the wrong distribution. "
            "The gap is too wide to be chance.",
            "Over {n:,} runs, the answers of `{name}` have the wrong distribution. "
            "The gap is too wide to be chance.",
            runs,
            name=self.name,
        )
        shares = (
            (gettext("How often"), str(event)),
            (gettext("In your runs"), f"{event.ours / runs:.1%}"),
            (gettext("In the solution's runs"), f"{event.theirs / runs:.1%}"),
        )
        return rejection("wrong-distribution", message, shares)

    def draw(self, found: Sample, expected: Sample) -> None:
        measure = compare(found, expected).event.measure
        ours, theirs = found.tally(measure), expected.tally(measure)
        if _is_continuous(ours | theirs):
            figures.histograms(_label(measure), list(ours.elements()), list(theirs.elements()))
        elif measure != LENGTH:
            figures.bars(_label(measure), ours, theirs)
