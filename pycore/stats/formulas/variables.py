"""The values of a formula's variables: columns, functions of columns, and categories."""

import math
import operator
from collections.abc import Callable
from typing import Any

from pycore.language import gettext, join_and, ngettext

from ..numerics.least_squares import Column, exact
from ..numerics.linalg import dot, mean_and_sd
from ..support import checks
from ..support.checks import StatsError, show
from ..support.frame import Frame
from .expression import Node

CONSTANTS = {"pi": math.pi, "True": True, "False": False, "TRUE": True, "FALSE": False}
FUNCTIONS: dict[str, Callable[[float], float]] = {
    **{name: getattr(math, name) for name in ("log", "log2", "log10", "log1p", "exp", "sqrt")},
    "sin": math.sin,
    "cos": math.cos,
    "abs": abs,
    "I": float,
    "offset": float,
}
OPERATORS: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
    "^": math.pow,
    "negative": operator.neg,
}
STATEFUL = "center", "scale", "poly"  # These depend on the whole column, not only on one row.
HIGHEST_POWER = 50


class Variables:
    """Works out variables on the rows of a frame.

    What is learnt from the table of the fit (levels, means and polynomials) is kept in `learnt`,
    so that a new table is treated in the same way.
    """

    def __init__(self, frame: Frame, learnt: dict[Node, Any]) -> None:
        self.frame, self.learnt = frame, learnt

    def values(self, node: Node) -> list[Any]:
        """A variable's value in each row: numbers, or text, or True and False."""
        if node.kind == "name" and node.value in self.frame.columns:
            return self.frame.columns[node.value]
        if node.kind in ("name", "number", "text"):
            return [constant(node)] * len(self.frame.rows)
        if node.kind in ("==", "!="):
            return self.equality(node)
        if node.kind in OPERATORS:
            return self.apply(node, OPERATORS[node.kind], *map(self.numbers, node.parts))
        if node.calls("I"):
            return self.values(arguments(node, "x")["x"])
        if node.calls(*FUNCTIONS):
            return self.apply(node, FUNCTIONS[node.value], self.numbers(arguments(node, "x")["x"]))
        if node.calls("center", "scale"):
            return self.centred(node)
        raise StatsError(
            gettext(
                "A formula cannot work out {term} here. Its functions are {functions}, center, "
                "scale, and as terms of their own C and poly. For anything else, add a column to "
                "the table.",
                term=node.text,
                functions=", ".join(FUNCTIONS),
            )
        )

    def numbers(self, node: Node) -> list[float]:
        """The values of a variable that has to be numerical."""
        values = self.values(node)
        try:
            return checks.numbers(values, node.text, 0)
        except StatsError:
            for i, value in enumerate(values):
                self.check_number(node, i, value)
            raise

    def check_number(self, node: Node, position: int, value: Any) -> None:
        """Check that one value is a number that can be used."""
        term, row = node.text, self.frame.rows[position]
        if not hasattr(value, "__float__"):
            problem = gettext(
                "{term} is {value} in row {row} (counting from 0), but must be a number.",
                term=term,
                value=show(value),
                row=row,
            )
            advice = gettext("Correct it, or replace it with None if it is missing.")
            if not isinstance(value, str):
                advice = gettext(
                    "Convert the column to numbers, such as days, or use C() for a category."
                )
            raise StatsError(f"{problem} {advice}") from None
        if not abs(value) <= checks.LARGEST:
            raise StatsError(
                gettext(
                    "{term} is {value} in row {row} (counting from 0), but the limit is "
                    "{limit:g}. Use larger units, or replace it with None if it is missing.",
                    term=term,
                    value=show(value),
                    row=row,
                    limit=checks.LARGEST,
                )
            ) from None

    def apply(self, node: Node, function: Callable[..., Any], *columns: list[float]) -> list[Any]:
        """A function at each row. It is an error if it is undefined at any."""
        results: list[Any] = []
        try:
            for result in map(function, *columns):
                results.append(result)
        except (ValueError, ArithmeticError):
            row = len(results)
            given = [
                gettext("{term} is {value:g}", term=part.text, value=column[row])
                for part, column in zip(node.parts, columns, strict=True)
                if part.kind != "number"
            ]
            raise StatsError(
                gettext(
                    "{term} has no finite value in row {row} (counting from 0), where {values}. "
                    "Change the formula, or leave out such rows.",
                    term=node.text,
                    row=self.frame.rows[row],
                    values=join_and(given),
                )
            ) from None
        return results

    def equality(self, node: Node) -> list[bool]:
        """The values of a == b or a != b, which may compare text with text."""
        sides = list(map(self.values, node.parts))
        if not all(isinstance(value, str) for side in sides for value in side):
            sides = list(map(self.numbers, node.parts))
        return list(map(OPERATORS[node.kind], *sides))

    def centred(self, node: Node) -> list[float]:
        """The values less their mean, and for scale(), over their sd (which divides by n - 1)."""
        values = self.numbers(arguments(node, "x")["x"])
        if node not in self.learnt:
            (mean, sd), n = mean_and_sd(values), len(values)
            if not sd:
                raise StatsError(
                    gettext(
                        "In {term}, every value is {mean:g}. Leave it out.",
                        term=node.text,
                        mean=mean,
                    )
                )
            self.learnt[node] = mean, sd * math.sqrt(n / (n - 1)) if node.calls("scale") else 1
        mean, unit = self.learnt[node]
        return [(x - mean) / unit for x in values]

    def column(self, node: Node) -> Column:
        """A numerical variable. Whole powers are exact: rounding them would spoil a polynomial."""
        values = self.numbers(node)
        if node.calls("I"):
            return self.column(arguments(node, "x")["x"])
        if node.kind == "*":
            return product(*map(self.column, node.parts))
        if node.kind == "^" and node.parts[1].kind == "number":
            base, exponent = node.parts
            if exponent.value in range(HIGHEST_POWER + 1) and base.kind != "^":
                return power(self.column(base), int(exponent.value))
        return exact(values)

    def columns(self, node: Node) -> dict[str, Column]:
        """The columns of a numerical variable, by name. Only poly() has more than one."""
        if not node.calls("poly"):
            return {node.text: self.column(node)}
        given = arguments(node, "x", "degree", optional="raw")
        name = gettext("The degree in {term}", term=node.text)
        degree = checks.whole(constant(given["degree"]), name, 1, HIGHEST_POWER)
        if "raw" in given and constant(given["raw"]):
            columns = [power(self.column(given["x"]), k + 1) for k in range(degree)]
        else:
            columns = list(map(exact, self.polynomials(node, self.numbers(given["x"]), degree)))
        return {f"{node.text}[{k}]": column for k, column in enumerate(columns, 1)}

    def polynomials(self, node: Node, xs: list[float], degree: int) -> list[list[float]]:
        """Polynomials of degree 1 and up that are orthonormal on the table of the fit.

        Each is x times the one before, less its overlap with all the earlier ones (Arnoldi).
        """
        if learning := node not in self.learnt:
            if (distinct := len(set(xs))) <= degree:
                raise StatsError(
                    ngettext(
                        "{term} needs more than {n} different value, but there are {distinct}. "
                        "Use a lower degree.",
                        "{term} needs more than {n} different values, but there are {distinct}. "
                        "Use a lower degree.",
                        degree,
                        term=node.text,
                        distinct=distinct,
                    )
                )
            self.learnt[node] = mean_and_sd(xs)[0], 1 / math.sqrt(len(xs)), []
        mean, level, steps = self.learnt[node]
        columns = [[level] * len(xs)]
        for k in range(degree):
            column = [(x - mean) * p for x, p in zip(xs, columns[-1], strict=True)]
            overlaps = [dot(column, earlier) for earlier in columns] if learning else steps[k][0]
            rows = zip(*columns, strict=True)
            column = [value - dot(overlaps, row) for value, row in zip(column, rows, strict=True)]
            if learning:
                steps.append((overlaps, math.hypot(*column)))
            columns.append(checks.numbers([value / steps[k][1] for value in column], node.text))
        return columns[1:]

    def levels(self, node: Node) -> list[Any] | None:
        """A category's levels, with the baseline first, or None if the variable is numerical."""
        if node.calls("poly"):
            return None
        source = category_source(node)
        values = self.values(source)
        present, order = set(values), self.frame.levels.get(source.text)
        if order is not None:
            levels = [level for level in order if level in present]
        elif set(map(type, values)) == {bool} or all(isinstance(x, str) for x in present):
            levels = sorted(present)
        elif source is not node:
            levels = sorted(present, key=lambda level: (isinstance(level, str), level))
        else:
            return None
        if source is not node and (
            given := arguments(node, "x", optional="baseline").get("baseline")
        ):
            if (baseline := constant(given)) not in levels:
                raise StatsError(
                    gettext(
                        "The baseline in {term} must be one of {levels}.",
                        term=node.text,
                        levels=show(levels),
                    )
                )
            levels.insert(0, levels.pop(levels.index(baseline)))
        return levels

    def indicators(self, node: Node, levels: list[Any]) -> dict[str, Column]:
        """For each level of a category, a column that is 1 at that level and otherwise 0."""
        values = self.values(category_source(node))
        columns = {level: [0] * len(values) for level in levels}
        for i, value in enumerate(values):
            if value not in columns:
                raise StatsError(
                    gettext(
                        "{term} is {value} in row {row} (counting from 0), a level that the fit "
                        "has not seen. Use one of {levels}, or fit to rows that include it.",
                        term=node.text,
                        value=show(value),
                        row=self.frame.rows[i],
                        levels=show(levels),
                    )
                )
            columns[value][i] = 1
        return {f"{node.text}[{label(level)}]": (columns[level], 1) for level in levels}


def arguments(call: Node, *required: str, optional: str = "") -> dict[str, Node]:
    """A call's arguments by name."""
    names = [*required, optional] if optional else required
    given = {
        part.value if part.kind == "option" else name: (
            part.parts[0] if part.kind == "option" else part
        )
        for name, part in zip(names, call.parts, strict=False)
    }
    if len(given) < len(call.parts) or not set(required) <= set(given) <= set(names):
        usage = ", ".join(required) + (f", {optional}=..." if optional else "")
        raise StatsError(
            gettext(
                "{term} has the wrong arguments. Write {value}({usage}).",
                term=call.text,
                value=call.value,
                usage=usage,
            )
        )
    return given


def constant(node: Node) -> Any:
    """The value of a number, a text or a named constant."""
    if node.kind in ("number", "text"):
        return node.value
    if node.kind == "negative" and node.parts[0].kind == "number":
        return -node.parts[0].value
    if node.kind == "name" and node.value in CONSTANTS:
        return CONSTANTS[node.value]
    raise StatsError(gettext("{term} must be a number, or text in quotes.", term=node.text))


def category_source(node: Node) -> Node:
    """The x of C(x), and any other variable as it is."""
    return arguments(node, "x", optional="baseline")["x"] if node.calls("C", "factor") else node


def label(level: Any) -> str:
    """A level as a coefficient's name shows it. A gap makes pandas store 3 as 3.0."""
    return str(int(level) if isinstance(level, float) and level.is_integer() else level)


def product(first: Column, second: Column) -> Column:
    """Two columns multiplied together, exactly."""
    (xs, x_denominator), (ys, y_denominator) = first, second
    return [x * y for x, y in zip(xs, ys, strict=True)], x_denominator * y_denominator


def power(column: Column, exponent: int) -> Column:
    """A column raised to a whole power, exactly."""
    return [value**exponent for value in column[0]], column[1] ** exponent
