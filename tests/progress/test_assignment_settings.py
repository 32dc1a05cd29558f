"""Assignments in course.toml: what is accepted, and how faults are reported."""

import pytest
from support.courses import SAMPLE, write_course

from likelab.course.load import load_course
from likelab.errors import BuildError

HEADING = 'title = "Mean course"\n\n[assignments.week-1]\n'
MEAN = 'exercises = ["mean"]\n'
EXERCISE = (SAMPLE / "exercises" / "mean.md").read_text("utf-8")


def test_items_keep_their_order_and_a_lesson_stands_for_its_questions(course_with):
    toml = 'exercises = ["other", "mean", "other"]\nquestions = ["lesson/half", "lesson"]'
    [assignment] = load_course(course_with(HEADING + toml)).assignments
    assert (assignment.page.name, assignment.page.title) == ("assignment-week-1", "week-1")
    assert assignment.exercises == ["other", "mean"]
    assert assignment.questions == ["lesson/half", "lesson/middle"]


def test_a_question_is_listed_by_its_file_and_saved_under_its_lessons_id(course_with):
    lesson = "---\nid: old\n---\n# New\n\n```question id=q\nWhich?\n\n- [x] A\n- [ ] B\n```\n"
    folder = course_with(HEADING + 'questions = ["new/q"]', **{"new.md": lesson})
    assert load_course(folder).assignments[0].questions == ["old/q"]


@pytest.mark.parametrize(
    ("written", "due"),
    [
        ("2030-02-28", "2030-02-28T23:59:59"),
        ("2030-02-28 17:00:00", "2030-02-28T17:00:00"),
        ("2030-02-28T17:00:00+01:00", "2030-02-28T17:00:00+01:00"),
    ],
)
def test_due_dates(course_with, written, due):
    assert load_course(course_with(f"{HEADING}{MEAN}due = {written}")).assignments[0].due == due


@pytest.mark.parametrize(
    ("toml", "line", "words"),
    [
        (HEADING + 'exercises = [\n"mean",\n"othre",\n]', 6, "Did you mean other?"),
        (HEADING + 'exercises = ["exercises/mean.md"]', 4, "Did you mean mean?"),
        (HEADING + 'questions = ["half"]', 4, "Did you mean lesson/half?"),
        (HEADING + MEAN + '[assignments.b]\nquestions = ["mean"]', 6, "lists mean under questions"),
        (HEADING + 'exercise = ["mean"]', 4, "Did you mean exercises?"),
        (HEADING + MEAN + 'language = "de"', 5, "own settings go above"),
        (HEADING + 'exercises = "mean"', 4, "must be a list of ids"),
        (HEADING + MEAN + 'due = "Friday"', 5, "a date without quotes"),
        (HEADING + MEAN + 'instructions = "Read [this](lost.md)."', 5, "leads to no lesson"),
        (HEADING + 'title = "Empty"', 3, "has nothing to do"),
        ('[assignments."Week 1"]\n' + MEAN, 1, "cannot be an assignment's id"),
        (HEADING + MEAN + "[assignments.WEEK-1]\n" + MEAN, 5, "which is taken"),
        ("[[assignments]]\n" + MEAN, 1, "as in [assignments.week-1]"),
        ("[assignments]\n" + MEAN, 1, "as in [assignments.week-1]"),
        ("[assignment.week-1]\n" + MEAN, 1, "as in [assignments.week-1]"),
    ],
)
def test_a_fault_has_its_line_and_a_remedy(course_with, toml, line, words):
    with pytest.raises(BuildError) as raised:
        load_course(course_with(toml))
    assert f"course.toml:{line}:" in str(raised.value) and words in str(raised.value)


def test_a_lesson_that_cannot_be_read_is_the_only_fault(course_with):
    folder = course_with(HEADING + MEAN, **{"exercises/mean.md": "# Nothing else"})
    assert {fault.path.name for fault in load_course(folder, keep_going=True).faults} == {"mean.md"}


def test_an_exercise_that_no_page_places_is_to_be_placed(course_with):
    files = {"exercises/spare.md": EXERCISE}
    with pytest.raises(BuildError, match=r"Put \[Title\]\(exercises/spare.md\) in a lesson"):
        load_course(course_with(HEADING + 'exercises = ["spare"]', **files))


@pytest.mark.parametrize(
    ("chapter", "contents", "text"),
    [
        ("index.md", "_toc.yml", "root: index\nchapters: [{file: exercises/old}]"),
        ("index.qmd", "_quarto.yml", "book: {chapters: [index.qmd, exercises/old.md]}"),
    ],
)
def test_a_book_places_an_exercise_and_links_to_a_chapter(tmp_path, chapter, contents, text):
    files = {
        contents: text,
        chapter: "# Book\n\n[Old](exercises/old.md)\n\n[Mean](exercises/mean.md)\n",
        "exercises/old.md": "# Old\n\n## Solution\n",
        "exercises/mean.md": EXERCISE,
        "course.toml": HEADING + MEAN,
    }
    course = load_course(write_course(tmp_path, files))
    assert [exercise.id for exercise in course.home.exercises] == ["mean"]
    assert [lesson.title for lesson in course.lessons] == ["Old"]
    assert course.assignments[0].exercises == ["mean"]
