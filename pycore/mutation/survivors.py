"""Test an exercise's checks: find the mutants of its solution that are wrong and yet pass.

Many mutants that pass are right, as `<` for `<=` often is. So one is reported only with a witness:
an input on which it can be seen to differ from the solution.
"""

import ast
import math
import time
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import chain, islice
from random import Random
from typing import Any, NamedTuple

from pycore.grading.checks import Agrees, Check
from pycore.grading.inputs import Case, draw_cases
from pycore.grading.programs import call, seeded, silenced
from pycore.grading.results import SOLUTION, UNUSABLE, Batch, Result, summarised
from pycore.grading.rubric import Rubric
from pycore.grading.sampling import Distributed, compare, items
from pycore.grading.values import Tolerance, copied, difference, show
from pycore.mutation.mutants import Mutant, mutants, used_by
from pycore.mutation.variations import Variations
from pycore.running.execution import add_prelude

DRAWS = 4  # further draws of a check's own inputs, in the search for a witness
VARIATIONS = 100  # tried with each of those
LOOP_BUDGET = 50_000  # turns of the solution's loops, after which a check gets no further trials
LOOP_FACTOR = (
    10  # a mutant that loops this many times as long as the solution is taken never to end
)
COUNT = ast.Call(ast.Name("_count_loop", ast.Load()), [], [])


class Survivor(NamedTuple):
    line: int  # of the rubric's solution
    change: str
    witness: str


class Report(NamedTuple):
    survivors: list[Survivor]
    tried: int  # mutants, counting those before the start
    total: int


def find_survivors(
    data: dict[str, Any], seeds: int, start: int = 0, seconds: float = math.inf
) -> Report:
    """Grade a solution's mutants, each on up to so many draws of the inputs.

    A long search can be taken in parts: it begins no further mutant after so many `seconds`.
    """
    deadline, survivors, tried = time.monotonic() + seconds, [], start
    with silenced():
        search = _Search(Rubric(data), ast.parse(data["solution"]), seeds)
        every = list(mutants(search.tree, search.names))
        for mutant in every[start:]:
            if mutant.change not in search.rubric.harmless and (witness := search.witness(mutant)):
                survivors.append(Survivor(mutant.old.lineno, mutant.change, witness))
            tried += 1
            if time.monotonic() >= deadline:
                break
    return Report(survivors, tried, len(every))


class LoopLimitExceeded(Exception):
    """A call has gone round its loops too many times."""


class _LoopLimiter:
    """Runs versions of a solution, and stops any call that loops for too long."""

    def __init__(self, tree: ast.Module) -> None:
        self.tree, self.limit, self.count, self.most = tree, math.inf, 0, 0

    def namespace(self, mutant: Mutant | None, names: set[str]) -> dict[str, Any]:
        tree = ast.fix_missing_locations(_rewritten(self.tree, mutant))
        namespace = add_prelude({"_count_loop": self._count})
        self.count = 0
        exec(compile(tree, "mutant", "exec"), namespace)
        return {name: self._limited(namespace[name]) for name in names}

    def _count(self) -> bool:
        self.count += 1
        if self.count > self.limit:
            raise LoopLimitExceeded
        return True

    def _limited(self, function: Callable[..., Any]) -> Callable[..., Any]:
        def limited(*arguments: Any) -> Any:
            self.most, self.count = max(self.most, self.count), 0
            return function(*arguments)

        return limited


def _rewritten(node: Any, mutant: Mutant | None) -> Any:
    """Return a copy of a syntax tree with a mutant's change, and a counter in each loop."""
    if mutant and node is mutant.old:
        node, mutant = mutant.new, None
    if type(node) is list:
        return [_rewritten(item, mutant) for item in node]
    if not isinstance(node, ast.AST):
        return node
    new = type(node)(**{name: _rewritten(value, mutant) for name, value in ast.iter_fields(node)})
    if isinstance(new, ast.While | ast.For):
        new.body.insert(0, ast.Expr(COUNT))
    elif isinstance(new, ast.comprehension):
        new.ifs.insert(0, COUNT)
    return new


class _Trial(NamedTuple):
    """A case that may be a witness, and what the solution does with it."""

    case: Case
    seed: int
    answers: list[Any]


class _Search:
    def __init__(self, rubric: Rubric, tree: ast.Module, seeds: int) -> None:
        self.rubric, self.tree, self.loops = rubric, tree, _LoopLimiter(tree)
        self.names = {check.name for check in rubric.checks}
        self.used = {name: used_by(tree, [name]) for name in self.names}
        self.batches = [Batch.draw(rubric.checks, Random(seed)) for seed in range(seeds)]
        self.solution = self.loops.namespace(None, self.names)
        for batch in self.batches:
            for check, cases in batch.cases.items():
                call(self.solution[check.name], [*cases, cases[0]], seeded(0))
        self.loops.limit = LOOP_FACTOR * self.loops.most + 1000
        self.trials = cache(lambda check: list(self._trials(check)))

    def witness(self, mutant: Mutant) -> str | None:
        """Describe how a mutant differs from the solution, if it does so and can pass."""
        try:
            namespace = self.loops.namespace(mutant, self.names)
        except Exception:
            return None
        changed = {name for name, used in self.used.items() if mutant.definition in used}
        try:
            return self._witness(namespace, [c for c in self.rubric.checks if c.name in changed])
        finally:
            for batch in self.batches:
                batch.forget(namespace.values())

    def _witness(self, namespace: dict[str, Any], checks: list[Check]) -> str | None:
        # A simulation is slow, and is not needed if the same random numbers give the same answers.
        checks = [c for c in checks if not c.is_simulation or any(self._differences(c, namespace))]
        rejection = None
        for batch in self.batches:
            failure = batch.first_failure(namespace, checks)
            if failure is None:
                found = (self._shown(check, namespace) for check in checks)
                return rejection or next(filter(None, found), None)
            check, i = failure
            case = batch.cases[check][i]
            if not self._is_random(check) and any(case is source for source in check.inputs):
                break  # it will fail this fixed case every time
            rejection = f"it fails only some of the time, as on {_quote(check, case)}"
        return None

    def _is_random(self, check: Check) -> bool:
        return any(other.is_simulation for other in self.rubric.checks_of(check.name))

    def _candidates(self, check: Check) -> Iterator[Case]:
        """Yield a check's own cases, then further draws with variations in between."""
        rng, own = Random(-1), self.batches[0].cases
        drawn = [source for source in check.inputs if type(source) is not Case]
        draws = [draw_cases(drawn, check.sizes, rng) for _ in range(DRAWS)]
        related = [case for other in self.rubric.checks_of(check.name) for case in own[other]]
        constants = (n.value for n in ast.walk(self.tree) if isinstance(n, ast.Constant))
        numbers = [c for c in constants if type(c) is int or type(c) is float]
        variations = Variations([*related, *chain(*draws)], numbers)
        yield from own[check] * (30 if check.is_simulation else 1)
        for cases in draws:
            yield from filter(partial(self._is_allowed, check), variations.draw(rng, VARIATIONS))
            yield from cases

    def _is_allowed(self, check: Check, case: Case) -> bool:
        tests = (test for name, test in self.rubric.assumptions if name == check.name)
        return all(test(*copied(case.arguments)) for test in tests)

    def _trials(self, check: Check) -> Iterator[_Trial]:
        iterations = 0
        for seed, case in enumerate(self._candidates(check)):
            outcome = call(self.solution[check.name], [case], seeded(seed))
            iterations += self.loops.count
            if outcome.error is None:
                yield _Trial(case, seed, outcome.answers)
            if iterations > LOOP_BUDGET and seed >= len(self.batches[0].cases[check]):
                return

    def _differences(self, check: Check, namespace: dict[str, Any]) -> Iterator[Case]:
        """Yield cases on which a mutant and the solution differ, given the same random numbers."""
        tolerance = check.tolerance if isinstance(check, Agrees) else Tolerance(0, 1e-12)
        for case, seed, answers in self.trials(check):
            found = call(namespace[check.name], [case], seeded(seed)).answers
            if difference(found, answers, tolerance.same):
                yield case

    def _shown(self, check: Check, namespace: dict[str, Any]) -> str | None:
        """Describe a case on which a mutant's answer is wrong, and not just different."""
        function, cases = namespace[check.name], self._differences(check, namespace)
        siblings = self.rubric.checks_of(check.name)
        if isinstance(check, Distributed):
            distinct = {show(case.arguments): case for case in cases}.values()
            found = (self._wrong_distribution(check, function, c) for c in islice(distinct, 3))
        elif self._is_random(check):
            return None
        else:
            is_exact = any(isinstance(other, Agrees) for other in siblings)
            ordered = sorted(cases, key=lambda case: len(show(case.arguments)))
            found = (self._wrong_answer(check, function, c, is_exact) for c in ordered)
        return next(filter(None, found), None)

    def _wrong_answer(self, check: Check, function: Any, case: Case, is_exact: bool) -> str | None:
        """Where only properties are checked, they may be too weak, so any other answer counts."""

        def result(function: Any) -> Result:
            return summarised(check, function, case, call(function, check.calls(case), seeded(0)))

        found, own = result(function), result(self.solution[check.name])
        try:
            expected = result(check.reference).summary
            if own.summary is UNUSABLE or not check.accepts(own.summary, expected, case):
                return None
        except Exception:  # the checks were not written for such an input
            return None
        if found.summary is UNUSABLE:
            return f"{_quote(check, case)} fails"
        is_right = check.accepts(found.summary, expected, case)
        if is_right and (is_exact or check.similarity(found.summary, own.summary)):
            return None
        ours, theirs = (show(r.outcome.answers[0], 120) for r in (found, own))
        return f"{_quote(check, case)} gives {ours}, not {theirs}"

    def _wrong_distribution(self, check: Distributed, function: Any, case: Case) -> str | None:
        """The check's measures may miss the difference, so the answer's own items are added."""

        def measure(*arguments: Any) -> dict[str, Any]:
            return {**items(*arguments), **check.measure(*arguments)}

        solution = self.solution[check.name]
        closer = Distributed(check.reference, case, measure=measure, runs=max(1000, check.runs))
        batch = Batch({closer: [case]}, 0)
        found, own = batch.results(closer, function).against(
            batch.results(closer, solution, SOLUTION), 0
        )
        if own.summary is UNUSABLE:
            return None
        if found.summary is UNUSABLE:
            return f"{_quote(check, case)} sometimes fails"
        if (comparison := compare(found.summary, own.summary)).differs:
            return f"on {_quote(check, case)} it changes how often {comparison.event}"
        return None


def _quote(check: Check, case: Case) -> str:
    return f"{check.name}({', '.join(show(argument, 200) for argument in case.arguments)})"
