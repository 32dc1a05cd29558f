"""Write a lesson's prose as the Markdown that Jupyter reads, whatever format it came from."""

import re
from collections.abc import Iterator, Mapping, Sequence
from html import escape

from markdown_it.token import Token

from likelab.course.links.linker import ATTRIBUTE, address_in
from likelab.course.syntax.maths import MATHS

_MARKS = {"em": "*", "strong": "**", "s": "~~", "cite": "*"}
_RULES = {"text-align:center": ":-:", "text-align:right": "--:"}
_ELSEWHERE = re.compile(r"[A-Za-z][\w+.-]*:|//")


def as_markdown(tokens: Sequence[Token], pictures: Mapping[str, str]) -> str:
    """Links into the site become text, and *pictures* gives each image its new address.

    The tokens may start or end inside a list or a call-out, as they do round a cell.
    """
    writer = _Writer(pictures)
    for token in tokens:
        writer.write(token)
    writer.flush()
    return "\n".join(writer.lines)


class _Writer:
    def __init__(self, pictures: Mapping[str, str]) -> None:
        self.pictures = pictures
        self.lines: list[str] = []
        self.words = ""
        self.margins: list[str] = []
        """What begins the next line, for each list item and quotation that is open."""
        self.begun = 0
        """How many of those have a line already."""
        self.counts: list[int | None] = []
        """The next number of each open list that has numbers."""
        self.rows: list[list[str]] | None = None
        self.rule: list[str] = []
        self.is_bold = False

    def write(self, token: Token) -> None:
        if token.type == "inline":
            self.words += "".join(self._parts(token.children or []))
        elif token.type == "number":
            self.words += token.meta["target"].name + token.content
        elif self.rows is not None or token.tag == "table":
            self._in_table(token)
        elif token.nesting:
            self.flush()
            (self._open if token.nesting > 0 else self._close)(token)
        elif words := self._block(token):
            self.flush()
            self.words = words
            self.flush()

    def flush(self) -> None:
        words, self.words = self.words.strip("\n "), ""
        if not words:
            return
        if self.lines:
            self.lines.append("".join(self.margins[: self.begun]).rstrip())
        self.begun = len(self.margins)
        for line in (f"**{words}**" if self.is_bold else words).split("\n"):
            self.lines.append("".join(self.margins) + line)
            self.margins = ["> " if ">" in margin else " " * len(margin) for margin in self.margins]

    def _open(self, token: Token) -> None:
        self.is_bold = (
            token.tag in ("summary", "label", "dt") or token.attrs.get("class") == "title"
        )
        if token.tag in ("ul", "ol"):
            self.counts.append(int(token.attrs.get("start", 1)) if token.tag == "ol" else None)
        elif token.tag == "li":
            count = self.counts.pop() if self.counts else None
            self.margins.append("- " if count is None else f"{count}. ")
            self.counts.append(None if count is None else count + 1)
        elif token.tag == "blockquote":
            self.margins.append("> ")
        elif re.fullmatch(r"h\d", token.tag):
            self.words = "#" * int(token.tag[1]) + " "

    def _close(self, token: Token) -> None:
        self.is_bold = False
        if token.tag in ("ul", "ol"):
            del self.counts[-1:]
        elif token.tag in ("li", "blockquote"):
            del self.margins[-1:]
            self.begun = min(self.begun, len(self.margins))

    def _in_table(self, token: Token) -> None:
        if self.rows is None:
            self.flush()
            self.rows, self.rule = [] if token.nesting > 0 else None, []
        elif (token.tag, token.nesting) == ("tr", 1):
            self.rows.append([])
        elif token.tag in ("th", "td") and token.nesting < 0:
            self.rows[-1].append(" ".join(self.words.split()).replace("|", "\\|"))
            self.words = ""
        elif token.tag in ("th", "td") and len(self.rows) == 1:
            self.rule.append(_RULES.get(str(token.attrs.get("style")), "---"))
        elif token.tag == "table":
            rows, self.rows = [*self.rows[:1], self.rule, *self.rows[1:]], None
            self.words = "\n".join(f"| {' | '.join(row)} |" for row in rows)
            self.flush()
        else:
            self.words += " " + token.content

    def _block(self, token: Token) -> str:
        if token.type in ("fence", "code_block"):
            fence = _ticks(token.content, 3)
            language = "".join(token.info.split()[:1])
            return f"{fence}{language}\n{token.content.rstrip()}\n{fence}"
        return "---" if token.type == "hr" else "".join(self._parts([token]))

    def _parts(self, tokens: Sequence[Token]) -> Iterator[str]:
        href = ""
        for token in tokens:
            if token.type == "text":
                yield re.sub(r"[\\*`\[\]<$]|\b_|_\b|&(?=#?\w+;)", r"\\\g<0>", token.content)
            elif token.type in ("code_inline", "pasted"):
                code = token.meta.get("expression", token.content)
                gap = " " * ("`" in code)
                yield _ticks(code, 1) + gap + code + gap + _ticks(code, 1)
            elif token.type in MATHS:
                tex, mark = token.meta.get("tex", token.content), "$$" if MATHS[token.type] else "$"
                yield mark + re.sub(r"\n\s*\n", "\n", tex) + mark
            elif token.type == "link_open":
                href = href if _ELSEWHERE.match(href := str(token.attrs["href"])) else ""
                yield "[" if href else ""
            elif token.type == "link_close":
                yield f"](<{href}>)" if href else ""
            elif token.type == "image":
                src, alt = str(token.attrs["src"]), "".join(self._parts(token.children or []))
                yield f"![{alt}]({self.pictures.get(src, src)})"
            elif token.type in ("html_inline", "html_block"):
                yield ATTRIBUTE.sub(self._readdressed, token.content)
            elif token.type in ("softbreak", "hardbreak"):
                yield "\n" if token.type == "softbreak" else "<br>\n"
            elif token.type == "footnote_ref":
                yield f"<sup>{token.content}</sup>"
            elif token.nesting and token.tag not in ("span", "a"):
                yield _MARKS.get(token.tag) or f"<{'/' * (token.nesting < 0)}{token.tag}>"

    def _readdressed(self, attribute: re.Match[str]) -> str:
        address = self.pictures.get(address_in(attribute), address_in(attribute))
        if _ELSEWHERE.match(address):
            return f'{attribute[1]}{attribute[2]}="{escape(address)}"'
        return attribute[1].rstrip()


def _ticks(code: str, least: int) -> str:
    """Return enough backticks to enclose *code*."""
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", code))])
