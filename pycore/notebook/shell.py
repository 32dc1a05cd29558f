"""What get_ipython() returns, and what IPython.display calls. It stands for InteractiveShell."""

import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from html import escape
from types import FrameType, SimpleNamespace
from typing import Any

from IPython.utils.text import DollarFormatter, SList

from pycore.language import N_, gettext
from pycore.notebook import UsageError, commands, syntax
from pycore.notebook.magics import CELL_MAGICS, LINE_MAGICS, TAKE_CODE, Magic
from pycore.notebook.scope import Scope
from pycore.running import display, rich
from pycore.running.mime import Bundle


class Shell:
    ast_node_interactivity = "last_expr"
    """Which of a cell's values are shown: "last_expr", "last_expr_or_assign" or "all"."""

    def __init__(self) -> None:
        self.display_formatter = SimpleNamespace(format=lambda value, **_: display.bundle_of(value))
        self.display_pub = SimpleNamespace(publish=_publish, clear_output=_clear_output)
        self.displayhook = display.show_value
        # Libraries expect a shell to have these. No event is ever triggered.
        self.events = SimpleNamespace(register=lambda *_: None, unregister=lambda *_: None)
        self.config: dict[str, Any] = {}

    @classmethod
    @cache
    def instance(cls) -> "Shell":
        return cls()

    @staticmethod
    def initialized() -> bool:
        return True

    @property
    def user_ns(self) -> dict[str, Any]:
        return vars(sys.modules["__main__"])

    def transform_cell(self, source: str) -> str:
        return syntax.translate(source, self.ast_node_interactivity)

    def run_line_magic(self, name: str, line: str) -> Any:
        return self._run_magic(_find(name, "%", LINE_MAGICS), line, None, sys._getframe(1))

    def run_cell_magic(self, name: str, line: str, body: str) -> Any:
        return self._run_magic(_find(name, "%%", CELL_MAGICS), line, body, sys._getframe(1))

    def magic(self, text: str) -> Any:
        """Run a line magic as scripts exported from old notebooks do."""
        name, _, line = text.lstrip("%").partition(" ")
        return self._run_magic(_find(name, "%", LINE_MAGICS), line, None, sys._getframe(1))

    def system(self, line: str) -> None:
        print(end=commands.run(_expanded(line, Scope(self, sys._getframe(1)))))

    def getoutput(self, line: str) -> Any:
        return SList(commands.run(_expanded(line, Scope(self, sys._getframe(1)))).splitlines())

    def show_usage(self) -> None:
        print(gettext("name? describes a name, and name?? shows its source."))
        names = [f"%{name}" for name in LINE_MAGICS] + [f"%%{name}" for name in CELL_MAGICS]
        print(gettext("Magics: {names}", names=" ".join(names)))

    def _run_magic(self, magic: Magic, line: str, body: str | None, caller: FrameType) -> Any:
        scope = Scope(self, caller)
        line = line.strip() if magic in TAKE_CODE else _expanded(line.strip(), scope)
        return magic(scope, line) if body is None else magic(scope, line, body)


def _find(name: str, prefix: str, known: dict[str, Magic]) -> Callable[..., Any]:
    if name in known:
        return known[name]
    if name.lstrip("%") in CELL_MAGICS:
        magic = f"%%{name.lstrip('%')}"
        raise UsageError(gettext("{magic} must be the first line of its cell.", magic=magic))
    listed = ", ".join(prefix + name for name in sorted(known))
    message = N_("{magic} is not a magic that runs here. These are: {names}.")
    raise UsageError(gettext(message, magic=prefix + name, names=listed))


def _expanded(line: str, scope: Scope) -> str:
    """Put in the values of {name} and $name. As in IPython, the line is unchanged if that fails."""
    with suppress(Exception):
        return str(DollarFormatter().vformat(line, args=[], kwargs=scope.names))
    return line


def _publish(
    data: Bundle, metadata: Bundle | None = None, transient: Bundle | None = None, **_: object
) -> None:
    if not (transient and "display_id" in transient):
        return display.publish(data, metadata or {})
    as_text = {"text/html": f"<pre>{escape(data.get('text/plain', ''))}</pre>"}
    event = rich.event_for(data, metadata or {}) or rich.event_for(as_text, {})
    if event and event["type"] == "rich":
        event["id"] = str(transient["display_id"])
    return display.emit(event) if event else None


def _clear_output(wait: bool = False) -> None:
    display.emit({"type": "clear", "wait": bool(wait)})
