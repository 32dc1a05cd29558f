"""Where a panel sits in its figure."""

from __future__ import annotations

from typing import Any, NamedTuple

from pycore.language import gettext

MAX_PANELS = 100

Box = tuple[int, int, int, int]  # The grid lines at the top, left, bottom and right.


class Cell(NamedTuple):
    """The places from first to last of a grid, counted from 0 along the rows."""

    rows: int
    columns: int
    first: int
    last: int

    def box(self, height: int, width: int) -> Box:
        """The cell's edges on a finer grid, whose sides are multiples of its own."""
        down, along = height // self.rows, width // self.columns
        top, bottom = self.first // self.columns, self.last // self.columns
        left, right = sorted((self.first % self.columns, self.last % self.columns))
        return top * down, left * along, (bottom + 1) * down, (right + 1) * along

    def overlaps(self, other: Cell) -> bool:
        grid = self.rows * other.rows, self.columns * other.columns
        top, left, bottom, right = self.box(*grid)
        top2, left2, bottom2, right2 = other.box(*grid)
        return top < bottom2 and top2 < bottom and left < right2 and left2 < right


def read_cell(args: tuple[Any, ...]) -> Cell:
    """The cell that subplot(2, 2, 3), subplot(223) or subplot(2, 2, (3, 4)) means."""
    if len(args) == 1 and isinstance(args[0], int) and 111 <= args[0] <= 999:
        args = tuple(map(int, str(args[0])))
    if len(args) == 3:
        span = args[2] if isinstance(args[2], tuple) else (args[2], args[2])
        numbers = (*args[:2], *span)
        if len(numbers) == 4 and all(hasattr(n, "__index__") for n in numbers):
            rows, columns, first, last = map(int, numbers)
            if (panels := rows * columns) > MAX_PANELS:
                raise ValueError(
                    gettext(
                        "a figure holds at most {limit} panels, not {panels}",
                        limit=MAX_PANELS,
                        panels=panels,
                    )
                )
            if rows > 0 and 1 <= first <= last <= panels:
                return Cell(rows, columns, first - 1, last - 1)
    raise ValueError(
        gettext(
            "a subplot is (rows, columns, index), with index from 1 to rows × columns, not {args}",
            args=args,
        )
    )
