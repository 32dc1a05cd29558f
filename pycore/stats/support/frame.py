"""The rows and columns of a caller's table: a dict of columns, a data frame or a list of dicts."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from copy import copy
from typing import Any

from pycore.language import gettext, ngettext

from . import checks
from .checks import StatsError, show
from .design import by_name

PLAIN_TYPES = {int, float, bool, str, type(None)}


class Frame:
    """Some columns of a table as plain lists, without the rows in which any of them is missing."""

    def __init__(self, columns: dict[str, Any], length: int) -> None:
        checks.same_order(columns)
        self.length, self.rows = length, list(range(length))
        self.columns = {name: values_of(column, name) for name, column in columns.items()}
        # pandas can mark a column as a category, and give its levels an order.
        self.levels = {
            name: list(column.dtype.categories)
            for name, column in columns.items()
            if hasattr(getattr(column, "dtype", None), "categories")
        }
        gaps = {}
        for name, values in self.columns.items():
            if len(values) != length:
                raise StatsError(
                    ngettext(
                        "{name} has {n:,} value, but {other} has {length:,}. Give every column "
                        "one value for each row, with None for a missing one.",
                        "{name} has {n:,} values, but {other} has {length:,}. Give every column "
                        "one value for each row, with None for a missing one.",
                        len(values),
                        name=name,
                        other=next(iter(columns)),
                        length=length,
                    )
                )
            gaps[name] = missing_rows(values, name)
        self.missing = {name: len(rows) for name, rows in gaps.items() if rows}
        incomplete = set[int]().union(*gaps.values())
        self.dropped = len(incomplete)
        if incomplete:
            self.keep([i for i in self.rows if i not in incomplete])

    def keep(self, positions: list[int]) -> None:
        """Keep only these of the present rows."""
        self.rows = take(self.rows, positions)
        self.columns = {name: take(values, positions) for name, values in self.columns.items()}

    def with_gaps(self, values: Iterable[Any], filler: Any) -> list[Any]:
        """One value for each of the caller's rows, given one for each of the present rows."""
        results = [filler] * self.length
        for row, value in zip(self.rows, values, strict=True):
            results[row] = value
        return results


def as_columns(table: Any, names: Sequence[str] = ()) -> dict[str, Any] | None:
    """The columns of a table by name, or None if it is not a table."""
    if fields := getattr(getattr(table, "dtype", None), "names", None):
        return {name: table[name] for name in fields}
    if isinstance(table, list | tuple) and table and all(isinstance(r, Mapping) for r in table):
        keys = dict.fromkeys(key for row in table for key in row)
        return {str(key): [row.get(key) for row in table] for key in keys}
    return by_name(table, names)


def columns_of(table: Any) -> dict[str, Any]:
    """The columns of what has to be a table."""
    if not (columns := as_columns(table)):
        raise StatsError(
            gettext(
                "table is {table}, but must be a dict of columns, as read_table gives, or a data "
                "frame.",
                table=show(table),
            )
        )
    return columns


def column_of(columns: dict[str, Any], given: Any) -> Any:
    """The column that an argument names, or the values that it gives."""
    if not isinstance(given, str):
        return given
    if given not in columns:
        raise StatsError(no_such_column(given, columns))
    return columns[given]


def no_such_column(name: str, columns: Collection[str]) -> str:
    """The message for a name that a table lacks."""
    from difflib import get_close_matches

    lower = {column.lower(): column for column in columns}
    close = get_close_matches(name.lower(), lower, n=1)
    sentences = [gettext("The table has no column {name!r}.", name=name)]
    if close:
        sentences.append(gettext("Did you mean {name!r}?", name=lower[close[0]]))
    return " ".join([*sentences, gettext("Its columns are {columns}.", columns=list(columns)[:30])])


def values_of(column: Any, name: str) -> list[Any]:
    """A column as a list of Python's own values."""
    if not checks.is_many(column) or isinstance(column, Mapping):
        raise StatsError(
            gettext(
                "{name} is {column}, but must be a list with a value for each row.",
                name=name,
                column=show(column),
            )
        )
    values = list(native(column))
    return values if set(map(type, values)) <= PLAIN_TYPES else list(map(native, values))


def native(value: Any) -> Any:
    """A value or an array from NumPy or pandas as Python's own; anything else as it is."""
    kind = getattr(getattr(value, "dtype", None), "kind", "")
    if kind in ("M", "m") and not hasattr(value, "iloc"):
        value = value.astype(f"{kind}8[us]")  # NumPy would turn nanoseconds into plain ints.
    return value.tolist() if hasattr(value, "tolist") else value


def missing_rows(values: list[Any], name: str) -> list[int]:
    """The positions of None, NaN, pandas' NA and blank text."""
    try:
        distinct = set(values)
    except TypeError:
        raise StatsError(
            gettext(
                "{name} is {values}. Give one number or text for each row.",
                name=name,
                values=show(values),
            )
        ) from None
    if set(map(type, distinct)) <= {int, float, bool}:
        return [i for i, x in enumerate(values) if x != x]
    gaps = {x for x in distinct if checks.is_missing(x) or (isinstance(x, str) and not x.strip())}
    return [i for i, x in enumerate(values) if x in gaps] if gaps else []


def count_rows(table: Any) -> int:
    """The length of a table's columns, which must be the same for all."""
    columns = columns_of(table)
    checks.same_order(columns)
    first, *others = ((name, values_of(column, name)) for name, column in columns.items())
    for name, values in others:
        checks.same_length(first[1], values, repr(first[0]), repr(name))
    return len(first[1])


def take(data: Any, rows: Sequence[int]) -> Any:
    """These rows of a table or a column, as the same kind of thing."""
    if hasattr(data, "iloc"):
        return data.iloc[list(rows)].reset_index(drop=True)
    if hasattr(data, "take"):
        return data[list(rows)]
    if isinstance(data, Mapping):
        table = copy(data) if isinstance(data, dict) else {}
        table.update((name, take(column, rows)) for name, column in data.items())
        return table
    return [data[i] for i in rows]
