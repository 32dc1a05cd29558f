"""Tie a lesson's questions to its examples."""

import ast
from collections.abc import Iterator

from likelab.course.model import HIDDEN, Example, Lesson, Visibility
from likelab.course.questions.source import Question, Snippet
from likelab.course.syntax.fences import normalised
from likelab.errors import suggest


def questions_in(lesson: Lesson) -> list[Question]:
    blocks = (token for text in lesson.texts for token in text.tokens)
    return [token.meta["question"] for token in blocks if "question" in token.meta]


def predictions_in(lesson: Lesson) -> Iterator[tuple[Question, Example]]:
    """Yield each prediction with the next example that shows a result."""
    waiting: list[Question] = []
    for token in lesson.text.tokens:
        if (question := token.meta.get("question")) and question.predicts:
            waiting.append(question)
        example = token.meta.get("example")
        if example and example.display.output is not Visibility.REMOVED:
            yield from ((question, example) for question in waiting)
            waiting = []


def require_sound_questions(lesson: Lesson) -> None:
    """Raise an error at the first question that does not fit its lesson."""
    held = {question.id for question, _ in predictions_in(lesson)}
    examples = {example.id for example in lesson.examples}
    places: dict[str, int] = {}
    for question in questions_in(lesson):
        fault = question.place.fault
        if question.id in places:
            problem = f"This question has the same id as that on line {places[question.id]}."
            raise fault(problem, "Give it one of its own, as in ```question id=second-try.")
        places[question.id] = question.place.line
        if question.predicts and question.id not in held:
            remedy = "Put it above the example whose result it asks for, or remove `predict`."
            raise fault("No example comes after this prediction.", remedy)
        if question.proof:
            _printing(question.proof)
        for name in (name for name in question.uses if name not in examples):
            raise fault(f"No example has the id {name}.", suggest(name, examples))


def proof_of(question: Question, lesson: Lesson) -> Example:
    """Return a question's proof as an example, whose last line of output is its value."""
    assert question.proof
    code, place = _printing(question.proof), question.proof.place
    uses = _used_by(question, lesson)
    folder = lesson.examples[0].folder if lesson.examples else ""
    return Example(f"proof-{question.id}", code, place, uses, folder=folder, published=False)


def _printing(proof: Snippet) -> str:
    """Return a proof's code, made to print its last expression as a float."""
    code, place = normalised(proof.text), proof.place
    try:
        last = ast.parse(code).body[-1:]
    except SyntaxError as error:
        here = place.down((error.lineno or 1) - 1)
        raise here.fault(f"This proof is not Python: {error.msg}.", "Correct it.") from None
    if not last or not isinstance(last[0], ast.Expr):
        raise place.fault("This proof has no value.", "End it with an expression.")
    lines = code.encode().split(b"\n")  # Columns count bytes.
    row, column = last[0].lineno - 1, last[0].col_offset
    lines[row] = lines[row][:column] + b'print("\\n", float((' + lines[row][column:]
    return b"\n".join(lines).decode() + "\n)))"


def _used_by(question: Question, lesson: Lesson) -> tuple[Example, ...]:
    """Return what a proof runs after: what an example there would, and any that it predicts."""
    wanted = [example for example in lesson.examples if example.id in question.uses]
    wanted += [example for asked, example in predictions_in(lesson) if asked is question]
    for token in lesson.text.tokens:
        if token.meta.get("question") is question:
            break
        if (above := token.meta.get("example")) and (above.follows or above.display == HIDDEN):
            wanted.append(above)
    used = {each for example in wanted for each in (*example.uses, example) if not each.raises}
    return tuple(example for example in lesson.examples if example in used)
