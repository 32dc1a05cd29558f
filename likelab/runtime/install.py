"""Turn wheels into packs, in parallel, and cache them."""

import json
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from likelab.bundle import Bundle
from likelab.cache import cached_folder, digest, digest_files
from likelab.node import Node
from likelab.report import say
from likelab.runtime.bytecode import compiled, unzip
from likelab.runtime.packages import Package
from likelab.runtime.packs import Blob, Files, pack
from likelab.runtime.patches import patch_files, patched
from likelab.tools import PYTHON_VERSION, node_modules

LIB = f"/lib/python{PYTHON_VERSION}/"
SITE_PACKAGES = LIB + "site-packages/"
RECIPE = ["install.py", "bytecode.py", "packs.py", "compiler.txt"]
"""The files beside this one that decide what a wheel's pack holds."""
NO_JAVASCRIPT = b"from pycore.running.remote import inject_into_urllib3"
NO_PLOTLY = b"\nfrom pycore.running.display import show_plotly as show\n"

_FOR_DEVELOPERS = re.compile(r"(^|/)(include|_pyinstaller)/|\.(pxd|pyx|h|a|c|cpp|tp|pyd)$|/RECORD$")
_TESTS = re.compile(r"(^|/)tests/")
_IMPORTS_TESTS = re.compile(rb"(?m)^(from|import) [\w.]*\btests\b")


@dataclass(frozen=True)
class Installed:
    blob: Blob
    modules: list[str]
    """The names at the top level by which it is imported."""


def install(packages: Sequence[Package], bundle: Bundle) -> dict[str, Installed]:
    """Return the pack of each package, building those that are not in the cache."""
    recipe = digest(
        node_modules().parent.name, digest_files(Path(__file__).with_name(name) for name in RECIPE)
    )

    def install_one(package: Package) -> Installed:
        def make(folder: Path) -> None:
            say(f"  Compiling {package.name} to bytecode", style="dim")
            with closing(Node(bundle)) as node:
                files = _installed_files(package, node)
            modules = sorted({module.partition(".")[0] for module in modules_in(files)})
            saved = [str(pack(package.name, files).folder), modules]
            (folder / "json").write_text(json.dumps(saved), encoding="utf-8")

        key = digest(recipe, package.version, digest_files(patch_files(package)))
        folder = cached_folder("installed", key, make)
        place, modules = json.loads((folder / "json").read_bytes())
        return Installed(Blob(package.name, Path(place)), modules)

    largest_first = sorted(packages, key=lambda package: -package.wheel.stat().st_size)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        made = dict(zip(largest_first, pool.map(install_one, largest_first), strict=True))
    return {package.name: made[package] for package in packages}


def under(folder: str, files: Files) -> dict[str, bytes]:
    return {folder + name: data for name, data in files.items()}


def modules_in(paths: Iterable[str]) -> Iterator[str]:
    for path in paths:
        name = path.removeprefix(SITE_PACKAGES).removeprefix(LIB)
        if match := re.fullmatch(r"([\w/]+?)(/__init__)?\.(pyc|[\w.-]*so)", name):
            yield match[1].replace("/", ".")


def needed_files(wheel: Files) -> dict[str, bytes]:
    """Return the files of a wheel that a running program may use, where pip would put them."""
    files = {
        re.sub(r"^[^/]+\.data/(purelib|platlib)/", "", name): data
        for name, data in wheel.items()
        if not _FOR_DEVELOPERS.search(name)
    }
    proper = {name: data for name, data in files.items() if not _TESTS.search(name)}
    if not any(_IMPORTS_TESTS.search(proper[name]) for name in proper if name.endswith(".py")):
        files = proper

    def is_read(stub: str) -> bool:
        """lazy_loader learns a module's names from the stub beside it."""
        return b"attach_stub" in files.get(str(PurePosixPath(stub).with_suffix(".py")), b"")

    return {name: files[name] for name in files if not name.endswith(".pyi") or is_read(name)}


def _installed_files(package: Package, node: Node) -> dict[str, bytes]:
    files = patched(package, needed_files(unzip(package.wheel)))
    if package.name == "urllib3":
        files["urllib3/contrib/emscripten/__init__.py"] = NO_JAVASCRIPT
    if package.name == "plotly":
        files["plotly/io/__init__.py"] += NO_PLOTLY
    if package.is_shared_library:
        return under("/usr/lib/", files)
    return under(SITE_PACKAGES, compiled(files, node))
