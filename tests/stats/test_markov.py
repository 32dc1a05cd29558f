import random
from collections import Counter
from math import inf, log

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from pycore.stats import (
    StatsError,
    markov,
)


def test_simulation_draws_as_random_choices_does():
    table = {"a": {"a": 0.7, "b": 0.3}, "b": {"b": 0.4, "a": 0.6}}
    rng, state = random.Random(5), "b"
    walk = [state := rng.choices(list(table[state]), table[state].values())[0] for _ in range(500)]
    assert markov.Chain(table).simulate(500, "b", seed=5) == walk


@given(st.integers(0, 10**6), st.integers(2, 9))
def test_a_step_leaves_the_stationary_distribution_alone(seed, n):
    table = np.random.default_rng(seed).poisson(0.3, (n, n)) + np.roll(np.eye(n), 1, axis=1)
    table /= table.sum(axis=1, keepdims=True)
    chain = markov.Chain(table)
    pi = list(chain.stationary().values())
    assert pi @ table == approx(pi, rel=1e-12)
    assert chain.power(99).matrix == approx(np.linalg.matrix_power(table, 99))


@pytest.mark.parametrize("damping", [0.85, 0.999])
def test_pagerank_solves_its_equations(damping):
    ranks = markov.pagerank({0: [1, 2], 1: [0]}, damping=damping)
    follow = np.array([[0, 0.5, 0.5], [1, 0, 0], [1 / 3] * 3])
    expected = np.linalg.solve(np.eye(3) - damping * follow.T, np.full(3, (1 - damping) / 3))
    assert [ranks[page] for page in range(3)] == approx(expected, rel=1e-10)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: markov.Chain([[0.5, 0.4], [0, 1]]), "is 0.9"),
        (lambda: markov.Chain([[1, 0], [0, 1]]).stationary(), "not unique"),
        (lambda: markov.Chain.fit(["a", None, "b", "a"]), "missing"),
        (lambda: markov.Chain.fit(pd.Series(["a", None, "a"], dtype="string")), "missing"),
        (lambda: markov.Chain.fit("AABAABAA", order=2).loglik("AAC"), "'C'"),
    ],
)
def test_bad_input_is_explained(call, message):
    with pytest.raises(StatsError, match=message):
        call()


@pytest.mark.parametrize("order", [1, 2, 3])
def test_a_chain_of_any_order_scores_its_own_log(order):
    text = "".join(random.Random(1).choices("SR", k=200))
    runs = [text[i : i + order + 1] for i in range(len(text) - order)]
    whole, before = Counter(runs), Counter(run[:-1] for run in runs)
    expected = sum(log(whole[run] / before[run[:-1]]) for run in runs)
    chain = markov.Chain.fit(text, order=order)
    for sequence in text, list(text), np.array(list(text)):
        assert chain.loglik(sequence) == approx(expected)
    assert markov.Chain(chain.table).loglik(text) == approx(expected)


def test_a_chain_of_pairs_takes_entries_or_pairs():
    chain = markov.Chain.fit("AABAABAA", order=2)
    run = chain.simulate(3, "AA")
    assert run == [("A", "B"), ("B", "A"), ("A", "A")]
    assert chain.distribution(["A", "A"]) == chain.distribution(("A", "A"))
    assert (chain.loglik(run), chain.loglik("AABBA")) == (0, -inf)


def test_a_data_frame_is_read_by_its_labels():
    frame = pd.DataFrame({"b": [0.1, 0.5], "a": [0.9, 0.5]}, index=["a", "b"])
    assert markov.Chain(frame).table["a"] == {"a": 0.9, "b": 0.1}


def test_a_new_last_pair_moves_as_its_last_entry_does():
    chain = markov.Chain.fit("AABAABACAACC", order=2)
    assert chain.distribution("CC") == dict.fromkeys(chain.states, 0) | {
        ("C", "A"): 0.5,
        ("C", "C"): 0.5,
    }


@given(st.text("ABC", min_size=6, max_size=14), st.integers(2, 4))
def test_a_short_log_has_its_highest_likelihood_at_any_order(text, order):
    text += text[0]
    runs = [text[i : i + order + 1] for i in range(len(text) - order)]
    whole, before = Counter(runs), Counter(run[:-1] for run in runs)
    expected = sum(log(whole[run] / before[run[:-1]]) for run in runs)
    assert markov.Chain.fit(text, order=order).loglik(text) == approx(expected)
