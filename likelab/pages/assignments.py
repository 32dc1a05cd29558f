"""What pages are told of the course's assignments."""

from typing import Any

from likelab.course.links.destinations import url_of
from likelab.course.model import Assignment, Course
from likelab.memo import Memo
from likelab.pages.formulas import has_maths, typeset
from likelab.pages.prose import Prose
from likelab.runtime.python import Python


def described(assignment: Assignment) -> dict[str, Any]:
    """Return the Assignment of site/app/saved/assignments.ts."""
    return {
        "id": assignment.id,
        "title": assignment.page.title,
        "url": url_of(assignment.page.name),
        "due": assignment.due,
        "exercises": assignment.exercises,
        "questions": assignment.questions,
    }


def assignment_context(
    assignment: Assignment, course: Course, python: Python, memo: Memo
) -> dict[str, Any]:
    """Return what assignment.html needs, besides what all of the site's own pages are told."""
    typeset(assignment.page, course.book.macros, python, memo)
    instructions = Prose(memo)(assignment.page.text)
    placed = {e.id: (e, page) for page in course.pages for e in page.exercises}
    return {
        "page": "assignment",
        "runs": False,
        "assignment": described(assignment),
        "instructions": instructions,
        "maths": has_maths(instructions),
        "assigned": [placed[id] for id in assignment.exercises],
    }
