"""Rewrite a program to run without some of its library calls.

A statement that makes such a call is skipped, and so is any that needs what it would have assigned.
If the program still passes the checks, its answers do not depend on the library: it was only
printing a comparison, say.
"""

import ast
from collections.abc import Collection

Position = tuple[int, int]  # a line and a column

# Without a statement a loop may never end, so the number of skips is limited.
PREAMBLE = """
class _Removed(Exception):
    skips = 0

    @classmethod
    def skipped(cls):
        cls.skips += 1
        if cls.skips > 200_000:
            raise RuntimeError("this loop needs the library")
"""
GUARD = """
try:
    pass
except (_Removed, NameError):
    _Removed.skipped()
"""
DEFINITIONS = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
JUMPS = ast.Return | ast.Yield | ast.YieldFrom | ast.Break | ast.Continue


def without(source: str, calls: Collection[Position]) -> str:
    """Return a program in which the calls at these positions are never made."""
    tree = ast.parse(source)
    statements = [node for node in ast.walk(tree) if isinstance(node, ast.stmt)]
    # ast.walk goes from the outside in, so the last statement round a call is the innermost.
    removed = [[s for s in statements if _contains(s, call)][-1:] for call in calls]
    _Guards({statement for found in removed for statement in found}).visit(tree)
    return PREAMBLE + ast.unparse(tree)


def _contains(node: ast.stmt, position: Position) -> bool:
    return (node.lineno, node.col_offset) <= position < (node.end_lineno, node.end_col_offset)


def _may_be_skipped(statement: ast.stmt) -> bool:
    """Say whether a statement can be left out without deciding where the program goes next."""
    if isinstance(statement, DEFINITIONS | ast.Global | ast.Nonlocal | ast.ImportFrom):
        return False
    jumps = [node for node in ast.walk(statement) if isinstance(node, JUMPS)]
    is_loop = isinstance(statement, ast.For | ast.While)
    return all(is_loop and isinstance(jump, ast.Break | ast.Continue) for jump in jumps)


def _assigned(statement: ast.stmt) -> list[str]:
    """Return the names that an assignment binds."""
    if not isinstance(statement, ast.Assign | ast.AugAssign | ast.AnnAssign):
        return []
    targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
    names = (node for target in targets for node in ast.walk(target) if isinstance(node, ast.Name))
    return [name.id for name in names if isinstance(name.ctx, ast.Store)]


class _Guards(ast.NodeTransformer):
    def __init__(self, removed: set[ast.stmt]) -> None:
        self.removed = removed

    def visit(self, node: ast.AST) -> ast.AST:
        if not isinstance(node, ast.stmt):
            return self.generic_visit(node)
        may_be_skipped, assigned = _may_be_skipped(node), _assigned(node)
        if node in self.removed:
            node = ast.parse("raise _Removed").body[0]
        else:
            self.generic_visit(node)
        if not may_be_skipped:
            return node
        unbind = "".join(f"    {name} = None; del {name}\n" for name in assigned)
        guard = ast.parse(GUARD + unbind).body[0]
        assert isinstance(guard, ast.Try)
        guard.body = [node]
        return guard
