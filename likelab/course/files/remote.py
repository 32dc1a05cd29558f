"""Fetch the data and pictures that a course takes from an address, once, for the site to ship."""

import mimetypes
import os
import re
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urljoin, urlsplit

from likelab.cache import cached_file, cached_folder, digest
from likelab.course.config import fault_in
from likelab.course.files.paths import LARGEST_FILE, is_publishable, path_on_disk
from likelab.course.files.pictures import as_picture
from likelab.report import megabytes
from pycore.running.remote import normalised

HEADERS = ("Content-Type", "Content-Encoding")
"""What a response keeps. Others would differ from build to build, or be private."""
MOST_REDIRECTS = 10


class Remote:
    """*table* is the [remote] of course.toml. A response is kept as HTTP: headers, then body."""

    def __init__(self, folder: Path, table: Mapping[str, str]) -> None:
        for address, place in table.items():
            _check_entry(folder, address, place)
        self.folder = folder
        self.table = {normalised(address): place for address, place in table.items()}
        self._outcomes: dict[str, Path | str] = {}
        """For each address, the file of its response or the reason why there is none."""
        self._pictures: set[str] = set()

    def response(self, url: str) -> Path:
        """Return the file that holds the response from *url*, or raise OSError."""
        if url not in self._outcomes:
            try:
                self._outcomes[url] = self._fetch(normalised(url))
            except (OSError, ValueError) as error:
                self._outcomes[url] = str(error)
        if isinstance(outcome := self._outcomes[url], str):
            raise OSError(outcome)
        return outcome

    def prefetch(self, urls: Iterable[str]) -> None:
        """Fetch several addresses at once, so that asking for each in turn is quick."""

        def attempt(url: str) -> None:
            with suppress(OSError):
                self.response(url)

        with ThreadPoolExecutor(8) as pool:
            list(pool.map(attempt, set(urls)))

    def picture(self, url: str) -> tuple[str, bytes] | None:
        """Return a file name and its contents, or None if the picture cannot be had."""
        self._pictures.add(url)
        try:
            suffix, data = as_picture(self.response(url).read_bytes().partition(b"\r\n\r\n")[2])
        except OSError as error:
            self._outcomes[url] = str(error)
            return None
        stem = PurePosixPath(unquote(urlsplit(url).path)).stem
        return (re.sub(r"[^\w-]+", "-", stem)[:60] or "picture") + suffix, data

    def notes(self, data: Iterable[str]) -> list[str]:
        """Say what became of the pictures, and of the addresses in *data*."""
        copied, missing = [], []
        for url in sorted({*self._pictures, *data}):
            if isinstance(outcome := self._outcomes[url], Path):
                copied.append(f"\n  {url} ({megabytes(outcome.stat().st_size)})")
            elif url in self._pictures:
                missing.append(f"\n  {url}: {outcome}")
        lists = {
            "The site holds a copy of each of these:": copied,
            "These pictures could not be had, and are links:": missing,
        }
        return [title + "".join(lines) for title, lines in lists.items() if lines]

    def _fetch(self, url: str) -> Path:
        place = self._mapped(url)
        if isinstance(place, Path):
            return self._copy(place)
        if not place and not _may_fetch():
            raise OSError("LIKELAB_FETCH_REMOTE is 0, and [remote] has no entry for it")
        from likelab.download import with_retries  # It is slow to import.

        def download(folder: Path) -> None:
            response = with_retries(partial(_download, place or url, is_listed=bool(place)))
            (folder / "response.bin").write_bytes(response)

        key = digest(str(self.folder.resolve()), url, place)
        return cached_folder("remote", key, download) / "response.bin"

    def _mapped(self, url: str) -> Path | str | None:
        """Return the file or address that the table's longest matching entry gives for *url*."""
        for start in sorted(self.table, key=len, reverse=True):
            rest, place = url.removeprefix(start), self.table[start]
            if not url.startswith(start) or not (start[-1] == "/" or rest[:1] in ("", "/", "?")):
                continue
            path = unquote(rest.partition("?")[0]).lstrip("/")
            if ".." in re.split(r"[/\\]", path):
                raise OSError("it leads out of its entry in [remote]")
            if _is_address(place):
                return f"{place.rstrip('/')}/{rest.lstrip('/')}" if path else place + rest
            return path_on_disk(self.folder, f"{place}/{path}")
        return None

    def _copy(self, path: Path) -> Path:
        if not (path.is_file() and is_publishable(path, self.folder)):
            raise OSError(f"[remote] leads to {path}, which is not a file of the course")
        if path.stat().st_size > LARGEST_FILE:
            raise OSError(f"{path} is larger than {LARGEST_FILE / 1e6:g} MB")
        kind, encoding = mimetypes.MimeTypes().guess_type(path.name)
        headers = {"Content-Type": kind} if kind and not encoding else {}
        return cached_file("remote", "response.bin", _response(headers, path.read_bytes()))


def _may_fetch() -> bool:
    return os.environ.get("LIKELAB_FETCH_REMOTE") != "0"


def _is_address(text: str) -> bool:
    return bool(re.match(r"(?i)https?://[^/\[]|https?://\[[\w:.]+\]", text))


def _check_entry(folder: Path, address: str, place: str) -> None:
    if not _is_address(address):
        problem = f"{address} in [remote] is not an http or https address."
        raise fault_in(folder, address, problem, 'Write "https://example.org/data/" = "copies/".')
    if not _is_address(place):
        path = path_on_disk(folder, place)
        if not (path.exists() and is_publishable(path, folder)):
            problem = f"{place} in [remote] is not a file or folder of the course."
            remedy = "Name one inside the course that is not hidden, or an http or https address."
            raise fault_in(folder, address, problem, remedy)


def _download(url: str, *, is_listed: bool) -> bytes:
    """Follow redirects. Only the server that course.toml lists may be on the builder's network."""
    from urllib.error import HTTPError

    from likelab.course.files.network import request
    from likelab.download import Refused, read_body

    listed = urlsplit(url)[:2] if is_listed else None
    for _ in range(MOST_REDIRECTS):
        is_trusted = urlsplit(url)[:2] == listed
        if not (is_trusted or _may_fetch()):
            raise Refused(f"it redirects to {url}, and LIKELAB_FETCH_REMOTE is 0")
        with request(normalised(url), may_be_local=is_trusted) as response:
            if response.status == 200:
                headers = {name: value for name in HEADERS if (value := response.headers[name])}
                return _response(headers, read_body(response, LARGEST_FILE))
            if response.status // 100 != 3 or "Location" not in response.headers:
                raise HTTPError(url, response.status, response.reason, response.headers, None)
            url = urljoin(url, response.headers["Location"])
    raise Refused(f"it redirects more than {MOST_REDIRECTS} times")


def _response(headers: Mapping[str, str], body: bytes) -> bytes:
    lines = [f"{name}: {' '.join(value.split())}" for name, value in headers.items()]
    lines = ["HTTP/1.1 200 OK", *lines, f"Content-Length: {len(body)}", "Connection: close", "", ""]
    return "\r\n".join(lines).encode("latin-1") + body
