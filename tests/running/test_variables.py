"""The playground's table of variables."""

import collections
import doctest
import fractions
import math

import numpy as np
import pytest

from pycore.running import variables
from pycore.running.variables import describe, names_in
from pycore.tables import Table

LOOP = []
LOOP.append(LOOP)


@pytest.mark.parametrize(
    ("value", "size", "text"),
    [
        (0.1 + 0.2, "", "0.30000000000000004"),
        (fractions.Fraction(1, 3), "", "1/3"),
        ("é" * 10**6, "1,000,000", "'" + "é" * 98 + "…"),
        (2**20_000, "", "an int of 20,001 bits"),
        (collections.Counter("aab"), "2", "{'a': 2, 'b': 1}"),
        (LOOP, "1", "[[[…]]]"),
        (Table(a=[1, 2, 3], b=[4, 5, 6]), "3 × 2", "columns 'a', 'b'"),
        (np.float64(2.5), "", "2.5"),
        (np.array([1 / 3, 2]), "2", "float64: 0.3333, 2.0"),
        (
            np.broadcast_to(np.int8(1), (10**6, 10**6)),
            "1,000,000 × 1,000,000",
            "int8: 1, 1, 1, 1, 1, 1, …",
        ),
        (lambda x, *, n=1: x, "", "(x, n)"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_value_has_a_size_and_a_short_preview(value, size, text):
    assert describe("x", value) == ("x", type(value).__name__, size, text)


def test_no_code_of_the_readers_is_called():
    calls = []
    hooks = {
        name: lambda *_, name=name: calls.append(name)
        for name in ("__repr__", "__str__", "__len__", "__iter__", "__getattribute__")
    }
    own, own_list = type("Own", (), hooks)(), type("OwnList", (list,), hooks)([1])
    draws = (n for n in range(3))
    namespace = {"own": own, "own_list": own_list, "nested": [own], "draws": draws}
    shown = [describe(name, namespace[name]).value for name in names_in(namespace)]
    assert shown == ["", "[<Own>]", "", "[1]"]
    assert (calls, list(draws)) == ([], [0, 1, 2])


def test_imports_and_private_names_are_left_out():
    namespace = {"__name__": "__main__", "math": math, "log": math.log, "Table": Table, "_x": 1}
    exec("def f(): pass\nclass C: pass\nb = 1", namespace)
    assert names_in(namespace) == ["b", "C", "f"]


def test_the_example_in_the_docstring():
    assert doctest.testmod(variables) == (0, 1)
