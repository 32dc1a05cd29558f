"""Vary a check's inputs to reach the ties and boundaries that random draws miss.

Nothing says which inputs an exercise allows, so a variation keeps to what all the check's own cases
have in common: the range of each number, the lengths of lists, sums of 1 and rising order.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import combinations, pairwise
from random import Random
from typing import Any

from pycore.grading.inputs import Case

# Where a value is: an argument's position, then a position in each tuple and None for each list.
Slot = tuple[int | None, ...]
LONGEST = 60  # numbers in a case that is worth varying


def _parts(value: Any, slot: Slot = ()) -> Iterator[tuple[Slot, Any]]:
    """Yield a value and everything inside it."""
    yield slot, value
    if type(value) in (list, tuple, dict):
        for i, item in enumerate(value.values() if type(value) is dict else value):
            yield from _parts(item, (*slot, i if type(value) is tuple else None))


def _numbers(case: Case) -> list[tuple[Slot, float]]:
    return [(slot, x) for slot, x in _parts(case.arguments) if type(x) in (int, float)]


def _mapped(change: Callable[[Slot, Any], Any], value: Any, slot: Slot = ()) -> Any:
    """Return a copy of a value in which each number has been through `change`."""
    if type(value) is dict:
        return {key: _mapped(change, item, (*slot, None)) for key, item in value.items()}
    if type(value) is list:
        return [_mapped(change, item, (*slot, None)) for item in value]
    if type(value) is tuple:
        return tuple(_mapped(change, item, (*slot, i)) for i, item in enumerate(value))
    return change(slot, value) if type(value) in (int, float) else value


def _properties(case: Case) -> dict[tuple[Any, ...], bool]:
    """Return whether each of the properties that an exercise often requires is true of a case."""
    found: dict[tuple[Any, ...], bool] = defaultdict(lambda: True)
    for slot, value in _parts(case.arguments):
        items = list(value.values()) if type(value) is dict else value
        if type(items) is list and items:
            items = [item[0] if type(item) is tuple and item else item for item in items]
            if all(type(item) in (int, float) for item in items):
                found["adds up to 1", slot] &= math.isclose(sum(items), 1)
                found["rises", slot] &= all(a < b for a, b in pairwise(items))
    for (i, one), (j, other) in combinations(enumerate(case.arguments), 2):
        if type(one) in (int, float) and type(other) in (int, float):
            found["at most", i, j], found["at most", j, i] = one <= other, other <= one
    return found


class Variations:
    """A source of cases that are like some given ones, but have more equal and round numbers."""

    def __init__(self, cases: list[Case], constants: Iterable[float]) -> None:
        self.cases = [case for case in cases if 0 < len(_numbers(case)) <= LONGEST]
        self.constants = sorted({0, 1, *constants})
        self.seen: dict[Slot, list[float]] = defaultdict(list)
        self.broken: set[tuple[Any, ...]] = set()
        for case in cases:
            for slot, x in _numbers(case):
                self.seen[slot].append(x)
            self.broken |= {name for name, is_true in _properties(case).items() if not is_true}
        self.ranges = {slot: (min(xs), max(xs)) for slot, xs in self.seen.items()}
        self.whole = {slot for slot, xs in self.seen.items() if all(type(x) is int for x in xs)}

    def draw(self, rng: Random, tries: int) -> Iterator[Case]:
        for _ in range(tries if self.cases else 0):
            case = rng.choice(self.cases)
            varied = Case(_mapped(self._change(rng, case), case.arguments))
            broken = {name for name, is_true in _properties(varied).items() if not is_true}
            if varied != case and broken <= self.broken:
                yield varied

    def _change(self, rng: Random, case: Case) -> Callable[[Slot, float], float]:
        """Choose one way of changing the numbers in some of a case's slots."""
        numbers = _numbers(case)
        slots = list(dict.fromkeys(slot for slot, _ in numbers))
        chosen = rng.sample(slots, rng.choice([1, rng.randint(1, len(slots))]))
        share, middle = rng.choice([0.3, 1]), round(min(max(rng.choice(numbers)[1], -1e9), 1e9))
        ways: list[Callable[[Slot], float]] = [
            lambda slot: rng.choice(numbers)[1],
            lambda slot: rng.choice(self.constants),
            lambda slot: rng.choice(self.seen[slot]),
            lambda slot: middle + rng.randint(-1, 1),
        ]
        way = rng.choice(ways)

        def change(slot: Slot, old: float) -> float:
            if slot not in chosen or rng.random() > share:
                return old
            new, (low, high) = way(slot), self.ranges[slot]
            fits = low <= new <= high and (slot not in self.whole or type(new) is int)
            return new if fits else old

        return change
