"""What the two commands share: choosing what to measure, and showing progress."""

import argparse
from collections.abc import Collection, Iterable

from benchmarks.table import Row


def parser_for(description: str, names: Collection[str]) -> argparse.ArgumentParser:
    """Return a parser whose --only gives a list of some of *names*."""

    def some(text: str) -> list[str]:
        if unknown := set(text.split(",")).difference(names):
            raise argparse.ArgumentTypeError(f"{min(unknown)!r} is not among {', '.join(names)}")
        return text.split(",")

    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--only", type=some, default=list(names), help=f"some of {','.join(names)}")
    return parser


def gather(groups: Iterable[Iterable[Row]]) -> list[Row]:
    """Print each row as it comes, so that a run that is cut short loses none."""
    rows = []
    for group in groups:
        for row in group:
            print(*filter(None, row), sep=" | ")
            rows.append(row)
    return rows
