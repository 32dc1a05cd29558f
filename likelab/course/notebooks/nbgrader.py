"""Make the student's version of a cell that was written for nbgrader or Otter."""

import re
from collections.abc import Mapping
from typing import Any

from likelab.course.model import Place
from likelab.course.notebooks.otter import without_solution_lines
from likelab.course.settings import is_on, table
from pycore.language import gettext

_WORDS = r"(BEGIN|END) (SOLUTION|HIDDEN TESTS|MARK SCHEME)\b"
MARK = re.compile(rf"^[^\w`\n]*{_WORDS}(?: NO PROMPT)?[^\w`\n]*$", re.MULTILINE)
"""A line that starts or ends what students must not see."""
_COMMENT = re.compile(rf"#+ *{_WORDS}")
_STUB = re.compile("YOUR (CODE|ANSWER) HERE")


def for_students(
    source: str, metadata: Mapping[str, Any], place: Place, *, is_code: bool
) -> tuple[str, bool]:
    """Return a cell less its solutions, hidden tests and mark scheme, and whether it has a blank.

    A region that is not ended runs to the end of the cell.
    """
    kept: list[str] = []
    source, has_blank_line = without_solution_lines(source) if is_code else (source, False)
    region, has_blank = "", False
    for at, line in enumerate(source.split("\n")):
        mark = MARK.match(line) or (_COMMENT.search(line) if is_code else None)
        if not mark:
            kept += [] if region else [line]
        elif mark[1] == "BEGIN" and not region:
            region = mark[2]
            if region == "SOLUTION":
                indent = line[: len(line) - len(line.lstrip())]
                kept += [indent + stub for stub in _blank(is_code)]
                has_blank = True
        elif mark[1] == "END" and not region:
            problem = f"END {mark[2]} has no BEGIN {mark[2]} above it in its cell."
            raise place.down(at).fault(problem, "Add that line, so that the rest is not published.")
        elif mark[1] == "END" and mark[2] == region:
            region = ""
    settings = table(metadata, "nbgrader")
    if has_blank or not is_on(settings.get("solution")):
        return "\n".join(kept), has_blank or has_blank_line
    is_released = "checksum" in settings or _STUB.search(source)  # nbgrader has cleared it already.
    return "\n".join(kept if is_released else _blank(is_code)), True


def _blank(is_code: bool) -> list[str]:
    if is_code:
        return ["# " + gettext("YOUR CODE HERE"), "raise NotImplementedError()"]
    return [gettext("YOUR ANSWER HERE")]
