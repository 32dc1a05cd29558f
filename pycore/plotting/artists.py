"""What plotting calls return."""

from __future__ import annotations

from array import array
from collections.abc import Collection, Sequence
from typing import Any

from pycore.plotting.columns import Column, pack
from pycore.plotting.labels import plain
from pycore.plotting.styles import to_color

Spec = dict[str, Any]


def missing(owner: str, name: str) -> AttributeError:
    """The error for a part of matplotlib that has no counterpart here."""
    return AttributeError(
        f"{owner}.{name} is not one of the built-in plotting calls: "
        "it needs the matplotlib package, which is not in this site"
    )


class Artist:
    """A part of a figure."""

    def __getattr__(self, name: str) -> Any:
        raise missing(type(self).__name__, name)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"


class Quiet(tuple[Any, ...]):
    """A result that is there to be unpacked, and is not shown as a cell's last expression."""


class Mark(Artist):
    """One thing drawn: its entry in the figure's spec, and the room that it needs on the axes.

    `covers` holds (xs, ys) pairs that the limits must take in; None stands for no claim on
    that axis. `sticky` holds the xs and the ys past which no margin is added, such as a bar's foot.
    """

    def __init__(
        self,
        fields: Spec,
        covers: Sequence[tuple[Column | None, Column | None]] = (),
        sticky: tuple[Collection[float], Collection[float]] = ((), ()),
    ) -> None:
        self.fields = fields
        self.covers = covers
        self.sticky = sticky

    @property
    def levels(self) -> list[float]:
        """The heights of contours."""
        return list(self.fields.get("levels", ()))

    def set_label(self, label: object) -> None:
        """Name this in the legend, unless the name starts with an underscore."""
        hidden = label is None or str(label).startswith("_")
        self.fields["label"] = "" if hidden else plain(label)

    def get_label(self) -> str:
        return str(self.fields["label"])

    def set_color(self, color: object) -> None:
        self.fields["color"] = to_color(color)

    def get_color(self) -> str:
        return str(self.fields["color"])

    def spec(self) -> Spec:
        return {k: pack(v) if isinstance(v, array) else v for k, v in self.fields.items()}


def is_artist(value: object) -> bool:
    """Whether value came from a plotting call, and so is not worth printing."""
    if isinstance(value, Artist | Quiet):
        return True
    if not isinstance(value, list | tuple) or not value:
        return False
    # One level of nesting covers [plot(...) for ...] and cannot loop on a list that holds itself.
    groups = (item if isinstance(item, list) and item else [item] for item in value)
    return all(isinstance(part, Artist | Quiet) for group in groups for part in group)
