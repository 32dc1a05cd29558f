"""Render the part of a lesson's page that is the lesson itself."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Any

from markdown_it.token import Token
from markupsafe import Markup

from likelab.course.links.attachments import attach
from likelab.course.markdown import title_text
from likelab.course.model import Example, Lesson
from likelab.errors import CourseError
from likelab.memo import Memo
from likelab.pages.formulas import has_maths, typeset
from likelab.pages.glue import Value, never_glued
from likelab.pages.notebooks import cell_id, exercise_id, notebook_of
from likelab.pages.prose import Prose, highlight
from likelab.pages.questions import hidden_until_predicted
from likelab.pages.templates import templates
from likelab.results import Result
from likelab.runtime.assemble import Runtime
from likelab.runtime.python import Python


@dataclass(frozen=True)
class Article:
    html: Markup
    searchable: str
    """A page for the search index. It has no examples, so editing one leaves the index as it is."""
    sections: list[tuple[str, str]]
    """The anchor and title of each."""
    has_maths: bool
    first_packs: list[str]
    """The packs that its first cell needs, with the cells that go on from it."""
    notebook: str | None
    files: dict[str, bytes]
    """Its figures and its notebook, by their path in the site."""
    warnings: list[CourseError]


def render_article(
    lesson: Lesson,
    results: Mapping[Example, Result],
    runtime: Runtime,
    python: Python,
    memo: Memo,
    *,
    language: str,
    has_notebook: bool,
    macros: Mapping[str, str],
    values: Mapping[str, Value],
) -> Article:
    warnings = [*typeset(lesson, macros, python, memo), *never_glued(lesson, values)]
    context = {"highlight": partial(highlight, memo=memo)}
    cell_template: Any = templates().get_template("cell.html").make_module(context)
    files: dict[str, bytes] = {}
    cells: dict[Example, str] = {}
    for number, example in enumerate(lesson.examples, 1):
        result = results[example]
        specs = result.figures and attach(files, "figures.json", result.figures.encode())
        specs = specs and lesson.root + specs
        packs = runtime.packs_for(example.code)
        saved_as = cell_id(lesson, example.id)
        markup = cell_template.example(example, saved_as, number, result.html, specs, packs)
        cells[example] = str(markup)
    cells |= hidden_until_predicted(lesson, cells)

    def cell(token: Token) -> str:
        if exercise := token.meta.get("exercise"):
            return str(cell_template.exercise(exercise, exercise_id(exercise), prose))
        return cells[token.meta["example"]]

    prose = Prose(memo, cell, values)
    html = prose(lesson.text)
    text = str(html)
    for markup in cells.values():
        text = text.replace(markup, "\n", 1)
    searchable = templates().get_template("searchable.html")
    return Article(
        html=html,
        searchable=searchable.render(lesson=lesson, language=language, text=Markup(text)),
        sections=[
            (str(heading.attrs["id"]), title_text(inline))
            for heading, inline in pairwise(lesson.text.tokens)
            if heading.type == "heading_open" and heading.tag == "h2"
        ],
        has_maths=has_maths(html),
        first_packs=_first_packs(lesson, runtime),
        notebook=attach(files, "lesson.ipynb", notebook_of(lesson)) if has_notebook else None,
        files=files,
        warnings=warnings,
    )


def _first_packs(lesson: Lesson, runtime: Runtime) -> list[str]:
    cells = [example for example in lesson.examples if example.published]
    chain = [cell for cell in cells if cell is cells[0] or cells[0] in cell.uses]
    return [*dict.fromkeys(pack for cell in chain for pack in runtime.packs_for(cell.code))]
