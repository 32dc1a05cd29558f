"""Make a run repeatable, so that it can pause.

A worker cannot block while the reader types an answer or a package downloads. Instead the cell
is abandoned, and started again with the same seed, clock readings and answers.
"""

import io
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import NoReturn

from pycore.running.patching import replaced

CLOCKS = ("time", "time_ns", "monotonic", "perf_counter")
MOST_READINGS = 100_000


class Keyboard(io.TextIOBase):
    """Standard input. It gives the answers so far, and then calls *ask*, which never returns."""

    def __init__(
        self,
        echo: Callable[[str], None],
        ask: Callable[[], NoReturn],
        wait: Callable[[float], None],
    ) -> None:
        self.answers: list[str] = []
        self.echo, self.ask, self.wait = echo, ask, wait

    @contextmanager
    def typing(self, answers: Sequence[str]) -> Iterator[None]:
        self.answers = list(answers)
        with replaced(sys, "stdin", self), replaced(time, "sleep", self.sleep):
            yield

    def sleep(self, seconds: float) -> None:
        """Wait, unless this part of the run is a replay, before an answer already given."""
        if not seconds >= 0:
            raise ValueError("sleep length must be non-negative")
        if not self.answers:
            self.wait(min(float(seconds), 1e9))

    def readable(self) -> bool:
        return True

    def readline(self, size: int | None = -1, /) -> str:  # type: ignore[override]
        if not self.answers:
            self.ask()
        self.echo(line := self.answers.pop(0) + "\n")
        return line

    def read(self, size: int | None = -1, /) -> str:
        """Return the lines up to an empty one, as a page has no key for the end of input."""
        return "".join(iter(self.readline, "\n"))


class Clocks:
    """Records the time as a cell reads it: as text, since JavaScript would round nanoseconds."""

    def __init__(self) -> None:
        self.readings: list[str] = []
        self._earlier: Iterator[str] = iter(())

    @contextmanager
    def replaying(self, readings: Sequence[str]) -> Iterator[None]:
        """Have the clocks give *readings* again, and then record their new ones."""
        self.readings, self._earlier = list(readings), iter(readings)
        with ExitStack() as stack:
            for name in CLOCKS:
                stack.enter_context(replaced(time, name, self._recorded(getattr(time, name))))
            yield

    def _recorded(self, clock: Callable[[], float]) -> Callable[[], float]:
        def read() -> float:
            if reading := next(self._earlier, None):
                return int(reading) if reading.isdigit() else float(reading)
            now = clock()
            if len(self.readings) < MOST_READINGS:
                self.readings.append(repr(now))
            return now

        return read
