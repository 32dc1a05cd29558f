"""What --keep-going publishes in place of a lesson that has a fault."""

from dataclasses import replace
from html import escape

from markdown_it.token import Token

from likelab.course.model import Lesson, Text
from likelab.course.notebooks.cells import listing_of
from pycore.language import gettext, message_language


def unrunnable(lesson: Lesson) -> Lesson:
    """Return a lesson with a notice, and with its examples as listings."""
    tokens = [
        each
        for token in lesson.text.tokens
        for each in (listing_of(token.meta["example"]) if "example" in token.meta else [token])
    ]
    notice = gettext("The code on this page cannot run here, so it is shown without its results.")
    return _with_notice(lesson, notice, tokens)


def unreadable(lesson: Lesson) -> Lesson:
    notice = gettext("This page could not be built, because of a fault in its file.")
    return _with_notice(lesson, notice, [])


def _with_notice(lesson: Lesson, notice: str, tokens: list[Token]) -> Lesson:
    html = f'<p class="cannot-run" role="note" lang="{message_language()}">{escape(notice)}</p>\n'
    first = Token("html_block", "", 0, content=html, meta={"place": lesson.place})
    return replace(lesson, text=Text([first, *tokens]))
