"""Write the service worker, which lists every file that it keeps on the reader's device."""

import hashlib
import json
from base64 import b64encode
from collections.abc import Mapping
from urllib.parse import quote

NAMED_BY_HASH = ("python/", "app/", "files/")


def integrity(data: bytes) -> str:
    return f"sha256-{b64encode(hashlib.sha256(data).digest()).decode()}"


def service_worker(code: bytes, kept: Mapping[str, bytes], python: list[str]) -> bytes:
    """*kept* is the edition's offline files, and *python* the URLs of all its Python files."""
    files = []
    for name in sorted(kept):
        checksum = integrity(kept[name])
        # A book may keep chapters in a folder of the same name.
        is_named_by_hash = name.startswith(NAMED_BY_HASH) and not name.endswith(".html")
        revision = None if is_named_by_hash else checksum[7:23]
        files.append({"url": quote(name), "revision": revision, "integrity": checksum})
    edition = json.dumps({"files": files, "python": sorted(python)}, separators=(",", ":"))
    return f"const EDITION={edition};\n".encode() + code
