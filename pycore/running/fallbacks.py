"""In a site without matplotlib or SciPy, answer their imports with pycore's own versions."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import wraps
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from pycore.language import N_, gettext
from pycore.plotting import pyplot
from pycore.plotting.current import recorder
from pycore.running.patching import replaced

NOTES = {
    "matplotlib": N_("This site has no matplotlib, so pycore's own plotting drew this."),
    "scipy": N_("This site has no SciPy, so pycore's own distributions stood in for it."),
}
MODULES = {"matplotlib", "matplotlib.pyplot", "scipy", "scipy.stats"}


class FallbackFinder:
    """The last finder on sys.meta_path, so it is asked only for modules that are not installed."""

    def __init__(self) -> None:
        self._unreported: list[str] = []

    @contextmanager
    def installed(self) -> Iterator[None]:
        sys.meta_path.append(self)
        try:
            yield
        finally:
            sys.meta_path.remove(self)

    def new_notes(self, has_drawn: bool) -> list[str]:
        """Return a note for each fallback that has come into use since the last call."""
        due = [package for package in self._unreported if package != "matplotlib" or has_drawn]
        self._unreported = [package for package in self._unreported if package not in due]
        return [gettext(NOTES[package]) for package in due]

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if path:  # A real package lacks this module.
            return None
        if name in MODULES:
            return ModuleSpec(name, self, is_package=name in NOTES)  # type: ignore[arg-type]
        if name.partition(".")[0] in NOTES:
            raise _missing(name)
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        name = module.__name__
        members: dict[str, Any] = {}
        if name not in NOTES:
            self._unreported.append(name.partition(".")[0])
        if name == "matplotlib.pyplot":
            members = {member: _strict(getattr(pyplot, member)) for member in pyplot.__all__}
        elif name == "scipy.stats":
            from pycore.stats.distributions import like_scipy

            members = {member: getattr(like_scipy, member) for member in like_scipy.__all__}
        vars(module).update(members, __all__=list(members), __getattr__=_getattr_for(name))


def _strict(function: Callable[..., Any]) -> Callable[..., Any]:
    """The same plotting call, but any figure that it opens keeps to matplotlib's rules."""

    @wraps(function)
    def strict(*args: Any, **options: Any) -> Any:
        with replaced(recorder(), "strict", True):
            return function(*args, **options)

    return strict


def _getattr_for(module: str) -> Callable[[str], Any]:
    def look_up(member: str) -> Any:
        name = f"{module}.{member}"
        if member.startswith("_"):
            raise AttributeError(name)
        if name in MODULES:
            return __import__(name, fromlist=["_"])
        raise _missing(name)

    return look_up


def _missing(name: str) -> ImportError:
    message = N_("{name} needs the {package} package, which is not in this site")
    error = ImportError(gettext(message, name=name, package=name.partition(".")[0]))
    vars(error)["lacks"] = "package"
    return error
