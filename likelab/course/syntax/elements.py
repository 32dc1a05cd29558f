"""Make the tokens for what books have beyond Markdown. Every format's reader uses these."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from markdown_it.token import Token

from likelab.course.model import Lesson, Place
from likelab.course.syntax.kinds import kind_name, numbered_name
from pycore.language import gettext

Tokens = list[Token]

SLOT = "\0"
"""The value for a field of a message that `sentence` is to fill."""

TONES = {
    **dict.fromkeys(("tip", "hint", "success"), "tip"),
    **dict.fromkeys(("warning", "caution", "attention"), "warning"),
    **dict.fromkeys(("danger", "error"), "danger"),
    **dict.fromkeys(("note", "important", "seealso", "info", "todo"), "note"),
}
"""The colour of each kind of call-out."""


@dataclass(eq=False)
class Target:
    """What a label stands for. Its number is given once the whole book has been read."""

    kind: str = ""
    """Figure, Theorem, Section and so on."""
    title: Token | None = None
    parent: "Target | None" = None
    """The figure that it is a part of."""
    number: str = ""

    @property
    def name(self) -> str:
        """Return what its own caption calls it: Figure 2.1, or (a) for a part of one."""
        if self.parent:
            return self.number.rpartition("\xa0")[2]
        return numbered_name(self.kind, self.number)


def element(tag: str, names: str, inside: Iterable[Token], **attrs: Any) -> Tokens:
    attrs = ({"class": names} if names else {}) | attrs
    return [Token("element_open", tag, 1, attrs=attrs), *inside, Token("element_close", tag, -1)]


def text(words: str) -> Token:
    return Token("text", "", 0, content=words)


def sentence(message: str, inside: Tokens) -> Tokens:
    """Return a translated message, with tokens such as a link in the place of SLOT."""
    before, _, after = message.partition(SLOT)
    return [*([text(before)] if before else []), *inside, *([text(after)] if after else [])]


def line(*children: Token) -> Token:
    return Token("inline", "", 0, children=list(children))


def markdown(source: str, place: Place) -> Token:
    """Return a line of Markdown, which the reader parses with the rest."""
    return Token("inline", "", 0, content=source.strip(), meta={"place": place})


def paragraph(*inside: Token) -> Tokens:
    return [Token("paragraph_open", "p", 1), *inside, Token("paragraph_close", "p", -1)]


def listing(code: str, language: str = "") -> Token:
    return Token("fence", "code", 0, info=language, content=code)


def link(href: str, words: str = "", style: str = "") -> Tokens:
    """Return a link. One with no words takes those of its target, in a *style*: name or number."""
    opening = Token("link_open", "a", 1, attrs={"href": href}, meta={"style": style})
    return [opening, *([text(words)] if words else []), Token("link_close", "a", -1)]


def page_link(page: Lesson, anchor: str = "") -> Tokens:
    """Return a link to a page of the course, under its title."""
    tokens = link("#" + quote(anchor), page.title)
    tokens[0].meta["page"] = page.name
    return tokens


def placed(tokens: Tokens, place: Place) -> Tokens:
    """Give *place* to each of the tokens and their children that has none, and return them."""
    for token in (each for block in tokens for each in (block, *(block.children or ()))):
        token.meta.setdefault("place", place)
    return tokens


def anchor(label: str | None, target: Target | None = None) -> Tokens:
    meta = {"label": label, "target": target or Target()}
    return [Token("anchor", "", 0, attrs={"id": label}, meta=meta)] if label else []


def number(target: Target, then: str = "") -> Token:
    """Return the token that makes *target* count, and shows "Figure 2.1"."""
    return Token("number", "", 0, content=then, meta={"target": target})


def pasted(name: str, **details: str) -> Token:
    """Return the place for a value that a cell has glued, or for a labelled cell's output."""
    return Token("pasted", "", 0, content=name, meta=details)


def fault(place: Place, problem: str, remedy: str) -> Token:
    return Token("diagnostic", "", 0, meta={"place": place, "fault": place.fault(problem, remedy)})


def unknown(name: str, place: Place) -> Token:
    return Token("diagnostic", "", 0, meta={"place": place, "unknown": name})


def box(
    style: str, title: Tokens, body: Tokens, *, folds: bool = False, is_open: bool = False
) -> Tokens:
    """Return a call-out, or a drop-down if it *folds*."""
    if folds:
        summary = element("summary", "title", title or [line(text(gettext("Details")))])
        opened = {"open": ""} if is_open else {}
        return element("details", f"box {style}", summary + body, **opened)
    heading = element("p", "title", title) if title else []
    return element("div", f"box {style}", heading + body, role="note")


def statement(
    kind: str,
    title: Token | None,
    body: Tokens,
    label: str | None,
    *,
    numbered: bool,
    folds: bool = False,
    style: str = "statement",
) -> Tokens:
    """Return a theorem, a proof, an exercise or the like."""
    target = Target(kind, title)
    heading = [number(target) if numbered else line(text(kind_name(kind)))]
    heading += [line(text(" (")), title, line(text(")"))] if title else []
    return anchor(label, target) + box(style, heading, body, folds=folds)


def captioned(
    kind: str, body: Tokens, caption: Tokens, labels: Sequence[str | None], *, numbered: bool
) -> Tokens:
    """Return a figure, a table or a listing, with its caption."""
    target = Target(kind, next((token for token in caption if token.type == "inline"), None))
    if numbered:
        for part in (token.meta["target"] for token in body if token.type == "number"):
            part.parent = part.parent or (target if part.kind == kind else None)
        caption = [number(target, ": " if caption else ""), *caption]
    # In a cell, a figure element is a plot.
    has_cell = any("cell" in token.meta for token in body)
    caption = caption and element("div" if has_cell else "figcaption", "caption", caption)
    inside = body + caption if kind == "Figure" else caption + body
    anchors = [token for label in labels for token in anchor(label, target)]
    return anchors + element("div" if has_cell else "figure", "captioned", inside)


def tabs(name: str, pages: Sequence[tuple[Tokens, Tokens]], chosen: int = 0) -> Tokens:
    """Return titles and bodies as tabs. They are radio buttons, and so need no script."""
    inside: Tokens = []
    for at, (title, body) in enumerate(pages):
        attrs: dict[str, Any] = {"type": "radio", "name": name, "id": f"{name}-{at}"}
        attrs |= {"checked": ""} if at == chosen else {}
        inside.append(Token("element", "input", 0, attrs=attrs))
        inside += element("label", "", title, **{"for": attrs["id"]}) + element("div", "tab", body)
    return element("div", "tabs", inside)


def columns(count: int, items: Iterable[Tokens]) -> Tokens:
    inside = [token for item in items for token in element("div", "", item)]
    return element("div", "columns", inside, style=f"--columns: {max(1, count)}")


def table(rows: Sequence[Sequence[Tokens]], header_rows: int) -> Tokens:
    def part(tag: str, cell_tag: str, some: Sequence[Sequence[Tokens]]) -> Tokens:
        inside: Tokens = []
        for row in some:
            inside += element("tr", "", [t for cell in row for t in element(cell_tag, "", cell)])
        return element(tag, "", inside) if some else []

    inside = part("thead", "th", rows[:header_rows]) + part("tbody", "td", rows[header_rows:])
    return [Token("table_open", "table", 1), *inside, Token("table_close", "table", -1)]


def list_table(body: Tokens, header_rows: int) -> Tokens:
    """Return a table of a list of lists, or *body* if it is no list."""

    def items(tokens: Tokens) -> list[Tokens]:
        lists = [block for block in siblings(tokens) if block[0].type == "bullet_list_open"]
        return [item[1:-1] for block in lists for item in siblings(block[1:-1])]

    rows = [[unwrapped(cell) for cell in items(row)] for row in items(body)]
    return table(rows, header_rows) if rows else body


def siblings(tokens: Tokens) -> list[Tokens]:
    """Split tokens into blocks, each with all that is inside it and the anchors before it."""
    blocks: list[Tokens] = [[]]
    depth = spans = 0
    for token in tokens:
        blocks[-1].append(token)
        depth += token.nesting
        spans = max(0, spans + sum(map(_opens, token.children or [token])))
        if depth == spans == 0 and token.type not in ("anchor", "diagnostic"):
            blocks.append([])
    return [block for block in blocks if block]


def _opens(token: Token) -> int:
    """Return 1 for a mark or an HTML tag that may span blocks, and -1 for the end of one."""
    if token.type == "tag" and token.tag in ("div", "details", "section"):
        return 1 if "given" in token.meta else -1
    return {"start": 1, "end": -1}.get(token.type, 0)


def unwrapped(tokens: Tokens) -> Tokens:
    """Return *tokens* with the first paragraph as a bare line, as a caption or a cell has it."""
    return [tokens[1], *tokens[3:]] if tokens and tokens[0].type == "paragraph_open" else tokens
