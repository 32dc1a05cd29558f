"""Write a lesson as a Jupyter notebook. pycore.desktop.export completes it in the page."""

import json
from base64 import b64encode
from collections.abc import Iterator
from typing import Any

from markdown_it.token import Token

from likelab.cache import digest
from likelab.course.model import Exercise, Lesson, Text, Visibility
from likelab.course.syntax.elements import element, line, text
from likelab.pages.commonmark import as_markdown
from likelab.pages.questions import as_plain_text

HOOK = "from pycore.desktop import show_after_each_cell\nshow_after_each_cell()"
IMAGE_TYPES = {"jpg": "jpeg", "svg": "svg+xml"}


def cell_id(lesson: Lesson, example: str) -> str:
    """Return the id under which a page saves the reader's edits to an example."""
    return f"{lesson.saved_as}/{example}"


def exercise_id(exercise: Exercise) -> str:
    return f"exercise:{exercise.id}"


def notebook_of(lesson: Lesson) -> bytes:
    cells = [_code(HOOK, {}), _markdown(_heading("h1", lesson.title)), *_cells(lesson)]
    cells = [cell for cell in cells if cell["source"]]
    notebook = {
        "nbformat": 4,
        "nbformat_minor": 5,
        "metadata": {"kernelspec": {"name": "python3", "display_name": "Python 3"}},
        "cells": [{"id": f"c{n}" if n else "preamble", **cell} for n, cell in enumerate(cells)],
    }
    return json.dumps(notebook).encode()


def _cells(lesson: Lesson) -> Iterator[dict[str, Any]]:
    prose: list[Token] = []
    for token in as_plain_text(lesson.text.tokens):
        if example := token.meta.get("example"):
            if not example.published:
                continue
            tags = ["raises-exception"] if example.raises else []
            cell = _code(example.code, {"likelab": cell_id(lesson, example.id), "tags": tags})
            if example.display.code != Visibility.SHOWN:
                cell["metadata"]["jupyter"] = {"source_hidden": True}
        elif exercise := token.meta.get("exercise"):
            prose += [*_heading("h3", exercise.title), *as_plain_text(exercise.statement.tokens)]
            cell = _code(exercise.starter, {"likelab": exercise_id(exercise)})
        else:
            prose.append(token)
            continue
        yield from (_markdown(prose), cell)
        prose = []
    yield _markdown(prose)


def _heading(tag: str, title: str) -> list[Token]:
    return element(tag, "", [line(text(title))])


def _markdown(tokens: list[Token]) -> dict[str, Any]:
    """Return a self-contained cell: images are attached, and links into the site become text."""
    attachments, names = {}, {}
    for token in Text(tokens).walk():
        for address, (suffix, data) in token.meta.get("images", {}).items():
            kind = suffix[1:].lower()
            name = f"{digest(data)}.{kind}"
            names[address] = f"attachment:{name}"
            attachments[name] = {f"image/{IMAGE_TYPES.get(kind, kind)}": b64encode(data).decode()}
    cell = {"cell_type": "markdown", "metadata": {}, "source": as_markdown(tokens, names)}
    return cell | ({"attachments": attachments} if attachments else {})


def _code(source: str, metadata: dict[str, Any]) -> dict[str, Any]:
    cell = {"cell_type": "code", "metadata": metadata, "source": source}
    return cell | {"execution_count": None, "outputs": []}
