"""One axis of a panel: its label, scale, categories or dates, and limits."""

from __future__ import annotations

from array import array
from collections.abc import Iterator
from itertools import compress
from math import ceil, floor, inf, isfinite, log10, nan
from typing import Any

from pycore.language import gettext
from pycore.plotting import dates
from pycore.plotting.artists import Artist, Mark, Spec, Text
from pycore.plotting.columns import (
    Column,
    all_finite,
    column,
    extent,
    listed,
    number,
    same_length,
    to_ndarray,
)
from pycore.plotting.labels import to_label
from pycore.plotting.styles import Options, one_of

MARGIN = 0.05
DATE_PADDING = 730  # matplotlib shows this many days on each side of a single date.
MAX_TICKS = 1_000
_HUGE = 8e307  # The distance between two limits must itself be a float.


class Scale:
    """The part of an axis that panels have in common under sharex= or sharey=."""

    def __init__(self, index: int) -> None:
        self.index = index
        self.marks: list[Mark] = []
        self.categories: dict[str, int] = {}
        self.dated = False
        self.log = False
        self.inverted = False
        self.fixed: list[float | None] = [None, None]
        self.frozen: tuple[float, float] | None = None  # Automatic limits, until they are reset.
        self.margin = MARGIN
        self.ticks: list[float] | None = None
        self.names: list[str] | None = None

    def limits(self) -> tuple[float, float]:
        """The limits that were set, and elsewhere those that matplotlib would choose."""
        first, last = (None if v is None or (self.log and v <= 0) else v for v in self.fixed)
        if first is None or last is None:
            low, high = self.frozen or self._automatic()
            automatic = (high, low) if self.inverted else (low, high)
            start = automatic[0] if first is None else first
            end = automatic[1] if last is None else last
            if (start > end) != self.inverted:  # The one fixed limit lies beyond all the data.
                start = end = end if first is None else start
            first, last = start, end
        if first == last:
            first, last = self._widened(first, last)
        return max(-_HUGE, min(first, _HUGE)), max(-_HUGE, min(last, _HUGE))

    def add(self, mark: Mark) -> None:
        """Add a mark. Most marks reset the automatic limits.

        As in matplotlib, an axhline or axvline that is in view moves nothing, and an image fills
        the panel.
        """
        places = [values for pair in mark.bounds if (values := pair[self.index]) is not None]
        if places and mark.fields["kind"] == "segments" and mark.fields["across"]:
            low, high = self.frozen or self._automatic()
            self.frozen = (low, high) if low <= places[0][0] <= high else None
        elif mark.fields["kind"] == "image":
            self.frozen = extent(places[0])
        elif places:
            self.frozen = None
        self.marks.append(mark)

    def widen(self, low: float, high: float) -> None:
        """Bring these places into view, until the limits are next set or chosen."""
        first, last = self.limits()
        ends = min(first, last, low), max(first, last, high)
        self.frozen = ends
        wider = ends if first < last else ends[::-1]
        self.fixed = [v if v is None else end for v, end in zip(self.fixed, wider, strict=True)]

    def is_whole(self) -> bool:
        """Whether the data look like counts, so that a tick at 2.5 would mean nothing."""
        for mark in self.marks:
            # Along a row of bars it is their centres that count, and not their sides.
            along = 1 if mark.fields.get("horizontal") else 0
            centres = mark.fields.get("centres") if along == self.index else None
            for pair in mark.bounds:
                values = centres or pair[self.index] or ()
                if not all(value.is_integer() for value in values[:100]):
                    return False
        return True

    def _columns(self) -> Iterator[Column]:
        for mark in self.marks:
            for pair in mark.bounds:
                own, other = pair[self.index], pair[1 - self.index]
                if own and other and not all_finite(other):
                    yield array("d", compress(own, map(isfinite, other)))
                elif own:
                    yield own

    def _automatic(self) -> tuple[float, float]:
        least = 0 if self.log else -inf
        ends = [v for values in self._columns() for v in extent(values, above=least) or ()]
        if not ends:
            return (1.0, 10.0) if self.log else (0.0, 1.0)
        low, high = self._widened(min(ends), max(ends))
        if self.log:
            factor = 10 ** (self.margin * (log10(high) - log10(low)))
            start, end = low / factor or low, high * factor
        else:
            margin = self.margin * high - self.margin * low
            start, end = low - margin, high + margin
        slack = 0 if self.log else 1e-5 * high - 1e-5 * low
        sticky = [v for mark in self.marks for v in mark.sticky[self.index] if v > least]
        start = max([start, *(v for v in sticky if v <= low + slack)])
        end = min([end, *(v for v in sticky if v >= high - slack)])
        return start, end

    def _widened(self, low: float, high: float) -> tuple[float, float]:
        """Give some width to an interval that has none."""
        size = max(abs(low), abs(high))
        if high - low > size * 1e-14 and (self.log or size > 1e-300):
            return low, high
        if self.dated:
            return low - DATE_PADDING, high + DATE_PADDING
        if self.log:
            below, above = ceil(log10(low)) - 1, floor(log10(high)) + 1
            return 10.0 ** max(below, -323), 10.0 ** min(above, 308)
        pad = MARGIN * size if size > 1e-300 else MARGIN
        return low - pad, high + pad


class Axis(Artist):
    """The x axis (index 0) or the y axis (index 1) of a panel."""

    def __init__(self, index: int) -> None:
        self.name = "xy"[index]
        self.scale = Scale(index)
        self.label = ""
        self.gridded = False
        self.rotation = 0.0

    def place(self, values: Any, name: str) -> Column:
        """Positions along this axis. Strings take 0, 1, 2, ... in the order first met."""
        values = listed(values, name)
        are_strings = len(values) and isinstance(values[0], str)
        if dates.are_dates(values) or (are_strings and self.scale.dated):
            if self.scale.categories:
                raise TypeError(
                    gettext(
                        "{name} holds dates, but this axis already shows strings as categories: "
                        "convert those with datetime.date.fromisoformat()",
                        name=name,
                    )
                )
            self.scale.dated = True
            return dates.to_days(values, name)
        if not are_strings:
            return column(values, name)
        known = self.scale.categories
        for i, value in enumerate(values):
            if not isinstance(value, str) and value is not None:
                raise TypeError(
                    gettext(
                        "{name} mixes strings with other values: {name}[{i}] is {value!r}",
                        name=name,
                        i=i,
                        value=value,
                    )
                )
        places = (nan if v is None else known.setdefault(to_label(v), len(known)) for v in values)
        return array("d", places)

    def place_each(self, **named: Any) -> dict[str, Column]:
        return {name: self.place(values, name) for name, values in named.items()}

    def place_one(self, value: Any, name: str) -> float:
        if isinstance(value, str) or dates.is_date(value):
            value = self.place(value, name)[0]
        return number(value, name)

    def set_label_text(self, label: object, **options: Any) -> Text:
        Options(f"{self.name}label", options).finish("fontsize", "fontweight", "labelpad")
        self.label = to_label(label)
        return Text()

    def set_scale(self, value: str) -> None:
        self.scale.log = one_of(value, f"{self.name}scale", ("linear", "log")) == "log"
        self.scale.frozen = None

    def set_limits(self, first: Any, last: Any, *, fix_both: bool) -> None:
        """Fix the ends that are given, and with fix_both the other too, where it now is."""
        if last is None and hasattr(first, "__len__") and not isinstance(first, str):
            if len(first) != 2:
                raise ValueError(
                    gettext(
                        "{axis}lim takes two limits, not {count}", axis=self.name, count=len(first)
                    )
                )
            first, last = first
        if fix_both and (first is None) != (last is None):
            self.scale.fixed = list(self.scale.limits())
        for end, value in enumerate((first, last)):
            if value is not None:
                self.scale.fixed[end] = self.place_one(value, f"{self.name}lim")

    def invert(self) -> None:
        self.scale.inverted = not self.scale.inverted
        self.scale.fixed.reverse()

    def set_ticks(self, ticks: Any = None, labels: Any = None, **options: Any) -> None:
        """Put the ticks at these places, with these labels."""
        given = Options(f"{self.name}ticks", options)
        rotation = given.take("rotation", self.rotation)
        given.finish("fontsize", "ha")
        self.rotation = to_angle(rotation)
        if ticks is not None:
            places = self.place(ticks, "ticks")
            if len(places) > MAX_TICKS:
                raise ValueError(
                    gettext(
                        "an axis may have {limit:,} ticks, not {count:,}",
                        limit=MAX_TICKS,
                        count=len(places),
                    )
                )
            self.scale.ticks, self.scale.names = [number(v, "ticks") for v in places], None
            if ends := extent(places, above=0 if self.scale.log else -inf):
                self.scale.widen(*ends)
        if labels is not None:
            names = [to_label(label) for label in labels]
            places_now = self._ticks()[0]
            if places_now is None and names:
                raise ValueError(
                    gettext(
                        "say where the labels go, as in {axis}ticks(places, labels)", axis=self.name
                    )
                )
            self.scale.ticks = places_now or []
            if names:
                same_length({"ticks": self.scale.ticks, "labels": names})
            self.scale.names = names or [""] * len(self.scale.ticks)

    def get_ticklocs(self) -> Any:
        """The places of ticks that were set. The page chooses any others, to fit its width."""
        if (ticks := self._ticks()[0]) is None:
            raise AttributeError(
                gettext(
                    "Axes.get_{axis}ticks needs the matplotlib package to read automatic ticks",
                    axis=self.name,
                )
            )
        return to_ndarray(ticks)

    def set_ticklabels(self, labels: Any, **options: Any) -> None:
        self.set_ticks(None, labels, **options)

    def _ticks(self) -> tuple[list[float] | None, list[str] | None]:
        scale = self.scale
        if not scale.categories or scale.names is not None:
            return scale.ticks, scale.names
        names = {float(i): name for name, i in scale.categories.items()}
        ticks = list(names) if scale.ticks is None else scale.ticks
        return ticks, [names.get(tick, "") for tick in ticks]

    def spec(self) -> Spec:
        (ticks, names), limits = self._ticks(), self.scale.limits()
        is_calendar = self.scale.dated and max(limits) > dates.FIRST and min(limits) < dates.LAST
        return {
            **({"dates": True} if is_calendar else {}),
            "label": self.label,
            "log": self.scale.log,
            "limits": list(limits),
            "whole": self.scale.is_whole(),
            "ticks": ticks,
            "names": names,
            "rotation": self.rotation,
            "grid": self.gridded,
        }


def to_angle(rotation: Any) -> float:
    """Degrees anticlockwise."""
    return number({"vertical": 90, "horizontal": 0}.get(rotation, rotation), "rotation")
