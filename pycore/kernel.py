"""What the worker calls: the one way into Python, for the page and the build alike.

A request arrives in a file. Events leave as JSON on a file descriptor, so no object is ever
shared with JavaScript, and the worker is free to put the interpreter's memory back.
"""

import gc
import io
import json
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from importlib.machinery import PathFinder
from typing import Any, NoReturn

from pycore.running import adjustments, cell, imports, source, standins

REQUEST = "/likelab/request.json"
PACKS = "/likelab/packs.json"
EVENTS = 3
REHEARSAL = """
xs = [i / 10 for i in range(10)]
plot(xs, [x * 2 for x in xs], label=f"{slider('a', 0.0, 1.0)}")
"""

_packs: dict[str, str] = {}


class Worker:
    """The host of runs in a browser."""

    def __init__(self, write: Callable[[int, bytes], int] = os.write) -> None:
        self.streams = sys.stdout, sys.stderr
        self.has_drawn = False
        # Held here, so that a program which replaces them cannot silence its own result.
        self.write, self.encode = write, json.JSONEncoder(allow_nan=False).encode

    def emit(self, event: dict[str, Any]) -> None:
        self.has_drawn |= event["type"] == "figure"
        self.flush()
        self.write(EVENTS, self.encode(event).encode())

    def pause(self, need: dict[str, Any]) -> NoReturn:
        self.emit({"type": "pause", **need})
        raise AssertionError("the worker does not return from a pause")

    def flush(self) -> None:
        for stream in self.streams:
            with suppress(ValueError, OSError):  # The program closed it.
                stream.flush()


def start() -> None:
    """Set up a new interpreter, before its memory is first kept."""
    adjustments.adjust_interpreter()
    _packs.update(_read(PACKS))
    import pycore.prelude  # noqa: F401

    gc.freeze()  # What is kept is never garbage, so no run need look through it.


def rehearse() -> None:
    """Run a typical program unseen, so that kept memory has warm caches and specialised code."""
    for _ in range(3):
        cell.run({"code": REHEARSAL, "seed": "0"}, Worker(write=lambda *_: 0))
    gc.freeze()


def prepare() -> None:
    """Import the modules that the request lists."""
    imports.prepare(_read(REQUEST))
    adjustments.adjust_packages()
    gc.freeze()


def precompile() -> None:
    """Get ready for the code in the request to be run many times, as it is under a slider."""
    sources = cell.sources_of(_read(REQUEST))
    source.precompile(sources)
    for code, _ in sources:
        imports.foreseen(code)  # It remembers.


def run() -> None:
    """Run or grade the code in the request."""
    request: cell.Request = _read(REQUEST)
    if folder := request.get("folder"):
        os.makedirs(folder, exist_ok=True)
        os.chdir(folder)
    worker, stand_ins = Worker(), standins.StandIns()
    on_demand = imports.OnDemand(_packs, worker)
    sources = [code for code, _ in cell.sources_of(request)]
    if rubric := request.get("rubric"):
        sources += ["import pycore.grading", rubric["solution"], rubric["checks"]]
    on_demand.require(name for code in sources for name in imports.foreseen(code))

    sys.meta_path.insert(sys.meta_path.index(PathFinder), on_demand)
    sys.meta_path.append(stand_ins)
    if is_survey := request.get("survey"):
        from pycore.running import survey

        survey.start(worker)
    if "rubric" in request:
        cell.supervise(lambda: _grade(request, worker), request, worker)
    else:
        cell.run(request, worker)
    _flush_files()
    if is_survey:
        survey.report(worker)
    for package in stand_ins.used:
        if package != "matplotlib" or worker.has_drawn:
            worker.emit({"type": "note", "text": standins.NOTES[package]})
    worker.flush()


def _grade(request: cell.Request, worker: Worker) -> None:
    from pycore.grading import grade

    verdict = grade(request["code"], request["rubric"], seed=int(request["seed"], 16))
    worker.emit({"type": "verdict", **verdict.as_json()})


def _flush_files() -> None:
    """Flush the files that something other than the program's own names is holding open."""
    for file in gc.get_objects():
        if type(file) in (io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom):
            with suppress(ValueError, OSError):
                file.flush()


def _read(path: str) -> Any:
    with open(path, "rb", buffering=0) as file:
        return json.load(file)
