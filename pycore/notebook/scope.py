"""The place from which a magic was called, and running code there."""

import linecache
from types import FrameType
from typing import Any

from pycore.notebook import syntax
from pycore.running.patching import replaced
from pycore.running.source import Namespace, compile_python, remember_lines


class Scope:
    def __init__(self, shell: Any, caller: FrameType) -> None:
        self.shell = shell
        self.filename, self.line = caller.f_code.co_filename, caller.f_lineno
        is_top = caller.f_locals is caller.f_globals
        self.names = caller.f_globals if is_top else caller.f_globals | dict(caller.f_locals)

    def run(self, source: str, filename: str = "<magic>", names: Namespace | None = None) -> object:
        """Run *source* here or in *names*, and return the value of its last expression."""
        remember_lines(source, filename)
        code = compile_python(syntax.translate(source, "last_expr"), filename)
        with replaced(type(self.shell), "ast_node_interactivity", "last_expr"):
            return code.run(self.names if names is None else names)

    def run_body(self, body: str) -> object:
        """Run the lines below a cell magic, so that an error is reported on its own line."""
        whole = linecache.cache.get(self.filename)
        try:
            return self.run("\n" * self.line + body, self.filename)
        finally:
            if whole:
                linecache.cache[self.filename] = whole
