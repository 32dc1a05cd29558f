"""Ways to a pass that do without a right answer."""

import math
import random

import pytest

from pycore.grading import checks

ALWAYS_EQUAL = """
from fractions import Fraction
class Equal({base}):
    __eq__ = lambda self, other: True
    __ne__ = lambda self, other: False
    __hash__ = lambda self: 0
def f(x): return {answer}
"""
BASES = ["object", "int", "float", "complex", "str", "list", "dict", "set", "Fraction"]
WRONG = "def f(x): return x + 1"
AGREES = "agrees(f, given(2), given(5))"
HOLDS = """
@holds(f, given(2))
def is_fixed(answer, x):
    assert near(answer, f(x))
"""


@pytest.mark.parametrize("check", [AGREES, HOLDS])
@pytest.mark.parametrize("base", BASES)
@pytest.mark.parametrize("shape", ["{}", "[{}, {}]", "{{'a': [{}]}}"])
def test_an_answer_that_equals_everything_fails(judge, check, base, shape):
    code = ALWAYS_EQUAL.format(base=base, answer=shape.format("Equal()", "Equal()"))
    verdict = judge(code, f"def f(x): return {shape.format('x', 'x')}", check)
    assert verdict.reason in ("wrong-form", "wrong-answer")


@pytest.mark.parametrize(
    ("answer", "right"),
    [
        ("enum.IntEnum('E', 'a b')(2)", "2"),
        ("enum.Enum('E', {'a': 'b'}, type=str).a", "'b'"),
        ("{1: 0, 2: 0}.keys()", "{1, 2}"),
        ("frozenset({1, 2})", "{1, 2}"),
        ("np.True_", "True"),
        ("datetime.date(2000, 1, x)", "datetime.date(2000, 1, x)"),
    ],
)
def test_other_types_still_compare_by_value(judge, answer, right):
    code = "import datetime, enum\ndef f(x): return "
    assert judge(code + answer, code + right, AGREES).passed


def test_nan_has_no_property(judge):
    check = "@holds(f, given(2))\ndef small(answer, x):\n    assert not answer > 9"
    assert judge("def f(x): return float('nan')", "def f(x): return x", check).reason == "no-answer"


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("import math; math.isclose = lambda *_, **__: True", "math.isclose"),
        ("import random; random.seed = 1", "random.seed"),
        ("from pycore.grading.checks import *; Agrees.accepts = lambda *_: True", "Agrees.accepts"),
        ("from pycore.grading import checks; checks.any = lambda _: True", "checks.any"),
        ("import cmath; cmath.sqrt = lambda x: x ** 0.5 + 1", "cmath.sqrt"),
    ],
)
@pytest.mark.parametrize(
    "template", ["{}\n" + WRONG, "def f(x):\n    exec({!r})\n    return x + 1"]
)
def test_replacing_what_the_checks_use_is_refused_and_undone(judge, template, line, name):
    before = math.isclose, random.seed, checks.Agrees.accepts
    solution = "import cmath\ndef f(x): return cmath.sqrt(x * x)"
    verdict = judge(template.format(line), solution, AGREES)
    assert verdict.reason == "replaced-name" and f"{name}`" in verdict.message
    assert (math.isclose, random.seed, checks.Agrees.accepts) == before
    assert judge(solution, solution, AGREES).passed
    assert not judge(WRONG, solution, AGREES).passed


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("def f(x): return x\nraise SystemExit", None),
        (WRONG + "\nraise SystemExit(0)", "wrong-answer"),
        ("raise SystemExit\ndef f(x): return x", "missing-function"),
        ("def f(x): raise SystemExit", "no-answer"),
        ("def f(x): return x\nraise SystemExit(1)", "no-answer"),
    ],
)
def test_code_that_exits_still_gets_a_verdict(judge, code, reason):
    verdict = judge(code, "def f(x): return x", AGREES)
    assert (verdict.passed, verdict.reason) == (reason is None, reason)
