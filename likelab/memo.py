"""What one build works out and the next can recall: parsed files, results and rendered text."""

import pickle
import sqlite3
import sys
import threading
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from likelab.cache import digest, digest_files
from likelab.paths import PYCORE, SITE

T = TypeVar("T")


@cache
def builder_version() -> str:
    """Return a name that changes with the builder's code and templates, or with any library."""
    code = [*Path(__file__).parent.rglob("*.py"), *PYCORE.rglob("*.py"), *SITE.glob("templates/*")]
    libraries = [path.name for place in sys.path for path in Path(place).glob("*.dist-info")]
    return digest(sys.version, sorted(set(libraries)), digest_files(code))


class Memo:
    """Values by name, shared by threads and by builds. Each is handed out as a copy.

    A value's *inputs* are all that it depends on, besides its name and the builder itself. A name
    holds only the value for its latest inputs, so that editing a lesson does not fill the disk.
    """

    def __init__(self, path: Path | str) -> None:
        self._lock = threading.Lock()
        self._db = sqlite3.connect(path, timeout=60, isolation_level=None, check_same_thread=False)
        self._db.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
            "CREATE TABLE IF NOT EXISTS memo (name TEXT PRIMARY KEY, inputs TEXT, value BLOB)"
        )

    def get(self, name: object, inputs: object = None) -> Any:
        query = "SELECT value FROM memo WHERE name = ? AND inputs = ?"
        with self._lock:
            row = self._db.execute(query, _key(name, inputs)).fetchone()
        return row and pickle.loads(row[0])

    def put(self, name: object, value: object, inputs: object = None) -> None:
        row = (*_key(name, inputs), pickle.dumps(value))
        with self._lock:
            self._db.execute("REPLACE INTO memo VALUES (?, ?, ?)", row)

    def recall(self, name: object, compute: Callable[[], T], inputs: object = None) -> T:
        value: T | None = self.get(name, inputs)
        if value is None:
            self.put(name, value := compute(), inputs)
        return value

    def close(self) -> None:
        self._db.close()


def _key(name: object, inputs: object) -> tuple[str, str]:
    return digest(name), digest(builder_version(), inputs)


UNSAVED = Memo(":memory:")
"""For work outside a build."""
