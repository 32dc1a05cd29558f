"""Read the terms that a lesson defines in its glossary fences."""

from collections.abc import Iterator
from dataclasses import replace

from markdown_it.token import Token

from likelab.course.markdown import parse, plain_text, slug
from likelab.course.model import Place, Term, Text
from likelab.course.syntax.elements import (
    Tokens,
    line,
    placed,
)
from likelab.course.syntax.fences import language
from likelab.course.syntax.terms import entries_in, singulars, term_link
from likelab.course.syntax.typos import refuse_typos


def take_terms(tokens: Tokens) -> list[Term]:
    """Remove a lesson's glossary fences from its *tokens*, and return their terms."""
    fences = [token for token in tokens if token.type == "fence" and language(token) == "glossary"]
    tokens[:] = [token for token in tokens if not any(token is fence for fence in fences)]
    return [
        replace(term, anchor=_mark_in_bold(term, tokens))
        for fence in fences
        for term in _terms_in(fence)
    ]


def _terms_in(fence: Token) -> Iterator[Term]:
    first: Place = fence.meta["place"].down(1)
    remedy = "Start a line with the term, and indent its definition on the lines below."
    if fence.content.lstrip("\n")[:1].isspace():
        raise first.fault("This definition has no term.", remedy)
    for index, heading, meaning in entries_in(fence.content):
        place = first.down(index)
        names = [name for part in heading.split(";") if (name := " ".join(part.split()))]
        if not names or not meaning.strip():
            raise place.fault(f"The term {heading.strip()} has no definition.", remedy)
        definition = Text(parse(meaning, place))
        refuse_typos(definition.walk())
        yield Term(names, definition, place)


def _mark_in_bold(term: Term, tokens: Tokens) -> str:
    """Mark a term where it is first in bold. Return the anchor of that place, if there is one."""
    names = {name.casefold() for name in term.names}
    for children in (token.children for token in tokens if token.children):
        for start, end in _bold_spans(children):
            words = (
                plain_text(line(child)) or " " * (child.type == "softbreak")
                for child in children[start:end]
            )
            if names.intersection(singulars("".join(words).casefold())):
                opening, _, closing = placed(term_link(term.names[0]), term.place)
                name = opening.attrs["id"] = f"defined-{slug(term.names[0])}"
                children[start:end] = [opening, *children[start:end], closing]
                return name
    return ""


def _bold_spans(children: Tokens) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each bold part of a line that neither holds nor is in a link."""
    start, in_link = None, False
    for at, token in enumerate(children):
        if token.type in ("link_open", "link_close"):
            start, in_link = None, token.nesting > 0
        elif token.type == "strong_open" and not in_link:
            start = at
        elif token.type == "strong_close" and start is not None:
            yield start, at + 1
            start = None
