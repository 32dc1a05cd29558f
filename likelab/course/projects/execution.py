"""What a book's settings, and a chapter's own, say about running and showing its cells."""

from pathlib import Path
from typing import Any

from likelab.course.model import Book, Format
from likelab.course.projects.contents import is_matched
from likelab.course.projects.quarto import for_html
from likelab.course.settings import is_on, items, merged, read_yaml, setting, table

CELL_OPTIONS = (
    "echo",
    "eval",
    "include",
    "output",
    "warning",
    "error",
    "code-fold",
    "code-summary",
)


def working_folder(path: Path, book: Book) -> Path:
    is_shared = setting(book.settings, "project", "execute-dir") == "project"
    return book.folder if is_shared else path.parent


def inherited_settings(path: Path, book: Book) -> dict[str, Any]:
    """Return what a book settles for a chapter, in the form of a chapter's own front matter."""
    if book.format is Format.QUARTO:
        folders = [folder for folder in path.parents if folder.is_relative_to(book.folder)]
        layers = [table(read_yaml(folder / "_metadata.yml")) for folder in reversed(folders)]
        return merged(*map(for_html, (book.settings, *layers)))
    execute, sphinx = table(book.settings, "execute"), table(book.settings, "sphinx", "config")
    skipped = [*map(str, items(execute, "exclude_patterns"))]
    is_skipped = path.is_relative_to(book.folder) and any(
        is_matched(tail, skipped) for tail in (path.relative_to(book.folder), Path(path.name))
    )
    mystnb = {key[3:]: value for key, value in sphinx.items() if str(key).startswith("nb_")}
    own = {"execution_allow_errors": "allow_errors", "output_stderr": "stderr_output"}
    mystnb |= {key: execute[name] for key, name in own.items() if name in execute}
    return {
        "execute": {"skip": is_skipped},
        "mystnb": mystnb,
        "settings": table(book.settings, "settings"),
    }


def cell_defaults(inherited: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    """Return the options that each cell of a chapter has, unless it says otherwise."""
    settings = merged(_flattened(inherited), _flattened(own))
    options = {key: settings[key] for key in CELL_OPTIONS if key in settings}
    mystnb = table(settings, "mystnb")
    tags = [tag for tag in items(settings, "tags") if tag == "skip-execution"]
    if is_on(settings.get("skip")) or is_on(settings.get("skip_execution")):
        tags.append("skip-execution")
    if is_on(mystnb.get("execution_allow_errors")):
        tags.append("raises-exception")
    for stream in ("stdout", "stderr"):
        if str((mystnb | table(settings, "settings")).get(f"output_{stream}")).startswith("remove"):
            tags.append(f"remove-{stream}")
    return options | {"tags": tags, "mystnb": mystnb}


def _flattened(settings: dict[str, Any]) -> dict[str, Any]:
    """Quarto takes a cell's options at the top, under execute, or under the format."""
    return for_html(settings) | table(for_html(settings), "execute")
