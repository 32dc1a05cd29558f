"""Write the service worker, which lists every file that it keeps on the reader's device."""

import hashlib
import json
import re
from base64 import b64encode
from collections.abc import Mapping
from urllib.parse import quote

from likelab.cache import digest

NAMED_BY_HASH = ("python/", "app/", "files/")
_STAMP = re.compile(rb'<span hidden data-stamp="(\w+)"></span>\n</body>')


def integrity(data: bytes) -> str:
    return f"sha256-{_hash(data)}"


def stamped(page: bytes) -> bytes:
    """Return a page with its own hash at the end of its body, which hosts do not rewrite."""
    start, body, end = page.rpartition(b"</body>")
    stamp = f'<span hidden data-stamp="{digest(page)}"></span>\n'
    return start + stamp.encode() + body + end


def service_worker(code: bytes, kept: Mapping[str, bytes], python: list[str]) -> bytes:
    """*kept* is the edition's offline files, and *python* the URLs of all its Python files."""
    files = [_entry(name, kept[name]) for name in sorted(kept)]
    edition = json.dumps({"files": files, "python": sorted(python)}, separators=(",", ":"))
    return f"const EDITION={edition};\n".encode() + code


def _entry(name: str, data: bytes) -> dict[str, str | None]:
    """Return the Entry of site/app/offline/service-worker.ts."""
    if name.lower().endswith((".html", ".htm")):  # One that is only a download has no stamp.
        stamp = found[1].decode() if (found := _STAMP.search(data)) else ""
        return {"url": quote(name), "revision": digest(data), "stamp": stamp}
    # Git may change the line ends of any file that has no zero byte.
    checksum = _hash(data if 0 in data else data.replace(b"\r", b""))
    revision = None if name.startswith(NAMED_BY_HASH) else checksum[:16]
    return {"url": quote(name), "revision": revision, "hash": checksum}


def _hash(data: bytes) -> str:
    return b64encode(hashlib.sha256(data).digest()).decode()
