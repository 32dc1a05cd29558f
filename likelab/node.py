"""Call the builder's JavaScript half, site/app/builder, which runs under Node."""

import json
import os
import subprocess
import threading
from collections.abc import Callable
from typing import Any

from likelab.bundle import Bundle
from likelab.cache import cached_folder
from likelab.errors import BuildError
from likelab.tools import NODE, node_modules


class Node:
    """One Node process, started by the first call and again after a timeout."""

    def __init__(self, bundle: Bundle) -> None:
        self.bundle = bundle
        self._process: subprocess.Popen[bytes] | None = None

    def start(self) -> subprocess.Popen[bytes]:
        if not self._process:
            script = self.bundle.folder / "builder" / "main.mjs"
            kept = cached_folder("node", self.bundle.version)
            checkpoints = cached_folder("checkpoints", "all")
            env = os.environ | {"NODE_COMPILE_CACHE": str(kept)}
            env.pop("NODE_EXTRA_CA_CERTS", None)  # They are slow to load, and it fetches nothing.
            self._process = subprocess.Popen(
                [NODE, script, node_modules() / "pyodide", self.bundle.version, checkpoints],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=env,
            )
        return self._process

    def call(
        self, name: str, argument: object, timeout: float = 1800, find: Callable[[str], str] = str
    ) -> Any:
        """Return the result of a call, or raise TimeoutError after *timeout* seconds.

        *find* gives the path of a file that a run asks for. The time starts again after that,
        and with each cell.
        """
        self._send([name, argument])
        while not (reply := self._receive(name, timeout)).keys() & {"result", "error"}:
            try:
                if "find" in reply:
                    self._send(find(reply["find"]))
            except BaseException:
                self.close()
                raise
        if "error" in reply:
            self.close()
            raise BuildError(f"The builder's {name} step failed:\n{reply['error']}")
        return reply["result"]

    def _send(self, message: object) -> None:
        process = self.start()
        assert process.stdin
        process.stdin.write(json.dumps(message).encode() + b"\n")
        process.stdin.flush()

    def _receive(self, name: str, timeout: float) -> Any:
        process = self.start()
        assert process.stdout
        expired = threading.Event()

        def expire() -> None:
            expired.set()
            process.kill()

        timer = threading.Timer(timeout, expire)
        timer.daemon = True
        timer.start()
        try:
            line = process.stdout.readline()
        finally:
            timer.cancel()
        if not line:
            self.close()
            raise TimeoutError if expired.is_set() else BuildError(f"Node ended during {name}.")
        return json.loads(line)

    def close(self) -> None:
        if self._process:
            with self._process as process:
                process.kill()
        self._process = None
