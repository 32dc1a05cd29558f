"""Colours, markers, dashes and format strings, in matplotlib's spelling."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

from pycore.language import N_, gettext
from pycore.plotting.columns import is_scalar, number

_CSS_NAMES = """
aliceblue antiquewhite aqua aquamarine azure beige bisque black blanchedalmond blue blueviolet
brown burlywood cadetblue chartreuse chocolate coral cornflowerblue cornsilk crimson cyan darkblue
darkcyan darkgoldenrod darkgray darkgreen darkgrey darkkhaki darkmagenta darkolivegreen darkorange
darkorchid darkred darksalmon darkseagreen darkslateblue darkslategray darkslategrey darkturquoise
darkviolet deeppink deepskyblue dimgray dimgrey dodgerblue firebrick floralwhite forestgreen
fuchsia gainsboro ghostwhite gold goldenrod gray green greenyellow grey honeydew hotpink indianred
indigo ivory khaki lavender lavenderblush lawngreen lemonchiffon lightblue lightcoral lightcyan
lightgoldenrodyellow lightgray lightgreen lightgrey lightpink lightsalmon lightseagreen
lightskyblue lightslategray lightslategrey lightsteelblue lightyellow lime limegreen linen magenta
maroon mediumaquamarine mediumblue mediumorchid mediumpurple mediumseagreen mediumslateblue
mediumspringgreen mediumturquoise mediumvioletred midnightblue mintcream mistyrose moccasin
navajowhite navy oldlace olive olivedrab orange orangered orchid palegoldenrod palegreen
paleturquoise palevioletred papayawhip peachpuff peru pink plum powderblue purple rebeccapurple
red rosybrown royalblue saddlebrown salmon sandybrown seagreen seashell sienna silver skyblue
slateblue slategray slategrey snow springgreen steelblue tan teal thistle tomato turquoise violet
wheat white whitesmoke yellow yellowgreen
"""
_CYCLE = "blue orange green red purple brown pink gray olive cyan"
_COLORS = {
    **{name: name for name in (*_CSS_NAMES.split(), "none")},
    **{f"tab:{name}": f"C{i}" for i, name in enumerate(_CYCLE.split())},
    "tab:grey": "C7",
}
_LETTERS = {
    "b": "blue",
    "g": "green",
    "r": "red",
    "k": "black",
    "w": "white",
    "c": "#00bfbf",
    "m": "#bf00bf",
    "y": "#bfbf00",
}
_DASHES = {"solid": "-", "dashed": "--", "dashdot": "-.", "dotted": ":"}
_NOTHING = ("", " ", "none", "None")
_MARKERS = "o.,s^v<>Dd*phH+xPX|_"
COLORMAPS = (
    "viridis plasma inferno magma cividis turbo gray binary hot jet coolwarm bwr "
    "Blues Greens Greys Oranges Purples Reds BuGn BuPu GnBu OrRd PuBu PuBuGn PuRd RdPu YlGn YlGnBu "
    "YlOrBr YlOrRd BrBG PiYG PRGn PuOr RdBu RdGy RdYlBu RdYlGn Spectral"
)
_ALIASES = {
    "c": "color",
    "colors": "color",
    "ls": "linestyle",
    "linestyles": "linestyle",
    "lw": "linewidth",
    "linewidths": "linewidth",
    "ms": "markersize",
    "ds": "drawstyle",
    "mfc": "markerfacecolor",
    "mec": "markeredgecolor",
    "mew": "markeredgewidth",
    "ec": "edgecolor",
    "edgecolors": "edgecolor",
    "fc": "facecolor",
    "facecolors": "facecolor",
    "horizontalalignment": "ha",
    "verticalalignment": "va",
    "size": "fontsize",
    "weight": "fontweight",
}


class Options:
    """The keyword arguments of one call. `finish` refuses any that were not read."""

    def __init__(self, call: str, given: dict[str, Any]) -> None:
        self.call = call
        self._given: dict[str, tuple[str, Any]] = {}
        self._known: set[str] = set()
        for spelling, value in given.items():
            name = _ALIASES.get(spelling, spelling)
            if name in self._given:
                raise TypeError(
                    gettext(
                        "{call}() got both {first}= and {spelling}=",
                        call=call,
                        first=self._given[name][0],
                        spelling=spelling,
                    )
                )
            self._given[name] = spelling, value

    def take(self, name: str, default: Any = None) -> Any:
        self._known.add(name)
        value = self._given.get(name, (name, None))[1]
        return default if value is None else value

    def size(self, name: str, default: float) -> float:
        value = number(self.take(name, default), name)
        if value < 0:
            raise ValueError(
                gettext("{name} cannot be negative, but is {value:g}", name=name, value=value)
            )
        return value

    def color(self, name: str, default: str | None = None) -> str | None:
        value = self.take(name)
        return default if value is None else to_color(value)

    def choice(self, name: str, *allowed: str) -> str:
        """One of the allowed words, of which the first is the default."""
        return one_of(self.take(name, allowed[0]), name, allowed)

    def finish(self, *ignored: str) -> None:
        """Raise an error for any option that was neither taken nor is among those *ignored*."""
        self._known.update(ignored)
        for name, (spelling, _) in self._given.items():
            if name not in self._known:
                if self._known:
                    message = N_(
                        "{call}() has no option {name!r} here; its options include {known}"
                    )
                else:
                    message = N_("{call}() has no option {name!r} here")
                known = ", ".join(sorted(self._known))
                raise TypeError(gettext(message, call=self.call, name=spelling, known=known))


def one_of(value: Any, name: str, allowed: Collection[str]) -> str:
    if not isinstance(value, str) or value not in allowed:
        raise ValueError(
            gettext(
                "{name} must be one of {allowed}, not {value!r}",
                name=name,
                allowed=", ".join(map(repr, allowed)),
                value=value,
            )
        )
    return str(value)


def as_color(value: Any) -> str | None:
    """value as "C0" to "C9", a CSS name, a hex code or "none"; None if it is no colour."""
    if isinstance(value, str):
        if value[:1] == "C" and value[1:].isdecimal():
            return f"C{int(value[1:]) % 10}"
        if value[:1] == "#":
            digits = value[1:].lower()
            valid = len(digits) in (3, 4, 6, 8) and not digits.strip("0123456789abcdef")
            return "#" + digits if valid else None
        if value.replace(".", "", 1).isdecimal():
            return as_color([float(value)] * 3)
        return _LETTERS.get(value) or _COLORS.get(value.lower())
    if not hasattr(value, "__len__") or is_scalar(value) or len(value) not in (3, 4):
        return None
    if not all(is_scalar(v) and hasattr(v, "real") and 0 <= v <= 1 for v in value):
        return None
    return "#" + "".join(f"{round(float(v) * 255):02x}" for v in value)


def to_color(value: Any) -> str:
    if color := as_color(value):
        return color
    raise ValueError(
        gettext('{value!r:.60} is not a colour: try "C1", "red", "#1f77b4" or "0.5"', value=value)
    )


def to_colors(value: Any) -> list[str]:
    """One colour or several, as a list."""
    if is_scalar(value) or as_color(value):
        return [to_color(value)]
    return [to_color(each) for each in value] or ["none"]


def to_dash(value: Any) -> str | None:
    """The line style as "-", "--", "-." or ":", or None for no line."""
    if value in _NOTHING:
        return None
    name = one_of(value, "linestyle", (*_DASHES.values(), *_DASHES))
    return _DASHES.get(name, name)


def to_marker(value: Any) -> str | None:
    return None if value in _NOTHING else one_of(value, "marker", tuple(_MARKERS))


def to_colormap(value: Any) -> str | None:
    if value is not None and str(value).removesuffix("_r") not in COLORMAPS.split():
        one_of(value, "cmap", COLORMAPS.split())
    return None if value is None else str(value)


def parse_format(fmt: str) -> dict[str, str]:
    """The options that a format string stands for.

    >>> parse_format("r--o")
    {'color': 'red', 'linestyle': '--', 'marker': 'o'}
    """
    if fmt not in ("0", "1") and (color := as_color(fmt)):
        return {"color": color}
    found: dict[str, str] = {}
    rest = fmt
    while rest:
        if rest[:2] in ("--", "-."):
            name, token = "linestyle", rest[:2]
        elif rest[0] in "-:":
            name, token = "linestyle", rest[0]
        elif rest[0] in _MARKERS:
            name, token = "marker", rest[0]
        elif rest[0] in _LETTERS:
            name, token = "color", rest[0]
        elif rest[0] == "C" and rest[1:2].isdecimal():
            name, token = "color", rest.removesuffix(rest[1:].lstrip("0123456789"))
        else:
            raise ValueError(
                gettext(
                    "{fmt!r} is not a format string, because of {letter!r}: "
                    'combine a colour, a line and a marker, as in "r--o", or name it with label=',
                    fmt=fmt,
                    letter=rest[0],
                )
            )
        if name in found:
            raise ValueError(
                gettext("the format string {fmt!r} sets {name} twice", fmt=fmt, name=name)
            )
        found[name] = to_color(token) if name == "color" else token
        rest = rest[len(token) :]
    if "marker" in found:
        found.setdefault("linestyle", "none")
    return found
