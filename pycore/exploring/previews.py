"""Write the value of a variable in a line, in a time that does not grow with its size."""

from collections import deque
from collections.abc import Mapping
from itertools import islice
from typing import Any

from pycore.language import gettext, ngettext

LONGEST = 160
MOST_ITEMS = 6
BRACKETS: dict[type, str] = {list: "[]", tuple: "()", set: "{}", frozenset: "{}", deque: "[]"}


def preview(value: object) -> str:
    try:
        text = _preview(value, depth=2)
    except Exception:  # As from the __repr__ of an object that __init__ has not finished.
        text = f"<{type(value).__name__}>"
    return text if len(text) <= LONGEST else f"{text[: LONGEST - 1]}…"


def _preview(value: Any, depth: int) -> str:
    kind = type(value)
    if isinstance(value, float):
        return repr(float(f"{value:.6g}"))
    if kind is int:
        if (bits := value.bit_length()) < 500:
            return repr(value)
        return ngettext("an int of {n:,} bit", "an int of {n:,} bits", bits)
    if kind in (str, bytes):
        return repr(value[:LONGEST])
    if hasattr(kind, "shape") and hasattr(kind, "ndim"):
        return _array(value, depth)
    is_mapping = isinstance(value, Mapping)
    if not (is_mapping or kind in BRACKETS) or not value:
        return " ".join(repr(value)[: 4 * LONGEST].split())
    left, right = tuple(BRACKETS.get(kind, "{}"))
    if not depth:
        return f"{left}…{right}"
    items = [
        _preview(item, depth - 1) + (f": {_preview(value[item], depth - 1)}" if is_mapping else "")
        for item in islice(value, MOST_ITEMS)
    ]
    if len(value) > MOST_ITEMS:
        first = f"{left}{', '.join(items)}, …{right}"
        if depth < 2:
            return first
        return ngettext("{n:,} item: {first}", "{n:,} items: {first}", len(value), first=first)
    return f"{left}{', '.join(items)}{',' * (kind is tuple and len(value) == 1)}{right}"


def _array(value: Any, depth: int) -> str:
    """Write an array or a table by its shape, with its first values if it has one or two axes."""
    if not value.ndim:
        return _preview(value.item(), depth)
    shape = " × ".join(map(str, value.shape))
    # Translators: As in "ndarray of 3 × 4".
    name = gettext("{type} of {shape}", type=type(value).__name__, shape=shape)
    if depth < 2 or value.ndim > 2 or not hasattr(value, "tolist"):
        return name
    corner = getattr(value, "iloc", value)[(slice(MOST_ITEMS),) * value.ndim]
    return f"{name}: {_preview(corner.tolist(), depth)}{' …' * (corner.size < value.size)}"
