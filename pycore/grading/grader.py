"""Put the reader's code through an exercise's checks, and explain the first that it fails."""

from collections.abc import Callable
from functools import partial
from random import Random
from traceback import walk_tb
from typing import Any, NamedTuple

from pycore.grading import common_mistakes, tampering
from pycore.grading.call_removal import Position, without
from pycore.grading.checks import Check, beside
from pycore.grading.forbidden import calls_during
from pycore.grading.inputs import Case
from pycore.grading.known_mistakes import recognise
from pycore.grading.programs import Outcome, Program, call, describe, seeded, silenced
from pycore.grading.results import UNUSABLE, Batch, summarised
from pycore.grading.rubric import CHECKS, Rubric
from pycore.grading.sampling import Distributed
from pycore.grading.values import show, wrong_form
from pycore.grading.verdict import Verdict, rejection
from pycore.language import gettext, ngettext
from pycore.running.execution import as_python


class Failure(NamedTuple):
    """Why some code did not pass. If the verdict is None, the reader is shown the error."""

    verdict: Verdict | None
    error: Exception | None = None
    draw: Callable[[], None] | None = None
    explained: bool = True  # by a known mistake or a common one


def grade(code: str, rubric: dict[str, Any], *, seed: int) -> Verdict:
    """Check the reader's code on inputs drawn with this seed.

    An exception that comes out of here is the reader's, and nothing known explains it.
    """
    seeded(seed)
    try:
        grader = Grader(Rubric(rubric), seed)
    except Exception as error:
        return _faulty_exercise(error)
    restore = tampering.watch(grader.rubric.solution.values())
    try:
        verdict = grader.grade(Program(code))
    except SystemExit:
        message = gettext("Your code calls `exit`. A function must `return` its answer.")
        verdict = rejection("no-answer", message)
    finally:
        replaced = restore()
    if replaced:
        message = gettext(
            "Your code gives `{name}` another value, but the checks rely on it. Remove that line.",
            name=replaced[0],
        )
        return rejection("replaced-name", message)
    return verdict


def _faulty_exercise(error: Exception) -> Verdict:
    lines = [n for frame, n in walk_tb(error.__traceback__) if frame.f_code.co_filename == CHECKS]
    place = ((gettext("Line of the exercise's file"), str(lines[-1])),) if lines else ()
    message = gettext("This exercise has a fault of its own, so your code could not be checked.")
    return rejection("faulty-exercise", message, ((gettext("Fault"), describe(error)), *place))


class Grader:
    """A rubric and one draw of its inputs, on which any number of programs can be graded."""

    def __init__(self, rubric: Rubric, seed: int) -> None:
        self.rubric, self.seed, rng = rubric, seed, Random(seed)
        with silenced():
            self.batch = Batch.draw(rubric.checks, rng)
            self.fresh_batch = Batch.draw(
                rubric.checks, rng, fixed=False
            )  # to confirm a known mistake

    def grade(self, reader: Program, *, figures: bool = True) -> Verdict:
        try:
            with silenced():
                failure = self._failure(reader)
            if reader.error and not (failure and failure.explained):
                failure = Failure(None, reader.error)
            if failure and failure.draw and figures:
                failure.draw()
        except Exception as error:
            return _faulty_exercise(error)
        if failure is None:
            count = sum(map(len, self.batch.cases.values()))
            message = ngettext(
                "Correct. Your code passed the test.",
                "Correct. Your code passed all {n} of the tests.",
                count,
            )
            return Verdict(True, message)
        if failure.verdict is None:
            assert failure.error
            raise failure.error
        return failure.verdict

    def _failure(self, reader: Program) -> Failure | None:
        if verdict := common_mistakes.missing_function(reader, self.rubric.checks):
            return Failure(verdict, explained=False)
        if failure := self.batch.first_failure(reader.namespace, self.rubric.checks):
            return self._explain(reader, failure[0])
        return self._forbidden_call(reader)

    # Library calls

    def _forbidden_call(self, reader: Program) -> Failure | None:
        """Reject a forbidden call, if the code does not pass without it."""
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
                    return _forbidden(check.name, banned)
            for called, position in calls_during(action, reader.filename):
                for banned in filter(None, (ban.broken_by(*called) for ban in self.rubric.bans)):
                    found.setdefault((check.name, banned), set()).add(position)
        if not found or not self._needs(reader, set().union(*found.values())):
            return None
        needed = (key for key in found if len(found) == 1 or self._needs(reader, found[key]))
        return _forbidden(*next(needed, next(iter(found))))

    def _needs(self, reader: Program, calls: set[Position]) -> bool:
        stripped = Program(without(as_python(reader.source), calls), "without the library")
        return self.batch.first_failure(stripped.namespace, self.rubric.checks) is not None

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
        (outcome, summary), expected = results.against(self.batch.expected(check), shown)
        quoted = reader.quote(check.name, check.parameters, outcome.last if outcome.error else case)
        if common := common_mistakes.wrong_parameters(reader, check, outcome):
            return Failure(common)

        draw, right = None, expected.outcome.answers[0]
        is_tidied = getattr(check, "tidy", None) is not None
        if summary is UNUSABLE or (is_tidied and wrong_form(outcome.answers[0], right)):
            verdict = _unusable(check, outcome, right)
        else:
            verdict = check.explain(summary, expected.summary, case)
            if (
                isinstance(check, Distributed)
                and verdict.reason == "same-answer"
                and any(r.summary is not UNUSABLE and r.summary.varies for r in results)
            ):  # It varies on another input, so a seed is not the cause.
                verdict = check.reject_distribution(summary, expected.summary)
            if is_tidied:
                verdict = verdict._replace(rows=beside(outcome.answers[0], right) + verdict.rows)
            draw = partial(self._draw, reader, check, case, summary, expected.summary)
        input_row = gettext("Input"), quoted
        verdict = verdict._replace(rows=(input_row, *verdict.rows), function=check.name)

        if mistake := recognise(
            self.rubric, (self.batch, self.fresh_batch), function, check, shown
        ):
            named = verdict._replace(
                message=mistake["message"], reason="known-mistake", mistake=mistake["id"]
            )
            return Failure(named, draw=draw)
        if outcome.error:
            outcome.error.add_note(gettext("It was called as {call}", call=quoted))
            return Failure(None, outcome.error, explained=False)
        if common := common_mistakes.no_answer(check.name, outcome):
            rows = _unusable(check, outcome, right).rows
            return Failure(common._replace(rows=(input_row, *rows)))
        if (
            not wrong_form(outcome.answers[0], right, any_length=True)
            and self._pattern(function, [check])
            and (common := self._pattern(function, self.rubric.checks_of(check.name)))
        ):
            verdict = common._replace(rows=verdict.rows)
        return Failure(verdict, draw=draw, explained=False)

    def _pattern(self, function: Any, checks: list[Check]) -> Verdict | None:
        """Describe a mistake that shows in a function's answers to every case of these checks."""
        found = [r.outcome for check in checks for r in self.batch.results(check, function)]
        right = [r.outcome for check in checks for r in self.batch.expected(check)]
        if any(outcome.error for outcome in found):
            return None
        firsts = ([outcome.answers[0] for outcome in outcomes] for outcomes in (found, right))
        return common_mistakes.wrong_throughout(checks[0].name, *firsts)

    def _draw(self, reader: Program, check: Check, case: Case, found: Any, expected: Any) -> None:
        def probe(function: Any) -> Callable[..., Any]:
            def answer(**changes: Any) -> Any:
                changed = check.changed(case, changes)
                with silenced():
                    outcome = call(function, check.calls(changed), Random(self.seed))
                    summary = summarised(check, function, changed, outcome).summary
                return None if summary is UNUSABLE else summary

            return answer

        if check.figure is None:
            check.draw(found, expected)
        elif not wrong_form(found, expected):
            yours, right = probe(reader.namespace[check.name]), probe(check.reference)
            with silenced():  # try it first, since a wrong answer may be impossible to draw
                try:
                    check.figure(yours, right, *case.arguments)
                except Exception:
                    check.figure(right, right, *case.arguments)  # raises if the figure is at fault
                    return
            check.figure(yours, right, *case.arguments)


def _forbidden(name: str, library: str) -> Failure:
    message = gettext(
        "The answers are right, but `{name}` gets them from `{library}`. "
        "This exercise is to write the method yourself.",
        name=name,
        library=library,
    )
    return Failure(rejection("forbidden-call", message)._replace(function=name))


def _unusable(check: Check, outcome: Outcome, right: Any) -> Verdict:
    """Describe calls that raised, or whose answers the check could not summarise."""
    if outcome.error:
        raised = gettext("Your code raised"), describe(outcome.error)
        return check.reject_value((raised, (gettext("Expected"), show(right))))
    rows = beside(outcome.answers[0], right)
    if wrong := next(filter(None, (wrong_form(answer, right) for answer in outcome.answers)), None):
        return check.reject_form(wrong, rows)
    message = gettext("`{name}` gives an impossible answer.", name=check.name)
    return rejection("wrong-answer", message, rows)
