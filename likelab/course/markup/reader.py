"""Read the Markdown of a plain notebook. MyST and Quarto add to this."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import count, pairwise
from os.path import isfile
from pathlib import Path
from typing import Any

import yaml
from markdown_it.rules_core import StateCore, text_join
from markdown_it.token import Token

from likelab.cache import digest
from likelab.course.files.paths import is_publishable, path_on_disk
from likelab.course.markdown import place_children, title_text
from likelab.course.markup.cells import evaluating, with_options
from likelab.course.markup.hiding import hidden, is_hidden, shown_parts, without_marked
from likelab.course.markup.html import split_html, tidied
from likelab.course.markup.pictures import picture
from likelab.course.markup.stray_marks import refuse_stray_marks
from likelab.course.markup.syntax import maths_parser, parser_for
from likelab.course.model import Book, Format, Place, Text
from likelab.course.notebooks.ipynb import Passage, notebook_parts
from likelab.course.questions.form import question_tokens
from likelab.course.questions.source import is_question
from likelab.course.syntax.elements import (
    TONES,
    Target,
    Tokens,
    box,
    fault,
    line,
    markdown,
    paragraph,
)
from likelab.course.syntax.footnotes import with_footnotes
from likelab.course.text import read_text

FRONT_MATTER = re.compile(r"(?ms)\A\s*^---[ \t]*\n(?!\s*\n)(.*?)^(?:---|\.\.\.)[ \t]*$")
_SPACED_ADDRESS = re.compile(r"(?<=\]\()[^\s()<>\"'`$][^\n()<>\"'`$]*\.[A-Za-z]\w{1,4}(?=\))")


@dataclass(frozen=True)
class Parsed:
    tokens: Tokens
    front: dict[str, Any]
    included: dict[Path, str]
    """Each file that it includes or tried to, with a digest of that file's contents."""

    def is_current(self) -> bool:
        return all(_version(path) == version for path, version in self.included.items())


def _version(path: Path) -> str:
    return digest(str(path.resolve()), path.read_bytes()) if isfile(path) else ""


def start(wrap: Callable[[Tokens], Tokens]) -> Token:
    """Return a mark. All from it to the matching "end", in any cell, is passed through *wrap*."""
    return Token("start", "", 0, meta={"wrap": wrap})


class Reader:
    """Reads one chapter: first its blocks, then their lines, and last what spans several blocks."""

    format = Format.NOTEBOOK

    def __init__(self, book: Book, within: Path) -> None:
        self.book, self.within = book, within
        self.parser = parser_for(self.format)
        self.env: dict[str, Any] = {}
        self.front: dict[str, Any] = {}
        self.included: dict[Path, str] = {}
        self.including: list[Path] = []
        self.serial = count(1)
        self.path = book.folder

    def read(self, parts: list[Passage | Token]) -> Parsed:
        tokens = self._parts(parts)
        if isinstance(abstract := self.front.get("abstract"), str):
            tokens[:0] = box("plain", [], self.blocks(abstract, Place(self.path)))
        tokens = _placed(self.combine(self._with_lines(tokens)), Place(self.path))
        tokens = without_marked(self._with_lines(_grouped(tokens)))
        for key in ("title", "subtitle", "description"):
            if isinstance(typed := self.front.get(key), str):
                self.front[key] = title_text(line(*self.parse_line(typed, Place(self.path))))
        tokens = tidied(_placed(tokens, Place(self.path)))
        tokens = with_footnotes(_placed(tokens, Place(self.path)))
        refuse_stray_marks(Text(_placed(tokens, Place(self.path))).walk())
        _name_targets(tokens)
        return Parsed(_placed(evaluating(tokens), Place(self.path)), self.front, self.included)

    def _parts(self, parts: list[Passage | Token]) -> Tokens:
        tokens: Tokens = []
        for part in parts:
            if isinstance(part, Token):
                tokens += with_options(part, part.meta.get("cell", {}))
            else:
                tokens += self._passage(part, is_first=not tokens)
        return tokens

    def blocks(self, source: str, place: Place) -> Tokens:
        """Parse Markdown as far as its blocks, with the format's own blocks expanded."""
        source = re.sub(r"(?m)^(#{1,6})\xa0", r"\1 ", source)
        tokens, here = [], place
        for token in self.parser.parse(source + "\n", self.env):
            here = token.meta["place"] = place.down(token.map[0]) if token.map else here
            if token.type == "inline":
                token.children = None
            made = question_tokens(token, self.blocks) if is_question(token) else self.block(token)
            tokens += _placed(made, here)
        return tokens

    def block(self, token: Token) -> Tokens:
        """Return what a block stands for."""
        if kind := token.meta.get("callout"):
            token.meta["callout"] = TONES.get(kind, "note")
        if token.type == "html_block":
            return [line(*self.html(token.content))]
        return [token]

    def html(self, source: str) -> Tokens:
        tokens = split_html(source, self.between_tags)
        for given in (token.meta["given"] for token in tokens if "given" in token.meta):
            if not self.is_shown(given):
                given["hidden"] = ""
        return tokens

    def between_tags(self, source: str) -> Tokens:
        return maths_parser().parseInline(source)[0].children or []

    def inline(self, token: Token) -> Tokens:
        """Return what a part of a line stands for."""
        if token.type == "html_inline":
            return self.html(token.content)
        if token.type == "image":
            options = token.meta.pop("attributes", {})
            caption = "".join(child.content for child in token.children or ())
            options = {"alt": caption, "title": token.attrs.get("title")} | options
            made = picture(str(token.attrs["src"]), options)
            made[0].meta |= {"caption": token.content, "attributes": options}
            return made
        if token.type == "footnote_ref" and "label" not in token.meta:
            source = self.env["footnotes"]["list"][token.meta["id"]]["content"]
            token.meta["note"] = self._with_lines(paragraph(markdown(source, token.meta["place"])))
        return [token]

    def combine(self, tokens: Tokens) -> Tokens:
        """Return the blocks, with those that belong together made into one."""
        for opening, inline, closing in zip(tokens, tokens[1:], tokens[2:], strict=False):
            # The classic notebook took #Title for a heading.
            typed = re.fullmatch(r"(#{1,6})[^\W\d].*", inline.content)
            if opening.type == "paragraph_open" and not opening.level and typed and inline.children:
                opening.type, closing.type = "heading_open", "heading_close"
                opening.tag = closing.tag = f"h{len(typed[1])}"
                inline.children[0].content = inline.children[0].content.lstrip("#")
        return tokens

    def parse_line(self, source: str, place: Place) -> Tokens:
        source = _SPACED_ADDRESS.sub(lambda address: address[0].replace(" ", "%20"), source)
        parsed = Token("inline", "", 0, meta={"place": place})
        parsed.children = self.parser.inline.parse(source, self.parser, self.env, [])
        text_join(StateCore("", self.parser, self.env, [parsed]))
        place_children(parsed)
        return [
            token
            for child in shown_parts(parsed.children or [], self.is_shown)
            for token in _placed(self.inline(child), child.meta["place"])
        ]

    def is_shown(self, options: Mapping[str, Any]) -> bool:
        return not is_hidden(options)

    def hide(self, tokens: Tokens) -> Tokens:
        return hidden(self._with_lines(tokens))

    def include(self, name: str, place: Place, read: Callable[[str, Place], Tokens]) -> Tokens:
        """Return what *read* makes of a file of the book."""
        folders = [self.path.parent, place.path.parent]
        folders = [self.book.folder] if name.startswith("/") else folders
        paths = [path_on_disk(folder, name.lstrip("/")) for folder in folders]
        if not (paths := [path for path in paths if is_publishable(path, self.within)]):
            remedy = "Put it inside the book's folder, under a name that starts with no dot."
            return [fault(place, f"{name} is hidden or outside the book, so is left out.", remedy)]
        self.included |= {path: _version(path) for path in paths}
        path = next((path for path in reversed(paths) if isfile(path)), None)
        if path is None:
            return [fault(place, f"There is no file {name} to include.", "Check its name.")]
        if path.resolve() in self.including:
            return [fault(place, f"{name} includes itself.", "Take this include out.")]
        self.including.append(path.resolve())
        tokens = read(read_text(path), Place(path))
        self.including.pop()
        return tokens

    def document(self, source: str, place: Place) -> Tokens:
        """Parse a whole file, which may begin with front matter."""
        if self.including and place.path.suffix == ".ipynb" and place.cell is None:
            return self._parts(notebook_parts(source, place.path)[0])
        if found := FRONT_MATTER.match(source):
            with suppress(yaml.YAMLError, ValueError):
                if isinstance(front := yaml.safe_load(found[1]) or {}, dict):
                    self.front = front | self.front
                    return self.blocks(source[found.end() :], place.down(found[0].count("\n")))
            if re.match(r"[\w-]+:", found[1]) and place.cell is None:
                remedy = "Put quotation marks round a value that has a colon in it."
                raise place.fault("The front matter is not YAML.", remedy)
        return self.blocks(source, place)

    def _passage(self, passage: Passage, *, is_first: bool) -> Tokens:
        self.path = self.path if self.including else passage.place.path
        has_front_matter = is_first and self.format is not Format.NOTEBOOK
        tokens = (self.document if has_front_matter else self.blocks)(passage.text, passage.place)
        for token in tokens:
            token.meta["attachments"] = passage.attachments
        return [*tokens, Token("passage_end", "", 0)]

    def _with_lines(self, tokens: Tokens) -> Tokens:
        for before, token in zip([None, *tokens], tokens, strict=False):
            if token.type == "inline" and token.children is None:
                source = token.content
                if before and before.level and before.type == "paragraph_open":
                    source = re.sub(r"\A\[[xX]\] ", "☑ ", re.sub(r"\A\[ \] ", "☐ ", source))
                token.children = self.parse_line(source, token.meta["place"])
        return tokens


def _grouped(tokens: Tokens) -> Tokens:
    """Apply each `start` to what it spans. It ends, at the latest, with the block that it is in."""
    stack: list[tuple[Token | None, int, Tokens]] = [(None, -1, [])]
    depth = ends = 0

    def close() -> None:
        opening, _, inside = stack.pop()
        assert opening
        stack[-1][2].extend(_placed(opening.meta["wrap"](inside), opening.meta["place"]))

    for token in tokens:
        depth += token.nesting
        while depth < stack[-1][1]:
            close()
        if token.type == "start":
            stack.append((token, depth, []))
        elif token.type == "end":
            ends += 1
        else:
            stack[-1][2].append(token)
        while ends and stack[-1][1] in (depth, -1):  # An end inside a list waits for the list's.
            ends -= 1
            if len(stack) > 1:
                close()
    while len(stack) > 1:
        close()
    return stack[0][2]


def _placed(tokens: Tokens, place: Place) -> Tokens:
    """Give each token that has no place that of the one before it."""
    for token in tokens:
        place = token.meta.setdefault("place", place)
        _placed(token.children or [], place)
    return tokens


def _name_targets(tokens: Tokens) -> None:
    """Let each heading be a target, and each bare label stand for what follows it."""
    title = next((token for token in tokens if token.tag == "h1"), None)
    for token, inline in pairwise(tokens):
        if token.type == "heading_open":
            token.meta["target"] = Target("Chapter" if token is title else "Section", inline)
    for at, token in enumerate(tokens):
        if token.type == "anchor" and not token.meta["target"].kind:
            token.meta["target"] = next(_targets(tokens, at), token.meta["target"])


def _targets(tokens: Tokens, at: int) -> Iterator[Target]:
    for token in map(tokens.__getitem__, range(at, len(tokens))):
        if (target := token.meta.get("target")) and target.kind:
            yield target
        if token.type not in ("anchor", "diagnostic", "element_open"):
            return
