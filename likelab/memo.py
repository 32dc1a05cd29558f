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
from likelab.errors import BuildError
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
        self._path, self._lock = path, threading.Lock()
        self._db = sqlite3.connect(path, timeout=60, isolation_level=None, check_same_thread=False)
        self._ask("PRAGMA journal_mode = WAL")
        self._ask("PRAGMA synchronous = NORMAL")
        self._ask(
            "CREATE TABLE IF NOT EXISTS memo (name TEXT PRIMARY KEY, inputs TEXT, value BLOB)"
        )

    def get(self, name: object, inputs: object = None) -> Any:
        row = self._ask("SELECT value FROM memo WHERE name = ? AND inputs = ?", *_key(name, inputs))
        return row and pickle.loads(row[0])

    def put(self, name: object, value: object, inputs: object = None) -> None:
        self._ask("REPLACE INTO memo VALUES (?, ?, ?)", *_key(name, inputs), pickle.dumps(value))

    def recall(self, name: object, compute: Callable[[], T], inputs: object = None) -> T:
        value: T | None = self.get(name, inputs)
        if value is None:
            self.put(name, value := compute(), inputs)
        return value

    def close(self) -> None:
        self._db.close()

    def _ask(self, query: str, *values: object) -> Any:
        try:
            with self._lock:
                return self._db.execute(query, values).fetchone()
        except sqlite3.DatabaseError as error:
            remedy = "It holds only what a build can work out again. Delete it, or free some space."
            raise BuildError(f"{self._path} cannot be used: {error}.\n  {remedy}") from None


def _key(name: object, inputs: object) -> tuple[str, str]:
    return digest(name), digest(builder_version(), inputs)


UNSAVED = Memo(":memory:")
"""For work outside a build."""
