"""Find a course's files on disk, and tell which may be published."""

import unicodedata
from os.path import isfile, normpath
from pathlib import Path

from likelab.errors import CourseError

LARGEST_FILE = 100e6
RECORD = "likelab-files.json"
"""Marks a built site. It lists what the build wrote, which is all that the next may replace."""


def path_on_disk(folder: Path, name: str) -> Path:
    """Return the path of a file as the disk spells it. macOS and Linux spell accents apart."""
    paths = [folder / normpath(unicodedata.normalize(form, name)) for form in ("NFC", "NFD")]
    return next(filter(isfile, paths), paths[0])


def is_empty_or_missing(folder: Path) -> bool:
    """Return whether *folder* is missing, or holds only what git and file managers leave."""
    ignored = {".git", ".DS_Store", "Thumbs.db", "desktop.ini"}
    return not folder.exists() or (
        folder.is_dir() and {p.name for p in folder.iterdir()} <= ignored
    )


def is_publishable(path: Path, folder: Path) -> bool:
    """Return whether a file lies inside *folder*, links followed, and is not hidden."""
    path, folder = path.resolve(), folder.resolve()
    return path.is_relative_to(folder) and not any(
        part.startswith(".") or part == "__pycache__" for part in path.relative_to(folder).parts
    )


def check_size(path: Path) -> None:
    if (size := path.stat().st_size) > LARGEST_FILE:
        problem = f"This file has {size / 1e6:.0f} MB, and every reader would download it."
        raise CourseError(path, 1, problem, f"Cut it to {LARGEST_FILE / 1e6:.0f} MB or less.")
