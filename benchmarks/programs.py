"""The programs that Likelab and its peers both run, besides the course's own examples."""

WITH_MATPLOTLIB = """\
import io, matplotlib
matplotlib.use("agg")
from matplotlib.pyplot import plot, axvline, axhline, xlabel, ylabel, title, legend, savefig
{code}
savefig(io.BytesIO(), format="png")
"""

QUICK = "print(6 * 7)"
ENDLESS = "while True: pass"

NUMPY = """\
import numpy as np
x = np.arange(10.0)
X = np.column_stack([np.ones(10), x])
print(np.linalg.solve(X.T @ X, X.T @ (3 + 2 * x)).round(6))
"""

CURVE = """\
from math import exp
def curve(mean):
    xs = [i / 100 - 5 for i in range(1000)]
    return xs, [exp(-((x - mean) ** 2) / 2) for x in xs]
"""
SLIDER = CURVE + 'plot(*curve(slider("mean", -3.0, 3.0, value=0.0, step=0.1)));'
MATPLOTLIB_CURVE = CURVE + WITH_MATPLOTLIB.format(code="[line] = plot(*curve(0))")
MATPLOTLIB_REDRAW = """\
from time import perf_counter
start = perf_counter()
line.set_data(*curve({mean}))
line.figure.savefig(io.BytesIO(), format="png")
print(perf_counter() - start)
"""

_WORK = {
    "arithmetic in a loop": """\
total = 0
for i in range(2_000_000):
    total += i * i % 7
""",
    "a Metropolis sampler": """\
import math, random
random.seed(1)
def log_density(x):
    return -x * x / 2
x, draws = 0.0, []
for _ in range(200_000):
    proposal = x + random.gauss(0, 1)
    if math.log(1 - random.random()) < log_density(proposal) - log_density(x):
        x = proposal
    draws.append(x)
""",
    "strings, dicts and sorting": """\
counts = {}
for i in range(500_000):
    word = str(i * 7919 % 100_003)
    counts[word] = counts.get(word, 0) + 1
ranked = sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))
""",
    "small NumPy calls in a loop": """\
import numpy as np
spread = np.array([[4.0, 1.0], [1.0, 3.0]])
heights = np.empty((120, 120))
for i, j in np.ndindex(heights.shape):
    gap = np.array([i, j]) / 20 - 3
    heights[i, j] = np.exp(-gap @ np.linalg.inv(spread) @ gap / 2) / np.linalg.det(spread) ** 0.5
""",
}
SELF_TIMED = {
    name: f"from time import perf_counter\nstart = perf_counter()\n{code}"
    "print(perf_counter() - start)"
    for name, code in _WORK.items()
}

STACK = """\
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy import stats
rng = np.random.default_rng(0)
table = pd.DataFrame({"group": rng.choice(list("abc"), 300), "value": rng.normal(size=300)})
print(table.groupby("group").value.mean().round(3).tolist())
x = np.linspace(-3, 3, 200)
plt.hist(table.value, bins=20, density=True)
plt.plot(x, stats.norm.pdf(x, *stats.norm.fit(table.value)));
"""
SAVE_FIGURES = """
import io, matplotlib.pyplot as plt
for number in plt.get_fignums():
    plt.figure(number).savefig(io.BytesIO(), format="png"{options})
plt.close("all")
"""
"""What a stock interpreter must add to a cell to have its figures as images."""

_NOTEBOOK_START = """\
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
rng = np.random.default_rng(0)
table = pd.DataFrame({"group": rng.integers(0, 20, 20_000), "x0": rng.normal(size=20_000)})
"""
_NOTEBOOK_STEPS = [
    'table["x{n}"] = table.x0.rolling({n}, min_periods=1).mean()\nprint(table.shape)',
    'print(table.groupby("group").x0.quantile({n} / 1000).round(3).tolist())',
    'top = table.nlargest({n}, "x0").merge(table.head(50), on="group")\nprint(len(top))',
    "print(table.x0.head({n} * 50).describe().round(3).tolist())",
    'table.groupby("group").x0.mean().mul({n}).plot(title="Step {n}");',
]


def notebook(length: int) -> list[str]:
    """Return the cells of an analysis in pandas. Every fifth draws."""
    steps = [_NOTEBOOK_STEPS[(n - 1) % 5].format(n=n) for n in range(2, length + 1)]
    return [_NOTEBOOK_START, *steps]


# The course's tables, each with a model that a lesson might fit to it.
SUMMARIES = {
    "penguins": 'ols("mass ~ log(flipper) * species + bill_length", table)',
    "galton": 'ols("child ~ parent", table)',
    "horse_kicks": 'glm("deaths ~ year + corps", table, family="poisson")',
}
SUMMARY = """\
from pycore.stats import {function}
table = read_table("data/{name}.csv")
print({call})
"""
TIMED_IMPORT = """\
from time import perf_counter
start = perf_counter()
import pandas, scipy.stats
print(perf_counter() - start)
"""
