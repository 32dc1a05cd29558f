"""List the answers to an exercise whose verdicts are known, so that `check` can prove them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from likelab.course.model import Exercise


@dataclass(frozen=True)
class Trial:
    """Code whose verdict is known in advance."""

    name: str
    code: str
    line: int
    right: bool
    mistake: str | None = None

    def fault(self, verdict: Mapping[str, Any] | None) -> str | None:
        """Say what is wrong with a verdict on this code. None stands for an exception."""
        if verdict is None:
            return f"{self.name} raises an exception" if self.right or self.mistake else None
        if verdict["passed"]:
            return None if self.right else f"{self.name} passes the checks"
        feedback = " ".join(
            [verdict["message"], *(f"[{k}: {text}]" for k, text in verdict["rows"])]
        )
        if self.right:
            return f"{self.name} fails the checks: {feedback}"
        if verdict["mistake"] == self.mistake:
            return None
        if verdict["mistake"]:
            return f"{self.name} is taken for the known mistake {verdict['mistake']}"
        return f"{self.name} does not get its own message, but this: {feedback}"


def trials(exercise: Exercise) -> Iterator[Trial]:
    """Yield the solution and its alternatives, the starter, and the known mistakes."""
    yield Trial("the solution", exercise.solution, exercise.solution_line, right=True)
    for number, answer in enumerate(exercise.alternatives, 1):
        yield Trial(f"other right answer {number}", answer.code, answer.line, right=True)
    yield Trial("the starter", exercise.starter, exercise.starter_line, right=False)
    for m in exercise.mistakes:
        yield Trial(f"the known mistake {m.id}", m.code, m.line, right=False, mistake=m.id)
