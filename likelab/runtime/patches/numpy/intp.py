"""Do arithmetic on intp arrays in 64 bits. This ships as numpy._core._intp; see intp.wat.

A result goes back to intp if it fits, because libraries do sums on positions and hand the result
to compiled code that takes nothing else.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any

from numpy._core import _multiarray_umath  # type: ignore[attr-defined]

ndarray, ufunc = _multiarray_umath.ndarray, type(_multiarray_umath.add)
INTP, INT64 = _multiarray_umath.dtype("n"), _multiarray_umath.dtype("q")


def widened(value: Any) -> Any:
    """Return *value* as int64 if it is an intp array, and otherwise as it is."""
    is_intp = isinstance(value, ndarray) and value.dtype.char == "l"
    return value.astype(INT64) if is_intp else value


def _is_int64(value: Any) -> bool:
    return isinstance(value, ndarray) and value.dtype.char == "q"


def narrowed(result: Any) -> Any:
    """Return *result* as intp if it is an int64 array that fits, and otherwise as it is."""
    if type(result) is tuple:
        return tuple(map(narrowed, result))
    try:
        return result.astype(INTP) if _is_int64(result) else result
    except OverflowError:
        return result


def _in_64_bits(function: Callable[..., Any], nin: int) -> Callable[..., Any]:
    def calculate(*args: Any, **options: Any) -> Any:
        inputs, outputs = args[:nin], args[nin:]
        result = function(*map(widened, inputs), *outputs, **options)
        type_was_chosen = outputs or options.get("out") is not None or options.get("dtype")
        return result if type_was_chosen or any(map(_is_int64, inputs)) else narrowed(result)

    return calculate


def _at_in_64_bits(at: Callable[..., None]) -> Callable[..., None]:
    @wraps(at)
    def calculate(array: Any, /, *args: Any) -> None:
        at(wide := widened(array), *args)
        if wide is not array:
            array[...] = wide

    return calculate


for function in vars(_multiarray_umath).values():
    if isinstance(function, ufunc) and "l," in ",".join([*function.types, ""]):  # It can give intp.
        function._call_with_intp = _in_64_bits(function, function.nin)
        function._outer_with_intp = _in_64_bits(function.outer, function.nin)
        function.at = _at_in_64_bits(function.at)
