"""Read a table of data from a CSV file."""

from typing import Any


def read_table(path: str) -> dict[str, list[Any]]:
    """Return the columns of a CSV file by name, with numbers as numbers."""
    import csv

    def value(text: str) -> Any:
        for kind in (int, float):
            try:
                return kind(text)
            except ValueError:
                pass
        return None if text in ("", "NA") else text

    with open(path, encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    return {name: [value(row[at]) for row in rows] for at, name in enumerate(header)}
