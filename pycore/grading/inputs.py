"""The inputs of a check: some fixed, some drawn afresh for every Check."""

from collections.abc import Callable, Iterable
from random import Random
from typing import Any, NamedTuple

from pycore.grading.values import copied

SIZES = (1, 2, 2, 3, 3, 4, 5, 6, 8, 10, 14, 20)


class RandomArgument:
    """A placeholder for an argument that is a new generator or seed on every call."""

    def __init__(self, name: str, supply: Callable[[Random], Any]) -> None:
        self.name, self.supply = name, supply

    def __repr__(self) -> str:
        return self.name


RNG = RandomArgument("random.Random()", lambda rng: rng)
SEED = RandomArgument("some_seed", lambda rng: rng.getrandbits(31))


class Case(NamedTuple):
    """The arguments of one call."""

    arguments: tuple[Any, ...]

    def supplied(self, rng: Random) -> list[Any]:
        return [a.supply(rng) if type(a) is RandomArgument else copied(a) for a in self.arguments]


Draw = Callable[[Random, int], Case]


class Drawn(NamedTuple):
    """A way to draw a case, and the sizes at which to draw one."""

    draw: Draw
    sizes: tuple[int, ...]

    def cases(self, rng: Random) -> list[Case]:
        cases = [self.draw(rng, size) for size in self.sizes]
        if not all(isinstance(case, Case) for case in cases):
            raise TypeError(f"{self.draw.__name__} must return given(...)")
        return cases


Input = Case | Drawn | Draw


def given(*arguments: Any) -> Case:
    """Return the input that calls the function with these arguments."""
    return Case(arguments)


def drawn(draw: Draw, *sizes: int) -> Drawn:
    """Return the input that calls `draw(rng, size)` once for each of these sizes."""
    if not sizes:
        raise TypeError("drawn needs at least one size, as in drawn(shots, 50, 200)")
    return Drawn(draw, sizes)


def draw_cases(inputs: Iterable[Input], sizes: tuple[int, ...], rng: Random) -> list[Case]:
    """Return the cases of one Check. A bare drawing function is called at `sizes`."""
    cases = []
    for source in inputs:
        if isinstance(source, Case):
            cases.append(source)
        elif isinstance(source, Drawn):
            cases += source.cases(rng)
        else:
            cases += Drawn(source, sizes).cases(rng)
    return cases
