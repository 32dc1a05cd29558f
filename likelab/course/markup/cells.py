"""Mark code cells with their options, and give them their captions."""

import re
from contextlib import suppress
from typing import Any

import yaml
from markdown_it.token import Token

from likelab.cache import digest
from likelab.course.markup.hiding import is_hidden, removed
from likelab.course.notebooks.cells import tags_of
from likelab.course.notebooks.nbgrader import for_students
from likelab.course.settings import items, table
from likelab.course.syntax.elements import Tokens, anchor, captioned, listing, markdown, pasted

_OPTION_LINES = re.compile(r"\A\s*(?:(?:#|//|%%|--) ?\|.*\n?)+")
_LATE_SWITCH = re.compile(r"(?im)^# ?\| *(include|echo|output) *[:=] *false\b")
_LATE_TAGS = re.compile(r"(?m)^(?::|# ?\| *)tags:(.*)")
_NBDEV = {"hide": "include: false", "hide_input": "echo: false", "hide_output": "output: false"}


def mapping(source: str) -> dict[str, Any]:
    """Return the YAML mapping in *source*, or an empty one if it holds none."""
    with suppress(yaml.YAMLError, ValueError):
        if isinstance(found := yaml.safe_load(source), dict):
            return found
    return {}


def with_options(cell: Token, options: dict[str, Any]) -> Tokens:
    """Return a fence as a cell. Its #| lines join *options*, and its caption goes round it."""
    cell.type, cell.info = "fence", "python"
    cell.content, cell.meta["has_blank"] = for_students(
        cell.content, options, cell.meta["place"], is_code=True
    )
    cell.meta["typed"] = cell.content
    if found := _OPTION_LINES.match(cell.content):
        lines = re.sub(r"(?m)^[^|]*\| ?", "", found[0].lstrip())
        lines = "\n".join(_NBDEV.get(typed.strip(), typed) for typed in lines.split("\n"))
        # One line that is not YAML must not undo an "include: false" on another.
        own = mapping(lines) or {k: v for o in lines.split("\n") for k, v in mapping(o).items()}
        if own:
            options, cell.content = options | own, cell.content[found.end() :]
            cell.meta["place"] = cell.meta["place"].down(found[0].count("\n"))
    cell.meta["cell"] = options = _with_late_options(cell, options)
    if is_hidden(options):
        removed(cell)
    if tags_of(cell.meta["cell"]) & {"remove-cell", "remove-output"}:
        return [cell]
    return _with_caption(cell, options)


def _with_late_options(cell: Token, options: dict[str, Any]) -> dict[str, Any]:
    """Add the options that remove something, but are below the cell's top or are badly spaced."""
    late = {key.lower(): False for key in _LATE_SWITCH.findall(cell.content)}
    tags = [tag for line in _LATE_TAGS.findall(cell.content) for tag in tags_of({"tags": line})]
    if tags := sorted(tag for tag in tags if tag.startswith("remove-")):
        cell.content = _LATE_TAGS.sub("", cell.content)
        return options | late | {"tags": [*items(options, "tags"), *tags]}
    return options | late


def _with_caption(cell: Token, options: dict[str, Any]) -> Tokens:
    figure = table(options, "mystnb", "figure") or table(options, "render", "figure")
    options = options | figure
    label = cell.meta["output_label"] = str(options.get("label") or options.get("name") or "")
    place, tokens = cell.meta["place"], [cell]
    if "lst-cap" in options or "lst-label" in options:
        caption = [markdown(str(options.get("lst-cap", "")), place)]
        tokens = captioned("Listing", tokens, caption, [options.get("lst-label")], numbered=True)
    is_table = "tbl-cap" in options or label.startswith("tbl-")
    prefix, kind = ("tbl", "Table") if is_table else ("fig", "Figure")
    words = options.get(f"{prefix}-cap") or options.get("caption") or ""
    numbered = bool(figure or "caption" in options) or label.startswith(f"{prefix}-")
    if not (words or numbered):
        return anchor(label) + tokens
    parts = options.get(f"{prefix}-subcap")
    parts = words if isinstance(words, list) else parts if isinstance(parts, list) else []
    sentences = [] if isinstance(words, list) else [str(words)]
    sentences += [f"({chr(ord('a') + at)}) {part}" for at, part in enumerate(parts)]
    labels = [label, *(f"{label}-{at + 1}" for at in range(len(parts)) if label)]
    caption = [markdown(" ".join(sentences), place)] if any(sentences) else []
    return captioned(kind, tokens, caption, labels, numbered=numbered)


def evaluated(expression: str, form: str = "text") -> Token:
    """Return the place for the value of an expression in the prose."""
    return pasted("", expression=expression.strip(), form=form)


def evaluating(tokens: Tokens) -> Tokens:
    """Add a hidden cell for each expression in the prose, just after the last cell above it."""
    result: Tokens = []
    at = 0
    for token in tokens:
        result.append(token)
        at = len(result) if "cell" in token.meta else at
        for value in (child for child in token.children or () if "expression" in child.meta):
            place, expression = value.meta["place"], value.meta["expression"]
            value.content = digest(place.path.name, place.cell, place.line, expression)
            glue = f'__import__("myst_nb").glue("{value.content}", ({expression}), display=False)'
            cell = listing(glue, "python")
            cell.meta = {"place": place, "typed": glue, "cell": {"tags": ["remove-input"]}}
            result.insert(at, cell)
            at += 1
    return result
