"""What a course is, once it has been read."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import StrEnum, auto
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any

from markdown_it.token import Token

from likelab.course.config import Config
from likelab.course.files.remote import Remote
from likelab.course.translations.catalogue import Catalogue
from likelab.errors import BuildError, CourseError, suggest


class Format(StrEnum):
    """The kind of Markdown that a lesson is in. A book's notebooks are in the book's kind."""

    LIKELAB = auto()
    NOTEBOOK = auto()
    MYST = auto()
    QUARTO = auto()


class Visibility(StrEnum):
    SHOWN = auto()
    FOLDED = auto()
    REMOVED = auto()


@dataclass(frozen=True)
class Display:
    """What a page shows of a cell."""

    code: Visibility = Visibility.SHOWN
    output: Visibility = Visibility.SHOWN
    folded: bool = False
    """The code and the output fold away together."""
    summary: str = ""
    """What the fold is labelled, if the author chose."""
    removed_streams: tuple[str, ...] = ()
    """Those of "out" and "err" whose text is left out."""


HIDDEN = Display(Visibility.REMOVED, Visibility.REMOVED)


@dataclass(frozen=True)
class Place:
    """A line of a file, or of one cell of a notebook."""

    path: Path
    line: int = 1
    cell: int | None = None

    def down(self, lines: int) -> "Place":
        return Place(self.path, self.line + lines, self.cell) if lines else self

    def fault(self, problem: str, remedy: str) -> CourseError:
        return CourseError(self.path, self._where, problem, remedy)

    def __str__(self) -> str:
        return f"{self.path.name}:{self._where}"

    @property
    def _where(self) -> int | str:
        return self.line if self.cell is None else f"cell {self.cell}, line {self.line}"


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
    name: str = ""
    """What tracebacks call it, if it shares its state with other cells."""
    is_notebook: bool = False
    """Values are printed as IPython prints them."""
    prints_markdown: bool = False
    folder: str = ""
    """Its working folder, as a path from the course's folder."""
    display: Display = Display()
    published: bool = True
    """Its code is in the site. If not, only the build runs it, and no published cell uses it."""

    @property
    def settings(self) -> dict[str, Any]:
        """The fields of its Program (pycore/running/protocol.py), but for the code and the seed."""
        settings = {
            "name": self.name,
            "folder": self.folder,
            "isNotebook": self.is_notebook,
            "printsMarkdown": self.prints_markdown,
            "mayRaise": self.raises,
            "answers": list(self.answers),
        }
        return {name: value for name, value in settings.items() if value}

    def shows(self, event: dict[str, Any]) -> bool:
        """Return whether the page is to hold one of the events of its run."""
        if self.display.output is Visibility.REMOVED:
            return bool(event["type"] == "glue")
        if event["type"] == "control":
            return self.published
        return event.get("stream") not in self.display.removed_streams


@dataclass(frozen=True)
class Text:
    """Parsed Markdown. Each token's ``meta`` has its place, and its example or exercise if any."""

    tokens: list[Token]

    def walk(self) -> Iterator[Token]:
        for token in self.tokens:
            yield token
            yield from token.children or ()


@dataclass(frozen=True)
class Answer:
    """Code that a reader might write."""

    code: str
    line: int


@dataclass(frozen=True)
class Mistake:
    """Wrong code, and what to tell a reader whose code behaves like it."""

    id: str
    message: str
    code: str
    line: int


@dataclass(frozen=True, eq=False)
class Exercise:
    id: str
    path: Path
    version: str
    """A digest of its file's name and text."""
    title: str
    required: bool
    statement: Text
    starter: str
    starter_line: int
    hints: tuple[Text, ...]
    explanation: Text
    solution: str
    solution_line: int
    definitions: str
    """The solution's imports, functions, classes and constants, without the code that uses them."""
    checks: str
    checks_line: int
    alternatives: tuple[Answer, ...]
    mistakes: tuple[Mistake, ...]

    @property
    def texts(self) -> list[Text]:
        return [self.statement, *self.hints, self.explanation]

    def walk(self) -> Iterator[Token]:
        return chain.from_iterable(text.walk() for text in self.texts)

    def rubric(self) -> dict[str, Any]:
        """Return what the grader needs, as JSON."""
        return {
            "solution": self.definitions,
            "checks": self.checks,
            "checks_line": self.checks_line,
            "mistakes": [{"id": m.id, "message": m.message, "code": m.code} for m in self.mistakes],
        }

    def line_of(self, number: int) -> int:
        """Return the line of the file from which a line of the rubric's solution came."""
        kept, lines = self.definitions.split("\n")[:number], self.solution.split("\n")
        at = 0
        for line in filter(None, kept):
            at = lines.index(line, at)
        return self.solution_line + at


@dataclass(frozen=True)
class Outcome:
    can: str
    section: str
    exercises: list[str]


@dataclass(frozen=True)
class Term:
    names: list[str]
    """The first is the one that it is listed under."""
    definition: Text
    place: Place
    anchor: str = ""
    """Where its lesson has it in bold, if anywhere."""


@dataclass(frozen=True)
class Lesson:
    id: str
    """Its key in readers' saved work."""
    name: str
    """The page's name, less ".html": its path in the site, such as ch/two."""
    place: Place
    title: str
    text: Text
    summary: str = ""
    outcomes: list[Outcome] = field(default_factory=list)
    minutes: int = 0
    requires: list[str] = field(default_factory=list)
    """The names of the lessons that a reader needs first."""
    terms: list[Term] = field(default_factory=list)
    split_from: str = ""
    """The name of the lesson that it was once a part of."""
    origin_id: str = ""
    """The id of that lesson."""
    is_source: bool = False
    """It is a listing of the library's source, which search leaves out."""
    number: str = ""
    """Its number in the table of contents, such as 3, 3.2 or A, if it has one."""
    format: Format = Format.LIKELAB
    settings: dict[str, Any] = field(default_factory=dict)
    """Its front matter, or a notebook's metadata."""
    faults: list[CourseError] = field(default_factory=list)
    warnings: list[CourseError] = field(default_factory=list)
    """The faults that fail `check`, but not `build`."""

    @property
    def saved_as(self) -> str:
        """The id under which edits to its examples and answers to its questions are saved."""
        return self.origin_id or self.id

    @property
    def root(self) -> str:
        """The relative path from its page to the top of the site: "", "../" and so on."""
        return "../" * self.name.count("/")

    def report(self, fault: CourseError) -> None:
        """Keep a fault that other tools let pass. It stops only a build of Likelab's Markdown."""
        (self.faults if self.format is Format.LIKELAB else self.warnings).append(fault)

    @cached_property
    def examples(self) -> list[Example]:
        return [token.meta["example"] for token in self.text.tokens if "example" in token.meta]

    @cached_property
    def continued(self) -> set[Example]:
        """The examples that others use."""
        return {used for example in self.examples for used in example.uses}

    @cached_property
    def exercises(self) -> list[Exercise]:
        return [token.meta["exercise"] for token in self.text.tokens if "exercise" in token.meta]

    @property
    def runs(self) -> bool:
        return bool(self.examples or self.exercises)

    @property
    def texts(self) -> list[Text]:
        """Its own text, and those of its exercises."""
        return [self.text, *(text for exercise in self.exercises for text in exercise.texts)]

    def walk(self) -> Iterator[Token]:
        return chain.from_iterable(text.walk() for text in self.texts)


@dataclass(frozen=True)
class Assignment:
    id: str
    page: Lesson
    """Its page's name, title and instructions."""
    due: str
    """A date and time as ISO 8601, or "" if it has none."""
    exercises: list[str]
    questions: list[str]
    """The ids that their answers are saved under."""


@dataclass(frozen=True)
class Entry:
    """A line in the table of contents: a page, a link to another site, or a part."""

    title: str = ""
    source: Path | None = None
    url: str = ""
    children: list["Entry"] = field(default_factory=list)
    numbering: str = ""
    """The first number of its series, 1 or A, if it is to have a number."""
    is_listed: bool = True
    is_message: bool = False
    """Its title is ours, and is translated once the book's language is known."""

    def walk(self) -> Iterator["Entry"]:
        yield self
        for child in self.children:
            yield from child.walk()


@dataclass(frozen=True)
class Book:
    """The settings of a Jupyter Book, MyST or Quarto project. Any other course has the defaults."""

    folder: Path
    """Where its pages are named from, and what an address that starts with / is relative to."""
    format: Format = Format.LIKELAB
    title: str = ""
    language: str = ""
    contents: list[Entry] = field(default_factory=list)
    macros: dict[str, str] = field(default_factory=dict)
    """TeX macros by name, with the backslash, as KaTeX takes them."""
    bibliography: list[Path] = field(default_factory=list)
    settings: dict[str, Any] = field(default_factory=dict)
    """All of _config.yml or _quarto.yml, or the project in myst.yml."""
    variables: dict[str, Any] = field(default_factory=dict)
    """MyST's substitutions, or Quarto's _variables.yml."""
    warnings: list[CourseError] = field(default_factory=list)


@dataclass(frozen=True)
class Course:
    folder: Path
    config: Config
    home: Lesson
    lessons: list[Lesson]
    extras: list[Lesson]
    """Pages that are not lessons, such as the glossary and the library's reference."""
    files: dict[str, Path]
    """Data and modules, by their path in a run's working folder."""
    credits: list[Lesson]
    """The credit for each data file, with the file's name as its title."""
    attachments: dict[str, bytes]
    """Images and downloads, by their path in the site."""
    book: Book
    remote: Remote
    notes: list[str] = field(default_factory=list)
    """What the build prints about the course, other than faults and warnings."""
    assignments: list[Assignment] = field(default_factory=list)
    catalogue: Catalogue = field(default_factory=Catalogue)

    @property
    def faults(self) -> list[CourseError]:
        pages = [*self.pages, *self.credits, *(each.page for each in self.assignments)]
        return [fault for page in pages for fault in page.faults]

    @property
    def warnings(self) -> list[CourseError]:
        return self.book.warnings + [warning for page in self.pages for warning in page.warnings]

    @cached_property
    def by_source(self) -> dict[Path | None, Lesson]:
        return {page.place.path: page for page in (self.home, *self.lessons)}

    @cached_property
    def has_glossary(self) -> bool:
        return any(page.terms for page in self.pages)

    @property
    def pages(self) -> list[Lesson]:
        return [self.home, *self.lessons, *self.extras]

    def only(self, *files: str) -> "Course":
        """Return this course with just some of its lessons. A path may lack its first folders."""
        paths = {lesson.place.path.resolve(): lesson for lesson in self.lessons}
        chosen: set[str] = set()
        for file in files:
            parts = Path(file).parts
            found = [p for p in paths if p == Path(file).resolve()]
            found = found or [p for p in paths if p.parts[-len(parts) :] == parts]
            if not found:
                remedy = suggest(Path(file).name, {path.name for path in paths})
                raise BuildError(f"{self.folder} has no lesson {file}.\n  {remedy}")
            chosen |= {paths[path].name for path in found}
        lessons = [lesson for lesson in self.lessons if lesson.name in chosen]
        return replace(self, lessons=lessons, extras=[], assignments=[])
