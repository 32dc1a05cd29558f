"""Likelab's own course, as a learner meets it."""

import gzip
import re

import pytest
from playwright.sync_api import expect
from support.courses import LESSONS
from support.pages import Cell

from likelab.paths import SITE

PAGES = ["index", *LESSONS, "library"]


@pytest.mark.slow
def test_every_page_with_examples_is_listed(own_course):
    assert [page.name for page in own_course.pages if page.examples] == PAGES


@pytest.mark.parametrize("own_lesson", PAGES, indirect=True)
def test_every_example_runs_and_gives_what_the_page_showed(visitor, course_site, own_lesson):
    page = visitor.visit(course_site, f"{own_lesson.name}.html")
    page.evaluate("document.querySelectorAll('article > details').forEach((d) => (d.open = true))")
    for example in own_lesson.examples:
        cell = Cell(page, f"/{example.id}")
        shown = cell.text, cell.figures.count()
        if own_lesson.name in LESSONS and cell.root.locator(".repeatable").count():  # No seed.
            assert any(cell.run() != shown[0] for _ in range(4))
            continue
        assert (
            cell.run(state="error" if example.raises else "done"),
            cell.figures.count(),
        ) == shown


@pytest.mark.parametrize("own_lesson", LESSONS, indirect=True)
def test_an_exercise_is_solved_by_way_of_a_mistake_and_a_hint(visitor, course_site, own_lesson):
    exercise = own_lesson.exercises[0]
    page = visitor.visit(course_site, f"{own_lesson.name}.html")
    cell = Cell(page, f"exercise:{exercise.id}")
    verdict = cell.root.locator("[data-verdict]")
    cell.write(exercise.mistakes[0].code)
    cell.press("Check")
    expect(verdict).to_contain_text(exercise.mistakes[0].message.replace("`", ""))
    expect(cell.root.get_by_text("Hint 2 of")).to_be_hidden()
    cell.root.get_by_text("Hint 1 of").click()
    cell.write(f"# mine\n{exercise.solution}")
    cell.press("Check")
    expect(verdict).to_have_attribute("data-verdict", "passed")

    page.reload()
    expect(cell.root.get_by_text("Passed ✓")).to_be_visible()
    expect(cell.root.get_by_text("Hint 2 of")).to_be_visible()
    assert cell.code.startswith("# mine\n")


def test_the_path_is_picked_once(visitor, course_site):
    page = visitor.visit(course_site, "progress.html")
    picked = page.locator("[data-picked] a")
    expect(picked).to_have_count(len(LESSONS))
    expect(page.locator("[data-required]")).to_have_count(6)
    before = picked.all_text_contents()
    page.reload()
    expect(picked).to_have_text(before)
    picked.last.click()
    expect(page.locator("[data-picked] h3")).to_have_text(before[-1])


def test_the_course_passes_its_own_check(builder, own_course):
    exercises = [exercise for lesson in own_course.lessons for exercise in lesson.exercises]
    assert len(exercises) >= 60
    assert builder.check(SITE / "course") > 4 * len(exercises)


@pytest.mark.parametrize("own_lesson", LESSONS, indirect=True)
def test_a_lesson_is_readable_within_150_kilobytes(visitor, course_site, own_lesson):
    visitor.start(java_script_enabled=False)
    host = visitor.serve(course_site, "/")
    visitor.open(f"{host.url}{own_lesson.name}.html").wait_for_load_state("networkidle")
    files = [course_site / path[1:] for path in host.requests]
    assert any(re.search(r"maths.*\.css", path) for path in host.requests)
    assert sum(len(gzip.compress(file.read_bytes(), 6)) for file in files) <= 150_000
