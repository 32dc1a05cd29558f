"""Read a whole course."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from likelab.course.assignments import load_assignments
from likelab.course.config import PATTERNS, Config, fault_in, load_config
from likelab.course.files.credits import data_credits
from likelab.course.files.remote import Remote
from likelab.course.files.scan import working_files
from likelab.course.generated.glossary import GLOSSARY, glossary_of
from likelab.course.generated.routes import check_prerequisites, with_routes
from likelab.course.lesson import lesson_from, load_lesson
from likelab.course.links.destinations import EMBED_PAGE, OWN_PAGES
from likelab.course.links.linker import Linker
from likelab.course.links.splits import with_origins
from likelab.course.model import Book, Course, Format, Lesson, Visibility
from likelab.course.projects.outline import find_book, left_out, numbers, page_names, pruned
from likelab.course.settings import is_on
from likelab.course.translations.catalogue import catalogue_for
from likelab.errors import BuildError, CourseError, listing, suggest
from likelab.memo import UNSAVED, Memo
from likelab.report import progress
from pycore import language
from pycore.language import gettext


def load_course(folder: Path, memo: Memo = UNSAVED, *, keep_going: bool = False) -> Course:
    """Read a course. Its pages' faults are raised together or, to keep going, left on them.

    From here on, messages are in the course's language.
    """
    if folder.is_file():
        raise BuildError(f"{folder} is a file.\n  Give the course's folder: {folder.parent}")
    if not folder.is_dir():
        raise BuildError(f"There is no folder {folder}.\n  Start one with: likelab new {folder}")
    config = load_config(folder)
    book = find_book(folder, config)
    config = replace(config, language=language_of(config, book))
    catalogue = catalogue_for(config.language, folder)
    language.use(catalogue.mo(lambda file: file.startswith(("likelab/", "site/templates/"))))
    memo.language = catalogue.key
    book, written = _lessons(book, folder, config, memo)
    names = {page.name for page in written} - {"index", *config.pages}
    written = _with_cross_page_parts(written, names, folder)
    home = next((page for page in written if page.name == "index"), None)
    lessons = [page for page in written if page.name in names]
    extras = [page for page in written if page is not home and page.name not in names]
    title = config.title or book.title or (home.title if home else folder.resolve().name)
    home = home or replace(lesson_from("", folder / "index.md"), title=title)
    extras += _reference(folder, memo) if config.reference else []
    pages = [home, *lessons, *extras]
    _check_names(pages)
    files = working_files(folder, config, pages)
    credits = list(data_credits(folder, files))
    remote = Remote(folder, config.remote)
    assignments = load_assignments(config.assignments, pages, folder)
    linked = [*(assignment.page for assignment in assignments), *pages]
    linker = Linker(folder, book, linked, remote, memo)
    for page in (*linked, *credits):
        linker.link(page)
    config = replace(config, title=title)
    attachments, notes = linker.attachments.files, [*_notes(book, pages), *linker.notes]
    course = Course(
        folder,
        config,
        home,
        lessons,
        extras,
        files,
        credits,
        attachments,
        book,
        remote,
        notes + catalogue.notes,
        assignments,
        catalogue=catalogue,
    )
    if course.faults and not keep_going:
        raise BuildError(listing(course.faults))
    return course


def _lessons(book: Book, folder: Path, config: Config, memo: Memo) -> tuple[Book, list[Lesson]]:
    """Return a book less its drafts, and its pages. Those that are lessons have their numbers."""
    names = list(page_names(book, (*OWN_PAGES, EMBED_PAGE)).items())
    others = {name: path for path, name in names if name != "index"}
    for name in (name for name in config.pages if name not in others):
        raise fault_in(folder, name, f"There is no page {name}.", suggest(name, others))
    lessons = {
        path: load_lesson(path, name, book, folder, memo)
        for path, name in progress("Reading lessons", names)
    }
    is_quarto = book.format is Format.QUARTO
    drafts = {path for path, x in lessons.items() if is_quarto and is_on(x.settings.get("draft"))}
    apart = {others[name] for name in config.pages}
    contents = [
        replace(entry, title=gettext(entry.title)) if entry.is_message else entry
        for entry in pruned(book.contents, drafts | apart)
    ]
    book = replace(book, contents=contents)
    numbered = numbers(book, lessons, config.first_number)
    return book, [
        replace(lesson, number=numbered.get(path, ""))
        for path, lesson in lessons.items()
        if path not in drafts
    ]


def _with_cross_page_parts(
    pages: list[Lesson], lesson_names: set[str], folder: Path
) -> list[Lesson]:
    """Return the pages with their origins and routes filled in, and with any glossary."""
    pages = with_origins(pages)
    lessons = [page for page in pages if page.name in lesson_names]
    for page in pages:
        check_prerequisites(page, lessons)
    pages = [with_routes(page, lessons) for page in pages]
    if not (glossary := glossary_of(pages, folder)):
        return pages
    at = next((at for at, page in enumerate(pages) if page.name == GLOSSARY), len(pages))
    return [*pages[:at], glossary, *pages[at + 1 :]]


def language_of(config: Config, book: Book) -> str:
    """Return the language in course.toml, or else that in the book's own settings."""
    is_valid = re.fullmatch(PATTERNS["language"][0], book.language)
    return config.language or (book.language if is_valid else "en")


def _notes(book: Book, pages: list[Lesson]) -> Iterator[str]:
    if names := left_out(book):
        more = f" and {len(names) - 3} more" if len(names) > 3 else ""
        yield (
            f"Not published as lessons: {', '.join(names[:3])}{more}.\n"
            "  To publish them, list them or their folders under order in course.toml."
        )
    for page in pages:
        places = [
            f"cell {example.place.cell}" if example.place.cell else f"line {example.place.line}"
            for example in page.examples
            if example.published and example.display.code is Visibility.REMOVED
        ]
        if places and page.format is not Format.LIKELAB:
            yield (
                f"{page.place.path}: removed code is published unseen, "
                f"because later cells need it to run: {', '.join(places)}."
            )


def _reference(folder: Path, memo: Memo) -> list[Lesson]:
    def write() -> list[Lesson]:
        from likelab.course.generated.reference import reference_pages

        return reference_pages(folder)

    return memo.recall("reference", write, str(folder))


def _check_names(pages: list[Lesson]) -> None:
    """Refuse two pages under one name, two lessons under one id and an exercise in two places."""
    owners = {f"the page {name}.html": "the builder" for name in (*OWN_PAGES, EMBED_PAGE)}
    for page in pages:
        names = [f"the page {page.name.casefold()}.html", f"the id {page.id}"]
        for name in names + [f"the exercise {exercise.id}" for exercise in page.exercises]:
            if name in owners:
                problem = f"{owners[name]} already has {name}."
                is_exercise = name not in names
                remedy = "Link to it within a sentence." if is_exercise else "Rename one of them."
                raise page.place.fault(problem, remedy)
            owners[name] = page.place.path.name
    if any(page.faults for page in pages):
        return  # A page that could not be read may hold the exercise.
    exercises = [exercise.id for page in pages for exercise in page.exercises]
    for page in pages:
        for name in (name for outcome in page.outcomes for name in outcome.exercises):
            if name not in exercises:
                problem = f"An outcome names the exercise {name}, which no lesson holds."
                page.faults.append(
                    CourseError(page.place.path, 1, problem, suggest(name, exercises))
                )
