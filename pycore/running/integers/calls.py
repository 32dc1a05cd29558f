"""Wrappers that make one of NumPy's functions answer as it does on a desktop.

There are two 32-bit types, and that tells intent apart. C's long is the default, which a desktop
would make 64 bits wide, so it is widened wherever it appears. C's int is 32 bits everywhere, so
it is what the reader gets by asking for int32, and it is left alone.

Each wrapper lets floats through first, at the price of one comparison.
"""

from collections.abc import Callable
from importlib import import_module
from typing import Any

np: Any = import_module("numpy")

Function = Callable[..., Any]
Wrapper = Callable[[Function], Function]

FLOAT, LONG, INT64 = np.dtype(float), np.dtype(np.long), np.dtype(np.int64)
ARRAY = np.ndarray
NUMPY_VALUES = (np.ndarray, np.generic)
FEW = 8
"""The longest list whose items are looked at one by one, in Python."""
NOWHERE = 99
"""The position of an argument that has only a keyword."""

DESKTOP_TYPES = {
    **dict.fromkeys([int, "int", "int_", "intp", "long"], np.int64),
    **dict.fromkeys(["uint", "uintp", "ulong"], np.uint64),
    **dict.fromkeys(["int32", "i4", "<i4"], np.intc),
}


def desktop_type(dtype: Any) -> Any:
    """Return the type that *dtype* stands for on a desktop, also in fields and in columns."""
    if type(dtype) in (type, str):
        return DESKTOP_TYPES.get(dtype, dtype)
    if type(dtype) is dict:
        return {column: desktop_type(kind) for column, kind in dtype.items()}
    if type(dtype) is list:
        return [
            (field[0], desktop_type(field[1]), *field[2:])
            if type(field) is tuple
            else (np.int64 if field is int else field)
            for field in dtype
        ]
    return dtype


def widened(value: Any) -> Any:
    """Return *value* with 64 bits if it holds default integers, and otherwise as it is."""
    if type(value) is np.long:
        return np.int64(value)
    if isinstance(value, np.ndarray) and value.dtype.char == "l":
        return value.astype(np.int64)
    return value


def making(function: Function, dtype_at: int = NOWHERE) -> Function:
    """Wrap a function that makes, picks or arranges values, and so cannot overflow itself."""

    def call(*args: Any, **options: Any) -> Any:
        if len(args) > dtype_at:
            args = (*args[:dtype_at], desktop_type(args[dtype_at]), *args[dtype_at + 1 :])
        elif "dtype" in options:
            options["dtype"] = desktop_type(options["dtype"])
        result = function(*args, **options) if options else function(*args)
        dtype = getattr(result, "dtype", None)
        if dtype is FLOAT:
            return result
        return (
            result.astype(INT64)
            if dtype is LONG and type(result) is ARRAY
            else _all_widened(result)
        )

    return call


def making_arrays(array: Function) -> Function:
    """Wrap np.array. Loops call it on a few ints at a time, so those are spared a second copy."""
    make = making(array, dtype_at=1)

    def call(object: Any, *args: Any, **options: Any) -> Any:
        if args or options:
            return make(object, *args, **options)
        if type(object) is list and 0 < len(object) <= FEW:
            for value in object:
                if type(value) is not int:
                    break
            else:
                try:
                    return array(object, INT64)
                except OverflowError:
                    pass  # NumPy will find them another type.
        result = array(object)
        return result if result.dtype is FLOAT else widened(result)

    return call


def calculating(function: Function, start: int = 0, stop: int = 2) -> Function:
    """Wrap a function that does arithmetic on its arguments from *start* up to *stop*."""
    make = making(function)

    def call(*args: Any, **options: Any) -> Any:
        operands = args[start:stop]
        if "dtype" not in options:
            for operand in operands:
                if type(operand) is float or getattr(operand, "dtype", None) is FLOAT:
                    return function(*args, **options)
        return make(*args[:start], *_widened_operands(operands), *args[stop:], **options)

    return call


def totalling(function: Function, dtype_at: int = 2) -> Function:
    """Wrap a sum or a product, which a desktop works out in 64 bits for integers of any size."""
    make = making(function, dtype_at)

    def call(*args: Any, **options: Any) -> Any:
        if not args or len(args) > dtype_at or options.get("dtype") is not None:
            return make(*args, **options)
        if getattr(args[0], "dtype", None) is FLOAT:
            return function(*args, **options)
        terms = _as_array(args[0])
        if isinstance(terms, NUMPY_VALUES) and terms.dtype.kind in "iu" and terms.itemsize < 8:
            terms = terms.astype(terms.dtype.kind + "8")
        return widened(function(terms, *args[1:], **options))

    return call


def taking_32_bits(function: Function, start: int = 0) -> Function:
    """Wrap a function that refuses 64-bit counts or positions in its arguments from *start*."""

    def call(*args: Any, **options: Any) -> Any:
        options = {name: _narrowed(value) for name, value in options.items()}
        return function(*args[:start], *map(_narrowed, args[start:]), **options)

    return call


def drawing_integers(randint: Function) -> Function:
    """Wrap randint, whose limits must fit its type, and which gives a lone draw as an int."""

    def call(low: Any, high: Any = None, size: Any = None, dtype: Any = int) -> Any:
        drawn = randint(low, high, size, desktop_type(dtype))
        return int(drawn) if dtype is int and type(drawn) is np.int64 else drawn

    return call


def _all_widened(result: Any) -> Any:
    if not isinstance(result, (tuple, list)):
        return widened(result)
    parts = [widened(part) for part in result]
    return type(result)(*parts) if hasattr(result, "_fields") else type(result)(parts)


def _as_array(operand: Any) -> Any:
    return np.asarray(operand) if type(operand) in (list, tuple, range) else operand


def _widened_operands(operands: tuple[Any, ...]) -> list[Any]:
    arrays = [widened(_as_array(operand)) for operand in operands]
    # A Python int takes the type of the array beside it. Only without one is it a default integer.
    for array in arrays:
        if type(array) not in (int, bool) and getattr(array, "dtype", None) != np.bool:
            return arrays
    return [widened(np.asarray(array)[()]) if type(array) is int else array for array in arrays]


def _narrowed(value: Any) -> Any:
    if getattr(getattr(value, "dtype", None), "char", None) != "q" or not hasattr(value, "astype"):
        return value
    narrow = value.astype(np.long)
    if (narrow != value).any():
        raise OverflowError(f"in a browser this function takes counts up to {2**31 - 1:,}")
    return narrow
