"""What a formula means: its response, terms and offsets, in Wilkinson and Rogers' notation.

A term is a product of variables. `a + b` is two terms, `a:b` is one, and `a * b` is all three.
"""

from collections.abc import Collection, Iterable

from pycore.language import gettext

from ..support.checks import StatsError, show
from ..support.design import MOST_COEFFICIENTS
from ..support.frame import no_such_column
from .expression import Node, Parser
from .variables import CONSTANTS

Term = tuple[Node, ...]  # The intercept is the term with no variables.


class Formula:
    """A formula for a table that has these columns. A dot leaves out those in `reserved`."""

    def __init__(self, text: str, columns: Collection[str], reserved: Iterable[str] = ()) -> None:
        if not isinstance(text, str):
            raise StatsError(
                gettext(
                    'The formula is {text}, but must be text, such as "y ~ x".', text=show(text)
                )
            )
        self.text, self.columns = " ".join(text.split()), columns
        try:
            self.response, right = Parser(text).formula()
        except StatsError as error:
            raise StatsError(f"{error}{self.backtick_advice()}") from None
        self.check_names(self.response.columns() + right.columns())
        summands = signed_summands(right)
        self.offsets = [node for sign, node in summands if sign > 0 and node.calls("offset")]
        self.reserved = {*reserved, *self.response.columns()}
        self.reserved.update(name for offset in self.offsets for name in offset.columns())
        self.outer: list[Term] = []  # The left side of each a / b, which must hold a category.
        others = [(sign, node) for sign, node in summands if sign < 0 or node not in self.offsets]
        self.terms = sorted(self.add_up(others, [()]), key=len)
        self.variables = list(dict.fromkeys(node for term in self.terms for node in term))
        if not self.terms:
            raise StatsError(
                gettext(
                    "{text!r} leaves nothing to fit. Add a column, or the intercept, 1.", text=text
                )
            )
        if self.response in self.variables:
            raise StatsError(
                gettext(
                    "{term} is on both sides of ~. Take it off the right.", term=self.response.text
                )
            )

    @property
    def inputs(self) -> list[str]:
        """The columns that a prediction needs."""
        return self.used_by([*self.variables, *self.offsets])

    def used_by(self, nodes: Iterable[Node]) -> list[str]:
        """The table's columns that these parts of the formula use."""
        names = dict.fromkeys(name for node in nodes for name in node.columns())
        return [name for name in names if name in self.columns]

    def add_up(self, summands: list[tuple[int, Node]], terms: list[Term]) -> list[Term]:
        """The terms, after others have been added to them and taken from them."""
        for sign, node in summands:
            if node.kind == "number" and node.value in (0, 1):
                has_intercept = (sign > 0) == (node.value == 1)
                terms = [()] * has_intercept + [term for term in terms if term]
            elif sign > 0:
                terms = distinct(terms + self.expand(node))
            else:
                removed = list(map(set, self.expand(node)))
                if not any(set(term) in removed for term in terms):
                    raise StatsError(
                        gettext(
                            "The formula takes away {term}, which is not among the terms before "
                            "it. To subtract numbers, write I(a - {term}).",
                            term=node.text,
                        )
                    )
                terms = [term for term in terms if set(term) not in removed]
        return terms

    def expand(self, node: Node) -> list[Term]:
        """The terms that a part of the right side stands for."""
        if node.kind == ".":
            names = [name for name in self.columns if name not in self.reserved]
            return distinct((Node("name", name, (), name),) for name in names)
        if node.calls("offset"):
            raise StatsError(
                gettext("{term} must be added on its own, as in y ~ x + {term}.", term=node.text)
            )
        if node.kind in ("name", "call"):
            return [(node,)]
        if node.kind in ("+", "-"):
            summands = signed_summands(node)
            if not any(part.kind == "number" for _, part in summands):
                return self.add_up(summands, [])
        elif node.kind == "^":
            base, power = self.expand(node.parts[0]), node.parts[1].value
            if len(base) > 1 and node.parts[1].kind == "number" and power in range(1, 10):
                terms = base
                for _ in range(int(power) - 1):
                    terms = distinct(terms + products(terms, base))
                return terms
        elif node.kind in ("*", ":", "/") and all(part.kind != "number" for part in node.parts):
            left, right = map(self.expand, node.parts)
            if node.kind == "/":
                self.outer.append(tuple(dict.fromkeys(v for term in left for v in term)))
                return distinct(left + products(self.outer[-1:], right))
            if left != right or len(left) > 1:
                main_effects = left + right if node.kind == "*" else []
                return distinct(main_effects + products(left, right))
        problem = gettext("{term} is not a term of a model.", term=node.text)
        advice = gettext("For arithmetic, write I({term}).", term=node.text)
        if node.kind in ("number", "text"):
            name = node.value if node.kind == "text" else node.text
            advice = gettext("For a column of that name, write `{name}`.", name=name)
        raise StatsError(f"{problem} {advice}")

    def check_names(self, names: list[str]) -> None:
        """Check that the table has every column that the formula names."""
        for name in names:
            if name not in self.columns and name not in CONSTANTS:
                raise StatsError(no_such_column(name, self.columns) + self.backtick_advice())

    def backtick_advice(self) -> str:
        """Advice for a formula that holds a name such as body mass without backticks."""
        for name in sorted(self.columns, key=len, reverse=True):
            is_odd = name and not name.replace(".", "_").isidentifier()
            if is_odd and name in self.text and f"`{name}`" not in self.text:
                return " " + gettext("Put the name `{name}` between backticks.", name=name)
        return ""


def signed_summands(node: Node) -> list[tuple[int, Node]]:
    """The parts of a + b - c, each with its sign."""
    summands = []
    while node.kind in ("+", "-"):
        summands.append((1 if node.kind == "+" else -1, node.parts[1]))
        node = node.parts[0]
    summands.append((-1, node.parts[0]) if node.kind == "negative" else (1, node))
    return summands[::-1]


def products(left: list[Term], right: list[Term]) -> list[Term]:
    """The interaction of each term on the left with each on the right."""
    return [tuple(dict.fromkeys(a + b)) for a in left for b in right]


def distinct(terms: Iterable[Term]) -> list[Term]:
    """The terms without repeats. b:a repeats a:b."""
    first: dict[frozenset[Node], Term] = {}
    for term in terms:
        first.setdefault(frozenset(term), term)
    if len(first) > MOST_COEFFICIENTS:
        raise StatsError(
            gettext("The formula has more than {limit} terms. Use fewer.", limit=MOST_COEFFICIENTS)
        )
    return list(first.values())
