"""Make a run repeatable, so that it can pause.

A worker cannot block while the reader types an answer or a package downloads. Instead the run
is abandoned, and started again with the same seed, clock readings and answers. The same seed also
keeps the random draws still while a slider moves.
"""

import io
import itertools
import os
import random
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from hashlib import shake_256
from typing import Any, NoReturn

CLOCKS = ("time", "time_ns", "monotonic", "perf_counter")
MOST_READINGS = 100_000


@contextmanager
def replaced(owner: object, name: str, value: object) -> Iterator[None]:
    """Set an attribute for the length of a block."""
    before = getattr(owner, name)
    setattr(owner, name, value)
    try:
        yield
    finally:
        setattr(owner, name, before)


@contextmanager
def chance(seed: str) -> Iterator[None]:
    """Draw all randomness that the program does not seed itself from *seed*."""
    draws = itertools.count()
    plain_seed = random.Random.seed

    def urandom(size: int) -> bytes:
        return shake_256(f"{seed} {next(draws)}".encode()).digest(size)

    def seed_from_run(self: random.Random, a: Any = None, version: int = 2) -> None:
        plain_seed(self, int.from_bytes(urandom(32)) if a is None else a, version)

    random.seed(seed)
    if legacy := sys.modules.get("numpy.random"):
        legacy.seed(list(shake_256(seed.encode()).digest(32)))
    with (
        replaced(os, "urandom", urandom),
        replaced(random, "_urandom", urandom),
        replaced(random.Random, "seed", seed_from_run),
        replaced(random, "seed", seed_from_run.__get__(vars(random)["_inst"])),
    ):
        yield


class Keyboard(io.TextIOBase):
    """Standard input. It gives the answers so far, and then calls *ask*, which never returns."""

    def __init__(
        self, answers: Sequence[str], echo: Callable[[str], None], ask: Callable[[], NoReturn]
    ) -> None:
        self.answers, self.echo, self.ask = list(answers), echo, ask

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


@contextmanager
def typing_on(keyboard: Keyboard, wait: Callable[[float], None]) -> Iterator[None]:
    """Read from *keyboard*, and sleep by *wait*, except where the run is repeating itself."""

    def sleep(seconds: float) -> None:
        if not seconds >= 0:
            raise ValueError("sleep length must be non-negative")
        if not keyboard.answers:
            wait(min(float(seconds), 1e9))

    with replaced(sys, "stdin", keyboard), replaced(time, "sleep", sleep):
        yield


@contextmanager
def clocks(readings: list[str]) -> Iterator[None]:
    """Have the clocks give *readings* again, and then add their new ones to it.

    A reading is kept as text, since JavaScript would round a count of nanoseconds.
    """
    earlier = iter(readings.copy())

    def recorded(clock: Callable[[], float]) -> Callable[[], float]:
        def read() -> float:
            if reading := next(earlier, None):
                return int(reading) if reading.isdigit() else float(reading)
            now = clock()
            if len(readings) < MOST_READINGS:
                readings.append(repr(now))
            return now

        return read

    with ExitStack() as stack:
        for name in CLOCKS:
            stack.enter_context(replaced(time, name, recorded(getattr(time, name))))
        yield
