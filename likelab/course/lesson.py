"""Read one lesson."""

import re
from dataclasses import replace
from difflib import get_close_matches
from functools import partial
from pathlib import Path
from typing import Any

import yaml
from markdown_it.token import Token

from likelab.course.chapter import Source, chapter_from, is_chapter
from likelab.course.exercises.placement import with_exercises
from likelab.course.fallbacks import unreadable
from likelab.course.generated.glossary import take_terms
from likelab.course.headings import titled_lesson
from likelab.course.markdown import parse
from likelab.course.markup import Parsed
from likelab.course.model import HIDDEN, Book, Example, Format, Lesson, Outcome, Place, Text
from likelab.course.projects.execution import inherited_settings, working_folder
from likelab.course.questions.context import require_sound_questions
from likelab.course.settings import items
from likelab.course.syntax.fences import example_of
from likelab.course.syntax.stray_marks import refuse_stray_marks
from likelab.course.syntax.typos import refuse_typos
from likelab.course.text import read_text
from likelab.errors import CourseError, suggest
from likelab.memo import Memo
from pycore.language import gettext

SETTINGS = ("title", "summary", "id", "outcomes", "minutes", "requires", "split_from")


def load_lesson(path: Path, name: str, book: Book, course: Path, memo: Memo) -> Lesson:
    """Read a lesson and its exercises, parsing only the files that have changed.

    A file that cannot be read gives a lesson with no text, and the fault.
    """
    folder = "/".join(working_folder(path, book).relative_to(course).parts)
    try:
        source = Source(path, read_text(path), name, folder, inherited_settings(path, book))
        settings = replace(book, contents=[], warnings=[])  # A new chapter outdates no other.
        read = partial(_read, source, settings, course)
        lesson, _ = memo.call(["lesson", name], read, is_current=_has_current_includes)
        tokens = lesson.text.tokens
        if book.format is Format.LIKELAB:
            tokens = list(with_exercises(tokens, path.parent, memo))
        lesson = replace(lesson, text=Text(tokens))
        require_sound_questions(lesson)
        return lesson
    except CourseError as fault:
        return unreadable(replace(lesson_from("", path, name), faults=[fault]))


def _read(source: Source, book: Book, course: Path) -> tuple[Lesson, Parsed | None]:
    if is_chapter(source, book):
        return chapter_from(source, book, course)
    return lesson_from(source.text, source.path, source.name, source.folder), None


def _has_current_includes(read: tuple[Lesson, Parsed | None]) -> bool:
    return not read[1] or read[1].is_current()


def lesson_from(markdown: str, path: Path, name: str = "", folder: str = "") -> Lesson:
    """Read a lesson in Likelab's own Markdown, whose examples run in *folder*."""
    text = re.sub(r"\A\s*\n", "", markdown)  # Front matter counts only on the first line.
    place = Place(path).down(markdown.count("\n") - text.count("\n"))
    tokens = parse(text, place)
    if re.match(r"---\s*\n\w+:", text) and not (tokens and tokens[0].type == "front_matter"):
        raise place.fault("The front matter is not closed.", "End it with a line of ---.")
    front = _front_matter(tokens.pop(0)) if tokens and tokens[0].type == "front_matter" else {}
    terms = take_terms(tokens)
    _add_examples(tokens, folder, is_shared=front.get("state") == "shared")
    name = name or path.stem
    lesson = titled_lesson(tokens, path, name)
    lesson = replace(
        lesson,
        id=str(front.get("id", name)),
        title=str(front.get("title", lesson.title)),
        summary=str(front.get("summary", "")),
        outcomes=[_outcome(entry, Place(path)) for entry in items(front, "outcomes")],
        minutes=int(front.get("minutes", 0)),
        requires=items(front, "requires"),
        terms=terms,
        split_from=front.get("split_from", ""),
    )
    refuse_typos(lesson.walk())
    refuse_stray_marks(lesson.walk())
    anchors = {str(token.attrs["id"]) for token in tokens if "id" in token.attrs}
    for outcome in lesson.outcomes:
        if outcome.section and outcome.section not in anchors:
            problem = f"An outcome names the section {outcome.section}, and there is none."
            raise lesson.place.fault(problem, suggest(outcome.section, anchors))
    return lesson


def _add_examples(tokens: list[Token], folder: str, *, is_shared: bool) -> None:
    """Give each python fence its example, which uses any hidden ones above it."""
    examples: dict[str, Example] = {}
    for token in tokens:
        if token.type == "fence" and (example := example_of(token, examples)):
            implied = [e for e in examples.values() if is_shared or e.display == HIDDEN]
            used = {*example.uses, *implied, *(each for other in implied for each in other.uses)}
            uses = tuple(other for other in examples.values() if other in used)
            example = replace(example, uses=uses, follows=is_shared, folder=folder)
            token.meta["example"] = examples[example.id] = example
    continued = {used for example in examples.values() for used in example.uses}
    fences = [token for token in tokens if "example" in token.meta]
    for number, token in enumerate(fences, 1):
        example = token.meta["example"]
        name = gettext("example {name}", name=example.id) if example in continued else ""
        token.meta["example"] = examples[example.id] = replace(
            example,
            name=gettext("cell {number}", number=number) if is_shared else name,
            uses=tuple(examples[used.id] for used in example.uses),
        )


def _front_matter(token: Token) -> dict[str, Any]:
    try:
        settings = yaml.load(token.content, yaml.BaseLoader) or {}  # "No" and "010" stay text.
    except yaml.YAMLError as error:
        line = getattr(getattr(error, "problem_mark", None), "line", 0) + 1
        remedy = "Put quotation marks round a value that has a colon in it."
        raise (
            token.meta["place"].down(line).fault("The front matter is not YAML.", remedy)
        ) from None
    if not isinstance(settings, dict):
        remedy = "Write each line as name: value, or do not begin the file with ---."
        raise token.meta["place"].fault("The front matter has no settings.", remedy)
    settings = {key.lower(): value for key, value in settings.items() if value}
    for key, value in settings.items():
        found = re.search(rf"(?im)^{re.escape(key)}\b", token.content)
        place = token.meta["place"].down(
            token.content.count("\n", 0, found.end() if found else 0) + 1
        )
        if key not in SETTINGS and get_close_matches(key, SETTINGS, cutoff=0.8):
            raise place.fault(f"Unknown setting {key}.", suggest(key, SETTINGS))
        if key in ("title", "summary", "id", "split_from") and not isinstance(value, str):
            raise place.fault(f"{key} is {value!r}, not text.", "Put quotation marks round it.")
        if key == "minutes" and not re.fullmatch(r"[1-9][0-9]{0,3}", str(value)):
            raise place.fault(f"minutes is {value!r}.", "Give a whole number, as in minutes: 45.")
        if key == "requires" and not all(isinstance(name, str) for name in items(settings, key)):
            remedy = "List lessons by their files' names, as in requires: [intro, counts]."
            raise place.fault(f"requires is {value!r}.", remedy)
        if key == "state" and value != "shared" and get_close_matches(str(value), ["shared"]):
            raise place.fault(f"Unknown state {value}.", "Did you mean shared?")
        if key == "draft" and str(value).lower() in ("true", "yes"):
            remedy = "To hold a lesson back, start its file's name with _."
            raise place.fault("This draft would be published.", remedy)
    return settings


def _outcome(entry: object, place: Place) -> Outcome:
    keys = ["can", "section", "exercises"]
    entry = {"can": entry} if isinstance(entry, str) else entry
    if not isinstance(entry, dict) or "can" not in entry:
        raise place.fault(f"The outcome {entry!r} has no can.", "Say there what the reader can do.")
    for key in entry.keys() - keys:
        raise place.fault(f"An outcome has the unknown key {key}.", suggest(str(key), keys))
    exercises = [str(name) for name in items(entry, "exercises")]
    return Outcome(str(entry["can"]), str(entry.get("section", "")), exercises)
