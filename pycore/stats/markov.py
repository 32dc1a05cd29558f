"""Markov chains: what comes next depends only on the present state."""

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping
from fractions import Fraction
from itertools import accumulate, pairwise, product
from math import fsum, inf
from random import Random
from typing import Any

from pycore.language import gettext, ngettext

from .numerics.special import safe_log
from .numerics.stationary import Table, closed_class, reduce_states
from .support import checks
from .support.checks import Data, Seed, StatsError, show
from .support.summary import Result, table

__all__ = ["Chain", "count_transitions", "pagerank"]

MOST_STEPS = 50_000_000
MOST_EXACT_STEPS = 10_000
MOST_SMOOTHED_ENTRIES = 4_000_000


def next_distribution(distribution: Mapping[Any, Any], table: Table) -> dict[Any, Any]:
    """The probability of each state one step later: the product π·P.

    Repeating it approaches the stationary distribution, unless the chain is periodic. That can be
    slow, so `Chain.stationary` solves π·P = π directly, in `numerics.stationary`.

    >>> table = {"sun": {"sun": 0.75, "rain": 0.25}, "rain": {"sun": 0.5, "rain": 0.5}}
    >>> next_distribution({"sun": 0.5, "rain": 0.5}, table)
    {'sun': 0.625, 'rain': 0.375}
    """
    after: dict[Any, Any] = {}
    for state, share in distribution.items():
        for to, p in table[state].items():
            after[to] = after.get(to, 0) + share * p
    return after


def random_path(table: Table, state: Any, n: int, rng: Random) -> list[Any]:
    """The n states that follow `state` in one run of the chain."""
    # Each row cuts the interval from 0 to 1 into pieces, and a uniform number picks one of them.
    options = {s: list(row) for s, row in table.items()}
    cuts = {s: list(accumulate(float(p) for p in row.values()))[:-1] for s, row in table.items()}
    path = []
    for _ in range(n):
        piece = bisect(cuts[state], rng.random())
        state = options[state][piece]
        path.append(state)
    return path


def count_pairs(states: list[Any]) -> Table:
    """How often each state is followed by each other. Each row, over its total, estimates P."""
    counts: Table = {state: {} for state in dict.fromkeys(states)}
    for (state, to), n in Counter(pairwise(states)).items():
        counts[state][to] = n
    return counts


def power_iteration(follow: Table, damping: float) -> dict[Any, float]:
    """PageRank: take steps until the distribution over the pages no longer changes.

    `follow` has the probability of following each link. The rest goes equally to all pages.
    """
    ranks, change = dict.fromkeys(follow, 1 / len(follow)), inf
    while change > 1e-14:
        arrived = next_distribution(ranks, follow)
        jumped = (1 - fsum(arrived.values())) / len(follow)
        before, ranks = ranks, {page: arrived.get(page, 0) + jumped for page in follow}
        # Each step shrinks the change by `damping` at least, even where rounding hides it.
        change = min(damping * change, fsum(abs(ranks[page] - before[page]) for page in follow))
    return ranks


PLAIN = (next_distribution, random_path, count_pairs, power_iteration)


class Chain(Result):
    """A Markov chain, from a table of {state: {next state: probability}}.

    Entries that are left out are 0. The table may also be a list of rows, with `states` to name
    them. If it holds Fractions and no floats, the answers are exact.

    >>> weather = Chain({"sun": {"sun": 0.9, "rain": 0.1}, "rain": {"sun": 0.5, "rain": 0.5}})
    >>> weather
    Markov chain with 2 states
    from \\ to  sun  rain
    sun        0.9   0.1
    rain       0.5   0.5
    >>> weather.simulate(5, "rain", seed=2)
    ['rain', 'rain', 'sun', 'sun', 'sun']
    """

    def __init__(self, table: Any, states: Data | None = None) -> None:
        if hasattr(table, "columns") and states is None and {*table.columns} == {*table.index}:
            table = table.to_dict("index")  # A data frame whose labels are the states.
        if not isinstance(table, Mapping):
            table = name_rows(table, states)
        elif states is not None:
            raise StatsError(
                gettext(
                    "states is {states}, but a dict names its own. Leave it out.",
                    states=show(states),
                )
            )
        if not table:
            raise StatsError(gettext("The table is empty. Give a row for each state."))
        for state, row in table.items():
            check_row(row, f"table[{state!r}]", table)
        kinds = {type(p) for row in table.values() for p in row.values()}
        self._number: Any = Fraction if Fraction in kinds and kinds <= {Fraction, int} else float
        self._rows: Table = {state: self._clean(row, state) for state, row in table.items()}

    def _clean(self, row: Mapping[Any, Any], name: object) -> dict[Any, Any]:
        entries = {state: self._number(p) for state, p in row.items() if p}
        if self._number is Fraction and (total := sum(entries.values())) != 1:
            raise StatsError(
                gettext(
                    "The row for {name!r} sums to {total}. Make it exactly 1.",
                    name=name,
                    total=total,
                )
            )
        return entries

    @classmethod
    def fit(cls, sequence: Data, *, add: float = 0, order: int = 1, exact: bool = False) -> "Chain":
        """The chain that makes a log of states most likely: each row is its counts, as shares.

        `add` is added to every count first. With order=2 each state is the last two entries, and
        so on; a last pair that is new moves as its last entry does. With exact=True the
        probabilities are Fractions.

        >>> Chain.fit("SSRSSSRRSS", exact=True)
        Markov chain with 2 states
        from \\ to    S    R
        S          2/3  1/3
        R          2/3  1/3
        """
        order = checks.whole(order, "order", 1)
        entries = entries_of(sequence, order + 1)
        counts: Table = count_runs(entries, order)
        add = checks.non_negative(add, "add")
        if add:
            counts = add_to_counts(counts, Fraction(str(add)) if exact else add, order)
        elif order > 1:
            back_off(counts, entries, order)
        rows = {}
        for state, row in counts.items():
            if not (total := sum(row.values())):
                raise StatsError(
                    gettext(
                        "{state!r} comes only at the end of the log, so nothing shows what "
                        "follows it. Pass add=1 to smooth the counts, or cut the log short of it.",
                        state=state,
                    )
                )
            rows[state] = {to: Fraction(n, total) if exact else n / total for to, n in row.items()}
        return cls(rows)

    @property
    def states(self) -> tuple[Any, ...]:
        """The states, in the order of the table."""
        return tuple(self._rows)

    @property
    def table(self) -> Table:
        """A copy of the table, with its zeros filled in."""
        return {state: self._filled(row) for state, row in self._rows.items()}

    @property
    def matrix(self) -> list[list[Any]]:
        """The table as a list of rows."""
        return [list(row.values()) for row in self.table.values()]

    def summary(self) -> str:
        title = ngettext(
            "Markov chain with {n:,} state", "Markov chain with {n:,} states", len(self._rows)
        )
        if len(self._rows) > 12:
            return f"{title}: {show(self.states)}"
        rows = [(state, *row.values()) for state, row in self.table.items()]
        return table(title, (gettext("from \\ to"), *self.states), rows)

    def simulate(self, n: int, start: Hashable, *, seed: Seed = None) -> list[Any]:
        """The n states that follow `start` in one random run.

        >>> Chain({"on": {"off": 1}, "off": {"on": 1}}).simulate(3, "on")
        ['off', 'on', 'off']
        """
        n, rng = checks.whole(n, "n", most=MOST_STEPS), checks.generator(seed)
        return random_path(self._rows, self._known(start, "start"), n, rng)

    def distribution(self, start: Any, steps: int = 1) -> dict[Any, Any]:
        """The probability of each state after some steps, from a state or {state: probability}.

        >>> chain = Chain([[0.5, 0.5], [0.25, 0.75]], states="AB")
        >>> chain.distribution("A", 2)
        {'A': 0.375, 'B': 0.625}
        """
        if not isinstance(start, Mapping):
            start = {self._known(start, "start"): 1}
        check_row(start, "start", self._rows)
        return self._filled(self._advance({None: dict(start)}, steps)[None])

    def power(self, steps: int) -> "Chain":
        """The chain that takes this many steps at once.

        >>> Chain([[0.5, 0.5], [0.25, 0.75]]).power(2).matrix
        [[0.375, 0.625], [0.3125, 0.6875]]
        """
        return Chain(self._advance({s: {s: self._number(1)} for s in self._rows}, steps))

    def stationary(self) -> dict[Any, Any]:
        """The distribution π that a step leaves unchanged: the long-run share of each state.

        >>> from fractions import Fraction
        >>> rows = [[7, 2, 1], [3, 4, 3], [2, 4, 4]]
        >>> chain = Chain([[Fraction(n, 10) for n in row] for row in rows])
        >>> print(*chain.stationary().values())
        6/13 4/13 3/13
        """
        return self._filled(reduce_states({s: self._rows[s] for s in closed_class(self._rows)}))

    def loglik(self, sequence: Data) -> float:
        """The log-probability of a sequence of states, given its first.

        For a chain of order 2, it is given the first two entries, and so on.

        >>> round(Chain([[0.5, 0.5], [0.25, 0.75]], states="AB").loglik("ABBA"), 4)
        -2.3671
        """
        entries = entries_of(sequence, 2)
        order = 1 if entries[0] in self._rows else self._order
        counts = count_transitions(entries, order=order)
        # A pair that a fitted chain never saw is impossible. An unknown symbol is an error.
        symbols = self._rows if order == 1 else dict.fromkeys(s for key in self._rows for s in key)
        if unknown := [entry for entry in entries if entry not in symbols]:
            raise StatsError(
                gettext(
                    "sequence has {value}. Use only {symbols}.",
                    value=show(unknown[0]),
                    symbols=show(tuple(symbols)),
                )
            )
        self._known(next(iter(counts)), "sequence[0]" if order == 1 else f"sequence[:{order}]")
        return fsum(
            n * safe_log(self._rows.get(state, {}).get(to, 0))
            for state, row in counts.items()
            for to, n in row.items()
        )

    @property
    def _order(self) -> int:
        lengths = {len(state) if isinstance(state, tuple) else 1 for state in self._rows}
        return lengths.pop() if len(lengths) == 1 else 1

    def _known(self, state: Any, name: str) -> Any:
        if isinstance(state, Hashable) and state in self._rows:
            return state
        if self._order > 1 and isinstance(state, Iterable) and tuple(state) in self._rows:
            return tuple(checks.plain(state))  # As in "SR" or ["S", "R"], for ("S", "R").
        raise StatsError(
            gettext(
                "{name} is {state}. Use one of the states {states}.",
                name=name,
                state=show(state),
                states=show(self.states),
            )
        )

    def _filled(self, row: Mapping[Any, Any]) -> dict[Any, Any]:
        return {state: self._number(row.get(state, 0)) for state in self._rows}

    def _advance(self, rows: Table, steps: int) -> Table:
        most = MOST_EXACT_STEPS if self._number is Fraction else inf
        steps, power = checks.whole(steps, "steps", most=most), self._rows
        # Squaring the table halves the steps that are left, which is quicker for many steps.
        while steps * len(rows) > 4 * len(power) * steps.bit_length() and steps > 1:
            if steps % 2:
                rows = multiply(rows, power)
            power, steps = multiply(power, power), steps // 2
        for _ in range(steps):
            rows = multiply(rows, power)
        return rows


def count_transitions(sequence: Data, *, order: int = 1) -> dict[Any, dict[Any, int]]:
    """How often each state is followed by each other. Pairs that never occur are left out.

    With order=2 each state is a tuple of the last two entries, and so on.

    >>> count_transitions("SSRSSSRRSS")
    {'S': {'S': 4, 'R': 2}, 'R': {'S': 2, 'R': 1}}
    """
    order = checks.whole(order, "order", 1)
    return count_runs(entries_of(sequence, order + 1), order)


def count_runs(entries: list[Any], order: int) -> dict[Any, dict[Any, int]]:
    """The counts of `count_transitions`, from entries that have been checked."""
    return count_pairs(runs_of(entries, order) if order > 1 else entries)


def pagerank(links: Mapping[Any, Iterable[Any]], *, damping: float = 0.85) -> dict[Any, float]:
    """The long-run share of a random surfer's visits to each page, highest first.

    With probability `damping` the surfer follows one of the page's links. Otherwise, and always
    on a page with no links, the surfer jumps to any page at random.

    >>> ranks = pagerank({"home": ["news", "shop"], "news": ["home"], "shop": ["news"]})
    >>> {page: round(rank, 3) for page, rank in ranks.items()}
    {'news': 0.397, 'home': 0.388, 'shop': 0.215}
    """
    damping = checks.probability(damping, "damping")
    if not isinstance(links, Mapping) or not links:
        raise StatsError(
            gettext(
                "links is {links}. Give a dict of {{page: [pages it links to]}}.", links=show(links)
            )
        )
    out = {page: checks.items(targets, f"links[{page!r}]", 0) for page, targets in links.items()}
    pages = dict.fromkeys([*out, *(page for targets in out.values() for page in targets)])
    follow = {
        page: {to: damping * n / len(out[page]) for to, n in Counter(out.get(page, ())).items()}
        for page in pages
    }
    # Near 1, power iteration would converge too slowly.
    method = solve_ranks if damping > 0.99 else power_iteration
    ranks = method(follow, damping)
    total = fsum(ranks.values())
    return {page: ranks[page] / total for page in sorted(ranks, key=lambda page: -ranks[page])}


def solve_ranks(follow: Table, damping: float) -> dict[Any, float]:
    """Each page's share in the stationary distribution of a chain that has the jump as a state."""
    jump = object()
    rows = {page: {**row, jump: 1 - damping if row else 1} for page, row in follow.items()}
    ranks = Chain({**rows, jump: dict.fromkeys(follow, 1 / len(follow))}).stationary()
    del ranks[jump]
    return ranks


def entries_of(sequence: Data, least: int) -> list[Any]:
    """The entries of a log of states. Those of a string are its characters."""
    checks.same_order({"sequence": sequence})
    letters = list(sequence) if isinstance(sequence, str) else sequence
    entries = checks.items(letters, "sequence", least)
    checks.labels(entries, "sequence")
    return entries


def runs_of(entries: list[Any], length: int) -> list[tuple[Any, ...]]:
    """Every run of this many entries, in order."""
    return list(zip(*(entries[i:] for i in range(length)), strict=False))


def back_off(counts: Table, entries: list[Any], order: int) -> None:
    """Fill each empty row of counts from the longest suffix of its state that has any counts.

    The log is equally likely whatever that row holds, so the fit is still the likeliest.
    """
    pending = [state for state, row in counts.items() if not row]
    after: dict[tuple[Any, ...], Counter[Any]] = defaultdict(Counter)
    for length in range(2, order + 1) if pending else ():
        for run, n in Counter(runs_of(entries, length)).items():
            after[run[:-1]][run[-1]] = n
    for state in pending:
        seen = next((after[state[i:]] for i in range(1, order) if state[i:] in after), Counter())
        counts[state] = {(*state[1:], to): n for to, n in seen.items()}
        for new in [to for to in counts[state] if to not in counts]:
            counts[new] = {}
            pending.append(new)


def name_rows(matrix: Data, states: Data | None) -> Table:
    """A list of rows as a table."""
    rows = [checks.items(row, f"table[{i}]") for i, row in enumerate(checks.items(matrix, "table"))]
    names = list(range(len(rows)) if states is None else checks.plain(states))
    checks.same_length(rows, set(names), "table", "set(states)")
    checks.same_length(rows, names, "table", "states")
    for i, row in enumerate(rows):
        checks.same_length(row, names, f"table[{i}]", "table")
    return {name: dict(zip(names, row, strict=True)) for name, row in zip(names, rows, strict=True)}


def check_row(row: Any, name: str, states: Mapping[Any, Any]) -> None:
    """Check that a row is a distribution over the states."""
    if not isinstance(row, Mapping):
        raise StatsError(
            gettext(
                "{name} is {row}. Give a dict of {{state: probability}}.", name=name, row=show(row)
            )
        )
    for state, p in row.items():
        if state not in states:
            raise StatsError(
                gettext(
                    "{name} mentions {state!r}, which has no row in the table. Check its "
                    "spelling, or add a row for it.",
                    name=name,
                    state=state,
                )
            )
        if type(p) is not float or not 0 <= p <= 1:
            checks.probability(p, f"{name}[{state!r}]")
    checks.sums_to_one(row.values(), name)


def add_to_counts(counts: Table, add: Any, order: int) -> Table:
    """The counts with `add` on every move that the chain could make, whether seen or not."""
    symbols = list(counts if order == 1 else dict.fromkeys(s for state in counts for s in state))
    if len(symbols) ** (order + 1) > MOST_SMOOTHED_ENTRIES:
        raise StatsError(
            gettext(
                "Smoothing {length:,} different entries at order {order} makes a table of over "
                "{limit:,} probabilities. Lower the order, or merge rare entries.",
                length=len(symbols),
                order=order,
                limit=MOST_SMOOTHED_ENTRIES,
            )
        )
    moves: dict[Any, list[Any]] = dict.fromkeys(symbols, symbols)
    if order > 1:
        moves = {s: [(*s[1:], to) for to in symbols] for s in product(symbols, repeat=order)}
    return {s: {to: counts.get(s, {}).get(to, 0) + add for to in row} for s, row in moves.items()}


def multiply(first: Table, second: Table) -> Table:
    """The product of two tables. Rows are rescaled, so that rounding cannot build up."""
    result = {}
    for state, row in first.items():
        after = next_distribution(row, second)
        total = sum(after.values())
        result[state] = {to: p / total for to, p in after.items()}
    return result
