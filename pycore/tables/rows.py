"""What the readers of each kind of file have in common."""

import re
from collections.abc import Iterator
from typing import NamedTuple

SAMPLE = 100
"""The number of rows from which the layout is worked out."""

UNIT = re.compile(r"[(\[<]\D+[)\]>]")  # As in (cm), [kg] or R's <dbl>.
RULE = re.compile(r"[-=_+:| \t]*[-=_]{3}[-=_+:| \t]*")  # A line drawn under the names.
DATE = re.compile(
    r"\d{1,4}([-/. ])(\d\d?|[A-Za-z]{3,9})\1\d{1,4}([T ]\d\d?:[\d:.]+( ?[AP]M|Z|[-+][\d:]+)?)?"
)

Row = tuple[int, list[str]]
"""The number of the line on which a row starts, and its cells."""


class Extent(NamedTuple):
    """The options of read_table that say where the table is."""

    header: int | None
    first_line: int | None
    last_line: int | None

    @property
    def start(self) -> int:
        """The first line that can be part of the table."""
        return (self.first_line if self.header == 0 else self.header) or 1


class Rows(NamedTuple):
    """The rows that have something in them, and what separated their cells."""

    rows: Iterator[Row]
    delimiter: str  # It is empty for a workbook.
