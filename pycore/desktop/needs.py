"""Work out which of the files and packages around it a program needs."""

import ast
import os
import re
import warnings
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from pycore.running import magics

MOST_GUESSED_BYTES = 5_000_000

LISTS = re.compile(r"listdir|scandir|walk|iterdir|[ir]?glob")
OPENS = re.compile(r"open|Path|genfromtxt|imread|(read|load)\w*")


class Needs(NamedTuple):
    modules: set[str]
    """The top-level modules that are imported, and are not among the files."""
    files: list[str]
    left_out: list[str]
    """Files that a computed name may mean, but for which there is no room."""


class _Mentions:
    """What some code imports, the strings in it, and whether it computes a file's name."""

    def __init__(self) -> None:
        self.imports: set[str] = set()
        self.strings: set[str] = set()
        self.computes_names = False

    def add(self, code: str) -> None:
        if magics.has_magics(code):
            self.imports.add("IPython")
        for node in _nodes_of(code):
            if isinstance(node, ast.Import):
                self.imports.update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                self.imports.update(f"{node.module or ''}.{alias.name}" for alias in node.names)
            elif isinstance(node, ast.Constant) and isinstance(node.value, str):
                self.strings.add(node.value)
            elif isinstance(node, ast.Call):
                name = getattr(node.func, "id", None) or getattr(node.func, "attr", "")
                given = [*node.args, *(keyword.value for keyword in node.keywords)][:1]
                is_computed = any(not isinstance(value, ast.Constant) for value in given)
                if LISTS.fullmatch(name) or (OPENS.fullmatch(name) and is_computed):
                    self.computes_names = True


def _nodes_of(code: str) -> list[ast.AST]:
    """Return the syntax of a cell, or nothing if it has a mistake."""
    with suppress(SyntaxError, ValueError), warnings.catch_warnings(action="ignore"):
        return list(ast.walk(ast.parse(magics.for_scanning(code))))
    return []


def needs_of(cells: Iterable[str]) -> Needs:
    """Return what some cells need. Files are named by their path from the working folder."""
    paths = sorted(
        PurePosixPath(path.as_posix())
        for path in Path().rglob("*")
        if path.is_file() and path.parts[0] != ".likelab"
    )
    mentions = _Mentions()
    for code in cells:
        mentions.add(code)
    files: list[PurePosixPath] = []
    while found := [path for path in paths if path not in files and _is_named(path, mentions)]:
        files += found
        for path in found:
            if path.suffix == ".py":
                mentions.add(Path(path).read_text(encoding="utf-8-sig", errors="replace"))

    own = {
        part.removesuffix(".py") for path in files if path.suffix == ".py" for part in path.parts
    }
    modules = {name.partition(".")[0] for name in mentions.imports} - own
    guessed, left_out = _guess([path for path in paths if path not in files], files, mentions)
    return Needs(modules, sorted(map(str, files + guessed)), list(map(str, left_out)))


def _is_named(path: PurePosixPath, mentions: _Mentions) -> bool:
    if path.suffix == ".py":
        words = {word for name in mentions.imports for word in name.split(".")}
        if (path.parent.name if path.stem == "__init__" else path.stem) in words:
            return True
    return any(f"/{string}".endswith(f"/{path.name}") for string in mentions.strings)


def _guess(
    others: list[PurePosixPath], named: list[PurePosixPath], mentions: _Mentions
) -> tuple[list[PurePosixPath], list[PurePosixPath]]:
    """Return the files that a computed name may mean, likeliest first, and those beyond a limit."""
    names = {path.name for path in named}
    pieces = {string for string in mentions.strings if string.rpartition("/")[2] not in names}
    folders = {part for piece in pieces for part in piece.split("/")}
    suffixes = {piece[piece.rfind(".") :] for piece in pieces if "." in piece}

    def likelihood(path: PurePosixPath) -> int:
        return (path.parent.name in folders - {""}) + (path.suffix in suffixes)

    guessed, left_out, room = [], [], MOST_GUESSED_BYTES
    for path in sorted(others, key=lambda path: (-likelihood(path), os.path.getsize(path))):
        if not (likelihood(path) or mentions.computes_names):
            continue
        if path.stem in folders:
            guessed.append(path)
        elif (size := os.path.getsize(path)) <= room:
            guessed.append(path)
            room -= size
        elif likelihood(path):
            left_out.append(path)
    return guessed, left_out
