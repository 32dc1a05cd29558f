"""Choose a site's packages, and find their wheels."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from email.message import Message
from email.parser import BytesHeaderParser
from functools import partial
from pathlib import Path
from zipfile import ZipFile

from packaging.requirements import InvalidRequirement, Requirement

from likelab.cache import cached_folder, digest
from likelab.errors import BuildError, suggest
from likelab.report import say
from likelab.runtime import ipython
from likelab.runtime.bytecode import pinned_wheels
from likelab.runtime.distribution import LOCK, Distribution, Unreachable, official
from likelab.tools import PYTHON_VERSION, RELEASE, download_wheels

KNOWN = {"seaborn": "seaborn==0.13.2", "tabulate": "tabulate==0.10.0"}
"""Packages that are included when a course imports them, though Pyodide does not have them."""
ALSO_NEEDS = {"seaborn": ["scipy"]}
"""Optional dependencies that a package looks for only once, when it is imported."""
ALSO_PURE = {"markupsafe", "pyyaml"}
"""Compiled packages that work without their compiled part, so that any wheel of them will do."""
MARKERS = {
    "python_version": PYTHON_VERSION,
    "python_full_version": RELEASE["python"],
    "sys_platform": "emscripten",
    "platform_system": "Emscripten",
    "platform_machine": "wasm32",
    "os_name": "posix",
}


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
        name: Package(name, wheel, tuple(canonical(need.name) for need in _requirements(wheel)))
        for name, wheel in sorted(wheels.items())
    }
    return packages | {"ipython": Package("ipython", ipython.cut_down(wheels["ipython"]))}


def providers(imports: Iterable[str], declared: Iterable[str] = ()) -> list[str]:
    """Return a requirement for each module whose package is known.

    That is one of Pyodide's, one in KNOWN, or one that the author has *declared*. Other names are
    not looked up on pip's index, where anyone could have registered them.
    """
    distributed = {
        module: name
        for name, entry in official().items()
        for module in entry["imports"]
        if not name.endswith("-tests")
    }
    named: dict[str, str] = {}
    for line in declared:
        with suppress(InvalidRequirement):
            if not Requirement(line).url:
                named.setdefault(canonical(line), line.partition(";")[0].strip())
    given = {"pycore", *pinned()}
    found = {
        distributed.get(module) or KNOWN.get(module) or named.get(canonical(module))
        for module in imports
        if canonical(module) not in given
    }
    return sorted(filter(None, found))


def resolve(
    listed: Iterable[str], mirror: str | None, imported: Iterable[str] = (), *, strict: bool = True
) -> dict[str, Package]:
    """Return the pinned packages and those that a course needs, with all that they depend on.

    One that is only *imported* is left out, with a notice, if it is unavailable. So is any that
    Pyodide's site fails to give, unless *strict*.
    """
    resolver = _Resolver(Distribution(mirror), strict)
    resolver.add([_parsed(text) for text in listed], is_listed=True)
    resolver.add([_parsed(text) for text in imported], is_listed=False)
    packages = resolver.usable()
    for reason in dict.fromkeys(resolver.missing.values()):
        names = sorted(name for name, why in resolver.missing.items() if why == reason)
        say(f"Building without {', '.join(names)}: {reason}.", style="yellow")
    if resolver.missing.keys() & official().keys():
        remedy = f"pass --mirror with a folder or URL that holds their wheels and {LOCK}"
        say(f"To include Pyodide's packages, {remedy}.", style="yellow")
    return packages


def metadata(wheel: Path) -> Message:
    with ZipFile(wheel) as archive:
        names = [name for name in archive.namelist() if re.fullmatch(r"[^/]+-info/METADATA", name)]
        return BytesHeaderParser().parsebytes(archive.read(names[0]) if names else b"")


def unvetted(names: Iterable[str]) -> list[str]:
    """Return the packages that are not Pyodide's, pinned or in KNOWN."""
    return sorted(set(names).difference(official(), pinned(), KNOWN))


def loaded_with(package: Package, modules: Mapping[str, list[str]]) -> list[str]:
    """Return the dependencies that a reader downloads with *package*, given each one's *modules*.

    A package from pip may require tools, such as Sphinx, that it never imports. Those are
    downloaded only if something does import them.
    """
    return [
        need
        for need in package.depends
        if package.name in official()
        or not modules[need]
        or _imports(package, modules[need], indent=r"[ \t]*")
    ]


class _Resolver:
    def __init__(self, distribution: Distribution, strict: bool) -> None:
        self.distribution, self.strict = distribution, strict
        self.found: dict[str, Package] = {}
        self.missing: dict[str, str] = {}
        """Why each package that is left out is unavailable."""
        self._pinned = pinned()
        self._extras: dict[str, set[str]] = {}

    def add(self, requirements: list[Requirement], *, is_listed: bool) -> None:
        """Add packages, and then what they need, so that the author's choice of version wins."""
        pending = list(requirements)
        for requirement in pending:
            name = canonical(requirement.name)
            is_chosen = (
                requirement.specifier and requirement in requirements and name not in official()
            )
            if name in self.missing or (name in self._pinned and not is_chosen):
                continue
            needs = [] if name in self.found else self._fetch(name, requirement, is_listed)
            if package := self.found.get(name):
                if extras := requirement.extras - self._extras.setdefault(name, set()):
                    self._extras[name] |= extras
                    needs += _for_extras(package, extras)
                depends = {*package.depends, *(canonical(need.name) for need in needs)}
                self.found[name] = replace(package, depends=tuple(sorted(depends)))
                pending += needs

    def usable(self) -> dict[str, Package]:
        """Return the packages, less those that import one which is missing."""
        packages = self._pinned | self.found
        while absent := {need for p in packages.values() for need in p.depends} - packages.keys():
            for package in [p for p in packages.values() if absent.intersection(p.depends)]:
                if needed := [need for need in absent if _cannot_do_without(package, need)]:
                    self.missing[package.name] = f"it needs {min(needed)}"
                    del packages[package.name]
                else:
                    depends = tuple(need for need in package.depends if need not in absent)
                    packages[package.name] = replace(package, depends=depends)
        return packages

    def _fetch(self, name: str, requirement: Requirement, is_listed: bool) -> list[Requirement]:
        """Add a package and return its requirements, or note why it is missing."""
        mirror = self.distribution.mirror
        if name not in official():
            try:
                return self._from_pip(
                    name,
                    f"{name} @ {requirement.url}"
                    if requirement.url
                    else f"{name}{requirement.specifier}",
                )
            except BuildError:
                if is_listed:
                    raise
                self.missing[name] = "pip found no wheel that runs in a browser"
                return []

        is_fatal = is_listed and mirror != "none" and bool(mirror or self.strict)
        reason = "as --mirror none asks" if mirror == "none" else f"{mirror} has no {name}"
        if entry := self.distribution.entries.get(name):
            try:
                wheel = self.distribution.wheel(name, is_required=is_fatal)
            except BuildError as error:
                if mirror:
                    raise
                is_fatal = self.strict and not isinstance(error, Unreachable)
                reason = str(error)
            else:
                is_library = entry["install_dir"] == "dynlib"
                self.found[name] = Package(name, wheel, is_shared_library=is_library)
                return [Requirement(need) for need in entry["depends"]]
        entry = official()[name]
        if entry["file_name"].endswith("-none-any.whl") or name in ALSO_PURE:
            with suppress(BuildError):
                return self._from_pip(name, f"{name}=={entry['version']}")
        if is_fatal:
            raise BuildError(
                f"{reason}.\n  Try again, or pass --mirror with a folder or URL that holds the "
                f"wheel of {name} and {LOCK}. To build without it, pass --mirror none."
            )
        self.missing[name] = reason.replace(f"has no {name}", "has no wheel")
        return []

    def _from_pip(self, name: str, requirement: str) -> list[Requirement]:
        problem = (
            f"pip found no wheel of {requirement} that runs in a browser.\n  Check the name in "
            "course.toml. A package must be pure Python or part of Pyodide's distribution."
        )
        arguments: list[str | Path] = ["--no-deps", "--", requirement]
        if name in ALSO_PURE:
            arguments.insert(0, "--platform=win_amd64")
        download = partial(download_wheels, arguments, problem=problem)
        wheel = next(cached_folder("wheels", digest(requirement), download).glob("*.whl"))
        self.found[name] = Package(name, wheel)
        return _requirements(wheel) + [Requirement(need) for need in ALSO_NEEDS.get(name, [])]


def _parsed(text: str) -> Requirement:
    try:
        return Requirement(text)
    except InvalidRequirement:
        remedy = 'Write it as pip takes it: "name", "name==1.2" or "name[extra]".'
        raise BuildError(f"{text!r} in course.toml is not a package.\n  {remedy}") from None


def _requirements(wheel: Path, extra: str = "") -> list[Requirement]:
    needs = map(Requirement, metadata(wheel).get_all("Requires-Dist", []))
    return [
        need
        for need in needs
        if not need.marker or need.marker.evaluate(MARKERS | {"extra": extra})
    ]


def _for_extras(package: Package, extras: set[str]) -> Iterator[Requirement]:
    offered = [canonical(name) for name in metadata(package.wheel).get_all("Provides-Extra", [])]
    always = _requirements(package.wheel)
    for extra in sorted(map(canonical, extras)):
        if extra not in offered:
            raise BuildError(f"{package.name} has no extra {extra}.\n  {suggest(extra, offered)}")
        yield from (need for need in _requirements(package.wheel, extra) if need not in always)


def _cannot_do_without(package: Package, need: str) -> bool:
    """Return whether a module of *package* imports the package *need* unconditionally."""
    modules = official()[need]["imports"] if need in official() else [need.replace("-", "_")]
    if need not in package.depends or not modules:  # A shared library has no modules.
        return need in package.depends
    return _imports(package, modules, indent="")


def _imports(package: Package, modules: list[str], indent: str) -> bool:
    pattern = re.compile(rf"(?mi)^{indent}(import|from) ({'|'.join(modules)})\b".encode())
    with ZipFile(package.wheel) as wheel:
        return any(
            pattern.search(wheel.read(name)) for name in wheel.namelist() if name.endswith(".py")
        )
