"""Read a Jupyter notebook into its cells."""

import json
import re
from base64 import b64decode
from collections.abc import Mapping
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import quote

from markdown_it.token import Token

from likelab.course.model import Place
from likelab.course.notebooks.cells import tags_of
from likelab.course.notebooks.nbgrader import for_students
from likelab.course.notebooks.otter import withheld
from likelab.errors import CourseError
from pycore.language import gettext

FOLDED = "<details><summary>{}</summary>\n\n{}\n\n</details>"


@dataclass(frozen=True)
class Passage:
    """A Markdown file, or one Markdown cell of a notebook."""

    text: str
    place: Place
    attachments: Mapping[str, bytes] = field(default_factory=dict)


def notebook_parts(text: str, path: Path) -> tuple[list[Passage | Token], dict[str, Any]]:
    """Return a notebook's code cells and its prose, less what is removed, and its metadata."""
    notebook = _read(text, path)
    parts: list[Passage | Token] = []
    left_out = withheld(notebook.cells)
    for number, cell in enumerate(notebook.cells, 1):
        if number - 1 in left_out:
            continue
        place, source = Place(path, 1, number), cell.get("source", "").replace("\r\n", "\n")
        if cell.cell_type != "code":  # Code cells, of any format, are cleared with their options.
            source, _ = for_students(source, cell.metadata, place, is_code=False)
        tags = tags_of(cell.metadata)
        is_front_matter = number == 1 and re.match(r"---\n[\w-]+:", source)
        if cell.cell_type == "code":
            meta = {"place": place, "cell": dict(cell.metadata), "id": cell.get("id")}
            parts.append(Token("fence", "code", 0, info="python", content=source, meta=meta))
        elif is_front_matter and cell.cell_type == "raw":
            parts.append(Passage(source, place))
        elif tags & {"remove-cell", "remove-input"}:
            continue
        elif cell.cell_type == "markdown" or _is_html(cell):
            for name in cell.get("attachments", {}):  # Jupyter writes these with their spaces.
                source = source.replace(f"(attachment:{name})", f"(attachment:{quote(name)})")
            if tags & {"hide-cell", "hide-input"}:
                source, place = FOLDED.format(escape(gettext("Show more")), source), place.down(-2)
            parts.append(Passage(source, place, _attachments(cell)))
    return parts, dict(notebook.metadata)


def without_removed(data: bytes, *, keep_code: bool) -> bytes:
    """Return a notebook that is published as a file, less all that students must not see."""
    try:
        notebook = json.loads(data)
        left_out = withheld(notebook["cells"])
        kept = [cell for at, cell in enumerate(notebook["cells"]) if at not in left_out]
        cells = [(cell, tags_of(cell.get("metadata", {}))) for cell in kept]
        is_cleared = sum(map(_clear, kept)) + len(left_out) > 0
    except (ValueError, LookupError, TypeError, AttributeError):
        return data
    if not is_cleared and not any(tag.startswith("remove-") for _, tags in cells for tag in tags):
        return data
    notebook["cells"] = []
    for cell, tags in cells:
        if "outputs" in cell and (is_cleared or any(re.match("remove-(?!input)", t) for t in tags)):
            cell["outputs"] = []
        if not tags & {"remove-cell", "remove-input"} or (keep_code and "outputs" in cell):
            notebook["cells"].append(cell)
    return json.dumps(notebook, indent=1).encode()


def _clear(cell: dict[str, Any]) -> bool:
    """Make a cell the student's version, and return whether that changed it."""
    source, is_code = "".join(cell.get("source", "")), cell.get("cell_type") == "code"
    try:
        cleared, _ = for_students(source, cell.get("metadata", {}), Place(Path()), is_code=is_code)
    except CourseError:  # There is no telling where its solution starts.
        cleared = ""
    if cleared != source:
        cell["source"] = cleared
    return cleared != source


def _is_html(raw: Any) -> bool:
    return "text/html" in (raw.metadata.get("raw_mimetype"), raw.metadata.get("format"))


def _read(text: str, path: Path) -> Any:
    import nbformat

    try:
        # Reading this way leaves cells that have no id without one, where `reads` would invent it.
        notebook = nbformat.reader.reads(text)  # type: ignore[no-untyped-call]
        notebook = nbformat.convert(notebook, 4)  # type: ignore[no-untyped-call]
        language = notebook.metadata.get("kernelspec", {}).get("language", "python")
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        remedy = "Open it in Jupyter and save it again."
        raise Place(path).fault(f"This is not a notebook: {error}", remedy) from None
    if not language.lower().startswith("python"):
        remedy = "Lessons run Python. Translate it, or start the file's name with _."
        raise Place(path).fault(f"This notebook is in {language}.", remedy)
    return notebook


def _attachments(cell: Any) -> dict[str, bytes]:
    return {
        name: b64decode(data) if not data.lstrip().startswith("<") else data.encode()
        for name, forms in cell.get("attachments", {}).items()
        for data in list(forms.values())[:1]
    }
