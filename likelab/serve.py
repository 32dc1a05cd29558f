"""The preview server: it rebuilds when the course changes, and the open page reloads."""

import errno
import gc
import json
import mimetypes
import os
import re
import threading
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

from watchfiles import watch

from likelab.builder import Builder
from likelab.cache import digest
from likelab.errors import BuildError
from likelab.report import say

# Python's built-in table alone: on Windows the registry can say that scripts are text/plain.
TYPES = mimetypes.MimeTypes().types_map[True] | {
    ".js": "text/javascript",
    ".woff2": "font/woff2",
    ".webp": "image/webp",
}
# A site that was once on this port would otherwise go on showing its offline copy.
SKIP_WAITING = b"\nself.skipWaiting();"
NOT_FOUND = b"""<!doctype html><head><title>No such page</title></head>
<p>The course has no such page. <a href="/">Go to its home page</a>.</p>"""


class Preview(ThreadingHTTPServer):
    """Serves the last good build from memory, on loopback only."""

    allow_reuse_address = os.name != "nt"  # There it would let two servers share a port.

    def __init__(self, port: int) -> None:
        try:
            super().__init__(("127.0.0.1", port), _Handler)
        except OSError as error:
            busy = error.errno == errno.EADDRINUSE
            reason = "another program is using it" if busy else error.strerror
            remedy = f"Choose another, as in --port {port + 1}."
            raise BuildError(f"Cannot serve on port {port}: {reason}.\n  {remedy}") from None
        self.files: dict[str, bytes] = {}
        self.edition = ""
        self.error = ""

    def rebuild(self, builder: Builder, folder: Path) -> None:
        script = {"preview.js": (builder.bundle.folder / "preview.js").read_bytes()}
        try:
            site = builder.build(folder)
        except (BuildError, OSError) as error:
            self.files, self.error = self.files | script, str(error)
            say(self.error, style="red")
            return
        edition = digest(site.files["service-worker.js"])
        for name in [name for name in site.files if _is_page(name)]:
            site.files[name] = _with_reloader(site.files[name], edition)
        site.files |= script
        site.seal(builder.bundle)
        self.files, self.edition, self.error = site.files, edition, ""

    def find(self, name: str) -> bytes | None:
        if name == "preview.json":
            return json.dumps({"edition": self.edition, "error": self.error}).encode()
        if name == "service-worker.js":
            return self.files.get(name, b"") + SKIP_WAITING
        if name.endswith(".html") and not self.edition:
            return _with_reloader(b"<!doctype html><title>The build failed</title></head>", "")
        return self.files.get(name)

    def handle_error(self, request: object, client_address: object) -> None:
        """Stay quiet when a browser hangs up."""


def _is_page(name: str) -> bool:
    return name.endswith(".html") and not re.match(r"files/[0-9a-f]{16}/", name)


def _with_reloader(page: bytes, edition: str) -> bytes:
    script = f'<script defer src="/preview.js" data-edition="{edition}"></script></head>'
    return page.replace(b"</head>", script.encode(), 1)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: Preview

    def do_GET(self) -> None:
        self.wfile.write(self.do_HEAD())

    def do_HEAD(self) -> bytes:
        name = unquote(urlsplit(self.path).path).lstrip("/") or "index.html"
        body = self.server.find(name)
        self.send_response(HTTPStatus.NOT_FOUND if body is None else HTTPStatus.OK)
        suffix = ".html" if body is None else PurePosixPath(name).suffix.lower()
        body = _with_reloader(NOT_FOUND, self.server.edition) if body is None else body
        self.send_header("Content-Type", TYPES.get(suffix, "application/octet-stream"))
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Cache-Control", "no-cache")
        self.end_headers()
        return body

    def log_message(self, format: str, *args: object) -> None:
        pass


def serve(preview: Preview, builder: Builder, folder: Path) -> None:
    """Serve until interrupted."""
    builder.is_preview = True
    if not folder.is_dir():
        builder.build(folder)  # Raises the error that explains.
    changes = watch(folder, step=30, rust_timeout=200, yield_on_timeout=True)
    next(changes)  # The watch begins here, so an edit during the first build is not missed.
    preview.rebuild(builder, folder)
    threading.Thread(target=preview.serve_forever, daemon=True).start()
    say(f"Serving at http://localhost:{preview.server_port}/ (Ctrl+C stops)", style="bold")
    for changed in changes:
        if changed:
            preview.rebuild(builder, folder)
            say("Correct that, and the page will reload." if preview.error else "Rebuilt.")
            gc.collect()  # The CLI turns collection down for speed, so do it while idle.
