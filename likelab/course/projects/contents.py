"""Find the files that a table of contents lists, or that stand in for one."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from fnmatch import fnmatch
from functools import cached_property
from glob import glob
from pathlib import Path

from likelab.course.files.paths import RECORD, is_publishable, path_on_disk
from likelab.course.model import Entry, Place
from likelab.course.text import read_text
from likelab.errors import CourseError, suggest

SUFFIXES = (".md", ".markdown", ".ipynb", ".qmd")
NOT_LESSONS = {"readme", "license", "licence", "changelog", "contributing", "code_of_conduct"}


def in_order(paths: Iterable[Path]) -> list[Path]:
    """Sort by name, with 9 before 10, an index first, and a folder's files before its folders."""

    def position(path: Path) -> list[tuple[int, str, str]]:
        name = unicodedata.normalize("NFC", path.stem)
        own = (name.lower() != "index", _padded(name), path.name)
        return [*((2, _padded(part), part) for part in path.parent.parts), own]

    return sorted(paths, key=position)


def _padded(name: str) -> str:
    return re.sub(r"\d+", lambda number: number[0].zfill(9), name.casefold())


def lessons_in(folder: Path) -> list[Path]:
    """Return the files directly in *folder* that could be lessons."""
    return in_order(
        path
        for path in folder.iterdir()
        if path.suffix.lower() in SUFFIXES
        and not path.name.startswith((".", "_", "~"))
        and path.stem.lower() not in NOT_LESSONS
        and not path.is_dir()
    )


def subfolders(folder: Path) -> list[Path]:
    """Return the folders in *folder* that are the author's, and not made by some tool."""
    return in_order(
        path
        for path in folder.iterdir()
        if path.is_dir()
        and not path.is_symlink()
        and not path.name.startswith((".", "_"))
        and path.name != "node_modules"
        and not any((path / mark).exists() for mark in (RECORD, "pyvenv.cfg", "conda-meta"))
    )


def lessons_under(folder: Path) -> Iterator[Path]:
    """Yield the lessons at any depth. Markdown beside a file of its own name is about that file."""
    sources = {path.stem: path for path in sorted(folder.glob("*.*"), key=_precedence)}
    yield from (path for path in lessons_in(folder) if sources[path.stem] == path)
    for inner in subfolders(folder):
        found = lessons_under(inner)
        yield from (p for p in found if not (p.parent.name == "exercises" and p.suffix == ".md"))


def _precedence(path: Path) -> int:
    """Rank files of one name. A source comes before what is made from it, or paired with it."""
    ranks = {".qmd": 4, ".ipynb": 3, ".md": 1, ".markdown": 1, ".csv": 2, ".tsv": 2, ".json": 2}
    return ranks.get(path.suffix.lower(), 0)


def by_folder(paths: Iterable[Path], top: Path) -> list[Entry]:
    """Return entries for *paths*, with a part for each folder below *top* that holds some."""
    groups: dict[Path, list[Path]] = {}
    for path in paths:
        groups.setdefault(top / path.relative_to(top).parts[0], []).append(path)
    return [
        Entry(source=first)
        if inside == [first]
        else Entry(re.sub(r"[-_]", " ", first.name), children=by_folder(inside, first))
        for first, inside in groups.items()
    ]


def without_lone_part(entries: list[Entry]) -> list[Entry]:
    while len(entries) == 1 and not entries[0].source:
        entries = entries[0].children
    return entries


@dataclass
class Finder:
    """Looks up the names in a table of contents, and notes those that lead nowhere."""

    file: Path
    """The file that holds the table. Names are relative to its folder."""
    course: Path
    excluded: list[str] = field(default_factory=list)
    warnings: list[CourseError] = field(default_factory=list)

    def page(self, name: str) -> Path | None:
        """Return the chapter called *name*, which may lack its suffix."""
        folder = self.file.parent
        paths = [path_on_disk(folder, name.lstrip("/") + end) for end in ("", *SUFFIXES, ".rst")]
        path = next((path for path in paths if path.is_file()), None)
        if path is None:
            near = [
                p.relative_to(folder).as_posix() for p in self.matching(f"{Path(name).parent}/*")
            ]
            remedy = suggest(name, near) if near else "Add the file, or remove this line."
            self._warn(name, f"There is no chapter {name}.", remedy)
        elif path.suffix.lower() not in SUFFIXES:
            self._warn(name, f"{path.name} is left out.", "Convert it to Markdown or a notebook.")
        elif not is_publishable(path, self.course):
            self._warn(name, f"{name} is hidden, or outside the course.", "Move it inside.")
        else:
            return path
        return None

    def matching(self, pattern: str) -> list[Path]:
        """Return the chapters that match a pattern, which may lack their suffix."""
        folder, pattern = self.file.parent, pattern.lstrip("/")
        names = {
            name
            for ending in ("", *SUFFIXES, "/**" * pattern.endswith("/"))
            for name in glob(pattern + ending, root_dir=folder, recursive=True)
        }
        matches = {folder / name for name in names}
        return [path for path in self.everything if path in matches]

    def files(self, suffix: str) -> list[Path]:
        folders, found = [self.file.parent], []
        for folder in folders:
            folders += subfolders(folder)
            found += in_order(folder.glob(f"[!.]*{suffix}"))
        return [path for path in found if not self.is_excluded(path)]

    @cached_property
    def everything(self) -> list[Path]:
        """All the chapters that the book does not exclude."""
        return [path for path in lessons_under(self.file.parent) if not self.is_excluded(path)]

    def is_excluded(self, path: Path) -> bool:
        return is_matched(path.relative_to(self.file.parent), self.excluded)

    def place_of(self, words: str) -> Place:
        lines = enumerate(read_text(self.file).split("\n"), 1)
        return Place(self.file, next((number for number, line in lines if words in line), 1))

    def _warn(self, name: str, problem: str, remedy: str) -> None:
        self.warnings.append(self.place_of(name).fault(problem, remedy))


def is_matched(path: Path, patterns: Iterable[str]) -> bool:
    """Return whether a relative path, or a folder that it is in, matches one of *patterns*."""
    return any(
        fnmatch(part.as_posix(), form)
        for pattern in patterns
        for form in (pattern.removeprefix("./").strip("/"), pattern.removeprefix("**/"))
        for part in (path, *path.parents[:-1])
    )
