"""Write the page that every embedded cell's address points to.

It forwards the frame to the lesson that now holds the cell, where site/app/embed hides the rest.
So an address outlives a move of its cell, and the site needs no page for each cell.
"""

from markupsafe import Markup

from likelab.course.links.destinations import url_of
from likelab.course.model import Course
from likelab.pages import offline
from likelab.pages.notebooks import cell_id, exercise_id
from likelab.pages.templates import templates


def embed_page(course: Course, script: str) -> bytes:
    """Return the page, with the code of site/app/embed/forward.ts as its *script*."""
    template = templates().get_template("embed-cell.html")
    page = template.render(
        course=course,
        pages=pages_by_id(course),
        script=Markup(script),
        script_hash=offline.integrity(script.encode()),
    )
    return offline.stamped(page.encode())


def pages_by_id(course: Course) -> dict[str, str]:
    """Return the URL of each lesson, and of each cell whose id does not begin with its lesson's."""
    urls: dict[str, str] = {}
    for page in course.pages:
        ids = [page.id, *map(exercise_id, page.exercises)]
        if page.origin_id:
            ids += [cell_id(page, example.id) for example in page.examples if example.published]
        urls |= dict.fromkeys(ids, url_of(page.name))
    return urls
