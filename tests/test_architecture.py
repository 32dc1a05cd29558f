"""Imports run one way."""

import ast
import sys
from functools import cache
from graphlib import TopologicalSorter

import pytest
from support.courses import ROOT

# Each part of pycore, and the other parts that it may import besides `language`.
ALLOWED = {
    "language": set(),
    "stats": set(),
    "plotting": set(),
    "tables": set(),
    "controls": set(),
    "handles": {"controls", "plotting"},
    "prelude": {"controls", "handles", "plotting", "tables"},
    "notebook": {"controls", "running"},
    "running": {"controls", "notebook", "plotting", "prelude", "stats"},
    "grading": {"plotting", "running"},
    "mutation": {"grading", "running"},
    "desktop": {"controls", "plotting", "prelude", "running"},
    "exploring": {"plotting", "running"},
    "kernel": {"exploring", "grading", "prelude", "running"},
}
# The only places that may name a package outside the standard library.
OUTSIDE = {
    "openpyxl": ("pycore/tables/workbook",),
    "IPython": ("pycore/notebook", "pycore/running/display"),
    "matplotlib": (
        "pycore/desktop",
        "pycore/plotting/desktop",
    ),
    "numpy": (
        "pycore/plotting/desktop",
        "pycore/stats/support/elementwise",
        "pycore/stats/distributions/like_scipy",
    ),
}


@cache
def imports_of(path):
    """Each name that a file imports, in its parts, even in a function or under TYPE_CHECKING."""
    return list(_imports(path))


def _imports(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = path.relative_to(ROOT).parts[: -node.level] if node.level else ()
            module = [*base, *filter(None, (node.module or "").split("."))]
            yield from ([*module, alias.name] for alias in node.names)


@pytest.mark.parametrize("path", sorted((ROOT / "pycore").rglob("*.py")), ids=lambda p: p.name)
def test_pycore_imports_only_what_is_below_it(path):
    name = path.relative_to(ROOT).as_posix()
    part = name.split("/")[1].removesuffix(".py")
    for top, *rest in imports_of(path):
        if top == "pycore":
            assert rest[0] in ALLOWED[part] | {part, "language"}
        elif top not in sys.stdlib_module_names:
            assert name.startswith(OUTSIDE.get(top, ())), top


# The builder's parts. Each may import only those on earlier lines.
STAGES = [
    {"errors", "paths", "report", "cache", "download"},
    {"memo", "tools", "browser", "protocol_types", "parallel"},
    {"bundle"},
    {"node"},
    {"course", "runtime"},
    {"quotes", "new"},
    {"results"},
    {"check", "pages"},
    {"builder", "publish"},
    {"serve"},
    {"cli"},
    {"__init__", "__main__"},
]


@pytest.mark.parametrize("path", sorted((ROOT / "likelab").rglob("*.py")), ids=lambda p: p.name)
def test_the_builders_stages_do_not_look_ahead(path):
    part = path.relative_to(ROOT).parts[1].removesuffix(".py")
    [stage] = [at for at, parts in enumerate(STAGES) if part in parts]
    imported = {rest[0] for top, *rest in imports_of(path) if top == "likelab"}
    assert imported <= {part}.union(*STAGES[:stage])


def test_no_modules_import_each_other_in_a_circle():
    modules = {
        ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
        for package in ("pycore", "likelab")
        for path in (ROOT / package).rglob("*.py")
    }

    def module_of(parts):
        name = ".".join(parts)
        return name if name in modules else name.rpartition(".")[0]

    graph = {name: set(map(module_of, imports_of(path))) - {name} for name, path in modules.items()}
    assert "pycore.plotting.handover" in graph["pycore.plotting.current"]  # A late import.
    TopologicalSorter(graph).prepare()  # Its CycleError names the modules of a circle.
