"""course.toml."""

import re
import tomllib
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, get_origin

from likelab.course.text import read_text
from likelab.errors import CourseError, suggest

PATTERNS = {
    "id": (r"[\w-]*", "letters, digits and hyphens"),
    "language": (r"[A-Za-z]{2,3}(-[A-Za-z0-9]+)*", 'a language tag, such as "en" or "pt-BR"'),
    "accent": (r"#[0-9A-Fa-f]{6}|#[0-9A-Fa-f]{3}", 'a colour, such as "#1f5fa8"'),
}
KINDS = {
    str: "text in quotes",
    int: "a whole number",
    bool: "true or false",
    list: '["a", "list"]',
    dict: 'a table of "address" = "place" lines',
}


@dataclass(frozen=True)
class Config:
    title: str = ""
    id: str = ""
    language: str = ""
    accent: str = "#1f5fa8"
    first_number: int = 1
    order: list[str] = field(default_factory=list)
    pages: list[str] = field(default_factory=list)
    data: list[str] = field(default_factory=list)
    modules: list[str] = field(default_factory=list)
    packages: list[str] = field(default_factory=list)
    reference: bool = False
    remote: dict[str, str] = field(default_factory=dict)
    assignments: dict[str, dict[str, Any]] = field(default_factory=dict)
    """Their tables by id, which likelab.course.assignments checks."""


def load_config(folder: Path) -> Config:
    path = folder / "course.toml"
    if not path.exists():
        for other in folder.iterdir():
            if re.fullmatch(r"(?i)course\.(toml(\.txt)?|ya?ml)", other.name):
                raise CourseError(other, 1, "This would not be read.", "Name it course.toml.")
        return Config()
    try:
        settings = tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        line = re.search(r"line (\d+)", str(error))
        remedy = 'Write name = "value", with straight quotes, / in paths, and true in lower case.'
        raise CourseError(path, int(line[1]) if line else 1, f"{error}.", remedy) from None
    kinds = {setting.name: get_origin(setting.type) or setting.type for setting in fields(Config)}
    for key, value in settings.items():
        if key in ("assignment", "assignments"):
            tables = value.values() if key in kinds and type(value) is dict else [None]
            if all(type(table) is dict for table in tables):
                continue
            remedy = "Give each a table with its id in the heading, as in [assignments.week-1]."
            raise fault_in(folder, key, "Assignments are not written like this.", remedy)
        if isinstance(value, dict) and kinds.get(key) is not dict:
            raise fault_in(folder, key, f"{key} is a table.", "Write only name = value lines.")
        if key not in kinds:
            raise fault_in(folder, key, f"Unknown setting {key}.", suggest(key.lower(), kinds))
        items = value.values() if type(value) is dict else value if type(value) is list else []
        if type(value) is not kinds[key] or not all(isinstance(item, str) for item in items):
            wanted = next(words for kind, words in KINDS.items() if kind is kinds[key])
            raise fault_in(folder, key, f"{key} is {value!r}.", f"It must be {wanted}.")
        if key in PATTERNS and not re.fullmatch(PATTERNS[key][0], str(value)):
            raise fault_in(folder, key, f"{key} is {value!r}.", f"It must be {PATTERNS[key][1]}.")
    return Config(**settings)


def fault_in(folder: Path, word: str, problem: str, remedy: str) -> CourseError:
    """Return an error at the first line of course.toml that has *word* outside a comment."""
    path = folder / "course.toml"
    pattern = re.compile(rf"[^#]*?(?<![\w-]){re.escape(word)}(?![\w-])")
    lines = enumerate(read_text(path).split("\n"), 1)
    return CourseError(path, next((n for n, s in lines if pattern.match(s)), 1), problem, remedy)
