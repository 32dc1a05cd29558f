"""Read settings that were written for other tools, which accept many shapes of YAML."""

from pathlib import Path
from typing import Any

import yaml

from likelab.course.text import read_text
from likelab.errors import CourseError


class _Loader(yaml.SafeLoader):
    """Leaves numbers and dates as they are typed, since 01 and 1.10 may name files."""


for _kind in ("int", "float", "timestamp"):
    _Loader.add_constructor(f"tag:yaml.org,2002:{_kind}", lambda _, node: node.value)
_Loader.add_multi_constructor("!", lambda *_: None)


def read_yaml(path: Path) -> Any:
    """Return the first document in a file, or None if there is no file."""
    try:
        return next(yaml.load_all(read_text(path), _Loader), None) if path.is_file() else None
    except yaml.YAMLError as error:
        line = getattr(getattr(error, "problem_mark", None), "line", 0) + 1
        remedy = "Check its indents, and put quotation marks round a value that has a colon in it."
        raise CourseError(path, line, "This is not YAML.", remedy) from None


def setting(settings: object, *keys: str) -> Any:
    """Return the value at a path of keys, or None."""
    for key in keys:
        settings = settings.get(key) if isinstance(settings, dict) else None
    return settings


def table(settings: object, *keys: str) -> dict[str, Any]:
    value = setting(settings, *keys)
    return value if isinstance(value, dict) else {}


def items(settings: object, *keys: str) -> list[Any]:
    """Return the list at a path of keys. One item needs no brackets."""
    value = setting(settings, *keys)
    return value if isinstance(value, list) else [] if value is None else [value]


def words(settings: object, *keys: str) -> str:
    return str(setting(settings, *keys) or "")


def is_on(value: object) -> bool:
    return bool(value) and str(value).lower() not in ("false", "no", "off", "0")


def merged(*layers: dict[str, Any]) -> dict[str, Any]:
    """Return the layers' settings together. Lists are joined; otherwise a later layer wins."""
    result: dict[str, Any] = {}
    for key, value in (item for layer in layers for item in layer.items()):
        match result.get(key), value:
            case dict() as earlier, dict():
                result[key] = merged(earlier, value)
            case list() as earlier, list():
                result[key] = earlier + value
            case _:
                result[key] = value
    return result
