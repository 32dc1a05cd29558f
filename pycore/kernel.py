"""What the worker calls: the one way into Python, for the page and the build alike.

A request arrives in a file. Events leave as JSON on a file descriptor, so no object is ever
shared with JavaScript, and the worker is free to keep the interpreter's memory or put it back.
Each call of `run` goes on from the cells that this memory has run.
"""

import gc
import io
import json
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NoReturn

from pycore import language
from pycore.running import adjustments, execution, fallbacks, imports
from pycore.running.cell import Runner, filename_of
from pycore.running.current_line import LineReporter
from pycore.running.patching import replaced
from pycore.running.protocol import Event, ProgramNeed, Request

REQUEST = "/likelab/request.json"
PACKS = "/likelab/packs.json"
RUN_ONLY = "/likelab/run_only.json"
CATALOGUES = ["/likelab/core.mo", "/likelab/library.mo"]
EVENTS = 3
WARM_UP = """
xs = [i / 10 for i in range(10)]
plot(xs, [x * 2 for x in xs], label=f"{slider('a', 0.0, 1.0)}")
"""


class Worker:
    """The host of runs in a browser."""

    def __init__(self, write: Callable[[int, bytes], int] = os.write) -> None:
        self.streams = sys.stdout, sys.stderr
        self.has_drawn = False
        self.line_reporter: LineReporter | None = None
        # Held here, so that a program which replaces them cannot silence its own result.
        self.write, self.encode = write, json.JSONEncoder(allow_nan=False).encode

    def send(self, event: Event) -> None:
        self.write(EVENTS, self.encode(event).encode())

    def emit(self, event: Event) -> None:
        """Send an event in its place after what has been printed."""
        self.has_drawn |= event["type"] == "figure"
        if event["type"] == "sleep" and self.line_reporter:
            self.line_reporter.sample(sys._getframe())
        self.flush()
        self.send(event)

    def pause(self, need: ProgramNeed) -> NoReturn:
        self.emit({"type": "pause", "until": need})
        raise AssertionError("the worker does not return from a pause")

    def flush(self) -> None:
        for stream in self.streams:
            with suppress(ValueError, OSError):  # The program closed it.
                stream.flush()


_worker = Worker()
_runner = Runner(_worker)
_fallbacks = fallbacks.FallbackFinder()
_packs: dict[str, str] = {}
_on_demand = imports.OnDemand(_packs, _worker)
_search_path = sys.path.copy()
_unread: list[str] = []
"""The catalogues still to come. A site in English has none."""


def start() -> None:
    """Set up a new interpreter, before its memory is first kept."""
    adjustments.adjust_interpreter()
    _unread.extend(CATALOGUES if os.path.exists(CATALOGUES[0]) else [])
    _read_messages()
    _packs.update(_read(PACKS))
    _on_demand.run_only.update(_read(RUN_ONLY))
    gc.freeze()  # These objects last for good, so no run's collections need scan them.


def warm_up() -> None:
    """Run a typical program silently, so that the snapshot has warm caches and specialised code."""
    for _ in range(3):
        Runner(Worker(write=lambda *_: 0)).run({"code": WARM_UP, "seed": "0"})
    gc.freeze()


def prepare() -> None:
    """Import the modules that the request lists, whatever the cells above have put on the path."""
    _read_messages()
    with replaced(sys, "path", _search_path.copy()):
        _on_demand.prepare(_read(REQUEST))
        adjustments.adjust_packages()
    gc.freeze()


def precompile() -> None:
    """Get ready for the code in the request to be run many times, as it is under a slider."""
    request: Request = _read(REQUEST)
    if "tool" in request:
        from pycore.exploring import repeating

        repeating.compiled(request["code"], filename_of(request))  # Fills its cache.
    execution.precompile(request["code"], filename_of(request))
    imports.certain_imports(request["code"])  # Fills its cache.


def run() -> None:
    """Run, grade or explore the code in the request."""
    request: Request = _read(REQUEST)
    _read_messages()
    if not _runner.filenames and (folder := request.get("folder")):
        os.makedirs(folder, exist_ok=True)
        os.chdir(folder)
    sources = [request["code"], *request.get("ahead", [])]
    if rubric := request.get("rubric"):
        os.truncate(REQUEST, 0)  # It holds the solution, which the answer is not to read.
        sources += ["import pycore.grading", rubric["solution"], rubric["checks"]]
    if "tool" in request:
        sources.append("import pycore.exploring")
    _on_demand.require(name for code in sources for name in imports.certain_imports(code))

    with _on_demand.installed(), _fallbacks.installed():
        if tracks_files := request.get("tracksFiles"):
            from pycore.running import file_use

            file_use.start(_worker)
        if rubric:
            _runner.supervise(lambda: _grade(request), request)
        elif "tool" in request:
            from pycore.exploring import explore

            explore(_runner, request)
        else:
            _worker.line_reporter = reporter = LineReporter(filename_of(request), _worker.send)
            _runner.run(request, (lambda _: None) if request.get("isMove") else reporter.watch)
    if not request.get("isContinued"):
        _flush_files()
    if tracks_files:
        file_use.report(_worker)
    for note in _fallbacks.new_notes(_worker.has_drawn):
        _worker.emit({"type": "note", "text": note})
    _worker.flush()


def _grade(request: Request) -> None:
    from pycore.grading import grade

    verdict = grade(request["code"], request["rubric"], seed=int(request["seed"], 16))
    _worker.emit(verdict.as_json())


def _flush_files() -> None:
    """Flush the files that something other than the program's own names is holding open."""
    for file in gc.get_objects():
        if type(file) in (io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom):
            with suppress(ValueError, OSError):
                file.flush()


def _read_messages() -> None:
    """Change to a fuller catalogue, once the pack that holds it has come."""
    while _unread and os.path.exists(_unread[0]):
        with open(_unread.pop(0), "rb", buffering=0) as file:
            language.use(file.read())


def _read(path: str) -> Any:
    with open(path, "rb", buffering=0) as file:
        return json.load(file)
