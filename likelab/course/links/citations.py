"""Write out a book's citations by author and year, and its lists of references."""

import re
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from urllib.parse import quote

from markdown_it.token import Token

from likelab.course.files.paths import is_publishable, path_on_disk
from likelab.course.links.bibliography import Work, works_in
from likelab.course.links.labels import Labels
from likelab.course.model import Book, Format, Lesson
from likelab.course.syntax.elements import Tokens, anchor, element, line, link, text
from likelab.course.text import read_text
from likelab.errors import CourseError
from likelab.memo import Memo
from pycore.language import gettext

Item = tuple[str, str, str, bool]
"""The words before a key, the key, the words after, and whether the author is left out."""

_LABEL_PREFIX = re.compile(r"(?i)(fig|tbl|lst|eq|sec|thm|lem|cor|prp|cnj|def|exm|exr)-")


class Citations:
    """A page's citations lead to its own list, or else the book's, or else one added to it."""

    def __init__(
        self, folder: Path, book: Book, pages: Sequence[Lesson], labels: Labels, memo: Memo
    ) -> None:
        self.labels = labels
        self.works: dict[str, Work] = {}
        keys = {page.name: list(_keys(page)) for page in pages}
        self.citing = {name for name, some in keys.items() if some}
        self.lists = {page.name: token for page in pages for token in _lists(page)}
        for path, page in _files(book, pages).items():
            if (self.lists or any(keys.values())) and is_publishable(path, folder):
                self._read(path, page, memo)
        self.cited = {name: self.works.keys() & some for name, some in keys.items()}
        with_book_list = (
            p for p in pages if p.name in self.lists and not self.lists[p.name].meta["is_local"]
        )
        self.book_list_page = next(with_book_list, None)

    def _read(self, path: Path, page: Lesson, memo: Memo) -> None:
        try:
            if path.suffix.lower() not in (".bib", ".bibtex") or not path.is_file():
                raise page.place.fault(f"There is no BibTeX file {path.name}.", "Name a .bib file.")
            bibtex = read_text(path)
        except CourseError as fault:
            page.warnings.append(fault)
            return
        works, faults = memo.call(["works", str(path)], partial(works_in, bibtex, path))
        self.works = works | self.works
        page.warnings.extend(faults)

    def write(self, page: Lesson) -> None:
        """Replace a page's citations and lists of references by their text."""
        tokens, cited = page.text.tokens, self.cited.get(page.name, set())
        for block in tokens if page.name in self.citing else ():
            if any(child.type == "citation" for child in block.children or ()):
                block.children = [t for c in block.children or () for t in self._cite(c, page)]
        own = self.lists.get(page.name)
        if own and not own.meta["is_local"]:
            cited = set(self.works) if own.meta["all"] else set().union(*self.cited.values())
        if own:
            at = next(at for at, token in enumerate(tokens) if token is own)
            tokens[at : at + 1] = made = self._list(cited)
            tokens[:] = [token for token in tokens if token.type != "bibliography"]
        elif cited and not self.book_list_page:
            title = line(text(gettext("References")))
            is_titled = tokens[-1].type == "heading_close"  # The author left it for the list.
            heading = [] if is_titled else element("h2", "", [title])
            tokens += (made := heading + self._list(cited))
        else:
            made = []
        for token in (token for block in made for token in (block, *(block.children or ()))):
            token.meta["place"] = page.place

    def _cite(self, token: Token, page: Lesson) -> Tokens:
        if token.type != "citation":
            return [token]
        items: list[Item] = token.meta["items"]
        style, place = token.meta["style"], token.meta["place"]
        keys = [key for _, key, _, _ in items]
        missing = [
            k for k in keys if k.casefold() not in self.works and not self._is_label(k, page)
        ]
        # In prose, @name is as likely to be a decorator or a person.
        is_prose = token.content.startswith("@") and not _LABEL_PREFIX.match(keys[0])
        for key in missing if not is_prose else ():
            remedy = "Correct it, or add it to the book's .bib file."
            page.report(place.fault(f"No work or label has the key {key}.", remedy))
        if len(missing) == len(keys):
            return [text(token.content)]
        is_bracketed = style == "brackets" and any(key.casefold() in self.works for key in keys)
        made = [text("(")] if is_bracketed else []
        for at, item in enumerate(items):
            made += [text("; " if is_bracketed else ", ")] if at else []
            made += self._item(item, style, page)
        made += [text(")")] if is_bracketed else []
        for each in made:
            each.meta["place"] = place
        return made

    def _is_label(self, key: str, page: Lesson) -> bool:
        return bool(self.labels.find(key, page)) or bool(re.match(r"10\.\d{4,}/", key))

    def _item(self, item: Item, style: str, page: Lesson) -> Tokens:
        before, key, after, is_bare = item
        work = self.works.get(key.casefold())
        if not work and self.labels.find(key, page):
            usual = "kind" if page.format is Format.QUARTO else ""
            wording = "bare" if is_bare or before.strip() else usual
            return [text(before), *link("#" + quote(key), style=wording), text(after)]
        if not work:
            is_doi = self._is_label(key, page)
            named = link(f"https://doi.org/{quote(key)}", f"doi:{key}") if is_doi else [text(key)]
            return [text(before), *named, text(after)]
        list_page = (
            page if page.name in self.lists or not self.book_list_page else self.book_list_page
        )
        words = work.year if is_bare else f"{work.cited_as}, {work.year}"
        if style == "text":
            words, after = f"{work.cited_as} ({work.year}{after})", ""
        made = link("#" + quote(_anchor(key)), work.cited_as if style == "author" else words)
        made[0].attrs["title"], made[0].meta["page"] = work.title, list_page.name
        return [text(before), *made, text(after)]

    def _list(self, keys: Iterable[str]) -> Tokens:
        def order(key: str) -> tuple[str, ...]:
            work = self.works[key]
            return (work.authors or work.title).casefold(), work.year, key

        entries: Tokens = []
        for key in sorted(keys, key=order):
            work = self.works[key]
            words = [*anchor(_anchor(key)), text(f"{work.authors} ({work.year}). ".lstrip())]
            words += element("cite", "", _with_maths(work.title.rstrip(".")))
            words += [text(" " if work.title[-1:] in "?!" else ". "), *_with_maths(work.source)]
            words += [text(". ")] if work.source else []
            words += link(work.url, work.url.partition("//")[2]) if work.url else []
            entries += element("li", "", [line(*words)])
        return element("ul", "references", entries)


def _anchor(key: str) -> str:
    return f"cite-{key.casefold()}"


def _with_maths(words: str) -> Tokens:
    parts = enumerate(re.split(r"\$([^$]+)\$", words))
    return [Token("math_inline", "math", 0, content=p) if at % 2 else text(p) for at, p in parts]


def _keys(page: Lesson) -> Iterable[str]:
    for token in page.text.walk() if page.format in (Format.MYST, Format.QUARTO) else ():
        if token.type == "citation":
            yield from (key.casefold() for _, key, _, _ in token.meta["items"])


def _lists(page: Lesson) -> Tokens:
    return [token for token in page.text.tokens if token.type == "bibliography"][:1]


def _files(book: Book, pages: Sequence[Lesson]) -> dict[Path, Lesson]:
    """Return each bibliography, with the page under which its faults are reported."""
    files = dict.fromkeys(book.bibliography, pages[0])
    for page in pages:
        named = page.settings.get("bibliography") or []
        for name in named if isinstance(named, list) else [named]:
            files.setdefault(path_on_disk(page.place.path.parent, str(name)), page)
    return files
