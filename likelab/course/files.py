"""Choose the data files and modules that go with a course. Nothing else in its folder does."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path

from likelab.course.config import Config, fault_in
from likelab.errors import CourseError

LARGEST_FILE = 100e6


def is_publishable(path: Path, folder: Path) -> bool:
    """Return whether a file lies inside *folder*, links followed, and is not hidden."""
    path, folder = path.resolve(), folder.resolve()
    return path.is_relative_to(folder) and not any(
        part.startswith(".") or part == "__pycache__" for part in path.relative_to(folder).parts
    )


def working_files(folder: Path, config: Config, code: Iterable[str]) -> dict[str, Path]:
    """Return the files that course.toml lists, and those that *code* names or imports."""
    found = [path for pattern in config.data + config.modules for path in _listed(folder, pattern)]
    pending = list(code) + [path.read_text("utf-8") for path in found if path.suffix == ".py"]
    while pending:
        for path in _named(folder, pending.pop()):
            if path not in found:
                found.append(path)
                pending += [path.read_text("utf-8")] if path.suffix == ".py" else []
    for path in found:
        if (size := path.stat().st_size) > LARGEST_FILE:
            problem = f"This file has {size / 1e6:.0f} MB, and every reader would download it."
            raise CourseError(path, 1, problem, f"Cut it to {LARGEST_FILE / 1e6:.0f} MB or less.")
    names = {unicodedata.normalize("NFC", p.relative_to(folder).as_posix()): p for p in found}
    return dict(sorted(names.items()))


def _listed(folder: Path, pattern: str) -> list[Path]:
    matches = [] if Path(pattern).anchor or not Path(pattern).parts else folder.glob(pattern)
    paths = [path for match in matches for path in (match, *match.rglob("*"))]
    if files := [path for path in paths if path.is_file() and is_publishable(path, folder)]:
        return files
    remedy = 'Name a file, a folder or a pattern such as "data/*.csv", inside the course.'
    raise fault_in(folder, pattern, f"No file matches {pattern}.", remedy)


def _named(folder: Path, code: str) -> Iterator[Path]:
    names = re.findall(r"""(?=["']([^"'\n\0]{1,200}\.\w{1,8})["'])""", code)
    paths = [folder / unicodedata.normalize(f, name) for name in names for f in ("NFC", "NFD")]
    for listed, origin in re.findall(r"(?m)^\s*(?:import +([\w., ]+)|from +(\w+))", code):
        for module in re.findall(r"(?:^|,) *(\w+)", listed or origin):
            paths += [folder / f"{module}.py", *(folder / module).rglob("*.py")]
    for path in paths:
        if path.is_relative_to(folder) and is_publishable(path, folder) and path.is_file():
            yield path
