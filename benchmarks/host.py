"""A static host on the loopback interface, behind a simulated slow link.

A browser's throttling misses workers and service workers, so the limit is applied here.
"""

import gzip
import mimetypes
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

CHUNK = 16_384
CATCH_UP = 0.01
"""Seconds of lost transfer time that a thread may recover after it wakes late."""
AGE = 30 * 86_400
"""Files this old stay fresh in a browser's cache for days, so no page pays to revalidate them."""


@dataclass
class Link:
    """A simulated network link, whose bandwidth all connections share."""

    bits_per_second: float = 20e6
    delay: float = 0.04
    clock: Callable[[], float] = time.monotonic
    sleep: Callable[[float], object] = time.sleep
    sent: int = 0
    free_at: float = 0.0
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def carry(self, data: bytes) -> Iterator[bytes]:
        """Yield a response in pieces, each no sooner than it would have arrived."""
        due = self.clock() + self.delay
        for at in range(0, len(data), CHUNK):
            piece = data[at : at + CHUNK]
            with self._lock:
                start = max(due, self.free_at, self.clock() - CATCH_UP)
                due = self.free_at = start + 8 * len(piece) / self.bits_per_second
                self.sent += len(piece)
            self.sleep(max(0.0, due - self.clock()))
            yield piece


class Host(ThreadingHTTPServer):
    """Serves files with gzip or, if *plain*, as `python -m http.server` does."""

    request_queue_size = 128

    def __init__(self, link: Link, plain: bool) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.link, self.plain = link, plain
        self.url = f"http://127.0.0.1:{self.server_port}/"
        self.modified = formatdate(time.time() - AGE, usegmt=True)
        self.files: dict[str, bytes] = {}
        self.gzipped: dict[str, bytes] = {}

    def add(self, name: str, data: bytes) -> str:
        """Serve one more file, and return its address."""
        self.files[name] = data
        if not self.plain and len(packed := gzip.compress(data, 6)) < len(data):
            self.gzipped[name] = packed
        return self.url + name


@contextmanager
def hosting(
    files: Mapping[str, bytes], *, plain: bool = False, link: Link | None = None
) -> Iterator[Host]:
    with Host(link or Link(), plain) as host:
        for name, data in files.items():
            host.add(name, data)
        threading.Thread(target=host.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield host
        finally:
            host.shutdown()


class _Handler(BaseHTTPRequestHandler):
    server: Host
    disable_nagle_algorithm = True

    def handle(self) -> None:
        self.protocol_version = "HTTP/1.0" if self.server.plain else "HTTP/1.1"
        with suppress(ConnectionError):  # A page may be closed in the middle of a download.
            super().handle()

    def do_GET(self) -> None:
        status, headers, body = self._answer()
        lines = [f"{self.protocol_version} {status}", f"Date: {self.date_time_string()}"]
        lines += [f"{name}: {value}" for name, value in headers.items()]
        for piece in self.server.link.carry("\r\n".join([*lines, "", ""]).encode() + body):
            self.wfile.write(piece)

    def _answer(self) -> tuple[str, dict[str, object], bytes]:
        host, path = self.server, unquote(urlsplit(self.path).path)
        name = path[1:] + ("index.html" if path.endswith("/") else "")
        if name not in host.files:
            return "404 Not Found", {"Content-Length": 0}, b""
        if self.headers["If-Modified-Since"] == host.modified:
            return "304 Not Modified", {}, b""
        kind = mimetypes.guess_type(name)[0] or "application/octet-stream"
        headers: dict[str, object] = {"Content-Type": kind, "Last-Modified": host.modified}
        body = host.files[name]
        if name in host.gzipped and "gzip" in self.headers.get("Accept-Encoding", ""):
            body, headers["Content-Encoding"] = host.gzipped[name], "gzip"
        return "200 OK", headers | {"Content-Length": len(body)}, body
