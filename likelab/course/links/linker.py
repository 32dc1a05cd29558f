"""Check every link, image and cross-reference, and point it at its place in the site."""

import html
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from urllib.parse import quote, unquote

from markdown_it.token import Token

from likelab.course.files.remote import Remote
from likelab.course.links.attachments import Attachments, in_full
from likelab.course.links.citations import Citations
from likelab.course.links.destinations import Destination, Destinations, url_from
from likelab.course.links.labels import Labels
from likelab.course.model import Book, Lesson, Place
from likelab.course.syntax.elements import Tokens, element, line, link, text
from likelab.course.syntax.maths import MATHS
from likelab.course.syntax.tex import REFERENCE
from likelab.errors import CourseError
from likelab.memo import Memo
from pycore.language import gettext

ATTRIBUTE = re.compile(
    r"""(<\w[^<>]*?\s)(src|href)\s*=\s*("[^"]*"|'[^']*'|[^\s>]+?(?=/?>|\s))""", re.IGNORECASE
)
"""The start of a tag, the name of its address, and that address with any quotation marks."""

_LINKED = {"link_open", "image", "html_block", "html_inline", "pasted", "diagnostic", *MATHS}
"""The types of token that may refer to something."""
_PLACEHOLDER = re.compile(r"(%s|\{number\}|\{name\})")


def address_in(attribute: re.Match[str]) -> str:
    return html.unescape(attribute[3].strip("\"'"))


class Linker:
    """What leads nowhere is reported on its page, and left as text."""

    def __init__(
        self, folder: Path, book: Book, pages: Sequence[Lesson], remote: Remote, memo: Memo
    ) -> None:
        self.labels = Labels(pages)
        self.attachments = Attachments(folder.resolve(), remote, memo)
        self.citations = Citations(folder, book, pages, self.labels, memo)
        self.destinations = Destinations(book, pages, self.labels, self.attachments)
        self.outputs = {t.meta.get("output_label") for page in pages for t in page.text.tokens}
        self.unknown: dict[str, Place] = {}
        sources = (str(t.attrs["src"]) for page in pages for t in page.walk() if t.type == "image")
        remote.prefetch(in_full(src) for src in sources if re.match(r"(https?:)?//", src))

    @property
    def notes(self) -> Iterator[str]:
        if self.unknown:
            lines = [f"\n  {name}, first in {at.path}" for name, at in sorted(self.unknown.items())]
            yield "Likelab does not know these, and shows their content plainly:" + "".join(lines)

    def link(self, page: Lesson) -> None:
        """Rewrite a page's addresses and references."""
        self.citations.write(page)
        attached: Mapping[str, bytes] = {}
        for tokens in (each.tokens for each in page.texts):
            for at, block in enumerate(tokens):
                attached = block.meta.get("attachments", attached)
                if block.type == "pasted":
                    tokens[at] = block = line(block)
                if block.children:
                    if any(child.type in _LINKED for child in block.children):
                        block.children = self._line(block.children, page, attached)
                elif block.type in _LINKED:
                    self._line([block], page, attached)

    def _line(self, tokens: Tokens, page: Lesson, attached: Mapping[str, bytes]) -> Tokens:
        result: Tokens = []
        opened = None
        in_anchor = False
        for token in (each for typed in tokens for each in self._as_link(typed, page)):
            count = len(result)
            result.append(token)
            if token.type == "link_open":
                opened = count
            elif token.type == "link_close" and opened is not None:
                count, opened = opened, None
                result[count:] = self._link(result[count:], page)
            elif token.type == "image":
                result[count:] = self._image(token, page, attached, in_anchor or opened is not None)
            elif token.type in ("html_block", "html_inline"):
                in_anchor = token.content[:3] == "<a " or (in_anchor and token.content != "</a>")
                self._html(token, page, attached)
            elif token.type in MATHS:
                self._formula(token, page)
            elif token.type == "diagnostic":
                self._report(token, page)
        return result

    def _report(self, token: Token, page: Lesson) -> None:
        if "fault" in token.meta:
            page.report(token.meta["fault"])
        else:
            self.unknown.setdefault(token.meta["unknown"], token.meta["place"])

    def _as_link(self, token: Token, page: Lesson) -> Tokens:
        r"""Make a link of a lone \eqref, and of an embedded label that is not a cell's."""
        if token.type == "math_inline" and (found := REFERENCE.fullmatch(token.content.strip())):
            made = link("#" + quote(found[2]), style="equation" if found[1] else "bare")
        elif (
            token.type == "pasted"
            and token.meta["form"] == "output"
            and token.content not in self.outputs
            and self.labels.find(token.content, page)
        ):
            made = link("#" + quote(token.content))
        else:
            return [token]
        made[0].meta["place"] = token.meta["place"]
        return made

    def _link(self, tokens: Tokens, page: Lesson) -> Tokens:
        opening, *words, closing = tokens
        href = str(opening.attrs["href"])
        place, style = opening.meta["place"], opening.meta.get("style", "")
        if "page" in opening.meta:
            found = Destination(url_from(page, opening.meta["page"], unquote(href[1:])))
        else:
            found = self._destination(href, place, page, style)
        if opening.markup == "autolink" and found.labelled:
            words = []
        if not words:
            name = unquote(href).removeprefix("#")
            name = name.rpartition("/")[2] if style == "download" else name
            style = "" if style in ("doc", "download", "button") else style
            words = self.labels.wording(found.labelled, style) if found.labelled else [text(name)]
        else:
            words = [each for word in words for each in self._filled(word, found)]
        opening.attrs["href"] = found.url
        for word in words:
            word.meta["place"] = place
        return [opening, *words, closing] if found.url else words

    def _destination(self, href: str, place: Place, page: Lesson, style: str = "") -> Destination:
        try:
            return self.destinations.find(href, place, page, style)
        except CourseError as fault:
            page.report(fault)
            return Destination("")

    def _filled(self, word: Token, found: Destination) -> Tokens:
        """Put a target's number or name where the words of a link ask for it."""
        if word.type != "text" or not _PLACEHOLDER.search(word.content):
            return [word]
        if not found.labelled:
            return [word if found.url else text(_PLACEHOLDER.sub("?", word.content))]
        filled: Tokens = []
        for at, part in enumerate(_PLACEHOLDER.split(word.content)):
            style = "name" if part == "{name}" else "bare"
            filled += self.labels.wording(found.labelled, style) if at % 2 else [text(part)]
        return filled

    def _formula(self, token: Token, page: Lesson) -> None:
        """Put numbers for the references in a formula."""

        def number(reference: re.Match[str]) -> str:
            href = "#" + quote(reference[2])
            found = self._destination(href, token.meta["place"], page, "equation").labelled
            shown = found.target.number if found else "?"
            return rf"\text{{({shown})}}" if reference[1] else rf"\text{{{shown}}}"

        if "ref{" in token.content:
            token.meta["tex"] = REFERENCE.sub(number, token.meta.get("tex", token.content))

    def _image(
        self, token: Token, page: Lesson, attached: Mapping[str, bytes], is_in_link: bool
    ) -> Tokens:
        src = str(token.attrs["src"])
        try:
            url = self._embedded(src, token, page, attached)
        except CourseError as fault:
            page.report(fault)
            name = token.content or unquote(src).rpartition("/")[2]
            return element("span", "missing", [text(gettext("Missing picture: {name}", name=name))])
        if url is None and is_in_link:
            return [text(token.content or gettext("Link"))]
        if url is None:
            name = token.content or unquote(src).partition("?")[0].rpartition("/")[2]
            return element(
                "span", "embed", link(in_full(src), gettext("Picture: {name}", name=name))
            )
        token.attrs |= self.attachments.size(url)
        token.attrs["loading"] = "lazy"  # An embedded cell must not fetch its lesson's pictures.
        token.attrs["src"] = url if url.startswith("data:") else page.root + url
        return [token]

    def _html(self, token: Token, page: Lesson, attached: Mapping[str, bytes]) -> None:
        place = token.meta["place"]

        def replace(found: re.Match[str]) -> str:
            before, name, address = found[1], found[2], address_in(found)
            if name.lower() == "href":
                url = self._destination(address, place, page).url
            elif url := self._embedded(address, token, page, attached) or "":
                url = url if url.startswith("data:") else page.root + url
            else:
                remedy = "Save a copy in the course's folder, or make it a link."
                problem = f"{address} is on another site, so it would not work offline."
                raise place.fault(problem, remedy)
            return f'{before}{name}="{html.escape(url)}"' if url else before

        try:
            token.content = ATTRIBUTE.sub(replace, token.content)
        except CourseError as fault:
            page.report(fault)
            token.content = ""

    def _embedded(
        self, src: str, token: Token, page: Lesson, attached: Mapping[str, bytes]
    ) -> str | None:
        """Publish an image, and keep it with its token for the lesson's notebook."""
        place = token.meta["place"]
        starts = self.destinations.starts(src, place, page)
        url = self.attachments.picture(src, place, starts, attached)
        if url and (data := self.attachments.files.get(unquote(url))):
            token.meta.setdefault("images", {})[page.root + url] = (Path(unquote(url)).suffix, data)
        return url
