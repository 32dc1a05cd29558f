"""Typeset a page's formulas with KaTeX."""

from collections.abc import Mapping
from html import escape
from typing import Any

from likelab.course.model import Format, Lesson
from likelab.course.syntax.maths import MATHS
from likelab.course.syntax.tex import MACROS, for_katex, macros_in
from likelab.errors import CourseError
from likelab.memo import Memo
from likelab.runtime.python import Python

_NOTHING = "<semantics><mrow></mrow>"
"""In a formula that only defines macros."""


def has_maths(html: str) -> bool:
    return 'class="katex' in html


def typeset(
    page: Lesson, macros: Mapping[str, str], python: Python, memo: Memo
) -> list[CourseError]:
    """Put the HTML of every formula in its token's ``meta``.

    One that is not valid is an error in Likelab's Markdown. Elsewhere it is shown as it was typed,
    and its fault is returned.
    """
    tokens = [token for token in page.walk() if token.type in MATHS]
    formulas = [
        (for_katex(token.meta.get("tex", token.content), is_display=shown), shown)
        for token in tokens
        for shown in [MATHS[token.type]]
    ]
    request = {"formulas": formulas, "macros": MACROS | dict(macros) | macros_in(page.settings)}

    def ask_katex() -> Any:
        with python.node() as node:
            return node.call("tex", request)

    inputs = [python.bundle.version, request]
    replies = memo.recall(["tex", page.id], ask_katex, inputs) if formulas else []
    faults = []
    for token, reply in zip(tokens, replies, strict=True):
        is_display, html = MATHS[token.type], reply.get("html", "")
        if "error" in reply:
            problem = f"This is not valid TeX: {token.content.strip()}\n    {reply['error']}"
            remedy = r"Correct it. A plain dollar sign is \$."
            faults.append(token.meta["place"].fault(problem, remedy))
            names = "tex display" if is_display else "tex"
            html = f'<code class="{names}">{escape(token.content.strip())}</code>'
        elif _NOTHING in html:
            html = ""
        elif is_display:  # A wide formula scrolls, and so must be in reach of the keyboard.
            html = html.replace("<span ", '<span tabindex="0" ', 1)
        anchors = [f'<span id="{escape(name)}"></span>' for name in token.meta.get("anchors", ())]
        token.meta["html"] = "".join(anchors) + html
    if faults and page.format is Format.LIKELAB:
        raise faults[0]
    return faults
