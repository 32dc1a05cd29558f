"""Run a cell on CPython, as the kernel would, and collect what a page would be sent."""

import io
import json
from array import array
from base64 import b64decode
from contextlib import redirect_stdout

from pycore.exploring import explore
from pycore.running.cell import Runner


class Paused(BaseException):
    pass


class Page(io.TextIOBase):
    """Like the worker, it takes only JSON, and hears nothing after a pause."""

    def __init__(self):
        self.events = []
        self.is_paused = False

    def emit(self, event):
        if not self.is_paused:
            self.events.append(json.loads(json.dumps(event, allow_nan=False)))

    def write(self, text):
        self.emit({"type": "text", "text": text})

    def pause(self, need):
        self.is_paused = True
        raise Paused

    def of(self, kind):
        return [event for event in self.events if event["type"] == kind]

    @property
    def text(self):
        return "".join(event["text"] for event in self.of("text"))

    @property
    def panels(self):
        return [panel for event in self.of("figure") for panel in event["spec"]["panels"]]


def run(code, above=(), **request):
    page = Page()
    runner = Runner(page)
    request = {"code": code, "seed": "0", **request}
    with redirect_stdout(page):
        for at, cell in enumerate(above, 1):
            runner.run({"code": cell, "seed": "0", "name": f"cell {at}", "isContinued": True})
        page.events.clear()
        explore(runner, request) if "tool" in request else runner.run(request)
    return page


def numbers(packed):
    return list(array("d", b64decode(packed)))
