"""Sliders and choices. Moving one runs the program again, and the call returns the new position.

Where there is no page to show a control on, the call returns its starting value.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeVar

from pycore.language import N_, gettext

__all__ = ["choice", "slider"]

T = TypeVar("T")
Control = dict[str, Any]
Position = float | list[tuple[float, float]]
"""Where a control stands: a number, or the x and y of each of its points."""

MOST_CONTROLS = 20
MOST_OPTIONS = 200

_panels: list[Callable[[Control], Any]] = [lambda control: control["value"]]


def slider(
    label: str,
    low: float,
    high: float,
    value: float | None = None,
    step: float | None = None,
    *,
    play: bool = False,
) -> float:
    """Put a slider under the cell and return its position.

    The result is an int when *low*, *high*, *value* and *step* all are. The slider starts
    at *value*, or else at *low*. With *play*, a button steps it from end to end.

    >>> slider("flips", 1, 200, value=10)
    10
    """
    if value is None:
        value = low
    numbers = {"low": low, "high": high, "value": value} | ({} if step is None else {"step": step})
    for name, number in numbers.items():
        if not (hasattr(number, "__float__") and math.isfinite(number)):
            message = N_("slider {label!r}: {name} must be a finite number, not {value!r}")
            raise ValueError(gettext(message, label=label, name=name, value=number))
    if not low < high:
        message = N_("slider {label!r}: low ({low}) must be less than high ({high})")
        raise ValueError(gettext(message, label=label, **numbers))
    if not low <= value <= high:
        message = N_("slider {label!r}: value ({value}) must be from {low} to {high}")
        raise ValueError(gettext(message, label=label, **numbers))
    if step is not None and step <= 0:
        message = N_("slider {label!r}: step must be positive, not {step}")
        raise ValueError(gettext(message, label=label, step=step))

    kind = int if all(hasattr(number, "__index__") for number in numbers.values()) else float
    if step is None:  # For floats, a power of ten that gives from 100 to 1,000 positions.
        step = 1 if kind is int else 10.0 ** math.floor(math.log10(high - low) - 2)
    control = {"low": kind(low), "high": kind(high), "step": kind(step), "value": kind(value)}
    return kind(place({"kind": "slider", "label": str(label), "play": bool(play), **control}))


def choice(label: str, options: Iterable[T], value: T | None = None) -> T:
    """Put a set of options under the cell and return the one that is picked.

    >>> choice("today", ["sun", "cloud", "rain"], value="rain")
    'rain'
    """
    options = list(options)
    if not 1 <= len(options) <= MOST_OPTIONS:
        message = N_("choice {label!r}: give 1 to {most} options, not {count}")
        raise ValueError(gettext(message, label=label, most=MOST_OPTIONS, count=len(options)))
    if value is not None and value not in options:
        message = N_("choice {label!r}: value ({value!r}) must be one of {options!r}")
        raise ValueError(gettext(message, label=label, value=value, options=options))
    index = 0 if value is None else options.index(value)
    names = [str(getattr(option, "__name__", option)) for option in options]
    control = {"kind": "choice", "label": str(label), "options": names, "value": index}
    return options[int(place(control))]


def place(control: Control) -> Any:
    """Put a control on the page, if there is one, and return its position."""
    return _panels[-1](control)


@contextmanager
def panel(
    positions: Mapping[str, Position],
    show: Callable[[Control], None],
    starts: Mapping[str, Position],
) -> Iterator[None]:
    """Give controls the reader's *positions*, by label, and pass each to *show* once.

    *starts* has the value that each control started at when the reader moved it. Where the
    program now gives another, that one wins.
    """
    declared: dict[str, Control] = {}

    def declare(control: Control) -> Any:
        label = control["label"]
        start = control["value"]
        position = positions.get(label, start) if starts.get(label, start) == start else start
        position = _allowed(control, position)
        if label not in declared:
            if len(declared) == MOST_CONTROLS:
                message = N_("a cell can have {most} controls; {label!r} is one more")
                raise ValueError(gettext(message, most=MOST_CONTROLS, label=label))
            declared[label] = control
            show(control | {"start": start, "value": position})
        elif declared[label] != control:
            message = N_("two different controls are called {label!r}: rename one of them")
            raise ValueError(gettext(message, label=label))
        return position

    _panels.append(declare)
    try:
        yield
    finally:
        _panels.pop()


def _allowed(control: Control, position: Any) -> Any:
    """Return the nearest position that a control can take. Its code may have changed."""
    start = control["value"]
    if isinstance(position, list) != isinstance(start, list):
        return start
    if control["kind"] == "points":
        if not control["fewest"] <= len(position) <= control["most"]:
            return start
        return [[_clip(x, control["x"]), _clip(y, control["y"])] for x, y in position]
    if control["kind"] == "guess":
        return [[x, _clip(y, control["y"])] for x, y in position if x in control["knots"]]
    low, high = ends(control)
    return min(max(position, low), high)


def _clip(value: float, field: Mapping[str, float]) -> float:
    return min(max(value, field["low"]), field["high"])


def ends(control: Control) -> tuple[float, float]:
    """Return the least and greatest positions of a slider or a choice."""
    if control["kind"] == "choice":
        return 0, len(control["options"]) - 1
    return control["low"], control["high"]
