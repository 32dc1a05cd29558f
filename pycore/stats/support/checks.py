"""Turn what a caller passes into clean numbers, or say what is wrong and how to fix it."""

import reprlib
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sized
from contextlib import contextmanager, suppress
from itertools import pairwise
from math import hypot, inf, isfinite, isnan
from random import Random
from typing import Any

from pycore.language import gettext, ngettext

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
        # Translators: in messages, {name} is a name from the reader's code, or a noun phrase.
        raise StatsError(
            gettext(
                "{name} is the text {value}. Convert it with float() first.",
                name=name,
                value=show(value),
            )
        )
    try:
        x = float(value)
    except (TypeError, OverflowError):
        raise StatsError(
            gettext("{name} is {value}, but must be a single number.", name=name, value=show(value))
        ) from None
    if isfinite(x) or (infinite and not isnan(x)):
        return x
    raise StatsError(
        gettext(
            "{name} is {value}. Remove it, or replace it with a finite number.", name=name, value=x
        )
    )


def positive(value: Any, name: str) -> float:
    """The value as a float above 0."""
    if (x := number(value, name)) <= 0:
        raise StatsError(
            gettext("{name} is {value}, but must be above 0.", name=name, value=show(value))
        )
    return x


def non_negative(value: Any, name: str) -> float:
    """The value as a float of 0 or more."""
    if (x := number(value, name)) < 0:
        raise StatsError(
            gettext("{name} is {value}, but must be 0 or more.", name=name, value=show(value))
        )
    return x


def probability(value: Any, name: str) -> float:
    """The value as a float from 0 to 1."""
    if not 0 <= (x := number(value, name)) <= 1:
        raise StatsError(
            gettext(
                "{name} is {value}, but must be from 0 to 1 (95% is 0.95).",
                name=name,
                value=show(value),
            )
        )
    return x


def confidence(value: Any) -> float:
    """The value as a float strictly between 0 and 1."""
    if not 0 < (x := number(value, "confidence")) < 1:
        raise StatsError(
            gettext(
                "confidence is {value}, but must be between 0 and 1 (95% is 0.95).",
                value=show(value),
            )
        )
    return x


def whole(value: Any, name: str, least: int = 0, most: float = inf) -> int:
    """The value as an int from `least` to `most`."""
    x = number(value, name)
    if not x.is_integer() or not least <= x <= most:
        if most == inf:
            raise StatsError(
                gettext(
                    "{name} is {value}, but must be a whole number, {least} or more.",
                    name=name,
                    value=show(value),
                    least=least,
                )
            )
        raise StatsError(
            gettext(
                "{name} is {value}, but must be a whole number, from {least} to {most:,}.",
                name=name,
                value=show(value),
                least=least,
                most=most,
            )
        )
    return int(value)


def one_of(value: Any, name: str, choices: Iterable[Any]) -> str:
    """The value, which is one of some named choices."""
    if not isinstance(value, str) or value not in choices:
        raise StatsError(
            gettext(
                "{name} is {value}. Use one of {choices}.",
                name=name,
                value=show(value),
                choices=", ".join(map(repr, choices)),
            )
        )
    return value


def items(data: Any, name: str, least: int = 1) -> list[Any]:
    """The entries of a collection, of which there must be `least` or more."""
    if not is_many(data) or isinstance(data, Mapping):
        raise StatsError(
            gettext("{name} is {data}, but must be a list of values.", name=name, data=show(data))
        )
    entries = list(plain(data))
    if len(entries) < least:
        found = (
            gettext("{name} has only {entries}.", name=name, entries=show(entries))
            if entries
            else gettext("{name} is empty.", name=name)
        )
        advice = ngettext("Give at least {n} value.", "Give at least {n} values.", least)
        raise StatsError(f"{found} {advice}")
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
                gettext(
                    "{name}[{i}] is {x:g}, but the limit is {limit:g}. Use larger units.",
                    name=name,
                    i=i,
                    x=x,
                    limit=LARGEST,
                )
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
    """Check that two collections have the same length."""
    if len(first) != len(second):
        raise StatsError(
            gettext(
                "{first_name} has length {length} but {second_name} has length {second_length}. "
                "Give them one entry each for every item.",
                first_name=first_name,
                length=len(first),
                second_name=second_name,
                second_length=len(second),
            )
        )


def same_order(named: Mapping[str, Any]) -> None:
    """Check that collections which will be paired by position have their cases in one order."""
    indexes = {}
    for name, data in named.items():
        if isinstance(data, set | frozenset):
            raise StatsError(
                gettext("{name} is a set, which has no order. Give a list.", name=name)
            )
        if hasattr(data, "sort_index"):
            indexes[name] = list(data.index)
    for (first, before), (second, after) in pairwise(indexes.items()):
        if before != after and set(before) == set(after):
            raise StatsError(
                gettext(
                    "{first} and {second} have their index in different orders. To pair them by "
                    "label, sort both with .sort_index(). To pair them by position, use "
                    ".to_numpy().",
                    first=first,
                    second=second,
                )
            )


def sums_to_one(probabilities: Iterable[Any], name: str) -> None:
    """Check that probabilities add up to 1, apart from rounding in the last digits."""
    if abs((total := float(sum(probabilities))) - 1) > 1e-9:
        raise StatsError(
            gettext(
                "The sum of {name} is {total:.10g}, but must be 1. Correct the entries, or divide "
                "each by their total.",
                name=name,
                total=total,
            )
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
        raise StatsError(
            gettext("The function returned {value}. Make it return one number.", value=show(value))
        )
    return -inf if isinstance(value, complex) or value != value else float(value)


@contextmanager
def ignoring_warnings() -> Iterator[None]:
    """Silence NumPy's warnings while a caller's function is tried where it may be undefined."""
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        yield


def check_finite(function: Any, name: str, remedy: str, *point: Any) -> float:
    """A caller's log-likelihood at a point where it has to be finite. `remedy` is untranslated."""
    try:
        value = function(*point)
    except (ValueError, ArithmeticError) as error:
        reason, where = str(error).rstrip("."), ", ".join(map(show, point))
        problem = gettext(
            "{name} fails ({reason}) at {point}.", name=name, reason=reason, point=where
        )
        raise StatsError(f"{problem} {gettext(remedy)}") from error
    if not isfinite(checked := log_value(lambda: value)):
        problem = gettext(
            "{name} is {value} at {point}.",
            name=name,
            value=value,
            point=", ".join(map(show, point)),
        )
        raise StatsError(f"{problem} {gettext(remedy)}")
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
    """Check that each entry can name a state or a class."""
    try:
        if not any(map(is_missing, set(entries))):
            return
    except TypeError:
        pass
    for i, entry in enumerate(entries):
        if isinstance(entry, list | set | dict):
            raise StatsError(
                gettext(
                    "{name}[{i}] is {entry}. Use text, a number or a tuple.",
                    name=name,
                    i=i,
                    entry=show(entry),
                )
            )
        if is_missing(entry):
            raise StatsError(
                gettext(
                    "{name}[{i}] is missing ({entry}). Remove it, or fill it in.",
                    name=name,
                    i=i,
                    entry=show(entry),
                )
            )


def is_missing(value: Any) -> bool:
    """Whether a value is None, NaN, or pandas' NA, which is neither equal nor unequal to itself."""
    try:
        return value is None or bool(value != value)
    except TypeError:
        return True
