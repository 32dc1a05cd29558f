"""Split a MyST directive into its name, argument, options and body."""

import ast
import re
from dataclasses import dataclass
from textwrap import dedent
from typing import Any

from markdown_it.token import Token

from likelab.course.markup.cells import mapping
from likelab.course.markup.syntax import attributes, classes
from likelab.course.model import Place
from likelab.course.syntax.elements import Tokens, markdown

_OPENING = re.compile(r"\{\s*\.?([\w:-]+)([^{}]*)\}(.*)")
_YAML = re.compile(r"(?ms)\A---+ *\n(.*?)^---+ *$\n?")
_OPTIONS = re.compile(r"\A\n*(?: *:[\w-]+:(?!`).*(?:\n|\Z)(?: +[^\s:].*\n(?= *:\w|\n))*)+")
_OPTION = re.compile(r"(?ms)^ *:([\w-]+):(.*?)(?=^ *:[\w-]+:|\Z)")


@dataclass(frozen=True)
class Directive:
    name: str
    argument: str
    options: dict[str, Any]
    body: str
    place: Place
    body_place: Place

    @property
    def label(self) -> str | None:
        given = (self.options.get(key) for key in ("label", "name", "id"))
        return next((str(label) for label in given if label), None)

    @property
    def title(self) -> Tokens:
        return [markdown(self.argument, self.place)] if self.argument else []

    @property
    def folds(self) -> bool:
        return bool({"dropdown", "toggle"} & {*classes(self.options)}) or "open" in self.options

    @property
    def is_numbered(self) -> bool:
        return not self.flag("nonumber") and self.flag("enumerated", default=True)

    def flag(self, name: str, *, default: bool = False) -> bool:
        """Return an option that is true by being there, unless it says "false"."""
        if name not in self.options:
            return default
        return str(self.options[name]).lower() not in ("false", "no")

    def option_line(self, name: str) -> Tokens:
        value = self.options.get(name)
        return [markdown(str(value), self.place)] if value else []

    def whole_number(self, name: str, default: int) -> int:
        value = str(self.options.get(name, ""))
        return int(value) if value.isdecimal() else default

    def holds_for(self, tags: set[str]) -> bool:
        """Return whether the argument, such as "html and not teacher", is true of *tags*."""

        def value(node: ast.expr) -> bool:
            if isinstance(node, ast.BoolOp):
                return (all if isinstance(node.op, ast.And) else any)(map(value, node.values))
            if isinstance(node, ast.UnaryOp):
                return not value(node.operand)
            return isinstance(node, ast.Name) and node.id in tags

        try:
            return value(ast.parse(self.argument, mode="eval").body)
        except SyntaxError:
            return False

    def selected(self, source: str) -> str:
        """Return the part of an included file that the options choose: none, if it is not there."""
        lines = source.split("\n")
        if name := self.options.get("pyobject"):
            found = re.search(rf"(?ms)^(def|class) {re.escape(name)}\b.*?(?=^[^\s)]|\Z)", source)
            lines = found[0].split("\n") if found else []
        lines = lines[
            self.whole_number("start-line", 0) : self.whole_number("end-line", len(lines))
        ]
        for option, offset in (
            ("start-at", 0),
            ("start-after", 1),
            ("end-at", 1),
            ("end-before", 0),
        ):
            if mark := str(self.options.get(option, "")).strip("\"'"):
                if (
                    at := next((at for at, line in enumerate(lines) if mark in line), None)
                ) is None:
                    return ""
                lines = lines[at + offset :] if "start" in option else lines[: at + offset]
        if spans := re.findall(r"(?=[\d-])(\d*)(-?)(\d*)", str(self.options.get("lines", ""))):
            lines = [
                line
                for first, dash, last in spans
                for line in lines[int(first or 1) - 1 : int(last or len(lines) if dash else first)]
            ]
        return "\n".join(lines)


def directive_in(fence: Token) -> Directive | None:
    info, place = fence.info.strip(), fence.meta["place"]
    if found := _OPENING.fullmatch(info):
        name, options, argument = found[1].lower(), dict(attributes(found[2])), found[3].strip()
    elif fence.type == "colon_fence":  # MyST-Parser makes this a div of that class.
        name, options, argument = "div", {"class": info}, ""
    else:
        return None
    if "class" in fence.attrs:
        options["class"] = f"{options.get('class', '')} {fence.attrs['class']}"
    if block := _YAML.match(fence.content):
        options |= mapping(dedent(block[1])) or dict(re.findall(r"([\w-]+): *(.*)", block[1]))
    elif block := _OPTIONS.match(fence.content):
        options |= {key: " ".join(value.split()) for key, value in _OPTION.findall(block[0])}
    head = block[0] if block else ""
    body_place = place.down(1 + head.count("\n"))
    return Directive(name, argument, options, fence.content[len(head) :], place, body_place)
