"""One panel of a figure, apart from the calls that draw on it."""

from __future__ import annotations

from array import array
from math import log10
from typing import Any

from pycore.language import gettext
from pycore.plotting.artists import Artist, Legend, Mark, Spec, Text, UnprintedTuple
from pycore.plotting.axis import Axis
from pycore.plotting.columns import number
from pycore.plotting.labels import to_label
from pycore.plotting.styles import Options, one_of
from pycore.plotting.summary import describe

MAX_MARKS = 10_000
MAX_NUMBERS = 12_000_000
_SETTINGS = (
    "title xlabel ylabel xlim ylim xscale yscale xticks yticks xticklabels yticklabels aspect"
)


class Spine(Artist):
    """The top or the right edge of a panel, which is never drawn."""

    def set_visible(self, visible: bool) -> None:
        if visible:
            raise ValueError(gettext("panels have no top or right edge here"))


class Spines(Artist):
    def __getitem__(self, sides: str | list[str]) -> Spine:
        for side in [sides] if isinstance(sides, str) else sides:
            one_of(side, gettext("a spine that can be hidden"), ("top", "right"))
        return Spine()


class Transform(Artist):
    """A system of coordinates: that of the data, or fractions of the panel."""


class Ticks(Artist):
    """What xticks() returns: (places, labels), of which the places can be read."""

    def __init__(self, axis: Axis) -> None:
        self._axis = axis

    def __getitem__(self, index: int) -> Any:
        return Text() if range(2)[index] else self._axis.get_ticklocs()


class Quota:
    """How much the panels of one figure have drawn, between them."""

    def __init__(self) -> None:
        self._marks = self._numbers = 0

    def count(self, numbers: int) -> None:
        """Count one more mark, of so many numbers, or refuse it if the figure is full."""
        if self._marks >= MAX_MARKS:
            raise ValueError(
                gettext(
                    "a figure holds at most {limit:,} drawing calls: "
                    "collect the values in lists, and draw those with one call",
                    limit=MAX_MARKS,
                )
            )
        if self._numbers + numbers > MAX_NUMBERS:
            raise ValueError(
                gettext(
                    "a figure holds at most {limit:,} numbers: plot a sample", limit=MAX_NUMBERS
                )
            )
        self._marks += 1
        self._numbers += numbers


class Panel(Artist):
    """Two axes, a title, a legend and the marks drawn so far."""

    def __init__(self, quota: Quota, strict: bool) -> None:
        self._quota, self.strict = quota, strict
        self.xaxis, self.yaxis = Axis(0), Axis(1)
        self.transData, self.transAxes, self.spines = Transform(), Transform(), Spines()
        self.marks: list[Mark] = []
        self.colorbar_spec: Spec | None = None
        self._title = self._legend_title = ""
        self._legend: list[tuple[Mark, str]] = []  # What legend() has listed.
        self._listed = 0  # How many of the marks it has seen.
        self._aspect: float | None = None
        self._framed = True
        self._colors_used = {"lines": 0, "areas": 0}

    def next_color(self, cycle: str) -> str:
        """The next colour for "lines" or for "areas", which take turns separately."""
        self._colors_used[cycle] += 1
        return f"C{(self._colors_used[cycle] - 1) % 10}"

    def add(self, mark: Mark, options: Options, zorder: float) -> Mark:
        """Draw a mark, with the options that every drawing call takes."""
        alpha = options.size("alpha", 1)
        if alpha > 1:
            raise ValueError(gettext("alpha must be between 0 and 1, not {alpha:g}", alpha=alpha))
        mark.fields.update(alpha=alpha, zorder=number(options.take("zorder", zorder), "zorder"))
        mark.set_label(options.take("label"))
        texts = {name: options.take(name) for name in ("xlabel", "ylabel", "title")}
        options.finish()
        self._quota.count(sum(len(v) for v in mark.fields.values() if isinstance(v, array)))
        self.set(**{name: text for name, text in texts.items() if text is not None})
        self.marks.append(mark)
        self.xaxis.scale.add(mark)
        self.yaxis.scale.add(mark)
        return mark

    def set(self, **settings: Any) -> None:
        """Several settings at once, as in ax.set(xlabel="n", ylim=(0, 1))."""
        for name, value in settings.items():
            getattr(self, "set_" + one_of(name, gettext("a setting"), _SETTINGS.split()))(value)

    def set_title(self, /, label: object, **options: Any) -> Text:
        """Put a title above the panel."""
        Options("title", options).finish("fontsize", "fontweight", "loc", "pad")
        self._title = to_label(label)
        return Text()

    def set_xlabel(self, /, xlabel: object, **options: Any) -> Text:
        """Name the x axis."""
        return self.xaxis.set_label_text(xlabel, **options)

    def set_ylabel(self, /, ylabel: object, **options: Any) -> Text:
        """Name the y axis."""
        return self.yaxis.set_label_text(ylabel, **options)

    def set_xlim(self, left: Any = None, right: Any = None) -> tuple[float, float]:
        """Fix the ends of the x axis, and return them."""
        return self._set_limits(self.xaxis, left, right)

    def set_ylim(self, bottom: Any = None, top: Any = None) -> tuple[float, float]:
        """Fix the ends of the y axis, and return them."""
        return self._set_limits(self.yaxis, bottom, top)

    def _set_limits(self, axis: Axis, first: Any, last: Any) -> tuple[float, float]:
        axis.set_limits(first, last, fix_both=self.strict)
        limits = axis.scale.limits()
        return limits if first is None and last is None else UnprintedTuple(limits)

    def get_xlim(self) -> tuple[float, float]:
        return self.xaxis.scale.limits()

    def get_ylim(self) -> tuple[float, float]:
        return self.yaxis.scale.limits()

    def set_xscale(self, value: str) -> None:
        """Make the x axis "linear" or "log"."""
        self.xaxis.set_scale(value)

    def set_yscale(self, value: str) -> None:
        """Make the y axis "linear" or "log"."""
        self.yaxis.set_scale(value)

    def set_xticks(self, /, ticks: Any = None, labels: Any = None, **options: Any) -> Ticks:
        """Put the ticks of the x axis at these places, with these labels."""
        self.xaxis.set_ticks(ticks, labels, **options)
        return Ticks(self.xaxis)

    def set_yticks(self, /, ticks: Any = None, labels: Any = None, **options: Any) -> Ticks:
        """Put the ticks of the y axis at these places, with these labels."""
        self.yaxis.set_ticks(ticks, labels, **options)
        return Ticks(self.yaxis)

    def set_xticklabels(self, labels: Any, **options: Any) -> None:
        self.xaxis.set_ticklabels(labels, **options)

    def set_yticklabels(self, labels: Any, **options: Any) -> None:
        self.yaxis.set_ticklabels(labels, **options)

    def invert_xaxis(self) -> None:
        self.xaxis.invert()

    def invert_yaxis(self) -> None:
        self.yaxis.invert()

    def _chosen(self, axis: str) -> list[Axis]:
        one_of(axis, "axis", ("both", "x", "y"))
        return [each for each in (self.xaxis, self.yaxis) if axis in ("both", each.name)]

    def tick_params(self, /, axis: str = "both", **options: Any) -> None:
        """Turn the labels of the ticks."""
        given = Options("tick_params", options)
        rotation = given.take("labelrotation", given.take("rotation"))
        given.finish("labelsize")
        for each in self._chosen(axis):
            each.set_ticks(rotation=rotation)

    def grid(
        self, /, visible: Any = None, which: str = "major", axis: str = "both", **options: Any
    ) -> None:
        """Draw faint lines at the ticks; with no arguments, switch them on or off."""
        one_of(which, "which", ("major", "both"))
        Options("grid", options).finish("alpha", "color", "linestyle", "linewidth")
        for each in self._chosen(axis):
            toggled = bool(options) or not each.gridded
            each.gridded = toggled if visible is None else bool(visible)

    def margins(self, *both: float, x: float | None = None, y: float | None = None) -> None:
        """Leave this fraction of the data's range free at each end."""
        if both:
            x, y = both[0], both[-1]
        for axis, margin in ((self.xaxis, x), (self.yaxis, y)):
            if margin is not None:
                if not 0 <= number(margin, "margins") <= 0.5:
                    raise ValueError(
                        gettext("a margin must be between 0 and 0.5, not {margin}", margin=margin)
                    )
                axis.scale.margin, axis.scale.frozen = float(margin), None

    def set_aspect(self, aspect: str | float, adjustable: str = "box") -> None:
        """Make a unit of y this many times as long as a unit of x."""
        one_of(adjustable, "adjustable", ("box", "datalim"))
        if isinstance(aspect, str):
            self._aspect = 1 if one_of(aspect, "aspect", ("equal", "auto")) == "equal" else None
        elif number(aspect, "aspect") > 0:
            self._aspect = float(aspect)
        else:
            raise ValueError(gettext("aspect must be positive, not {aspect}", aspect=aspect))

    def set_axis_off(self) -> None:
        self._framed = False

    def axis(self, setting: Any = None) -> tuple[float, ...]:
        """Take "equal", "off", "on" or [xmin, xmax, ymin, ymax], and return the limits."""
        if isinstance(setting, bool):
            self._framed = setting
        elif isinstance(setting, str):
            one_of(setting, "axis()", ("equal", "scaled", "auto", "off", "on"))
            if setting in ("on", "off"):
                self._framed = setting == "on"
            else:
                self.set_aspect("auto" if setting == "auto" else "equal")
        elif setting is not None:
            if len(setting) != 4:
                raise ValueError(
                    gettext(
                        "axis() takes [xmin, xmax, ymin, ymax], not {setting!r}", setting=setting
                    )
                )
            self.set(xlim=setting[:2], ylim=setting[2:])
        limits = (*self.get_xlim(), *self.get_ylim())
        return limits if setting is None else UnprintedTuple(limits)

    def legend(
        self, /, *args: Any, handles: Any = None, labels: Any = None, **options: Any
    ) -> Legend:
        """Name the marks, in order. Marks drawn with label= are in the legend already."""
        given = Options("legend", options)
        self._legend_title = to_label(given.take("title"))
        given.finish("loc", "fontsize", "frameon", "framealpha", "ncol", "ncols", "bbox_to_anchor")
        if args:
            handles, labels = (handles, *args)[-2:]
        if isinstance(labels, str):
            raise TypeError(
                gettext(
                    "legend() takes a list of labels, as in legend([{labels!r}])", labels=labels
                )
            )
        if handles is not None:
            handles = list(handles)
            if not all(handle in self.marks for handle in handles):
                raise TypeError(
                    gettext("legend() needs marks as handles, as in: line, = plot(xs, ys)")
                )
        elif labels is None:
            handles = _in_legend_order(self.marks)
        else:
            nameable = [m for m in self.marks if m.fields.get("nameable", True)]
            handles = _in_legend_order([m for m in nameable if m.get_label() != "_nolegend_"])
        if labels is None:
            self._legend = [(mark, mark.fields["label"]) for mark in handles]
        else:
            self._legend = list(zip(handles, map(to_label, labels), strict=False))
        self._listed = len(self.marks)
        return Legend()

    def spec(self) -> Spec:
        x, y = self.xaxis.spec(), self.yaxis.spec()
        later = [] if self.strict else _in_legend_order(self.marks[self._listed :])
        names = dict(self._legend) | {mark: mark.fields["label"] for mark in later}
        for mark, name in names.items():
            mark.fields["label"] = name or mark.fields["label"]
        place = {mark: i for i, mark in enumerate(self.marks)}
        listed = [m for m in names if m.fields["label"] and m.fields["kind"] != "text"]
        shape = self._aspect and _length(x) / _length(y) / self._aspect
        return {
            "title": self._title,
            "x": x,
            "y": y,
            "aspect": self._aspect,
            "shape": shape and min(max(shape, 1e-6), 1e6),
            "framed": self._framed,
            "legend": [place[mark] for mark in listed],
            "legendTitle": self._legend_title,
            "colorbar": self.colorbar_spec,
            "marks": [mark.spec() for mark in self.marks],
            "summary": describe(self._title, x, y, [mark.fields for mark in self.marks]),
        }


def _in_legend_order(marks: list[Mark]) -> list[Mark]:
    return sorted(marks, key=lambda mark: mark.is_container)


def _length(axis: Spec) -> float:
    first, last = map(log10, axis["limits"]) if axis["log"] else axis["limits"]
    return float(abs(last - first)) or 1.0
