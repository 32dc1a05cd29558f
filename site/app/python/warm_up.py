"""Stand for a reader's cell. It is run many times, so that the browser optimises what it calls."""

import ast
import json
import math
import random
import re

from pycore.plotting import pyplot

SOURCE = """
from math import log
def mean(xs, *rest, weight=1.0):
    return sum(x * weight for x in xs) / len(xs) if xs else None
for theta in [0.3, 0.5]:
    if theta > 0 and not {"a": theta}["a"] ** 2 < 0:
        print(f"{theta:.2f}", [log(i + 1) for i in range(3)], mean([1, 2], weight=-theta))
"""


class Sample:
    def __init__(self, values: list[float]) -> None:
        self.values = sorted(values)

    def __getitem__(self, at: int) -> float:
        return self.values[at]

    @property
    def range(self) -> float:
        return self[-1] - self[0]


for _ in range(10):
    ast.dump(ast.parse(SOURCE))
    exec(SOURCE, {})
    xs = [random.gauss(0, 1) for _ in range(50)]
    counts = {round(x): math.comb(30, random.randrange(30)) % 7 for x in xs}
    text = json.dumps({"xs": xs[:9], "counts": [*counts.items()], "range": Sample(xs).range})
    words = re.sub(r"(\d)\.\d+", r"\1", text).replace(",", " ").split()
    print(json.loads(text), " ".join({word.strip("[]").lower() for word in words}))
    try:
        int(words[0])
    except ValueError as error:
        print(error, max(xs, key=abs), any(map(math.isnan, xs)), list(zip(xs, words, strict=False)))
    pyplot.plot(xs, [math.exp(-(x**2) / 2) for x in xs], label="density", linestyle="--")
pyplot.hist(xs)
pyplot.xlabel("θ")
