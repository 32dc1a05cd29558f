"""Check the front matter of a lesson in Likelab's own Markdown."""

import re
from difflib import get_close_matches
from typing import Any

import yaml
from markdown_it.token import Token

from likelab.course.model import Outcome, Place
from likelab.course.settings import items
from likelab.errors import suggest

SETTINGS = ("title", "summary", "id", "outcomes", "minutes", "requires", "split_from")


def settings_in(token: Token) -> dict[str, Any]:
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
        if key in ("title", "summary", "id", "split_from") and not isinstance(value, str):
            raise place.fault(f"{key} is {value!r}, not text.", "Put quotation marks round it.")
        if key == "minutes" and not re.fullmatch(r"[1-9][0-9]{0,3}", str(value)):
            raise place.fault(f"minutes is {value!r}.", "Give a whole number, as in minutes: 45.")
        if key == "requires" and not all(isinstance(name, str) for name in items(settings, key)):
            remedy = "List lessons by their files' names, as in requires: [intro, counts]."
            raise place.fault(f"requires is {value!r}.", remedy)
        if key == "state" and value != "shared" and get_close_matches(str(value), ["shared"]):
            raise place.fault(f"Unknown state {value}.", "Did you mean shared?")
        if key == "draft" and str(value).lower() in ("true", "yes"):
            remedy = "To hold a lesson back, start its file's name with _."
            raise place.fault("This draft would be published.", remedy)
    return settings


def outcome_from(entry: object, place: Place) -> Outcome:
    keys = ["can", "section", "exercises"]
    entry = {"can": entry} if isinstance(entry, str) else entry
    if not isinstance(entry, dict) or "can" not in entry:
        raise place.fault(f"The outcome {entry!r} has no can.", "Say there what the reader can do.")
    for key in entry.keys() - keys:
        raise place.fault(f"An outcome has the unknown key {key}.", suggest(str(key), keys))
    exercises = [str(name) for name in items(entry, "exercises")]
    return Outcome(str(entry["can"]), str(entry.get("section", "")), exercises)
