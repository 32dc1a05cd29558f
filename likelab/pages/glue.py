"""Find what a page's prose takes from cells: glued values, and the output of labelled cells."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from html import escape

from markdown_it.token import Token

from likelab.course.model import Example, Lesson
from likelab.errors import CourseError
from likelab.results import Result

Value = dict[str, str]
"""Its text, and its HTML."""


def values_in(pages: Iterable[Lesson], results: Mapping[Example, Result]) -> dict[str, Value]:
    values: dict[str, Value] = {}
    for token in (token for page in pages for token in page.text.tokens):
        if result := results.get(token.meta.get("example")):  # type: ignore[arg-type]
            values |= result.glued
            if label := token.meta.get("output_label"):
                output, figures = result.html.get("output", ""), result.html.get("figures", "")
                values[label] = {"text": result.text, "html": output + figures}
    return values


def pasted_into(page: Lesson, values: Mapping[str, Value]) -> dict[str, Value]:
    """Return those of *values* that a page shows."""
    names = (token.content for token in page.text.walk() if token.type == "pasted")
    return {name: values[name] for name in names if name in values}


def never_glued(page: Lesson, values: Mapping[str, Value]) -> Iterator[CourseError]:
    for token in page.text.walk():
        if token.type == "pasted" and token.content not in values:
            name = token.meta.get("expression", token.content)
            remedy = "Check that a cell which runs glues it, or has it as its label."
            yield token.meta["place"].fault(f"No cell gives a value for {name}.", remedy)


def pasted_html(token: Token, value: Value | None) -> str:
    if value is None:
        return f"<code>{escape(token.meta.get('expression', token.content))}</code>"
    is_rich = any(mark in value["html"] for mark in ("<figure", "<img", "<table", 'class="katex'))
    if token.meta["form"] == "output" or (token.meta["form"] == "value" and is_rich):
        return f'<div class="pasted">{value["html"]}</div>'
    words = value["text"]
    if re.fullmatch(r"<IPython\.core\.display\.\w+ object>", words):  # Markdown or the like.
        return re.sub(r"</?(div|p)\b[^>]*>", "", value["html"]).strip()
    if form := token.meta.get("format"):
        with suppress(ValueError):
            words = format(int(words) if form.endswith("d") else float(words), form)
    return escape(words)
