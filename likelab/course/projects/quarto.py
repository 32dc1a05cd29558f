"""Quarto: _quarto.yml, for a book, a website or a plain project."""

import re
from collections.abc import Iterator
from dataclasses import replace
from os.path import isfile
from pathlib import Path
from typing import Any

from likelab.course.files.paths import is_publishable
from likelab.course.model import Book, Entry, Format
from likelab.course.projects.contents import SUFFIXES, Finder, by_folder, without_lone_part
from likelab.course.settings import items, merged, read_yaml, setting, table, words
from likelab.course.syntax.tex import definitions_in
from likelab.course.text import read_text
from pycore.language import N_

LABELS = ("part", "section", "text", "title")
CHILDREN = ("chapters", "contents", "menu")
HEADERS = ("include-in-header", "include-before-body", "header-includes")
_DEFINITION = re.compile(r"\\(\w+)\*?\s*\{?(\\[A-Za-z]+)[^{]*\{(.*)\}")
_MATHJAX_MACRO = re.compile(r"""(\w+)["']?\s*:\s*\[?\s*(["'])((?:(?!\2).)*\\\\.*?)\2""")


def read_quarto(file: Path, course: Path) -> Book:
    folder, config = file.parent, _configuration(file)
    targets = [*map(str, items(config, "project", "render"))]
    excluded = [target[1:] for target in targets if target.startswith("!")]
    finder = Finder(file, course, [*excluded, words(config, "project", "output-dir")])
    contents = _chapters(config, finder) or _navigation(table(config, "website"), finder)
    if not contents:
        wanted = [target for target in targets if not target.startswith("!")]
        paths = [path for target in wanted for path in finder.matching(target)]
        contents = without_lone_part(by_folder(paths or finder.everything, folder))
    return Book(
        folder,
        Format.QUARTO,
        title=next(filter(None, (words(config, k, "title") for k in ("book", "website"))), ""),
        language=words(config, "lang"),
        contents=contents,
        macros=_macros(for_html(config), folder, course),
        bibliography=[folder / str(name) for name in items(for_html(config), "bibliography")],
        settings=config,
        variables=table(read_yaml(folder / "_variables.yml")),
        warnings=finder.warnings,
    )


def for_html(settings: dict[str, Any]) -> dict[str, Any]:
    """Return the settings with those of the HTML format on top."""
    return merged(settings, table(settings, "format", "html"))


def _configuration(file: Path) -> dict[str, Any]:
    """Return a project's settings, with those of its metadata files and default profiles."""
    config = table(read_yaml(file))
    groups = items(config, "profile", "group")
    groups = groups if all(isinstance(group, list) for group in groups) else [groups]
    profiles = items(config, "profile", "default") or [name for g in groups for name in g[:1]]
    names = [*map(str, items(config, "metadata-files")), *(f"_quarto-{p}.yml" for p in profiles)]
    return merged(config, *(table(read_yaml(file.parent / name)) for name in names))


def _macros(settings: dict[str, Any], folder: Path, course: Path) -> dict[str, str]:
    """Return the macros in what is put at the head of every page, as TeX or for MathJax."""
    text = ""
    for item in (item for key in HEADERS for item in items(settings, key)):
        path = folder / (words(item, "file") or str(item))
        is_file = isfile(path) and is_publishable(path, course)
        text += f"{read_text(path) if is_file else words(item, 'text') or item}\n"
    for_mathjax = _MATHJAX_MACRO.findall(re.split("[Mm]acros", text, maxsplit=1)[-1])
    macros = {f"\\{name}": body.replace("\\\\", "\\") for name, _, body in for_mathjax}
    for command, name, body in _DEFINITION.findall(definitions_in(text)):
        macros[name] = rf"\operatorname{{{body}}}" if command == "DeclareMathOperator" else body
    return macros


def _chapters(config: dict[str, Any], finder: Finder) -> list[Entry]:
    is_numbered = for_html(config).get("number-sections") is not False
    chapters = [*_entries(items(config, "book", "chapters"), finder, "1" * is_numbered)]
    if appendices := [*_entries(items(config, "book", "appendices"), finder, "A" * is_numbered)]:
        chapters.append(Entry(N_("Appendices"), is_message=True, children=appendices))
    return chapters


def _navigation(website: dict[str, Any], finder: Finder) -> list[Entry]:
    """Return the home page and the pages in a website's sidebars and navigation bar."""
    bar = items(website, "navbar", "left") + items(website, "navbar", "right")
    sides = without_lone_part([*_entries(items(website, "sidebar"), finder)])
    entries = sides + [entry for entry in _entries(bar, finder) if not entry.url]
    return [*(Entry(source=p) for p in finder.matching("index")), *entries] if entries else []


def _entries(listed: list[Any], finder: Finder, numbering: str = "") -> Iterator[Entry]:
    for item in listed:
        if not isinstance(item, dict):
            yield from _named(str(item), finder, numbering)
        elif auto := item.get("auto"):
            yield from _named("auto" if auto is True else str(auto), finder, numbering)
        else:
            label = next(filter(None, (words(item, key) for key in LABELS)), "")
            name = words(item, "href") or words(item, "file")
            if label.lower().endswith(SUFFIXES):
                label, name = "", label
            inside = [child for key in CHILDREN for child in items(item, key)]
            entry = next(_named(name, finder, "" if setting(item, "part") else numbering), Entry())
            yield replace(entry, title=label, children=[*_entries(inside, finder, numbering)])


def _named(name: str, finder: Finder, numbering: str) -> Iterator[Entry]:
    """Yield the entries for an address, a file, a folder or a pattern. A rule has none."""
    folder = finder.file.parent
    if re.match(r"\w+:", name):
        yield Entry(url=name)
    elif name.lower().endswith(SUFFIXES) and "*" not in name:
        yield Entry(source=finder.page(name), numbering=numbering)
    elif name.strip("-"):
        pattern = "**/*" if name == "auto" else re.sub(r"/\*?$|\.html$", "", name)
        paths = finder.matching(f"{pattern}/") or finder.matching(pattern)
        yield from without_lone_part(by_folder(paths, folder))
