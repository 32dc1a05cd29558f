"""The parsers of the three formats, and the rules that mdit-py-plugins does not have."""

import re
from collections.abc import Mapping
from functools import cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, html_block
from markdown_it.rules_inline import StateInline
from mdit_py_plugins.attrs import attrs_block_plugin
from mdit_py_plugins.colon_fence import colon_fence_plugin
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.gfm_autolink import gfm_autolink_plugin
from mdit_py_plugins.myst_blocks import myst_block_plugin
from mdit_py_plugins.myst_role import myst_role_plugin
from mdit_py_plugins.subscript import sub_plugin
from mdit_py_plugins.substitution import substitution_plugin
from mdit_py_plugins.superscript import superscript_plugin

from likelab.course.markdown import mark_callouts
from likelab.course.markup.pandoc import end_of_comments, pandoc_plugin
from likelab.course.model import Format
from likelab.course.syntax.maths import line_at, maths_plugin

# The attrs plugin reads Djot's attributes, which cannot be width=50%, fig-alt='…' or {-}.
_ATTRIBUTE = r"""([#.])([^\s{}]+)|([\w:-]+) ?= ?("(?:\\.|[^"\\])*"|'[^']*'|[^\s{},]*)|(-)"""
ATTRIBUTES = re.compile(r'\{(?=\s*(?:[#.]\w|-[\s}]|[\w:-]+ ?=))(?:"(?:\\.|[^"\\])*"|[^{}"])*\}')

_KEY = r"@(\w(?:\w|[:.#$%&+?<>~/-](?=\w))*|\{[^{}\s]+\})"
_CITED = re.compile(rf"(?s)(.*?)(?<!\w)(-?){_KEY}(.*)")
_IN_TEXT = re.compile(rf"(?<![\w/]){_KEY}(?: \[([^\[\]@^]*)\](?![(\[{{]))?")
_INLINE_TAG = re.compile(r"(?i)<(a|b|br|em|font|i|img|small|span|strong)[\s/>]")
_RAW = re.compile(r"\{=(\w+)\}")


def attributes(source: str) -> dict[str, str]:
    """Return the attributes in {#id .class key=value}."""
    found: dict[str, str] = {}
    for mark, name, key, value, dash in re.findall(_ATTRIBUTE, source):
        value = re.sub(r'\\(")', r"\1", value[1:-1]) if value[:1] in ("'", '"') else value
        if mark == "." or key == "class" or dash:
            found["class"] = f"{found.get('class', '')} {name or value or 'unnumbered'}".strip()
        else:
            found[key or "id"] = name or value
    return found


def classes(options: Mapping[str, Any]) -> list[str]:
    return str(options.get("class", "")).replace(",", " ").split()


@cache
def parser_for(format: Format) -> MarkdownIt:
    """Return a parser of blocks. Their lines are parsed apart, once all of a chapter is known."""
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    parser.use(maths_plugin, norms_in_tables=format is not Format.MYST)
    parser.use(footnote_plugin, inline=format is Format.QUARTO, move_to_end=False)
    parser.core.ruler.after("block", "callouts", mark_callouts)
    parser.core.ruler.disable(["inline", "text_join"])
    blocks, inline = parser.block.ruler, parser.inline.ruler
    parser.options["is_pandoc"] = format is Format.QUARTO
    blocks.at("html_block", _html_block, {"alt": ["paragraph", "reference", "blockquote"]})
    if format is not Format.QUARTO:
        parser.use(gfm_autolink_plugin)
    if format is not Format.NOTEBOOK:
        parser.use(deflist_plugin).use(substitution_plugin)
        inline.before("link", "span", _span)
        inline.after("link", "citation", _citation)
        inline.push("attributes", _attributes)
    if format is Format.MYST:
        parser.use(colon_fence_plugin).use(myst_block_plugin).use(myst_role_plugin)
        parser.use(attrs_block_plugin, allowed=("id", "class"))
    if format is Format.QUARTO:
        parser.use(sub_plugin).use(superscript_plugin).use(pandoc_plugin)
    return parser


@cache
def maths_parser() -> MarkdownIt:
    """Return the parser for the text between HTML's tags, where only maths counts."""
    return MarkdownIt("zero").enable("entity").use(maths_plugin)


def _html_block(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Read HTML as far as the end of any comment that begins in it."""
    if not (typed := line_at(state, start)).startswith("<"):
        return False
    if _INLINE_TAG.match(typed) and start + 1 < end and not state.isEmpty(start + 1):
        return False  # CommonMark would leave the Markdown below it as typed.
    limit = end
    if state.md.options["is_pandoc"] and not re.match(r"(?i)<(!--|pre|script|style)", typed):
        # Pandoc reads a fence or a div with no blank line before it.
        stops = (at for at in range(start, end) if re.match(r"```|:::|$", line_at(state, at)))
        limit = next(stops, end)
    if not html_block(state, start, limit, silent):
        return False
    if not silent:
        state.line = max(end_of_comments(state, at, end) for at in range(start, state.line)) + 1
        state.tokens[-1].content = state.getLines(start, state.line, state.blkIndent, True)
    return True


def _bracketed(state: StateInline) -> int:
    """Return where the bracket that opens here closes, or -1."""
    if state.src[state.pos] != "[":
        return -1
    return int(state.md.helpers.parseLinkLabel(state, state.pos))


def _span(state: StateInline, silent: bool) -> bool:
    """Read [text]{.class}."""
    end = _bracketed(state)
    if end < 0 or not (found := ATTRIBUTES.match(state.src, end + 1, state.posMax)):
        return False
    if not silent:
        state.push("span_open", "span", 1).meta["attributes"] = attributes(found[0])
        limit, state.pos, state.posMax = state.posMax, state.pos + 1, end
        state.md.inline.tokenize(state)
        state.push("span_close", "span", -1)
        state.posMax = limit
    state.pos = found.end()
    return True


def _attributes(state: StateInline, silent: bool) -> bool:
    """Read the attributes after an image, a link or code."""
    if silent or not state.tokens or state.pending:
        return False
    if state.tokens[-1].type not in ("image", "link_close", "code_inline"):
        return False
    if found := ATTRIBUTES.match(state.src, state.pos, state.posMax):
        state.tokens[-1].meta["attributes"], state.pos = attributes(found[0]), found.end()
    elif found := _RAW.match(state.src, state.pos, state.posMax):
        state.tokens[-1].meta["raw"], state.pos = found[1], found.end()
    return bool(found)


def _citation(state: StateInline, silent: bool) -> bool:
    """Read @key, @key [p. 3] and [see @key, p. 3; -@other]. A key may also be a label."""
    if silent or state.linkLevel:
        return False
    if found := _IN_TEXT.match(state.src, state.pos, state.posMax):
        items = [("", found[1].strip("{}"), f", {found[2]}" if found[2] else "", False)]
        end, style = found.end(), "text"
    else:
        end, style = _bracketed(state) + 1, "brackets"
        parts = [_CITED.fullmatch(part) for part in state.src[state.pos + 1 : end - 1].split(";")]
        if not end or not all(parts):
            return False
        items = [(p[1].lstrip(), p[3].strip("{}"), p[4].rstrip(), bool(p[2])) for p in parts if p]
    token = state.push("citation", "", 0)
    token.content, token.meta = state.src[state.pos : end], {"items": items, "style": style}
    state.pos = end
    return True
