"""Run examples and note their values. This one text runs on a desktop, in a cell and in Pyodide.

An example is a list of statements. What a statement gives is a list of numbers and words, made
from what it prints, its value, and the values of the names that it assigns.
"""

import ast
import builtins
import io
import math
import random
import re
import sys
import warnings
from collections.abc import Iterator
from contextlib import redirect_stderr, redirect_stdout
from typing import Any

import numpy as np

Token = float | int | str
Outcome = list[Token] | str
"""What a statement gives, or the error that it raises."""

SAMPLE = 24
"""How many values of a long array are kept, besides their total."""
WORD = re.compile(r"0x[0-9a-fA-F]+|(-?\d+\.?\d*(?:e[-+]?\d+)?)|([A-Za-z_]\w*)")
TOLERANCE = 1e-6


def observe(statements: list[str]) -> Iterator[Outcome]:
    _reset()
    names = {"__name__": "example", "__builtins__": builtins}
    names |= {"np": np, "pd": sys.modules.get("pandas")}
    for statement in statements:
        with (
            redirect_stdout(io.StringIO()) as printed,
            redirect_stderr(io.StringIO()),
            warnings.catch_warnings(action="ignore"),
        ):
            outcome: Outcome
            try:
                outcome = [*_tokens(_values(statement, names)), *_tokens(printed.getvalue())]
            except Exception as error:
                outcome = f"{type(error).__name__}: {error}"[:200]
        yield outcome


def differences(statements: list[str], expected: list[Outcome | None]) -> dict[str, Outcome]:
    """Return the outcomes, by position, that are not the *expected*. None matches any."""
    pairs = enumerate(zip(observe(statements), expected, strict=True))
    return {str(at): got for at, (got, due) in pairs if due is not None and not agree(got, due)}


def agree(a: Outcome, b: Outcome) -> bool:
    """Tell whether two outcomes are equal but for rounding. Whole numbers must be equal."""
    if isinstance(a, str) or isinstance(b, str) or len(a) != len(b):
        return a == b
    return all(
        math.isclose(x, y, rel_tol=TOLERANCE, abs_tol=TOLERANCE**2 * 1000)
        if isinstance(x, float) and isinstance(y, float)
        else x == y
        for x, y in zip(a, b, strict=True)
    )


def _reset() -> None:
    """Seed all that is random, and undo the settings that an earlier example made."""
    random.seed(0)
    np.random.seed(0)
    vars(np.random.bit_generator)["randbits"] = random.Random(0).getrandbits
    np.set_printoptions(8, 1000, 3, 75, False, "nan", "inf", None, "-", "maxprec", legacy=False)
    np.seterr(all="warn", under="ignore")


def _values(statement: str, names: dict[str, Any]) -> list[Any]:
    tree = ast.parse(statement)
    if len(tree.body) == 1 and isinstance(tree.body[0], ast.Expr):
        return [eval(statement, names)]
    exec(statement, names)
    nodes = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    return [names.get(node.id) for node in nodes if isinstance(node.ctx, ast.Store)]


def _tokens(value: Any) -> Iterator[Token]:
    library = type(value).__module__.partition(".")[0]
    if isinstance(value, np.generic) and value.dtype.kind in "biuf":
        value = float(value) if isinstance(value, np.floating) else value.item()
    if isinstance(value, float):
        yield value if math.isfinite(value) else str(value)
    elif isinstance(value, int):
        yield value if value.bit_length() < 1000 else hex(value)[:100]
    elif isinstance(value, complex | np.complexfloating):
        yield from _tokens([value.real, value.imag])
    elif isinstance(value, np.ma.MaskedArray):
        yield from _tokens(value.tolist())
    elif isinstance(value, np.ndarray):
        flat = np.asarray(value).ravel()
        yield from [*value.shape, value.dtype.kind]
        yield from _tokens(list(flat[:: 1 + flat.size // SAMPLE]))
        if flat.size >= SAMPLE and flat.dtype.kind in "iuf":
            yield from _tokens(np.nansum(np.abs(flat.astype(float))))
    elif isinstance(value, list | tuple):
        yield len(value)
        for item in value[:SAMPLE]:
            yield from _tokens(item)
    elif isinstance(value, dict):
        yield from _tokens(list(value.items()))
    elif isinstance(value, set | frozenset):
        yield from _tokens(sorted(value, key=repr))
    elif library == "pandas" and hasattr(value, "to_numpy") and hasattr(value, "shape"):
        labels = [axis.to_numpy() for axis in getattr(value, "axes", [])]
        yield from _tokens([value.to_numpy(), *labels])
    elif library == "scipy" and hasattr(value, "toarray") and math.prod(value.shape) < 10**6:
        yield from _tokens(value.toarray())
    elif library == "sklearn" and hasattr(value, "fit"):
        yield from _tokens({name: part for name, part in vars(value).items() if name[-1] == "_"})
    elif not callable(value) and not isinstance(value, type(sys)):
        text = value if isinstance(value, str) else repr(value)
        for number, word in WORD.findall(text[:2000]):
            yield from _tokens(float(number)) if number else [word]
