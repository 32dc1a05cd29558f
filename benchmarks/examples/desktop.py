"""Collect the examples, and note what they give. Run by the desktop's Python, in an empty folder.

With a subject's name it prints that subject's examples as JSON. Without, it reads examples from
standard input, runs them again and prints their differences.
"""

import doctest
import json
import math
import re
import signal
import sys
from collections.abc import Iterator
from importlib import import_module
from typing import Any

from observe import differences, observe  # type: ignore[import-not-found]

SUBMODULES = {
    "numpy": "char emath fft lib.stride_tricks linalg ma polynomial polynomial.polynomial random "
    "rec strings",
    "scipy.stats": "contingency mstats qmc",
    "scipy.sparse": "csgraph linalg",
    "scipy.optimize": "elementwise",
    "pandas": "api.extensions api.indexers api.types api.typing arrays offsets "
    "core.arrays.categorical core.indexes.accessors core.strings.accessor",
}
DRAWS = re.compile(r"\b(plt|fig|ax\d?|axs|axes)\b[.\[,]|matplotlib|\.(plot|hist|boxplot)\b|Display")
DOWNLOADS = re.compile(r"://|fetch_|scipy\.datasets|scipy import datasets|clipboard")
SECONDS = 0.5
"""The most processor time that an example may take on the desktop."""


class TooSlow(BaseException):
    pass


def documented(subject: str) -> Iterator[tuple[str, Any]]:
    """Yield a library's public objects, and the public members of its classes."""
    top = import_module(subject)
    parts = top.__all__ if subject == "sklearn" else SUBMODULES.get(subject, "").split()
    modules = {subject: top}
    for part in parts:
        try:
            modules[f"{subject}.{part}"] = import_module(f"{subject}.{part}")
        except ImportError:
            modules[f"{subject}.{part}"] = getattr(top, part)
    for path, module in modules.items():
        for name in getattr(module, "__all__", None) or dir(module):
            if not name.startswith("_") and hasattr(module, name):
                value = getattr(module, name)
                yield f"{path}.{name}", value
                for member in dir(value) if isinstance(value, type) else ():
                    if not member.startswith("_"):
                        yield f"{path}.{name}.{member}", getattr(value, member, None)


def docstring_examples(subject: str) -> Iterator[tuple[str, list[str]]]:
    seen: set[tuple[str, ...]] = {()}
    for name, value in documented(subject):
        try:
            found = doctest.DocTestParser().get_examples(str(value.__doc__))
        except ValueError:  # Its indentation is not a doctest's.
            continue
        kept = [e.source for e in found if doctest.SKIP not in e.options]
        statements = tuple(source for source in kept if not DRAWS.search(source))
        if statements not in seen and not DOWNLOADS.search("".join(statements)):
            seen.add(statements)
            yield name, list(statements)


def moments() -> Iterator[tuple[str, list[str]]]:
    """Yield the moments of every distribution, with large whole numbers for each parameter."""
    stats, usual = import_module("scipy.stats"), import_module("scipy.stats._distr_params")
    for name, shapes in dict(usual.distcont + usual.distdiscrete).items():
        family = getattr(stats, name)
        place = "loc=50000" + ", scale=100000" * isinstance(family, stats.rv_continuous)
        cases = {(*map(repr, shapes), place)}
        if all(isinstance(shape, int | float) for shape in shapes):
            for large in (1800, 100_000):
                grown = [math.ceil(shape) * large for shape in shapes]
                for keep in range(-1, len(shapes)):
                    alone = [large if at == keep else shape for at, shape in enumerate(shapes)]
                    others = [shapes[at] if at == keep else g for at, g in enumerate(grown)]
                    valid = [c for c in (alone, others) if not math.isnan(family.support(*c)[0])]
                    cases |= {tuple(map(repr, case)) for case in valid if case != list(shapes)}
        for case in sorted(cases):
            call = f"stats.{name}({', '.join(case)})"
            yield call, ["from scipy import stats", f"{call}.stats('mvsk')"]


def noted(statements: list[str]) -> list[Any] | None:
    """Return what each statement gives, with None for an error; or None if they are too slow."""
    signal.setitimer(signal.ITIMER_PROF, SECONDS, SECONDS)
    try:
        return [None if isinstance(outcome, str) else outcome for outcome in observe(statements)]
    except TooSlow:
        return None
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def stop(*_: object) -> None:
    raise TooSlow


def main() -> None:
    import_module("pandas")
    for name in ("halving_search_cv", "iterative_imputer"):
        import_module(f"sklearn.experimental.enable_{name}")
    if sys.argv[1:]:
        signal.signal(signal.SIGPROF, stop)
        found = dict(moments() if sys.argv[1] == "moments" else docstring_examples(sys.argv[1]))
        answer: Any = {name: [code, noted(code)] for name, code in found.items()}
    else:
        answer = {name: differences(*example) for name, example in json.load(sys.stdin).items()}
    print(f"\n{json.dumps(answer)}")


if __name__ == "__main__":
    main()
