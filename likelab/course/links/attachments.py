"""Publish the pictures and downloads that pages name."""

import io
import unicodedata
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from os.path import isfile
from pathlib import Path
from urllib.parse import SplitResult, quote, unquote, urlsplit

from likelab.cache import digest
from likelab.course.files.paths import is_publishable, path_on_disk
from likelab.course.files.remote import Remote
from likelab.course.model import Place
from likelab.course.notebooks.ipynb import without_removed
from likelab.errors import suggest
from likelab.memo import Memo

PICTURES = (".svg", ".png", ".gif", ".jpg", ".jpeg", ".webp")
"""What the * of plot.* may stand for, the best first."""


def attach(files: dict[str, bytes], name: str, data: bytes) -> str:
    """Add a file under a path that depends on its contents, and return its URL."""
    files[path := f"files/{digest(data)}/{unicodedata.normalize('NFC', name)}"] = data
    return quote(path)


class Attachments:
    def __init__(self, folder: Path, remote: Remote, memo: Memo) -> None:
        self.folder, self.remote, self.memo = folder, remote, memo
        self.files: dict[str, bytes] = {}

    def picture(
        self, src: str, place: Place, starts: Sequence[Path], attached: Mapping[str, bytes]
    ) -> str | None:
        """Return a picture's URL in the site, or None if it is elsewhere and cannot be had."""
        url = split(src, place)
        if url.scheme == "data":
            return src
        if url.scheme == "attachment":
            if (name := unquote(url.path)) not in attached:
                raise place.fault(f"This cell has no attachment {name}.", suggest(name, attached))
            return attach(self.files, Path(name).name, attached[name])
        if url.scheme or url.netloc:
            copy = self.remote.picture(in_full(src))
            return attach(self.files, *copy) if copy else None
        if not Path(stem := url.path.removesuffix(".*")).suffix:
            names = (stem + suffix for suffix in PICTURES)
            src = next((name for name in names if isfile(located(name, starts))), src)
        return self.local(src, place, starts)

    def size(self, url: str) -> dict[str, int]:
        """Return a bitmap's width and height, so that the page does not jump when it loads."""
        data = self.files.get(unquote(url))
        return self.memo.recall(["size", url], partial(_size, data)) if data else {}

    def local(self, href: str, place: Place, starts: Sequence[Path]) -> str:
        name = unquote(urlsplit(href).path)
        if not isfile(path := located(urlsplit(href).path, starts)):
            inside = path.parent.resolve().is_relative_to(self.folder)
            near = [file.name for file in path.parent.glob("[!.]*") if inside and file.is_file()]
            remedy = suggest(path.name, near) if near else "Check the folder and the name."
            if name.startswith("www."):
                remedy = "Begin a web address with https://."
            elif isfile(located(href, starts)):
                remedy = "In an address, write # as %23 and ? as %3F."
            raise place.fault(f"There is no file {name}.", remedy)
        if not is_publishable(path, self.folder):
            remedy = "Put it inside the course's folder, under a name that starts with no dot."
            raise place.fault(f"{name} is hidden, or outside the course.", remedy)
        data = path.read_bytes()
        data = without_removed(data, keep_code=False) if path.suffix == ".ipynb" else data
        return attach(self.files, path.name, data)


def in_full(address: str) -> str:
    return "https:" + address if address.startswith("//") else address


def located(address: str, starts: Sequence[Path]) -> Path:
    """Return the file at a relative address, from the first of some folders that has it."""
    paths = [path_on_disk(start, unquote(address).lstrip("/")) for start in starts]
    return next(filter(isfile, paths), paths[0])


def split(address: str, place: Place) -> SplitResult:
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


def _size(image: bytes) -> dict[str, int]:
    from PIL import ExifTags, Image

    with suppress(OSError, Image.DecompressionBombError), Image.open(io.BytesIO(image)) as opened:
        # Asking a PNG that has no Exif for it would decode every pixel.
        exif: Mapping[int, int] = opened.getexif() if "exif" in opened.info else {}
        is_turned = exif.get(ExifTags.Base.Orientation) in (5, 6, 7, 8)
        width, height = opened.size[:: -1 if is_turned else 1]
        return {"width": width, "height": height}
    return {}
