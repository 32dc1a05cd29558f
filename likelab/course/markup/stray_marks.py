"""Refuse a mark that was meant to hide something, but stands where it hides nothing."""

import re
from collections.abc import Iterable

from markdown_it.token import Token

from likelab.course.notebooks.nbgrader import MARK
from likelab.course.syntax.fences import language

_CLASS = r"(?:hidden|content-hidden|content-visible)(?![\w-])"
_TAGS = r"tags:.*\bremove[-_]?(?:cell|input|output).*"
_IN_PROSE = re.compile(
    rf"\{{[^{{}}]*(?<![^\s{{])\.{_CLASS}[^{{}}]*\}}?"
    rf"|^:{{3,}} *[{{.]* *(?:{_CLASS}|only\b|ifconfig\b).*"
    rf"|^:(?:hidden:\s*$|class:.*\b{_CLASS}|{_TAGS})"
    rf"|{MARK.pattern}"
)
_IN_LISTING = re.compile(
    rf"^(?:# ?\| *(?:include|echo) *: *false|(?::|# ?\| *){_TAGS})|{MARK.pattern}", re.MULTILINE
)
_DIRECTIVES = re.compile(rf"\{{(?:{_CLASS}|only|ifconfig)\}}")


def refuse_stray_marks(tokens: Iterable[Token]) -> None:
    """Raise an error at the first such mark among the tokens that a page would show."""
    for token in tokens:
        if token.type == "text" and (found := _IN_PROSE.search(token.content)):
            remedy = "Move it to where its format reads it, or put it in `backticks` to show it."
        elif token.type == "diagnostic" and (
            found := _DIRECTIVES.match(token.meta.get("unknown", ""))
        ):
            remedy = "It belongs to another format. Use this format's own way of hiding."
        elif _is_listing(token) and (found := _IN_LISTING.search(token.content)):
            remedy = "Only a cell of a notebook or a book takes it. To show it, use ```text."
        else:
            continue
        problem = f"{found[0].strip()} hides nothing here, so what it marks would be published."
        raise token.meta["place"].fault(problem, remedy)


def _is_listing(token: Token) -> bool:
    return token.type == "fence" and "cell" not in token.meta and language(token) == "python"
