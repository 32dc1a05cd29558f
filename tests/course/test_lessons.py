"""What Likelab's own course promises of every lesson, and of its earlier editions."""

import re
import tomllib
from itertools import pairwise
from pathlib import Path

import pytest

from likelab.course.links.destinations import anchors_in
from likelab.course.links.splits import continuations
from likelab.course.questions.context import questions_in
from likelab.paths import SITE

PUBLISHED = tomllib.loads((Path(__file__).parent / "published.toml").read_text("utf-8"))
ENDING = ["Common mistakes", "Summary", "Practice", "Further reading"]


@pytest.fixture(scope="module")
def course(own_course):
    return own_course


def sections(lesson):
    pairs = pairwise(lesson.text.tokens)
    return [title.content for mark, title in pairs if (mark.tag, mark.nesting) == ("h2", 1)]


def test_every_lesson_is_in_the_order_and_nothing_is_reported(course):
    assert [lesson.name for lesson in course.lessons] == course.config.order
    assert course.warnings == []


def test_every_lesson_has_all_its_parts(course):
    lacking = [
        (lesson.name, part)
        for number, lesson in enumerate(course.lessons)
        for part, is_there in {
            "summary": lesson.summary,
            "minutes": lesson.minutes,
            "requires": lesson.requires or number == 0,
            "outcomes": lesson.outcomes,
            "terms": lesson.terms,
            "three questions": len(questions_in(lesson)) >= 3,
            "three exercises": len(lesson.exercises) >= 3 or number == 0,
            "closing sections": sections(lesson)[-4:] == ENDING,
        }.items()
        if not is_there
    ]
    assert lacking == []


def test_every_term_is_in_bold_in_the_lesson_that_defines_it(course):
    terms = [(lesson.name, term) for lesson in course.lessons for term in lesson.terms]
    assert [(name, term.names[0]) for name, term in terms if not term.anchor] == []


def test_every_line_of_the_checklist_has_a_section_and_can_be_ticked(course):
    outcomes = [outcome for lesson in course.lessons for outcome in lesson.outcomes]
    assert [
        outcome.can for outcome in outcomes if not (outcome.section and outcome.exercises)
    ] == []


@pytest.mark.parametrize("name", PUBLISHED)
def test_published_anchors_and_saved_work_still_lead_somewhere(course, name):
    [lesson] = [lesson for lesson in course.lessons if lesson.name == name]
    parts = list(continuations(lesson, course.lessons))
    anchors = set(dict(anchors_in(lesson))).union(*(moved for _, moved in parts))
    assert set(PUBLISHED[name].split()) - anchors == set()
    assert {lesson.saved_as, *(part.saved_as for part, _ in parts)} == {name}


def routes():
    fences = re.findall(r"(?s)```route\n(.*?)```", (SITE / "course/routes.md").read_text("utf-8"))
    return [set(fence.split()) for fence in fences if fence]


def test_each_route_is_complete_and_each_lesson_is_on_one(course):
    requires = {lesson.name: set(lesson.requires) for lesson in course.lessons}
    assert [name for route in routes() for name in route if requires[name] - route] == []
    assert set().union(*routes()) == set(requires)


def test_the_last_route_holds_the_required_exercises(course):
    holders = {x.name for x in course.lessons for exercise in x.exercises if exercise.required}
    assert holders <= routes()[-1]


def test_the_course_has_the_size_that_it_claims(course):
    assert (len(course.lessons), course.home.summary.split()[0]) == (18, "Eighteen")
    exercises = [exercise for lesson in course.lessons for exercise in lesson.exercises]
    assert len(exercises) >= 60
    assert sum("read_table(" in exercise.starter for exercise in exercises) >= len(exercises) / 4
