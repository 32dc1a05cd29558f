"""What one build works out and the next can recall: parsed files, results and rendered text."""

import copyreg
import io
import pickle
import sqlite3
import sys
import threading
from collections.abc import Callable, Mapping
from functools import cache, partial
from operator import attrgetter
from pathlib import Path
from typing import Any, TypeVar

from markdown_it.token import Token

from likelab.cache import digest, digest_files
from likelab.errors import BuildError
from likelab.paths import PYCORE, SITE

T = TypeVar("T")
Tools = Mapping[type, Callable[[Any], str]]
"""For each kind of argument that is not data, such as a running Python, how to get its version."""

_TOKEN_FIELDS = attrgetter(*Token.__dataclass_fields__)


@cache
def builder_version() -> str:
    """Return a digest that changes with the builder's code and templates, or with any library."""
    code = [
        *Path(__file__).parent.rglob("*.py"),
        *PYCORE.rglob("*.py"),
        *SITE.glob("licences/*"),
        *SITE.glob("templates/**/*"),
    ]
    libraries = [path.name for place in sys.path for path in Path(place).glob("*.dist-info")]
    return digest(sys.version, sorted(set(libraries)), digest_files(code))


class Memo:
    """Values by name, shared by threads and by builds. Each is handed out as a copy.

    A value's *inputs* are all that it depends on, besides its name and the builder itself. A name
    holds only the value for its latest inputs, so that editing a lesson does not fill the disk.
    """

    def __init__(self, path: Path | str) -> None:
        self._path, self._lock = path, threading.Lock()
        self.language = ""
        """The key of the catalogue in use. Any value may hold a message, so all depend on it."""
        self._db = sqlite3.connect(path, timeout=60, isolation_level=None, check_same_thread=False)
        self._ask("PRAGMA journal_mode = WAL")
        self._ask("PRAGMA synchronous = NORMAL")
        self._ask(
            "CREATE TABLE IF NOT EXISTS memo (name TEXT PRIMARY KEY, inputs TEXT, value BLOB)"
        )

    def get(self, name: object, inputs: object = None) -> Any:
        row = self._ask(
            "SELECT value FROM memo WHERE name = ? AND inputs = ?", *self._key(name, inputs)
        )
        return row and pickle.loads(row[0])

    def put(self, name: object, value: T, inputs: object = None) -> T:
        """Keep a value, and return the copy that `get` will give.

        A value and its copy share their parts differently, so they would differ as an input.
        """
        self._ask(
            "REPLACE INTO memo VALUES (?, ?, ?)", *self._key(name, inputs), data := _pickled(value)
        )
        copy: T = pickle.loads(data)
        return copy

    def recall(self, name: object, compute: Callable[[], T], inputs: object = None) -> T:
        value: T | None = self.get(name, inputs)
        return self.put(name, compute(), inputs) if value is None else value

    def call(
        self,
        name: object,
        job: partial[T],
        tools: Tools | None = None,
        is_current: Callable[[T], bool] = lambda _: True,
    ) -> T:
        """Like `recall`, but the inputs are all that can be reached from the job's arguments.

        So no list of them has to be kept. A closure, which could hide an input, is an error.
        """
        inputs = digest(_pickled(job, {Memo: lambda _: "", **(tools or {})}))
        value: T | None = self.get(name, inputs)
        return value if value is not None and is_current(value) else self.put(name, job(), inputs)

    def close(self) -> None:
        self._db.close()

    def _ask(self, query: str, *values: object) -> Any:
        try:
            with self._lock:
                return self._db.execute(query, values).fetchone()
        except sqlite3.DatabaseError as error:
            remedy = "It holds only what a build can work out again. Delete it, or free some space."
            raise BuildError(f"{self._path} cannot be used: {error}.\n  {remedy}") from None

    def _key(self, name: object, inputs: object) -> tuple[str, str]:
        return digest(name), digest(builder_version(), self.language, inputs)


def _pickled(value: object, tools: Tools | None = None) -> bytes:
    def as_version(tool: object) -> tuple[type, tuple[str]]:
        assert tools
        return str, (tools[type(tool)](tool),)

    pickler = pickle.Pickler(file := io.BytesIO())
    # Tokens are most of what is pickled, and are a third quicker without their fields' names.
    as_fields: dict[type, Any] = {Token: lambda token: (Token, _TOKEN_FIELDS(token))}
    pickler.dispatch_table = {
        **copyreg.dispatch_table,
        **as_fields,
        **dict.fromkeys(tools or (), as_version),
    }
    pickler.dump(value)
    return file.getvalue()


UNSAVED = Memo(":memory:")
"""For work outside a build."""
