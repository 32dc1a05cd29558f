"""Work out how much of a lesson's other code some of its cells need in order to run."""

import ast
import builtins
import re
import warnings
from collections.abc import Container, Sequence
from dataclasses import dataclass
from posixpath import basename

from likelab.course.notebooks.effects import Effects, Program, called, root
from pycore.running.magics import for_scanning

SETS_UP = re.compile(
    r"(manual_)?seed|use|rc|rcdefaults|set(_\w+|err|recursionlimit)?|(init|enable|register)(_\w+)?"
    r"|filterwarnings|simplefilter|basicConfig|switch_backend|chdir|append|insert|update"
)
"""Functions of a module that change how it behaves from then on."""
MAGICS_THAT_SET_UP = ("%matplotlib", "%pylab", "%config", "%load_ext", "%precision", "%cd", "%run")


@dataclass(frozen=True)
class Statement:
    code: str
    effects: Effects
    is_import: bool
    is_setting: bool


def needed_code(cells: Sequence[str], wanted: Container[int]) -> dict[int, str]:
    """Return, by position, the *wanted* cells and the code above them that they need.

    A cell is needed whole if it makes or changes something that is used below it. Of any other,
    only the imports and settings are needed, such as a seed or a style.
    """
    trees = [_parsed(code) for code in cells]
    program = Program(node for tree in trees for node in tree)
    needed: dict[int, str] = {}
    live: set[str] = set()
    for at in reversed(range(len(cells))):
        if not needed and at not in wanted:
            continue
        statements = [_statement(node, cells[at], program) for node in trees[at]]
        is_used = any(live & each.effects.changes for each in statements if not each.is_import)
        only_sets_up = all(each.is_import or each.is_setting for each in statements)
        is_whole = at in wanted or is_used or (only_sets_up and bool(statements))
        kept: list[str] = []
        for each in reversed(statements):
            if is_whole or each.is_setting or live & each.effects.changes:
                live = (live - each.effects.assigns) | each.effects.reads
                kept.append(each.code)
        if is_whole or kept:
            needed[at] = cells[at] if is_whole else "\n".join(reversed(kept))
    return needed


def _parsed(code: str) -> list[ast.stmt]:
    """Return a cell's statements. One that is not Python cannot run, and so gives nothing."""
    try:
        with warnings.catch_warnings(action="ignore"):
            # What is timed is also run.
            return ast.parse(for_scanning(re.sub(r"(?m)^([ \t]*)%time +", r"\1", code))).body
    except (SyntaxError, ValueError):
        return []


def _statement(node: ast.stmt, cell: str, program: Program) -> Statement:
    lines = "\n".join(cell.split("\n")[node.lineno - 1 : node.end_lineno])
    has_magic = any(isinstance(part, ast.Expr) and _magic(part) for part in ast.walk(node))
    code = lines if has_magic else ast.unparse(node)
    effects = program.effects(node)
    if words := _magic(node):  # It may use any variable, and write any file, that it names.
        names = {name for word in words for name in re.findall(r"\w+", word)}
        effects = Effects(effects.reads | names, set(), {basename(w) for w in words if "." in w})
    return Statement(code, effects, _imports(node), _sets_up(node, program))


def _magic(node: ast.stmt) -> list[str]:
    """Return the words of a magic or a shell command, which `for_scanning` makes into a list."""
    match node:
        case ast.Expr(ast.List([ast.Constant(str(first)), *_] as words)) if first[:1] in "%!":
            return [str(word.value) for word in words if isinstance(word, ast.Constant)]
    return []


def _imports(node: ast.stmt) -> bool:
    if isinstance(node, ast.Try):
        return all(map(_imports, node.body))
    return isinstance(node, ast.Import | ast.ImportFrom)


def _sets_up(node: ast.stmt, program: Program) -> bool:
    """Return whether a statement bears on later cells in a way that no variable shows."""
    if words := _magic(node):
        return words[0] in MAGICS_THAT_SET_UP
    match node:
        case ast.ImportFrom(names=[ast.alias("*")]):
            return True
        case ast.Expr(ast.Call(function) as call) if SETS_UP.fullmatch(called(call)):
            is_built_in = isinstance(function, ast.Name) and hasattr(builtins, function.id)
            return not is_built_in and _is_imported(function, program)
        case ast.Assign([ast.Attribute() | ast.Subscript() as target]):
            return _is_imported(target, program)
        case ast.If(body=body) | ast.Try(body) | ast.With(body=body) | ast.For(body=body):
            is_plain = all(_imports(inner) or _sets_up(inner, program) for inner in body)
            return is_plain and any(_sets_up(inner, program) for inner in body)
    return False


def _is_imported(node: ast.expr, program: Program) -> bool:
    return any(name not in program.variables for name in root(node))
