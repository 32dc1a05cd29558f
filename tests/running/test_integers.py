"""Each program must print in Pyodide exactly what it prints on a 64-bit desktop."""

import io
import tomllib
from contextlib import redirect_stdout
from zipfile import ZipFile

import numpy as np
import pytest

from likelab.errors import BuildError
from likelab.runtime import patches
from likelab.runtime.distribution import official
from likelab.runtime.packages import Package

MAKING = """
np.arange(1, 100001).sum()
np.array([135000, 172000]) ** 2
np.array([[1, 2], [3, 4]]).dtype, np.array(7), np.array([], int), np.array([True, 2])
np.array([2**63 - 1, -1]), np.array([2**63]), np.array([2**70, 1]), np.array([1, 2.5]), np.array([])
np.array([10**5] * 9) ** 2, np.array([1, True]), np.array([True]), np.array(object=[10**5]) ** 2
np.asarray((70000, 80000)) ** 2, np.array(range(70000, 70002)) ** 2
np.array([1e10, 2.5], int), np.array([10**10], dtype=int), np.array([1e10], dtype="int")
np.zeros(2, int) + 10**10, np.ones(2, dtype=int) * 10**10, np.full(2, 10**5) ** 2
np.full(2, 1e10, int), np.empty(0, int), np.eye(2, dtype=int) * 10**10, np.identity(2, int)
np.zeros_like([1, 2]) + 10**10, np.ones_like([1.5], dtype=int), np.linspace(0, 1e10, 3, dtype=int)
np.fromiter((k**5 for k in (10, 1000)), int), np.loadtxt(["1 30000000000"], dtype=int)
np.fromfunction(lambda i, j: (i + 10**5) ** 2 + j, (1, 2), dtype=int)
np.zeros(1, dtype=[("n", int), ("x", float)])
np.concatenate([[10**5], [2]]) ** 2, np.append([10**5], 2) ** 2, np.stack([[10**5], [2]]) ** 2
np.tile([10**5], 2) ** 2, np.repeat(10**5, 2) ** 2, np.diag([10**5, 1]) ** 2
np.meshgrid([1, 2], [3]), np.mgrid[0:2, 0:1] * 10**10, np.ogrid[0:2, 0:1], np.r_[1:3, 10**5] ** 2
np.where([True, False], 10**10, 0), np.where([0.0, 2.0]), np.where([True], [10**5], 0) ** 2
np.unique([3, 1, 3], return_counts=True), np.unique_counts([3, 1, 3]), np.sort([10**5, 1]) ** 2
np.histogram([0.5, 1.5], 2)[0] * 10**10, np.bincount([1, 1]) * 10**10, np.digitize([1.0], [0])
np.max([10**5, 1]) ** 2, np.argmax([1.0, 2.0]), np.count_nonzero([1, 0], axis=0)
np.matrix([[1, 1], [1, 0]]) ** 80, np.poly1d([1, 0, 0])(10**5)
(np.ma.array([10**5, 2], mask=[0, 1]) ** 2).tolist()
import math; np.vectorize(math.factorial)(np.arange(18, 21)), np.vectorize(math.factorial)([1, 20])
"""

ARITHMETIC = """
np.sum([2 * 10**9, 2 * 10**9]), np.prod(range(1, 21)), np.sum([[2 * 10**9] * 2], axis=1)
np.cumsum([2 * 10**9] * 2), np.cumprod((10**5, 10**5)), np.nansum([2 * 10**9] * 2), np.sum([])
np.dot([10**5], [10**5]), np.outer([10**5], [10**5]), np.matmul([[10**5]], [[10**5]])
np.power(10, 10), np.power([10**5], 2), np.square(10**5), np.multiply(3, 10**10), np.add(1, 2)
np.abs([-(10**5)]) ** 2, np.maximum([10**5], 0) ** 2, np.left_shift(1, 40), np.divmod([7], 2)
np.add.reduce([2 * 10**9] * 2), np.multiply.accumulate([10**5] * 2), np.lcm.reduce(range(1, 30))
np.multiply.outer([10**5], [10**5]), np.kron([10**5], [10**5]), np.convolve([10**5], [10**5])
np.diff([-2 * 10**9, 2 * 10**9]), np.ptp([-2 * 10**9, 2 * 10**9]), np.polyval([1, 0, 0], 10**5)
np.linalg.matrix_power([[1, 1], [1, 0]], 80), np.einsum("i,i", [10**5], [10**5])
np.trapezoid([10**5, 10**5], [0, 10**5]), np.vander([10**5], 3), np.trace([[2 * 10**9] * 2] * 2)
x = np.linspace(0, 1, 10**5); (x >= 0).sum() ** 2, np.sum(x >= 0) ** 2, sum(x >= 0) ** 2
x = np.ones(3); (x > 0).cumsum() * 10**10, np.sum([True, True]), (x > 0).sum(dtype=int)
x = np.ones(2); ((x > 0) * 135000) ** 2, 2 * (x > 0) - 1, ((x > 0) & ~(x > 2)) + 0
x = np.ones(2); rich = x > 0; (rich * 135000) ** 2, [rich + 1]
x = np.array([1e10, 2.5]); x.astype(int), x.astype("int"), x.astype(dtype=int), x[0].astype(int)
x = np.array([2.0, 1.0]); x.argsort() * 10**10, x.argmax(), x.nonzero(), x.searchsorted(1)
x = np.array([1.5, 2.5]); x.sum(), x.dot(x), np.add(x, 1), np.abs(-1.5), np.sum(x, dtype=int)
x = np.zeros(2); np.add([1, 2], 1, out=x), x
"""

TYPES = """
np.array([1]).dtype == int, np.array([1.0]).dtype != int, np.array([1], np.int32).dtype == int
np.dtype(int), np.iinfo(int).max, np.int_(10**10), np.issubdtype(np.arange(1).dtype, int)
isinstance(np.arange(1)[0], np.int_), isinstance(np.arange(1), np.ndarray), type(np.arange(1)[0])
np.array([10**5], np.int32) ** 2, np.array([10**5], "int32") ** 2, np.ones(1).astype("i4")
x = np.array([10**5], np.int32); np.square(x), np.add(x, 1), np.sort(x), x * np.arange(1, 2)
x = np.full(3, 2 * 10**9, np.int32); x.sum(), np.cumsum(x), x.sum(dtype=np.int32)
x = np.full(9, 200, np.uint8); x.sum(), x.prod(), np.add(x[:1], 100), np.dot(x, x)
np.array(["int", "x"]), np.full(1, "int"), np.where([True], "int", "i4")
"""

RANDOM = """
np.random.seed(1); np.random.randint(10**5, size=3) ** 2, np.random.randint(6), np.random.rand()
np.random.seed(1); np.random.randint(0, 10**12, 2), np.random.randint(9, dtype=np.int8)
np.random.seed(1); np.random.choice([10**5, 2], 2) ** 2, np.random.permutation(3)
np.random.seed(1); np.random.poisson(10**5, 2) ** 2, np.random.multinomial(9, [0.5, 0.5])
np.random.seed(1); np.random.binomial(np.array([10, 10**6]), 0.5) ** 2, np.random.binomial(9, 0.5)
np.random.seed(1); np.random.binomial(n=np.arange(3), p=0.5), np.random.geometric(0.5, 2)
r = np.random.RandomState(1); r.randint(10**12), r.binomial(np.arange(3), 0.5), r.poisson(3, 2)
r = np.random.default_rng(1); r.integers(10**5, size=2) ** 2, r.integers(10**12, size=1, dtype=int)
r = np.random.default_rng(1); r.choice([10**5, 2], 2) ** 2, r.permutation(3), r.choice(5)
r = np.random.default_rng(1); r.binomial(np.arange(3), 0.5), r.permuted([1, 2]), r.poisson(3, 2)
r = np.random.default_rng(1); r.choice(3 * 10**9, 5, replace=False), r.choice(10**12, 2)
r = np.random.RandomState(1); r.poisson(10**10, 2), r.choice(10**12, 2), r.zipf(1.1, 9), r.zipf(2)
r = np.random.RandomState(1); r.binomial(2 * 10**9, 0.5, 999).sum(), r.poisson(2e9, 999).sum()
r = np.random.RandomState(1); r.multinomial(2 * 10**9, [0.3, 0.3, 0.4], 999).sum(axis=0)
r = np.random.RandomState(1); r.hypergeometric(10**9, 10**9, 10**8, 99).sum(), r.logseries(0.9, 2)
r = np.random.RandomState(1); r.negative_binomial(9, 0.1, 2).dtype, r.multinomial(9, [1]).dtype
r = np.random.RandomState(1); r.binomial(10**10, [0.5, 1e-9, 1e-6]), r.multinomial(2**33, [0.5] * 2)
import copy; r = copy.deepcopy(np.random.RandomState(1)); type(r), r.randint(9, size=1).dtype
"""

POSITIONS = """
i = np.array([2, 0]); x = np.arange(3.0); x[i], x.take(i), np.take(x, i), "abc"[i[0]]
i = np.array([2, 0]); np.bincount(i), np.repeat([1, 2], i), i.repeat(i), np.zeros(i), np.tile(1, i)
i = np.array([0, 2]); np.add.reduceat(np.arange(4), i), np.maximum.reduceat([1.0, 2, 3], i)
i = np.array([0, 0]); x = np.zeros(2); np.add.at(x, i, 1); x, np.delete(x, i), np.insert(x, i, 7)
i = np.array([1, 2]); np.split(np.arange(3), i), np.unravel_index(i, (2, 2)), np.pad([1], i)
"""

IMPORTS = """
import numpy; numpy.array([10**5]) ** 2, numpy is np
import numpy as xp; xp.prod([10**5] * 2), xp.arange(2).sum(), xp.zeros(1, dtype=int)
from numpy import arange as upto, power; upto(1, 100001).sum(), power(10, 10)
from numpy import *; array([10**5], dtype=int) ** 2, sum([2 * 10**9] * 2), matrix([[10**5]]) ** 2
from numpy.random import randint, seed; seed(0); randint(10**5, size=2) ** 2
import numpy.random as r; r.seed(0); r.poisson(10**5, 2) ** 2
from numpy import random; random.seed(0); random.choice([10**5], 1) ** 2
from pycore.prelude import np; np.array([10**5]) ** 2
list(map(np.prod, [[10**5] * 2])), np.sum.__name__, np.add.nin, "array" in dir(np)
"""

COUNTS = """
i = np.argsort([2.0, 1.0]); i * 10**10, (i + 10**5) ** 2, i << 40, -i, divmod(i, 10**10)
n = np.bincount([0] * 10**5); n**2, n * n, np.square(n), n @ n, n.dot(n), n[0] ** 2, list(n)
n = np.bincount([0] * 10**5); np.inner(n, n), np.vdot(n, n), np.convolve(n, n), np.correlate(n, n)
n = np.bincount([0] * 10**5); np.outer(n, n), np.multiply.outer(n, n), np.einsum("i,i", n, n)
n = np.bincount([0] * 10**5); np.cumprod(n.repeat(2)), n.repeat(2).prod(), n * np.int32(10**5)
n = np.bincount([0] * 10**5); n += 1; n *= 2; n, np.minimum(n, 10**10), n < 10**10, n / 2
_, n = np.unique([0] * 2000, return_counts=True); n**3 - n, (np.ma.array(n) ** 3).tolist()
x = np.ones(10**5); np.count_nonzero(x) ** 2, np.nonzero(x)[0][-2:] ** 2, x.cumsum().argmax() ** 2
n = np.bincount([0, 1]); np.add.at(n, [0, 0], 10**9); np.negative.at(n, 1); n
n = np.strings.str_len(["ab"]); n * 10**10, np.strings.multiply(["ab"], np.arange(2, 3))
np.pi; [np.square(10**5) for _ in range(3)], np.ldexp(1.0, np.arange(2)), np.bitwise_count(2**40)
np.pi; np.ones(3, np.uint32).sum(), np.full(2, 2**32 - 1, np.uint32).cumsum(), np.uint(2**63)
import pickle; pickle.loads(pickle.dumps((np.int32, np.int32(1), np.ones(1, np.int32), np.int_)))
"""

NOT_NUMPY = """
import random; np.pi; r = random.Random(1); r.choice([1, 2]), random.Random(2).randint(1, 6)
np.pi; read = lambda text, dtype: dtype(text); read("3", dtype=int), sum([[1], [2]], [])
np.pi; n = type("N", (), {"dtype": int, "astype": str}); n.astype(int), n.dtype == int
np.pi; big = 3 > 2; big * 10**30, (1 < 2) + 1, {**{"a": sum([1])}}, f"{sum([1, 2]):>3}"
"""

SCIPY = """
from scipy import stats; stats.binom.rvs(np.array([10, 20]), 0.5, random_state=1)
from scipy import stats; [stats.binom(n, 0.5).rvs(2, random_state=1) for n in np.arange(2, 4)]
from scipy import stats; stats.betabinom.rvs(np.array([9, 20]), 2, 3, random_state=1)
from scipy import stats; stats.hypergeom.rvs(np.array([20, 30]), 7, 12, random_state=1)
from scipy import stats; stats.multinomial.rvs(np.arange(9)[8], [0.5, 0.5], random_state=1)
from scipy import stats; k = np.arange(3); stats.binom.pmf(k, k + 2, 0.5).round(6)
from scipy import stats; t = np.array([[8, 2], [1, 5]]); round(stats.fisher_exact(t).pvalue, 6)
from scipy import stats; t = np.array([[8, 2], [1, 5]]) * 10**5; round(stats.chi2_contingency(t)[0])
from scipy import stats; x = np.array([3, 1, 2, 2]); stats.kendalltau(x, x**2)[0].round(6)
from scipy import stats; x = np.arange(6); stats.binned_statistic(x, x, np.sum, 2)[0]
from scipy import special; k = np.arange(3); special.comb(5, k), special.eval_legendre(k, 0.5)
from scipy import sparse; i = np.arange(2); sparse.csr_array((i + 1, (i, i))).toarray()
from scipy import linalg; linalg.solve(np.array([[2, 0], [0, 4]]), np.array([2, 2]))
from scipy import stats; stats.beta(1800, 1200).std().round(9), stats.gamma(3, scale=10**5).var()
from scipy import special; special.eval_hermite(np.arange(3), 0.5), special.eval_hermite(3, 0.5)
from scipy import optimize; optimize.minimize(lambda x: x @ x, [1.0], method="L-BFGS-B").success
from scipy import optimize; optimize.minimize(lambda x: x @ x, [1.0], method="SLSQP").success
from scipy.integrate import ode; ode(lambda t, y: -y).set_initial_value(1).integrate(1).round(3)
from scipy import linalg; a = np.eye(2, dtype=int); linalg.qz(a, a, "complex")[0].dtype
from scipy import linalg; a = np.eye(2, dtype=int); linalg.schur(a, "complex"), linalg.rsf2csf(a, a)
from scipy import sparse; n = sparse.csr_array(np.bincount([0] * 10**5)[None]); (n @ n).toarray()
from scipy import signal; n = np.bincount([0] * 10**5)[None]; signal.convolve2d(n, n)
from scipy import ndimage; n = np.bincount([0] * 10**5); ndimage.convolve(n, n)
from scipy import ndimage; list(ndimage.value_indices(np.array([1, 2], np.int32)).values())
"""

PANDAS = """
import pandas as pd; pd.Series([1e10]).astype(int), pd.Series([10**5], dtype=int) ** 2
import pandas as pd; pd.DataFrame({"a": [1e10]}).astype({"a": int}).a.to_numpy(int)
import pandas as pd; s = pd.Series([5, 6]); i = np.array([1, 0]); s.iloc[i], s.take(i), s.repeat(i)
import pandas as pd; s = pd.Series([-5, 6]); np.abs(s), s.apply(np.square), np.sum(s), np.cumsum(s)
import pandas as pd; d = pd.DataFrame({"g": np.arange(4) % 2, "x": 3}); d.groupby("g").agg(np.sum)
import pandas as pd; s = pd.Series(np.arange(3), dtype="int32"); s, s.sum(), s.dtype == int
import pandas as pd; pd.crosstab(np.arange(4) % 2, np.arange(4) // 2), pd.cut(np.arange(4), 2).codes
import pandas as pd; s = pd.Series([1, 2]); (s > 1).sum(), np.where(s > 1, 10**10, s)
import pandas as pd; i = pd.factorize(pd.Series(["a", "b"]))[0]; i * 10**10, pd.Series(i)
import pandas as pd; n = np.bincount([0] * 10**5); pd.DataFrame(n).groupby([0]).max() ** 2
import pandas as pd; d = pd.DataFrame({"a": [1]}); d["b"] = 0.5; d.insert(0, "c", 2); d.iloc[:, 1:]
"""

MATPLOTLIB = """
import matplotlib.pyplot as plt; i = np.arange(4); plt.hist(i, i)[0], len(plt.bar(i, i))
import matplotlib.pyplot as plt; i = np.arange(4); plt.scatter(i, i, i, i).get_array().tolist()
import matplotlib.pyplot as plt; z = np.arange(4).reshape(2, 2); plt.imshow(z); plt.contour(z).zmax
import matplotlib.pyplot as plt; i = np.arange(3); len(plt.triplot(i, i**2, np.array([[0, 1, 2]])))
"""

TOO_LARGE = """
np.random.geometric(1e-12, 9)
np.random.negative_binomial(9, 1e-12, 9)
np.ones((3, 3))[np.array([2**32 + 1]), [0]]
np.arange(3).take(np.array([2**32 + 1]))
np.repeat(1, np.array([2**32 + 1]))
np.bincount(np.array([2**32 + 1]))
n = np.bincount([0] * 10**5); n *= n
n = np.bincount([0]); np.add.at(n, [0, 0, 0], 10**9)
n = np.bincount([0]); n[:] = np.array([10**10])
"""

TOO_MUCH_MEMORY = """
np.arange(2**32 + 5)
np.zeros((2**16 + 1, 2**16), bool)
np.random.rand(2**32 + 1)
np.repeat([1, 1, 1], [2**31 - 1, 2**31 - 1, 7])
np.add.outer(np.ones(2**16), np.ones(2**16))
"""

WARNINGS = """
x = np.array([1.0, 0.0]); 1 / x; x / x; x[:1] / 0; np.arange(2) / 0; x // 0; x % 0; x**-1
x = np.array([1.0, 0.0]); np.log(x); np.log(-x); np.sqrt(-x); np.log1p(-x); np.arctanh(x)
x = np.array([1e300] * 9); x * x; np.exp(x); x**2; x[::2] * 1e9; 1 / (1e-20 / x); np.cosh(x)
x = np.array([np.inf]); x - x; 0 * x; np.sin(x); np.log(0); np.log(0.0); np.arccos(2)
x = np.float64(1e300); x * x; x / 0; 0 / (x - x); x**2; np.int64(1) / 0; x * np.inf - np.inf
np.array([np.nan]).astype(int); np.array([1e30]).astype(int); np.array([1e10]).astype(np.int32)
x = np.array([np.nan, np.inf, 1e308, 1e308]); x + 1; np.log(x); x / 2; x[:2].sum(); x[0] * 2
x = np.array([np.nan, 0.0, 1e10]); np.maximum(x, 1); np.abs(x); x *= 2; x[1:].astype(int)
old = np.seterr(divide="ignore"); np.log(np.zeros(1)); np.float64(1) / 0; np.seterr(**old)
np.mean([]); np.std([1.0], ddof=1); np.arange(2) // 0; np.int64(2**62) * 2
"""

SCIKIT_LEARN = """
from sklearn.utils import random; random.sample_without_replacement(10**4, 3, random_state=1)
"""


def programs(*groups):
    """Each line is a program, whose last statement is an expression to print."""
    return [line for group in groups for line in group.strip().split("\n")]


def assert_same_as_on_desktop(pyodide, line):
    *statements, expression = line.split("; ")
    code = "\n".join([*statements, f"print(repr(({expression})))"])
    with redirect_stdout(io.StringIO()) as desktop:
        exec(code, {"np": np})
    result = pyodide.run(code)
    assert not result.error
    assert result.text == desktop.getvalue()


@pytest.mark.slow
@pytest.mark.parametrize(
    "line", programs(MAKING, ARITHMETIC, TYPES, RANDOM, POSITIONS, COUNTS, IMPORTS, NOT_NUMPY)
)
def test_numpy_answers_as_on_a_desktop(python, line):
    assert_same_as_on_desktop(python, line)


@pytest.mark.slow
@pytest.mark.parametrize("line", programs(SCIPY, PANDAS, MATPLOTLIB, SCIKIT_LEARN))
def test_libraries_take_wide_arrays(full_python, line):
    assert_same_as_on_desktop(full_python, line)


@pytest.mark.slow
@pytest.mark.parametrize("line", programs(TOO_LARGE))
def test_a_count_too_large_for_32_bits_is_refused(python, line):
    error = python.run(line).error
    assert "counts up to 2,147,483,647" in error["text"]
    assert "float" not in error["hint"]


@pytest.mark.slow
@pytest.mark.parametrize("line", programs(TOO_MUCH_MEMORY))
def test_a_size_past_32_bits_is_refused_and_does_not_wrap_round(python, line):
    assert "more memory than a browser" in python.run(line).error["hint"]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["pandas", "scikit-learn", "scipy"])
def test_a_patch_is_for_the_version_that_pyodide_distributes(name):
    patch = tomllib.loads((patches.HERE / name / "patch.toml").read_text("utf-8"))
    assert patch["version"] == official()[name]["version"]


@pytest.mark.parametrize(
    ("version", "message"),
    [("1.17.1", "adapts scipy 1.18.0 .* of 1.17.1"), ("1.18.0", "another version of it")],
)
def test_a_wheel_that_the_patch_does_not_know_stops_the_build(tmp_path, version, message):
    with ZipFile(tmp_path / "wheel", "w") as wheel:
        wheel.writestr(f"scipy-{version}.dist-info/METADATA", f"Version: {version}\n")
    with pytest.raises(BuildError, match=rf"{message}.*\n.*--mirror"):
        patches.patched(Package("scipy", tmp_path / "wheel"), {})


@pytest.mark.slow
def test_a_position_past_32_bits_is_out_of_bounds(python):
    assert "IndexError" in str(python.run("np.arange(3)[np.array([2**32 + 1])]").error)


@pytest.mark.slow
def test_an_error_shows_the_line_as_written(python):
    assert "x.astype(int)" in str(python.run("x = np.array(['a'])\nx.astype(int)").error)


@pytest.mark.slow
@pytest.mark.parametrize("line", programs(WARNINGS))
def test_floats_warn_as_on_a_desktop(python, line):
    watch = "import warnings; w = warnings.catch_warnings(record=True, action='always')"
    report = "w.__exit__(); [str(warning.message) for warning in seen]"
    assert_same_as_on_desktop(python, f"{watch}; seen = w.__enter__(); {line}; {report}")
