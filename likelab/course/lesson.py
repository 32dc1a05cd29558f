"""Read one lesson."""

import re
import unicodedata
from dataclasses import replace
from difflib import get_close_matches
from itertools import pairwise
from pathlib import Path
from typing import Any

import yaml
from markdown_it.token import Token

from likelab.cache import digest
from likelab.course.fences import example_of
from likelab.course.markdown import parse, plain_text, slug
from likelab.course.model import Example, Lesson, Outcome, Place, Text
from likelab.course.notebook import notebook_tokens
from likelab.course.slips import refuse_slips
from likelab.course.tasks import with_tasks
from likelab.course.text import read_text
from likelab.errors import suggest
from likelab.memo import Memo

SETTINGS = ("title", "summary", "id", "outcomes")


def page_name(path: Path) -> str:
    """Return the name of a lesson's page. macOS and Linux spell accents in file names apart."""
    name = unicodedata.normalize("NFC", path.stem)
    return "index" if name.lower() == "index" else name


def load_lesson(path: Path, memo: Memo) -> Lesson:
    """Read a lesson and its exercises, parsing only the files that have changed."""
    text = read_text(path)
    read = _notebook_from if path.suffix.lower() == ".ipynb" else lesson_from
    lesson = memo.recall(["lesson", path.name], lambda: read(text, path), [str(path), text])
    return replace(lesson, text=Text(list(with_tasks(lesson.text.tokens, path.parent, memo))))


def _notebook_from(source: str, path: Path) -> Lesson:
    return _lesson(notebook_tokens(source, path), path, digest(path.name, source))


def lesson_from(markdown: str, path: Path) -> Lesson:
    text = re.sub(r"\A\s*\n", "", markdown)  # Front matter counts only on the first line.
    place = Place(path).down(markdown.count("\n") - text.count("\n"))
    tokens = parse(text, place)
    if re.match(r"---\s*\n\w+:", text) and not (tokens and tokens[0].type == "front_matter"):
        raise place.fault("The front matter is not closed.", "End it with a line of ---.")
    examples: dict[str, Example] = {}
    for token in tokens:
        if token.type == "fence" and (example := example_of(token, examples)):
            token.meta["example"] = examples[example.id] = example
    return _lesson(tokens, path, digest(path.name, markdown))


def _lesson(tokens: list[Token], path: Path, version: str) -> Lesson:
    place, name = Place(path), page_name(path)
    front = _front_matter(tokens.pop(0)) if tokens and tokens[0].type == "front_matter" else {}
    anchors = _name_headings(tokens)
    title = re.sub(r"[-_]", " ", name)
    first = next((at for at, token in enumerate(tokens) if token.tag == "h1"), None)
    if first is not None:
        title = plain_text(tokens[first + 1]) or title
        tokens[first : first + 3] = [Token("anchor", "", 0, attrs=tokens[first].attrs)]
    lesson = Lesson(
        id=str(front.get("id", name)),
        name=name,
        place=place,
        title=str(front.get("title", title)),
        text=Text(tokens),
        version=version,
        summary=str(front.get("summary", "")),
        outcomes=[_outcome(entry, place) for entry in _listed(front.get("outcomes", []))],
    )
    refuse_slips(lesson.walk())
    for outcome in lesson.outcomes:
        if outcome.section and outcome.section not in anchors:
            problem = f"An outcome names the section {outcome.section}, and there is none."
            raise place.fault(problem, suggest(outcome.section, anchors))
    return lesson


def _front_matter(token: Token) -> dict[str, Any]:
    try:
        settings = yaml.load(token.content, yaml.BaseLoader) or {}  # "No" and "010" stay text.
    except yaml.YAMLError as error:
        line = getattr(getattr(error, "problem_mark", None), "line", 0) + 1
        remedy = "Put quotation marks round a value that has a colon in it."
        raise (
            token.meta["place"].down(line).fault("The front matter is not YAML.", remedy)
        ) from None
    if not isinstance(settings, dict):
        remedy = "Write each line as name: value, or do not begin the file with ---."
        raise token.meta["place"].fault("The front matter has no settings.", remedy)
    settings = {key.lower(): value for key, value in settings.items() if value}
    for key, value in settings.items():
        found = re.search(rf"(?im)^{re.escape(key)}\b", token.content)
        place = token.meta["place"].down(
            token.content.count("\n", 0, found.end() if found else 0) + 1
        )
        if key not in SETTINGS and get_close_matches(key, SETTINGS, cutoff=0.8):
            raise place.fault(f"Unknown setting {key}.", suggest(key, SETTINGS))
        if key in ("title", "summary", "id") and not isinstance(value, str):
            raise place.fault(f"{key} is {value!r}, not text.", "Put quotation marks round it.")
        if key == "draft" and str(value).lower() in ("true", "yes"):
            remedy = "To hold a lesson back, start its file's name with _."
            raise place.fault("This draft would be published.", remedy)
    return settings


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _outcome(entry: object, place: Place) -> Outcome:
    keys = ["can", "section", "exercises"]
    entry = {"can": entry} if isinstance(entry, str) else entry
    if not isinstance(entry, dict) or "can" not in entry:
        raise place.fault(f"The outcome {entry!r} has no can.", "Say there what the reader can do.")
    for key in entry.keys() - keys:
        raise place.fault(f"An outcome has the unknown key {key}.", suggest(str(key), keys))
    exercises = [str(name) for name in _listed(entry.get("exercises", []))]
    return Outcome(str(entry["can"]), str(entry.get("section", "")), exercises)


def _name_headings(tokens: list[Token]) -> set[str]:
    anchors: set[str] = set()
    for heading, inline in pairwise(tokens):
        if heading.type == "heading_open":
            anchor = stem = slug(plain_text(inline)) or "section"
            count = 0
            while anchor in anchors:
                anchor = f"{stem}-{(count := count + 1)}"
            anchors.add(anchor)
            heading.attrs["id"] = anchor
    return anchors
