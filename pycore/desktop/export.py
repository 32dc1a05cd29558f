"""Write a page's cells as a program or a notebook that shows the same on a desktop.

A page runs this, at the top of the course's files, when the reader asks for a download.
"""

import ast
import builtins
import json
import symtable
import warnings
from base64 import b64encode
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, NotRequired, TypedDict

from pycore import prelude
from pycore.desktop.needs import needs_of
from pycore.language import gettext
from pycore.running import magics
from pycore.running.execution import as_python
from pycore.running.source import is_silenced

PREDEFINED = dict.fromkeys(vars(builtins), "builtins") | {
    name: "pycore.prelude" for name in prelude.__all__ if name != "np"
}
"""The module of each name that needs no import. A cell that binds np only imports NumPy."""

DISTRIBUTIONS = {
    "IPython": "ipython",
    "ipywidgets": "ipywidgets",
    "myst_nb": "myst-nb",
    "pandas": "pandas",
    "scipy": "scipy",
    "sklearn": "scikit-learn",
}
"""What pip calls the modules that a site may lack, or have a stand-in for."""


class Cell(TypedDict):
    id: str
    code: str
    uses: list[str]
    positions: dict[str, Any]
    """Where the reader has moved its controls to, by label."""
    mayRaise: NotRequired[bool]
    """The cells that use it go on even if it ends in an error."""


class Job(TypedDict):
    """What to write: all the cells in a notebook, or else the last of them as a program."""

    cells: list[Cell]
    folder: str
    wheel: str
    """The address of pycore's wheel."""
    packages: list[str]
    """The site's optional packages, by the names that pip knows."""
    notebook: NotRequired[dict[str, Any]]
    isOwn: NotRequired[bool]
    """The notebook is the reader's own, and gets a preamble only if it cannot run without."""


def save(job_json: str, name: str) -> None:
    """Write the download to a file, which the page takes."""
    job: Job = json.loads(job_json)
    packs = json.loads(Path("/likelab/packs.json").read_bytes())
    known = {module: pack for module, pack in packs.items() if pack in job["packages"]}
    text = notebook(job, known) if "notebook" in job else program(job, known)
    Path(name).write_text(text, encoding="utf-8")


def program(job: Job, distributions: Mapping[str, str]) -> str:
    """Return a script that runs the last cell, after quietly running those before it."""
    *used, own = job["cells"]
    futures, body = _joined(used, own)
    return "\n\n".join(
        ["\n".join(_preamble(job, distributions, futures)), body, "pycore.desktop.show_figures()\n"]
    )


def notebook(job: Job, distributions: Mapping[str, str]) -> str:
    """Return a lesson's notebook with the reader's code, and with what makes that run alike."""
    cells = {cell["id"]: cell for cell in job["cells"]}
    written: list[dict[str, Any]] = []
    session = _Session()
    for entry in job["notebook"]["cells"]:
        if entry["id"] == "preamble":
            entry["source"] = "\n".join([*_preamble(job, distributions, []), entry["source"]])
        elif cell := cells.get(entry["metadata"].get("likelab")):
            entry["source"] = cell["code"]
            if lines := session.prepare(cell, [cells[name] for name in cell["uses"]]):
                heading = _comment(gettext("Start the next cell as the page does."))
                source = "\n".join([heading, *lines])
                folded = {"jupyter": {"source_hidden": True}}
                setup = {"id": f"{entry['id']}-setup", "source": source, "metadata": folded}
                written.append(entry | setup)
        written.append(entry)
    if job.get("isOwn") and len(written) == len(job["notebook"]["cells"]) and _stands_alone(job):
        written = [entry for entry in written if entry["id"] != "preamble"]
    return json.dumps(job["notebook"] | {"cells": written}, indent=1, ensure_ascii=False)


def _stands_alone(job: Job) -> bool:
    """Tell whether the cells do without pycore, its predefined names and the page's files."""
    needs = needs_of(cell["code"] for cell in job["cells"])
    unbound = set(prelude.__all__)
    for cell in job["cells"]:
        names = _names(cell["code"])
        unbound -= names.bound
        if names.read & unbound:
            return False
    return not needs.files and "pycore" not in needs.modules


class _Session:
    """What a notebook has run so far. There a cell sees all of it, and in a page only some."""

    def __init__(self) -> None:
        self.ran: list[Cell] = []
        self.shadowed: dict[str, str] = {}
        """Each predefined name that has been given another value, and the cell that did so."""

    def prepare(self, cell: Cell, used: list[Cell]) -> list[str]:
        """Return the code to run before a cell so that it sees only what it uses."""
        own = [*used, cell]
        ids = {source["id"] for source in own}
        lost = sorted(
            name
            for name, binder in self.shadowed.items()
            if binder not in ids and any(name in _names(source["code"]).read for source in own)
        )
        lines = [f"from {PREDEFINED[name]} import {name}" for name in lost]
        if used and (lost or self.ran[-len(used) :] != used):
            futures, body = _joined(used, cell | {"code": ""})
            lines = [*futures, *lines, body]
        else:
            own = [cell]
            if cell["positions"] or (self.ran and self.ran[-1]["positions"]):
                lines.append(_begin_cell_call(cell, is_quiet=False))
        for name in lost:
            del self.shadowed[name]
        for source in own:
            names = _names(source["code"]).bound & PREDEFINED.keys()
            self.shadowed |= dict.fromkeys(names, source["id"])
        self.ran += own
        return lines


def _preamble(job: Job, distributions: Mapping[str, str], futures: list[str]) -> list[str]:
    needs = needs_of(cell["code"] for cell in job["cells"])
    known = {**distributions, **DISTRIBUTIONS}
    packages = sorted({known[module] for module in needs.modules if module in known})
    lines = [
        _comment(gettext("Before you first run this file:")),
        " ".join(["#   python -m pip install", f'"{job["wheel"]}"', *packages]),
        *futures,
        "import pycore.desktop",
        "from pycore.prelude import *",
    ]
    if needs.left_out:
        note = gettext(
            "These files may be needed, but are too large to include: {names!r}",
            names=needs.left_out,
        )
        lines.append(_comment(note))
    if needs.files:
        lines.append("pycore.desktop.unpack({")
        for name in needs.files:
            lines.append(f'    {name!r}: "{b64encode(Path(name).read_bytes()).decode()}",')
        lines.append(f"}}, folder={job['folder']!r})" if job["folder"] else "})")
    return lines


def _comment(text: str) -> str:
    return " ".join(["#", *text.splitlines()])


class _Names(NamedTuple):
    bound: set[str]
    read: set[str]


@cache
def _names(code: str) -> _Names:
    """Return the global names that some code gives a value to, and those that it reads."""
    try:
        with warnings.catch_warnings(action="ignore"):
            scopes = [symtable.symtable(magics.for_scanning(code), "cell", "exec")]
    except (SyntaxError, ValueError):
        scopes = []
    names = _Names(set(), set())
    for scope in scopes:
        scopes += scope.get_children()
        for symbol in scope.get_symbols():
            if symbol.is_global() and (symbol.is_assigned() or symbol.is_imported()):
                names.bound.add(symbol.get_name())
            if symbol.is_global() and symbol.is_referenced():
                names.read.add(symbol.get_name())
    return names


def _joined(used: list[Cell], own: Cell) -> tuple[list[str], str]:
    """Return the __future__ imports of some cells, and the rest of their code."""
    features: set[str] = set()
    parts = []
    for cell in (*used, own):
        # The prompt of an input() must not be hidden.
        is_quiet = cell is not own and "input" not in _names(cell["code"]).read
        code = _as_script(cell["code"], features, shows_value=cell is own)
        if cell is not own and cell.get("mayRaise"):
            code = _ignoring_errors(code)
        parts.append(f"{_begin_cell_call(cell, is_quiet)}\n{code}".rstrip())
    return [f"from __future__ import {name}" for name in sorted(features)], "\n\n".join(parts)


def _ignoring_errors(code: str) -> str:
    """Return code that runs as far as *code* does, and raises nothing."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(code)
    except (SyntaxError, ValueError):
        return ""
    strings = [node for node in ast.walk(tree) if isinstance(node, ast.Constant | ast.JoinedStr)]
    within = {at for node in strings for at in range(node.lineno, node.end_lineno or 0)}
    lines = [line if at in within else f"    {line}" for at, line in enumerate(code.split("\n"))]
    return "\n".join(["try:", *lines, "except Exception:", "    pass"]) if tree.body else ""


def _begin_cell_call(cell: Cell, is_quiet: bool) -> str:
    options = [f"positions={cell['positions']!r}"] * bool(cell["positions"])
    return f"pycore.desktop.begin_cell({', '.join(options + ['quiet=True'] * is_quiet)})"


def _as_script(code: str, features: set[str], shows_value: bool) -> str:
    """Return a cell's code as plain Python, less its __future__ imports, which join *features*."""
    try:
        code = as_python(code)
        with warnings.catch_warnings(action="ignore"):
            statements = ast.parse(code).body
    except (SyntaxError, ValueError):
        return code  # The desktop will report the mistake as the page did.

    lines = code.split("\n")

    def offset(line: int | None, column: int | None) -> int:
        *before, own = lines[:line]
        return sum(len(text) + 1 for text in before) + len(own.encode()[:column].decode())

    for statement in reversed(statements):
        start = offset(statement.lineno, statement.col_offset)
        end = offset(statement.end_lineno, statement.end_col_offset)
        if isinstance(statement, ast.ImportFrom) and statement.module == "__future__":
            features.update(alias.name for alias in statement.names)
            code = code[:start] + code[end:].lstrip("; \t")
        elif shows_value and statement is statements[-1] and _has_value(statement, lines):
            value = code[start:end]
            if isinstance(getattr(statement, "value", None), ast.Tuple):
                value = f"({value})"
            code = f"{code[:start]}pycore.desktop.show_value({value}){code[end:]}"
    return code


def _has_value(statement: ast.stmt, lines: list[str]) -> bool:
    if not isinstance(statement, ast.Expr) or is_silenced(statement, lines):
        return False
    value = statement.value
    return not (isinstance(value, ast.Call) and getattr(value.func, "id", None) == "print")
