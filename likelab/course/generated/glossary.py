"""Read the terms that each lesson defines, and gather them on one page."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from urllib.parse import quote

from markdown_it.token import Token

from likelab.course.markdown import parse, plain_text, slug
from likelab.course.model import Lesson, Place, Term, Text
from likelab.course.syntax.elements import (
    SLOT,
    Target,
    Tokens,
    anchor,
    element,
    line,
    page_link,
    placed,
    sentence,
    text,
)
from likelab.course.syntax.fences import language
from likelab.course.syntax.terms import entries_in, singulars, term_label, term_link
from likelab.course.syntax.typos import refuse_typos
from pycore.language import gettext

GLOSSARY = "glossary"
"""The name of the page, and the language of the fence."""


def take_terms(tokens: Tokens) -> list[Term]:
    """Remove a lesson's glossary fences from its *tokens*, and return their terms."""
    fences = [token for token in tokens if token.type == "fence" and language(token) == GLOSSARY]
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


def glossary_of(pages: Sequence[Lesson], folder: Path) -> Lesson | None:
    """Return the glossary, if there are terms. It begins with any page of that name in *pages*."""
    entries = sorted(_first_definitions(pages), key=lambda entry: _sort_key(entry[0]))
    if not entries:
        return None
    place = Place(folder / f"{GLOSSARY}.md")
    blank = Lesson(GLOSSARY, GLOSSARY, place, gettext("Glossary"), Text([]))
    own = next((page for page in pages if page.name == GLOSSARY), blank)
    letters: Tokens = []
    lists: Tokens = []
    for letter, group in groupby(entries, key=lambda entry: _sort_key(entry[0])[:1].upper()):
        name = f"letter-{letter}"
        letters += [*element("a", "", [text(letter)], href=f"#{quote(name)}"), text(" ")]
        lists += element("h2", "", [line(text(letter))], id=name)
        lists += element("dl", "glossary", [t for entry in group for t in _entry(*entry)])
    index = element("p", "letters", [line(*letters)], **{"data-pagefind-ignore": ""})
    tokens = own.text.tokens + placed(index + lists, own.place)
    return replace(own, text=Text(tokens))


def _first_definitions(pages: Sequence[Lesson]) -> Iterator[tuple[Term, Lesson]]:
    """Yield each term with its page. One that is defined again is reported there, and left out."""
    places: dict[str, Place] = {}
    for page in pages:
        for term in page.terms:
            labels = {term_label(name.casefold()): name for name in term.names}
            if taken := next((label for label in labels if label in places), None):
                problem = f"The term {labels[taken]} is already defined at {places[taken]}."
                remedy = f"Remove one, and write {{term}}`{labels[taken]}` in that lesson's text."
                page.warnings.append(term.place.fault(problem, remedy))
            else:
                places |= dict.fromkeys(labels, term.place)
                yield term, page


def _sort_key(term: Term) -> str:
    """Return a term's letters and digits, without case or accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", term.names[0].casefold())))


def _entry(term: Term, page: Lesson) -> Tokens:
    first, *others = term.names
    anchors = [token for name in term.names for token in anchor(term_label(name), Target("Term"))]
    also = element("span", "also", [text(f" ({', '.join(others)})")]) if others else []
    lesson = sentence(gettext("Lesson: {title}", title=SLOT), page_link(page, term.anchor))
    source = element("p", "source", [line(*lesson)])
    meaning = term.definition.tokens + (source if page.name != GLOSSARY else [])
    return element("dt", "", [*anchors, line(text(first), *also)]) + element("dd", "", meaning)
