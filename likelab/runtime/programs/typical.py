"""Whatever this program calls in the interpreter goes into its first part.

It stands for the first examples of a lesson, so it uses the language broadly and shallowly.
"""

import _thread
import ast
import bisect
import collections
import contextlib
import copy
import dataclasses
import functools
import heapq
import itertools
import json
import math
import operator
import random
import re
import signal
import statistics
import time
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from pycore import prelude, stats
from pycore.plotting import pyplot
from pycore.running.errors import report

VALUES: list[Any] = [0, 3, -7, 10**30, 0.25, -2.5, 1e300, True, None, "a b", "θ é", b"a"]
VALUES += [[2, 1.5], (1, 2), {1, 2}, frozenset({1}), {"a": 1}, range(3), slice(1, None, 2)]
SLOW = {"pow", "ipow", "lshift", "ilshift", "mul", "imul", "comb", "perm", "factorial", "round"}
BUILT_IN: list[Any] = [abs, all, any, bin, bool, callable, chr, dict, divmod, enumerate, filter]
BUILT_IN += [float, format, hash, int, isinstance, iter, len, list, map, max, min, next, ord, pow]
BUILT_IN += [range, repr, reversed, round, set, sorted, str, sum, tuple, type, zip]

SYNTAX = '''
import math as m
from math import *
θ: float = 1_000.5e-3 + 0x1F
a, (b, *c) = d = [1, (2, 3, 4)]
@functools.cache
def f(x: int, /, y=2, *rest, z=3, **others) -> float:
    """Text."""
    global a
    def g():
        nonlocal x
        x += 1
        yield x
        yield from rest
    assert x is not None and not y in (5, 6) or z, "no"
    return sum(g()) if 0 <= x < 9 else -x
class A:
    n = 0
    def __init__(self, v): self.v = v
    @property
    def w(self): return self.v
    @classmethod
    def c(cls): return cls(1)
    @staticmethod
    def s(): pass
    def __repr__(self): return f"A({self.v!r})"
    def __call__(self, x): return x
    def __len__(self): return 1
    def __getitem__(self, at): return at
    def __add__(self, other): return self
    def __eq__(self, other): return True
    def __lt__(self, other): return True
class B(A):
    def __init__(self): super().__init__(2)
for i, x in enumerate([1.5, 2.5] * 50):
    while True:
        if (n := i % 3) == 1: break
        elif n > 5: continue
        else: break
    t = [B().w, A.c()(1), A.s(), len(B()), B()[0], B() + B(), B() == B(), B() < B(), str(B())]
    t[0] += f(1, *c, **{"z": 2}) ** 2 // 1 % 5
    t[1:3], u = t[::-1][:2], {**{k: v for k, v in zip("ab", d)}, "c": {k for k in c if k}}
    del t[0], u["a"]
    random.binomialvariate(40, 0.4)
    s = f"{x:.3f} {i:>4d} {x=} {x:8.2%} {i * 999:,} {x:+.2e} {x:{i}g} {'é':^5}" "\\n\\t\\u03b8"
    s += "%5.2f %d %s %r" % (x, i, s, s) + "{} {a:<3}".format(1, a="b") + r"\\d" + "-" * 3
    match t:
        case [1, *_] | {"a": 1} | A(v=1) | None: pass
        case _: pass
    try:
        with open("file.txt", "w") as file: print(*t, sep=",", end="", file=file)
        raise ValueError(list(open("file.txt"))) from None
    except (KeyError, ValueError) as error: pass
    else: pass
    finally: (lambda x=1: ~x)()
'''
MISTAKES = ["1 / 0", "x", "{}['a']", "[].a", "'a' + 1", "int('a')", "len()", "math.log(0)", "(1"]
MISTAKES += ["if 1:\nx", "print 1", "if x = 1: 0", "'a", "(lambda x: 0)()", "a, b = 1,", "assert 0"]


Pair = collections.namedtuple("Pair", "a b")


@dataclasses.dataclass
class Point:
    x: float


def attempt(function: Any, most: int = 2) -> None:
    """Call a function with every combination of up to *most* VALUES, and format its result."""
    is_slow = function.__name__ in SLOW
    values = [value for value in VALUES if not (is_slow and value == 10**30)]
    for count in range(most + 1):
        for arguments in itertools.product(values, repeat=count):
            with contextlib.suppress(Exception):
                result = function(*map(copy.copy, arguments))
                if isinstance(result, Iterator):
                    result = list(itertools.islice(result, 5))
                repr(result)


def public(owner: object) -> list[Any]:
    found = [getattr(owner, name) for name in dir(owner) if name[0] != "_"]
    return [member for member in found if callable(member)]


for function in [*BUILT_IN, *public(math), *public(operator), *public(itertools)]:
    attempt(function)
for kind in (int, float, str, list, tuple, set, dict):
    for method in public(kind):
        attempt(method)
ast.parse(SYNTAX)  # As the worker does, to find the imports.
exec(SYNTAX, {"functools": functools, "random": random})
for mistake in MISTAKES:
    try:
        exec(mistake)
    except Exception as error:
        report(error, ["<string>"])

random.seed(1)
xs = [random.gauss(0, 1) + random.expovariate(1) + random.betavariate(2, 3) for _ in range(300)]
ks = [random.randint(1, 6) + random.randrange(40) for _ in xs]
random.shuffle(ks)
print(random.choices("ab", [1, 2], k=2), random.sample(ks, 2), random.Random("a").choice(ks))
for summary in (statistics.mean, statistics.fmean, statistics.median, statistics.stdev):
    print(summary(xs), summary(ks))
print(
    statistics.correlation(xs, ks), statistics.quantiles(xs), statistics.NormalDist().inv_cdf(0.9)
)
print(math.comb(200, 70) / math.factorial(90), 3**200 // 7**50, Fraction(1, 3) + 1, Point(1))
print(
    collections.Counter(ks).most_common(2), collections.defaultdict[int, int](int)[0], sorted(xs)[0]
)
print(sorted(zip(ks, xs, strict=True), key=operator.itemgetter(0))[0], max(xs, key=abs))
print(heapq.nlargest(2, xs), bisect.bisect(ks, 3), functools.reduce(operator.add, ks))
print(collections.deque(ks, 2).popleft(), Pair(1, 2))
print(
    json.loads(json.dumps({"a": [1.5, None]})), re.sub(r"(\w)+", r"\1", "ab c"), math.isclose(1, 1)
)
time.perf_counter(), time.time()

for model in (stats.norm(0, 1), stats.binom(10, 0.3), stats.beta(2, 3), stats.poisson(2)):
    print(model, model.cdf(0.5), model.ppf(0.3), model.rvs(50)[0])
print(prelude.slider("a", 0.0, 1.0), prelude.slider("n", 1, 9))
_, axes = pyplot.subplots(1, 2)
axes[0].scatter(xs, ks, color="C1", alpha=0.5, label="θ")
axes[0].axvline(0.5, linestyle="--")
axes[0].fill_between([0, 1], [1, 2])
axes[0].legend()
axes[1].bar(["a", "b"], [1, 2])
pyplot.show()
pyplot.hist(xs, bins=20, density=True)
pyplot.xlabel("x")
pyplot.title("A title")
_thread.interrupt_main(signal.SIGVTALRM)  # As the worker does in a run that lasts.
for _ in range(9999):
    repr([xs[0]])
