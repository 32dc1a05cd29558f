"""MyST and Jupyter Book 2: myst.yml."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from likelab.course.model import Book, Entry, Format
from likelab.course.projects.contents import SUFFIXES, Finder, by_folder, without_lone_part
from likelab.course.projects.jupyter_book import toc_entries
from likelab.course.settings import is_on, items, merged, read_yaml, setting, table, words
from likelab.course.syntax.tex import macros_in

ROOTS = [f"{stem}{suffix}" for suffix in (".md", ".ipynb") for stem in ("index", "README", "main")]


def read_myst(file: Path, course: Path) -> Book:
    folder, config = file.parent, _extended(file, ())
    project = table(config, "project")
    finder = Finder(file, course, [*map(str, items(project, "exclude"))])
    if toc := items(project, "toc"):
        finder.excluded += [name + end for name in _files(toc) for end in ("", *SUFFIXES)]
        contents = [*_entries(toc, finder, is_listed=True)]
    elif (folder / "_toc.yml").is_file():
        contents = toc_entries(replace(finder, file=folder / "_toc.yml"))
    else:
        roots = [folder / name for name in ROOTS if (folder / name).is_file()]
        contents = [Entry(source=root) for root in roots if not finder.is_excluded(root)][:1]
        rest = [path for path in finder.everything if Entry(source=path) not in contents]
        contents += without_lone_part(by_folder(rest, folder))
    named = [
        folder / name for name in map(str, items(project, "bibliography")) if "://" not in name
    ]
    return Book(
        folder,
        Format.MYST,
        title=words(project, "title") or words(config, "site", "title"),
        language=words(project, "language") or words(config, "site", "options", "language"),
        contents=contents,
        macros=macros_in(project),
        bibliography=named or finder.files(".bib"),
        settings=project,
        variables=table(project, "substitutions"),
        warnings=finder.warnings,
    )


def numbers_titles(settings: dict[str, Any]) -> bool:
    """Return whether a project's or a page's front matter asks for numbered titles."""
    numbering = settings.get("numbering")
    asked = [setting(numbering, key) for key in ("title", "titles", "all")]
    choice = next((choice for choice in asked if choice is not None), numbering is True)
    return is_on(choice) and setting(choice, "enabled") is not False


def _extended(file: Path, above: tuple[Path, ...]) -> dict[str, Any]:
    """Return a file's settings, on top of those of the local files that it extends."""
    config = {} if file.resolve() in above else table(read_yaml(file))
    bases = [file.parent / str(name) for name in items(config, "extends")]
    return merged(*(_extended(base, (*above, file.resolve())) for base in bases), config)


def _files(toc: list[Any]) -> Iterator[str]:
    """Yield the files that are listed by name, and which a pattern therefore passes over."""
    for item in toc:
        yield from filter(None, [words(item, "file")])
        yield from _files(items(item, "children"))


def _entries(toc: list[Any], finder: Finder, *, is_listed: bool) -> Iterator[Entry]:
    for item in toc:
        listed = is_listed and not is_on(setting(item, "hidden"))
        if pattern := words(item, "pattern"):
            paths = finder.matching(pattern)[:: -1 if item.get("sort") == "descending" else 1]
            found = without_lone_part(by_folder(paths, finder.file.parent))
            yield Entry(children=found, is_listed=listed)
        else:
            name = words(item, "file") if isinstance(item, dict) else str(item)
            yield Entry(
                words(item, "title"),
                finder.page(name) if name else None,
                words(item, "url"),
                [*_entries(items(item, "children"), finder, is_listed=listed)],
                is_listed=listed,
            )
