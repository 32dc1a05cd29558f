"""Draw all the randomness that a program does not seed itself from the seed of its run.

The same seed repeats a run that has paused, and keeps the draws still while a slider moves.
Each cell has a seed of its own, so that Run draws afresh for that cell alone. A generator that the
program has seeded goes on from cell to cell, as it would in one run from the top.
"""

import itertools
import os
import random
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import wraps
from hashlib import shake_256
from typing import Any

from pycore.running.patching import replaced

HANDLES_STATE = re.compile(r"[gs]et_?state|bit_generator|SeedSequence")
"""After code that saves a generator's state, reseeding stops: the code may replay those draws."""

READS_CLOCK = re.compile(
    r"\b((utc)?now|today|uuid1|(process_)?time|perf_counter|monotonic)(_ns)?\("
)
"""A cell that reads the clock counts as random, since each run of it may differ."""

MOST_REMEMBERED = 10_000

_original_seed = random.Random.seed


class Stream:
    """A generator that is seeded for one cell: one of the random module's, or of NumPy's."""

    def __init__(self, generator: Any) -> None:
        self.generator = generator
        self.before = self.start = self.state

    @property
    def state(self) -> Any:
        if isinstance(self.generator, random.Random):
            return self.generator.getstate()
        if hasattr(self.generator, "get_state"):
            return self.generator.get_state(legacy=False)
        return self.generator.state

    @state.setter
    def state(self, state: Any) -> None:
        if isinstance(self.generator, random.Random):
            self.generator.setstate(state)
        elif hasattr(self.generator, "set_state"):
            self.generator.set_state(state)
        else:
            self.generator.state = state

    def seed(self, seed: str) -> None:
        if isinstance(self.generator, random.Random):
            _original_seed(self.generator, seed)
        elif hasattr(self.generator, "seed"):
            self.generator.seed(list(_digest(seed, 32)))
        else:
            self.state = type(self.generator)(int.from_bytes(_digest(seed, 16))).state
        self.start = self.state

    @property
    def has_drawn(self) -> bool:
        return not _are_equal(self.state, self.start)


class Seeder:
    """Seeds the generators before each cell, and notices whether the cell drew from them."""

    def __init__(self) -> None:
        self.is_random = False
        """Whether what the last cell did depends on its seed, or on the time."""
        self._seed = ""
        self._requests = itertools.count()
        self._streams: dict[int, Stream] = {}
        self._seeded: set[int] = set()
        """The identities of the modules' own generators, if the program has seeded them."""
        self._entropy: set[int] = set()
        """The entropy that was given to generators made without a seed."""
        self._handles_state = False

    @contextmanager
    def seeded(self, seed: str, code: str, variables: Iterable[object]) -> Iterator[None]:
        """Seed one cell, which is about to run *code* and can see *variables*."""
        self._seed, self._requests, self._streams = seed, itertools.count(), {}
        self.is_random = bool(READS_CLOCK.search(code))
        if not self._handles_state:
            for generator in _shared_generators():
                if id(generator) not in self._seeded:
                    self._restart(generator, seed)
            for entropy, generator in self._unseeded(variables):
                self._restart(generator, f"{seed} {entropy}")
            self._handles_state = bool(HANDLES_STATE.search(code))
            self.is_random |= self._handles_state
        try:
            with ExitStack() as stack:
                for replacement in self._replacements():
                    stack.enter_context(replaced(*replacement))
                yield
        finally:
            self.is_random |= any(stream.has_drawn for stream in self._streams.values())
            if not self.is_random:  # Undo the seeding, so that no state depends on the seed.
                for stream in self._streams.values():
                    stream.state = stream.before

    def urandom(self, size: int) -> bytes:
        self.is_random = True
        entropy = _digest(f"{self._seed} {next(self._requests)}", size)
        if size in (16, 32) and len(self._entropy) < MOST_REMEMBERED:
            self._entropy.add(int.from_bytes(entropy))
        return entropy

    def _restart(self, generator: object, seed: str) -> None:
        self._streams[id(generator)] = stream = Stream(generator)
        stream.seed(seed)

    def _unseeded(self, variables: Iterable[object]) -> list[tuple[int, object]]:
        """Return the generators that earlier cells made without a seed, and have not copied."""
        if not self._entropy:
            return []
        found = {id(pair[1]): pair for value in variables if (pair := _origin_of(value))}
        counts = Counter(entropy for entropy, _ in found.values())
        return [
            pair for pair in found.values() if pair[0] in self._entropy and counts[pair[0]] == 1
        ]

    def _replacements(self) -> Iterator[tuple[object, str, object]]:
        def seed(generator: Any, a: Any = None, version: int = 2) -> None:
            generator._entropy = int.from_bytes(self.urandom(32)) if a is None else None
            self._record_seeding(generator, a)
            _original_seed(generator, generator._entropy if a is None else a, version)

        plain, *legacy = _shared_generators()
        yield os, "urandom", self.urandom
        yield random, "_urandom", self.urandom
        yield random.Random, "seed", seed
        yield random, "seed", seed.__get__(plain)
        for name in ("numpy.random", "pylab") if legacy else ():
            if hasattr(module := sys.modules.get(name), "seed"):
                yield module, "seed", self._recording_seed(vars(module)["seed"], legacy[0])

    def _recording_seed(
        self, plain: Callable[[Any], None], generator: object
    ) -> Callable[[Any], None]:
        @wraps(plain)
        def seed(seed: Any = None) -> None:
            self._record_seeding(generator, seed)
            plain(seed)

        return seed

    def _record_seeding(self, generator: object, seed: object) -> None:
        if stream := self._streams.pop(id(generator), None):
            self.is_random |= stream.has_drawn
        if seed is None:
            self._seeded.discard(id(generator))
        elif generator in _shared_generators():
            self._seeded.add(id(generator))


def _shared_generators() -> list[object]:
    """Return the generators behind the functions of the random module and of numpy.random."""
    legacy = sys.modules.get("numpy.random.mtrand")
    return [vars(random)["_inst"], *([legacy._rand] if legacy else [])]


def _origin_of(value: Any) -> tuple[int, object] | None:
    """If *value* is a generator, return its first entropy, and the object that has its state."""
    kind, numpy = type(value), sys.modules.get("numpy.random")
    if kind is random.Random:
        entropy = vars(value).get("_entropy")
    elif numpy and issubclass(kind, numpy.Generator | numpy.RandomState):
        value = value._bit_generator
        entropy = getattr(value.seed_seq, "entropy", None)
    else:
        return None
    return (entropy, value) if isinstance(entropy, int) else None


def _are_equal(state: Any, other: Any) -> bool:
    if isinstance(state, dict):
        return all(_are_equal(state[name], other[name]) for name in state)
    return bool(state.tobytes() == other.tobytes() if hasattr(state, "tobytes") else state == other)


def _digest(text: str, size: int) -> bytes:
    return shake_256(text.encode()).digest(size)
