"""Run requests in the Pyodide that a site ships, several at a time."""

import os
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from queue import LifoQueue
from typing import TYPE_CHECKING, Any, Protocol

from likelab.bundle import Bundle
from likelab.node import Node

if TYPE_CHECKING:
    from likelab.runtime.assemble import Runtime

Event = dict[str, Any]

BYTES_PER_NODE = 1.5e9


@dataclass(frozen=True)
class Run:
    """How a request ended: "done", "error", "waiting" (for input) or "endless"."""

    status: str
    events: list[Event]

    def of(self, kind: str) -> list[Event]:
        return [event for event in self.events if event["type"] == kind]

    @property
    def text(self) -> str:
        return "".join(event["text"] for event in self.of("text"))

    @property
    def error(self) -> Event | None:
        return next(iter(self.of("error")), None)


class Source(Protocol):
    """Files that a run may turn out to use, by their names in its working folder."""

    def find(self, name: str) -> Path | None: ...

    def version(self, name: str) -> str: ...


def _pool_size() -> int:
    """Return the number of cores, or as many processes as memory holds. Windows assumes 12 GB."""
    memory = 12e9 if os.name == "nt" else os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    return max(1, min(os.cpu_count() or 1, round(memory / BYTES_PER_NODE)))


class Python:
    """A pool of Node processes. One starts at once, and the others when they are first needed."""

    def __init__(self, bundle: Bundle) -> None:
        self.bundle = bundle
        self.size = _pool_size()
        self.time_limit = float(os.environ.get("LIKELAB_TIME_LIMIT", 60))
        self._nodes = [Node(bundle) for _ in range(self.size)]
        self._idle: LifoQueue[Node] = LifoQueue()
        for node in self._nodes:
            self._idle.put(node)
        self._held = threading.local()
        self._manifest: dict[str, Any] = {}
        self.source: Source | None = None
        self.translations = ""
        """The path of a script with Node's messages. It takes effect at the next `use`."""
        self._supplied: dict[str, str] = {}
        """The version of each file that a Node holds from a source."""
        self._changes = 0
        self._nodes[-1].start()

    def use(
        self,
        runtime: "Runtime",
        files: Mapping[str, Path],
        edition: str = "",
        source: Source | None = None,
    ) -> None:
        """Choose the runtime, and the course's files. A new *edition* makes Node reread them.

        With a *source*, a run that tracks its files can ask for more files.
        """
        self.source = source
        if source and any(source.version(name) != old for name, old in self._supplied.items()):
            self._supplied.clear()
            self._changes += 1
        assets = {name: {"url": str(p), "size": p.stat().st_size} for name, p in files.items()}
        edition = f"{edition} {self._changes}"
        self._manifest = runtime.local_manifest() | {"files": assets, "edition": edition}
        self._manifest |= {"translations": self.translations} if self.translations else {}

    def _supply(self, name: str) -> str:
        assert self.source
        self._supplied[name] = self.source.version(name)
        return str(self.source.find(name))

    @contextmanager
    def node(self) -> Iterator[Node]:
        """Hold one Node for the length of a block. This thread's runs all go to that one."""
        if node := getattr(self._held, "node", None):
            yield node
            return
        self._held.node = node = self._idle.get()
        try:
            yield node
        finally:
            self._held.node = None
            self._idle.put(node)

    def call(self, name: str, argument: object, timeout: float = 1800) -> Any:
        """Make a call of site/app/builder/main.ts that needs Python."""
        with self.node() as node:
            node.call("use", self._manifest)
            return node.call(name, argument, timeout, self._supply)

    def run(self, code: str, seed: str = "0", **request: Any) -> Run:
        try:
            reply = self.call("run", request | {"code": code, "seed": seed}, self.time_limit)
        except TimeoutError:
            return Run("endless", [])
        return Run(reply["status"], reply["events"])

    def close(self) -> None:
        for node in self._nodes:
            node.close()
