"""Find the wheels of the packages that a course asks for."""

import hashlib
import json
import re
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from threading import Thread
from typing import Any
from zipfile import ZipFile

from likelab.cache import cache_root, cached_folder, digest
from likelab.errors import BuildError
from likelab.report import say, step
from likelab.runtime import ipython
from likelab.runtime.bytecode import pinned_wheels
from likelab.tools import download_wheels, node_modules

CDN = "https://cdn.jsdelivr.net/pyodide/v{version}/full/"
LOCK = "pyodide-lock.json"
PATIENCE = 3
"""Seconds to wait for the CDN to answer at all, before building without it."""


@dataclass(frozen=True)
class Package:
    name: str
    wheel: Path
    depends: tuple[str, ...] = ()
    is_shared_library: bool = False

    @property
    def version(self) -> str:
        """A name for the wheel's contents, made from its place in the cache."""
        return digest(self.wheel.parts[-2:])


def canonical(requirement: str) -> str:
    """Return the project's name in a requirement such as "Python_Dateutil>=2"."""
    name = re.sub(r"[-_.]+", "-", re.split(r"[^\w.-]", requirement.strip())[0]).lower()
    return "ipython" if name in ipython.ALSO_SUPPLIES else name


def pinned() -> dict[str, Package]:
    """Return the packages that every site has."""
    wheels = {canonical(wheel.name.split("-")[0]): wheel for wheel in pinned_wheels().glob("*.whl")}
    packages = {
        name: Package(name, wheel, tuple(map(canonical, _requirements(wheel))))
        for name, wheel in sorted(wheels.items())
    }
    return packages | {"ipython": Package("ipython", ipython.cut_down(wheels["ipython"]))}


def resolve(wanted: Iterable[str], mirror: str | None) -> dict[str, Package]:
    """Return the pinned packages, and whichever of *wanted* can be had, with all they need."""
    official = json.loads((node_modules() / "pyodide" / LOCK).read_bytes())
    found = pinned()
    distributed = {canonical(name) for name in official["packages"]}
    names = {canonical(name) for name in wanted if canonical(name) in distributed}
    for requirement in wanted:
        if canonical(requirement) not in distributed:
            for package in _from_index(requirement, distributed):
                found[package.name] = package
                names.update(distributed.intersection(package.depends))
    names -= found.keys()
    if names and mirror != "none":
        lock = _mirror_lock(mirror, official) if mirror else official
        entries = _closure(names, lock, mirror or "Pyodide's distribution")
        if mirror or all(map(_is_cached, entries.values())) or _answers(_cdn() + LOCK):
            found |= {n: _fetch(n, entry, mirror or _cdn()) for n, entry in entries.items()}
    if left_out := sorted(names - found.keys()):
        reason = "as asked" if mirror else "as Pyodide's download site is out of reach"
        say(
            f"Building without {', '.join(left_out)}, {reason}. To include them, pass --mirror "
            f"with a folder or URL that holds their wheels and {LOCK}.",
            style="yellow",
        )
    return found


def _cdn() -> str:
    about = json.loads((node_modules() / "pyodide" / "package.json").read_bytes())
    return CDN.format(version=about["version"])


def _answers(url: str) -> bool:
    """Return whether *url* answers promptly. A socket's timeout would not cover the DNS."""
    answered: Future[bool] = Future()

    def ask() -> None:
        try:
            _request(url, "HEAD")
            answered.set_result(True)
        except OSError:
            answered.set_result(False)

    Thread(target=ask, daemon=True).start()
    try:
        return answered.result(PATIENCE)
    except TimeoutError:
        return False


def _request(url: str, method: str = "GET") -> bytes:
    """Return the body at *url*, or raise OSError."""
    from http.client import HTTPException
    from urllib.request import Request, urlopen

    try:
        with urlopen(Request(url, method=method), timeout=60) as response:
            return bytes(response.read())
    except HTTPException as error:
        raise OSError(error) from error


def _read(base: str, name: str) -> bytes:
    try:
        if re.match(r"https?://", base):
            return _request(f"{base.rstrip('/')}/{name}")
        return (Path(base) / name).read_bytes()
    except OSError as error:
        raise BuildError(
            f"Could not read {name} from {base}: {error}\n"
            f"  A mirror holds wheels and their {LOCK}. To build without one, pass --mirror none."
        ) from error


def _mirror_lock(mirror: str, official: dict[str, Any]) -> dict[str, Any]:
    try:
        lock = dict(json.loads(_read(mirror, LOCK)))
        theirs, ours = lock["info"]["abi_version"], official["info"]["abi_version"]
    except (ValueError, KeyError, TypeError) as error:
        raise BuildError(f"{LOCK} in {mirror} is not a Pyodide lock file.") from error
    if theirs != ours:
        raise BuildError(
            f"The mirror {mirror} is for Pyodide's ABI {theirs}, and this build needs {ours}.\n"
            "  Make it from a release of Pyodide 314."
        )
    return lock


def _closure(names: set[str], lock: dict[str, Any], place: str) -> dict[str, Any]:
    known = {canonical(name): entry for name, entry in lock["packages"].items()}
    entries, pending = {}, sorted(names)
    while pending:
        name = pending.pop()
        if name not in known:
            raise BuildError(f"{place} has no {name}.\n  Add it there, or take it out of packages.")
        entries[name] = known[name]
        pending += sorted({*map(canonical, known[name]["depends"])} - {"numpy", *entries})
    return entries


def _is_cached(entry: dict[str, Any]) -> bool:
    return (cache_root() / "package" / f"{digest(entry['sha256'])}.done").exists()


def _fetch(name: str, entry: dict[str, Any], base: str) -> Package:
    def download(folder: Path) -> None:
        with step(f"Fetching {name}"):
            data = _read(base, entry["file_name"])
        if hashlib.sha256(data).hexdigest() != entry["sha256"]:
            raise BuildError(
                f"{entry['file_name']} from {base} does not match its hash in {LOCK}.\n"
                "  Replace it with the file from Pyodide's release."
            )
        (folder / "wheel").write_bytes(data)

    wheel = cached_folder("package", digest(entry["sha256"]), download) / "wheel"
    depends = tuple(map(canonical, entry["depends"]))
    return Package(name, wheel, depends, entry["install_dir"] == "dynlib")


def _from_index(requirement: str, distributed: set[str]) -> Iterator[Package]:
    """Yield a package from pip's index, and those that it needs and Pyodide does not distribute."""
    pending, seen = [requirement], {canonical(requirement)}
    while pending:
        requirement = pending.pop()
        problem = (
            f"pip found no wheel of {requirement} that runs in a browser.\n  Check the name in "
            "course.toml. A package must be pure Python or part of Pyodide's distribution."
        )
        download = partial(download_wheels, ["--no-deps", "--", requirement], problem=problem)
        wheel = next(cached_folder("wheels", digest(requirement), download).glob("*.whl"))
        needs = list(_requirements(wheel))
        yield Package(canonical(requirement), wheel, tuple(map(canonical, needs)))
        pending += [need for need in needs if canonical(need) not in distributed | seen]
        seen.update(map(canonical, needs))


def _requirements(wheel: Path) -> Iterator[str]:
    from email import message_from_bytes

    from packaging.requirements import Requirement

    pyodide = {"python_version": "3.14", "python_full_version": "3.14.2", "extra": ""}
    pyodide |= {"sys_platform": "emscripten", "platform_system": "Emscripten", "os_name": "posix"}
    with ZipFile(wheel) as archive:
        name = next(name for name in archive.namelist() if name.endswith(".dist-info/METADATA"))
        lines = message_from_bytes(archive.read(name)).get_all("Requires-Dist", [])
    for need in map(Requirement, lines):
        if not need.marker or need.marker.evaluate(pyodide):
            yield f"{need.name}{need.specifier}"
