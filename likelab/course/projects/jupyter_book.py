"""Jupyter Book 1: _toc.yml, in its present and its older form, and _config.yml."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from likelab.course.model import Book, Entry, Format
from likelab.course.projects.contents import Finder
from likelab.course.settings import is_on, items, read_yaml, table, words

SUBTREES = ("subtrees", "parts")
ENTRIES = ("entries", "items", "chapters", "sections")


def read_jupyter_book(file: Path, course: Path) -> Book:
    folder = file.parent
    config = table(read_yaml(folder / "_config.yml"))
    sphinx = table(config, "sphinx", "config")
    finder = Finder(file, course, [*map(str, items(config, "exclude_patterns"))])
    return Book(
        folder,
        Format.MYST,
        title=words(config, "title"),
        language=words(sphinx, "language").replace("_", "-"),
        contents=toc_entries(finder),
        macros=_macros(sphinx),
        bibliography=[folder / str(name) for name in items(sphinx | config, "bibtex_bibfiles")],
        settings=config,
        variables=table(sphinx, "myst_substitutions")
        | table(config, "parse", "myst_substitutions"),
        warnings=finder.warnings,
    )


def toc_entries(finder: Finder) -> list[Entry]:
    """Return the entries of a _toc.yml, its root first."""
    toc = read_yaml(finder.file)
    if isinstance(toc, list) and toc:  # Before 0.11 it was a list that began with the root.
        toc = table(toc[0]) | {"sections": items(toc[0], "sections") + toc[1:]}
    if not (root := words(toc, "root") or words(toc, "file")):
        raise finder.place_of("").fault("This names no first page.", "Add one, as in root: intro.")
    first = Entry(words(toc, "title"), finder.page(root))
    return [first, *_children(toc, finder, table(toc, "defaults"))]


def _children(node: dict[str, Any], finder: Finder, inherited: dict[str, Any]) -> Iterator[Entry]:
    """Yield what is under a page or in a subtree. *inherited* holds the options above it."""
    options = inherited | node | table(node, "options")
    depth = {True: 99, False: 0}.get(numbered := options.get("numbered") or False, numbered)
    depth = int(depth) if str(depth).isdecimal() else 0
    for subtree in (table(subtree) for key in SUBTREES for subtree in items(node, key)):
        yield from _children(subtree, finder, {"numbered": depth})
    entries = [
        entry
        for key in ENTRIES
        for item in items(node, key)
        for entry in _entries(item if isinstance(item, dict) else {"file": item}, finder, depth)
    ]
    entries = entries[::-1] if is_on(options.get("reversed")) else entries
    caption = words(options, "caption") or words(node, "part")
    yield from [Entry(caption, children=entries)] if caption and entries else entries


def _entries(item: dict[str, Any], finder: Finder, depth: int) -> Iterator[Entry]:
    entry = Entry(words(item, "title"), numbering="1" if depth or item.get("numbered") else "")
    if "glob" in item:
        yield from (replace(entry, source=path) for path in finder.matching(words(item, "glob")))
    elif "url" in item:
        yield replace(entry, url=words(item, "url"))
    elif "file" in item:
        children = [*_children(item, finder, {"numbered": max(depth - 1, 0)})]
        yield replace(entry, source=finder.page(words(item, "file")), children=children)
    else:
        yield from _children(item, finder, {"numbered": depth})


def _macros(sphinx: dict[str, Any]) -> dict[str, str]:
    """Return MathJax's macros. One with arguments is a list that begins with its definition."""
    return {
        "\\" + str(name).lstrip("\\"): str(definition)
        for version in ("", "2", "3", "4")
        for keys in (("TeX", "Macros"), ("tex", "macros"))
        for name, macro in table(sphinx, f"mathjax{version}_config", *keys).items()
        for definition in items(macro)[:1]
    }
