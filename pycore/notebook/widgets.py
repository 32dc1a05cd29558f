"""The part of ipywidgets that interact needs, made of our own sliders and choices."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import partial, update_wrapper
from numbers import Integral, Real
from types import SimpleNamespace
from typing import Any

from pycore import controls
from pycore.language import N_, gettext, pgettext
from pycore.running import display, figures

__all__ = [
    "BoundedFloatText",
    "BoundedIntText",
    "Box",
    "Checkbox",
    "Dropdown",
    "FloatLogSlider",
    "FloatSlider",
    "HBox",
    "IntSlider",
    "Layout",
    "RadioButtons",
    "Select",
    "SelectionSlider",
    "ToggleButton",
    "ToggleButtons",
    "VBox",
    "fixed",
    "interact",
    "interact_manual",
    "interactive",
    "interactive_output",
]


class Widget:
    """A value that a reader can set. What concerns only a widget's looks is ignored."""

    def __init__(self, value: Any = None, *, description: str = "", **_: object) -> None:
        self.value, self.description = value, description

    def position(self, label: str) -> Any:
        """Put the control under the cell, and return where the reader has it."""
        return self.value

    def start_at(self, value: Any) -> None:
        self.value = value

    def _ipython_display_(self) -> None:
        self.position(self.description or pgettext("control", "value"))


class fixed(Widget):
    """An argument that has no control."""


class IntSlider(Widget):
    kind: Callable[[Any], float] = int

    def __init__(
        self, value: float = 0, min: float = 0, max: float = 100, step: float = 0, **options: Any
    ) -> None:
        super().__init__(**options)
        self.min, self.max, self.step = min, max, step or (1 if self.kind is int else 0.1)
        self.start_at(value)

    def start_at(self, value: Any) -> None:
        if isinstance(value, Real):
            self.value = min(max(value, self.min), self.max)

    def position(self, label: str) -> Any:
        numbers = map(self.kind, (self.min, self.max, self.value, self.step))
        return controls.slider(label, *numbers) if self.min < self.max else self.value


class FloatSlider(IntSlider):
    kind = float


class Dropdown(Widget):
    def __init__(self, *, options: Any = (), value: Any = None, **others: Any) -> None:
        super().__init__(**others)
        options = list(options.items() if isinstance(options, Mapping) else options)
        if not all(isinstance(option, tuple | list) and len(option) == 2 for option in options):
            options = [(getattr(option, "__name__", option), option) for option in options]
        self.options = [SimpleNamespace(__name__=name, value=value) for name, value in options]
        self.index = others.get("index", 0)
        self.start_at(value)

    def start_at(self, value: Any) -> None:
        with suppress(ValueError):
            self.index = [option.value for option in self.options].index(value)
        self.value = self.options[self.index].value if self.options else None

    def position(self, label: str) -> Any:
        # The controls compare their options, which arrays and tables do not allow.
        numbered = [
            SimpleNamespace(__name__=option.__name__, at=at)
            for at, option in enumerate(self.options)
        ]
        return self.options[controls.choice(label, numbered, numbered[self.index]).at].value


class Checkbox(Dropdown):
    def __init__(self, value: bool = False, **options: Any) -> None:
        super().__init__(options=[False, True], value=value, **options)


class FloatLogSlider(Dropdown):
    """Its values are offered as a list, since a slider here is linear."""

    def __init__(
        self,
        value: float = 1.0,
        *,
        base: float = 10,
        min: float = 0,
        max: float = 4,
        step: float = 0.1,
        **options: Any,
    ) -> None:
        powers = {base ** (min + at * step) for at in range(round((max - min) / step) + 1)}
        named = {f"{number:.3g}": number for number in [*powers, value]}
        super().__init__(options=sorted(named.items(), key=lambda pair: pair[1]), **options)
        self.start_at(value)


class Box(Widget):
    def __init__(self, children: Iterable[object] = (), **_: object) -> None:
        self.children = tuple(children)

    def _ipython_display_(self) -> None:
        display.display(*self.children)


HBox = VBox = Box
BoundedIntText, BoundedFloatText, ToggleButton = IntSlider, FloatSlider, Checkbox
RadioButtons = Select = SelectionSlider = ToggleButtons = Dropdown
Layout = SimpleNamespace


class interactive:
    """When displayed, it calls a function with its arguments where the reader has put them."""

    def __init__(self, function: Callable[..., Any], settings: object = None, /, **given: Any):
        self.function, self.widgets = function, _widgets_for(function, given)
        self.children = tuple(self.widgets.values())

    def _ipython_display_(self) -> None:
        self.kwargs = {name: self._position(name) for name in self.widgets}
        self.result = self.function(**self.kwargs)
        figures.show_open()
        display.show_value(self.result)

    def _position(self, name: str) -> Any:
        widget = self.widgets[name]
        try:
            return widget.position(widget.description or name)
        except ValueError:  # Another interact in the cell has an argument of that name.
            return widget.position(f"{name} ({getattr(self.function, '__name__', 2)})")


class _Shown:
    """The function that interact was given. As a cell's last value it shows nothing more."""

    def __init__(self, widget: interactive) -> None:
        update_wrapper(self, widget.function)
        self.widget = widget

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.widget.function(*args, **kwargs)

    def _ipython_display_(self) -> None:
        pass


def interact(function: Callable[..., Any] | None = None, /, **given: Any) -> Any:
    """Call *function* with a control for each argument. It is also a decorator."""
    if function is None:
        return partial(interact, **given)
    display.display(widget := interactive(function, **given))
    return _Shown(widget)


interact_manual = interact


def interactive_output(function: Callable[..., Any], widgets: Mapping[str, Any]) -> interactive:
    for name, widget in widgets.items():
        widget.description = widget.description or name
    return interactive(function, **widgets)


def _widgets_for(function: Callable[..., Any], given: dict[str, Any]) -> dict[str, Widget]:
    widgets: dict[str, Widget] = {}
    for name, parameter in inspect.signature(function).parameters.items():
        has_default = parameter.default is not parameter.empty
        if parameter.kind is parameter.VAR_KEYWORD:
            widgets |= {key: _widget_for(given[key]) for key in given if key not in widgets}
        elif name in given or has_default:
            widgets[name] = _widget_for(given.get(name, parameter.default))
            if has_default and parameter.default is not None and _is_range(given.get(name)):
                widgets[name].start_at(parameter.default)
        elif parameter.kind is not parameter.VAR_POSITIONAL:
            message = N_("interact needs a range or a value for the argument {name!r}")
            raise ValueError(gettext(message, name=name))
    return widgets


def _is_range(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str)


def _widget_for(value: Any) -> Widget:
    """Return the widget that *value* is short for, by ipywidgets' rules."""
    if isinstance(value, Widget):
        return value
    if isinstance(value, bool):
        return Checkbox(value)
    if isinstance(value, Real):
        slider = _widget_for(tuple(sorted([-value, 3 * value])) if value else (value, value + 1))
        slider.start_at(value)
        return slider
    if (
        isinstance(value, tuple)
        and len(value) in (2, 3)
        and all(isinstance(n, Real) for n in value)
    ):
        low, high, *step = value
        is_whole = all(isinstance(number, Integral) for number in value)
        middle = (high - low) // 2 if is_whole else (high - low) / 2
        start = low + (int(middle / step[0]) * step[0] if step else middle)
        return (IntSlider if is_whole else FloatSlider)(start, low, high, *step)
    return Dropdown(options=value) if _is_range(value) else fixed(value)


def __getattr__(name: str) -> Any:
    if not name[0].isupper():
        raise AttributeError(name)
    message = N_("ipywidgets.{name} runs only in Jupyter. Use interact, slider or choice.")
    raise ImportError(gettext(message, name=name))
