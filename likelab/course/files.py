"""Choose the data files and modules that go with a course. Nothing else in its folder does."""

import re
import sys
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress
from os.path import isdir, isfile, normpath
from pathlib import Path

from likelab.course.config import Config, fault_in
from likelab.course.text import read_text
from likelab.errors import CourseError

LARGEST_FILE = 100e6
RECORD = "likelab-files.json"
"""Marks a built site. It lists what the build wrote, which is all that the next may replace."""

_STRING_OR_COMMENT = re.compile(r"""(("{3}|'{3})(?s:.*?)\2|(["'])(?:\\.|[^\\\n])*?\3)|#.*""")
_FILE_NAME = re.compile(r"""(?=(["'])((?:(?!\1)[^\n\0]){1,200}\.\w{1,8})\1)""")
_IMPORT = re.compile(r"(?m)(?:^|;)[ \t]*(?:import +([\w., ]+)|from +(\w+))")


def spelt(folder: Path, name: str) -> Path:
    """Return the path of a file as the disk spells it. macOS and Linux spell accents apart."""
    paths = [folder / normpath(unicodedata.normalize(form, name)) for form in ("NFC", "NFD")]
    return next(filter(isfile, paths), paths[0])


def is_vacant(folder: Path) -> bool:
    """Return whether *folder* is missing, or holds only what git and file managers leave."""
    litter = {".git", ".DS_Store", "Thumbs.db", "desktop.ini"}
    return not folder.exists() or (folder.is_dir() and {p.name for p in folder.iterdir()} <= litter)


def is_publishable(path: Path, folder: Path) -> bool:
    """Return whether a file lies inside *folder*, links followed, and is not hidden."""
    path, folder = path.resolve(), folder.resolve()
    return path.is_relative_to(folder) and not any(
        part.startswith(".") or part == "__pycache__" for part in path.relative_to(folder).parts
    )


def working_files(folder: Path, config: Config, code: Iterable[str]) -> dict[str, Path]:
    """Return the files that course.toml lists, and those that *code* names or imports."""
    found = [path for pattern in config.data + config.modules for path in _listed(folder, pattern)]
    pending = list(code) + [read_text(path) for path in found if path.suffix == ".py"]
    while pending:
        for path in _named(folder, pending.pop()):
            if path not in found:
                found.append(path)
                pending += [read_text(path)] if path.suffix == ".py" else []
    for path in found:
        if (size := path.stat().st_size) > LARGEST_FILE:
            problem = f"This file has {size / 1e6:.0f} MB, and every reader would download it."
            raise CourseError(path, 1, problem, f"Cut it to {LARGEST_FILE / 1e6:.0f} MB or less.")
    names = {unicodedata.normalize("NFC", p.relative_to(folder).as_posix()): p for p in found}
    return dict(sorted(names.items()))


def _listed(folder: Path, pattern: str) -> list[Path]:
    matches = [named] if (named := spelt(folder, pattern)).exists() else []
    with suppress(ValueError, NotImplementedError, IndexError):  # It is not a pattern.
        matches = matches or list(folder.glob(normpath(pattern)))
    files = [
        path
        for match in matches
        if match != folder and match.is_relative_to(folder)
        for path in (match, *match.rglob("*"))
        if path.is_file() and is_publishable(path, folder)
        if not any((folder / above / RECORD).exists() for above in path.relative_to(folder).parents)
    ]
    if files:
        return files
    remedy = 'Name a file, a folder or a pattern such as "data/*.csv", inside the course.'
    raise fault_in(folder, pattern, f"No file matches {pattern}.", remedy)


def _named(folder: Path, code: str) -> Iterator[Path]:
    code = _STRING_OR_COMMENT.sub(lambda found: found[1] or "", code)
    paths = [spelt(folder, name) for _, name in _FILE_NAME.findall(code)]
    for listed, origin in _IMPORT.findall(code):
        for module in re.findall(r"(?:^|,) *(\w+)", listed or origin):
            paths += [folder / f"{module}.py", *_package(folder / module, code)]
    for path in paths:
        if isfile(path) and path.is_relative_to(folder) and is_publishable(path, folder):
            yield path


def _package(package: Path, code: str) -> list[Path]:
    """Return all of a package but, of a plain folder, only the modules that *code* mentions."""
    modules = list(package.rglob("*.py")) if isdir(package) else []
    if package / "__init__.py" in modules:
        return modules
    words = [] if package.name in sys.stdlib_module_names else re.findall(r"\w+", code)
    return [module for module in modules if module.stem in words]
