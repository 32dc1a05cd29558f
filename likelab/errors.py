"""The errors that the builder shows to its user, without a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path


class BuildError(Exception):
    """Something that the user can put right."""


class CourseError(BuildError):
    """A fault in a course's files: where it is, what is wrong and what to do."""

    def __init__(self, path: Path, line: int | str, problem: str, remedy: str) -> None:
        super().__init__(f"{path}:{line}: {problem}\n  {remedy}")
        self.path, self.line, self.problem, self.remedy = path, line, problem, remedy

    def __reduce__(self) -> tuple[object, ...]:
        return CourseError, (self.path, self.line, self.problem, self.remedy)


def listing(faults: Iterable[CourseError]) -> str:
    """Return faults as text, with those of one file together under its name."""
    files: dict[Path, dict[str, None]] = {}
    for fault in faults:
        files.setdefault(fault.path, {})[str(fault)] = None
    if len(files) == 1:
        return "\n\n".join(*files.values())
    return "\n\n".join(
        f"== {path} ==\n" + "\n\n".join(messages) for path, messages in files.items()
    )


def suggest(word: str, known: Iterable[str]) -> str:
    """Return a remedy for an unknown word: the nearest known one, or else all of them."""
    known = sorted(known)
    if nearest := get_close_matches(word, known, n=1):
        return f"Did you mean {nearest[0]}?"
    return f"Choose from: {', '.join(known)}." if known else "Remove it."
