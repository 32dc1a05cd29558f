"""Fit a book's own HTML into a page.

It is the author's, so this guards against no attack: the page's security policy does that. It takes
out what would not work or was meant to be unseen, and closes what was left open.
"""

import re
from collections import defaultdict
from collections.abc import Callable
from html import escape
from html.parser import HTMLParser

from markdown_it.token import Token

from likelab.course.markup.hiding import hidden, is_hidden
from likelab.course.markup.pictures import embed, picture
from likelab.course.syntax.elements import TONES, Tokens, anchor, line, text
from likelab.course.syntax.maths import MATHS


def _names(words: str) -> frozenset[str]:
    return frozenset(words.split())


PAIRED = _names("""a abbr address aside b big blockquote caption center cite code del details dfn
    div dl em figcaption figure font h1 h2 h3 h4 h5 h6 i ins kbd mark math ol pre q ruby s samp
    section small span strike strong sub summary sup svg table time tt u ul var""")
UNPAIRED = _names("br col colgroup dd dt hr li p rp rt tbody td tfoot th thead tr wbr")
"""These have no end tag, or need none."""
EMBEDS = _names("audio embed iframe object video")
UNSEEN = _names("head script style template title")
IGNORED = _names("base body html input link meta param source track")
_LOADS = re.compile(r"on.*|srcset|background|ping|class|hidden")


class _Splitter(HTMLParser):
    def __init__(self, read_text: Callable[[str], Tokens]) -> None:
        super().__init__()
        self.read_text = read_text
        self.tokens: Tokens = []
        self.verbatim = 0

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        typed, given = self.get_starttag_text() or "", {k: v or "" for k, v in attrs}
        self.tokens.append(Token("tag", tag, 0, content=typed, meta={"given": given}))
        self.verbatim += tag in ("pre", "code", "script", "style", "svg")

    def handle_endtag(self, tag: str) -> None:
        self.tokens.append(Token("tag", tag, 0, content=f"</{tag}>"))
        self.verbatim -= self.verbatim > 0 and tag in ("pre", "code", "script", "style", "svg")

    def handle_data(self, data: str) -> None:
        if self.verbatim or not data.strip():
            self.tokens.append(text(data))
        else:
            self.tokens += self.read_text(data)


def split_html(source: str, read_text: Callable[[str], Tokens]) -> Tokens:
    """Return a token for each tag, and what *read_text* makes of the text. Comments are dropped."""
    splitter = _Splitter(read_text)
    splitter.feed(re.sub(r"(?s)<!--(?!.*-->).*", "", source))
    splitter.close()
    return splitter.tokens


def tidied(blocks: Tokens) -> Tokens:
    """Replace each tag by what the page is to have for it."""
    stream = [token for block in blocks for token in (block.children or [block])]
    ends, limits, unclosed = _paired(stream)
    made: dict[int, Tokens] = {}
    foreign = 0  # Inside SVG and MathML, any tag is kept.
    for at, tag in enumerate(stream):
        if tag.type != "tag" or id(tag) in made:
            continue
        end = ends.get(at)
        inside = stream[at + 1 : end or limits.get(at, 0)]
        if tag.tag in EMBEDS | UNSEEN or _is_hidden(tag):
            made |= {id(token): [] for token in inside if token.tag != "p" or not token.nesting}
            made |= {id(token): hidden([token]) for token in inside if _may_remain(token)}
            made[id(tag)] = _embedded(tag, inside)
        else:
            foreign = end if end and tag.tag in ("svg", "math") else foreign
            made[id(tag)] = _rewritten(tag, is_closed=bool(end), is_foreign=at <= foreign > 0)
        if end:
            is_kept = any(token.type == "html_inline" for token in made[id(tag)])
            made[id(stream[end])] = [_html(f"</{tag.tag}>")] if is_kept else []

    def replaced(token: Token) -> Tokens:
        closing = [_html(f"</{name}>") for name in unclosed.get(id(token), ())]
        return closing + made.get(id(token), [] if token.type == "passage_end" else [token])

    result: Tokens = []
    for block in blocks:
        if block.children:
            block.children = [token for child in block.children for token in replaced(child)]
            result.append(block)
        else:
            result += [line(t) if t.type == "html_inline" else t for t in replaced(block)]
    return result


def _paired(stream: Tokens) -> tuple[dict[int, int], dict[int, int], dict[int, list[str]]]:
    """Return where each start tag is closed, and how far each that hides and is not closed reaches.

    Also return, by a token's id, the tags to close before it.
    """
    ends: dict[int, int] = {}
    limits: dict[int, int] = {}
    unclosed: dict[int, list[str]] = defaultdict(list)
    stacks: list[list[int]] = [[]]  # One for each list item, call-out or the like that is open.

    def give_up(starts: list[int], limit: int) -> None:
        for at in reversed(starts):
            if stream[at].tag not in PAIRED | {"p"} or _is_anchor(stream[at]):
                continue
            stop = next((n for n in range(at, limit) if stream[n].type == "passage_end"), limit)
            if _is_hidden(stream[at]):
                limits[at] = stop
            elif stream[at].tag != "p":
                unclosed[id(stream[stop])].append(stream[at].tag)

    for at, token in enumerate(stream):
        if token.type == "tag" and "given" in token.meta:
            stacks[-1].append(at)
        elif token.type == "tag":
            names = [stream[start].tag for start in stacks[-1]]
            if token.tag in names:
                depth = len(names) - 1 - names[::-1].index(token.tag)
                ends[stacks[-1][depth]] = at
                give_up(stacks[-1][depth + 1 :], at)
                del stacks[-1][depth:]
        elif token.nesting and token.tag != "p" and (token.block or "element" in token.type):
            if token.nesting > 0:
                stacks.append([])
            else:
                give_up(stacks.pop(), at)
    give_up(stacks[0], len(stream) - 1)
    return ends, limits, unclosed


def _may_remain(token: Token) -> bool:
    return "cell" in token.meta or token.type in MATHS


def _is_anchor(tag: Token) -> bool:
    return tag.tag == "a" and "href" not in tag.meta["given"]


def _is_hidden(tag: Token) -> bool:
    return is_hidden(tag.meta.get("given", {}))


def _embedded(tag: Token, inside: Tokens) -> Tokens:
    if tag.tag not in EMBEDS or _is_hidden(tag):
        return []
    givens = [token.meta.get("given", {}) for token in (tag, *inside)]
    address = next((a for given in givens if (a := given.get("src") or given.get("data"))), None)
    return embed(address, givens[0].get("title", "")) if address else []


def _rewritten(tag: Token, *, is_closed: bool, is_foreign: bool) -> Tokens:
    if "given" not in tag.meta:
        return []  # It ends nothing.
    given: dict[str, str] = tag.meta["given"]
    if tag.tag == "img":
        sizes = dict(re.findall(r"(?<![\w-])(width|height)\s*:\s*([^;]+)", given.get("style", "")))
        return picture(given["src"].strip(), given | sizes) if given.get("src") else []
    if _is_anchor(tag):
        return anchor(given.get("id") or given.get("name"))
    if not (is_foreign or tag.tag in PAIRED | UNPAIRED):
        # An unknown tag that is never closed is prose, as in "import <module>".
        return [] if is_closed or tag.tag in IGNORED else [text(tag.content)]
    kept = {key: value for key, value in given.items() if not _LOADS.fullmatch(key)}
    kept = {key: value for key, value in kept.items() if not re.search(r"url\((?!#)", value)}
    names = re.split(r"\s+(?:alert-)?", " " + given.get("class", ""))
    if {"alert", "admonition"} & {*names}:
        kept["class"] = "box " + next((TONES[name] for name in names if name in TONES), "note")
    elif {"title", "admonition-title"} & {*names}:
        kept["class"] = "title"
    if tag.tag in ("table", "pre"):  # A wide one scrolls, and so must be in reach of the keyboard.
        kept["tabindex"] = "0"
    attrs = "".join(f' {k}="{escape(v)}"' for k, v in kept.items() if re.fullmatch(r"[\w:-]+", k))
    return [_html(f"<{tag.tag}{attrs}>")]


def _html(source: str) -> Token:
    return Token("html_inline", "", 0, content=source)
