"""Number a book's figures, equations, theorems and sections, and find them by their labels."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from urllib.parse import unquote

from markdown_it.token import Token

from likelab.course.model import Format, Lesson
from likelab.course.syntax.elements import Target, Tokens, text
from likelab.course.syntax.kinds import kind_name, numbered_name
from likelab.course.syntax.maths import MATHS
from likelab.course.syntax.tex import with_numbers

_BOOKS = (Format.MYST, Format.QUARTO)
_NOT_QUOTED = ("link_open", "link_close", "footnote_ref", "anchor", "diagnostic", "image", "pasted")
"""What a link's words leave out of the title that they are taken from."""


@dataclass(frozen=True)
class Labelled:
    page: Lesson
    anchor: str
    target: Target


class Labels:
    def __init__(self, pages: Iterable[Lesson]) -> None:
        self._known: dict[str, list[Labelled]] = {}
        self._counts: Counter[object] = Counter()
        for page in pages:
            self._number_sections(page)
            self._number_the_rest(page)
            self._number_equations(page)

    @property
    def names(self) -> list[str]:
        return list(self._known)

    def find(self, label: str, page: Lesson) -> Labelled | None:
        """Return what a label stands for: on *page* if it is there, or else the first."""
        found = self._known.get(_key(label), [])
        return next((each for each in found if each.page is page), found[0] if found else None)

    def wording(self, found: Labelled, style: str) -> Tokens:
        """Return what a link says if it has no words of its own."""
        target = found.target
        if target.number and style == "bare":
            return [text(target.number)]
        if target.number and target.kind == "Equation" and style != "kind":
            return [text(f"({target.number})")]
        is_heading = target.kind in ("Section", "Chapter")
        prefers_title = style == "name" or (is_heading and not style)
        if target.number and not (prefers_title and target.title):
            return [text(numbered_name(target.kind, target.number))]
        return self.title(found)

    def title(self, found: Labelled) -> Tokens:
        title = found.target.title
        children = (title.children if title else None) or []
        words: Tokens = []
        for token, following in zip(children, [*children[1:], None], strict=False):
            if token.type == "link_open" and following and following.type == "link_close":
                inner = self.find(unquote(str(token.attrs["href"])[1:]), found.page)
                is_numbered = inner and inner.target.number
                words += self.wording(inner, "number") if inner and is_numbered else []
            elif token.type not in _NOT_QUOTED and "html" not in token.type:
                kind = "text" if token.type == "citation" else token.type
                words.append(token.copy(type=kind, meta=dict(token.meta)))
        return words or [text(kind_name(found.target.kind) or found.anchor)]

    def _add(self, label: str, page: Lesson, target: Target) -> None:
        self._known.setdefault(_key(label), []).append(Labelled(page, label, target))

    def _next(self, kind: str, page: Lesson) -> str:
        """Count within a chapter that has a number. Jupyter Book counts on through the others."""
        chapter = page.number.partition(".")[0] if page.format in _BOOKS else ""
        runs_on = chapter or (page.format is Format.MYST and kind != "Equation")
        self._counts[key := (kind, chapter, None if runs_on else page.name)] += 1
        return f"{chapter}.{self._counts[key]}".removeprefix(".")

    def _number_sections(self, page: Lesson) -> None:
        is_numbered = page.format in _BOOKS and page.number
        if not page.settings.get("number-sections", is_numbered):
            return
        path: list[tuple[str, int]] = []
        for token in page.text.tokens:
            if token.type == "heading_open" and not token.meta.get("unnumbered"):
                closed = [count for tag, count in path if tag >= token.tag]
                path = [each for each in path if each[0] < token.tag]
                path.append((token.tag, closed[0] + 1 if closed else 1))
                number = ".".join(filter(None, [page.number, *(str(count) for _, count in path)]))
                target = token.meta.setdefault("target", Target())
                target.kind, target.number = "Section", number

    def _number_the_rest(self, page: Lesson) -> None:
        targets = [token.meta["target"] for token in page.text.tokens if token.type == "number"]
        for target in sorted(targets, key=lambda target: target.parent is not None):
            if target.parent:
                self._counts[target.parent] += 1
                letter = chr(ord("a") + (self._counts[target.parent] - 1) % 26)
                target.number = f"{target.parent.number}\xa0({letter})"
            else:
                target.number = self._next(target.kind, page)
        taken = {token.attrs.get("id") for token in page.text.tokens if "label" not in token.meta}
        for token in page.walk():
            if token.type == "anchor" and (label := token.meta.get("label")):
                if (target := token.meta["target"]).kind == "Chapter":
                    target.number = page.number
                self._add(label, page, target)
                token.attrs = {} if label in taken else {"id": label}
                taken.add(label)

    def _number_equations(self, page: Lesson) -> None:
        """On a page with no label, KaTeX's own numbers will do."""
        formulas = [token for token in page.walk() if MATHS.get(token.type)]
        if any(token.meta.get("label") or "\\label" in token.content for token in formulas):
            for token in formulas:
                count = partial(self._count_equation, page, token)
                token.meta["tex"] = with_numbers(token.content, token.meta.get("label"), count)

    def _count_equation(
        self, page: Lesson, formula: Token, labels: list[str], tag: str | None
    ) -> str:
        target = Target("Equation", number=tag or self._next("Equation", page))
        for label in labels:
            self._add(label, page, target)
            formula.meta.setdefault("anchors", []).append(label)
        return target.number


def _key(label: str) -> str:
    return "-".join(label.casefold().replace("\N{EN DASH}", "-").split())
