"""What a course is, once it has been read."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from markdown_it.token import Token

from likelab.course.config import Config
from likelab.errors import BuildError, CourseError, suggest

if TYPE_CHECKING:
    from likelab.course.exercise import Exercise


@dataclass(frozen=True)
class Place:
    """A line of a file, or of one cell of a notebook."""

    path: Path
    line: int = 1
    cell: int | None = None

    def down(self, lines: int) -> "Place":
        return Place(self.path, self.line + lines, self.cell)

    def fault(self, problem: str, remedy: str) -> CourseError:
        where = self.line if self.cell is None else f"cell {self.cell}, line {self.line}"
        return CourseError(self.path, where, problem, remedy)


@dataclass(frozen=True, eq=False)
class Example:
    """A cell. Its place is that of its first line of code."""

    id: str
    code: str
    place: Place
    uses: tuple["Example", ...] = ()
    """All that must run first, in order."""
    raises: bool = False
    quotes: tuple[str, ...] = ()
    answers: tuple[str, ...] = ()
    follows: bool = False
    """It uses every cell above it, as in a notebook."""
    folder: str = ""
    """Its working folder, as a path from the course's folder."""


@dataclass(frozen=True)
class Text:
    """Parsed Markdown. Each token's ``meta`` has its place, and its example or exercise if any."""

    tokens: list[Token]

    def walk(self) -> Iterator[Token]:
        for token in self.tokens:
            yield token
            yield from token.children or ()


@dataclass(frozen=True)
class Task:
    """An exercise, with its prose parsed."""

    exercise: "Exercise"
    statement: Text
    hints: list[Text]
    explanation: Text
    version: str
    """A name for the text of its file."""

    def walk(self) -> Iterator[Token]:
        for text in (self.statement, *self.hints, self.explanation):
            yield from text.walk()


@dataclass(frozen=True)
class Outcome:
    can: str
    section: str
    exercises: list[str]


@dataclass(frozen=True)
class Lesson:
    id: str
    """What readers' work is saved under."""
    name: str
    """The page's name, less ".html"."""
    place: Place
    title: str
    text: Text
    version: str = ""
    """A name for the text that it was read from, less its exercises."""
    summary: str = ""
    outcomes: list[Outcome] = field(default_factory=list)
    is_source: bool = False
    """It is a listing of the library's source, which search leaves out."""

    @cached_property
    def examples(self) -> list[Example]:
        return [token.meta["example"] for token in self.text.tokens if "example" in token.meta]

    @cached_property
    def tasks(self) -> list[Task]:
        return [token.meta["task"] for token in self.text.tokens if "task" in token.meta]

    @property
    def runs(self) -> bool:
        return bool(self.examples or self.tasks)

    def walk(self) -> Iterator[Token]:
        """Yield every token of the lesson and of its exercises."""
        yield from self.text.walk()
        for task in self.tasks:
            yield from task.walk()


@dataclass(frozen=True)
class Course:
    folder: Path
    config: Config
    home: Lesson
    lessons: list[Lesson]
    extras: list[Lesson]
    """Pages that are made from other sources, such as the library's reference."""
    files: dict[str, Path]
    """Data and modules, by their path in a run's working folder."""
    credits: list[Lesson]
    """What is said of each data file, with the file's name as its title."""
    attachments: dict[str, bytes]
    """Images and downloads, by their path in the site."""
    addresses: dict[str, list[str]]
    """For each page's name, where its links and images lead."""

    @property
    def pages(self) -> list[Lesson]:
        return [self.home, *self.lessons, *self.extras]

    def only(self, file: str) -> "Course":
        """Return this course with just one of its lessons."""
        known = {lesson.place.path.name: lesson for lesson in self.lessons}
        if (name := Path(file).name) not in known:
            raise BuildError(f"{self.folder} has no lesson {name}.\n  {suggest(name, known)}")
        return replace(self, lessons=[known[name]], extras=[])
