"""Read a whole course."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from likelab.course.config import Config, fault_in, load_config
from likelab.course.credits import data_credits
from likelab.course.files import working_files
from likelab.course.lesson import lesson_from, load_lesson, page_name
from likelab.course.links import OWN_PAGES, Linker
from likelab.course.model import Book, Course, Lesson
from likelab.errors import BuildError, CourseError, suggest
from likelab.memo import UNSAVED, Memo

NOT_LESSONS = {"readme", "license", "licence", "changelog", "contributing", "code_of_conduct"}


def load_course(folder: Path, memo: Memo = UNSAVED) -> Course:
    if folder.is_file():
        raise BuildError(f"{folder} is a file.\n  Give the course's folder: {folder.parent}")
    if not folder.is_dir():
        raise BuildError(f"There is no folder {folder}.\n  Start one with: likelab new {folder}")
    config = load_config(folder)
    lessons = [load_lesson(path, memo) for path in _lesson_files(folder, config)]
    home = next((lesson for lesson in lessons if lesson.name == "index"), None)
    lessons = [lesson for lesson in lessons if lesson is not home]
    title = config.title or (home.title if home else folder.resolve().name)
    home = home or replace(lesson_from("", folder / "index.md"), title=title)
    extras = _reference(folder, memo) if config.reference else []
    pages = [home, *lessons, *extras]
    _check_names(pages)
    files = working_files(folder, config, _code_in(pages))
    credits = list(data_credits(folder, files))
    linker = Linker(folder, pages, memo)
    addresses = {page.name: linker.link(page) for page in (*pages, *credits)}
    config = replace(config, title=title)
    attachments, book = linker.attachments, Book(folder)
    return Course(
        folder, config, home, lessons, extras, files, credits, attachments, addresses, book
    )


def _reference(folder: Path, memo: Memo) -> list[Lesson]:
    def write() -> list[Lesson]:
        from likelab.course.reference import reference_pages

        return reference_pages(folder)

    return memo.recall("reference", write, str(folder))


def _code_in(pages: list[Lesson]) -> Iterator[str]:
    for page in pages:
        yield from (example.code for example in page.examples)
        for exercise in (task.exercise for task in page.tasks):
            yield from (exercise.starter, exercise.solution, exercise.checks)


def _lesson_files(folder: Path, config: Config) -> list[Path]:
    """Return the lessons that course.toml puts in order, and then the others by name."""
    paths = [
        path
        for path in folder.iterdir()
        if path.suffix.lower() in (".md", ".markdown", ".ipynb")
        and not path.name.startswith((".", "_", "~"))
        and path.stem.lower() not in NOT_LESSONS
        and not path.is_dir()
    ]
    if not paths:
        raise BuildError(f"{folder} holds no lesson.\n  Add a Markdown file or a notebook to it.")
    names = [page_name(path) for path in paths]
    order = []
    for entry in config.order:
        name = unicodedata.normalize("NFC", re.sub(r"(?i)\.(md|markdown|ipynb)$", "", entry))
        if name not in names:
            raise fault_in(folder, entry, f"There is no lesson {entry}.", suggest(name, names))
        order.append(name)

    def position(path: Path) -> tuple[int, str, str]:
        name = page_name(path)
        numbered = re.sub(r"\d+", lambda number: number[0].zfill(9), name.casefold())
        return order.index(name) if name in order else len(order), numbered, path.name

    return sorted(paths, key=position)


def _check_names(pages: list[Lesson]) -> None:
    """Refuse two pages under one name, two lessons under one id and an exercise in two places."""
    owners = {f"the page {name}.html": "the builder" for name in OWN_PAGES}
    for page in pages:
        claims = [f"the page {page.name.casefold()}.html", f"the id {page.id}"]
        for claim in claims + [f"the exercise {task.exercise.id}" for task in page.tasks]:
            if claim in owners:
                problem = f"{owners[claim]} already has {claim}."
                raise page.place.fault(problem, "Rename one, or link to it within a sentence.")
            owners[claim] = page.place.path.name
    exercises = [task.exercise.id for page in pages for task in page.tasks]
    for page in pages:
        for name in (name for outcome in page.outcomes for name in outcome.exercises):
            if name not in exercises:
                problem = f"An outcome names the exercise {name}, which no lesson holds."
                raise CourseError(page.place.path, 1, problem, suggest(name, exercises))
