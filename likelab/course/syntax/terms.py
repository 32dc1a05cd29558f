"""The syntax of terms, which Likelab's Markdown shares with MyST: {term}`prior`, and glossaries."""

import re
from collections.abc import Iterator
from textwrap import dedent
from urllib.parse import quote

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline

from likelab.course.syntax.elements import Tokens, link

_ROLE = re.compile(r"\{term\}`([^`]+)`")


def term_label(term: str) -> str:
    return "term-" + "-".join(term.split())


def singulars(name: str) -> list[str]:
    """Return a name as it is written, and then each name whose English plural it could be."""
    forms = [name.removesuffix("s"), name.removesuffix("es"), re.sub(r"ies$", "y", name)]
    return list(dict.fromkeys([name, *forms]))


def term_link(content: str) -> Tokens:
    """Return the link for what a role holds: a term, or some words and then <a term>."""
    content = " ".join(content.split())
    explicit = re.fullmatch(r"(.*?)\s*<([^<>]+)>", content)
    words, term = explicit.groups() if explicit else ("", content)
    tokens = link("#" + quote(term_label(term)), words or term, "term")
    tokens[0].attrs["class"] = "term"
    return tokens


def entries_in(source: str) -> Iterator[tuple[int, str, str]]:
    """Yield each unindented line of a glossary: its index, its text, and what is indented below."""
    for entry in re.finditer(r"(?m)^(\S.*)((?:\n+[ \t].*)*)", source):
        yield source.count("\n", 0, entry.start()), entry[1], dedent(entry[2])


def terms_plugin(parser: MarkdownIt) -> None:
    def rule(state: StateInline, silent: bool) -> bool:
        found = _ROLE.match(state.src, state.pos, state.posMax)
        if found and not silent:
            for made in term_link(found[1]):
                token = state.push(made.type, made.tag, made.nesting)
                token.attrs, token.meta, token.content = made.attrs, made.meta, made.content
        state.pos = found.end() if found else state.pos
        return bool(found)

    parser.inline.ruler.before("backticks", "term", rule)
