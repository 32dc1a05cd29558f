"""Read Quarto's Markdown, which is Pandoc's with call-outs, cross-references and shortcodes."""

import re
import shlex
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from itertools import pairwise
from typing import Any

from markdown_it.token import Token

from likelab.course.markup.cells import evaluated, mapping, with_options
from likelab.course.markup.hiding import hidden, without_marked
from likelab.course.markup.pictures import embed
from likelab.course.markup.reader import Reader, start
from likelab.course.markup.syntax import ATTRIBUTES, attributes, classes
from likelab.course.model import Format, Place
from likelab.course.notebooks.cells import tags_of
from likelab.course.settings import items, merged, setting
from likelab.course.syntax import elements as make
from likelab.course.syntax.elements import TONES, Target, Tokens, element, line, markdown, text
from likelab.course.syntax.kinds import kind_name

FLOATS = {"fig": "Figure", "tbl": "Table", "lst": "Listing"}
STATEMENTS = {
    "thm": "Theorem",
    "lem": "Lemma",
    "cor": "Corollary",
    "prp": "Proposition",
    "cnj": "Conjecture",
    "def": "Definition",
    "exm": "Example",
    "exr": "Exercise",
    "sol": "Solution",
    "rem": "Remark",
    "alg": "Algorithm",
}
MARGINS = {"column-margin", "aside", "margin"}
FORMATS = {"html", "html4", "html5", "html:js"}
"""The names by which a book may ask for a web page."""
_SLIDES = re.compile("revealjs|beamer|pptx")
_HIDING_CLASS = re.compile(r"(?<![\w#-])(hidden|content-hidden|content-visible)(?![\w-])")
_CAPTION = re.compile(r"(?s)(?:[Tt]able)?: +(.*)")
_VARIABLE = re.compile(r"(?<!\{)\{\{< *(var|meta) +(\S+) *>\}\}")
_INCLUDE = re.compile(r"\s*\{\{< *include +(\S+) *>\}\}\s*")
_TRAILING = re.compile(rf"\s*(?<![\])`$])({ATTRIBUTES.pattern})\s*$")
_PAGE_LAYOUT = re.compile(
    r"\\(newpage|pagebreak|clear(double)?page|noindent|listof\w+|(small|med|big)skip|[hv]fill"
    r"|(front|main|back)matter|printindex|(index|[hv]space\*?)\{.*?\})"
)

Options = dict[str, str]


class QuartoReader(Reader):
    format = Format.QUARTO

    def blocks(self, source: str, place: Place) -> Tokens:
        tokens = super().blocks(_VARIABLE.sub(self._variable, source), place)
        result: Tokens = []
        for token, following in pairwise([*tokens, line()]):
            if token.type == "heading_open" and (found := _TRAILING.search(following.content)):
                following.content = following.content[: found.start()].rstrip("# ")
                options = attributes(found[1])
                token.meta["unnumbered"] = "unnumbered" in classes(options)
                token.meta["is_hidden"] = not self.is_shown(options)
                result += make.anchor(options.get("id"))
            result.append(token)
        return result

    def block(self, token: Token) -> Tokens:
        place = token.meta["place"]
        if token.type == "div":
            options = attributes(token.info) if token.info[0] == "{" else {"class": token.info}
            unquoted = re.sub(r"""=\s*("[^"]*"|'[^']*'|\S+)""", "", token.info)
            if marks := _HIDING_CLASS.findall(unquoted):  # Its dot may be missing, or misplaced.
                options["class"] = " ".join([*classes(options), *marks])
            return [start(partial(self._div, options, place))]
        if token.type == "fence":
            return self._fence(token)
        if token.type == "substitution_block":
            return self._shortcode(token)
        if token.type == "cells":
            rows = [[self._cell(typed, place) for typed in row] for row in token.meta["rows"]]
            return make.table(rows, token.meta["header_rows"])
        return super().block(token)

    def _cell(self, source: str, place: Place) -> Tokens:
        return make.unwrapped(self.blocks(source, place))

    def between_tags(self, source: str) -> Tokens:
        return self.parse_line(source, Place(self.path))

    def inline(self, token: Token) -> Tokens:
        if token.type == "text":
            words = _PAGE_LAYOUT.sub("", token.content).replace("\\ ", "\xa0")
            token.content = words.replace("---", "—").replace("--", "–")
        elif token.type == "code_inline" and token.content.startswith("{python} "):
            return [evaluated(token.content.removeprefix("{python}"))]
        elif token.type == "code_inline" and token.meta.get("raw"):
            is_html = token.meta["raw"] in FORMATS
            return super().inline(token.copy(type="html_inline")) if is_html else []
        elif token.type == "substitution_inline":
            return [t for block in self._shortcode(token) for t in block.children or [block]]
        return super().inline(token)

    def parse_line(self, source: str, place: Place) -> Tokens:
        result: Tokens = []
        spans: list[tuple[int, Options]] = []
        for token in super().parse_line(source, place):
            if token.type == "span_open":
                spans.append((len(result), token.meta["attributes"]))
            elif token.type == "span_close":
                at, options = spans.pop()
                result[at:] = self._span(options, result[at:])
            else:
                result.append(token)
        return result

    def combine(self, tokens: Tokens) -> Tokens:
        """Make a figure of each picture that has a paragraph to itself, and caption tables."""
        result: Tokens = []
        for token in tokens:
            result.append(token)
            if token.type == "table_close":
                at = _table_start(result)
                if at >= 3 and (caption := _CAPTION.match(_paragraph_text(result[at - 3 : at]))):
                    result[at - 3 :] = _captioned_table(result[at:], caption[1], token)
            elif typed := _paragraph_text(result[-3:]):
                inline, children = result[-2], result[-2].children or []
                caption = _CAPTION.match(typed)
                if caption and len(result) > 3 and result[-4].type == "table_close":
                    at = _table_start(result)
                    result[at:] = _captioned_table(result[at:-3], caption[1], inline)
                elif len(children) == 1 and "caption" in children[0].meta:
                    result[-3:] = self._figure(children[0].meta, inline)
        return result

    def _figure(self, image: dict[str, Options], inline: Token) -> Tokens:
        label = image["attributes"].get("id", "")
        body = element("div", "illustration", [inline])
        caption = _caption(str(image["caption"]), inline.meta["place"])
        if caption or label:
            kind = FLOATS.get(label.partition("-")[0])
            body = make.captioned(kind or "Figure", body, caption, [label], numbered=bool(kind))
        return body

    def is_shown(self, options: Mapping[str, Any]) -> bool:
        """Return whether something is for a web page, built with the book's default profile."""
        names = classes(options)
        conditions = []
        for word in ("when", "unless"):
            if (name := options.get(f"{word}-format")) is not None:
                conditions.append((name in FORMATS) == (word == "when"))
            if (path := options.get(f"{word}-meta")) is not None:
                is_set = bool(self._meta(path))
                conditions.append(is_set == (word == "when"))
            if (name := options.get(f"{word}-profile")) is not None:
                conditions.append((name in self._profiles()) == (word == "when"))
        holds = all(conditions)
        if ("content-visible" in names and not holds) or ("content-hidden" in names and holds):
            return False
        is_for_speaker = "notes" in names and _SLIDES.search(str(self._meta("format")))
        is_slide_hidden = options.get("visibility") == "hidden"
        return super().is_shown(options) and not (is_for_speaker or is_slide_hidden)

    def _span(self, options: Options, inside: Tokens) -> Tokens:
        names = classes(options)
        tag = "u" if "underline" in names else "mark" if "mark" in names else "span"
        style = "margin" if MARGINS & {*names} else "smallcaps" if "smallcaps" in names else ""
        return make.anchor(options.get("id")) + element(tag, style, inside)

    def _div(self, options: Options, place: Place, body: Tokens) -> Tokens:
        names, label = classes(options), options.get("id", "")
        prefix = label.partition("-")[0] if "-" in label else ""
        if not self.is_shown(options):
            return hidden(body)
        body = without_marked(body)
        if "list-table" in names:
            return _list_table(options, body)
        if label == "refs":
            return [*body, Token("bibliography", "", 0, meta={"is_local": False, "all": False})]
        if "panel-tabset" in names:
            return make.anchor(label) + self._tabs(body)
        if prefix in FLOATS:
            blocks = _blocks(body)
            last = blocks[-1] if blocks else []
            has_caption = len(blocks) > 1 and last[0].type == "paragraph_open"
            caption = make.unwrapped(blocks.pop()) if has_caption else []
            caption = caption or _caption(options.get(f"{prefix}-cap", ""), place)
            inside = _laid_out(options, blocks)
            return make.captioned(FLOATS[prefix], inside, caption, [label], numbered=True)
        callout = next((n.removeprefix("callout-") for n in names if n.startswith("callout")), "")
        kinds = {kind.lower(): kind for kind in (*STATEMENTS.values(), "Proof")}
        kind = STATEMENTS.get(prefix) or next((kinds[n] for n in names if n in kinds), "")
        if not (callout or kind):
            inside = _laid_out(options, _blocks(body))
            made = make.box("margin", [], inside) if MARGINS & {*names} else inside
            return make.anchor(label) + element("div", "", made)
        title = _caption(options.get("title") or options.get("name", ""), place)
        if not title and (blocks := _blocks(body)) and blocks[0][-1].type == "heading_close":
            title, body = [blocks[0][-2]], [token for block in blocks[1:] for token in block]
        folds, is_open = "collapse" in options, options.get("collapse") == "false"
        style = (
            TONES.get(callout, "note") if callout else "proof" if kind == "Proof" else "statement"
        )
        if kind or prefix in ("nte", "tip", "wrn", "imp", "cau"):
            kind, first = kind or callout.capitalize(), next(iter(title), None)
            numbered = bool(callout) or prefix in STATEMENTS
            return make.statement(
                kind, first, body, label, numbered=numbered, folds=folds, style=style
            )
        title = title or ([line(text(kind_name(callout.capitalize())))] if callout in TONES else [])
        made = make.box(style, title, body, folds=folds, is_open=is_open)
        return make.anchor(label, Target(title=next(iter(title), None))) + made

    def _tabs(self, body: Tokens) -> Tokens:
        blocks = _blocks(body)
        level = next((block[-1].tag for block in blocks if block[-1].type == "heading_close"), None)
        before: Tokens = []
        pages: list[tuple[Tokens, Tokens]] = []
        for block in blocks:
            if block[-1].tag == level:
                pages.append(([block[-2]], block[:-3]))
            else:
                (pages[-1][1] if pages else before).extend(block)
        return before + make.tabs(f"tabs-{next(self.serial)}", pages)

    def _fence(self, fence: Token) -> Tokens:
        info, place = fence.info.strip(), fence.meta["place"]
        if found := _INCLUDE.fullmatch(fence.content):

            def filled(source: str, _: Place) -> Tokens:
                return self._fence(fence.copy(content=source))

            return self.include(found[1], place, filled)
        if raw := re.fullmatch(r"\{=(\S+)\}", info):
            return super().block(fence.copy(type="html_block")) if raw[1] in FORMATS else []
        if foreign := re.match(r"\{(only|ifconfig)\}", info):
            return [make.unknown(foreign[0], place)]
        options = attributes(info)
        if engine := re.fullmatch(r"\{([A-Za-z][\w-]*)([\s,].*)?\}", info):
            fence.meta["place"] = place.down(1)
            typed = "\n".join(f"{key}: {value}" for key, value in options.items())
            tokens = with_options(fence, mapping(typed))
            if engine[1] in ("python", "pyodide", "pyodide-python"):
                return tokens
            usual = {key: self._meta(f"execute.{key}") for key in ("echo", "include")}
            usual |= {"echo": True} if engine[1] in ("mermaid", "dot") else {}
            tags, fence.info = tags_of(usual | fence.meta.pop("cell")), engine[1]
            tokens = [] if tags & {"remove-cell", "remove-input"} else tokens
            return [make.unknown(f"{{{engine[1]}}}", place), *tokens]
        fence.info = next(iter(classes(options)), "") if info.startswith("{") else info
        label = options.get("id", "")
        if not self.is_shown(options):
            return []
        if caption := _caption(options.get("lst-cap") or options.get("filename", ""), place):
            return make.captioned("Listing", [fence], caption, [label], numbered=bool(label))
        return [*make.anchor(label), fence]

    def _shortcode(self, token: Token) -> Tokens:
        place, words = token.meta["place"], []
        if token.content.startswith("<") and token.content.endswith(">"):
            with suppress(ValueError):
                words = shlex.split(token.content[1:-1])
        name, *rest = words or [""]
        given = " ".join(word for word in rest if not re.match(r"[\w-]+=", word))
        if name == "include" and token.block:
            return self.include(given, place, self.document)
        if name in (
            "pagebreak",
            "env",
            "fa",
            "bi",
            "iconify",
        ):  # env would publish the builder's variables.
            return []
        made: Tokens
        if name == "video":
            made = embed(given, attributes(token.content).get("title", ""))
        elif name == "kbd":
            made = element("kbd", "", [text(given or rest[-1].partition("=")[2])] if rest else [])
        elif name == "embed" and "#" in given:
            made = [make.pasted(given.partition("#")[2], form="output")]
        elif name:
            made = [make.unknown(f"{{{{< {name} >}}}}", place), text(given)]
        else:
            made = [text(f"{{{{{token.content}}}}}")]
        return element("div", "illustration", [line(*made)]) if token.block else [line(*made)]

    def _meta(self, path: str) -> Any:
        return setting(merged(self.book.settings, self.front), *path.split("."))

    def _profiles(self) -> list[str]:
        """Return the profiles that Quarto uses by default: the default, and each group's first."""
        groups = items(self.book.settings, "profile", "group")
        groups = groups if all(isinstance(group, list) for group in groups) else [groups]
        chosen = items(self.book.settings, "profile", "default")
        return chosen + [g[0] for g in groups if g and not any(name in chosen for name in g)]

    def _variable(self, found: re.Match[str]) -> str:
        variable = setting(self.book.variables, *found[2].split("."))
        value = variable if found[1] == "var" else self._meta(found[2])
        return found[0] if value is None else str(value)


def _caption(words: str, place: Place) -> Tokens:
    return [markdown(words, place)] if words.strip() else []


def _paragraph_text(tokens: Tokens) -> str:
    """Return the source of three tokens that are a paragraph, or else nothing."""
    is_one = [token.type for token in tokens] == ["paragraph_open", "inline", "paragraph_close"]
    return tokens[1].content if is_one and not tokens[0].hidden else ""


def _table_start(tokens: Tokens) -> int:
    return next(at for at in reversed(range(len(tokens))) if tokens[at].type == "table_open")


def _captioned_table(rows: Tokens, words: str, near: Token) -> Tokens:
    found = _TRAILING.search(words)
    label = attributes(found[1]).get("id") if found else None
    title = _caption(words[: found.start()] if found else words, near.meta["place"])
    return make.captioned("Table", rows, title, [label], numbered=bool(label))


def _list_table(options: Options, body: Tokens) -> Tokens:
    caption = [block[1] for block in _blocks(body) if block[0].type == "paragraph_open"]
    count, label = options.get("header-rows", ""), options.get("id")
    rows = make.list_table(body, int(count) if count.isdecimal() else 1)
    return make.captioned("Table", rows, caption, [label], numbered=bool(label))


def _blocks(body: Tokens) -> list[Tokens]:
    return make.siblings([token for token in body if token.type != "passage_end"])


def _laid_out(options: Options, blocks: list[Tokens]) -> Tokens:
    """Set blocks side by side, if the options ask for that."""
    given = {key: int(value) for key, value in options.items() if value.isdecimal() and int(value)}
    count = given.get("layout-ncol") or -(
        -len(blocks) // given.get("layout-nrow", len(blocks) or 1)
    )
    if "layout" in options:
        count = len(re.findall(r"(?<![-\d.])[\d.]+", options["layout"].partition("]")[0]))
    elif {"columns", "grid"} & {*classes(options)}:
        count = len(blocks)
    return make.columns(count, blocks) if count > 1 else [t for block in blocks for t in block]
