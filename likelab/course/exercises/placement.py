"""Put exercises in the lessons that link to them."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from urllib.parse import unquote

from markdown_it.token import Token

from likelab.course.exercises.source import exercise_from
from likelab.course.files.paths import path_on_disk
from likelab.course.model import Exercise
from likelab.course.text import read_text
from likelab.errors import suggest
from likelab.memo import Memo


def with_exercises(
    tokens: list[Token], folder: Path, memo: Memo, *, in_book: bool
) -> Iterator[Token]:
    """Replace each paragraph that holds only a link into exercises/ by that exercise.

    A book may have chapters in a folder of that name, and links to those stay links.
    """
    at = 0
    while at < len(tokens):
        token = tokens[at]
        inside = tokens[at + 1].children or [] if token.type == "paragraph_open" else []
        marks = [n for n, child in enumerate(inside) if child.type.startswith("link_")]
        is_link = marks == [0, len(inside) - 1] and not token.hidden
        href = unquote(str(inside[0].attrs.get("href", ""))) if is_link else ""
        if re.fullmatch(r"(\./)?exercises/[^/]+\.md", href) and (
            not in_book or _is_exercise(path_on_disk(folder, href))
        ):
            if not (path := path_on_disk(folder, href)).is_file():
                known = [f"exercises/{path.name}" for path in folder.glob("exercises/*.md")]
                raise token.meta["place"].fault(f"There is no {href}.", suggest(href, known))
            yield Token(
                "exercise", "", 0, meta=token.meta | {"exercise": _load_exercise(path, memo)}
            )
            at += 3
        else:
            yield token
            at += 1


def _is_exercise(path: Path) -> bool:
    headings = re.findall(r"(?m)^## +(\w+)\s*$", read_text(path)) if path.is_file() else []
    return {"starter", "checks"} <= {heading.lower() for heading in headings}


def _load_exercise(path: Path, memo: Memo) -> Exercise:
    read = partial(exercise_from, read_text(path), path)
    return memo.call(["exercise", *path.parts[-3:]], read)
