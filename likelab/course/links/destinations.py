"""Work out where a link leads: to a page, a heading, a label, a file or another site."""

import os
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from os.path import isfile
from pathlib import Path
from urllib.parse import quote, unquote

from likelab.course.links.attachments import Attachments, located, split
from likelab.course.links.labels import Labelled, Labels
from likelab.course.markdown import slug
from likelab.course.model import Book, Format, Lesson, Place
from likelab.course.settings import setting
from likelab.course.syntax.elements import Target, line, text
from likelab.course.syntax.terms import singulars
from likelab.errors import CourseError, suggest

OWN_PAGES = ("playground", "progress", "search", "class-view", "credits")
"""The pages that every site has."""
EMBED_PAGE = "embed-cell"
"""The page that embedded cells are addressed through."""

_PAGE_SUFFIXES = (".md", ".markdown", ".ipynb", ".qmd", ".html")
_SITES = {"doi": "https://doi.org/", "wiki": "https://en.wikipedia.org/wiki/"}
"""MyST's short ways to write an address."""


def url_of(page: str, anchor: str = "") -> str:
    return quote(f"{page}.html") + (f"#{quote(anchor)}" if anchor else "")


def url_from(page: Lesson, name: str, anchor: str) -> str:
    return f"#{quote(anchor)}" if name == page.name and anchor else page.root + url_of(name, anchor)


@dataclass(frozen=True)
class Destination:
    url: str
    """Empty for another project whose address is not known."""
    labelled: Labelled | None = None


class Destinations:
    def __init__(
        self, book: Book, pages: Sequence[Lesson], labels: Labels, attachments: Attachments
    ) -> None:
        self.book, self.labels, self.attachments = book, labels, attachments
        self.folder = attachments.folder
        self._locate = cache(self._file_and_page)  # Many links lead to one page.
        self.pages = {page.name: page for page in pages}
        self.names = {_stem(book.folder / f"{n}.html"): n for n in (*OWN_PAGES, *self.pages)}
        self.names |= {_stem(page.place.path): page.name for page in pages}
        self.anchors: dict[str, dict[str, Target]] = {name: {} for name in OWN_PAGES}
        self.anchors |= {page.name: dict(anchors_in(page)) for page in pages}
        self.exercises = {
            exercise.path.resolve(): url_of(page.name, f"exercise-{exercise.id}")
            for page in pages
            for exercise in page.exercises
        }

    def starts(self, address: str, place: Place, page: Lesson) -> list[Path]:
        """Return the folders that an address may start from. Formats differ on included files."""
        if address.startswith("/"):
            return [self.book.folder, self.folder]
        also = [] if page.format is Format.LIKELAB else [page.place.path.parent]
        return [place.path.parent, *also]

    def find(self, href: str, place: Place, page: Lesson, style: str = "") -> Destination:
        """Raise a CourseError if *href* leads nowhere. *style* is the role it was written in."""
        if style == "term":
            return self._term(unquote(href[1:]), place, page)
        if page.format is Format.MYST:
            href = re.sub(r"^(project|path):", "", href)
            if elsewhere := self._elsewhere(href):
                return elsewhere
        if page.format is not Format.LIKELAB and href.startswith("www."):
            return Destination(f"https://{href}")
        label = self.labels.find(unquote(href).removeprefix("#"), page)
        if label and href.startswith("#"):
            return self._at(label, page)
        # In MyST a bare label is an address too, though a page of that name comes first.
        label = label if page.format is Format.MYST else None
        if label and ":" in href:
            return self._at(label, page)
        try:
            return self._by_path(href, place, page, style)
        except CourseError:
            if label:
                return self._at(label, page)
            raise

    def _at(self, found: Labelled, page: Lesson) -> Destination:
        return Destination(url_from(page, found.page.name, found.anchor), found)

    def _term(self, label: str, place: Place, page: Lesson) -> Destination:
        for name in singulars(label):
            if found := self.labels.find(name, page):
                return self._at(found, page)
        term = label.removeprefix("term-").replace("-", " ")
        known = [name[5:].replace("-", " ") for name in self.labels.names if name[:5] == "term-"]
        near = get_close_matches(term.casefold(), known, n=1)
        remedy = (
            f"Did you mean {near[0]}?" if near else "Define it in a glossary, or remove {term}."
        )
        raise place.fault(f"No glossary has the term {term}.", remedy)

    def _elsewhere(self, href: str) -> Destination | None:
        site, colon, rest = href.removeprefix("#").replace("%3A", ":").partition(":")
        if colon and site in _SITES:
            return Destination(_SITES[site] + rest)
        if colon and site in ("xref", "inv", "rrid", "ror"):
            return Destination("")
        known = setting(self.book.settings, "sphinx", "config", "intersphinx_mapping", site)
        if colon and isinstance(known, list) and known:
            page = "" if href.startswith("#") else f"{rest}.html"
            return Destination(f"{str(known[0]).rstrip('/')}/{page}")
        return None

    def _by_path(self, href: str, place: Place, page: Lesson, style: str) -> Destination:
        url = split(href, place)
        if url.scheme or url.netloc:
            return Destination(href)
        name, anchor = page.name, unquote(url.fragment)
        if url.path:
            starts = self.starts(url.path, place, page)
            path, found = self._locate(url.path, tuple(starts), page.format)
            if path in self.exercises:
                return Destination(page.root + self.exercises[path])
            is_page = path.suffix.lower() in _PAGE_SUFFIXES
            if found is None and (not is_page or self._is_download(path, style)):
                file = page.root + self.attachments.local(href, place, starts)
                return Destination(file + (f"#{url.fragment}" if anchor else ""))
            if found is None:
                problem = f"The link to {unquote(url.path)} leads to no lesson."
                raise place.fault(problem, self._remedy(path, place))
            name = found
        if not anchor:
            linked = self.pages.get(name)
            whole = linked and Target("Chapter", line(text(linked.title)), number=linked.number)
            labelled = Labelled(linked, "", whole) if linked and whole else None
            return Destination(url_from(page, name, ""), labelled)
        parts = (other.name for other in self.pages.values() if other.split_from == name)
        name = next((each for each in (name, *parts) if anchor in self.anchors[each]), name)
        # Jupyter's anchors keep their capitals and punctuation. Pandoc's lose a leading number.
        known = self.anchors[name]
        spellings = [anchor, slug(anchor)]
        spellings += [] if page.format is Format.LIKELAB else _alike(anchor, known)
        if typed := next((each for each in spellings if each in known), None):
            return self._at(Labelled(self.pages[name], typed, known[typed]), page)
        if page.format is Format.MYST and not url.path:  # Any heading of the book will do.
            for other in (other for other in self.pages if anchor in self.anchors[other]):
                found_there = Labelled(self.pages[other], anchor, self.anchors[other][anchor])
                return self._at(found_there, page)
        if style:
            near = get_close_matches(anchor, self.labels.names, n=1)
            remedy = suggest(anchor, near) if near else "Correct it, or add the label."
            raise place.fault(f"Nothing in the book has the label {anchor}.", remedy)
        problem = f"The link to {unquote(href)} leads to no heading."
        raise place.fault(problem, suggest(slug(anchor), known))

    def _file_and_page(
        self, address: str, starts: Sequence[Path], format: Format
    ) -> tuple[Path, str | None]:
        path = located(address, starts).resolve()
        may_be_page = path.suffix.lower() in _PAGE_SUFFIXES or not isfile(path)
        return path, self._page_at(address, starts, format) if may_be_page else None

    def _page_at(self, address: str, starts: Sequence[Path], format: Format) -> str | None:
        """Return the name of a page. In a book, its address may lack the suffix."""
        addresses = [address] if Path(address).suffix.lower() in _PAGE_SUFFIXES else []
        if format is not Format.LIKELAB:
            addresses += [f"{address.rstrip('/')}.html", f"{address}/index.html"]
        paths = (located(each, [start]) for each in addresses for start in starts)
        return next((self.names[stem] for stem in map(_stem, paths) if stem in self.names), None)

    def _is_download(self, path: Path, style: str) -> bool:
        """A notebook that is not a lesson is a download, unless a table of contents left it out."""
        is_spare = path.parent != self.folder and self.book.format is Format.LIKELAB
        is_wanted = style == "download" or path.suffix == ".html"
        return isfile(path) and (is_wanted or (path.suffix == ".ipynb" and is_spare))

    def _remedy(self, path: Path, place: Place) -> str:
        if not isfile(path):
            here = place.path.parent.resolve()
            paths = [page.place.path.resolve() for page in self.pages.values()]
            names = [Path(os.path.relpath(each, here)).as_posix() for each in (path, *paths)]
            near = get_close_matches(names[0], names[1:], n=1)
            return suggest(names[0], near) if near else "Check the folder and the name."
        if path.parent == self.folder / "exercises":
            return "To place an exercise, give its link a paragraph with nothing else in it."
        return "That file is not published. List it in the table of contents, or under order."


def _stem(path: Path) -> str:
    name = "index" if path.stem.lower() == "index" else path.stem
    return unicodedata.normalize("NFC", str(path.parent.resolve() / name))


def _alike(anchor: str, known: Iterable[str]) -> list[str]:
    """Return the anchors that have the same letters. Each tool has its own rule for the rest."""

    def letters(name: str) -> str:
        return re.sub(r"[\W_]", "", name.casefold()).lstrip("0123456789")

    return [each for each in known if letters(each) == letters(anchor) != ""]


def anchors_in(page: Lesson) -> Iterable[tuple[str, Target]]:
    unnamed = Target()
    for token in page.walk():
        if token.type == "text":
            continue
        if "id" in token.attrs:
            yield str(token.attrs["id"]), token.meta.get("target", unnamed)
        if "exercise" in token.meta:
            yield f"exercise-{token.meta['exercise'].id}", unnamed
        if "example" in token.meta:
            yield f"example-{token.meta['example'].id}", unnamed
        if token.type in ("html_block", "html_inline"):
            names = re.findall(r"""\s(?:id|name)=["']([^"']+)""", token.content)
            yield from ((name, unnamed) for name in names)
        for name in token.meta.get("anchors", ()):
            yield name, unnamed
