"""Read the assignments in course.toml, and find the exercises and questions that they name."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time
from pathlib import Path
from typing import Any

from likelab.course.markdown import parse
from likelab.course.model import Assignment, Lesson, Place, Text
from likelab.course.questions.context import questions_in
from likelab.course.text import read_text
from likelab.errors import suggest

SETTINGS: dict[str, tuple[type, str]] = {
    "title": (str, "text in quotes"),
    "instructions": (str, "text in quotes"),
    "due": (date, "a date without quotes, such as 2030-02-28 or 2030-02-28 17:00:00"),
    "exercises": (list, 'a list of ids, such as ["mean", "median"]'),
    "questions": (list, 'a list such as ["lesson/question", "whole-lesson"]'),
}
END_OF_DAY = time(23, 59, 59)


@dataclass(frozen=True)
class _Table:
    """One [assignments.ID] table."""

    id: str
    settings: dict[str, Any]
    path: Path

    def place(self, *words: str) -> Place:
        """Return the line of its heading, or else go on from there to each word in turn."""
        lines, at = read_text(self.path).split("\n"), 0
        for word in ("assignments", self.id, *words):
            pattern = re.compile(rf"[^#]*?(?<![\w-]){re.escape(word)}(?![\w-])")
            at = next((n for n in range(at, len(lines)) if pattern.match(lines[n])), at)
        return Place(self.path, at + 1)


def load_assignments(
    tables: Mapping[str, dict[str, Any]], pages: Sequence[Lesson], folder: Path
) -> list[Assignment]:
    """Return the assignments. An item that is unknown is left out, with a fault on its page."""
    exercises = {exercise.id: [exercise.id] for page in pages for exercise in page.exercises}
    questions = dict(_question_names(pages))
    names = {page.name.casefold() for page in pages}
    is_complete = not any(page.faults for page in pages)  # An unreadable page may hold an item.
    assignments = []
    for table in (_Table(*item, folder / "course.toml") for item in tables.items()):
        _check_settings(table)
        page = _page_of(table)
        if page.name.casefold() in names:
            problem = f"The assignment {table.id} needs the page {page.name}.html, which is taken."
            raise table.place().fault(problem, "Give the assignment another id.")
        names.add(page.name.casefold())
        items = {}
        for key, known in ("exercises", exercises), ("questions", questions):
            listed = table.settings.get(key, [])
            items[key] = [*dict.fromkeys(id for name in listed for id in known.get(name, []))]
            for name in (name for name in listed if name not in known and is_complete):
                problem = f"The assignment {table.id} lists {name} under {key}, but no page has it."
                remedy = _remedy(name, known)
                if key == "exercises" and (folder / key / f"{name}.md").is_file():
                    remedy = f"Put [Title](exercises/{name}.md) in a lesson, as a paragraph."
                page.faults.append(table.place(key, name).fault(problem, remedy))
        assignments.append(Assignment(table.id, page, _due(table.settings.get("due")), **items))
    return assignments


def _check_settings(table: _Table) -> None:
    if not re.fullmatch(r"[\w-]+", table.id):
        problem = f"{table.id!r} cannot be an assignment's id."
        raise table.place().fault(problem, "Use letters, digits and hyphens, and give it a title.")
    for key, value in table.settings.items():
        if key not in SETTINGS:
            remedy = (
                f"{suggest(key.lower(), SETTINGS)} The course's own settings go above all tables."
            )
            raise table.place(key).fault(f"An assignment has no setting {key}.", remedy)
        kind, wanted = SETTINGS[key]
        items = value if isinstance(value, list) else []
        if not isinstance(value, kind) or not all(isinstance(item, str) for item in items):
            raise table.place(key).fault(f"{key} is {value!r}.", f"It must be {wanted}.")
    if not (table.settings.get("exercises") or table.settings.get("questions")):
        problem = f"The assignment {table.id} has nothing to do."
        raise table.place().fault(problem, 'List its exercises, as in exercises = ["mean"].')


def _page_of(table: _Table) -> Lesson:
    name, place = f"assignment-{table.id}", table.place("instructions")
    instructions = Text(parse(table.settings.get("instructions", ""), place))
    return Lesson(name, name, place, table.settings.get("title") or table.id, instructions)


def _question_names(pages: Sequence[Lesson]) -> Iterator[tuple[str, list[str]]]:
    """Yield each name that an assignment may list, with the ids of the questions it means."""
    for page in pages:
        ids = {asked.id: f"{page.saved_as}/{asked.id}" for asked in questions_in(page)}
        yield from ((f"{page.name}/{name}", [saved]) for name, saved in ids.items())
        if ids:
            yield page.name, list(ids.values())


def _remedy(name: str, known: Mapping[str, object]) -> str:
    """Suggest a name, allowing for a file's path, or for a question without its lesson."""
    stem = Path(name).stem
    meant = [other for other in known if other.rpartition("/")[2] == stem]
    return f"Did you mean {meant[0]}?" if meant else suggest(name, known)


def _due(due: date | None) -> str:
    if due is None:
        return ""
    return (due if isinstance(due, datetime) else datetime.combine(due, END_OF_DAY)).isoformat()
