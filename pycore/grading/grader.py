"""Put the reader's code through an exercise's checks, and explain the first that it fails."""

from collections.abc import Callable
from functools import partial
from random import Random
from traceback import walk_tb
from typing import Any, NamedTuple

from pycore.grading import slips
from pycore.grading.checks import Check, beside
from pycore.grading.inputs import Case
from pycore.grading.library import calls_during
from pycore.grading.mistakes import recognise
from pycore.grading.programs import Outcome, Program, call, describe, seeded, unseen
from pycore.grading.results import UNUSABLE, Batch, digested
from pycore.grading.rubric import CHECKS, Rubric
from pycore.grading.values import show, wrong_form
from pycore.grading.verdict import Verdict
from pycore.grading.withholding import Position, without
from pycore.running.magics import as_python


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
        self.rubric, self.seed, rng = rubric, seed, Random(seed)
        with unseen():
            self.batch = Batch.draw(rubric.checks, rng)
            self.spare = Batch.draw(rubric.checks, rng, fixed=False)  # to confirm a known mistake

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
            count = sum(map(len, self.batch.cases.values()))
            return Verdict(True, f"Correct. Your code passed all {count} of the tests.")
        if failure.verdict is None:
            assert failure.error
            raise failure.error
        return failure.verdict

    def _failure(self, reader: Program) -> Failure | None:
        if message := slips.missing_function(reader, self.rubric.checks):
            return Failure(Verdict(False, message), explained=False)
        if failure := self.batch.first_failure(reader.namespace, self.rubric.checks):
            return self._explain(reader, failure[0])
        return self._borrowed_work(reader)

    # Library calls

    def _borrowed_work(self, reader: Program) -> Failure | None:
        """Object to a banned call, if the code does not pass without it."""
        found: dict[tuple[str, str], set[Position]] = {}
        for check in self.rubric.checks if self.rubric.bans else ():
            function, cases = reader.namespace[check.name], self.batch.cases[check]
            watched = cases[:: max(1, (len(cases) + 1) // 2)]
            action = partial(call, function, watched, seeded(self.seed))
            itself = (
                f"{getattr(function, '__module__', '')}.{getattr(function, '__qualname__', '')}"
            )
            for ban in self.rubric.bans:
                if not itself.startswith("__main__.") and (banned := ban.broken_by(itself)):
                    return _borrowed(check.name, banned)
            for called, position in calls_during(action, reader.filename):
                for banned in filter(None, (ban.broken_by(*called) for ban in self.rubric.bans)):
                    found.setdefault((check.name, banned), set()).add(position)
        if not found or not self._needs(reader, set().union(*found.values())):
            return None
        needed = (key for key in found if len(found) == 1 or self._needs(reader, found[key]))
        return _borrowed(*next(needed, next(iter(found))))

    def _needs(self, reader: Program, calls: set[Position]) -> bool:
        deprived = Program(without(as_python(reader.source), calls), "without the library")
        return self.batch.first_failure(deprived.namespace, self.rubric.checks) is not None

    # Explaining

    def _explain(self, reader: Program, check: Check) -> Failure:
        function = reader.namespace[check.name]
        results = self.batch.results(check, function)
        failed = self.batch.failed(results)
        if check.is_simulation:  # each case is costly
            shown = next(failed)
        else:
            shown = min(failed, key=lambda i: len(show(results.cases[i].arguments)))
        case = results.cases[shown]
        (outcome, digest), expected = results.against(self.batch.expected(check), shown)
        quoted = reader.quote(check.name, check.parameters, outcome.last if outcome.error else case)
        if message := slips.wrong_parameters(reader, check, outcome):
            return Failure(Verdict(False, message))

        draw, right = None, expected.outcome.answers[0]
        is_tidied = getattr(check, "tidy", None) is not None
        if digest is UNUSABLE or (is_tidied and wrong_form(outcome.answers[0], right)):
            verdict = _unusable(check, outcome, right)
        else:
            verdict = check.objection(digest, expected.digest, case)
            if is_tidied:
                verdict = verdict._replace(rows=beside(outcome.answers[0], right) + verdict.rows)
            draw = partial(self._draw, reader, check, case, digest, expected.digest)
        verdict = verdict._replace(rows=(("Input", quoted), *verdict.rows))

        if mistake := recognise(self.rubric, (self.batch, self.spare), function, check, shown):
            named = verdict._replace(message=mistake["message"], mistake=mistake["id"])
            return Failure(named, draw=draw)
        if outcome.error:
            outcome.error.add_note(f"It was called as {quoted}")
            return Failure(None, outcome.error, explained=False)
        if message := slips.no_answer(check.name, outcome):
            rows = _unusable(check, outcome, right).rows
            return Failure(Verdict(False, message, (("Input", quoted), *rows)))
        if not wrong_form(outcome.answers[0], right, any_length=True) and self._pattern(
            function, [check]
        ):
            message = self._pattern(function, self.rubric.checks_of(check.name))
            verdict = verdict._replace(message=message or verdict.message)
        return Failure(verdict, draw=draw, explained=False)

    def _pattern(self, function: Any, checks: list[Check]) -> str | None:
        """Describe a slip that shows in a function's answers to every case of these checks."""
        found = [r.outcome for check in checks for r in self.batch.results(check, function)]
        right = [r.outcome for check in checks for r in self.batch.expected(check)]
        if any(outcome.error for outcome in found):
            return None
        firsts = ([outcome.answers[0] for outcome in outcomes] for outcomes in (found, right))
        return slips.wrong_throughout(checks[0].name, *firsts)

    def _draw(self, reader: Program, check: Check, case: Case, found: Any, expected: Any) -> None:
        def probe(function: Any) -> Callable[..., Any]:
            def answer(**changes: Any) -> Any:
                changed = check.changed(case, changes)
                with unseen():
                    outcome = call(function, check.calls(changed), Random(self.seed))
                    digest = digested(check, function, changed, outcome).digest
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


def _borrowed(name: str, banned: str) -> Failure:
    message = (
        f"The answers are right, but `{name}` gets them from `{banned}`. "
        "This exercise is to write the method yourself."
    )
    return Failure(Verdict(False, message))


def _unusable(check: Check, outcome: Outcome, right: Any) -> Verdict:
    """Describe calls that raised, or whose answers the check could make nothing of."""
    if outcome.error:
        raised = (("Your code raised", describe(outcome.error)), ("Expected", show(right)))
        return Verdict(False, "", raised)
    wrong = next(filter(None, (wrong_form(answer, right) for answer in outcome.answers)), None)
    message = check.misshapen(wrong) if wrong else f"`{check.name}` gives an impossible answer."
    return Verdict(False, message, beside(outcome.answers[0], right))
