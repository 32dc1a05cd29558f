"""Write the types in pycore/running/protocol.py as TypeScript, for tsc to check that side."""

import ast
from collections.abc import Iterator
from itertools import zip_longest

from likelab.paths import PYCORE, SITE

SOURCE = PYCORE / "running" / "protocol.py"
TARGET = SITE / "app" / "python" / "messages.ts"
HEAD = """\
// Written by `python -m likelab.protocol_types`. Make changes in pycore/running/protocol.py.

import type { FigureSpec } from "../figures/spec";
"""
NAMES = {"str": "string", "int": "number", "float": "number", "bool": "boolean", "Any": "unknown"}
ONLY_IN_PYTHON = ("FigureSpec", "Emit", "Host")


def typescript() -> str:
    module = ast.parse(SOURCE.read_text(encoding="utf-8"))
    return "\n".join([HEAD, *_declarations(module.body)])


def _declarations(body: list[ast.stmt], indent: str = "") -> Iterator[str]:
    for statement, following in zip_longest(body, body[1:]):
        match statement:
            case ast.ClassDef(name, [ast.Name(base)]) if name not in ONLY_IN_PYTHON:
                yield from _comment(statement.body[0], indent)
                extension = "" if base == "TypedDict" else f" extends {base}"
                yield f"export interface {name}{extension} {{"
                yield from _declarations(statement.body, "  ")
                yield "}\n"
            case ast.Assign([ast.Name(name)], value) if name not in ONLY_IN_PYTHON:
                yield from _comment(following, indent)
                yield f"export type {name} = {_type(value)};\n"
            case ast.AnnAssign(ast.Name(name), ast.Subscript(ast.Name("NotRequired"), kind)):
                yield from _comment(following, indent)
                yield f"{indent}{name}?: {_type(kind)};"
            case ast.AnnAssign(ast.Name(name), kind):
                yield from _comment(following, indent)
                yield f"{indent}{name}: {_type(kind)};"


def _comment(statement: ast.stmt | None, indent: str) -> Iterator[str]:
    match statement:
        case ast.Expr(ast.Constant(str(text))):
            yield f"{indent}/** {text} */"


def _type(node: ast.expr) -> str:
    match node:
        case ast.Name(name) | ast.Constant(str(name)):
            return NAMES.get(name, name)
        case ast.Constant(None):
            return "null"
        case ast.BinOp(left, ast.BitOr(), right):
            return f"{_type(left)} | {_type(right)}"
        case ast.Subscript(ast.Name("Literal"), ast.Tuple(values)):
            return " | ".join(f'"{ast.literal_eval(value)}"' for value in values)
        case ast.Subscript(ast.Name("Literal"), ast.Constant(str(value))):
            return f'"{value}"'
        case ast.Subscript(ast.Name("list"), item):
            return f"Array<{_type(item)}>"
        case ast.Subscript(ast.Name("tuple"), ast.Tuple(items)):
            return f"[{', '.join(map(_type, items))}]"
        case ast.Subscript(ast.Name("dict"), ast.Tuple([key, value])):
            return f"Record<{_type(key)}, {_type(value)}>"
    raise ValueError(f"{SOURCE.name}:{node.lineno}: TypeScript has no {ast.unparse(node)}")


if __name__ == "__main__":
    TARGET.write_text(typescript(), encoding="utf-8", newline="\n")
