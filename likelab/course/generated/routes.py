"""Check what each lesson requires, and write out each route: some lessons in a chosen order."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from markdown_it.token import Token

from likelab.course.model import Format, Lesson, Place, Text
from likelab.course.syntax.elements import (
    SLOT,
    Tokens,
    line,
    page_link,
    paragraph,
    placed,
    sentence,
    table,
    text,
)
from likelab.course.syntax.fences import language
from likelab.errors import CourseError, suggest
from pycore.language import gettext, pgettext


def check_prerequisites(page: Lesson, lessons: Sequence[Lesson]) -> None:
    """Report each name under a page's `requires` that is not that of an earlier lesson."""
    names = [lesson.name for lesson in lessons]
    earlier = names[: names.index(page.name)] if page.name in names else names
    for name in page.requires:
        if name not in names:
            problem = f"This lesson requires {name}, and there is no such lesson."
            page.faults.append(page.place.fault(problem, suggest(name, names)))
        elif name not in earlier:
            problem = f"This lesson requires {name}, which does not come before it."
            remedy = "Change the order in course.toml, or take it out of requires."
            page.faults.append(page.place.fault(problem, remedy))


def with_routes(page: Lesson, lessons: Sequence[Lesson]) -> Lesson:
    """Return a page with a table in place of each route fence."""
    if page.format is not Format.LIKELAB or not any(map(_is_route, page.text.tokens)):
        return page
    by_name = {lesson.name: lesson for lesson in lessons}
    tokens: Tokens = []
    for token in page.text.tokens:
        try:
            tokens += _route(token, by_name) if _is_route(token) else [token]
        except CourseError as fault:
            page.faults.append(fault)
    return replace(page, text=Text(tokens))


def _is_route(token: Token) -> bool:
    return token.type == "fence" and language(token) == "route"


def _route(fence: Token, lessons: Mapping[str, Lesson]) -> Tokens:
    """Return a route's table, and a sentence on what it requires and does not hold."""
    route = list(_lessons_in(fence, lessons)) or list(lessons.values())
    needed = {name for lesson in route for name in lesson.requires} - {x.name for x in route}
    links = [t for x in lessons.values() if x.name in needed for t in (text(", "), *page_link(x))]
    words = sentence(gettext("This route assumes: {lessons}.", lessons=SLOT), links[1:])
    assumed = paragraph(line(*words)) if links else []
    return placed(_table(route, lessons) + assumed, fence.meta["place"])


def _lessons_in(fence: Token, lessons: Mapping[str, Lesson]) -> Iterator[Lesson]:
    places: dict[str, Place] = {}
    for number, written in enumerate(fence.content.splitlines(), 1):
        name, place = written.strip(), fence.meta["place"].down(number)
        if not name:
            continue
        if name not in lessons:
            raise place.fault(f"There is no lesson {name}.", suggest(name, lessons))
        if name in places:
            raise place.fault(f"{name} is already on this route.", "Give it once.")
        for other in (other for other in places if name in lessons[other].requires):
            raise places[other].fault(f"{other} requires {name}.", f"Put {name} above it.")
        places[name] = place
        yield lessons[name]


def _table(route: Sequence[Lesson], lessons: Mapping[str, Lesson]) -> Tokens:
    def cells(*values: object) -> list[Tokens]:
        return [[line(text(str(value)))] for value in values]

    rows = [
        cells(
            gettext("Lesson"),
            pgettext("earlier lessons", "Needs"),
            gettext("Minutes"),
            gettext("Exercises"),
        )
    ]
    for lesson in route:
        title = line(text(f"{lesson.number}.\xa0"), *page_link(lesson))
        needs = ", ".join(x.number for x in lessons.values() if x.name in lesson.requires)
        rows.append([[title], *cells(needs, lesson.minutes or "", len(lesson.exercises))])
    minutes = [lesson.minutes for lesson in route]
    exercises = sum(len(lesson.exercises) for lesson in route)
    rows.append(cells(gettext("Total"), "", sum(minutes) if all(minutes) else "", exercises))
    return table(rows, 1)
