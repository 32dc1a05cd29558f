"""Show a cell's last value."""

import sys
from typing import Any

from pycore.running.figures import Emit, is_drawing

LONGEST_REPR = 20_000
MOST_ROWS = 30
MOST_COLUMNS = 30


def show_value(value: Any, emit: Emit) -> None:
    """Show *value* as a notebook would, but say nothing of what a plotting call returned."""
    if value is None or is_drawing(value):
        return
    pandas = sys.modules.get("pandas")
    if pandas and isinstance(value, pandas.DataFrame):
        emit(_table(value))
        return
    text = repr(value)
    if len(text) > LONGEST_REPR:
        text = f"{text[:LONGEST_REPR]}… ({len(text):,} characters; print() shows them all)"
    print(text)


def _table(frame: Any) -> dict[str, Any]:
    shown = frame.iloc[:MOST_ROWS, :MOST_COLUMNS]
    columns = [shown.iloc[:, at].to_string(index=False) for at in range(shown.shape[1])]
    cells = [[cell.strip() for cell in column.split("\n")[-len(shown) :]] for column in columns]
    caption = f"{frame.shape[0]:,} rows × {frame.shape[1]:,} columns"
    if shown.shape != frame.shape:
        caption += f"; the first {shown.shape[0]} × {shown.shape[1]} are shown"
    return {
        "type": "table",
        "head": [str(shown.index.name or "row"), *map(str, shown.columns)],
        "rows": [[str(label), *row] for label, *row in zip(shown.index, *cells, strict=False)],
        "caption": caption,
    }
