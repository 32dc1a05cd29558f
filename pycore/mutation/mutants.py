"""Make mutants of a solution: copies with one small change each, such as a reader might make."""

import ast
from collections.abc import Collection, Iterator
from copy import copy
from typing import Any, NamedTuple

SWAPS: dict[type[ast.AST], tuple[type[ast.AST], ...]] = {
    ast.Add: (ast.Sub,),
    ast.Sub: (ast.Add,),
    ast.Mult: (ast.Div, ast.Add),
    ast.Div: (ast.Mult, ast.FloorDiv),
    ast.FloorDiv: (ast.Div,),
    ast.Mod: (ast.FloorDiv,),
    ast.Pow: (ast.Mult,),
    ast.And: (ast.Or,),
    ast.Or: (ast.And,),
    ast.Lt: (ast.LtE, ast.Gt),
    ast.LtE: (ast.Lt, ast.GtE),
    ast.Gt: (ast.GtE, ast.Lt),
    ast.GtE: (ast.Gt, ast.LtE),
    ast.Eq: (ast.NotEq,),
    ast.NotEq: (ast.Eq,),
    ast.In: (ast.NotIn,),
    ast.NotIn: (ast.In,),
}
OPPOSITES = {"min": "max", "max": "min", "any": "all", "all": "any"}
DROPPED_CALLS = {"abs", "exp", "log", "sqrt", "sorted", "reversed", "round", "set"}
DROPPED_STATEMENTS = ast.AugAssign | ast.Break | ast.Continue | ast.If


class Mutant(NamedTuple):
    """One node of a solution's syntax tree, and what takes its place."""

    definition: ast.stmt
    old: ast.expr | ast.stmt
    new: ast.AST

    @property
    def change(self) -> str:
        """The change in words that an author can find, and can quote to `harmless`."""
        old, new = (ast.unparse(node).partition("\n")[0] for node in (self.old, self.new))
        return f"{old} -> {new}"


def mutants(tree: ast.Module, names: Collection[str]) -> Iterator[Mutant]:
    """Yield the mutants of some functions, and of the definitions that those use."""
    for definition in used_by(tree, names):
        for node in ast.walk(definition):
            if isinstance(node, ast.expr | ast.stmt):
                yield from (Mutant(definition, node, new) for new in _replacements(node))


def used_by(tree: ast.Module, functions: Collection[str]) -> list[ast.stmt]:
    """Return the definitions of some functions, and of all that they mention."""
    names = set(functions)
    while True:
        used = [node for node in tree.body if _name_of(node) in names]
        mentioned = {n.id for node in used for n in ast.walk(node) if isinstance(n, ast.Name)}
        if mentioned <= names:
            return used
        names |= mentioned


def _name_of(definition: ast.stmt) -> str | None:
    match definition:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            return name
        case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
            return name
    return None


def _with(node: ast.AST, **fields: Any) -> ast.AST:
    changed = copy(node)
    vars(changed).update(fields)
    return changed


def _off_by_one(bound: ast.expr) -> Iterator[ast.expr]:
    if not isinstance(bound, ast.Constant):  # constants are changed wherever they are
        yield from (ast.BinOp(bound, op, ast.Constant(1)) for op in (ast.Add(), ast.Sub()))


def _replacements(node: ast.AST) -> Iterator[ast.AST]:
    if isinstance(node, ast.BinOp | ast.BoolOp | ast.AugAssign):
        yield from (_with(node, op=op()) for op in SWAPS.get(type(node.op), ()))
    if isinstance(node, DROPPED_STATEMENTS):
        yield ast.Pass()
    match node:
        case ast.BinOp(left, op, right):
            yield from [left] if isinstance(op, ast.Pow) else [left, right]
        case ast.BoolOp(values=values):
            yield from values
        case ast.UnaryOp(operand=operand):
            yield operand
        case ast.IfExp(body=body, orelse=orelse):
            yield from (body, orelse)
        case ast.AugAssign(target=target, value=value):
            yield ast.Assign([target], value, lineno=node.lineno)
        case ast.Compare(ops=ops):
            for i, comparison in enumerate(ops):
                for other in SWAPS.get(type(comparison), ()):
                    yield _with(node, ops=[*ops[:i], other(), *ops[i + 1 :]])
        case ast.Constant(value=bool(truth)):
            yield ast.Constant(not truth)
        case ast.Constant(value=int(number)):
            yield from map(_number, (number + 1, number - 1))
        case ast.Constant(value=float(number)):
            yield from map(_number, (number * 2, number / 2) if number else (1.0,))
        case ast.Slice():
            for side in "lower", "upper":
                if bound := getattr(node, side):
                    yield from (_with(node, **{side: near}) for near in _off_by_one(bound))
        case ast.Call(func=ast.Name(id="range"), args=args):
            for i, bound in enumerate(args[:2]):
                for near in _off_by_one(bound):
                    yield _with(node, args=[*args[:i], near, *args[i + 1 :]])
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name), args=args):
            if name in OPPOSITES:
                field = "id" if isinstance(node.func, ast.Name) else "attr"
                yield _with(node, func=_with(node.func, **{field: OPPOSITES[name]}))
                yield from args if len(args) == 2 else ()
            if name in DROPPED_CALLS and args:
                yield args[0]


def _number(value: float) -> ast.expr:
    return ast.UnaryOp(ast.USub(), ast.Constant(-value)) if value < 0 else ast.Constant(value)
