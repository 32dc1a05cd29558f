"""Solving πP = π for a table of transition probabilities."""

from collections.abc import Iterable, Mapping
from heapq import heapify, heappop, heappush
from typing import Any

from pycore.language import gettext

from ..support.checks import StatsError, show

Table = dict[Any, dict[Any, Any]]

MOST_WORK = 1_000_000_000  # That of a full table of 1,000 states.


def predecessors(rows: Table) -> Table:
    """For each state, the states that lead to it in one step, as the keys of a dict."""
    sources: Table = {state: {} for state in rows}
    for state, row in rows.items():
        for to in row:
            sources[to][state] = None
    return sources


def reachable(start: Any, moves: Mapping[Any, Iterable[Any]], seen: set[Any]) -> set[Any]:
    """Add to `seen` all that can be reached from `start` without passing through it."""
    seen.add(start)
    waiting = [start]
    while waiting:
        new = [state for state in moves[waiting.pop()] if state not in seen]
        seen.update(new)
        waiting += new
    return seen


def closed_class(rows: Table) -> list[Any]:
    """The one group of states that the chain ends up in and never leaves."""
    sources = predecessors(rows)

    def find(seen: set[Any]) -> list[Any]:
        # Search backwards from each state not yet met. The last such state leads to none of the
        # earlier ones, so all that it leads to leads back to it.
        for state in rows:
            if state not in seen:
                last = state
                reachable(state, sources, seen)
        group = reachable(last, rows, set())
        return [state for state in rows if state in group]

    group = find(set())
    ancestors = reachable(group[0], sources, set())
    if len(ancestors) < len(rows):
        raise StatsError(
            gettext(
                "The stationary distribution is not unique: the chain never leaves {group}, and "
                "never leaves {other}, so the long run depends on the start. Use "
                "distribution(start, steps), or allow a move between the groups.",
                group=show(group),
                other=show(find(ancestors)),
            )
        )
    return group


def reduce_states(table: Table) -> dict[Any, Any]:
    """The stationary distribution of a chain in which every state leads to every other.

    This is the state reduction of Grassmann, Taksar and Heyman (1985). It never subtracts, so
    even tiny probabilities keep their digits, and it is not troubled by cycles.
    """
    rows = {s: {to: p for to, p in row.items() if to != s} for s, row in table.items()}
    sources = predecessors(rows)
    removed = []
    # Take out one state at a time, the least connected first, and join up the paths through it.
    queue = [(len(rows[s]) * len(sources[s]), i, s) for i, s in enumerate(rows)]
    heapify(queue)
    while len(queue) > 1:
        expected, i, state = heappop(queue)
        if (paths := len(rows[state]) * len(sources[state])) > expected:
            heappush(queue, (paths, i, state))
            continue
        if paths * len(queue) > MOST_WORK:
            raise StatsError(
                gettext(
                    "This chain of {length:,} states is too richly connected to solve (the limit "
                    "is a full table of 1,000). Use distribution(start, steps) with many steps.",
                    length=len(table),
                )
            )
        onward, inward = rows.pop(state), {}
        if (leaving := sum(onward.values())) < 1e-200 and isinstance(leaving, float):
            raise StatsError(
                gettext("The chance of leaving {state!r} is too small. Use Fractions.", state=state)
            )
        for to in onward:
            del sources[to][state]
            sources[to].update(sources[state])
            sources[to].pop(to, None)
        for source in sources.pop(state):
            row = rows[source]
            inward[source] = share = row.pop(state) / leaving
            for to, p in onward.items():
                row[to] = row.get(to, 0) + share * p
            row.pop(source, None)
        removed.append((state, inward))
    # Put them back in turn: what flows into a state equals what flows out.
    weights: dict[Any, Any] = dict.fromkeys(rows, 1)
    for state, inward in reversed(removed):
        weights[state] = weight = sum(weights[source] * share for source, share in inward.items())
        if isinstance(weight, float) and weight > 1e100:
            weights = {s: w / weight for s, w in weights.items()}
    total = sum(weights.values())
    return {state: weight / total for state, weight in weights.items()}
