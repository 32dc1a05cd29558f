"""Compare a built page with the desktop's results for its chapter."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from html.parser import HTMLParser
from typing import Any
from xml.etree.ElementTree import Element, SubElement

from likelab.course.model import Lesson

VOID = {"area", "br", "col", "hr", "img", "input", "link", "meta", "source", "wbr"}
PICTURES = {"image/png", "image/jpeg", "image/svg+xml"}
PLOTLY = "application/vnd.plotly.v1+json"
RAW_MARKUP = re.compile(
    r":::|```|\{[\w:-]+\}`|\$\$|\$[^$\s]*[\\^_][^$]*\$|\\(?:begin|frac|label|eqref|newcommand)\b"
    r"|\[@\w|@(?:fig|tbl|eq|sec)-|\{\{<|^\([\w:-]+\)=|\]\(\S+\)|\{[#.][\w-]+|^#\||^\+\+\+|^:\w+: ",
    re.MULTILINE,
)
NOT_COMPARED = re.compile(
    r"(?<= at )0x[0-9a-f]+"
    r"|^(?:CPU times:|Wall time:|.* per loop \().*"
    r"|^[\[(]?<(?:matplotlib|mpl_toolkits|seaborn|Axes|Figure|BarC|ErrorbarC|StemC)[\s\S]*>[\])]?$"
    r"|^Text\(.*\)$",
    re.MULTILINE,
)
"""Memory addresses, timings, and what matplotlib's functions return."""
NUMBER = r"-?\d+\.?\d*(?:e[-+]?\d+)?"


@dataclass(frozen=True)
class Shown:
    """What a cell shows. Typeset text has no words that could be compared."""

    words: list[str]
    figures: int


@dataclass(frozen=True)
class Difference:
    cause: str
    detail: str
    cell: int | None = None
    """Its position among the desktop's code cells, if another run might not differ there."""


class _Tree(HTMLParser):
    def __init__(self, html: str) -> None:
        super().__init__()
        self.open = [Element("")]
        self.feed(html)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        element = SubElement(self.open[-1], tag, {name: value or "" for name, value in attrs})
        self.open += [] if tag in VOID else [element]

    def handle_endtag(self, tag: str) -> None:
        while any(element.tag == tag for element in self.open) and self.open.pop().tag != tag:
            pass

    def handle_data(self, data: str) -> None:
        SubElement(self.open[-1], "text").text = data


def _text(element: Element, *skipped: str) -> str:
    """Return an element's text, less that of the tags and classes in *skipped*."""
    if {element.tag, *element.get("class", "").split()} & {"style", "script", *skipped}:
        return ""
    inside = (element.text or "") + "".join(_text(child, *skipped) for child in element)
    return inside if element.tag in ("text", "span", "a", "em", "b") else f"\n{inside}\n"


def _words(text: str) -> list[str]:
    text = NOT_COMPARED.sub("", re.sub(r"\x1b\[[\d;]*m", "", text))
    return re.findall(rf"{NUMBER}|[^\W\d]+", text)


def on_desktop(cell: dict[str, Any]) -> Shown:
    """Return what a cell should show. Warnings and tracebacks are left out on both sides."""
    words: list[str] = []
    stdout, figures = "", 0
    for output in [] if {"remove-cell", "remove-output"} & {*cell["tags"]} else cell["outputs"]:
        data = output.get("data", {})
        if output.get("name") == "stdout":
            stdout += output["text"]
            continue
        words, stdout = words + _words(stdout), ""
        if PLOTLY in data:
            figures += 1
        elif "text/html" in data:
            words += _words(_text(_Tree(data["text/html"]).open[0], "iframe"))
        elif "text/latex" in data or "text/markdown" in data:
            continue
        elif PICTURES & data.keys():
            figures += 1
        else:
            words += _words(data.get("text/plain", ""))
    return Shown(words + _words(stdout), figures)


def _on_page(box: Element | None) -> Shown:
    if box is None:
        return Shown([], 0)
    outputs = [element for element in box.iter() if "data-output" in element.attrib]
    text = "".join(_text(part, "stream-err", "error", "katex", "embed") for part in outputs)
    pictures = [picture for output in outputs for picture in output.iter("img")]
    return Shown(_words(text), len([*box.iter("figure"), *pictures]))


def agree(ours: list[str], theirs: list[str]) -> bool:
    """Return whether the words are the same, and the numbers the same but for rounding."""

    def are_close(one: str, other: str) -> bool:
        are_numbers = re.fullmatch(NUMBER, one) and re.fullmatch(NUMBER, other)
        return bool(are_numbers) and math.isclose(
            float(one), float(other), rel_tol=1e-6, abs_tol=1e-9
        )

    return len(ours) == len(theirs) and all(
        one == other or are_close(one, other) for one, other in zip(ours, theirs, strict=True)
    )


def differences(lesson: Lesson, html: str, cells: list[dict[str, Any]]) -> Iterator[Difference]:
    page = _Tree(html).open[0]
    prose = _text(page, "pre", "code", "katex", "cell")
    if found := RAW_MARKUP.search(prose):
        yield Difference("raw markup", " ".join(prose[found.start() :][:60].split()))
    boxes = {element.get("id"): element for element in page.iter()}
    examples = list(lesson.examples)
    for at, cell in enumerate(cells):
        code = re.sub(r"(?m)^# ?\|.*", "", cell["code"]).split()
        example = next((example for example in examples if example.code.split() == code), None)
        if example:
            examples.remove(example)
        ours = _on_page(boxes.get(f"example-{example.id}") if example else None)
        theirs = on_desktop(cell)
        if ours.figures != theirs.figures:
            detail = f"code cell {at + 1}: {ours.figures} for {theirs.figures}"
            yield Difference("number of figures", detail)
        if not agree(ours.words, theirs.words):
            detail = f"code cell {at + 1}: {_first_difference(ours.words, theirs.words)}"
            yield Difference("text", detail, at if ours.words and theirs.words else None)


def _first_difference(ours: list[str], theirs: list[str]) -> str:
    pairs = enumerate(zip(ours, theirs, strict=False))
    at = next((at for at, (a, b) in pairs if not agree([a], [b])), min(len(ours), len(theirs)))
    return " for ".join(repr(" ".join(words[at : at + 6])) for words in (ours, theirs))
