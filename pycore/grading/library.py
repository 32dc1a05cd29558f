"""Notice when a function hands its work to a library.

The calls are watched as they happen, so it makes no difference how the library was imported or
what it was renamed to, and a comparison with the library outside the function is left alone.
"""

import sys
from collections.abc import Callable, Iterable
from types import CodeType, FrameType
from typing import Any

ALWAYS = (
    "pycore.stats",
    "scipy.stats",
    "scipy.optimize",
    "scipy.cluster",
    "sklearn",
    "statsmodels",
)


def _parts(name: str) -> list[str]:
    return [part.strip("_") for part in name.split(".")]


def _matches(pattern: str, name: str) -> bool:
    """Say whether `numpy._core.fromnumeric.var`, say, is what `numpy.var` means."""
    wanted, parts = _parts(pattern), _parts(name)
    if len(wanted) == 1:
        return wanted[0] in (parts[0], parts[-1])
    rest = iter(parts[1:])
    return wanted[0] == parts[0] and all(part in rest for part in wanted[1:])


class Ban:
    """The library calls that would do an exercise for the reader."""

    def __init__(self, *names: str, allow: Iterable[str] = ()) -> None:
        if isinstance(allow, str) or not all(isinstance(name, str) for name in names):
            raise TypeError('name functions as in by_hand("numpy.var", allow=["pdf"])')
        self.names, self.allowed = (*names, *ALWAYS), tuple(allow)

    def broken_by(self, action: Callable[[], object], filename: str) -> str | None:
        """Do something, and return the first banned name that the code in `filename` called."""
        for called in _calls_during(action, filename):
            if not any(_matches(pattern, called) for pattern in self.allowed):
                for pattern in self.names:
                    if _matches(pattern, called):
                        return pattern
        return None


def _is_called_from(frame: FrameType, filename: str) -> bool:
    """Say whether the code in `filename` asked for this function, perhaps through a decorator.

    Finding a function, as `__getattr__` does, or making an object is not yet using it.
    """
    finder = getattr(frame.f_globals.get("__getattr__"), "__code__", None)  # Under any name.
    if frame.f_code.co_name.endswith("__") or frame.f_code is finder or _is_wrapper(frame):
        return False
    caller = frame.f_back
    while caller and _is_wrapper(caller) and _package(caller) == _package(frame):
        caller = caller.f_back
    return caller is not None and caller.f_code.co_filename == filename


def _is_wrapper(frame: FrameType) -> bool:
    return "<locals>" in frame.f_code.co_qualname


def _package(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__")).partition(".")[0]


def _calls_during(action: Callable[[], object], filename: str) -> list[str]:
    """Return the full names of the library functions that the code in `filename` calls itself."""
    entered: dict[CodeType, dict[str, Any]] = {}
    built_in: dict[str, None] = {}

    def watch(frame: FrameType, event: str, function: Any) -> None:
        if event == "call":
            if frame.f_code.co_filename == filename or _is_called_from(frame, filename):
                entered[frame.f_code] = frame.f_globals
        elif event == "c_call" and frame.f_code.co_filename == filename:
            module = function.__module__ or type(function.__self__).__module__
            built_in[f"{module}.{function.__name__}"] = None

    previous = sys.getprofile()
    sys.setprofile(watch)
    try:
        action()
    finally:
        sys.setprofile(previous)
    own = {code: scope for code, scope in entered.items() if code.co_filename == filename}
    python = [
        f"{scope.get('__name__')}.{code.co_qualname}"
        for code, scope in entered.items()
        if code not in own
    ]
    return [*python, *built_in, *_samplers(own)]


def _samplers(own: dict[CodeType, dict[str, Any]]) -> list[str]:
    """Return NumPy's samplers that some code names: Cython hides their calls from a profiler."""
    module = sys.modules.get("numpy.random")
    if module is None:
        return []
    names = {
        getattr(scope.get(name), "__name__", name)
        for code, scope in own.items()
        for name in code.co_names
    }
    names -= {code.co_name for code in own}
    return [f"numpy.random.{name}" for name in sorted(names) if hasattr(module.Generator, name)]
