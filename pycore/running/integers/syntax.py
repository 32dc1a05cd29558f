"""Reroute the expressions that make 32-bit integers without going through a view of NumPy.

    x.sum()            becomes   __method__(x.sum, "sum")()
    x.astype(int)                __method__(x.astype, "astype")(int)
    Series(x, dtype=t)           __typed__(Series)(x, dtype=t)
    x.dtype == int               __dtype__(x.dtype) == int
    sum(x > 0)                   __widened__(sum(x > 0))
    (x > 0) * 5                  __widened__((x > 0) * 5)

Syntax only suggests that NumPy is involved. Each hook looks at the value, and hands back
untouched what is not NumPy's, pandas's or SciPy's.
"""

import ast
from functools import cache
from types import MethodType, ModuleType
from typing import Any

from pycore.running.integers.calls import (
    FLOAT,
    NUMPY_VALUES,
    Function,
    calculating,
    making,
    np,
    widened,
)
from pycore.running.integers.views import DRAWS, FUNCTIONS

LIBRARIES = ("numpy", "pandas", "scipy", __package__)
ARITHMETIC = {"cumprod", "cumsum", "dot", "prod", "sum", "trace"}
POSITIONS = {"argmax", "argmin", "argpartition", "argsort", "nonzero", "searchsorted"}
CONVERSIONS = {"astype", "to_numpy"}
METHODS = {*ARITHMETIC, *POSITIONS, *CONVERSIONS, *DRAWS, "rvs"}

# A view must leave classes as they are, for isinstance.
CLASSES = {
    np.dtype: making(np.dtype, dtype_at=0),
    np.iinfo: making(np.iinfo, dtype_at=0),
    np.matrix: making(np.matrix, dtype_at=1),
    np.poly1d: calculating(np.poly1d, stop=1),
}
CLASS_NAMES = {kind.__name__ for kind in CLASSES}


def reroute(tree: ast.Module) -> None:
    """Put the hooks into *tree*. Every node keeps its place in the source, for tracebacks."""
    nodes = list(ast.walk(tree))
    masks: set[str] = set()
    for node in nodes:
        if isinstance(node, ast.Assign) and _is_mask(node.value, masks):
            masks.update(target.id for target in node.targets if isinstance(target, ast.Name))
    counts: set[ast.AST] = set()
    for node in nodes:
        if isinstance(node, ast.Call):
            if isinstance(node.func, ast.Name) and node.func.id == "sum":
                counts.add(node)
            _reroute_call(node)
        elif isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub | ast.Mult):
            if _is_mask(node.left, masks) or _is_mask(node.right, masks):
                counts.add(node)
        elif isinstance(node, ast.Compare) and getattr(node.left, "attr", None) == "dtype":
            is_equality = isinstance(node.ops[0], ast.Eq | ast.NotEq)
            if is_equality and getattr(node.comparators[0], "id", None) == "int":
                node.left = _hooked("__dtype__", node.left)
    for node in nodes if counts else ():
        for field, child in ast.iter_fields(node):
            if isinstance(child, list):
                child[:] = [_hooked("__widened__", c) if c in counts else c for c in child]
            elif isinstance(child, ast.expr) and child in counts:
                setattr(node, field, _hooked("__widened__", child))


def _reroute_call(call: ast.Call) -> None:
    name = getattr(call.func, "attr", None) or getattr(call.func, "id", None)
    root = call.func
    while isinstance(root, ast.Attribute):
        root = root.value
    if name in CLASS_NAMES:
        call.func = _hooked("__typed__", call.func)
    elif getattr(root, "id", None) not in ("np", "numpy", "random"):  # Views need no hook.
        if name in METHODS and isinstance(call.func, ast.Attribute):
            call.func = _hooked("__method__", call.func, name)
        if any(keyword.arg == "dtype" for keyword in call.keywords):
            call.func = _hooked("__typed__", call.func)


def _is_mask(node: ast.expr, masks: set[str]) -> bool:
    """Tell whether *node* is a comparison, the name of one, or a combination of those."""
    while True:
        if isinstance(node, ast.UnaryOp):
            node = node.operand
        elif isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitAnd | ast.BitOr):
            node = node.right
        else:
            return isinstance(node, ast.Compare) or getattr(node, "id", None) in masks


def _hooked(hook: str, node: ast.expr, *constants: str) -> ast.expr:
    name, details = ast.Name(hook, ast.Load()), [ast.Constant(value) for value in constants]
    call = ast.Call(name, [node, *details], [])
    for new in (call, name, *details):
        ast.copy_location(new, node)
    return call


def _method(method: Function, name: str) -> Function:
    owner: Any = getattr(method, "__self__", None)
    if isinstance(owner, NUMPY_VALUES):
        if owner.dtype is FLOAT and name in ARITHMETIC:
            return method
        return MethodType(_array_method(name), owner) if name in FUNCTIONS else method
    if not _is_from_library(type(owner)):
        return method
    if name in DRAWS and type(owner).__name__ == "RandomState":
        return DRAWS[name](method)
    return making(method, dtype_at=0) if name in CONVERSIONS else making(method)


@cache
def _array_method(name: str) -> Function:
    """Wrap a method like the function of the same name, which takes the same arguments."""
    return FUNCTIONS[name](lambda array, *args, **options: getattr(array, name)(*args, **options))


def _typed(function: Function) -> Function:
    if isinstance(function, type) and function in CLASSES:
        return CLASSES[function]
    owner = getattr(function, "__self__", None)
    maker = function if owner is None or isinstance(owner, ModuleType) else type(owner)
    return making(function) if _is_from_library(maker) else function


def _compared_with_int(dtype: object) -> object:
    if not isinstance(dtype, np.dtype):
        return dtype
    return int if dtype.char in "lq" else dtype.name


def _is_from_library(maker: object) -> bool:
    module = getattr(maker, "__module__", None)
    return isinstance(module, str) and module.startswith(LIBRARIES)


HOOKS: dict[str, Function] = {
    "__method__": _method,
    "__typed__": _typed,
    "__dtype__": _compared_with_int,
    "__widened__": widened,
}
