"""A lesson that was split from another keeps that one's saved work, and the links into it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from likelab.course.links.destinations import anchors_in
from likelab.course.model import Lesson, Place
from likelab.course.questions.context import questions_in
from likelab.errors import suggest


def with_origins(lessons: Sequence[Lesson]) -> list[Lesson]:
    """Return the lessons, each knowing the id of any that it was split from."""
    origins = {lesson.name: lesson.id for lesson in lessons if not lesson.split_from}
    for lesson in lessons:
        if lesson.split_from and lesson.split_from not in origins:
            problem = f"split_from is {lesson.split_from}, which names no original lesson."
            lesson.faults.append(lesson.place.fault(problem, suggest(lesson.split_from, origins)))
    lessons = [replace(x, origin_id=origins.get(x.split_from, "")) for x in lessons]
    places: dict[tuple[str, str], Place] = {}
    for lesson in lessons:
        for name, place in _saved_ids(lesson):
            if (first := places.setdefault((lesson.saved_as, name), place)) is not place:
                problem = f"The {name} has the same id as that at {first}."
                remedy = "The parts of a split lesson share their saved work. Rename the newer one."
                lesson.faults.append(place.fault(problem, remedy))
    return lessons


def _saved_ids(lesson: Lesson) -> Iterator[tuple[str, Place]]:
    yield from ((f"example {example.id}", example.place) for example in lesson.examples)
    yield from ((f"question {asked.id}", asked.place) for asked in questions_in(lesson))


def continuations(page: Lesson, lessons: Sequence[Lesson]) -> Iterator[tuple[Lesson, list[str]]]:
    """Yield each lesson that was split from *page*, with the anchors that lead on to it."""
    parts = [lesson for lesson in lessons if lesson.split_from == page.name]
    taken = set(dict(anchors_in(page))) if parts else set()
    for part in parts:
        anchors = [name for name in dict(anchors_in(part)) if name not in taken]
        taken.update(anchors)
        yield part, anchors
