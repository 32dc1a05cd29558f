"""Read a course's text files."""

from pathlib import Path

from likelab.errors import CourseError


def read_text(path: Path) -> str:
    """Return a UTF-8 file's text, with plain line ends and no byte order mark."""
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise CourseError(path, line, "This is not UTF-8 text.", "Save it as UTF-8.") from None
