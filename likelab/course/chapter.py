"""Read a notebook, or a MyST or Quarto file, as a lesson."""

import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from markdown_it import MarkdownIt

from likelab.course.headings import titled_lesson
from likelab.course.markup import Parsed, Passage, read_markup
from likelab.course.model import Book, Format, Lesson, Place
from likelab.course.notebooks.cells import with_examples
from likelab.course.notebooks.ipynb import notebook_parts
from likelab.course.projects.execution import cell_defaults
from likelab.course.settings import merged, words
from likelab.course.syntax.fences import language

_DIRECTIVE = re.compile(r"(?m)^ *(?:`{3,}|:{3,}) *\{(?!python\b|py\b|r\b)[a-z][\w:-]*\}")
_ROLE = re.compile(r"(?<![`\w])\{[a-z][\w:-]*\}`[^`\n]+`")
_DIV = re.compile(r"(?m)^ *:{3,} *(\{ *[.#]|callout-)")


@dataclass(frozen=True)
class Source:
    """A lesson's file, with all else that reading it depends on."""

    path: Path
    text: str
    name: str
    folder: str
    """Where its cells run, as a path from the course's folder."""
    inherited: dict[str, Any]
    """What the book's settings say of it."""


def is_chapter(source: Source, book: Book) -> bool:
    """Return whether a lesson is in any format but Likelab's own Markdown."""
    if book.format is not Format.LIKELAB or source.path.suffix.lower() in (".ipynb", ".qmd"):
        return True
    if not _DIRECTIVE.search(source.text):
        return False
    # Outside a book, Markdown with directives is MyST, unless that would stop an example running.
    tokens = MarkdownIt().parse(source.text)
    fences = [token for token in tokens if token.type == "fence"]
    if any(fence.info.startswith("{code-cell}") for fence in fences):
        return True
    marks = [t.markup + t.info if t.type == "fence" else t.content for t in tokens]
    return any(map(_DIRECTIVE.match, marks)) and "python" not in map(language, fences)


def chapter_from(source: Source, book: Book, course: Path) -> tuple[Lesson, Parsed]:
    """Return the lesson, and its markup, which knows whether the files it includes have changed."""
    path, suffix = source.path, source.path.suffix.lower()
    parts, metadata = (
        notebook_parts(source.text, path)
        if suffix == ".ipynb"
        else ([Passage(source.text, Place(path))], {})
    )
    format = Format.QUARTO if suffix == ".qmd" else book.format
    if format is Format.LIKELAB:
        prose = [part for part in parts if isinstance(part, Passage)]
        format = _notebook_format(prose) if suffix == ".ipynb" else Format.MYST
    parsed = read_markup(parts, format, book, course)
    settings = merged(metadata, parsed.front)
    heading = next((token for token in parsed.tokens if token.tag == "h1"), None)
    if heading and heading.meta.get("unnumbered") and not settings.get("title"):
        settings["number-sections"] = False
    tokens = with_examples(parsed.tokens, cell_defaults(source.inherited, settings), source.folder)
    lesson = titled_lesson(tokens, path, source.name, words(parsed.front, "title"))
    summary = words(parsed.front, "subtitle") or words(parsed.front, "description")
    lesson = replace(lesson, format=format, settings=settings, summary=summary)
    return lesson, replace(parsed, tokens=[])


def _notebook_format(prose: list[Passage]) -> Format:
    """Return the format of a notebook that is in no book, going by what its Markdown uses."""
    text = "\n".join(passage.text for passage in prose)
    if _DIRECTIVE.search(text) or _ROLE.search(text):
        return Format.MYST
    has_front_matter = re.match(r"---\n[\w-]+:", text)
    return Format.QUARTO if has_front_matter or _DIV.search(text) else Format.NOTEBOOK
