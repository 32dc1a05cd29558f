"""Apply a function of numbers to numbers, lists or arrays, and return the same kind.

NumPy is imported only when a caller has handed over one of its objects.
"""

from collections.abc import Callable
from importlib import import_module
from itertools import repeat
from math import nan, prod
from typing import Any

from pycore.language import gettext, join_and

from . import checks

MOST_DRAWS = 50_000_000


def is_array(value: object) -> bool:
    """Whether this is an array, or something that stands for one, such as a pandas column."""
    return hasattr(value, "__array__") and checks.is_many(value)


def numpy() -> Any:
    """NumPy itself."""
    return import_module("numpy")


def apply(function: Callable[..., Any], *values: Any) -> Any:
    """The function at each element. Single numbers are repeated, and arrays broadcast."""
    if not any(map(checks.is_many, values)):
        return function(*values)
    if any(map(is_array, values)):
        return apply_to_arrays(function, values)
    lists = [checks.items(v, "x", 0) if checks.is_many(v) else None for v in values]
    first, *others = (entries for entries in lists if entries is not None)
    for other in others:
        if len(other) != len(first):
            checks.same_length(first, other, checks.show(first), checks.show(other))
    each = [
        repeat(v) if entries is None else entries for v, entries in zip(values, lists, strict=True)
    ]
    if all(set(map(type, entries)) <= {int, float} for entries in (first, *others)):
        return list(map(function, *each))
    return [apply(function, *element) for element in zip(*each, strict=False)]


def apply_to_arrays(function: Callable[..., Any], values: tuple[Any, ...]) -> Any:
    """The function over broadcast arrays. NaN marks a gap in the first of them, as in NumPy."""
    np = numpy()
    try:
        arrays = np.broadcast_arrays(*values)
    except ValueError:
        shapes = join_and(str(np.shape(value)) for value in values if checks.is_many(value))
        raise checks.StatsError(
            gettext("The shapes {shapes} do not match. Reshape one of them.", shapes=shapes)
        ) from None
    elements = zip(*(array.ravel().tolist() for array in arrays), strict=True)
    results = [function(*element) if element[0] == element[0] else nan for element in elements]
    return np.array(results).reshape(arrays[0].shape)


def shape_of(size: Any) -> list[int]:
    """The `size` of a request for random draws, as a list of lengths."""
    if size is None:
        return []
    lengths = size if checks.is_many(size) else [size]
    shape = [checks.whole(length, "size") for length in lengths]
    checks.whole(prod(shape), "size", most=MOST_DRAWS)
    return shape


def fill(shape: list[int], draw: Callable[[], Any]) -> Any:
    """Nested lists of that shape, holding one draw each."""
    if len(shape) > 1:
        return [fill(shape[1:], draw) for _ in range(shape[0])]
    return [draw() for _ in range(shape[0])] if shape else draw()


def like(given: object, results: list[Any]) -> Any:
    """The results as an array if an array was given, and otherwise as they are."""
    return numpy().array(results) if is_array(given) else results
