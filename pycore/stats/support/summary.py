"""How results print: a title, a table and a few notes."""

from collections.abc import Iterable, Sequence
from math import isnan

from pycore.language import gettext, pad_column


class Result:
    """A result, which shows the same summary whether it is printed or ends a cell."""

    def summary(self) -> str:
        """The result as a few lines of text."""
        raise NotImplementedError

    def __repr__(self) -> str:
        return self.summary()


def cell(value: object) -> str:
    """One value as it appears in a summary: six figures for a float."""
    if isinstance(value, float):
        return (
            gettext("undefined") if isnan(value) else f"{value + 0.0:.6g}"
        )  # + 0.0 turns -0 into 0.
    if isinstance(value, tuple):
        return f"({', '.join(map(cell, value))})"
    return str(value)


def named_values(values: dict[str, object]) -> str:
    """Named values on one line."""
    return ", ".join(f"{name} {cell(value)}" for name, value in values.items())


def table(
    title: str, header: Sequence[object], rows: Iterable[Sequence[object]], *notes: str
) -> str:
    """A titled table with labels to the left, values to the right and any notes below."""
    cells = [[cell(value) for value in row] for row in (header, *rows)]
    columns = [pad_column(column, right=j > 0) for j, column in enumerate(zip(*cells, strict=True))]
    lines = ["  ".join(row) for row in zip(*columns, strict=True)]
    return "\n".join([title, *lines, *filter(None, notes)])
