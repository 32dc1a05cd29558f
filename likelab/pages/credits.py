"""Gather the credits of a course's data, and the notices of the software that a site ships."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from zipfile import ZipFile

from markupsafe import Markup

from likelab.bundle import Bundle
from likelab.course.markdown import PARSER
from likelab.course.model import Course
from likelab.course.text import read_text
from likelab.paths import SITE
from likelab.runtime.packages import Package


@dataclass(frozen=True)
class Notice:
    name: str
    text: str


def data_credits(course: Course) -> Iterator[tuple[str, Markup]]:
    """Yield each data file that has a Markdown file of the same name, with that file as HTML."""
    for name, path in course.files.items():
        if (about := path.with_suffix(".md")).is_file() and path.parent != course.folder:
            yield name, Markup(PARSER.render(read_text(about)))


def notices(bundle: Bundle, packages: dict[str, Package]) -> Iterator[Notice]:
    for path in sorted((SITE / "licences").glob("*.txt")):
        name, _, text = read_text(path).partition("\n")
        yield Notice(name, text.strip())
    for entry in json.loads((bundle.folder / "notices.json").read_bytes()):
        text = entry["text"] or f"Licensed under {entry['license']}."
        yield Notice(f"{entry['name']} {entry['version']}", text)
    for _, package in sorted(packages.items()):
        with ZipFile(package.wheel) as wheel:
            pattern = re.compile(r"\.dist-info/.*(licen[cs]e|copying)[^/]*$", re.IGNORECASE)
            texts = [wheel.read(name) for name in sorted(wheel.namelist()) if pattern.search(name)]
        yield Notice(package.name, b"\n\n".join(texts).decode(errors="replace"))
