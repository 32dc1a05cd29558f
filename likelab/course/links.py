"""Check every link and image, and point it at its place in the site."""

import html
import io
import os
import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from os.path import isfile
from pathlib import Path
from urllib.parse import SplitResult, quote, unquote, urlsplit

from markdown_it.token import Token

from likelab.cache import digest
from likelab.course.files import is_publishable, spelt
from likelab.course.markdown import slug
from likelab.course.model import Lesson, Place
from likelab.course.outline import page_name
from likelab.errors import suggest
from likelab.memo import Memo

OWN_PAGES = ("playground", "progress", "search", "class-view", "credits")
"""The pages that every site has."""

_PAGE_SUFFIXES = (".md", ".markdown", ".ipynb", ".html")
ATTRIBUTE = re.compile(
    r"""(<\w[^<>]*?\s)(src|href)\s*=\s*("[^"]*"|'[^']*'|[^\s>]+?(?=/?>|\s))""", re.IGNORECASE
)
"""The start of a tag, the name of its address, and that address with any quotation marks."""


def url_of(page: str, anchor: str = "") -> str:
    return quote(f"{page}.html") + (f"#{quote(anchor)}" if anchor else "")


def attach(files: dict[str, bytes], name: str, data: bytes) -> str:
    """Add a file under a path that depends on its contents, and return its URL."""
    files[path := f"files/{digest(data)}/{unicodedata.normalize('NFC', name)}"] = data
    return quote(path)


def address_in(attribute: re.Match[str]) -> str:
    return html.unescape(attribute[3].strip("\"'"))


class Linker:
    def __init__(self, folder: Path, pages: Iterable[Lesson], memo: Memo) -> None:
        self.folder, self.memo = folder.resolve(), memo
        self.attachments: dict[str, bytes] = {}
        self.anchors: dict[str, set[str]] = {name: set() for name in OWN_PAGES}
        self.exercises: dict[Path, str] = {}
        self.sources: list[str] = []
        for page in pages:
            self.sources.append(page.place.path.name)
            self.anchors[page.name] = set(_anchors(page))
            for task in page.tasks:
                url = url_of(page.name, f"exercise-{task.exercise.id}")
                self.exercises[task.exercise.path.resolve()] = url

    def link(self, page: Lesson) -> list[str]:
        """Rewrite a page's addresses, and return all that was rewritten."""
        attached: dict[str, bytes] = {}
        rewritten = []
        for token in page.walk():
            attached = token.meta.get("attachments", attached)
            if token.type == "link_open":
                href = token.meta["written"] = str(token.attrs["href"])
                token.attrs["href"] = url = self._target(href, token, page)
                rewritten.append(url)
            elif token.type == "image":
                src = token.meta["written"] = str(token.attrs["src"])
                token.attrs["src"] = url = self._embedded(src, token, attached)
                if image := self.attachments.get(unquote(url)):
                    token.attrs |= self.memo.recall(["size", url], partial(_size, image))
                rewritten.append(url)
            elif token.type in ("html_block", "html_inline"):
                self._link_html(token, page, attached)
                rewritten.append(token.content)
        return rewritten

    def _link_html(self, token: Token, page: Lesson, attached: dict[str, bytes]) -> None:
        def replace(found: re.Match[str]) -> str:
            before, name, url = found[1], found[2], address_in(found)
            if name.lower() == "src":
                url = self._embedded(url, token, attached)
            else:
                url = self._target(url, token, page)
            return f'{before}{name}="{html.escape(url)}"'

        token.content = ATTRIBUTE.sub(replace, token.content)

    def _target(self, href: str, token: Token, page: Lesson) -> str:
        place: Place = token.meta["place"]
        url = _split(href, place)
        if url.scheme or url.netloc:
            return href
        name, anchor = page.name, unquote(url.fragment)
        if url.path:
            path = spelt(place.path.parent, unquote(url.path)).resolve()
            if path in self.exercises:
                return self.exercises[path]
            # A notebook that is not a lesson is a download.
            is_download = path.suffix == ".html" or (
                path.suffix == ".ipynb" and path.parent != self.folder
            )
            if path.suffix.lower() not in _PAGE_SUFFIXES or (is_download and isfile(path)):
                return self._local_file(href, place) + (f"#{url.fragment}" if anchor else "")
            name = page_name(path, self.folder)
            if path.parent != self.folder or name not in self.anchors:
                problem = f"The link to {unquote(url.path)} leads to no lesson."
                raise place.fault(problem, self._remedy(path, place))
        if anchor and anchor not in self.anchors[name]:
            anchor = slug(anchor)  # Jupyter's anchors keep their capitals and punctuation.
            if anchor not in self.anchors[name]:
                problem = f"The link to {unquote(href)} leads to no heading."
                raise place.fault(problem, suggest(anchor, self.anchors[name]))
        return f"#{quote(anchor)}" if name == page.name and anchor else url_of(name, anchor)

    def _remedy(self, path: Path, place: Place) -> str:
        if not isfile(path):
            up = Path(os.path.relpath(self.folder, place.path.parent.resolve()))
            typed, names = (up / path.name).as_posix(), [(up / n).as_posix() for n in self.sources]
            return suggest(typed, names)
        if path.parent == self.folder / "exercises":
            return "To place an exercise, give its link a paragraph with nothing else in it."
        return "Lessons are at the top of the course, and are not READMEs or named with a _ first."

    def _embedded(self, src: str, token: Token, attached: dict[str, bytes]) -> str:
        """Publish an image, and keep it with its token for the lesson's notebook."""
        url = self._source(src, token.meta["place"], attached)
        if data := self.attachments.get(unquote(url)):
            token.meta.setdefault("images", {})[src] = (Path(unquote(url)).suffix, data)
        return url

    def _source(self, src: str, place: Place, attached: dict[str, bytes]) -> str:
        url = _split(src, place)
        if url.scheme == "data":
            return src
        if url.scheme == "attachment":
            if (name := unquote(url.path)) not in attached:
                raise place.fault(f"This cell has no attachment {name}.", suggest(name, attached))
            return attach(self.attachments, Path(name).name, attached[name])
        if url.scheme or url.netloc:
            remedy = "Save a copy in the course's folder, or make it a link."
            raise place.fault(f"{src} is on another site, so it would not work offline.", remedy)
        return self._local_file(src, place)

    def _local_file(self, href: str, place: Place) -> str:
        name = unquote(urlsplit(href).path)
        if not isfile(path := spelt(place.path.parent, name)):
            inside = path.parent.resolve().is_relative_to(self.folder)
            near = [file.name for file in path.parent.glob("[!.]*") if inside and file.is_file()]
            remedy = suggest(path.name, near) if near else "Check the folder and the name."
            if name.startswith("www."):
                remedy = "Begin a web address with https://."
            elif isfile(spelt(place.path.parent, unquote(href))):
                remedy = "In an address, write # as %23 and ? as %3F."
            raise place.fault(f"There is no file {name}.", remedy)
        if not is_publishable(path, self.folder):
            remedy = "Put it inside the course's folder, under a name that starts with no dot."
            raise place.fault(f"{name} is hidden, or outside the course.", remedy)
        return attach(self.attachments, path.name, path.read_bytes())


def _split(address: str, place: Place) -> SplitResult:
    typed = unquote(address)
    try:
        url = urlsplit(address)
    except ValueError:
        url = None
    if url is None or "\0" in typed:
        raise place.fault(f"{typed!r} is not an address.", "Correct it.")
    if url.scheme == "file" or len(url.scheme) == 1:
        raise place.fault(f"{typed} is on your own computer.", "Copy it into the course.")
    if not url.scheme and "\\" in unquote(url.path):
        raise place.fault(f"{typed} has a backslash.", "Write / between folders, on Windows too.")
    return url


def _anchors(page: Lesson) -> Iterable[str]:
    for token in page.walk():
        if "id" in token.attrs:
            yield str(token.attrs["id"])
        if "task" in token.meta:
            yield f"exercise-{token.meta['task'].exercise.id}"
        if "example" in token.meta:
            yield f"example-{token.meta['example'].id}"
        if token.type in ("html_block", "html_inline"):
            yield from re.findall(r"""\s(?:id|name)=["']([^"']+)""", token.content)


def _size(image: bytes) -> dict[str, int]:
    """Return a bitmap's width and height, so that the page does not jump when it loads."""
    from PIL import Image, ImageOps, UnidentifiedImageError

    with suppress(UnidentifiedImageError), Image.open(io.BytesIO(image)) as opened:
        width, height = ImageOps.exif_transpose(opened).size
        return {"width": width, "height": height}
    return {}
