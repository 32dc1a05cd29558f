"""Write the value of a variable in a line, in a time that does not grow with its size."""

from collections import deque
from collections.abc import Mapping
from itertools import islice
from typing import Any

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
        return repr(value) if value.bit_length() < 500 else f"an int of {value.bit_length():,} bits"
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
        return f"{len(value):,} items: " * (depth == 2) + f"{left}{', '.join(items)}, …{right}"
    return f"{left}{', '.join(items)}{',' * (kind is tuple and len(value) == 1)}{right}"


def _array(value: Any, depth: int) -> str:
    """Write an array or a table by its shape, with its first values if it has one or two axes."""
    if not value.ndim:
        return _preview(value.item(), depth)
    name = f"{type(value).__name__} of {' × '.join(map(str, value.shape))}"
    if depth < 2 or value.ndim > 2 or not hasattr(value, "tolist"):
        return name
    corner = getattr(value, "iloc", value)[(slice(MOST_ITEMS),) * value.ndim]
    return f"{name}: {_preview(corner.tolist(), depth)}{' …' * (corner.size < value.size)}"
