"""Let a program mix these calls with the real matplotlib's, on one figure.

While matplotlib is loaded, each call is recorded in a journal, and what it returns is wrapped in a
proxy. When matplotlib looks for its open figures, the calls are made again on matplotlib and the
proxies are pointed at its objects. Later calls go straight to it, while it has a figure open.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from copy import copy
from functools import cache, partial, wraps
from math import inf, nan
from numbers import Number
from types import MethodType
from typing import Any, NamedTuple

from pycore.language import gettext
from pycore.plotting.artists import Artist, UnprintedDict
from pycore.plotting.columns import is_scalar, listed, samples_of
from pycore.plotting.dates import are_dates
from pycore.plotting.figure import Axes

_DRAWING_CALLS = {name for name in vars(Axes) if not name.startswith("_")}
_STEM_OPTIONS = {"label", "linefmt", "markerfmt", "basefmt", "bottom", "orientation"}


class Call(NamedTuple):
    """A call of `owner.name`, or a read of that attribute if args is None.

    For a function of pyplot, the owner is pycore's version of that function.
    """

    owner: Proxy | Callable[..., Any]
    name: str
    args: tuple[Any, ...] | None
    options: dict[str, Any]


class Handover:
    """Sends each call to pycore or to matplotlib, whichever holds the open figures."""

    def __init__(
        self, plt: Any, show: Callable[[], object], close_ours: Callable[[], None]
    ) -> None:
        self.plt, self.show, self._close_ours = plt, show, close_ours
        self.busy = False  # While it is set, a call is part of another and is not journalled.
        self._labelled: set[Any] = set()  # matplotlib's panels that were given a label=.
        self.forget()

    def forget(self) -> None:
        """Start an empty journal."""
        self._journal: list[tuple[Call, Any]] = []
        self._proxies: dict[int, Proxy] = {}

    def has_figures(self) -> bool:
        """Whether matplotlib has a figure open."""
        return bool(self.plt._pylab_helpers.Gcf.figs)

    def call(
        self, owner: Proxy | Callable[..., Any], name: str, /, *args: Any, **options: Any
    ) -> Any:
        options = {key: _copied(value) for key, value in options.items()}
        return self._route(Call(owner, name, tuple(map(_copied, args)), options))

    def attribute(self, owner: Proxy, name: str) -> Any:
        if (
            self._is_journalled(owner)
            and not name.startswith("__")
            and name not in dir(owner._target)
        ):
            self.hand_over()
        member = getattr(owner._target, name)
        if not self._is_journalled(owner) and name not in _DRAWING_CALLS:
            return member
        if isinstance(member, MethodType):
            return partial(self.call, owner, name)
        return self._route(Call(owner, name, None, {}))

    def hand_over(self) -> None:
        """Have matplotlib draw the open figures in pycore's place."""
        if journal := self._journal:
            self.forget()
            self._close_ours()
            for call, result in journal:
                _retarget(result, self._on_matplotlib(call))

    def add_legends(self) -> None:
        """Let labels make a legend on matplotlib's panels, as they do on pycore's."""
        while self._labelled:
            ax = self._labelled.pop()
            if ax.get_legend() is None and ax.get_legend_handles_labels()[0]:
                ax.legend()

    def _is_journalled(self, proxy: Proxy) -> bool:
        return id(proxy._target) in self._proxies

    def _route(self, call: Call) -> Any:
        owner = call.owner
        if isinstance(owner, Proxy):
            is_ours, member = isinstance(owner._target, Artist), getattr(owner._target, call.name)
        else:
            is_ours, member = not self.has_figures(), owner
        if not is_ours:
            return self._on_matplotlib(call)
        self.busy = True
        try:
            result = _apply(member, call, _targets)
        finally:
            self.busy = False
        if not isinstance(owner, Proxy) or self._is_journalled(owner):
            result = self._wrapped(result)
            self._journal.append((call, result))
        return result

    def _wrapped(self, value: Any) -> Any:
        if isinstance(value, list | tuple):
            return type(value)(map(self._wrapped, value))
        if isinstance(value, UnprintedDict):
            return UnprintedDict({name: self._wrapped(marks) for name, marks in value.items()})
        if not isinstance(value, Artist):
            return value
        kind = IndexedProxy if hasattr(type(value), "__getitem__") else Proxy
        return self._proxies.setdefault(id(value), kind(self, value))

    def _on_matplotlib(self, call: Call) -> Any:
        """Make a call on matplotlib, and do by hand what pycore adds to its drawing calls."""
        owner = call.owner._target if isinstance(call.owner, Proxy) else self.plt
        member = getattr(owner, call.name)
        if call.name not in _DRAWING_CALLS:
            return _apply(member, call, _targets)
        options = dict(call.options)
        texts = {key: options.pop(key) for key in ("xlabel", "ylabel", "title") if key in options}
        style = {}
        if call.name == "stem":
            style = {key: options.pop(key) for key in options.keys() - _STEM_OPTIONS}
        alpha = None
        if call.name == "boxplot" and call.args:
            call = call._replace(args=(_without_gaps(call.args[0]), *call.args[1:]))
            alpha = options.pop("alpha", None)
        result = _apply(member, call._replace(options=options), _for_matplotlib)
        if alpha is not None:
            self.plt.setp(list(result.values()), alpha=alpha)
        if style:
            result.markerline.set(**style)
            result.stemlines.set_color(result.markerline.get_color())
        ax = self.plt.gca() if owner is self.plt else owner
        if texts:
            ax.set(**texts)
        if "label" in options:
            self._labelled.add(ax)
        return result


class Proxy(Artist):
    """Stands for a part of a figure: pycore's at first, and matplotlib's after the handover."""

    _handover: Handover
    _target: Any

    def __init__(self, handover: Handover, target: Artist) -> None:
        vars(self).update(_handover=handover, _target=target)

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """What isinstance goes by, when a library checks an argument."""
        return type(self._target)

    def __getattr__(self, name: str) -> Any:
        return self._handover.attribute(self, name)

    def __setattr__(self, name: str, value: Any) -> None:
        self._handover.hand_over()
        setattr(self._target, name, value)

    def __eq__(self, other: object) -> bool:
        return self._target is _targets(other)

    def __hash__(self) -> int:
        return hash(self._target)

    def __repr__(self) -> str:
        return repr(self._target)


class IndexedProxy(Proxy):
    def __getitem__(self, index: Any) -> Any:
        return self._handover.call(self, "__getitem__", index)

    def __len__(self) -> int:
        return len(self._target)


@cache
def watch(plt: Any, current: Callable[[], Handover | None]) -> None:
    """Patch matplotlib, once, to run the current handover before it looks at its open figures."""

    def after_handover(function: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(function)
        def watched(*args: Any) -> Any:
            if handover := current():
                handover.hand_over()
                if function.__name__ == "get_all_fig_managers":  # As matplotlib's show() does.
                    handover.add_legends()
            return function(*args)

        return watched

    plt.get_fignums = after_handover(plt.get_fignums)
    figures = plt._pylab_helpers.Gcf
    for name in ("get_active", "get_all_fig_managers", "destroy", "destroy_all"):
        setattr(figures, name, staticmethod(after_handover(getattr(figures, name))))


def _apply(member: Any, call: Call, convert: Callable[[Any], Any]) -> Any:
    """Call a function with the call's converted arguments. An attribute is returned as it is."""
    if call.args is None:
        return member
    return member(*map(convert, call.args), **{k: convert(v) for k, v in call.options.items()})


def _copied(value: Any) -> Any:
    """An argument as it is now, which can be read twice and which the program cannot change."""
    if isinstance(value, Artist | tuple) or is_scalar(value):
        return value
    if isinstance(value, Mapping) or hasattr(value, "ndim"):
        return copy(value)
    if type(value).__module__.startswith("matplotlib"):
        return value
    items = list(listed(value, gettext("an argument")))
    return list(map(_copied, items)) if items and not is_scalar(items[0]) else items


def _targets(value: Any) -> Any:
    """An argument with what its proxies stand for in their place."""
    if isinstance(value, Proxy):
        return value._target
    if isinstance(value, list | tuple) and value and isinstance(value[0], Proxy | list):
        return list(map(_targets, value))
    return value


def _for_matplotlib(value: Any) -> Any:
    """An argument with floats for the Fractions, Decimals and gaps that matplotlib may refuse."""
    value = _targets(value)
    if type(value) is list and are_dates(value):
        return value
    if type(value) is list:
        return [nan if item is None else _for_matplotlib(item) for item in value]
    if isinstance(value, Number) and hasattr(value, "as_integer_ratio"):
        return value if isinstance(value, int | float) or hasattr(value, "dtype") else float(value)  # type: ignore[arg-type]
    return value


def _without_gaps(samples: Any) -> list[list[Any]]:
    """The samples of a box plot without their gaps, for which matplotlib would draw no box."""
    return [
        [v for v in listed(sample, "x") if v is not None and v == v and v not in (-inf, inf)]
        for sample in samples_of(samples, "x")
    ]


def _retarget(ours: Any, theirs: Any) -> None:
    """Point the proxies in one of pycore's results at the parts of matplotlib's."""
    if isinstance(ours, Proxy):
        vars(ours)["_target"] = theirs
    elif isinstance(ours, UnprintedDict):
        for name, marks in ours.items():
            _retarget(marks, theirs[name])
    elif isinstance(ours, list | tuple) and isinstance(theirs, Iterable):
        for pair in zip(ours, theirs, strict=False):
            _retarget(*pair)
