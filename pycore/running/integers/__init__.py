"""Give the reader's code the 64-bit integers of NumPy on a desktop.

In a browser NumPy's default integer, C's long, has 32 bits, and overflows in silence past two
billion. Compiled libraries count on that size, so they keep the plain NumPy. The reader's code
gets a view of it whose functions give 64 bits (`views`), and what a view cannot reach, such as
an array's methods, is rerouted as the code is compiled (`syntax`).

Importing this package imports NumPy.
"""

import re
import sys

from pycore.running import source
from pycore.running.integers import syntax, views
from pycore.running.integers.calls import np, taking_32_bits

MENTIONS_ARRAYS = re.compile(r"\b(np|numpy|pandas|pylab|scipy|sklearn)\b")


def widen() -> None:
    """Make integers 64 bits wide in the code that runs from now on. Call after each import."""
    if np.dtype(int).itemsize == 8:
        return
    if _adapt not in source.adapters:
        source.adapters.append(_adapt)
        np._core.arrayprint._typelessdata.append(np.int64)  # Print no "dtype=int64".
    if distributions := sys.modules.get("scipy.stats._discrete_distns"):
        # These two hand their counts to RandomState.binomial, which refuses 64 bits.
        for family in (distributions.binom_gen, distributions.betabinom_gen):
            if family._rvs.__module__ == distributions.__name__:
                family._rvs = taking_32_bits(family._rvs)


def _adapt(text: str, namespace: source.Namespace) -> source.Rewrite | None:
    """Adapt a program, unless neither it nor those it builds on has to do with arrays."""
    built_ins = namespace["__builtins__"]
    if built_ins["__import__"] is not views.import_view:
        if not MENTIONS_ARRAYS.search(text):
            return None
        built_ins.update(syntax.HOOKS, np=views.view(np), __import__=views.import_view)
    return syntax.reroute
