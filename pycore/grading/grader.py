"""Put the reader's code through an exercise's checks, and explain the first that it fails."""

from collections.abc import Callable
from functools import partial
from random import Random
from traceback import walk_tb
from typing import Any, NamedTuple

from pycore.grading import slips
from pycore.grading.checks import Check, beside
from pycore.grading.inputs import Case, draw_cases
from pycore.grading.programs import Outcome, Program, call, describe, seeded, unseen
from pycore.grading.rubric import CHECKS, Rubric
from pycore.grading.values import show, wrong_form
from pycore.grading.verdict import Verdict

UNUSABLE = object()  # the digest of calls that raised, or whose answers made no sense


class Result(NamedTuple):
    """What one program did with one case."""

    outcome: Outcome
    digest: Any


class Failure(NamedTuple):
    """Why some code did not pass. The verdict is None if only its own exception can say."""

    verdict: Verdict | None
    error: Exception | None = None
    draw: Callable[[], None] | None = None
    explained: bool = True  # by a known mistake or a common slip


def grade(code: str, rubric: dict[str, Any], *, seed: int) -> Verdict:
    """Check the reader's code on inputs drawn with this seed.

    An exception that comes out of here is the reader's, and nothing known explains it.
    """
    seeded(seed)
    reader = Program(code)
    try:
        grader = Grader(Rubric(rubric), seed)
    except Exception as error:
        return _broken(error)
    return grader.grade(reader)


def _broken(error: Exception) -> Verdict:
    lines = [n for frame, n in walk_tb(error.__traceback__) if frame.f_code.co_filename == CHECKS]
    place = (("Line of the exercise's file", str(lines[-1])),) if lines else ()
    message = "This exercise has a fault of its own, so your code could not be checked."
    return Verdict(False, message, (("Fault", describe(error)), *place))


class Grader:
    """A rubric and one draw of its inputs, on which any number of programs can be graded."""

    def __init__(self, rubric: Rubric, seed: int) -> None:
        self.rubric, rng = rubric, Random(seed)
        self.seed = rng.getrandbits(60)
        with unseen():
            self.cases = {c: draw_cases(c.inputs, c.sizes, rng) for c in rubric.checks}
        self._known: dict[tuple[Check, str | None], list[Result]] = {}

    def grade(self, reader: Program, *, figures: bool = True) -> Verdict:
        try:
            with unseen():
                failure = self._failure(reader)
            if reader.error and not (failure and failure.explained):
                failure = Failure(None, reader.error)
            if failure and failure.draw and figures:
                failure.draw()
        except Exception as error:
            return _broken(error)
        if failure is None:
            count = sum(map(len, self.cases.values()))
            return Verdict(True, f"Correct. Your code passed all {count} of the tests.")
        if failure.verdict is None:
            assert failure.error
            raise failure.error
        return failure.verdict

    def _failure(self, reader: Program) -> Failure | None:
        if message := slips.missing_function(reader, self.rubric.checks):
            return Failure(Verdict(False, message), explained=False)
        for check in self.rubric.checks:
            results = self._results(check, reader.namespace[check.name], stream=1)
            if failed := self._failed(check, results):
                return self._explain(reader, check, results, failed)
        return self._borrowed_work(reader)

    # Running

    def _results(self, check: Check, function: Any, stream: int) -> list[Result]:
        rng = seeded(self.seed + stream)
        return [self._result(check, function, case, rng) for case in self.cases[check]]

    def _result(self, check: Check, function: Any, case: Case, rng: Random) -> Result:
        outcome = call(function, check.calls(case), rng)
        trusted = function is check.reference
        if outcome.error is None:
            try:
                return Result(outcome, check.digest(outcome.answers, case))
            except Exception:
                if trusted:
                    raise
        elif trusted:
            raise outcome.error
        return Result(outcome, UNUSABLE)

    def _expected(self, check: Check) -> list[Result]:
        if (check, None) not in self._known:
            self._known[check, None] = self._results(check, check.reference, stream=0)
        return self._known[check, None]

    def _mistaken(self, check: Check, mistake: dict[str, str]) -> list[Result]:
        if (check, mistake["id"]) not in self._known:
            function = self.rubric.program(mistake).namespace[check.name]
            stream = 1 if check.shares_randomness else 2
            self._known[check, mistake["id"]] = self._results(check, function, stream)
        return self._known[check, mistake["id"]]

    def _failed(self, check: Check, results: list[Result]) -> list[int]:
        """Return the positions of the cases that were answered wrongly."""
        rows = zip(results, self._expected(check), self.cases[check], strict=True)
        return [
            i
            for i, (found, expected, case) in enumerate(rows)
            if found.digest is UNUSABLE or not check.accepts(found.digest, expected.digest, case)
        ]

    def _borrowed_work(self, reader: Program) -> Failure | None:
        """Watch each function on two of its cases for calls that would do the work for it."""
        first_checks = {check.name: check for check in reversed(self.rubric.checks)}
        for ban in self.rubric.bans:
            for name, check in first_checks.items():
                cases = self.cases[check]
                watched = cases[:: max(1, (len(cases) + 1) // 2)]
                action = partial(call, reader.namespace[name], watched, seeded(self.seed))
                if banned := ban.broken_by(action, reader.filename):
                    message = (
                        f"The answers are right, but `{name}` gets them from `{banned}`. "
                        "This exercise is to write the method yourself."
                    )
                    return Failure(Verdict(False, message))
        return None

    # Recognising a known mistake

    def _mistake(
        self, reader: Program, check: Check, results: list[Result], shown: int
    ) -> dict[str, str] | None:
        """Return the known mistake that goes wrong on this check just as the reader does."""
        suspects = [
            (mistake, likeness)
            for mistake in self.rubric.mistakes
            if (likeness := _resemblance(check, results, self._mistaken(check, mistake), shown))
            and self._failed(check, self._mistaken(check, mistake))
        ]
        for other in self.rubric.checks:  # where several fit, the other checks may tell them apart
            if len(suspects) > 1 and other is not check:
                ours = self._results(other, reader.namespace[other.name], stream=1)
                fitting = [
                    s for s in suspects if _resemblance(other, ours, self._mistaken(other, s[0]))
                ]
                suspects = fitting or suspects
        return max(suspects, key=lambda suspect: suspect[1])[0] if suspects else None

    # Explaining

    def _explain(
        self, reader: Program, check: Check, results: list[Result], failed: list[int]
    ) -> Failure:
        cases = self.cases[check]
        smallest = min(failed, key=lambda i: len(show(cases[i].arguments)))
        case, (outcome, digest) = cases[smallest], results[smallest]
        expected = self._expected(check)[smallest]
        quoted = reader.quote(check.name, check.parameters, outcome.last if outcome.error else case)
        if message := slips.wrong_parameters(reader, check, outcome):
            return Failure(Verdict(False, message))

        draw = None
        if digest is UNUSABLE:
            verdict = _unusable(check, outcome, expected.outcome.answers[0])
        else:
            verdict = check.objection(digest, expected.digest, case)
            draw = partial(self._draw, reader, check, case, digest, expected.digest)
        verdict = verdict._replace(rows=(("Input", quoted), *verdict.rows))

        if mistake := self._mistake(reader, check, results, smallest):
            named = verdict._replace(message=mistake["message"], mistake=mistake["id"])
            return Failure(named, draw=draw)
        if outcome.error:
            outcome.error.add_note(f"It was called as {quoted}")
            return Failure(None, outcome.error, explained=False)
        if message := slips.no_answer(check.name, outcome):
            rows = _unusable(check, outcome, expected.outcome.answers[0]).rows
            return Failure(Verdict(False, message, (("Input", quoted), *rows)))
        if all(result.outcome.error is None for result in results):
            found, right = _first_answers(results), _first_answers(self._expected(check))
            if message := slips.wrong_throughout(check.name, found, right):
                verdict = verdict._replace(message=message)
        return Failure(verdict, draw=draw, explained=False)

    def _draw(self, reader: Program, check: Check, case: Case, found: Any, expected: Any) -> None:
        def probe(function: Any) -> Callable[..., Any]:
            def answer(**changes: Any) -> Any:
                changed = check.changed(case, changes)
                with unseen():
                    digest = self._result(check, function, changed, Random(self.seed)).digest
                return None if digest is UNUSABLE else digest

            return answer

        if check.figure is None:
            check.draw(found, expected)
        elif not wrong_form(found, expected):
            yours, right = probe(reader.namespace[check.name]), probe(check.reference)
            with unseen():  # a rehearsal, since a wild answer may be impossible to draw
                try:
                    check.figure(yours, right, *case.arguments)
                except Exception:
                    check.figure(right, right, *case.arguments)  # raises if the figure is at fault
                    return
            check.figure(yours, right, *case.arguments)


def _first_answers(results: list[Result]) -> list[Any]:
    return [result.outcome.answers[0] for result in results]


def _unusable(check: Check, outcome: Outcome, right: Any) -> Verdict:
    """Describe calls that raised, or whose answers the check could make nothing of."""
    if outcome.error:
        raised = (("Your code raised", describe(outcome.error)), ("Expected", show(right)))
        return Verdict(False, "", raised)
    wrong = next(filter(None, (wrong_form(answer, right) for answer in outcome.answers)), None)
    message = check.misshapen(wrong) if wrong else f"`{check.name}` gives an impossible answer."
    return Verdict(False, message, beside(outcome.answers[0], right))


def _resemblance(
    check: Check, ours: list[Result], theirs: list[Result], shown: int | None = None
) -> float:
    """Return 0 unless two programs behave alike on a check, and otherwise more the closer.

    Where only the mistake raises, the reader may have made it too but guarded that case. That
    excuse does not cover the case that will be shown.
    """
    scores = []
    selective = any(other.outcome.error is None for other in theirs)
    for i, (one, other) in enumerate(zip(ours, theirs, strict=True)):
        error, known = one.outcome.error, other.outcome.error
        if error and known:
            # Raising on the same few cases says a lot. Raising on all says little, unless in the
            # same words.
            score = float(type(error) is type(known) and (selective or str(error) == str(known)))
        elif known and shown is not None and i != shown:
            continue
        elif one.digest is UNUSABLE or other.digest is UNUSABLE:
            score = float(not (error or known) and one.outcome.answers == other.outcome.answers)
        else:
            score = check.likeness(one.digest, other.digest)
        if not score:
            return 0
        scores.append(score)
    return sum(scores) / len(ours)
