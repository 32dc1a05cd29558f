"""One draw of an exercise's inputs, and what programs do with them."""

from collections.abc import Iterable, Iterator, Mapping
from random import Random
from typing import Any, NamedTuple

from pycore.grading.checks import Check
from pycore.grading.inputs import Case, draw_cases
from pycore.grading.programs import Outcome, call, seeded

UNUSABLE = object()  # the summary of calls that raised, or whose answers could not be summarised

# Programs that are run on the same stream draw the same random numbers.
SOLUTION, READER, MISTAKE = range(3)


class Result(NamedTuple):
    """What one program did with one case."""

    outcome: Outcome
    summary: Any


def summarised(check: Check, function: Any, case: Case, outcome: Outcome) -> Result:
    """Return the result of some calls. Only a fault in the check's own reference is raised."""
    trusted = function is check.reference
    if outcome.error is None:
        try:
            return Result(outcome, check.summarise(outcome.answers, case))
        except Exception:
            if trusted:
                raise
    elif trusted:
        raise outcome.error
    return Result(outcome, UNUSABLE)


class Results:
    """What one function does with the cases of one check, each worked out when first needed."""

    def __init__(self, check: Check, function: Any, cases: list[Case], seed: int) -> None:
        self.check, self.function, self.cases, self.seed = check, function, cases, seed
        self._known: dict[tuple[int, int], Result] = {}

    def __iter__(self) -> Iterator[Result]:
        return map(self.at, range(len(self.cases)))

    def at(self, i: int, look: int = 0) -> Result:
        """Return the result for a case. Each later look at a simulation adds more runs."""
        if (i, look) not in self._known:
            case, earlier = self.cases[i], self.at(i, look - 1).outcome.answers if look else []
            rng = seeded(self.seed << 32 | i << 8 | look)
            outcome = call(self.function, self.check.calls(case, look), rng)
            outcome = outcome._replace(answers=earlier + outcome.answers)
            self._known[i, look] = summarised(self.check, self.function, case, outcome)
        return self._known[i, look]

    def against(self, other: "Results", i: int) -> tuple[Result, Result]:
        """Return two functions' results for a case, with enough runs to compare them."""
        look = 0
        while True:
            ours, theirs = self.at(i, look), other.at(i, look)
            if ours.summary is UNUSABLE or theirs.summary is UNUSABLE:
                return ours, theirs
            if not self.check.needs_more_runs(ours.summary, theirs.summary, look):
                return ours, theirs
            look += 1


class Batch:
    """Some cases for each check, on which any number of programs can be tried."""

    def __init__(self, cases: Mapping[Check, list[Case]], seed: int) -> None:
        self.cases, self.seed = cases, seed
        self._results: dict[tuple[Check, int, int], Results] = {}

    @classmethod
    def draw(cls, checks: list[Check], rng: Random, *, fixed: bool = True) -> "Batch":
        """Draw the checks' inputs. Without `fixed`, leave out those that are always the same."""
        seed, cases = rng.getrandbits(60), {}
        for check in checks:
            inputs = [source for source in check.inputs if fixed or type(source) is not Case]
            cases[check] = draw_cases(inputs, check.sizes, rng)
        return cls(cases, seed)

    def results(self, check: Check, function: Any, stream: int = READER) -> Results:
        key = check, id(function), stream
        if key not in self._results:
            self._results[key] = Results(check, function, self.cases[check], self.seed + stream)
        return self._results[key]

    def expected(self, check: Check) -> Results:
        return self.results(check, check.reference, SOLUTION)

    def failed(self, results: Results) -> Iterator[int]:
        """Yield the positions of the cases that are answered wrongly."""
        for i, case in enumerate(results.cases):
            found, expected = results.against(self.expected(results.check), i)
            if found.summary is UNUSABLE or not results.check.accepts(
                found.summary, expected.summary, case
            ):
                yield i

    def first_failure(
        self, namespace: Mapping[str, Any], checks: Iterable[Check]
    ) -> tuple[Check, int] | None:
        """Return the first check that a program fails, and the position of the case."""
        for check in checks:
            for i in self.failed(self.results(check, namespace.get(check.name))):
                return check, i
        return None

    def forget(self, functions: Iterable[Any]) -> None:
        """Free the results of functions that will not be asked about again."""
        gone = set(map(id, functions))
        self._results = {key: kept for key, kept in self._results.items() if key[1] not in gone}
