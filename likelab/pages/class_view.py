"""What the class view is told of a course's exercises. site/app/class/course.ts reads it."""

import json
from collections.abc import Sequence
from typing import Any

from likelab.course.links.destinations import url_of
from likelab.course.model import Lesson


def listed_exercises(pages: Sequence[Lesson]) -> list[dict[str, Any]]:
    return [
        {
            "id": exercise.id,
            "title": exercise.title,
            "url": url_of(page.name, f"exercise-{exercise.id}"),
            "mistakes": {mistake.id: mistake.message for mistake in exercise.mistakes},
        }
        for page in pages
        for exercise in page.exercises
    ]


def rubrics(pages: Sequence[Lesson]) -> bytes:
    """Return the file that the class view fetches in order to grade answers."""
    return json.dumps({e.id: e.rubric() for page in pages for e in page.exercises}).encode()
