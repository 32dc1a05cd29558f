"""A pseudo-language: English in Hebrew letters. It runs right to left, and English stands out."""

import re
from string import ascii_letters

from babel.messages.pofile import read_po, write_po

from likelab.course.translations.tags import Tag
from likelab.course.translations.update import update

LETTERS = str.maketrans(ascii_letters, "".join(map(chr, range(0x5D0, 0x5D0 + 26))) * 2)


def pseudo(text):
    """Change every letter but those of fields."""
    parts = re.split(r"(\{\{|\}\}|\{[^{}]*\})", text)
    return "".join(part if at % 2 else part.translate(LETTERS) for at, part in enumerate(parts))


def write_pseudo_catalogue(course):
    """Fill in the file that `likelab translate` writes, as a translator would."""
    update(course, Tag.parse("he"))
    path = course / "translations" / "he.po"
    with path.open("rb") as file:
        entries = read_po(file)
    for entry in entries:
        if entry.id:
            first, *others = map(pseudo, entry.id if entry.pluralizable else [entry.id])
            entry.string = [first, *others * (entries.num_plurals - 1)] if others else first
    with path.open("wb") as file:
        write_po(file, entries)
