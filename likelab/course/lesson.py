"""Read one lesson."""

import re
from dataclasses import replace
from functools import partial
from pathlib import Path

from markdown_it.token import Token

from likelab.course.chapter import Source, chapter_from, is_chapter
from likelab.course.definitions import take_terms
from likelab.course.exercises.placement import with_exercises
from likelab.course.fallbacks import unreadable
from likelab.course.front_matter import outcome_from, settings_in
from likelab.course.headings import titled_lesson
from likelab.course.markdown import parse
from likelab.course.markup import Parsed
from likelab.course.markup.stray_marks import refuse_stray_marks
from likelab.course.model import HIDDEN, Book, Example, Format, Lesson, Place, Text
from likelab.course.projects.execution import inherited_settings, working_folder
from likelab.course.questions.context import require_sound_questions
from likelab.course.settings import items
from likelab.course.syntax.fences import example_of
from likelab.course.syntax.typos import refuse_typos
from likelab.course.text import read_text
from likelab.errors import CourseError, suggest
from likelab.memo import Memo
from pycore.language import gettext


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
        in_book = book.format is not Format.LIKELAB
        tokens = list(with_exercises(lesson.text.tokens, path.parent, memo, in_book=in_book))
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
    return lesson_from_tokens(tokens, path, name, folder)


def lesson_from_tokens(tokens: list[Token], path: Path, name: str = "", folder: str = "") -> Lesson:
    front = settings_in(tokens.pop(0)) if tokens and tokens[0].type == "front_matter" else {}
    terms = take_terms(tokens)
    _add_examples(tokens, folder, is_shared=front.get("state") == "shared")
    name = name or path.stem
    lesson = titled_lesson(tokens, path, name)
    lesson = replace(
        lesson,
        id=str(front.get("id", name)),
        title=str(front.get("title", lesson.title)),
        summary=str(front.get("summary", "")),
        outcomes=[outcome_from(entry, Place(path)) for entry in items(front, "outcomes")],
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
