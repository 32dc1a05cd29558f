"""Supply the files and responses that runs in the build turn out to need.

pycore/running/file_use.py is the other end.
"""

import json
import os
import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path

from likelab.cache import cached_file, digest
from likelab.course.files.paths import RECORD, check_size, is_publishable
from likelab.course.model import Course
from pycore.running.file_use import INDEX, LISTED
from pycore.running.remote import FAILURE, RESPONSES, name_for, url_of

_ADDRESS = re.compile(r"""(["'])(https?://[^\s{}]+?)\1""")


class CourseSource:
    """What is in the course's folder and at its addresses, as of one build."""

    def __init__(self, course: Course) -> None:
        self.course = course
        self._versions: dict[str, str] = {}

    def find(self, name: str) -> Path | None:
        """Return what a run should find at a path from the course's folder, if anything."""
        if name == INDEX:
            return _file_with(json.dumps(self._index).encode())
        if name.startswith(RESPONSES):
            return self._response(url_of(name))
        if not (path := self._paths.get(name)):
            return None
        if name.endswith("/"):
            return _file_with(b"")
        check_size(path)
        return path

    def version(self, name: str) -> str:
        if name not in self._versions:
            if name.startswith(LISTED):
                self._versions[name] = digest(self._index.get(name.removeprefix(LISTED)))
            else:
                path = self.find(name)
                self._versions[name] = digest(path.read_bytes()) if path else ""
        return self._versions[name]

    def shipped(self, used: Iterable[str]) -> dict[str, Path]:
        """Return all the files of the site's runs, given what its published examples *used*."""
        files = dict(self.course.files)
        for name in {*used, *self._in_exercises()} - files.keys():
            if (path := self.find(name)) and path.name != "failure":
                files[name] = path
        folders = {name[: at + 1] for name in files for at, c in enumerate(name[:-1]) if c == "/"}
        return {name: files[name] for name in sorted(files.keys() - folders)}

    def _in_exercises(self) -> Iterator[str]:
        """The build does not run exercises, so it fetches each address that they spell out."""
        for page in self.course.pages:
            for exercise in page.exercises:
                for code in (exercise.starter, exercise.solution, exercise.checks):
                    yield from (name_for(url) for _, url in _ADDRESS.findall(code))

    def _response(self, url: str) -> Path:
        try:
            return self.course.remote.response(url)
        except OSError as error:
            reason = f"The build could not fetch {url}: {error}."
            return cached_file("failure", "failure", FAILURE + reason.encode())

    @cached_property
    def _paths(self) -> dict[str, Path]:
        """Each file and folder that may be published. A folder's name ends in a slash."""
        top, paths = self.course.folder, {}
        for place, folders, files in os.walk(top):
            folders[:] = [name for name in folders if _is_authors_folder(Path(place, name))]
            above = Path(place).relative_to(top).as_posix() + "/"
            for name in [*files, *(name + "/" for name in folders)]:
                path = Path(place, name)
                is_plain = not path.is_symlink() or (path.is_file() and is_publishable(path, top))
                if is_plain and not name.startswith("."):
                    paths[unicodedata.normalize("NFC", above.removeprefix("./") + name)] = path
        return paths

    @cached_property
    def _index(self) -> dict[str, list[str]]:
        index: dict[str, list[str]] = {}
        for name in sorted(self._paths):
            folder = name.rstrip("/").rpartition("/")[0]
            index.setdefault(folder, []).append(name.removeprefix(folder).lstrip("/"))
        return index


def addresses_in(files: Iterable[str]) -> list[str]:
    return [url_of(name) for name in files if name.startswith(RESPONSES)]


def _is_authors_folder(folder: Path) -> bool:
    """Return whether a folder is the author's own work: not hidden, and not made by a tool."""
    if folder.name.startswith(".") or folder.name in ("__pycache__", "node_modules"):
        return False
    return not any(os.path.exists(folder / mark) for mark in (RECORD, "pyvenv.cfg"))


def _file_with(data: bytes) -> Path:
    return cached_file("supplied", "file", data)
