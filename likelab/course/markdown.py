"""Parse Markdown, and give every token its place in the file."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.front_matter import front_matter_plugin

from likelab.course.model import Place

MATHS = {"math_inline": False, "math_inline_double": True, "math_block": True, "amsmath": True}
"""The types of token that hold TeX, and whether each is set on a line of its own."""

CALLOUTS = ("note", "tip", "important", "warning", "caution")


def _callouts(state: StateCore) -> None:
    """Mark each quotation that begins as GitHub's alerts do, and take the marker out."""
    for quote, _, inline in zip(state.tokens, state.tokens[1:], state.tokens[2:], strict=False):
        if quote.type == "blockquote_open" and (
            marker := re.match(r"\[!(\w+)\] *(.*)\n?", inline.content)
        ):
            quote.meta["callout"] = marker[1].lower()
            title = marker[2] or marker[1].capitalize()
            inline.content = f'<b class="title">{title}</b>\n{inline.content[marker.end() :]}'


def _environment(state: StateInline, silent: bool) -> bool:
    r"""Read a \begin{align} that starts in mid-paragraph, as notebooks allow."""
    found = _ENVIRONMENT.match(state.src, state.pos)
    if not found:
        return False
    if not silent:
        state.push("math_inline_double", "math", 0).content = found[0]
    state.pos = found.end()
    return True


def _price(state: StateInline, silent: bool) -> bool:
    """Leave the first dollar sign of "$5 or $6" as text."""
    if not _PRICE.match(state.src, state.pos):
        return False
    state.pending += "" if silent else "$"
    state.pos += 1
    return True


_PRICE = re.compile(r"\$\d[^$\\^_=]*\s\$")
_ENVIRONMENT = re.compile(r"\\begin\{([a-zA-Z]+\*?)\}.*?\\end\{\1\}", re.DOTALL)

PARSER = (
    MarkdownIt("commonmark")
    .enable(["table", "strikethrough"])
    .use(front_matter_plugin)
    .use(dollarmath_plugin, allow_labels=False, allow_digits=False, double_inline=True)
    .use(amsmath_plugin)
)
PARSER.core.ruler.after("block", "callouts", _callouts)
PARSER.inline.ruler.before("math_inline", "price", _price)
PARSER.inline.ruler.before("escape", "environment", _environment)


def parse(source: str, place: Place) -> list[Token]:
    tokens, here = PARSER.parse(source), place
    source_lines = source.split("\n")
    for token in tokens:
        if token.map and not token.level:
            token.meta["source"] = "\n".join(source_lines[slice(*token.map)])
        here = token.meta["place"] = place.down(token.map[0]) if token.map else here
        lines = 0
        for child in token.children or ():
            child.meta["place"] = here.down(lines)
            lines += child.content.count("\n") + (child.type in ("softbreak", "hardbreak"))
        if (kind := token.meta.get("callout")) and kind not in CALLOUTS:
            known = ", ".join(f"[!{known.upper()}]" for known in CALLOUTS)
            raise here.fault(f"Unknown call-out [!{kind.upper()}].", f"Choose from: {known}.")
    return tokens


def plain_text(inline: Token) -> str:
    kinds = ("text", "code_inline", "math_inline")
    return "".join(child.content for child in inline.children or () if child.type in kinds)


def slug(words: str) -> str:
    """Return a heading's anchor, as GitHub would, but with a hyphen for a dot inside a name."""
    words = re.sub(r"(?<=[a-z_])\.(?=[a-z_])", " ", words.strip().lower())
    return re.sub(r"[^\w -]", "", words).replace(" ", "-")
