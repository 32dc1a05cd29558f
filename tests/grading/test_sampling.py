from functools import partial
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import fisher_exact

from pycore.grading.sampling import Sample, compare, fisher

HEAD = "import math, random\ndef wait(rate): "
SOLUTION = HEAD + "return random.expovariate(rate)"


@pytest.fixture
def wait(judge):
    scale = HEAD + "return random.expovariate(1 / rate)"
    return partial(judge, solution=SOLUTION, checks="distributed(wait, given(3))", scale=scale)


@given(st.data(), st.integers(50, 2000))
def test_fishers_test_agrees_with_scipy(data, runs):
    a, b = data.draw(st.integers(0, runs)), data.draw(st.integers(0, runs))
    expected = fisher_exact([[a, runs - a], [b, runs - b]]).pvalue
    assert fisher(a, b, runs) == pytest.approx(expected, rel=1e-6, abs=1e-200)


@pytest.mark.parametrize(
    "draw", ["-math.log(random.random()) / rate", "np.random.exponential(1 / rate)"]
)
def test_any_stream_with_the_right_distribution_passes(wait, draw):
    assert all(wait(f"{HEAD}return {draw}", seed=seed).passed for seed in range(10))


def test_the_right_mean_with_the_wrong_shape_fails_with_a_figure(wait, figures):
    verdict = wait(HEAD + "return random.gauss(1 / rate, 1 / rate)")
    assert "wrong distribution" in verdict.message
    assert verdict.mistake is None
    assert len(figures) == 1


def test_a_mistake_is_recognised_from_another_stream(wait):
    assert wait(HEAD + "return np.random.exponential(rate)").mistake == "scale"


def test_a_seed_inside_the_function_is_explained(wait):
    assert "sets a seed" in wait(HEAD + "return random.Random(1).expovariate(rate)").message


@pytest.mark.parametrize(("source", "rng"), [("RNG", "r"), ("SEED", "random.Random(r)")])
def test_a_generator_or_seed_differs_on_every_call(judge, source, rng):
    die = "import random\ndef roll(r): return " + rng + ".randint(1, {})"
    run = partial(judge, solution=die.format(6), checks=f"distributed(roll, given({source}))")
    assert run(die.format(6)).passed
    assert run(die.format(5)).rows[1] == ("How often", "the answer is 6")


@pytest.mark.parametrize(
    "draw", ["gauss(5, 2.5)", "gauss(5, 1.6)", "uniform(5 - 12**0.5, 5 + 12**0.5)", "gauss(5.5, 2)"]
)
def test_a_quarter_of_an_sd_or_another_shape_fails_by_default(judge, draw):
    code = "import random\ndef f(): return random."
    run = partial(judge, code + draw, code + "gauss(5, 2)", "distributed(f, given())")
    assert not any(run(seed=seed).passed for seed in range(5))


def test_items_that_should_move_together_must(judge):
    code = "from random import gauss\ndef f():\n    z = gauss(0, 1)\n    return z, "
    solution = code + "0.6 * z + 0.8 * gauss(0, 1)"
    assert not judge(code + "gauss(0, 1)", solution, "distributed(f, given())").passed


def test_p_values_of_samples_from_one_distribution_are_not_too_small():
    rng, trials = Random(0), 400

    def sample():
        values = [rng.expovariate(1) for _ in range(60)]
        return Sample(values, {"wait": values, "minutes": [int(x) for x in values]})

    comparisons = [compare(sample(), sample()) for _ in range(trials)]
    assert sum(c.p_value * c.events <= 0.05 for c in comparisons) <= 0.05 * trials


def test_a_seed_is_blamed_only_if_the_answers_never_vary(judge):
    solution = "import random\ndef pick(n): return random.randrange(n)"
    checks = "distributed(pick, given(2), given(9))"
    seeded = solution.replace("random.rand", "random.Random(1).rand")
    assert judge(seeded, solution, checks).reason == "same-answer"
    short = solution.replace("range(n)", "range(n - 1)")
    assert judge(short, solution, checks).reason == "wrong-distribution"
