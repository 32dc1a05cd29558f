"""Box plots.

As in matplotlib, a box is several lines. Its outline carries the numbers, in the field "box",
for the description, the readings and the CSV file. The other lines have the field "boxPart".
"""

from __future__ import annotations

from array import array
from collections.abc import Iterable
from typing import Any

from pycore.language import gettext
from pycore.plotting.artists import Mark, Spec, UnprintedDict
from pycore.plotting.axis import Axis
from pycore.plotting.columns import (
    Column,
    column,
    is_scalar,
    listed,
    one_for_each,
    ordered,
    samples_of,
)
from pycore.plotting.labels import to_label
from pycore.plotting.panel import Panel
from pycore.plotting.quartiles import BoxStatistics, box_statistics
from pycore.plotting.series import add_line
from pycore.plotting.shapes import bar_style, between
from pycore.plotting.styles import Options, to_color

MAX_BOXES = 1_000
# For each part: its name among the options, and its format unless they say otherwise.
_PARTS = {
    "whiskers": ("whiskerprops", "k-"),
    "caps": ("capprops", "k-"),
    "boxes": ("boxprops", "k-"),
    "medians": ("medianprops", "C1-"),
    "fliers": ("flierprops", "ko"),
    "means": ("meanprops", "C2^"),
}


class FilledBox(Mark):
    """A box that has a colour inside it."""

    set_facecolor = Mark.set_color

    def set_edgecolor(self, color: object) -> None:
        self.fields["edge"] = to_color(color)

    def set_alpha(self, alpha: float) -> None:
        self.fields["alpha"] = min(Options("set_alpha", {"alpha": alpha}).size("alpha", 1), 1)


def boxplot(
    ax: Panel, /, x: Any, notch: bool = False, sym: str | None = None, **options: Any
) -> UnprintedDict:
    """Draw the median, quartiles, whiskers and outliers of a sample, or of each in a list."""
    given = Options("boxplot", options)
    horizontal = given.choice("orientation", "vertical", "horizontal") == "horizontal"
    horizontal = horizontal or not given.take("vert", True)
    base, other = (ax.yaxis, ax.xaxis) if horizontal else (ax.xaxis, ax.yaxis)
    samples = samples_of(x, "x")
    if len(samples) > MAX_BOXES:
        raise ValueError(
            gettext(
                "x holds {count:,} samples, and a box plot may have {limit:,}: "
                "give a list for each box, and not for each row",
                count=len(samples),
                limit=MAX_BOXES,
            )
        )
    whis = given.take("whis", 1.5)
    boxes = [box_statistics(ordered(_values(other, sample)), whis) for sample in samples]
    places = column(given.take("positions", range(1, len(samples) + 1)), "positions")
    one_for_each(samples, places, "positions")
    usual = min(max(0.15 * (max(places) - min(places)), 0.15), 0.5)
    widths = _for_each(places, given.take("widths", usual), "widths")
    caps = _for_each(places, given.take("capwidths", [w / 2 for w in widths]), "capwidths")
    names = given.take("tick_labels", given.take("labels"))
    names = [f"{place:g}" for place in places] if names is None else listed(names, "tick_labels")
    one_for_each(samples, names, "tick_labels")
    labels = given.take("label")
    labels = [labels, *[None] * (len(samples) - 1)] if is_scalar(labels) else list(labels)
    one_for_each(samples, labels, "label")
    has_ticks = given.take("manage_ticks", True)
    texts = {name: given.take(name) for name in ("xlabel", "ylabel", "title")}
    drawer = _BoxDrawer(ax, given, horizontal, bool(notch), sym)
    given.finish()
    for box, at, width, cap, label in zip(boxes, places, widths, caps, labels, strict=True):
        drawer.draw(box, at, width / 2, cap / 2, label, has_ticks)
    if has_ticks:
        _add_ticks(base, places, names)
    ax.set(**{name: text for name, text in texts.items() if text is not None})
    return drawer.parts


def _values(axis: Axis, sample: Any) -> Column:
    values = listed(sample, "x")
    if len(values) and isinstance(values[0], str):
        raise TypeError(
            gettext(
                "x must hold numbers, not {value!r:.60}: give names as tick_labels=",
                value=values[0],
            )
        )
    return axis.place(values, "x")


def _for_each(places: Column, values: Any, name: str) -> Column:
    sizes = column(values, name) * (len(places) if is_scalar(values) else 1)
    one_for_each(places, sizes, name)
    return sizes


def _add_ticks(axis: Axis, places: Column, names: Iterable[Any]) -> None:
    """Name the boxes, and keep the names of any that are there already."""
    scale = axis.scale
    ticks, labels = (scale.ticks, scale.names) if scale.ticks and scale.names else ([], [])
    scale.ticks, scale.names = [*ticks, *places], [*labels, *map(to_label, names)]


class _BoxDrawer:
    """The style of one call's boxes, and the parts drawn so far."""

    def __init__(
        self, ax: Panel, options: Options, horizontal: bool, notched: bool, sym: str | None
    ) -> None:
        self.ax, self.horizontal, self.notched = ax, horizontal, notched
        self.parts = UnprintedDict({name: [] for name in _PARTS})
        self.filled, self.mean_line = options.take("patch_artist"), options.take("meanline")
        if notched and self.filled:
            raise ValueError(
                gettext("a box cannot be both notched and filled here: leave out one of them")
            )
        self.shown = {name: options.take(f"show{name}", True) for name in ("box", "caps", "fliers")}
        self.shown.update(means=options.take("showmeans"))
        self.shown["fliers"] = self.shown["fliers"] and sym != ""
        self.formats = {name: fmt for name, (_, fmt) in _PARTS.items()}
        if self.mean_line:
            self.formats["means"] = "C2--"
        self.styles = {name: dict(options.take(key, {})) for name, (key, _) in _PARTS.items()}
        self.common = {"alpha": options.take("alpha"), "zorder": options.size("zorder", 2)}
        if sym:
            self.formats["fliers"] = sym

    def draw(
        self, s: BoxStatistics, at: float, half: float, cap: float, label: Any, has_room: bool
    ) -> None:
        """Draw one box, which reaches `half` to each side of `at`."""
        box = self._box(s, at, half)
        box.fields["box"] = self._numbers(s, at)
        for quartile, end in (s.q1, s.low), (s.q3, s.high):
            self._line("whiskers", [at, at], [quartile, end])
            if self.shown["caps"]:
                self._line("caps", [at - cap, at + cap], [end, end])
        waist = half / 2 if self.notched else half
        median = self._line("medians", [at - waist, at + waist], [s.median] * 2)
        if self.shown["means"]:
            across = [at - half, at + half] if self.mean_line else [at]
            self._line("means", across, [s.mean] * len(across))
        if self.shown["fliers"]:
            fliers = self._line("fliers", [at] * len(s.outliers), s.outliers)
            fliers.fields.update(boxPart="outliers", face=fliers.fields["face"] or "none")
        (box if self.filled else median).set_label(label)
        if has_room:  # Half a unit on each side, with no margin beyond it.
            room = array("d", [at - 0.5, at + 0.5])
            median.bounds = [*median.bounds, (None, room) if self.horizontal else (room, None)]
            median.sticky = ((), room) if self.horizontal else (room, ())

    def _numbers(self, s: BoxStatistics, at: float) -> Spec:
        statistics = {
            "high": s.high,
            "q3": s.q3,
            "median": s.median,
            "q1": s.q1,
            "low": s.low,
            **({"mean": s.mean} if self.shown["means"] else {}),
        }
        outliers = [len(s.outliers), s.outliers[0], s.outliers[-1]] if s.outliers else None
        return {
            "at": at,
            "horizontal": self.horizontal,
            "n": s.n,
            "statistics": statistics if s.n else {},
            "outliers": outliers if self.shown["fliers"] else None,
        }

    def _box(self, s: BoxStatistics, at: float, half: float) -> Mark:
        if self.filled and self.shown["box"]:
            return self._filled_box(s, at, half)
        side = [(half, s.q1), (half, s.q3)]
        if self.notched:
            side[1:1] = (half, s.median - s.notch), (half / 2, s.median), (half, s.median + s.notch)
        corners = [(-half, s.q1), *side, *((-reach, value) for reach, value in reversed(side))]
        box = self._line("boxes", [at + reach for reach, _ in corners], [v for _, v in corners])
        del box.fields["boxPart"]
        if not self.shown["box"]:  # It is not drawn, but still carries the numbers.
            box.fields["dash"] = None
            self.parts["boxes"].pop()
        return box

    def _filled_box(self, s: BoxStatistics, at: float, half: float) -> Mark:
        options = Options("boxprops", {**self.common, **self.styles["boxes"]})
        style = bar_style(options, "C0")
        style["edge"] = options.color("color", style["edge"] or "black")
        first, second = self._xy([at - half], [s.q1]), self._xy([at + half], [s.q3])
        mark = between("bars", *first, *second, horizontal=self.horizontal, **style)
        box = self.ax.add(FilledBox({**mark.fields, "nameable": False}, mark.bounds), options, 2)
        self.parts["boxes"].append(box)
        return box

    def _line(self, part: str, along: Iterable[float], values: Iterable[float]) -> Mark:
        style = {**self.common, **self.styles[part]}
        if not style.keys() & {"linewidth", "lw"}:
            style["linewidth"] = 1.5 if part == "medians" else 1
        options = Options(_PARTS[part][0], style)
        mark = add_line(self.ax, *self._xy(along, values), self.formats[part], options)
        mark.fields.update(boxPart="line", nameable=False)
        self.parts[part].append(mark)
        return mark

    def _xy(self, along: Iterable[float], values: Iterable[float]) -> tuple[Column, Column]:
        first, second = array("d", along), array("d", values)
        return (second, first) if self.horizontal else (first, second)
