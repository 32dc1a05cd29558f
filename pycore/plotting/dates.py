"""Dates on an axis. As in matplotlib, a date's place is its number of days since 1970, in UTC."""

from __future__ import annotations

from array import array
from math import isfinite, nan
from typing import Any

from pycore.language import gettext
from pycore.plotting.columns import Column, column

EPOCH = 719_163  # The ordinal of 1 January 1970.
SECONDS = 86_400  # In a day.
FIRST, LAST = -719_162, 2_932_897  # The places of the start of year 1 and the end of 9999.


def is_date(value: object) -> bool:
    """Whether value is a date, with or without a time, of Python's, NumPy's or pandas'."""
    return hasattr(value, "toordinal") or type(value).__name__ == "datetime64"


def are_dates(values: Any) -> bool:
    """Whether listed values start with a date, after any gaps."""
    if hasattr(values, "dtype") and values.dtype.kind != "O":
        return bool(values.dtype.kind == "M")
    return is_date(next((value for value in values if not _is_gap(value)), None))


def to_days(values: Any, name: str) -> Column:
    """The places of listed dates, with NaN for those that are missing."""
    if hasattr(values, "dtype") and values.dtype.kind == "M":
        return column(_numpy_days(values), name)
    return array("d", (_place(value, name, i) for i, value in enumerate(values)))


def to_lengths(values: Any) -> Any:
    """Listed timedeltas as numbers of days. Anything else is left as it is."""
    if hasattr(values, "dtype") and values.dtype.kind == "m":
        return values / values.dtype.type(1, "D")
    if len(values) and hasattr(values[0], "total_seconds"):
        return [value.total_seconds() / SECONDS for value in values]
    return values


def to_text(days: float, *, with_time: bool = True) -> str:
    """A place as an ISO date, followed by its time unless that is midnight."""
    from datetime import datetime, timedelta

    if not isfinite(days) or not FIRST <= days < LAST - 1 / SECONDS:
        return gettext("a date out of range")
    moment = datetime(1970, 1, 1) + timedelta(seconds=round(days * SECONDS))
    text = moment.isoformat(" ").removesuffix(":00").removesuffix(" 00:00")
    return text if with_time else text[:10]


def _is_gap(value: Any) -> bool:
    return value is None or (isinstance(value, float) and value != value)


def _numpy_days(values: Any) -> Any:
    since = values.astype("datetime64[us]") - values.dtype.type(0, "us")
    return since / since.dtype.type(1, "D")


def _place(value: Any, name: str, index: int) -> float:
    if isinstance(value, str):
        from datetime import datetime

        try:
            value = datetime.fromisoformat(value)
        except ValueError:
            raise ValueError(
                gettext(
                    "this axis shows dates, but {name} has {value!r:.60}: write it as '2024-01-31'",
                    name=name,
                    value=value,
                )
            ) from None
    if not is_date(value) and not _is_gap(value):
        raise TypeError(
            gettext(
                "{name} mixes dates with other values: {name}[{index}] is {value!r:.60}",
                name=name,
                index=index,
                value=value,
            )
        )
    if value is None or value != value:
        return nan
    if not hasattr(value, "toordinal"):
        return float(_numpy_days(value))
    seconds = 0.0
    if hasattr(value, "hour"):
        seconds = 3600 * value.hour + 60 * value.minute + value.second + value.microsecond / 1e6
        if offset := value.utcoffset():
            seconds -= offset.total_seconds()
    return float(value.toordinal() - EPOCH + seconds / SECONDS)
