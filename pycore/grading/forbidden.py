"""Notice when a function calls a library that its exercise forbids.

The calls are watched as they happen, so it makes no difference how the library was imported or
what it was renamed to, and a comparison with the library outside the function is left alone.
"""

import gc
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from types import CodeType, FrameType
from typing import Any

from pycore.grading.call_removal import Position

STATISTICS_LIBRARIES = (
    "pycore.stats",
    "scipy.stats",
    "scipy.optimize",
    "scipy.cluster",
    "sklearn",
    "statsmodels",
)

# What allow=["distributions"] lets through, for a distribution of one variable.
DISTRIBUTIONS = {
    *("pdf", "logpdf", "pmf", "logpmf", "cdf", "logcdf", "sf", "logsf", "ppf", "isf"),
    *("rvs", "mean", "median", "var", "std", "interval", "support"),
}
MULTIVARIATE = ("multivariate", "multinomial", "dirichlet")


def _parts(name: str) -> list[str]:
    return [part.strip("_") for part in name.split(".")]


def _matches(pattern: str, name: str) -> bool:
    """Say whether `numpy._core.fromnumeric.var`, say, is what `numpy.var` means."""
    wanted, parts = _parts(pattern), _parts(name)
    if pattern == "distributions":
        is_multivariate = any(word in name.lower() for word in MULTIVARIATE)
        return "stats" in parts and not is_multivariate and parts[-1] in DISTRIBUTIONS
    if len(wanted) == 1:
        return wanted[0] in (parts[0], parts[-1])
    rest = iter(parts[1:])
    return wanted[0] == parts[0] and all(part in rest for part in wanted[1:])


class Ban:
    """The library calls that would do an exercise for the reader."""

    def __init__(self, *names: str, allow: Iterable[str] = ()) -> None:
        if isinstance(allow, str) or not all(isinstance(name, str) for name in names):
            raise TypeError('name functions as in by_hand("numpy.var", allow=["pdf"])')
        self.names, self.allowed = names, tuple(allow)

    def broken_by(self, *called: str) -> str | None:
        """Return the banned name that covers one call, given each function that it enters.

        A call enters several if a decorator has helpers. It is allowed if any of them is.
        """
        if any(_matches(pattern, name) for pattern in self.allowed for name in called):
            return None
        return next((ban for ban in self.names for name in called if _matches(ban, name)), None)


def _caller_in(frame: FrameType, filename: str) -> FrameType | None:
    """Return the frame in `filename` that asked for this function, perhaps through a decorator.

    A lookup through `__getattr__`, or a constructor, does not count as a use of the library.
    """
    finder = getattr(frame.f_globals.get("__getattr__"), "__code__", None)  # It may be renamed.
    if frame.f_code.co_name.endswith("__") or frame.f_code is finder or _is_wrapper(frame):
        return None
    caller = frame.f_back
    while caller and _is_wrapper(caller) and _package(caller) == _package(frame):
        caller = caller.f_back
    return caller if caller and caller.f_code.co_filename == filename else None


def _is_wrapper(frame: FrameType) -> bool:
    return "<locals>" in frame.f_code.co_qualname


def _package(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__")).partition(".")[0]


def calls_during(action: Callable[[], object], filename: str) -> list[tuple[set[str], Position]]:
    """Return each call that the code in `filename` makes of a library: its functions and place."""
    own: dict[CodeType, dict[str, Any]] = {}
    calls: defaultdict[tuple[CodeType, int], set[str]] = defaultdict(set)

    def watch(frame: FrameType, event: str, function: Any) -> None:
        code = frame.f_code
        if event == "call" and code.co_filename == filename:
            own[code] = frame.f_globals
        elif event == "call" and (caller := _caller_in(frame, filename)):
            name = f"{frame.f_globals.get('__name__')}.{code.co_qualname}"
            calls[caller.f_code, caller.f_lasti].add(name)
        elif event == "c_call" and code.co_filename == filename:
            module = function.__module__ or type(function.__self__).__module__
            calls[code, frame.f_lasti].add(f"{module}.{function.__name__}")

    previous, was_collecting = sys.getprofile(), gc.isenabled()
    gc.disable()  # Collecting a suspended generator resumes it, which would look like a call.
    sys.setprofile(watch)
    try:
        action()
    finally:
        sys.setprofile(previous)
        if was_collecting:
            gc.enable()
    for name, code, offset in _samplers(own):
        calls[code, offset].add(name)
    return [(names, _position(*place)) for place, names in calls.items()]


def _position(code: CodeType, offset: int) -> Position:
    line, _, column, _ = next(islice(code.co_positions(), offset // 2, None))
    return line or 0, column or 0


def _samplers(own: dict[CodeType, dict[str, Any]]) -> Iterator[tuple[str, CodeType, int]]:
    """Yield NumPy's samplers that some code names: Cython hides their calls from a profiler."""
    module = sys.modules.get("numpy.random")
    if module is None:
        return
    import dis

    defined = {code.co_name for code in own}
    for code, scope in own.items():
        for instruction in dis.get_instructions(code):
            if instruction.opcode in dis.hasname:
                name = getattr(scope.get(instruction.argval), "__name__", instruction.argval)
                if name not in defined and hasattr(module.Generator, name):
                    yield f"numpy.random.{name}", code, instruction.offset
