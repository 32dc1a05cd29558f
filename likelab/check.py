"""Prove a course in Pyodide: controls at both ends, and the answers to questions and exercises."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial

from likelab.course.exercises.trials import Trial, trials
from likelab.course.model import Example, Exercise, Lesson, Place
from likelab.course.questions.context import proof_of, questions_in
from likelab.course.questions.source import Question
from likelab.memo import Memo
from likelab.parallel import in_parallel
from likelab.results import Result, require_success, run_example
from likelab.runtime.python import Python
from pycore.controls import Control, Position, ends

SEEDS = 5  # draws of the inputs, on every one of which a wrong mutant must fail
FIND_SURVIVORS = """
import json
from pycore.mutation.survivors import find_survivors
print(json.dumps(find_survivors({rubric!r}, {seeds}, {start}, {seconds})))
"""


def prove(
    pages: Iterable[Lesson],
    results: Mapping[Example, Result],
    python: Python,
    memo: Memo,
    environment: str,
) -> int:
    """Raise an error that lists every failure, or return the number of runs that passed.

    An exercise is proved again only when it changes, or the *environment* in which it runs does.
    """

    def prove_once(exercise: Exercise, number: int, proof: Callable[[], None]) -> None:
        name, inputs = ["proof", *exercise.path.parts[-3:], number], [environment, exercise.version]
        if not memo.get(name, inputs):
            proof()
            memo.put(name, True, inputs)

    pages = list(pages)
    proofs = [proof for page in pages for proof in _proofs(page, results, python)]
    proofs += [
        partial(prove_once, exercise, number, proof)
        for page in pages
        for exercise in page.exercises
        for number, proof in enumerate(_exercise_proofs(exercise, python))
    ]
    in_parallel("Checking controls and exercises", lambda proof: proof(), proofs, python.size)
    return len(proofs)


def _proofs(
    page: Lesson, results: Mapping[Example, Result], python: Python
) -> Iterator[Callable[[], None]]:
    for example in page.examples:
        for control in results[example].controls:
            for position in _extremes(control):
                yield partial(_run_with_control, python, example, control["label"], position)
    for question in questions_in(page):
        if question.proof:
            yield partial(_prove_answer, python, question, page)


def _extremes(control: Control) -> Iterator[Position]:
    """Yield the positions at which a control is tried."""
    if control["kind"] == "slider":
        yield from ends(control)
    elif control["kind"] == "choice":
        yield from range(len(control["options"]))
    elif control["kind"] == "guess":
        for end in ("low", "high"):
            yield [(x, control["y"][end]) for x in (control["knots"][0], control["knots"][-1])]
    elif control["kind"] == "points":
        yield control["start"][: control["fewest"]]
        for end in ("low", "high"):
            yield [(control["x"][end], control["y"][end]), *control["start"][1:]]


def _exercise_proofs(exercise: Exercise, python: Python) -> Iterator[Callable[[], None]]:
    yield partial(_run_solution, python, exercise)
    for trial in trials(exercise):
        yield partial(_grade, python, exercise, trial)
    yield partial(_mutate, python, exercise)


def _run_with_control(python: Python, example: Example, label: str, position: Position) -> None:
    run = run_example(python, example, positions={label: position})
    require_success(run, example, f" with {label!r} at {position}")


def _prove_answer(python: Python, question: Question, page: Lesson) -> None:
    proof = proof_of(question, page)
    run = run_example(python, proof)
    require_success(run, proof)
    value = float(run.text.split()[-1])
    rights = [option.range for option in question.options if option.range and option.is_right]
    if rights and not any(float(f"{value:.15g}") in right for right in rights):
        problem = (
            f"The proof gives {value:.10g}, but the answer is {question.options[0].label.words}."
        )
        raise proof.place.fault(problem, "Correct one of them, or widen the tolerance.")
    if not rights and value != 1:
        raise proof.place.fault("This proof is not True.", "Correct it, or the choices.")


def _run_solution(python: Python, exercise: Exercise) -> None:
    solution = Example("solution", exercise.solution, Place(exercise.path, exercise.solution_line))
    require_success(run_example(python, solution), solution)


def _grade(python: Python, exercise: Exercise, trial: Trial) -> None:
    place = Place(exercise.path, trial.line)
    run = python.run(trial.code, rubric=exercise.rubric())
    if run.status in ("endless", "waiting"):
        raise place.fault(f"Checking {trial.name} did not end.", "Make it finish by itself.")
    if fault := trial.fault(next(iter(run.of("verdict")), None)):
        detail = f"\n{run.error['text']}" if run.error else ""
        raise place.fault(f"{fault[0].upper()}{fault[1:]}{detail}", "Correct it, or the checks.")


def _mutate(python: Python, exercise: Exercise) -> None:
    if lines := [
        f"\n    line {exercise.line_of(line)}, `{change}`: {witness}"
        for line, change, witness in _survivors(python, exercise)
    ]:
        problem = f"The checks pass these wrong changes to the solution:{''.join(lines)}"
        remedy = (
            "Add such an input to a check. If the statement rules it out, say so with "
            'assumes(function, test). If the change is right too, add harmless("old -> new").'
        )
        raise Place(exercise.path, exercise.checks_line).fault(problem, remedy)


def _survivors(python: Python, exercise: Exercise) -> Iterator[tuple[int, str, str]]:
    """Try a solution's mutants, in parts that each keep within the time limit of a run."""
    place = Place(exercise.path, exercise.checks_line)
    start, seconds, was_endless = 0, python.time_limit / 4, False
    while True:
        code = FIND_SURVIVORS.format(
            rubric=exercise.rubric(), seeds=SEEDS, start=start, seconds=seconds
        )
        run = python.run(code)
        if run.status == "endless" and not was_endless:
            # Go one at a time to find the mutant that never ends, which no reader could pass with.
            start, seconds, was_endless = start + (not seconds), 0, not seconds
            continue
        if run.status != "done":
            detail = f"failed:\n{run.error['text']}" if run.error else "did not end."
            remedy = "Correct the checks, or give them smaller inputs."
            raise place.fault(f"Trying changes to the solution {detail}", remedy)
        survivors, start, total = json.loads(run.text)
        yield from survivors
        if start >= total:
            return
        was_endless = False
