"""Run requests in the Pyodide that a site ships, several at a time."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from queue import LifoQueue
from typing import TYPE_CHECKING, Any

from likelab.bundle import Bundle
from likelab.node import Node

if TYPE_CHECKING:
    from likelab.runtime.assemble import Runtime

Event = dict[str, Any]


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


class Python:
    """A pool of Node processes. One starts at once, and the others when they are first needed."""

    def __init__(self, bundle: Bundle) -> None:
        self.bundle = bundle
        self.size = min(os.cpu_count() or 1, 4)
        self.time_limit = float(os.environ.get("LIKELAB_TIME_LIMIT", 60))
        self._nodes = [Node(bundle) for _ in range(self.size)]
        self._idle: LifoQueue[Node] = LifoQueue()
        for node in self._nodes:
            self._idle.put(node)
        self._manifest: dict[str, Any] = {}
        self._nodes[-1].start()

    def use(self, runtime: "Runtime", files: Mapping[str, Path], edition: str = "") -> None:
        """Choose the runtime, and the course's files. A new *edition* of them is read afresh."""
        assets = {name: {"url": str(p), "size": p.stat().st_size} for name, p in files.items()}
        self._manifest = runtime.local_manifest() | {"files": assets, "edition": edition}

    @contextmanager
    def node(self) -> Iterator[Node]:
        node = self._idle.get()
        try:
            yield node
        finally:
            self._idle.put(node)

    def run(self, code: str, seed: str = "0", **request: Any) -> Run:
        with self.node() as node:
            node.call("use", self._manifest)
            try:
                reply = node.call("run", {"code": code, "seed": seed, **request}, self.time_limit)
            except TimeoutError:
                return Run("endless", [])
        return Run(reply["status"], reply["events"])

    def close(self) -> None:
        for node in self._nodes:
            node.close()
