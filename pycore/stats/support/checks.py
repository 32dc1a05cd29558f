"""Turn what a caller passes into clean numbers, or say what is wrong and how to mend it."""

import reprlib
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sized
from contextlib import contextmanager, suppress
from itertools import pairwise
from math import hypot, inf, isfinite, isnan
from random import Random
from typing import Any

from .summary import counted

Seed = Any  # None, an int, a random.Random or a NumPy generator
Data = Iterable[Any]

LARGEST = 1e150  # The squares of larger data, and their sums, can overflow.


class StatsError(ValueError):
    """Bad input, or a fit with no answer. The message gives the value and the remedy.

    >>> try:
    ...     norm(0, -1)
    ... except StatsError as error:
    ...     print(error)
    scale is -1, but must be above 0.
    """


def show(value: object) -> str:
    """A value as a message quotes it, cut short if it is long."""
    return reprlib.repr(plain(value))


def plain(value: Any) -> Any:
    """An array or a data frame as lists of Python's own values; anything else as it is."""
    if not hasattr(value, "__array__"):
        return value
    # A masked array gives None for what it masks. Converting it first would expose those values.
    return (value if hasattr(value, "filled") else value.__array__()).tolist()


def is_many(value: object) -> bool:
    """Whether this is a collection of values rather than a single one."""
    return (
        hasattr(value, "__iter__")
        and not isinstance(value, str | bytes)
        and getattr(value, "ndim", 1) > 0
    )


def number(value: Any, name: str, *, infinite: bool = False) -> float:
    """The value as a float, which is finite unless `infinite` allows otherwise."""
    if isinstance(value, str | bytes):
        raise StatsError(f"{name} is the text {show(value)}. Convert it with float() first.")
    try:
        x = float(value)
    except (TypeError, OverflowError):
        raise StatsError(f"{name} is {show(value)}, but must be a single number.") from None
    if isfinite(x) or (infinite and not isnan(x)):
        return x
    raise StatsError(f"{name} is {x}. Remove it, or replace it with a finite number.")


def positive(value: Any, name: str) -> float:
    """The value as a float above 0."""
    if (x := number(value, name)) <= 0:
        raise StatsError(f"{name} is {show(value)}, but must be above 0.")
    return x


def non_negative(value: Any, name: str) -> float:
    """The value as a float of 0 or more."""
    if (x := number(value, name)) < 0:
        raise StatsError(f"{name} is {show(value)}, but must be 0 or more.")
    return x


def probability(value: Any, name: str) -> float:
    """The value as a float from 0 to 1."""
    if not 0 <= (x := number(value, name)) <= 1:
        raise StatsError(f"{name} is {show(value)}, but must be from 0 to 1 (95% is 0.95).")
    return x


def confidence(value: Any) -> float:
    """The value as a float strictly between 0 and 1."""
    if not 0 < (x := number(value, "confidence")) < 1:
        raise StatsError(f"confidence is {show(value)}, but must be between 0 and 1 (95% is 0.95).")
    return x


def whole(value: Any, name: str, least: int = 0, most: float = inf) -> int:
    """The value as an int from `least` to `most`."""
    x = number(value, name)
    if not x.is_integer() or not least <= x <= most:
        limits = f"{least} or more" if most == inf else f"from {least} to {most:,}"
        raise StatsError(f"{name} is {show(value)}, but must be a whole number, {limits}.")
    return int(value)


def one_of(value: Any, name: str, choices: Iterable[Any]) -> str:
    """The value, which is one of some named choices."""
    if not isinstance(value, str) or value not in choices:
        raise StatsError(f"{name} is {show(value)}. Use one of {', '.join(map(repr, choices))}.")
    return value


def items(data: Any, name: str, least: int = 1) -> list[Any]:
    """The entries of a collection, of which there must be `least` or more."""
    if not is_many(data) or isinstance(data, Mapping):
        raise StatsError(f"{name} is {show(data)}, but must be a list of values.")
    entries = list(plain(data))
    if len(entries) < least:
        found = f"has only {show(entries)}" if entries else "is empty"
        raise StatsError(f"{name} {found}. Give at least {counted(least, 'value')}.")
    return entries


def numbers(data: Any, name: str, least: int = 1) -> list[float]:
    """A collection as a list of floats, of a size up to LARGEST."""
    entries = items(data, name, least)
    with suppress(OverflowError):  # An int that no float holds is named below.
        if set(map(type, entries)) <= {int, float} and hypot(*entries) <= LARGEST:
            return list(map(float, entries))
    values = [number(x, f"{name}[{i}]") for i, x in enumerate(entries)]
    for i, x in enumerate(values):
        if abs(x) > LARGEST:
            raise StatsError(
                f"{name}[{i}] is {x:g}, but the limit is {LARGEST:g}. Use larger units."
            )
    return values


def counts(data: Any, name: str, most: float = inf) -> list[float]:
    """A collection of whole numbers from 0 to `most`."""
    values = numbers(data, name)
    for i, x in enumerate(values):
        if not (x.is_integer() and 0 <= x <= most):
            whole(int(x) if x.is_integer() else x, f"{name}[{i}]", 0, most)
    return values


def columns(rows: Any, name: str) -> list[list[float]]:
    """The columns of a list of rows. A flat list is one column."""
    entries = items(rows, name)
    if not is_many(entries[0]):
        return [numbers(entries, name)]
    if not set(map(type, entries)) <= {list, tuple}:
        entries = [items(row, f"{name}[{i}]") for i, row in enumerate(entries)]
    for i, row in enumerate(entries):
        if len(row) != len(entries[0]):
            same_length(entries[0], row, f"{name}[0]", f"{name}[{i}]")
    try:
        return [numbers(column, name) for column in zip(*entries, strict=True)]
    except StatsError:
        for i, row in enumerate(entries):  # Again by rows, to name the place as the caller would.
            numbers(row, f"{name}[{i}]")
        raise


def same_length(first: Sized, second: Sized, first_name: str, second_name: str) -> None:
    """Insist that two collections pair off."""
    if len(first) != len(second):
        raise StatsError(
            f"{first_name} has length {len(first)} but {second_name} has length {len(second)}. "
            "Give them one entry each for every item."
        )


def same_order(named: Mapping[str, Any]) -> None:
    """Insist that collections which will be paired by position have their cases in one order."""
    indexes = {}
    for name, data in named.items():
        if isinstance(data, set | frozenset):
            raise StatsError(f"{name} is a set, which has no order. Give a list.")
        if hasattr(data, "sort_index"):
            indexes[name] = list(data.index)
    for (first, before), (second, after) in pairwise(indexes.items()):
        if before != after and set(before) == set(after):
            raise StatsError(
                f"{first} and {second} have their index in different orders. To pair them by "
                "label, sort both with .sort_index(). To pair them by position, use .to_numpy()."
            )


def sums_to_one(probabilities: Iterable[Any], name: str) -> None:
    """Insist that probabilities add up to 1, apart from rounding in the last digits."""
    if abs((total := float(sum(probabilities))) - 1) > 1e-9:
        raise StatsError(
            f"The sum of {name} is {total:.10g}, but must be 1. "
            "Correct the entries, or divide each by their total."
        )


def log_value(function: Any, *point: Any) -> float:
    """A caller's log-likelihood at a point, or -inf where it is undefined, as log(0) is."""
    try:
        value = function(*point)
    except (ValueError, ArithmeticError):
        return -inf
    except TypeError as error:
        if "complex" in str(error):  # A fractional power of a negative number.
            return -inf
        raise
    if type(value) is float and value == value:
        return value
    if value is None or is_many(value):
        raise StatsError(f"The function returned {show(value)}. Make it return one number.")
    return -inf if isinstance(value, complex) or value != value else float(value)


@contextmanager
def probing() -> Iterator[None]:
    """Silence NumPy's warnings while a caller's function is tried where it may be undefined."""
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        yield


def check_finite(function: Any, name: str, remedy: str, *point: Any) -> float:
    """A caller's log-likelihood at a point where it has to be finite."""
    where = f"at {', '.join(map(show, point))}. {remedy}"
    try:
        value = function(*point)
    except (ValueError, ArithmeticError) as error:
        raise StatsError(f"{name} fails ({str(error).rstrip('.')}) {where}") from error
    if not isfinite(checked := log_value(lambda: value)):
        raise StatsError(f"{name} is {value} {where}")
    return checked


def is_numpy_generator(seed: Seed) -> bool:
    """Whether a seed is one of NumPy's generators, old or new."""
    return hasattr(seed, "bytes")


def generator(seed: Seed) -> Random:
    """The source of randomness that a seed stands for."""
    if isinstance(seed, Random):
        return seed
    if is_numpy_generator(seed):
        return Random(seed.bytes(16))
    return Random() if seed is None else Random(whole(seed, "seed"))


def labels(entries: list[Any], name: str) -> None:
    """Insist that each entry can name a state or a class."""
    try:
        if not any(map(is_missing, set(entries))):
            return
    except TypeError:
        pass
    for i, entry in enumerate(entries):
        if isinstance(entry, list | set | dict):
            raise StatsError(f"{name}[{i}] is {show(entry)}. Use text, a number or a tuple.")
        if is_missing(entry):
            raise StatsError(f"{name}[{i}] is missing ({show(entry)}). Remove it, or fill it in.")


def is_missing(value: Any) -> bool:
    """Whether a value is None, NaN, or pandas' NA, which is neither equal nor unequal to itself."""
    try:
        return value is None or bool(value != value)
    except TypeError:
        return True
