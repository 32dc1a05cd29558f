"""From a formula and a table to the model matrix X, which has a column for each coefficient."""

from collections import Counter
from collections.abc import Iterable
from functools import reduce
from itertools import combinations, product
from math import prod
from typing import Any

from pycore.language import gettext, grouped, ngettext

from ..numerics import least_squares
from ..numerics.least_squares import Collinear, Column, Solution, exact
from ..numerics.linalg import Vector
from ..support import checks
from ..support.checks import StatsError, show
from ..support.design import MOST_COEFFICIENTS, Design
from ..support.frame import Frame, as_columns, column_of, columns_of, values_of
from . import variables
from .expression import Node
from .formula import Formula, Term
from .variables import Variables

# A product of variables. True marks a category that has a column for its baseline too.
Block = dict[Node, bool]
WEIGHTS, CLUSTER = "`weights`", "`cluster`"  # No formula can name a column with these names.


class ModelMatrix:
    """The rows that a fit uses, the columns that the formula makes, and their weights."""

    def __init__(self, text: str, table: Any, weights: Any = None, cluster: Any = None) -> None:
        given = columns_of(table)
        extras = {WEIGHTS: weights, CLUSTER: cluster}
        named = [extra for extra in extras.values() if isinstance(extra, str)]
        self.formula = formula = Formula(text, list(given), named)
        if not formula.used_by([formula.response]):
            raise StatsError(
                gettext(
                    "{term}, left of ~, must use a column of the table.", term=formula.response.text
                )
            )
        used = {name: given[name] for name in formula.used_by([formula.response]) + formula.inputs}
        used |= {key: column_of(given, extra) for key, extra in extras.items() if extra is not None}
        name, first = next(iter(used.items()))
        self.frame = Frame(used, len(values_of(first, name)))
        self.weights_name = weights if isinstance(weights, str) else None
        self.variables = Variables(self.frame, {})
        if weights is not None:
            self.frame.keep([i for i, w in enumerate(read_weights(self.variables)) if w])
        if formula.response.calls("cbind"):  # A row with no trials has a weight of 0.
            counts = variables.arguments(formula.response, "successes", "failures").values()
            pairs = zip(*map(self.variables.numbers, counts), strict=True)
            self.frame.keep([i for i, pair in enumerate(pairs) if any(pair)])
        self.check_rows_remain()
        self.weights = None if weights is None else read_weights(self.variables)
        self.clusters = self.frame.columns.get(CLUSTER)
        self.levels = {
            node: levels for node in formula.variables if (levels := self.variables.levels(node))
        }
        self.blocks = choose_blocks(formula.terms, self.levels)
        self.check_categories()
        self.names, self.columns = self.build(self.variables)
        self.offset = self.offset_of(self.variables)
        self.n, self.has_intercept = len(self.frame.rows), () in formula.terms
        self.check_coefficients()

    def build(self, source: Variables) -> tuple[tuple[str, ...], list[Column]]:
        """The names of the coefficients, and their columns for some rows."""
        made = {
            node: source.indicators(node, self.levels[node])
            if node in self.levels
            else source.columns(node)
            for node in self.formula.variables
        }
        names, columns = [], []
        for block in self.blocks:
            choices = [
                list(made[node].items())[node in self.levels and not full :]
                for node, full in block.items()
            ]
            # As in R, the first variable's levels change fastest.
            for factors in product(*reversed(choices)):
                names.append(":".join(name for name, _ in reversed(factors)) or "intercept")
                parts = [column for _, column in factors] or [([1] * len(source.frame.rows), 1)]
                columns.append(reduce(variables.product, parts))
        return tuple(names), columns

    def offset_of(self, source: Variables) -> list[float]:
        """The sum of the offsets in each row."""
        offsets = list(map(source.numbers, self.formula.offsets))
        return list(map(sum, zip(*offsets, strict=True))) or [0.0] * len(source.frame.rows)

    def numerical_response(self) -> list[float]:
        """The response, which has to be a number in each row."""
        response = self.formula.response
        if response.calls("cbind") or (
            set(map(type, self.variables.values(response))) != {bool}
            and self.variables.levels(response)
        ):
            raise StatsError(
                gettext(
                    "The response, {term}, is not a column of numbers. Convert it if it should "
                    'be. For two levels, or counts of successes, use glm with family="binomial".',
                    term=response.text,
                )
            )
        return self.variables.numbers(response)

    def read_new(self, table: Any, weights: Any = None) -> tuple[Variables, bool]:
        """The variables of a new table, and whether it is a single case."""
        inputs = self.formula.inputs
        if (given := as_columns(table, inputs)) is None:
            given = by_position(table, inputs)
        if absent := [name for name in inputs if name not in given]:
            raise StatsError(
                gettext(
                    "The new table has no {absent}. Give each of {inputs}.",
                    absent=show(absent),
                    inputs=show(inputs),
                )
            )
        used = {name: given[name] for name in inputs} or dict(list(given.items())[:1])
        if weights is not None:
            used[WEIGHTS] = column_of(given, weights)
        used = {k: values_of(v, k) if hasattr(v, "__next__") else v for k, v in used.items()}
        lengths = [len(values_of(v, name)) for name, v in used.items() if checks.is_many(v)]
        n = lengths[0] if lengths else 1
        filled = {name: v if checks.is_many(v) else [v] * n for name, v in used.items()}
        frame = Frame({name: filled[name] for name in filled if name in (*inputs, WEIGHTS)}, n)
        return Variables(frame, self.variables.learnt), not lengths

    def solve(self, y: Column, weights: Vector | None) -> Solution:
        """The weighted least-squares solution for y. It is an error if there is no single one."""
        scales = None if weights is None else exact(weights)
        try:
            penalties = [0.0] * len(self.names)
            return least_squares.solve(self.columns, y, penalties, self.names, True, scales)
        except Collinear as error:
            raise StatsError(self.explain(error)) from None

    def explain(self, error: Collinear) -> str:
        """Why a column adds nothing to the model, and what to change in the formula."""
        name, advice = error.column, gettext("Leave it out.")
        if not error.others:
            problem = gettext("{name} is 0 in every row, so its effect is unknown.", name=name)
            if self.frame.dropped:
                problem = gettext(
                    "{name} is 0 in every row that is left, so its effect is unknown.", name=name
                )
            if ":" in name and self.levels:
                advice = gettext(
                    "That combination does not occur: leave out the interaction, or merge levels."
                )
        elif error.others == ["intercept"]:
            problem = gettext("{name} is the same in every row, so it adds nothing.", name=name)
            if self.frame.dropped:
                problem = gettext(
                    "{name} is the same in every row that is left, so it adds nothing.", name=name
                )
        else:
            others = ", ".join(error.others[:8]) + ", ..." * (len(error.others) > 8)
            problem = gettext(
                "{name} is a combination of {others}: the columns are collinear, so their effects "
                "cannot be told apart.",
                name=name,
                others=others,
            )
            advice = gettext("Leave one of these out of the formula.")
            if "^" in name or "poly(" in name:
                advice += " " + gettext("For high powers, use poly(x, degree).")
        return f"{problem} {advice}"

    def describe_left_out(self) -> str:
        """The summary's note of the rows that were not used."""
        frame, notes = self.frame, []
        if frame.dropped:
            gaps = ", ".join(
                f"{name.strip('`')} {grouped(count)}" for name, count in frame.missing.items()
            )
            dropped = ngettext(
                "{n:,} row dropped for missing values",
                "{n:,} rows dropped for missing values",
                frame.dropped,
            )
            notes.append(f"{dropped} ({gaps})")
        if weightless := frame.length - frame.dropped - len(frame.rows):
            notes.append(
                ngettext(
                    "{n:,} row left out for a weight of 0",
                    "{n:,} rows left out for a weight of 0",
                    weightless,
                )
            )
        return "; ".join(notes)

    def check_rows_remain(self) -> None:
        """Check that there is something to fit."""
        if not self.frame.rows:
            reason = self.describe_left_out() or gettext("the table is empty")
            raise StatsError(
                gettext(
                    "There are no rows to fit: {reason}. Give rows that are complete.",
                    reason=reason,
                )
            )

    def check_categories(self) -> None:
        """Check that each category has a useful number of levels."""
        for node, levels in self.levels.items():
            if len(levels) == 1:
                raise StatsError(
                    gettext(
                        "{term} is {value} in every row that is used, so its effect is unknown. "
                        "Leave it out.",
                        term=node.text,
                        value=show(levels[0]),
                    )
                )
        for outer in self.formula.outer:
            if not any(node in self.levels for node in outer):
                raise StatsError(
                    gettext(
                        "In a formula, {term} / x means x within each level of a category. To "
                        "divide, write I({term} / x).",
                        term=outer[0].text,
                    )
                )
        sizes = (
            prod(
                len(self.levels[node]) - (not full)
                for node, full in b.items()
                if node in self.levels
            )
            for b in self.blocks
        )
        if (count := sum(sizes)) > MOST_COEFFICIENTS:
            problem = ngettext(
                "The formula makes {n:,} coefficient, but the limit is {limit}.",
                "The formula makes {n:,} coefficients, but the limit is {limit}.",
                count,
                limit=MOST_COEFFICIENTS,
            )
            raise StatsError(f"{problem} {self.advise_fewer()}")

    def check_coefficients(self) -> None:
        """Check that there are enough rows for the coefficients, and that their names differ."""
        checks.whole(len(self.names), gettext("The number of coefficients"), 1, MOST_COEFFICIENTS)
        if self.n < len(self.names):
            problem = ngettext(
                "{n:,} row cannot settle {count} coefficients.",
                "{n:,} rows cannot settle {count} coefficients.",
                self.n,
                count=len(self.names),
            )
            if note := self.describe_left_out():
                problem = ngettext(
                    "{n:,} row ({note}) cannot settle {count} coefficients.",
                    "{n:,} rows ({note}) cannot settle {count} coefficients.",
                    self.n,
                    note=note,
                    count=len(self.names),
                )
            raise StatsError(f"{problem} {self.advise_fewer()}")
        if repeated := [name for name, count in Counter(self.names).items() if count > 1]:
            raise StatsError(
                gettext(
                    "Two coefficients would be called {value!r}. Rename the column or the level.",
                    value=repeated[0],
                )
            )

    def advise_fewer(self) -> str:
        """How to have fewer coefficients."""
        if not self.levels:
            return gettext("Use fewer terms.")
        node, levels = max(self.levels.items(), key=lambda item: len(item[1]))
        return ngettext(
            "{term} is a category of {n:,} level, {levels}. Merge levels, use fewer terms, or "
            "convert the column if it is meant to hold numbers.",
            "{term} is a category of {n:,} levels, {levels}. Merge levels, use fewer terms, or "
            "convert the column if it is meant to hold numbers.",
            len(levels),
            term=node.text,
            levels=show(levels),
        )


def choose_blocks(terms: list[Term], categories: Iterable[Node]) -> list[Block]:
    """The products that span every term once, so that no column repeats what others make.

    A term with categories a and b is the sum of four pieces: a constant, a, b and a:b, each
    without baselines. Pieces that earlier terms have supplied are left out. Where a piece and
    that piece times b both remain, they are joined by giving b its baseline.
    """
    supplied, blocks = set(), []
    for term in terms:
        factors = [node for node in term if node in categories]
        numerical = dict.fromkeys((node for node in term if node not in factors), False)
        pieces: list[Block] = []
        for size in range(len(factors) + 1):
            for subset in combinations(factors, size):
                piece = numerical | dict.fromkeys(subset, False)
                if frozenset(piece) not in supplied:
                    supplied.add(frozenset(piece))
                    pieces.append(piece)
        for node in factors:
            for piece in [piece for piece in pieces if node not in piece]:
                if (larger := piece | {node: False}) in pieces:
                    pieces[pieces.index(larger)][node] = True
                    pieces.remove(piece)
        blocks += [{node: piece[node] for node in term if node in piece} for piece in pieces]
    return blocks


def read_weights(source: Variables) -> list[float]:
    """The weights of a frame's rows."""
    weights = source.numbers(Node("name", WEIGHTS, (), gettext("The weight")))
    if (least := min(weights, default=0)) < 0:
        row = source.frame.rows[weights.index(least)]
        raise StatsError(
            gettext(
                "The weight is {value:g} in row {row} (counting from 0), but must be 0 or more.",
                value=least,
                row=row,
            )
        )
    return weights


def by_position(x: Any, inputs: list[str]) -> dict[str, Any]:
    """Columns from values that have no names: those of the one input, or rows of numbers."""
    if len(inputs) == 1 and not any(map(checks.is_many, x if checks.is_many(x) else [])):
        return {inputs[0]: x}
    try:
        cases, single = Design(tuple(inputs), False).cases(x)
    except StatsError:
        raise StatsError(
            gettext(
                "The new table is {x}. Give a dict with {inputs}.", x=show(x), inputs=show(inputs)
            )
        ) from None
    return dict(zip(inputs, cases[0] if single else zip(*cases, strict=True), strict=False))
