"""Record a run of a cell, statement by statement, for the reader to move through.

Each step is an event, in its place among what the run prints. Figures are costly to record, so
a step says only how often the drawing has changed. To see it, the page asks for the same run again,
up to that step.
"""

import ast
import sys
from collections import ChainMap
from dataclasses import dataclass, field
from inspect import CO_GENERATOR, CO_OPTIMIZED, isclass, ismodule, isroutine
from types import FrameType
from typing import Any

from pycore.exploring.previews import preview
from pycore.language import N_, gettext
from pycore.running import display, figures
from pycore.running.cell import Runner, filename_of
from pycore.running.execution import as_python, compiled
from pycore.running.protocol import Host, Request
from pycore.running.source import Namespace

MOST_STEPS = 2_000
MOST_CALLS = 5
"""A statement's later calls, as from a comprehension, are made without steps."""
MOST_VARIABLES = 40
DRAWING_MODULES = ("pycore.plotting.", "matplotlib.", "pycore.running.figures")
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp)


def record(runner: Runner, request: Request, until: int | None) -> None:
    """Send every step of a run. With *until*, send none, but show the figures as at that step."""

    def program(namespace: Namespace) -> None:
        parts = compiled(request["code"], filename_of(request))
        tree = ast.parse(as_python(request["code"]))
        tracer = Tracer(runner.host, Outline(tree), filename_of(request), namespace, until)
        before = sys.gettrace()
        try:
            sys.settrace(tracer.called)
            try:
                value = parts.run(namespace)
            finally:
                sys.settrace(before)
            display.show_value(value)
        finally:
            tracer.finish()

    runner.run_in_main(program, request)


class Outline:
    """A cell's statements, and the names that it uses."""

    def __init__(self, tree: ast.Module) -> None:
        self.spans: dict[int, tuple[int, int]] = {}
        """For each line, the first and last of its statement, or of the head of its block."""
        self.loops: set[int] = set()
        """The lines that hold a whole loop, each round of which is a step."""
        self.names: set[str] = set()
        for node in ast.walk(tree):
            if isinstance(node, ast.Name):
                self.names.add(node.id)
            elif isinstance(node, ast.stmt):
                self._add(node)

    def _add(self, node: ast.stmt) -> None:
        first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
        last = node.end_lineno or first
        if isinstance(node, ast.Match):
            last = node.subject.end_lineno or first
        elif body := getattr(node, "body", None):
            is_whole = isinstance(node, ast.For | ast.While) and last == first
            if is_whole and not any(isinstance(part, COMPREHENSIONS) for part in ast.walk(node)):
                self.loops.add(first)
            last = max(first, body[0].lineno - 1)
        self.spans.update(dict.fromkeys(range(first, last + 1), (first, last)))


@dataclass
class Call:
    """The cell itself, or a call of one of its functions, that is under way."""

    name: str
    span: tuple[int, int] | None = None
    calls: int = 0
    """How many its current statement has made."""
    is_raising: bool = False
    variables: dict[str, str] = field(default_factory=dict)
    """Its variables at its last step."""


class Tracer:
    def __init__(
        self, host: Host, outline: Outline, filename: str, namespace: Namespace, until: int | None
    ) -> None:
        self.host, self.outline, self.filename = host, outline, filename
        self.namespace, self.until = namespace, until
        self.stack = [Call("")]
        self.steps = self.drawings = 0
        self.has_drawn = False

    def called(self, frame: FrameType, event: str, arg: object) -> Any:
        """Return the function that traces a new frame, if it is to have steps."""
        code = frame.f_code
        if code.co_filename != self.filename:
            if not self.has_drawn:
                self.has_drawn = str(frame.f_globals.get("__name__")).startswith(DRAWING_MODULES)
            return None
        if code.co_name == "<module>":
            self.stack[0].span = None
            return self.traced
        if code.co_name.startswith("<") or not code.co_flags & CO_OPTIMIZED:
            return None  # A lambda, a generator expression or the body of a class.
        self.stack[-1].calls += 1
        if self.stack[-1].calls > MOST_CALLS:
            frame.f_trace = None  # A generator keeps the one that it last had.
            return None
        self.stack.append(Call(code.co_name))
        return self.traced

    def traced(self, frame: FrameType, event: str, arg: object) -> Any:
        call = self.stack[-1]
        if event == "line" and frame.f_lineno:  # An empty cell has a line 0.
            line = frame.f_lineno
            span = self.outline.spans.get(line, (line, line))
            call.is_raising = False
            if span != call.span or line in self.outline.loops:
                call.span, call.calls = span, 0
                self._step(frame, "")
        elif event == "exception":
            call.is_raising = True
        elif event == "return" and call.name:
            is_generator = frame.f_code.co_flags & CO_GENERATOR
            if not call.is_raising and not (is_generator and arg is None):
                outcome = (
                    N_("{name}() yields {value}")
                    if is_generator
                    else N_("{name}() returns {value}")
                )
                self._step(frame, gettext(outcome, name=call.name, value=preview(arg)))
            self.stack.pop()
        return self.traced

    def finish(self) -> None:
        self.stack[1:], self.stack[0].span = [], None
        self.has_drawn = True
        self._send(self.namespace, "")

    def _step(self, frame: FrameType, outcome: str) -> None:
        if self.steps == self.until:
            figures.show_open()
            self.host.pause({"need": "nothing"})
        if self.steps == MOST_STEPS:
            message = N_("Step records the first {most:,} steps. Try a shorter loop, or less data.")
            self.host.emit({"type": "note", "text": gettext(message, most=MOST_STEPS)})
            self.host.pause({"need": "nothing"})
        self._send(frame.f_locals if self.stack[-1].name else self.namespace, outcome)

    def _send(self, own: Any, outcome: str) -> None:
        self.steps += 1
        if self.until is not None:
            return
        self.drawings += self.has_drawn
        self.has_drawn = False
        call = self.stack[-1]
        before, call.variables = call.variables, self._variables(own)
        self.host.emit(
            {
                "type": "step",
                "lines": call.span,
                "calls": [each.name for each in self.stack[1:]],
                "outcome": outcome,
                "variables": [
                    (name, text, before.get(name) != text and (bool(before) or name in own))
                    for name, text in call.variables.items()
                ],
                "drawings": self.drawings,
            }
        )

    def _variables(self, own: Any) -> dict[str, str]:
        """Return a function's variables, and then those of the cell's that its code mentions."""
        names = [] if own is self.namespace else list(own)
        names += [name for name in self.namespace if name in self.outline.names]
        values = ChainMap(own, self.namespace)
        shown = [name for name in dict.fromkeys(names) if _is_data(values[name])]
        return {name: preview(values[name]) for name in shown[:MOST_VARIABLES]}


def _is_data(value: object) -> bool:
    if type(value) in (int, float, str, list, tuple, dict):
        return True
    return not (isroutine(value) or isclass(value) or ismodule(value))
