"""Leave out what Otter Assign would keep from students."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

_SOLUTION_LINE = re.compile(
    r"(?m)^(?P<indent>[ \t]*)(?=[^#\s])(?P<target>[\w.,\[\] ]+=(?!=))?"
    r".*# ?SOLUTION(?P<unprompted> NO PROMPT)?[ \t]*$"
)
_BOUNDARY = re.compile(
    r"(?i)\s*(?P<fence>```otter\s+)?"
    r"#\s+(?:assignment\s+config|"
    r"(?:(?P<begin>begin)|end)\s+(?P<block>question|prompt|solution|tests))"
)
_IGNORED = re.compile(r"(?i)\s*#+\s*ignore\b")


def without_solution_lines(source: str) -> tuple[str, bool]:
    """Return code with a blank for each line that ends in # SOLUTION, and whether there was one."""

    def blank(line: re.Match[str]) -> str:
        if line["unprompted"]:
            return ""
        return line["indent"] + (f"{line['target']} ..." if line["target"] else "...")

    cleared, count = _SOLUTION_LINE.subn(blank, source)
    return cleared, count > 0


def withheld(cells: Sequence[Mapping[str, Any]]) -> set[int]:
    """Return the positions of a notebook's settings, tests, written solutions and ignored cells."""
    found: set[int] = set()
    ignored: set[int] = set()
    open_blocks: set[str] = set()
    for at, cell in enumerate(cells):
        kind, source = cell.get("cell_type"), "".join(cell.get("source", ""))
        boundary = _BOUNDARY.match(source)
        if boundary and (kind == "raw" or boundary["fence"]):
            found.add(at)
            block = (boundary["block"] or "").lower()
            open_blocks = open_blocks | {block} if boundary["begin"] else open_blocks - {block}
        elif "tests" in open_blocks or ("solution" in open_blocks and kind != "code"):
            found.add(at)
        elif _IGNORED.match(source):
            ignored.add(at)
    return found | ignored if found else set()
