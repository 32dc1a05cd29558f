"""Gather the terms that the lessons define on one page."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from urllib.parse import quote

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
from likelab.course.syntax.terms import term_label
from pycore.language import gettext

GLOSSARY = "glossary"
"""The name of the page."""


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
