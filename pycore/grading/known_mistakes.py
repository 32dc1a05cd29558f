"""Recognise a known mistake by its behaviour.

One case is never enough, since different errors often coincide on it. The reader's function must
do what the mistake's does on every check of that function, and then on newly drawn inputs.
"""

from collections.abc import Iterator
from typing import Any

from pycore.grading.checks import Check, Holds
from pycore.grading.results import MISTAKE, READER, UNUSABLE, Batch, Result, Results
from pycore.grading.rubric import Rubric

REPEATS = 40  # calls that must agree before a simulation's answer counts as certain


def recognise(
    rubric: Rubric, batches: tuple[Batch, Batch], function: Any, failed: Check, shown: int
) -> dict[str, str] | None:
    """Return the known mistake that is most like a function that has failed a case, if any is."""
    best, closest = None, 0.0
    # The reader has passed these, so has not made a mistake that lies in their functions.
    passed = [c for c in rubric.checks[: rubric.checks.index(failed)] if c.name != failed.name]
    for mistake in rubric.mistakes:
        namespace = rubric.program(mistake).namespace
        candidate = _Candidate(rubric, batches, namespace[failed.name], failed)
        similarity = candidate.similarity(function, shown)
        if similarity > closest and not batches[0].first_failure(namespace, passed):
            best, closest = mistake, similarity
    return best


class _Candidate:
    """A known mistake's version of the function that failed a check."""

    def __init__(
        self, rubric: Rubric, batches: tuple[Batch, Batch], function: Any, failed: Check
    ) -> None:
        self.batches, self.function, self.failed = batches, function, failed
        self.checks = sorted(rubric.checks_of(failed.name), key=lambda check: check is not failed)
        self.is_random = any(check.is_simulation for check in self.checks)

    def similarity(self, function: Any, shown: int) -> float:
        """Return 0 unless the reader's function behaves like this one, and more the closer."""
        graded = self.batches[0]
        if self._score(graded, graded.results(self.failed, function), shown, is_shown=True) == 0:
            return 0
        # A slightly wrong simulation may fail any of its checks first.
        relevant = self.checks if self.is_random else [self.failed]
        if all(next(graded.failed(self._results(graded, c)), None) is None for c in relevant):
            return 0
        scores = []
        for score in self._scores(function):
            if score == 0:
                return 0
            if score is not None:
                scores.append(score)
        return sum(scores) / len(scores) if scores else 0

    def _results(self, batch: Batch, check: Check) -> Results:
        return batch.results(check, self.function, MISTAKE if check.is_simulation else READER)

    def _scores(self, function: Any) -> Iterator[float | None]:
        for batch in self.batches:
            for check in self.checks:
                ours = batch.results(check, function)
                for i in range(len(ours.cases)):
                    yield self._score(batch, ours, i)

    def _score(
        self, batch: Batch, ours: Results, i: int, *, is_shown: bool = False
    ) -> float | None:
        """Compare the two functions on one case. None means that it tells nothing."""
        theirs = self._results(batch, ours.check)
        one, other = ours.against(theirs, i)
        error, known = one.outcome.error, other.outcome.error
        if error and known and type(error) is type(known):
            # Unrelated faults can raise the same type on every case, so then the text must match.
            same_text = str(error) == str(known)
            return float(same_text or self._ever_answers())
        if known and not is_shown:
            # The reader may have made the mistake, and handled this case in another way.
            return None
        if one.summary is UNUSABLE or other.summary is UNUSABLE:
            return float(not (error or known) and one.outcome.answers == other.outcome.answers)
        score = ours.check.similarity(one.summary, other.summary)
        if score or ours.check.is_simulation:
            return score
        if self.is_random:
            return None if _varies(theirs, i, other) else 0
        if isinstance(ours.check, Holds) and ours.check is not self.failed:
            # A property leaves room for several answers, so only its verdicts need agree.
            expected = batch.expected(ours.check).at(i).summary
            verdicts = {
                ours.check.accepts(r.summary, expected, ours.cases[i]) for r in (one, other)
            }
            return None if len(verdicts) == 1 else 0
        return 0

    def _ever_answers(self) -> bool:
        every = (self._results(self.batches[0], check) for check in self.checks)
        return any(result.outcome.error is None for results in every for result in results)


def _varies(results: Results, i: int, first: Result) -> bool:
    """Say whether a function's answer to a case is random."""
    again = Results(results.check, results.function, [results.cases[i]] * REPEATS, results.seed + 9)
    return any(result.outcome.answers != first.outcome.answers for result in again)
