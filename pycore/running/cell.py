"""Run cells one after another, from their requests to the events that the page shows."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from types import CodeType, ModuleType
from typing import NoReturn, cast

from pycore import controls
from pycore.language import gettext
from pycore.running import display, figures, last_value, replay
from pycore.running.errors import report
from pycore.running.execution import compiled, main_namespace
from pycore.running.protocol import Control, Emit, Host, Request
from pycore.running.seeding import Seeder
from pycore.running.source import CELL, Namespace


def filename_of(request: Request) -> str:
    return request.get("name") or CELL


def _output(emit: Emit, request: Request) -> AbstractContextManager[Emit]:
    if not request.get("printsMarkdown"):
        return nullcontext(emit)
    from pycore.running import printed_markdown

    return printed_markdown.shown(emit)


class Runner:
    """Runs cells that share their variables."""

    def __init__(self, host: Host) -> None:
        self.host = host
        self.filenames: list[str] = []
        """Those of the cells that have run."""
        self._main = ModuleType("__main__")
        self._seeder = Seeder()
        self._clocks = replay.Clocks()
        self._keyboard = replay.Keyboard(self._echo, self._ask, self._wait)
        self._may_ask = False
        self._recent: tuple[object, ...] = ()
        """The last values of a notebook's cells, the latest first."""

    def run(self, request: Request, watch: Callable[[CodeType], None] = lambda _: None) -> None:
        """Run a cell and show its last value. *watch* is given its code just before that runs."""
        ends_in: object = None

        def program(namespace: Namespace) -> None:
            nonlocal ends_in
            parts = compiled(request["code"], filename_of(request))
            for part in filter(None, parts[:2]):
                watch(part)
            try:
                value, ends_in = last_value.run(parts, namespace)
                display.show_value(value)
                if value is not None and request.get("isNotebook"):
                    self._recent = (value, *self._recent[:2])
            except MemoryError:
                namespace.clear()  # Make room for the report.
                raise

        self.run_in_main(program, request)
        if self._seeder.is_random and last_value.is_few_numbers(ends_in):
            self.host.emit({"type": "control", "control": {"kind": "repeat", "label": ""}})

    def run_in_main(self, program: Callable[[Namespace], None], request: Request) -> None:
        """Supervise *program*, which is given the variables that the cells share."""
        with main_namespace(CELL, self._main) as namespace:
            namespace["__builtins__"].update(zip(("_", "__", "___"), self._recent, strict=False))
            self.supervise(lambda: program(namespace), request)
        if not request.get("isContinued"):
            namespace.clear()  # As at the end of any program, this closes the files left open.

    def supervise(self, program: Callable[[], None], request: Request) -> None:
        """Call *program* with its input and output connected to the page, and report any error."""
        code, emit = request["code"], self.host.emit
        self.filenames.append(filename_of(request))
        self._may_ask |= "input" in code or "stdin" in code
        # Every cell of a page starts with the same seed, and must not draw the same numbers.
        seed = " ".join(filter(None, [request["seed"], request.get("id") or request.get("name")]))
        try:
            with (
                _output(emit, request) as show,
                self._seeder.seeded(seed, code, vars(self._main).values()),
                self._clocks.replaying(request.get("readings", []))
                if self._may_ask
                else nullcontext(),
                self._keyboard.typing(request.get("answers", [])),
                controls.panel(
                    request.get("positions", {}),
                    lambda control: emit({"type": "control", "control": cast(Control, control)}),
                    request.get("starts", {}),
                ),
                figures.shown(show),
                display.shown(show, is_notebook=request.get("isNotebook", False)),
            ):
                program()
        except SystemExit as stop:
            if stop.code not in (None, 0):
                text = gettext("The program called exit({code!r}).", code=stop.code)
                emit({"type": "error", "text": text, "exception": "SystemExit"})
        except BaseException as error:
            emit(report(error, self.filenames))
        if self._seeder.is_random:
            emit({"type": "random"})

    def _ask(self) -> NoReturn:
        figures.show_open()  # The question may be about a figure.
        self.host.pause({"need": "input", "readings": self._clocks.readings})

    def _echo(self, text: str) -> None:
        self.host.emit({"type": "text", "stream": "answer", "text": text})

    def _wait(self, seconds: float) -> None:
        self.host.emit({"type": "sleep", "seconds": seconds})
