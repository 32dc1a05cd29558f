"""Parse Markdown, and give every token its place in the file."""

import re
from collections.abc import Callable
from html import escape

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin

from likelab.cache import digest
from likelab.course.model import Place
from likelab.course.questions.form import question_tokens
from likelab.course.questions.source import is_question
from likelab.course.syntax.footnotes import with_footnotes
from likelab.course.syntax.kinds import kind_name
from likelab.course.syntax.maths import maths_plugin
from likelab.course.syntax.terms import terms_plugin
from likelab.course.syntax.tex import as_words
from likelab.course.syntax.typos import typos_plugin

COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
CALLOUTS = ("note", "tip", "important", "warning", "caution")


def mark_callouts(state: StateCore) -> None:
    """Mark each quotation that begins as GitHub's alerts do, and take the marker out."""
    for quote, _, inline in zip(state.tokens, state.tokens[1:], state.tokens[2:], strict=False):
        if quote.type == "blockquote_open" and (
            marker := re.match(r"\[!(\w+)\] *(.*)\n?", inline.content)
        ):
            quote.meta["callout"] = marker[1].lower()
            title = marker[2] or escape(kind_name(marker[1].capitalize()))
            inline.content = f'<b class="title">{title}</b>\n{inline.content[marker.end() :]}'


def _drop_comments(state: StateCore) -> None:
    """Authors keep notes to themselves in comments. Only their line ends stay, to be counted."""
    for block in state.tokens:
        for token in (block, *(block.children or ())):
            if token.type in ("html_block", "html_inline"):
                token.content = COMMENT.sub(lambda note: "\n" * note[0].count("\n"), token.content)


PARSER = (
    MarkdownIt("commonmark")
    .enable(["table", "strikethrough"])
    .use(front_matter_plugin)
    .use(footnote_plugin, inline=False, move_to_end=False)
    .use(maths_plugin)
    .use(typos_plugin)
    .use(terms_plugin)
)
PARSER.core.ruler.after("block", "callouts", mark_callouts)
PARSER.core.ruler.push("comments", _drop_comments)


def parse(source: str, place: Place) -> list[Token]:
    return expanded(tokenize(source, place), place)


def tokenize(source: str, place: Place) -> list[Token]:
    """Return the tokens of some Markdown that starts at *place*."""
    source = re.sub(r"(?m)^(#{1,6})\xa0", r"\1 ", source)  # Option+3, then space, on a Mac.
    tokens, here = PARSER.parse(source), place
    for token in tokens:
        here = token.meta["place"] = place.down(token.map[0]) if token.map else here
        place_children(token)
        if (kind := token.meta.get("callout")) and kind not in CALLOUTS:
            known = ", ".join(f"[!{known.upper()}]" for known in CALLOUTS)
            raise here.fault(f"Unknown call-out [!{kind.upper()}].", f"Choose from: {known}.")
    return tokens


def expanded(tokens: list[Token], place: Place) -> list[Token]:
    """Return a text's tokens with its questions written out, and its footnotes at the end."""
    tokens = [
        each for t in tokens for each in (question_tokens(t, parse) if is_question(t) else [t])
    ]
    return with_footnotes(tokens, digest(place.path.name, place.line)[:4] + "-")


def place_children(inline: Token) -> None:
    place = inline.meta["place"]
    for child in inline.children or ():
        child.meta["place"] = place
        place = place.down(child.content.count("\n") + (child.type in ("softbreak", "hardbreak")))


def plain_text(inline: Token) -> str:
    kinds = ("text", "code_inline", "math_inline")
    return "".join(child.content for child in inline.children or () if child.type in kinds)


def title_text(inline: Token) -> str:
    """Return a heading as it reads where nothing is typeset, as in a list of sections."""
    kinds: dict[str, Callable[[str], str]]
    kinds = {"text": str, "code_inline": str, "math_inline": as_words}
    parts = (kinds[c.type](c.content) for c in inline.children or () if c.type in kinds)
    return "".join(parts).strip()


def slug(words: str) -> str:
    """Return a heading's anchor, as GitHub would, but with a hyphen for a dot inside a name."""
    words = re.sub(r"(?<=[a-z_])\.(?=[a-z_])", " ", words.strip().lower())
    return re.sub(r"[^\w -]", "", words).replace(" ", "-")
