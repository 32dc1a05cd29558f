"""What one build keeps for the next: folders of tools, and the results of slow steps."""

import hashlib
import json
import os
import shutil
import sqlite3
import threading
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from filelock import FileLock
from platformdirs import user_cache_path


def cache_root() -> Path:
    root = Path(os.environ.get("LIKELAB_CACHE") or user_cache_path("likelab")).resolve()
    root.mkdir(parents=True, exist_ok=True)
    return root


def digest(*parts: object) -> str:
    """Return a short name that depends on all of *parts*: bytes, or whatever JSON can hold."""
    total = hashlib.sha256()
    for part in parts:
        data = part if isinstance(part, bytes) else json.dumps(part).encode()
        total.update(len(data).to_bytes(8) + data)
    return total.hexdigest()[:16]


def digest_files(paths: Iterable[Path]) -> str:
    files = [path for path in sorted(paths) if path.is_file()]
    return digest([path.name for path in files], *(path.read_bytes() for path in files))


def cached_folder(name: str, key: str, fill: Callable[[Path], object]) -> Path:
    """Return the folder for *key*, first calling *fill* on it if no build has yet finished it."""
    folder = cache_root() / name / key
    finished = folder.with_suffix(".done")
    if not (finished.exists() and folder.exists()):
        folder.parent.mkdir(exist_ok=True)
        with FileLock(folder.with_suffix(".lock")):
            if not (finished.exists() and folder.exists()):
                finished.unlink(missing_ok=True)
                shutil.rmtree(folder, ignore_errors=True)
                folder.mkdir()
                fill(folder)
                finished.touch()
    return folder


class Memo:
    """JSON values by key, shared by threads and by builds."""

    def __init__(self, path: Path | str) -> None:
        self._lock = threading.Lock()
        self._db = sqlite3.connect(path, timeout=60, isolation_level=None, check_same_thread=False)
        self._db.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
            "CREATE TABLE IF NOT EXISTS memo (key TEXT PRIMARY KEY, value TEXT)"
        )

    def get(self, key: str) -> Any:
        with self._lock:
            row = self._db.execute("SELECT value FROM memo WHERE key = ?", [key]).fetchone()
        return row and json.loads(row[0])

    def put(self, key: str, value: object) -> None:
        with self._lock:
            self._db.execute("REPLACE INTO memo VALUES (?, ?)", [key, json.dumps(value)])

    def recall(self, key: str, compute: Callable[[], Any]) -> Any:
        value = self.get(key)
        if value is None:
            self.put(key, value := compute())
        return value

    def close(self) -> None:
        self._db.close()
