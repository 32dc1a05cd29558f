"""Pyodide's distribution of packages: its lock file, and its wheels from its site or a mirror."""

import hashlib
import json
import re
from concurrent.futures import Future
from functools import cache, cached_property
from pathlib import Path
from threading import Thread
from typing import Any

from packaging.utils import canonicalize_name

from likelab.cache import cached_folder, digest
from likelab.errors import BuildError
from likelab.report import step
from likelab.tools import PYTHON_VERSION, node_modules

CDN = "https://cdn.jsdelivr.net/pyodide/v{version}/full/"
LOCK = "pyodide-lock.json"
PROBE_TIMEOUT = 3
"""Seconds to wait for Pyodide's site to answer at all, where the build can do without it."""

Entry = dict[str, Any]


class Unreachable(BuildError):
    """Pyodide's site does not answer at all."""


@cache
def official() -> dict[str, Entry]:
    """Return the packages in the lock file of the Pyodide that we ship."""
    return _entries(_official_lock())


class Distribution:
    """Pyodide's own site or, if there is one, a *mirror*: a folder, a URL or "none"."""

    def __init__(self, mirror: str | None) -> None:
        self.mirror = mirror
        about = json.loads((node_modules() / "pyodide" / "package.json").read_bytes())
        self.base = mirror or CDN.format(version=about["version"])

    @cached_property
    def entries(self) -> dict[str, Entry]:
        if self.mirror in (None, "none"):
            return {} if self.mirror else official()
        try:
            lock = json.loads(self._read(LOCK))
            theirs, entries = lock["info"]["abi_version"], _entries(lock)
        except (ValueError, KeyError, TypeError) as error:
            raise BuildError(f"{LOCK} in {self.mirror} is not a Pyodide lock file.") from error
        if theirs != (ours := _official_lock()["info"]["abi_version"]):
            raise BuildError(
                f"The mirror {self.mirror} is for Pyodide's ABI {theirs}, and this build needs "
                f"{ours}.\n  Make it from a release of Pyodide for Python {PYTHON_VERSION}."
            )
        return entries

    def wheel(self, name: str, *, is_required: bool) -> Path:
        """Return the wheel of one of `entries`, or raise BuildError."""
        entry = self.entries[name]

        def download(folder: Path) -> None:
            if not (self.mirror or is_required) and self._probe_error:
                raise Unreachable(f"{self.base} is out of reach ({self._probe_error})")
            with step(f"Fetching {name}"):
                data = self._read(entry["file_name"], entry["sha256"])
            (folder / "wheel").write_bytes(data)

        return cached_folder("package", digest(entry["sha256"]), download) / "wheel"

    def _read(self, name: str, sha256: str = "") -> bytes:
        from likelab.download import with_retries  # It is slow to import.

        def read() -> bytes:
            is_url = re.match(r"https?://", self.base)
            data = (
                _get(f"{self.base.rstrip('/')}/{name}")
                if is_url
                else Path(self.base, name).read_bytes()
            )
            if sha256 and hashlib.sha256(data).hexdigest() != sha256:
                damage = ConnectionError if is_url else OSError  # Only the first is tried again.
                raise damage(f"it does not match its hash in {LOCK}")
            return data

        try:
            return with_retries(read)
        except OSError as error:
            raise BuildError(f"Could not read {name} from {self.base}: {error}") from error

    @cached_property
    def _probe_error(self) -> str:
        """Why the site does not answer promptly, or "" if it does."""
        from urllib.error import HTTPError

        outcome: Future[str] = Future()

        def ask() -> None:
            try:
                _get(self.base + LOCK, "HEAD")
                outcome.set_result("")
            except (HTTPError, ConnectionResetError):
                outcome.set_result("")
            except Exception as error:
                outcome.set_result(str(getattr(error, "reason", error)))

        Thread(target=ask, daemon=True).start()  # A socket's timeout would not cover the DNS.
        try:
            return outcome.result(PROBE_TIMEOUT)
        except TimeoutError:
            return f"no answer in {PROBE_TIMEOUT} s"


def _get(url: str, method: str = "GET") -> bytes:
    from urllib.request import Request, urlopen

    from likelab.download import READ_TIMEOUT, read_body

    with urlopen(Request(url, method=method), timeout=READ_TIMEOUT) as response:
        return read_body(response)


@cache
def _official_lock() -> Any:
    return json.loads((node_modules() / "pyodide" / LOCK).read_bytes())


def _entries(lock: Any) -> dict[str, Entry]:
    return {canonicalize_name(name): entry for name, entry in lock["packages"].items()}
