"""Run the code under test with its output hidden, and record its answers."""

import io
import random
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from traceback import walk_tb
from typing import Any, NamedTuple

from pycore.grading.inputs import Case
from pycore.grading.values import plain, show
from pycore.running.execution import execute
from pycore.running.figures import discarded
from pycore.running.source import CELL


class _Sink(io.TextIOBase):
    """Swallows text, and remembers only that there was some."""

    used = False

    def write(self, text: str) -> int:
        self.used = True
        return len(text)


@contextmanager
def silenced() -> Iterator[None]:
    """Hide whatever is printed or drawn."""
    with redirect_stdout(_Sink()), redirect_stderr(_Sink()), discarded():
        yield


class Outcome(NamedTuple):
    """The answers to a series of calls, as far as the first that raised."""

    answers: list[Any]
    printed: bool
    error: Exception | None
    last: Case


def parameters(function: Any) -> tuple[str, ...]:
    """Return the names of a function's positional parameters, if it is written in Python."""
    code = getattr(function, "__code__", None)
    return code.co_varnames[: code.co_argcount] if code else ()


def describe(error: Exception) -> str:
    return f"{type(error).__name__}: {error}"[:200]


class Program:
    """Code that has been run, so that its functions can be called.

    If its own last lines raise, as a demonstration of a faulty function often does, the functions
    are there all the same. The exception is then kept in `error`. A plain `exit()` just ends it.
    """

    def __init__(self, source: str, filename: str = CELL) -> None:
        self.source, self.filename = source, filename
        self.error: Exception | None = None
        try:
            with silenced():
                self.namespace: dict[str, Any] = execute(source, filename)
        except (Exception, SystemExit) as error:
            frames = (frame for frame, _ in walk_tb(error.__traceback__))
            own = next((f for f in frames if f.f_code.co_filename == filename), None)
            if own is None or (isinstance(error, SystemExit) and error.code):
                raise
            self.namespace = own.f_globals
            self.error = error if isinstance(error, Exception) else None

    def quote(self, name: str, names: tuple[str, ...], case: Case) -> str:
        """Write a call so that it can be pasted, naming the arguments if this code does too."""
        texts = [show(argument, 300) for argument in case.arguments]
        if len(texts) > 1 and parameters(self.namespace[name])[: len(texts)] == names:
            texts = [f"{key}={text}" for key, text in zip(names, texts, strict=False)]
        return f"{name}({', '.join(texts)})"


def call(function: Any, cases: Iterable[Case], rng: random.Random) -> Outcome:
    """Call a function on each case in turn, noting whether it prints."""
    answers: list[Any] = []
    sink = _Sink()
    with redirect_stdout(sink):
        for case in cases:
            arguments = case.supplied(rng)
            try:
                answers.append(plain(function(*arguments)))
            except Exception as error:
                return Outcome(answers, sink.used, error, case)
    return Outcome(answers, sink.used, None, case)


def seeded(seed: int) -> random.Random:
    """Seed the generators that code uses by default, and return one to hand to it."""
    random.seed(seed)
    if numpy_random := sys.modules.get("numpy.random"):
        numpy_random.seed(random.getrandbits(32))
    return random.Random(random.getrandbits(64))
