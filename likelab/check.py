"""Prove a course in Pyodide: controls at both ends, and the answers to questions and exercises."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial

from likelab.course.exercise import Exercise, Trial, trials
from likelab.course.model import Example, Lesson, Place
from likelab.course.questions.context import proof_of, questions_in
from likelab.course.questions.source import Question
from likelab.results import Result, in_parallel, require_success, run_example
from likelab.runtime.python import Python
from pycore.controls import ends


def prove(pages: Iterable[Lesson], results: Mapping[Example, Result], python: Python) -> int:
    """Raise an error that lists every failure, or return the number of runs that were made."""
    proofs = [proof for page in pages for proof in _proofs(page, results, python)]
    in_parallel("Checking controls and exercises", lambda proof: proof(), proofs, python.size)
    return len(proofs)


def _proofs(
    page: Lesson, results: Mapping[Example, Result], python: Python
) -> Iterator[Callable[[], None]]:
    for example in page.examples:
        for control in results[example].controls:
            low, high = ends(control)
            for position in range(int(high) + 1) if control["kind"] == "choice" else (low, high):
                yield partial(_move, python, example, control["label"], position)
    for question in questions_in(page):
        if question.proof:
            yield partial(_prove_answer, python, question, page)
    for task in page.tasks:
        yield partial(_run_solution, python, task.exercise)
        for trial in trials(task.exercise):
            yield partial(_grade, python, task.exercise, trial)


def _move(python: Python, example: Example, label: str, position: float) -> None:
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
