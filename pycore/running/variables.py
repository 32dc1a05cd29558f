"""List the variables that the cells have made, for the playground to show.

This calls no method that a reader wrote, and looks at only the start of anything large.
"""

import json
import sys
from collections import deque
from collections.abc import Mapping
from itertools import islice
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

from pycore.language import gettext, grouped, ngettext
from pycore.running import display

MOST_VARIABLES = 500
MOST_ITEMS = 6
LONGEST_VALUE = 100

BRACKETS = {
    list: "[%s]",
    deque: "[%s]",
    tuple: "(%s)",
    set: "{%s}",
    frozenset: "{%s}",
    dict: "{%s}",
}
CALLABLES = {"builtin_function_or_method", "method", "ufunc", "_ArrayFunctionDispatcher"}
SMALL_TYPES = (bool, float, complex, type(None))
SMALL_MODULES = {"datetime", "decimal", "fractions", "pathlib"}
"""Modules whose values have a repr that is quick to make."""


class Variable(NamedTuple):
    name: str
    type: str
    size: str
    value: str


def report() -> None:
    """Send the page the first variables, and the number of them all."""
    namespace = vars(sys.modules["__main__"])
    names = names_in(namespace)
    listed = [describe(name, namespace[name])._asdict() for name in names[:MOST_VARIABLES]]
    text = json.dumps({"variables": listed, "count": len(names)})
    display.emit({"type": "glue", "name": "variables", "text": text, "events": []})


def names_in(namespace: Mapping[Any, object]) -> list[str]:
    """Return the public names in order, less those of imported modules, functions and classes."""
    names = [name for name in namespace if isinstance(name, str) and not name.startswith("_")]
    return sorted((name for name in names if not _is_imported(namespace[name])), key=str.casefold)


def describe(name: str, value: object) -> Variable:
    """Return a variable's type, its size if it has one, and the start of its value.

    >>> describe("squares", [n * n for n in range(1000)])[1:]
    ('list', '1,000', '[0, 1, 4, 9, 16, 25, …]')
    """
    try:
        size, text = _size(value), _preview(value, depth=2)
    except Exception:  # The value is in a state that its own library cannot show.
        size = text = ""
    if len(text) > LONGEST_VALUE:
        text = text[: LONGEST_VALUE - 1] + "…"
    return Variable(name, type(value).__name__, size, text)


def _is_imported(value: object) -> bool:
    kind = type(value)
    if kind is FunctionType or issubclass(kind, type):
        return value.__module__ != "__main__"
    return issubclass(kind, ModuleType) or kind.__name__ in CALLABLES


def _package(value: object) -> str:
    return str(type(value).__module__).partition(".")[0]


def _container(value: object) -> Any:
    """Return the built-in container that *value* is a kind of, if any."""
    return next((base for base in BRACKETS if issubclass(type(value), base)), None)


def _is_table(value: object) -> bool:
    return type(value).__module__ == "pycore.tables"


def _size(value: Any) -> str:
    if _package(value) in ("numpy", "pandas", "scipy"):
        shape = getattr(value, "shape", ())
    elif _is_table(value):
        shape = max(map(len, value.values()), default=0), len(value)
    elif base := _container(value):
        shape = (base.__len__(value),)
    else:
        shape = (len(value),) if type(value) in (str, bytes, range) else ()
    return " × ".join(grouped(length) for length in shape)


def _preview(value: Any, depth: int) -> str:
    kind = type(value)
    if kind in (str, bytes):
        return repr(value[:LONGEST_VALUE])
    if kind is int:
        if (bits := value.bit_length()) < 1000:
            return repr(value)
        return ngettext("an int of {n:,} bit", "an int of {n:,} bits", bits)
    if kind in SMALL_TYPES or kind is range:
        return repr(value)
    if kind is FunctionType:
        code = value.__code__
        return f"({', '.join(code.co_varnames[: code.co_argcount + code.co_kwonlyargcount])})"
    if _package(value) in SMALL_MODULES:
        return str(value)
    if _is_table(value):
        return _columns(value, len(value))
    if _package(value) in ("numpy", "pandas"):
        return _array(value, depth)
    if base := _container(value):
        first = list(
            islice(dict.items(value) if base is dict else base.__iter__(value), MOST_ITEMS)
        )
        if not depth:
            parts = []
        elif base is dict:
            parts = [f"{_item(key, depth)}: {_item(item, depth)}" for key, item in first]
        else:
            parts = [_item(item, depth) for item in first]
        return BRACKETS[base] % _listed(parts, base.__len__(value))
    return ""


def _array(value: Any, depth: int) -> str:
    """Preview one of NumPy's or pandas' values."""
    name = type(value).__name__
    if name == "DataFrame":
        return _columns(value.columns[:MOST_ITEMS], value.shape[1])
    if name in ("Timestamp", "Timedelta", "NAType", "NaTType"):
        return str(value)
    if name == "Series" or name.endswith("Index"):
        first = value.take(range(min(value.size, MOST_ITEMS))).tolist()
    elif hasattr(value, "flat") and value.ndim:
        first = value.flat[:MOST_ITEMS].tolist()
    elif hasattr(value, "flat"):
        return _preview(value.item(), depth - 1) if depth else "…"
    else:
        return ""
    parts = [_item(item, depth) for item in first] if depth else []
    return f"{value.dtype}: {_listed(parts, value.size)}"


def _columns(names: Any, count: int) -> str:
    first = [_item(name, 1) for name in islice(names, MOST_ITEMS)]
    return gettext("columns {names}", names=_listed(first, count))


def _item(value: object, depth: int) -> str:
    if type(value) is float:
        return f"{value:.4}"
    return _preview(value, depth - 1) or f"<{type(value).__name__}>"


def _listed(parts: list[str], count: int) -> str:
    return ", ".join(parts + ["…"] * (count > len(parts)))
