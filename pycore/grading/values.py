"""Answers as plain data: convert, compare and show them, whatever form they came in."""

import math
import reprlib
from collections.abc import Callable, Iterable, Mapping, Set
from itertools import islice
from numbers import Integral, Rational, Real
from typing import Any, NamedTuple

from pycore.language import gettext, ngettext

WITHIN = 1e-9
RELATIVE = 1e-6
LONGEST_ANSWER = 200_000  # items read from a generator, which may never end
_SCALARS = frozenset({int, float, bool, str, type(None)})


class FromTuple(list[Any]):
    """The items of a tuple. They compare as a list, but the reader is shown a tuple."""


class FromArray(list[Any]):
    """The items of an array, likewise."""


def copied(value: Any) -> Any:
    """Return a copy of an input that a function may change without harm."""
    kind = list if type(value) in (FromTuple, FromArray) else type(value)
    if kind is list or kind is tuple:
        flat = _SCALARS.issuperset(map(type, value))
        return kind(value if flat else map(copied, value))
    if kind is dict:
        if _SCALARS.issuperset(map(type, value.values())):
            return value.copy()
        return {key: copied(item) for key, item in value.items()}
    return value if kind in _SCALARS or not hasattr(kind, "copy") else value.copy()


def plain(value: Any) -> Any:
    """Return an answer as numbers, strings, sets, lists and dicts.

    A subclass becomes the built-in type, so that an answer cannot bring its own `__eq__`.

    >>> plain((range(2), {"a": (x / 2 for x in (1, 3))}))
    [[0, 1], {'a': [0.5, 1.5]}]
    """
    kind = type(value)
    if kind in _SCALARS:
        return value
    if kind is list or kind is tuple:
        flat = _SCALARS.issuperset(map(type, value))
        return (list if kind is list else FromTuple)(value if flat else map(plain, value))
    if kind is dict or isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    if hasattr(kind, "tolist"):  # NumPy's arrays and scalars
        items = plain(value.tolist())
        return FromArray(items) if type(items) is list else items
    if isinstance(value, complex):  # eigenvectors come as complex numbers
        number = complex(value)
        return number.real if abs(number.imag) <= WITHIN else number
    if isinstance(value, Integral):
        return int(value)
    if isinstance(value, Rational):
        from fractions import Fraction

        return Fraction(int(value.numerator), int(value.denominator))
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, Set):
        return frozenset(value) if isinstance(value, frozenset) else set(value)
    if isinstance(value, Real) or hasattr(value, "__float__"):
        return float(value)
    if isinstance(value, Iterable):
        items = islice(value, LONGEST_ANSWER)
        return plain(tuple(items) if isinstance(value, tuple | FromTuple) else list(items))
    return value


def is_number(value: Any) -> bool:
    return type(value) is float or type(value) is int or isinstance(value, Real)


def leaves(value: Any) -> list[Any]:
    """Return everything that a plain answer holds, out of its lists and dicts."""
    if type(value) is dict:
        value = list(value.values())
    if not isinstance(value, list):
        return [value]
    if _SCALARS.issuperset(map(type, value)):
        return value
    return [leaf for item in value for leaf in leaves(item)]


def has_nan(value: Any) -> bool:
    return any(type(leaf) is float and math.isnan(leaf) for leaf in leaves(value))


class Difference(NamedTuple):
    """The first place at which two answers differ, and what each holds there."""

    path: tuple[Any, ...]
    found: Any
    expected: Any

    @property
    def place(self) -> str:
        return "answer" + "".join(f"[{show(key)}]" for key in self.path)


def difference(
    found: Any, expected: Any, same: Callable[[Any, Any], bool], *, any_length: bool = False
) -> Difference | None:
    """Compare two plain answers, leaf by leaf. A key that a dict leaves out counts as zero."""
    pairs: Iterable[tuple[Any, Any, Any]]
    if isinstance(found, list) and isinstance(expected, list):
        if len(found) != len(expected) and not (any_length and found):
            return Difference((), found, expected)
        if _SCALARS.issuperset(map(type, found)) and found == expected:
            return None
        pairs = zip(range(len(found)), found, expected, strict=False)
    elif type(found) is dict and type(expected) is dict:
        if any((found | expected)[key] != 0 for key in found.keys() ^ expected.keys()):
            return Difference((), found, expected)
        pairs = ((key, found[key], expected[key]) for key in expected if key in found)
    else:
        return None if same(found, expected) else Difference((), found, expected)
    for key, one, other in pairs:
        if inner := difference(one, other, same, any_length=any_length):
            return inner._replace(path=(key, *inner.path))
    return None


class Tolerance(NamedTuple):
    """Two numbers are the same if they are this near, absolutely or relatively."""

    within: float = WITHIN
    relative: float = RELATIVE

    def same(self, one: Any, other: Any) -> bool:
        if not (is_number(one) and is_number(other)):
            return _equal(one, other)
        if one == other:
            return True
        if one != one and other != other:  # two programs that both give NaN behave alike
            return True
        try:
            return math.isclose(one, other, rel_tol=self.relative, abs_tol=self.within)
        except OverflowError:  # an integer beyond the range of floats
            return False


def near(one: Any, other: Any, *, within: float = WITHIN, relative: float = RELATIVE) -> bool:
    """Say whether two numbers, or lists or dicts of them, are equal but for rounding."""
    return difference(plain(one), plain(other), Tolerance(within, relative).same) is None


def kind_of(value: Any) -> str:
    """Name the form of a plain answer, as in "a list of 3 items"."""
    if type(value) is FromTuple:
        return ngettext("a tuple of {n:,} item", "a tuple of {n:,} items", len(value))
    if type(value) is FromArray:
        return ngettext("an array of {n:,} item", "an array of {n:,} items", len(value))
    if isinstance(value, list):
        return ngettext("a list of {n:,} item", "a list of {n:,} items", len(value))
    if type(value) is dict and value:
        return gettext("a dict with the keys `{keys}`", keys=show(list(value), 80)[1:-1])
    if type(value) is dict:
        return gettext("an empty dict")
    if value is None:
        return "`None`"
    if is_number(value):
        return gettext("a number")
    if isinstance(value, str):
        return gettext("a string")
    # Translators: A value of some other Python type, as in "a `set`".
    return gettext("a `{type}`", type=type(value).__name__)


def wrong_form(found: Any, expected: Any, *, any_length: bool = False) -> Difference | None:
    """Find where an answer differs from the expected one in more than its values."""
    return difference(found, expected, _same_kind, any_length=any_length)


def _same_kind(one: Any, other: Any) -> bool:
    return type(one) is type(other) or (is_number(one) and is_number(other)) or _equal(one, other)


def _equal(found: Any, expected: Any) -> bool:
    """Compare by the expected value's `__eq__` alone. `==` would also ask the answer's."""
    kind: Any = type(expected)
    result = kind.__eq__(expected, found)
    return result is not NotImplemented and bool(result)


def show(value: Any, width: int = 400) -> str:
    """Write a value as Python would, but briefly."""
    text = _text(value, depth=4)
    return text if len(text) <= width else text[: width - 1] + "…"


def _text(value: Any, depth: int) -> str:
    if isinstance(value, float):
        return repr(float(f"{value:.7g}"))
    if isinstance(value, str):
        return repr(value[:400])
    if type(value) not in (list, tuple, dict, FromTuple, FromArray):
        if callable(value) and hasattr(value, "__name__"):
            return str(value.__name__)
        if isinstance(value, int) and value.bit_length() > 1000:
            digits = round(math.log10(abs(value)))
            return ngettext(
                "an integer of about {n:,} digit", "an integer of about {n:,} digits", digits
            )
        return reprlib.repr(value)
    shown = list(islice(value, 12 if depth else 0))
    items = [_text(item, depth - 1) for item in shown]
    if type(value) is dict:
        values = (_text(value[key], depth - 1) for key in shown)
        items = [f"{key}: {item}" for key, item in zip(items, values, strict=True)]
    if len(value) > len(shown):
        # Translators: This ends a list that is cut short, as in [1, 2, … 98 more].
        items.append(ngettext("… {n:,} more", "… {n:,} more", len(value) - len(shown)))
    inside = ", ".join(items)
    if type(value) in (tuple, FromTuple):
        return f"({inside},)" if len(value) == 1 else f"({inside})"
    return f"[{inside}]" if isinstance(value, list) else f"{{{inside}}}"
