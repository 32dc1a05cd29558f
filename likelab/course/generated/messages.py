"""Put translated messages into generated Markdown."""

import re
from itertools import pairwise

from likelab.course.markdown import parse
from likelab.course.model import Place
from likelab.course.syntax.elements import Tokens

_TARGET = r"\]\((?:#|library)[\w.#-]*\)"
_MARKUP = re.compile(rf"`[^`]+`|\[(?=[^\[\]]*{_TARGET})|{_TARGET}|([!-/:-@\[-`{{-~])")


def escaped(message: str) -> str:
    """Return Markdown that shows a message as typed, but for `code` and links to the reference."""
    return _MARKUP.sub(lambda m: f"\\{m[1]}" if m[1] else m[0], " ".join(message.split()))


def heading(level: int, message: str, anchor: str) -> str:
    """Return a heading whose anchor is the same in every language, for `parse_with_anchors`."""
    return f"{'#' * level} {escaped(message)} {{#{anchor}}}"


def parse_with_anchors(markdown: str, place: Place) -> Tokens:
    """Parse Markdown, and take the {#anchor} that ends a heading as its id."""
    tokens = parse(markdown, place)
    for opening, inline in pairwise(tokens):
        if opening.type == "heading_open" and inline.children:
            last = inline.children[-1]
            if found := re.fullmatch(r"(.*) \{#([\w-]+)\}", last.content):
                last.content, opening.attrs["id"] = found.groups()
    return tokens
