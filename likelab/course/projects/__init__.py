"""The project files of other tools: each reader gives a book's settings and its contents."""

from pathlib import Path

from likelab.course.model import Book
from likelab.course.projects.contents import subfolders
from likelab.course.projects.jupyter_book import read_jupyter_book
from likelab.course.projects.myst import read_myst
from likelab.course.projects.quarto import read_quarto

READERS = {
    "myst.yml": read_myst,
    "_toc.yml": read_jupyter_book,
    "_quarto.yml": read_quarto,
    "_quarto.yaml": read_quarto,
}


def project_file(folder: Path) -> Path | None:
    return next((folder / name for name in READERS if (folder / name).is_file()), None)


def project_files_below(folder: Path) -> list[Path]:
    """Return the project files one folder down or, failing that, two."""
    children = subfolders(folder)
    grandchildren = (inner for child in children for inner in subfolders(child))
    return [*filter(None, map(project_file, children))] or [
        *filter(None, map(project_file, grandchildren))
    ]


def read_project(file: Path, course: Path) -> Book:
    return READERS[file.name](file, course)
