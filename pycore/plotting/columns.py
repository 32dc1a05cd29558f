"""Convert the arguments of plotting calls to columns of floats."""

from __future__ import annotations

import sys
from array import array
from binascii import b2a_base64
from collections.abc import Iterable, Mapping, Sized
from importlib import import_module
from itertools import islice
from math import inf, isfinite, nan
from typing import Any, TypeAlias

from pycore.language import gettext, ngettext

Column: TypeAlias = "array[float]"

MAX_VALUES = 5_000_000
# Below this length a loop in Python is as quick as a call into NumPy.
_LONG = 5_000


def is_scalar(value: object) -> bool:
    """Whether value is one number or one string, rather than a sequence."""
    if isinstance(value, str | bytes) or getattr(value, "ndim", None) == 0:
        return True
    return not isinstance(value, Iterable)


def listed(values: Any, name: str) -> Any:
    """values as a list or an array, which can be measured and read twice."""
    if is_scalar(values):
        if hasattr(values, "dtype") and values.dtype.kind in "Mm":
            return values.reshape(1)  # item() would turn some of NumPy's dates into integers.
        return [values.item() if hasattr(values, "item") else values]
    if isinstance(values, Mapping):
        raise TypeError(
            gettext("{name} is a dictionary: plot its .keys() and its .values()", name=name)
        )
    if hasattr(values, "to_numpy"):
        values = values.to_numpy()
    if not hasattr(values, "ndim") and not isinstance(values, list | tuple | array):
        values = list(islice(values, MAX_VALUES + 1))
    if getattr(values, "size", len(values)) > MAX_VALUES:
        raise ValueError(
            gettext(
                "{name} has more than {limit:,} values: plot a sample of them",
                name=name,
                limit=MAX_VALUES,
            )
        )
    return values


def is_table(values: Any) -> bool:
    """Whether listed values are rows of values."""
    return len(values) > 0 and not is_scalar(values[0])


def samples_of(values: Any, name: str) -> list[Any]:
    """One sample or several: the lists in a list, or the columns of an array."""
    values = listed(values, name)
    if not is_table(values):
        return [values]
    return list(values.T if getattr(values, "ndim", 1) == 2 else values)


def column(values: Any, name: str) -> Column:
    """A copy of values as floats, with NaN for None."""
    values = listed(values, name)
    if hasattr(values, "dtype"):
        if values.ndim == 2 and values.shape[1] == 1:
            values = values[:, 0]
        if values.ndim != 1:
            raise ValueError(
                gettext(
                    "{name} must be one sequence, but has the shape {shape}",
                    name=name,
                    shape=values.shape,
                )
            )
        if values.dtype.kind in "biuf":
            floats = values.astype("d")
            return array("d", (floats.filled(nan) if hasattr(floats, "mask") else floats).tobytes())
        if values.dtype.kind in "Mm":
            raise TypeError(
                gettext("{name} must hold numbers here, not dates or durations", name=name)
            )
        values = values.tolist()
    try:
        return array("d", values)
    except (TypeError, OverflowError):
        return array("d", (number(v, f"{name}[{i}]", gap=True) for i, v in enumerate(values)))


def number(value: Any, name: str, *, gap: bool = False) -> float:
    """value as a float, which must be finite unless a gap is allowed."""
    if value is None and gap:
        return nan
    if getattr(value, "size", None) == 1:
        value = value.item()
    try:
        result: float = array("d", [value])[0]
    except TypeError:
        raise TypeError(
            gettext("{name} must be a real number, not {value!r:.60}", name=name, value=value)
        ) from None
    except OverflowError:
        raise ValueError(
            gettext("{name} is too large for a float: plot its logarithm", name=name)
        ) from None
    if not gap and not isfinite(result):
        raise ValueError(gettext("{name} must be finite, not {result}", name=name, result=result))
    return result


def table(rows: Any, name: str) -> tuple[Column, int, int]:
    """A table's values row by row, with its number of rows and of columns."""
    rows = listed(rows, name)
    if not is_table(rows) or getattr(rows, "ndim", 2) != 2:
        raise ValueError(
            gettext("{name} must be a table of numbers: a list of rows, or a 2-D array", name=name)
        )
    values = column(rows[0], f"{name}[0]")
    width = len(values)
    if width * len(rows) > MAX_VALUES:
        raise ValueError(
            gettext(
                "{name} has more than {limit:,} values: use a coarser grid",
                name=name,
                limit=MAX_VALUES,
            )
        )
    for i in range(1, len(rows)):
        row = column(rows[i], f"{name}[{i}]")
        same_length({f"{name}[0]": range(width), f"{name}[{i}]": row})
        values += row
    return values, len(rows), width


def same_length(named: Mapping[str, Any]) -> None:
    """Refuse sequences that do not pair up."""
    (first, expected), *others = named.items()
    for name, values in others:
        if len(values) != len(expected):
            message = ngettext(
                "{first} and {second} must have the same length, "
                "but {first} has {n} value and {second} has {other}",
                "{first} and {second} must have the same length, "
                "but {first} has {n} values and {second} has {other}",
                len(expected),
                first=first,
                second=name,
                other=len(values),
            )
            raise ValueError(message)


def one_for_each(samples: Sized, values: Sized, name: str) -> None:
    """Refuse an option that does not have one value for each sample."""
    if len(values) != len(samples):
        message = ngettext(
            "there is {n} sample, but {name} has {count}: give one for each sample",
            "there are {n} samples, but {name} has {count}: give one for each sample",
            len(samples),
            name=name,
            count=len(values),
        )
        raise ValueError(message)


def broadcast(**named: Column) -> list[Column]:
    """The columns at one length: a single value is repeated to match the rest."""
    several = {name: values for name, values in named.items() if len(values) != 1}
    if not several:
        return list(named.values())
    same_length(several)
    length = len(next(iter(several.values())))
    return [values * length if len(values) == 1 else values for values in named.values()]


def _as_ndarray(values: Column) -> Any:
    """A view of a long column if the program has loaded NumPy anyway, and otherwise None."""
    numpy = sys.modules.get("numpy")
    return numpy.frombuffer(values) if numpy and len(values) >= _LONG else None


def to_ndarray(values: Any) -> Any:
    """Floats as the array that matplotlib would return. This is what first loads NumPy."""
    return import_module("numpy").array(values, dtype=float)


def indices(length: int) -> Column:
    """0, 1, 2, ... as a column."""
    if length >= _LONG and (numpy := sys.modules.get("numpy")):
        return column(numpy.arange(length), "x")
    return array("d", range(length))


def all_finite(values: Column) -> bool:
    if (view := _as_ndarray(values)) is not None:
        return bool((abs(view) < inf).all())
    return isfinite(sum(values)) or all(map(isfinite, values))


def extent(values: Column, *, above: float = -inf) -> tuple[float, float] | None:
    """The least and the greatest of the finite values above a floor, if there are any."""
    if (view := _as_ndarray(values)) is not None:
        view = view[(view > above) & (view < inf)]
        return (float(view.min()), float(view.max())) if view.size else None
    if values and isfinite(sum(values)) and (least := min(values)) > above:
        return least, max(values)
    kept = [v for v in values if above < v < inf]
    return (min(kept), max(kept)) if kept else None


def position(values: Column, value: float) -> int:
    """Where value first occurs."""
    view = _as_ndarray(values)
    return values.index(value) if view is None else int((view == value).argmax())


def ordered(values: Column) -> Column:
    """The finite values, from least to greatest."""
    if (view := _as_ndarray(values)) is not None:
        view = view[abs(view) < inf]
        view.sort()
        return column(view, "x")
    return array("d", sorted(filter(isfinite, values)))


def pack(values: Column) -> str:
    """The column's bytes in base64: exact, quick, and able to carry NaN through JSON."""
    return b2a_base64(values, newline=False).decode("ascii")
