"""The inputs of a linear model: reading them from a caller, and reading new cases to match."""

from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

from pycore.language import gettext

from . import checks, elementwise
from .checks import Data, StatsError, show

MOST_COEFFICIENTS = 300


@dataclass(frozen=True)
class Design:
    """The names of a model's inputs, and whether it has an intercept."""

    inputs: tuple[str, ...]
    intercept: bool

    @property
    def names(self) -> tuple[str, ...]:
        """The name of each coefficient."""
        return ("intercept",) * self.intercept + self.inputs

    def terms(self, case: Any) -> list[float]:
        """What each coefficient multiplies, for one case."""
        return [1.0] * self.intercept + list(case)

    def cases(self, x: Any) -> tuple[list[Any], bool]:
        """The cases in x, and whether it was just one rather than a list of them."""
        if (named := by_name(x, self.inputs)) is not None:
            if missing := [name for name in self.inputs if name not in named]:
                raise StatsError(
                    gettext(
                        "x has no {missing}. Give each of {inputs}.",
                        missing=show(missing),
                        inputs=show(self.inputs),
                    )
                )
            x = [named[name] for name in self.inputs]
            if any(map(checks.is_many, x)):
                columns = read_named(dict(zip(self.inputs, x, strict=True)))
                return list(zip(*columns, strict=True)), False
        entries = checks.items(x, "x", 0) if checks.is_many(x) else [x]
        flat = not entries or not checks.is_many(entries[0])
        single = not checks.is_many(x) or (flat and len(self.inputs) != 1)
        cases: list[Any] = []
        if single:
            cases = [checks.numbers(entries, "x", 0)]
        elif entries:
            cases = list(zip(*checks.columns(entries, "x"), strict=True)) or [()] * len(entries)
        if cases and len(cases[0]) != len(self.inputs):
            raise StatsError(
                gettext(
                    "A case is {value}. Give one value for each of {inputs}.",
                    value=show(cases[0]),
                    inputs=self.inputs,
                )
            )
        return cases, single

    def at(self, x: Any, function: Callable[[Any], Any]) -> Any:
        """The function of one case, or of each case of a list or an array."""
        cases, single = self.cases(x)
        results = list(map(function, cases))
        return results[0] if single else elementwise.like(x, results)


def default_names(count: int) -> tuple[str, ...]:
    """What inputs are called when the caller does not say."""
    return ("x",) if count == 1 else tuple(f"x{j + 1}" for j in range(count))


def by_name(value: Any, inputs: Collection[str] = ()) -> dict[str, Any] | None:
    """The entries of a dict, a data frame, or a row of one that names any of `inputs`; or None."""
    if not hasattr(value, "items"):
        return None
    # A pandas Series is a row only if it is labelled by inputs, and not by position.
    is_row = any(name in value for name in inputs)
    if getattr(value, "ndim", 2) != 2 and not is_row:
        return None
    names = [str(name) for name, _ in value.items()]
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise StatsError(
            gettext(
                "Several columns are called {value!r}. Give each its own name.", value=repeated[0]
            )
        )
    return {str(name): values for name, values in value.items()}


def read_named(named: dict[str, Any]) -> list[list[float]]:
    """The columns of a dict of them."""
    columns = [
        checks.numbers(values, gettext("Column {name!r}", name=name))
        for name, values in named.items()
    ]
    for name, column in zip(named, columns, strict=True):
        checks.same_length(columns[0], column, repr(next(iter(named))), repr(name))
    return columns


def read(
    rows: Any, y: Data, intercept: bool, names: Data | None
) -> tuple[Design, list[list[float]], list[float]]:
    """A design, its columns without the intercept's, and y, from rows or from named columns."""
    values = checks.numbers(y, "y")
    checks.same_order({**(by_name(rows) or {"rows": rows}), "y": y})
    if (named := by_name(rows)) is not None:
        columns, inputs = read_named(named), list(named)
    else:
        columns = checks.columns(rows, "rows")
        inputs = list(default_names(len(columns)))
    if names is not None:
        inputs = list(map(str, checks.items(names, "names")))
        checks.same_length(inputs, columns, "names", "rows[0]")
    checks.same_length(columns[0] if columns else values, values, "rows", "y")
    design = Design(tuple(inputs), bool(intercept))
    checks.whole(len(design.names), gettext("The number of coefficients"), 1, MOST_COEFFICIENTS)
    return design, columns, values
