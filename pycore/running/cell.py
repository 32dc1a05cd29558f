"""One run of one cell, from a request to the events that the page shows."""

import io
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, redirect_stderr, redirect_stdout
from typing import Any, NoReturn, NotRequired, Protocol, TypedDict

from pycore import controls
from pycore.running import display, figures, replay
from pycore.running.errors import report
from pycore.running.source import CELL, evaluate, main_namespace


class Source(TypedDict):
    name: str
    code: str


class Request(TypedDict):
    """What to run. It has a rubric when the code is to be graded."""

    code: str
    seed: str
    folder: NotRequired[str]
    isNotebook: NotRequired[bool]
    uses: NotRequired[list[Source]]
    positions: NotRequired[dict[str, float]]
    starts: NotRequired[dict[str, float]]
    answers: NotRequired[list[str]]
    readings: NotRequired[list[str]]
    rubric: NotRequired[dict[str, Any]]


class Host(Protocol):
    """Where a run's events go. Printed text goes to standard output, as in any program."""

    def emit(self, event: dict[str, Any]) -> None: ...

    def pause(self, need: dict[str, Any]) -> NoReturn:
        """Abandon the run, to start it again once *need* is met."""


def sources_of(request: Request) -> list[tuple[str, str]]:
    """Return the code and file name of each example that the cell uses, and then its own."""
    used = [(source["code"], source["name"]) for source in request.get("uses", [])]
    return [*used, (request["code"], CELL)]


def run(request: Request, host: Host) -> None:
    """Run the examples that the cell uses, quietly, and then the cell itself."""

    def program() -> None:
        *used, own = sources_of(request)
        for source in used:
            with _quietly():
                evaluate(*source, namespace)
        try:
            display.show_value(evaluate(*own, namespace))
        except MemoryError:
            namespace.clear()  # Make room for the report.
            raise

    with main_namespace(CELL) as namespace:
        supervise(program, request, host)
    namespace.clear()  # As at the end of any program, this closes the files that it left open.


def supervise(program: Callable[[], None], request: Request, host: Host) -> None:
    """Call *program* with the page as its screen and keyboard, and report how it ends."""
    readings = list(request.get("readings", []))
    may_ask = any("input" in code or "stdin" in code for code, _ in sources_of(request))

    def ask() -> NoReturn:
        figures.show_open()  # The question may be about a figure.
        host.pause({"need": "input", "readings": readings})

    def echo(text: str) -> None:
        host.emit({"type": "text", "stream": "answer", "text": text})

    keyboard = replay.Keyboard(request.get("answers", []), echo, ask)
    try:
        with (
            redirect_stdout(sys.stdout),
            redirect_stderr(sys.stderr),
            replay.chance(request["seed"]),
            replay.clocks(readings) if may_ask else nullcontext(),
            replay.typing_on(keyboard, lambda time: host.emit({"type": "sleep", "seconds": time})),
            controls.panel(
                request.get("positions", {}),
                lambda control: host.emit({"type": "control", "control": control}),
                request.get("starts", {}),
            ),
            figures.shown(host.emit),
            display.shown(host.emit, is_notebook=request.get("isNotebook", False)),
        ):
            program()
    except SystemExit as stop:
        if stop.code in (None, 0):
            return
        host.emit({"type": "error", "text": f"The program called exit({stop.code!r})."})
    except BaseException as error:
        host.emit(report(error, [filename for _, filename in sources_of(request)]))


@contextmanager
def _quietly() -> Iterator[None]:
    with (
        redirect_stdout(io.StringIO()),
        redirect_stderr(io.StringIO()),
        controls.panel({}, lambda control: None, {}),
        figures.shown(lambda event: None),
        display.shown(lambda event: None),
    ):
        yield
