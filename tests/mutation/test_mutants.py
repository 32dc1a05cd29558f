import ast
from random import Random

import pytest

from pycore.grading.inputs import given
from pycore.mutation.mutants import mutants
from pycore.mutation.survivors import find_survivors
from pycore.mutation.variations import Variations

ABOVE = "def above(xs, limit):\n    return sum(x > limit for x in xs)\n"
SMOOTH = """
def draws(rng, size):
    return given([rng.uniform(0, 9) for _ in range(size + 2)], rng.uniform(2, 7))
agrees(above, draws)
"""


def rubric(solution, checks):
    return {"solution": solution, "checks": checks, "checks_line": 1, "mistakes": []}


def survivors(solution, checks):
    return {s.change: s for s in find_survivors(rubric(solution, checks), 5).survivors}


def test_mutants_cover_operators_bounds_constants_and_terms_of_the_code_that_is_used():
    tree = ast.parse(
        "SCALE = 2.0\ndef unused(): return 7\ndef helper(x): return abs(x) * SCALE\n"
        "def f(xs, n):\n    return max(helper(xs[i]) - 1 for i in range(n) if i < 3)"
    )
    changes = {mutant.change for mutant in mutants(tree, ["f"])}
    assert changes >= {
        "2.0 -> 4.0",
        "abs(x) -> x",
        "abs(x) * SCALE -> abs(x) / SCALE",
        "helper(xs[i]) - 1 -> helper(xs[i])",
        "range(n) -> range(n - 1)",
        "i < 3 -> i <= 3",
    }
    assert not any(change.startswith("7") for change in changes)


def test_a_boundary_that_no_draw_reaches_is_found_with_a_witness():
    [(change, survivor)] = survivors(ABOVE, SMOOTH).items()
    assert (change, survivor.line) == ("x > limit -> x >= limit", 2)
    call = survivor.witness.partition(" gives ")[0]
    assert eval(call, {"above": lambda xs, limit: limit in xs})


@pytest.mark.parametrize(
    "remedy",
    [
        "agrees(above, given([1, 2], 2))",
        "assumes(above, lambda xs, limit: limit not in xs)",
        "harmless('x > limit -> x >= limit')",
    ],
)
def test_each_remedy_leaves_no_survivor(remedy):
    assert not survivors(ABOVE, SMOOTH + remedy)


def test_mutants_that_are_right_or_endless_are_not_reported():
    solution = """
def halvings(n):
    count = 0
    while n > 1:
        n //= 2
        count += 1
    return count if count > 0 else 0
"""
    assert not survivors(solution, "agrees(halvings, *map(given, range(1, 10)))")


def test_a_weak_property_is_found():
    checks = "@holds(half, given(4), given(10))\ndef less(y, x): assert y < x"
    assert "2 -> 3" in survivors("def half(x): return x / 2", checks)


def test_a_mutant_that_only_some_draws_catch_is_found():
    checks = "agrees(size, given(2), drawn(lambda rng, size: given(rng.choice([-3, 3])), 1))"
    assert "abs(x) -> x" in survivors("def size(x): return abs(x)", checks)


def test_a_simulations_mutant_counts_only_if_its_distribution_differs():
    solution = "import random\ndef noisy(x): return x + 3 * random.gauss(0, 1)"
    assert not survivors(solution, "distributed(noisy, given(5))")
    blind = "distributed(noisy, given(5), measure=lambda y, x: {'above': y > x})"
    found = survivors(solution, blind)
    assert "3 -> 2" in found
    assert not any("x - 3" in change for change in found)


def test_a_search_in_parts_finds_the_same():
    data, start, found = rubric(ABOVE, SMOOTH), 0, []
    whole = find_survivors(data, 2)
    while start < whole.total:
        part, tried, _ = find_survivors(data, 2, start, seconds=0)
        assert tried == start + 1
        start, found = tried, found + part
    assert found == whole.survivors


def test_variations_keep_what_the_cases_have_in_common():
    cases = [given([0.25, 0.75], 2, 9), given([0.5, 0.3, 0.2], 0, 3), given([1.0], 5, 5)]
    varied = list(Variations(cases, [4]).draw(Random(0), 500))
    assert len(varied) > 50
    for ((shares, hits, tries),) in varied:
        assert sum(shares) == pytest.approx(1)
        assert type(hits) is int and 0 <= hits <= tries <= 9
