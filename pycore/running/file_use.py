"""In the build, find which of the course's files a program uses, so that the site ships those.

A path may be computed, so only a run can tell. The run starts with the files that its code names,
and pauses for any other of the course's when it first looks for it.
"""

import importlib
import json
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import wraps
from importlib.machinery import ModuleSpec, PathFinder
from os import access, scandir
from pathlib import Path
from types import ModuleType
from typing import Any, Self

from pycore.running.protocol import Host
from pycore.running.remote import RESERVED_FOLDER, RESPONSES, WORK

INDEX = RESERVED_FOLDER + "index"
"""The builder's list of what each folder of the course holds. A folder's name ends in a slash."""
LISTED = RESERVED_FOLDER + "listed/"
"""A prefix to a folder's name, which records that the program has listed the folder."""


class FileTracker:
    """Watches programs from the moment it is made. It is also a finder of the course's modules."""

    def __init__(self, host: Host) -> None:
        self.host = host
        self.used: set[str] = set()
        """Paths from the course's folder, whether or not there was anything there."""
        self.fetched: set[str] = set()
        """If one of these is missing, the program has removed it."""
        self.written: set[str] = set()
        self.fetch(INDEX)
        self.index: dict[str, list[str]] = json.loads(Path(WORK, INDEX).read_bytes())
        self.names = {os.path.join(at, name) for at in self.index for name in self.index[at]}

        sys.addaudithook(self.audit)
        for name in ("stat", "lstat", "access", "chdir"):
            setattr(os, name, self.watched(getattr(os, name)))
        vars(os).update(listdir=self.listdir, scandir=self.scandir)

    def fetch(self, name: str) -> None:
        if not access(WORK + name, os.F_OK):
            self.host.pause({"need": "file", "name": name})
        self.fetched.add(name)

    def use(self, path: Any, *, is_stat: bool = False) -> bool:
        """Note that the program opens or looks at *path*, and return whether the course has it."""
        if not (name := _name_of(path)) or name in self.written:
            return False
        # A program that walks a folder calls stat on files that it will never open.
        is_incidental = is_stat and LISTED + os.path.dirname(name) in self.used
        name += "/" if name + "/" in self.names else ""
        is_there = name in self.names or name.startswith(RESPONSES)
        if is_there and name not in self.fetched:
            self.fetch(name)
        if not is_incidental or name.endswith("/") or not is_there:
            self.used.add(name)
        return is_there

    def audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "os.mkdir" or (event == "open" and arguments[2] & os.O_TRUNC):
            if name := _name_of(arguments[0]):
                self.use(WORK + os.path.dirname(name))
                self.written.add(name)
        elif event in ("open", "sqlite3.connect", "os.remove", "os.rename"):
            self.use(arguments[0])

    def watched(self, function: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(function)
        def use_and_call(path: Any, *others: Any, **options: Any) -> Any:
            self.use(path, is_stat=True)
            return function(path, *others, **options)

        return use_and_call

    def listdir(self, path: Any = ".") -> list[Any]:
        return [entry.name for entry in self.scandir(path)]

    def scandir(self, path: Any = ".") -> "Entries":
        others = [Entry(path, name) for name in self.not_yet_fetched(path)]
        with scandir(path) as entries:
            return Entries(
                [*(entry for entry in entries if entry.name != RESERVED_FOLDER[:-1]), *others]
            )

    def not_yet_fetched(self, path: Any) -> list[str]:
        """Return the rest of what the course has in a folder. Listing a file does not use it."""
        self.use(path)
        if (folder := _name_of(path)) not in self.index:
            return []
        self.used.add(LISTED + folder)
        names = {name: os.path.join(folder, name) for name in self.index[folder]}
        return [
            name
            for name, whole in names.items()
            if whole not in self.fetched and not access(WORK + whole, os.F_OK)
        ]

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        places = [os.path.join(folder, name.rpartition(".")[2]) for folder in path or sys.path]
        if any(self.use(place + end) for place in places for end in ("/__init__.py", ".py", "")):
            importlib.invalidate_caches()
            return PathFinder.find_spec(name, path, target)
        return None


class Entry:
    """An os.DirEntry for a file or folder that has not been fetched."""

    def __init__(self, folder: Any, name: str) -> None:
        self.name = name.rstrip("/")
        self.path = os.path.join(os.fsdecode(folder), self.name)
        self._is_folder = name.endswith("/")

    def is_dir(self, *, follow_symlinks: bool = True) -> bool:
        return self._is_folder

    def is_file(self, *, follow_symlinks: bool = True) -> bool:
        return not self._is_folder

    def is_symlink(self) -> bool:
        return False

    is_junction = is_symlink

    def stat(self, *, follow_symlinks: bool = True) -> os.stat_result:
        return os.stat(self.path)

    def __fspath__(self) -> str:
        return self.path


class Entries:
    """What os.scandir returns."""

    def __init__(self, entries: list[Any]) -> None:
        self._entries = iter(entries)

    def __iter__(self) -> Iterator[Any]:
        return self._entries

    def __next__(self) -> Any:
        return next(self._entries)

    def __enter__(self) -> Self:
        return self

    def close(self, *_: object) -> None:
        pass

    __exit__ = close


_trackers: list[FileTracker] = []


def start(host: Host) -> None:
    """Begin to track files, unless a cell above has begun already."""
    if not _trackers:
        _trackers.append(FileTracker(host))
        sys.meta_path.insert(sys.meta_path.index(PathFinder) + 1, _trackers[0])


def report(host: Host) -> None:
    (tracker,) = _trackers
    host.emit({"type": "used", "names": sorted(tracker.used), "fetched": sorted(tracker.fetched)})


def _name_of(path: Any) -> str | None:
    """Return a path as it leads from the course's folder, or None if it is not in there."""
    if not isinstance(path, str | bytes | os.PathLike):
        return None
    whole = os.path.abspath(os.fsdecode(path)) + "/"
    return whole.removeprefix(WORK).removesuffix("/") if whole.startswith(WORK) else None
