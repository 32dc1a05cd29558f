"""One panel of a figure, apart from the calls that draw on it."""

from __future__ import annotations

from array import array
from math import log10
from typing import TYPE_CHECKING, Any

from pycore.plotting.artists import Artist, Mark, Quiet, Spec
from pycore.plotting.axis import Axis
from pycore.plotting.columns import number
from pycore.plotting.labels import plain
from pycore.plotting.styles import Options, one_of
from pycore.plotting.summary import describe

if TYPE_CHECKING:
    from pycore.plotting.figure import Figure

_SETTINGS = (
    "title xlabel ylabel xlim ylim xscale yscale xticks yticks xticklabels yticklabels aspect"
)


class Spine(Artist):
    """The top or the right edge of a panel, which is never drawn."""

    def set_visible(self, visible: bool) -> None:
        if visible:
            raise ValueError("panels have no top or right edge here")


class Spines(Artist):
    def __getitem__(self, sides: str | list[str]) -> Spine:
        for side in [sides] if isinstance(sides, str) else sides:
            one_of(side, "a spine that can be hidden", ("top", "right"))
        return Spine()


class Panel(Artist):
    """Two axes, a title, a legend and the marks drawn so far."""

    transData = "data"
    transAxes = "axes"
    spines = Spines()

    def __init__(self, figure: Figure) -> None:
        self.figure = figure
        self.xaxis, self.yaxis = Axis(0), Axis(1)
        self.marks: list[Mark] = []
        self.colorbar_spec: Spec | None = None
        self._title = self._legend_title = ""
        self._aspect: float | None = None
        self._framed = True
        self._turns = {"lines": 0, "areas": 0}

    def next_color(self, cycle: str) -> str:
        """The next colour for "lines" or for "areas", which take turns separately."""
        self._turns[cycle] += 1
        return f"C{(self._turns[cycle] - 1) % 10}"

    def add(self, mark: Mark, options: Options, zorder: float) -> Mark:
        """Draw a mark, with the options that every drawing call takes."""
        alpha = options.size("alpha", 1)
        if alpha > 1:
            raise ValueError(f"alpha must be between 0 and 1, not {alpha:g}")
        mark.fields.update(alpha=alpha, zorder=number(options.take("zorder", zorder), "zorder"))
        mark.set_label(options.take("label"))
        texts = {name: options.take(name) for name in ("xlabel", "ylabel", "title")}
        options.finish()
        self.figure.make_room(sum(len(v) for v in mark.fields.values() if isinstance(v, array)))
        self.set(**{name: text for name, text in texts.items() if text is not None})
        for marks in (self.marks, self.xaxis.scale.marks, self.yaxis.scale.marks):
            marks.append(mark)
        return mark

    def set(self, **settings: Any) -> None:
        """Several settings at once, as in ax.set(xlabel="n", ylim=(0, 1))."""
        for name, value in settings.items():
            getattr(self, "set_" + one_of(name, "a setting", _SETTINGS.split()))(value)

    def set_title(self, /, label: object, **options: Any) -> None:
        """Put a title above the panel."""
        Options("title", options).finish("fontsize", "fontweight", "loc", "pad")
        self._title = plain(label)

    def set_xlabel(self, /, xlabel: object, **options: Any) -> None:
        """Name the x axis."""
        self.xaxis.set_label_text(xlabel, **options)

    def set_ylabel(self, /, ylabel: object, **options: Any) -> None:
        """Name the y axis."""
        self.yaxis.set_label_text(ylabel, **options)

    def set_xlim(self, left: Any = None, right: Any = None) -> tuple[float, float]:
        """Fix the ends of the x axis, and return them."""
        return _limits(self.xaxis, left, right)

    def set_ylim(self, bottom: Any = None, top: Any = None) -> tuple[float, float]:
        """Fix the ends of the y axis, and return them."""
        return _limits(self.yaxis, bottom, top)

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

    def set_xticks(self, /, ticks: Any = None, labels: Any = None, **options: Any) -> None:
        """Put the ticks of the x axis at these places, with these labels."""
        self.xaxis.set_ticks(ticks, labels, **options)

    def set_yticks(self, /, ticks: Any = None, labels: Any = None, **options: Any) -> None:
        """Put the ticks of the y axis at these places, with these labels."""
        self.yaxis.set_ticks(ticks, labels, **options)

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
                if not 0 <= number(margin, "a margin") <= 0.5:
                    raise ValueError(f"a margin must be between 0 and 0.5, not {margin}")
                axis.scale.margin = float(margin)

    def set_aspect(self, aspect: str | float, adjustable: str = "box") -> None:
        """Make a unit of y this many times as long as a unit of x."""
        one_of(adjustable, "adjustable", ("box", "datalim"))
        if isinstance(aspect, str):
            self._aspect = 1 if one_of(aspect, "aspect", ("equal", "auto")) == "equal" else None
        elif number(aspect, "aspect") > 0:
            self._aspect = float(aspect)
        else:
            raise ValueError(f"aspect must be positive, not {aspect}")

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
                raise ValueError(f"axis() takes [xmin, xmax, ymin, ymax], not {setting!r}")
            self.set(xlim=setting[:2], ylim=setting[2:])
        limits = (*self.get_xlim(), *self.get_ylim())
        return limits if setting is None else Quiet(limits)

    def legend(
        self, /, *args: Any, handles: Any = None, labels: Any = None, **options: Any
    ) -> None:
        """Name the marks, in order. Marks drawn with label= are in the legend already."""
        given = Options("legend", options)
        self._legend_title = plain(given.take("title"))
        given.finish("loc", "fontsize", "frameon", "framealpha", "ncol", "ncols", "bbox_to_anchor")
        if args:
            handles, labels = (handles, *args)[-2:]
        if isinstance(labels, str):
            raise TypeError(f"legend() takes a list of labels, as in legend([{labels!r}])")
        if handles is None:
            handles = [mark for mark in self.marks if mark.fields.get("nameable", True)]
        else:
            handles = list(handles)
            if not all(isinstance(handle, Mark) for handle in handles):
                raise TypeError("legend() needs marks as handles, as in: line, = plot(xs, ys)")
            for mark in self.marks:
                if mark not in handles:
                    mark.set_label(None)
        for mark, label in zip(handles, () if labels is None else labels, strict=False):
            mark.set_label(label)

    def spec(self) -> Spec:
        x, y = self.xaxis.spec(), self.yaxis.spec()
        shape = self._aspect and _length(x) / _length(y) / self._aspect
        return {
            "title": self._title,
            "x": x,
            "y": y,
            "aspect": self._aspect,
            "shape": shape and min(max(shape, 1e-6), 1e6),
            "framed": self._framed,
            "legendTitle": self._legend_title,
            "colorbar": self.colorbar_spec,
            "marks": [mark.spec() for mark in self.marks],
            "summary": describe(self._title, x, y, [mark.fields for mark in self.marks]),
        }


def _limits(axis: Axis, first: Any, last: Any) -> tuple[float, float]:
    axis.set_limits(first, last)
    limits = axis.scale.limits()
    return limits if first is None and last is None else Quiet(limits)


def _length(axis: Spec) -> float:
    first, last = map(log10, axis["limits"]) if axis["log"] else axis["limits"]
    return float(abs(last - first)) or 1.0
