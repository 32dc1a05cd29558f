"""Take out what a book marks as hidden, so that it reaches no file of the site."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from markdown_it.token import Token

from likelab.course.settings import items
from likelab.course.syntax.elements import Tokens
from likelab.course.syntax.maths import MATHS
from likelab.course.syntax.tex import definitions_in

_NAMES = re.compile(r"hidden|(sd-)?d-none|remove[-_]?cell|dark-content|only-dark")
_ON_WIDE_SCREENS = re.compile(r"(sd-)?d-(sm|md|lg|xl)-(?!none).*|(sm|md|lg|xl):(block|flex|inline)")
_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)


def is_hidden(options: Mapping[str, Any]) -> bool:
    """Return whether a tag's attributes, or a directive's options, keep it from view."""
    marks = [options.get(key) for key in ("class", "class-container", "classes", "tags")]
    names = re.findall(r"[\w:-]+", str(marks))
    is_conditional = any(re.match("(when|unless)-", str(key)) for key in options)
    return (
        ("content-hidden" in names and not is_conditional)
        or (any(map(_NAMES.fullmatch, names)) and not any(map(_ON_WIDE_SCREENS.fullmatch, names)))
        or str(options.get("hidden", "false")).lower() not in ("false", "no")
        or bool(_STYLE.search(str(options.get("style", ""))))
    )


def removed(cell: Token) -> Token:
    options = cell.meta["cell"]
    cell.meta["cell"] = options | {"tags": [*items(options, "tags"), "remove-cell"]}
    return cell


def hidden(tokens: Tokens) -> Tokens:
    """Return all that remains of what is not published: macros, and cells that others may need."""
    remains: Tokens = []
    for token in (token for block in tokens for token in (block, *(block.children or ()))):
        if "cell" in token.meta:
            remains.append(removed(token))
        elif token.type in MATHS and (tex := definitions_in(token.content)):
            remains.append(token.copy(type="math_block", content=tex, meta={}))
    return remains


def without_marked(tokens: Tokens, hide: Callable[[Tokens], Tokens] = hidden) -> Tokens:
    """Hide each block that has "is_hidden" in its ``meta``. A heading takes its section along."""
    result: Tokens = []
    at = 0
    while at < len(tokens):
        if tokens[at].meta.get("is_hidden"):
            while result and result[-1].type == "anchor":
                result.pop()
            start, at = at, _end_of(tokens, at)
            result += hide(tokens[start:at])
        else:
            result.append(tokens[at])
            at += 1
    return result


def _end_of(tokens: Tokens, start: int) -> int:
    first, depth = tokens[start], int(tokens[start].nesting)
    for at in range(start + 1, len(tokens)):
        token = tokens[at]
        is_next_section = token.type == "heading_open" and token.tag <= first.tag
        if not depth and (first.type != "heading_open" or is_next_section or token.nesting < 0):
            while is_next_section and tokens[at - 1].type == "anchor":
                at -= 1
            return at
        depth += token.nesting
    return len(tokens)


def shown_parts(parts: Tokens, is_shown: Callable[[Mapping[str, Any]], bool]) -> Tokens:
    """Return a line less the spans, links, pictures and code whose attributes hide them."""
    result: Tokens = []
    starts: list[int] = []
    for token in parts:
        result.append(token)
        token.children = token.children and shown_parts(token.children, is_shown)
        if token.nesting > 0:
            starts.append(len(result) - 1)
            continue
        start = starts.pop() if token.nesting else len(result) - 1
        if not is_shown(result[start].meta.get("attributes") or token.meta.get("attributes", {})):
            del result[start:]
    return result
