"""Read the credits of a course's data."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from likelab.course.files.paths import is_publishable
from likelab.course.markdown import parse
from likelab.course.model import Lesson, Place, Text
from likelab.course.text import read_text


def data_credits(folder: Path, files: Mapping[str, Path]) -> Iterator[Lesson]:
    """Yield a part of the credits page for each file that has a Markdown file of the same name."""
    for name, path in files.items():
        about = path.with_suffix(".md")
        is_lesson_or_exercise = path.parent in (folder, folder / "exercises")
        if about == path or is_lesson_or_exercise or not about.is_file():
            continue
        if is_publishable(about, folder):
            place = Place(about)
            yield Lesson(name, "credits", place, name, Text(parse(read_text(about), place)))
