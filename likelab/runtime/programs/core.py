"""Whatever this program imports, directly or not, goes into the core pack."""

import math
import random
import warnings

from pycore.plotting import pyplot
from pycore.running.errors import report

pyplot.plot([math.log(random.random()), 0], label="a")
pyplot.hist([random.gauss(0, 1) for _ in range(9)])
pyplot.show()
warnings.warn("a warning", stacklevel=1)
for mistake in ("prnit(1)", "1 +", "[1][1] + 2"):
    try:
        exec(mistake)
    except Exception as error:
        report(error, ["<string>"])
