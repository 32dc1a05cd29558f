"""name?, %who and %whos. Their reports copy IPython's, and so are not translated."""

import builtins
import inspect
from contextlib import suppress
from fnmatch import fnmatchcase
from typing import Any

from pycore.notebook.scope import Scope

LONGEST_VALUE = 50


def pinfo(scope: Scope, name: str, *, with_source: bool = False) -> None:
    try:
        value = eval(name, scope.names)
    except (NameError, AttributeError, SyntaxError):
        print(f"Object `{name}` not found.")
        return
    facts = {}
    if callable(value):
        with suppress(TypeError, ValueError):
            facts["Signature"] = f"{name}{inspect.signature(value)}"
    else:
        facts["String form"] = _cut(str(value), 4 * LONGEST_VALUE)
        with suppress(TypeError):
            facts["Length"] = str(len(value))
    facts["Type"] = type(value).__name__
    with suppress(TypeError, OSError):  # Packages are shipped without their source.
        facts |= {"Source": inspect.getsource(value).rstrip()} if with_source else {}
    if "Source" not in facts:
        facts["Docstring"] = inspect.getdoc(value) or "<no docstring>"
    for title, text in facts.items():
        print(f"{title}:", text, sep="\n" if "\n" in text else " ")


def pinfo2(scope: Scope, name: str) -> None:
    pinfo(scope, name, with_source=True)


def psearch(scope: Scope, pattern: str) -> None:
    owner, dot, pattern = pattern.rpartition(".")
    names = dir(eval(owner, scope.names)) if owner else sorted({*scope.names, *vars(builtins)})
    for name in names:
        if fnmatchcase(name, pattern) and name.startswith("_") == pattern.startswith("_"):
            print(owner + dot + name)


def who_ls(scope: Scope, types: str) -> list[str]:
    return sorted(
        name
        for name, value in scope.names.items()
        if not name.startswith("_") and (not types or type(value).__name__ in types.split())
    )


def who(scope: Scope, types: str) -> None:
    print("\t".join(who_ls(scope, types)) or "Interactive namespace is empty.")


def whos(scope: Scope, types: str) -> None:
    values = {name: scope.names[name] for name in who_ls(scope, types)}
    if not values:
        return who(scope, types)
    rows = [("Variable", "Type", "Data/Info")]
    rows += [(name, type(value).__name__, _summary(value)) for name, value in values.items()]
    widths = [max(least, *(len(row[at]) for row in rows)) + 3 for at, least in enumerate([8, 5])]
    lines = [name.ljust(widths[0]) + kind.ljust(widths[1]) + about for name, kind, about in rows]
    return print(lines[0], "-" * len(lines[0]), *lines[1:], sep="\n")


def _summary(value: Any) -> str:
    if type(value) in (list, tuple, dict):
        return f"n={len(value)}"
    if type(value).__name__ == "ndarray":
        shape = "x".join(map(str, value.shape))
        return f"{shape}: {value.size} elems, type `{value.dtype}`, {value.nbytes} bytes"
    if type(value).__name__ in ("DataFrame", "Series"):
        return f"Shape: {value.shape}"
    return _cut(str(value).replace("\n", "\\n"), LONGEST_VALUE)


def _cut(text: str, length: int) -> str:
    return text if len(text) < length else f"{text[: length // 2]}<...>{text[-length // 2 :]}"
