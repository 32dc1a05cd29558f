"""What plotting calls return."""

from __future__ import annotations

import sys
from array import array
from collections.abc import Collection, Sequence
from contextlib import suppress
from importlib import import_module
from typing import Any

from pycore.language import N_, gettext
from pycore.plotting.columns import Column, pack, to_ndarray
from pycore.plotting.labels import to_label
from pycore.plotting.styles import to_color

Spec = dict[str, Any]


def missing(owner: str, name: str) -> AttributeError:
    """The error for a part of matplotlib that has no counterpart here."""
    if has_matplotlib():
        message = N_(
            "{name} is not one of the built-in plotting calls: it needs the matplotlib package"
        )
    else:
        message = N_(
            "{name} is not one of the built-in plotting calls: "
            "it needs the matplotlib package, which is not in this site"
        )
    error = AttributeError(gettext(message, name=f"{owner}.{name}"))
    vars(error)["lacks"] = None if has_matplotlib() else "package"
    return error


def has_matplotlib() -> bool:
    """Whether the real matplotlib.pyplot has been imported."""
    return "matplotlib._pylab_helpers" in sys.modules and "matplotlib.pyplot" in sys.modules


class Artist:
    """A part of a figure."""

    def __getattr__(self, name: str) -> Any:
        if not name.startswith("_"):
            # In a site that has matplotlib, this starts the run again with a handover in place.
            with suppress(ImportError):
                import_module("matplotlib.pyplot")
        raise missing(type(self).__name__, name)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"


class Text(Artist):
    """A title or the label of an axis."""


class Legend(Artist):
    """The key to the marks of a panel."""


class UnprintedTuple(tuple[Any, ...]):
    """A result that is there to be unpacked, and is not shown as a cell's last expression."""


class UnprintedDict(dict[str, Any]):
    """The marks of one call, by name. It is not shown as a cell's last expression."""


class Mark(Artist):
    """One thing drawn: its entry in the figure's spec, and its effect on the limits of the axes.

    `bounds` holds (xs, ys) pairs that the limits must include, with None for an axis that is left
    alone. `sticky` holds the xs and the ys past which no margin is added, such as a bar's base.
    `is_container` is true where matplotlib makes a container, which its legend lists last.
    """

    is_container = False

    def __init__(
        self,
        fields: Spec,
        bounds: Sequence[tuple[Column | None, Column | None]] = (),
        sticky: tuple[Collection[float], Collection[float]] = ((), ()),
    ) -> None:
        self.fields = fields
        self.bounds = bounds
        self.sticky = sticky
        self._label = ""

    @property
    def levels(self) -> Any:
        """The heights of contours."""
        return to_ndarray(self.fields.get("levels", ()))

    def set_label(self, label: object) -> None:
        """Name this in the legend, unless the name starts with an underscore."""
        self._label = "" if label is None else str(label)
        self.fields["label"] = "" if self._label.startswith("_") else to_label(label)

    def get_label(self) -> str:
        return self._label

    def set_color(self, color: object) -> None:
        self.fields.pop("colors", None)
        self.fields["color"] = to_color(color)

    def get_color(self) -> str:
        return str(self.fields["color"])

    def spec(self) -> Spec:
        return {k: pack(v) if isinstance(v, array) else v for k, v in self.fields.items()}


def unwrapped(artist: Any) -> Any:
    """What a handover's proxy stands for, or else the artist itself."""
    return vars(artist).get("_target", artist)


def is_artist(value: object) -> bool:
    """Whether value came from a plotting call, and so is not worth printing."""
    if isinstance(value, Artist | UnprintedTuple | UnprintedDict):
        return True
    if not isinstance(value, list | tuple) or not value:
        return False
    # One level of nesting covers [plot(...) for ...] and cannot loop on a list that holds itself.
    groups = (item if isinstance(item, list) and item else [item] for item in value)
    return all(isinstance(part, Artist | UnprintedTuple) for group in groups for part in group)
