from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import fisher_exact

from pycore.grading.sampling import fisher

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
