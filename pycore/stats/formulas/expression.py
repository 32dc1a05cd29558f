"""The text of a formula, parsed into a tree. Nothing in it is ever run as Python."""

import re
from dataclasses import dataclass, field
from typing import Any, NoReturn

from pycore.language import gettext

from ..support.checks import StatsError

TOKEN = re.compile(
    r"""(?P<number>(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)
    | (?P<name>[^\W\d][\w.]*|`[^`]+`)
    | (?P<text>"[^"]*"|'[^']*')
    | (?P<symbol>\*\*|[<>=!]=|\S)""",
    re.VERBOSE,
)
COMPARISONS = "<", "<=", ">", ">=", "==", "!="
# An operator with a higher precedence is applied first.
PRECEDENCE = {**dict.fromkeys(COMPARISONS, 1), "+": 2, "-": 2, "*": 3, "/": 3, ":": 4, "^": 6}
SIGN_PRECEDENCE = 5
MOST_TOKENS = 1000
MOST_NESTING = 40


@dataclass(frozen=True)
class Node:
    """A part of a formula. Two parts are equal if they differ only in spaces and brackets."""

    kind: str  # "number", "text", "name", "call", "option", "negative", "." or an operator
    value: Any
    parts: tuple["Node", ...]
    text: str = field(compare=False)

    def walk(self) -> list["Node"]:
        """This node and all that it contains."""
        nodes = [self]
        for node in nodes:
            nodes.extend(node.parts)
        return nodes

    def columns(self) -> list[str]:
        """The names of the columns that it uses."""
        return [node.value for node in self.walk() if node.kind == "name"]

    def calls(self, *functions: str) -> bool:
        """Whether it is a call of one of these functions."""
        return self.kind == "call" and self.value in functions


class Parser:
    """Reads `response ~ predictors` from left to right, by precedence climbing."""

    def __init__(self, source: str) -> None:
        self.source, self.tokens, self.position = source, list(TOKEN.finditer(source)), 0
        self.nesting = 0
        if len(self.tokens) > MOST_TOKENS:
            raise StatsError(gettext("The formula is too long. Write . for all the other columns."))

    def formula(self) -> tuple[Node, Node]:
        """The two sides."""
        response = self.expression()
        self.expect("~")
        predictors = self.expression()
        if self.peek():
            self.fail(gettext("an operator, such as +"))
        return response, predictors

    def expression(self, above: int = 0) -> Node:
        """Operands, joined by operators whose precedence is more than `above`."""
        self.nesting += 1
        if self.nesting > MOST_NESTING:
            raise StatsError(
                gettext("The formula has too many levels of brackets. Make a column first.")
            )
        start, left = self.position, self.operand()
        while PRECEDENCE.get(operator := self.peek(), 0) > above:
            self.position += 1
            right = self.expression(PRECEDENCE[operator] - (operator == "^"))  # a^b^c is a^(b^c).
            left = self.node(start, operator, None, left, right)
        self.nesting -= 1
        return left

    def operand(self) -> Node:
        """A number, a text, a name, a call, or an expression in brackets or after a sign."""
        start, token = self.position, self.peek()
        kind = self.tokens[start].lastgroup if token else "symbol"
        if kind == "symbol" and token not in ("(", "-", "+", "."):
            self.fail(gettext("a column's name"))
        self.position += 1
        if kind == "number":
            return self.node(start, "number", float(token))
        if kind == "text":
            return self.node(start, "text", token[1:-1])
        if kind == "name" and token[0] != "`" and self.peek() == "(":
            function = token.removeprefix("np.").removeprefix("math.")
            return self.node(start, "call", function, *self.arguments())
        if kind == "name":
            return self.node(start, "name", token.strip("`"))
        if token == ".":
            return self.node(start, ".", None)
        inner = self.expression(0 if token == "(" else SIGN_PRECEDENCE)
        if token == "(":
            self.expect(")")
        return self.node(start, "negative", None, inner) if token == "-" else inner

    def arguments(self) -> list[Node]:
        """What a function is given, from its opening bracket to its closing one."""
        arguments: list[Node] = []
        while not arguments or self.peek() == ",":
            start = self.position = self.position + 1
            if self.peek(1) == "=":
                name, self.position = self.peek(), start + 2
                arguments.append(self.node(start, "option", name, self.expression()))
            else:
                arguments.append(self.expression())
        self.expect(")")
        return arguments

    def node(self, start: int, kind: str, value: Any, *parts: Node) -> Node:
        """A node for the tokens from `start` to here."""
        text = self.source[self.tokens[start].start() : self.tokens[self.position - 1].end()]
        return Node(kind, value, parts, value if kind == "name" else text)

    def peek(self, ahead: int = 0) -> str:
        """The next token, or "" at the end."""
        index = self.position + ahead
        token = self.tokens[index][0] if index < len(self.tokens) else ""
        return "^" if token == "**" else token

    def expect(self, token: str) -> None:
        """Pass over a token that has to come next."""
        if self.peek() != token:
            self.fail(token)
        self.position += 1

    def fail(self, wanted: str) -> NoReturn:
        """Say what was found in place of what was wanted."""
        if token := self.peek():
            place = self.tokens[self.position].start() + 1
            problem = gettext(
                "The formula {formula!r} has {token!r} at character {place}, where it needs "
                "{wanted}.",
                formula=self.source,
                token=token,
                place=place,
                wanted=wanted,
            )
        else:
            problem = gettext(
                "The formula {formula!r} ends, where it needs {wanted}.",
                formula=self.source,
                wanted=wanted,
            )
        advice = gettext('A formula looks like "y ~ x + log(z)".')
        if token == "|":
            advice = gettext(
                "Random effects are not supported. See hierarchical.fit, or give cluster=."
            )
        raise StatsError(f"{problem} {advice}")
