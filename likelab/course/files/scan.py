"""Choose the data files and modules that go with a course. Nothing else in its folder does."""

import json
import re
import sys
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from functools import cache, lru_cache
from os.path import isdir, isfile, join, normpath
from pathlib import Path
from typing import NamedTuple

from likelab.course.config import Config, fault_in
from likelab.course.files.paths import RECORD, check_size, is_publishable, path_on_disk
from likelab.course.model import Lesson
from likelab.course.text import read_text
from pycore.running.magics import for_scanning

_STRING_OR_COMMENT = re.compile(r"""(("{3}|'{3})(?s:.*?)\2|(["'])(?:\\.|[^\\\n])*?\3)|#.*""")
_FILE_NAME = re.compile(r"""(?=(["'])((?:(?!\1)[^\n\0]){1,200}\.\w{1,8})\1)""")
_SHORT_STRING = re.compile(r"""["']([\w./ -]{1,100})["']""")
_IMPORT = re.compile(
    r"(?m)(?:^|[;:])[ \t]*(?:import +([\w., ]+)|from +(\w+)[\w.]* +import\b)"
    r"""|\b(?:import_module|__import__)\(["'](\w+)"""
)


def working_files(folder: Path, config: Config, pages: Iterable[Lesson]) -> dict[str, Path]:
    """Return the files that course.toml lists, and those that published code names or imports."""
    found = Scan(folder, config, pages, published_only=True).files
    for path in found:
        check_size(path)
    names = {unicodedata.normalize("NFC", p.relative_to(folder).as_posix()): p for p in found}
    return dict(sorted(names.items()))


class Mentions(NamedTuple):
    """What one piece of code names, whether or not it exists."""

    code: str
    """Without its comments."""
    modules: list[str]
    files: list[str]
    folders: list[str]
    """Those that it may add to sys.path."""


@lru_cache(maxsize=4096)
def _mentions(source: str) -> Mentions:
    code = _STRING_OR_COMMENT.sub(lambda found: found[1] or "", for_scanning(source))
    imports = _IMPORT.findall(code) if "import" in code else []
    return Mentions(
        code,
        [name for each in imports for name in re.findall(r"(?:^|,) *(\w+)", "".join(each))],
        [name for _, name in _FILE_NAME.findall(code)],
        _SHORT_STRING.findall(code) if "sys.path" in code else [],
    )


class Scan:
    """What can be told from reading a course's code, and that of the modules which it imports."""

    def __init__(
        self, folder: Path, config: Config, pages: Iterable[Lesson], *, published_only: bool = False
    ) -> None:
        self.folder = folder
        listed = [path for each in config.data + config.modules for path in _listed(folder, each)]
        self.files = set(listed)
        self.imports: set[str] = set()
        """The top-level modules that are imported, and are not the course's own."""
        self.code: list[str] = []
        self._seen: set[tuple[str, Path]] = set()
        self._path_on_disk, self._modules_at = (
            cache(path_on_disk),
            cache(_modules_at),
        )  # Look on disk once.
        self._follow("", [read_text(path) for path in listed if path.suffix == ".py"])
        for page in pages:
            examples = [e for e in page.examples if e.published or not published_only]
            for working in {example.folder for example in examples}:
                self._follow(working, [e.code for e in examples if e.folder == working])
            for exercise in page.exercises:
                self._follow("", [exercise.starter, exercise.solution, exercise.checks])

    def _follow(self, working: str, sources: list[str]) -> None:
        """Read code that runs in the folder *working*, and the modules that it leads to."""
        import_path = [self.folder / working]
        while sources:
            found = _mentions(sources.pop(0))
            self.code.append(found.code)
            places = [self.folder / normpath(join(working, name)) for name in found.folders]
            import_path += [place for place in places if isdir(place) and self._holds(place)]
            paths = [self._path_on_disk(self.folder, join(working, name)) for name in found.files]
            for module in found.modules:
                own = [path for place in import_path for path in self._module(place, module, found)]
                paths += own
                if not any(path.stem in (module, "__init__") for path in own):
                    self.imports.add(module)
            for path in paths:
                if (working, path) not in self._seen and isfile(path) and self._holds(path):
                    self._seen.add((working, path))
                    self.files.add(path)
                    sources += [_code_of(path)] if path.suffix in (".py", ".ipynb") else []

    def _module(self, place: Path, name: str, found: Mentions) -> list[Path]:
        """Return a module, or all of a package, or those in a plain folder that the code names."""
        whole, loose = self._modules_at(place, name)
        words = re.findall(r"\w+", found.code) if loose else []
        return whole + [module for module in loose if module.stem in words]

    def _holds(self, path: Path) -> bool:
        is_inside = path.is_relative_to(self.folder)
        return (
            is_inside
            and ".." not in path.relative_to(self.folder).parts
            and is_publishable(path, self.folder)
        )


def _listed(folder: Path, pattern: str) -> list[Path]:
    matches = [named] if (named := path_on_disk(folder, pattern)).exists() else []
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


def _code_of(path: Path) -> str:
    """Return the code in a module, or in a notebook that %run names."""
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    if path.suffix == ".py":
        return text
    with suppress(ValueError, LookupError, TypeError):  # Running it will say what is wrong.
        cells = json.loads(text)["cells"]
        return "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
    return ""


def _modules_at(place: Path, name: str) -> tuple[list[Path], list[Path]]:
    """Return the files of a module or a package, or else those of a plain folder of that name."""
    modules = list((place / name).rglob("*.py")) if isdir(place / name) else []
    if place / name / "__init__.py" in modules:
        return modules, []
    if isfile(path := place / f"{name}.py"):
        return [path], []
    return [], [] if name in sys.stdlib_module_names else modules
