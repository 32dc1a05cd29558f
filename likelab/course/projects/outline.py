"""Decide which files are a course's lessons, in what order, and under what names and numbers."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import cache, partial
from os.path import relpath
from pathlib import Path

from likelab.course.config import Config, fault_in
from likelab.course.files.paths import is_publishable, path_on_disk
from likelab.course.model import Book, Entry, Format, Lesson
from likelab.course.projects import project_file, project_files_below, read_project
from likelab.course.projects.contents import (
    by_folder,
    lessons_in,
    lessons_under,
    without_lone_part,
)
from likelab.course.projects.myst import numbers_titles
from likelab.course.settings import merged
from likelab.errors import BuildError, suggest


def is_course(folder: Path) -> bool:
    """Return whether *folder* is plainly a course or a book, or a repository that holds one."""
    if (folder / "course.toml").is_file() or project_file(folder):
        return True
    is_repository = (folder / ".git").exists() or any(folder.glob("[Rr][Ee][Aa][Dd][Mm][Ee]*"))
    found = lessons_under(folder) if is_repository else lessons_in(folder)
    has_code = any(path.suffix.lower() in (".ipynb", ".qmd") for path in found)
    return has_code or (is_repository and bool(project_files_below(folder)))


def find_book(folder: Path, config: Config) -> Book:
    """Return the book in *folder* or, if it has no lessons of its own, the one that is below it."""
    own = lessons_in(folder)
    has_own = any(path.suffix != ".md" or path.stem.lower() == "index" for path in own)
    has_own = has_own or bool(own and (folder / "course.toml").exists())
    files = [*filter(None, [project_file(folder)])]
    files = files or ([] if has_own or config.order else project_files_below(folder))
    if len(files) > 1:
        names = ", ".join(str(file.parent) for file in files)
        raise BuildError(f"{folder} holds several books.\n  Give the folder of one: {names}.")
    if not files:
        return Book(folder, contents=_own_contents(folder, config))
    if config.order:
        raise fault_in(folder, "order", f"{files[0].name} gives the order.", "Remove this line.")
    book = read_project(files[0], folder)
    book = replace(book, contents=list(pruned(book.contents, set())))
    if len(book.warnings) > len(sources(book.contents)) or not sources(book.contents):
        raise _mostly_missing(files[0], folder, book)
    return book


def _mostly_missing(file: Path, folder: Path, book: Book) -> BuildError:
    """Return the error for a book whose chapters some script of its own copies in."""
    counts = Counter(path.parent for path in lessons_under(folder) if path.suffix != ".md")
    likely = " or ".join(str(other) for other, _ in counts.most_common(3) if other != file.parent)
    remedy = "Put them beside it" + (f", or build a folder such as {likely}." if likely else ".")
    problem = f"Most of the chapters that {file} lists are not there.\n  {remedy}"
    return BuildError("\n\n".join([*map(str, book.warnings[:3]), problem]))


def left_out(book: Book) -> list[str]:
    """Return the notebooks and Quarto files that a course with no table of contents passes over."""
    if book.format is not Format.LIKELAB:
        return []
    published = set(sources(book.contents))
    paths = [p for p in lessons_under(book.folder) if p.suffix != ".md" and p not in published]
    return [path.relative_to(book.folder).as_posix() for path in paths]


def _own_contents(folder: Path, config: Config) -> list[Entry]:
    """Return what course.toml puts in order, and then the lessons at the top, by name.

    Subfolders are searched only if there is no order, and no lesson at the top.
    """
    top = [path for path in lessons_in(folder) if path.suffix.lower() != ".qmd"]
    named = cache(partial(_named_lessons, folder))
    paths = [path for name in config.order for path in _ordered(folder, name, named)]
    paths = list(dict.fromkeys([*paths, *top] or lessons_under(folder)))
    if not paths:
        raise BuildError(f"{folder} holds no lesson.\n  Add a Markdown file or a notebook to it.")
    return without_lone_part(by_folder(paths, folder))


def _named_lessons(course: Path, folder: Path) -> list[tuple[str, Path]]:
    return [(page_name(path, course), path) for path in lessons_in(folder)]


def _ordered(
    folder: Path, entry: str, named: Callable[[Path], list[tuple[str, Path]]]
) -> list[Path]:
    """Return the lesson, or the folder of lessons, that an entry of `order` names."""
    name = unicodedata.normalize("NFC", re.sub(r"(?i)\.(md|markdown|ipynb|qmd)$", "", entry))
    path = path_on_disk(folder, entry)
    is_inside = path != folder and path.is_relative_to(folder) and is_publishable(path, folder)
    known = named(path.parent) if is_inside and path.parent.is_dir() else []
    if matches := [lesson for other, lesson in known if other == name]:
        return [path if path in matches else matches[0]]
    if is_inside and path.is_dir():
        return list(lessons_under(path))
    raise fault_in(folder, entry, f"There is no lesson {entry}.", suggest(name, dict(known)))


def pruned(entries: list[Entry], dropped: set[Path]) -> Iterator[Entry]:
    """Yield entries less empty parts, repeated pages and those in *dropped*, which it adds to."""
    for entry in entries:
        if entry.source in dropped:
            entry = replace(entry, source=None)
        elif entry.source:
            dropped.add(entry.source)
        children = list(pruned(entry.children, dropped))
        if entry.source or entry.url or (entry.title and children):
            yield replace(entry, children=children)
        else:
            yield from (replace(c, is_listed=c.is_listed and entry.is_listed) for c in children)


def sources(entries: list[Entry]) -> list[Path]:
    return [each.source for entry in entries for each in entry.walk() if each.source]


def page_name(path: Path, folder: Path) -> str:
    """Return the name of a lesson's page. macOS and Linux spell accents in file names apart."""
    parts = [part for part in Path(relpath(path, folder)).with_suffix("").parts if part != ".."]
    name = unicodedata.normalize("NFC", "/".join(parts))
    return "index" if name.lower() == "index" else name


def page_names(book: Book, reserved: tuple[str, ...]) -> dict[Path, str]:
    """Name each page. A book's first is its home page, unless it is in a folder.

    A chapter whose name is taken gets a longer one. In Likelab's own Markdown that is an error.
    """
    names = {path: page_name(path, book.folder) for path in sources(book.contents)}
    is_book = book.format is not Format.LIKELAB
    chapters = {path: name for path, name in names.items() if is_book or path.suffix != ".md"}
    taken = set(reserved)
    for path, name in chapters.items():
        while name.casefold() in taken:
            name += "-page"
        taken.add(name.casefold())
        names[path] = name
    if not is_book:
        return names
    first, name = next(iter(names.items()))
    is_home = "/" not in name and "index" not in taken and name == page_name(first, book.folder)
    return names | {first: "index"} if is_home else names


def numbers(book: Book, lessons: Mapping[Path, Lesson], first: int) -> dict[Path, str]:
    """Number the pages, through all the parts. A page under chapter 3 is 3.1."""
    if book.format is Format.LIKELAB:
        paths = [path for path in sources(book.contents) if lessons[path].name != "index"]
        return {path: str(number) for number, path in enumerate(paths, first)}
    found: dict[Path, str] = {}
    counts: Counter[tuple[str, str]] = Counter()

    def visit(entries: list[Entry], above: str) -> None:
        for entry in entries:
            prefix = above
            if entry.source and (series := _series(entry, lessons[entry.source], book)):
                counts[above, series] += 1
                count = counts[above, series]
                own = chr(ord("A") + count - 1) if series == "A" else str(count)
                found[entry.source], prefix = above + own, f"{above}{own}."
            visit(entry.children, prefix)

    visit(book.contents, "")
    return found


def _series(entry: Entry, lesson: Lesson, book: Book) -> str:
    if book.format is Format.QUARTO:
        return "" if lesson.settings.get("number-sections") is False else entry.numbering
    asked = numbers_titles(merged(book.settings, lesson.settings))
    return entry.numbering or "1" * (asked and entry.is_listed and entry is not book.contents[0])
