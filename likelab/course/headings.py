"""Take a lesson's title, and the anchors of its sections, from its headings."""

import re
from itertools import pairwise
from pathlib import Path

from markdown_it.token import Token

from likelab.course.markdown import plain_text, slug, title_text
from likelab.course.model import Lesson, Place, Text


def titled_lesson(tokens: list[Token], path: Path, name: str, title: str = "") -> Lesson:
    """Return a lesson. Its first heading becomes its title, unless another *title* is given."""
    _name_headings(tokens)
    first = next((at for at, token in enumerate(tokens) if token.tag == "h1"), None)
    if first is not None and title in ("", written := title_text(tokens[first + 1])):
        anchor = Token("anchor", "", 0, attrs=tokens[first].attrs, meta=tokens[first].meta)
        title, tokens[first : first + 3] = written, [anchor]
    title = title or re.sub(r"[-_]", " ", path.stem if name == "index" else Path(name).name)
    return Lesson(name, name, Place(path), title, Text(tokens))


def _name_headings(tokens: list[Token]) -> None:
    """Give an anchor to each heading that its author gave none."""
    anchors = {token.attrs["id"] for token in tokens if "id" in token.attrs}
    for heading, inline in pairwise(tokens):
        if heading.type == "heading_open" and "id" not in heading.attrs:
            anchor = stem = slug(plain_text(inline)) or "section"
            count = 0
            while anchor in anchors:
                anchor = f"{stem}-{(count := count + 1)}"
            anchors.add(anchor)
            heading.attrs["id"] = anchor
