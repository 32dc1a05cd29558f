from statistics import fmean, median

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from support.tables import TABLE

from pycore.stats import (
    StatsError,
    bootstrap,
    cross_validate,
    glm,
    ols,
    permutation_test,
    regression,
    split_table,
)
from pycore.tables import Table

FRAME = pd.DataFrame(TABLE)
SKEWED = np.random.default_rng(2).exponential(size=30).tolist()


@pytest.mark.slow
@pytest.mark.parametrize("method", ["bca", "percentile", "basic"])
@pytest.mark.parametrize("statistic", [np.mean, np.var, np.median])
def test_bootstrap_intervals_are_scipys_from_the_same_replicates(method, statistic):
    from scipy import stats

    ours = bootstrap(SKEWED, statistic, 500, seed=1)
    earlier = stats.bootstrap([SKEWED], statistic, n_resamples=2, method="percentile")
    earlier.bootstrap_distribution = np.array(ours.replicates)
    theirs = stats.bootstrap(
        [SKEWED], statistic, n_resamples=0, bootstrap_result=earlier, method=method
    )
    assert ours.interval(method=method) == approx(tuple(theirs.confidence_interval))
    assert ours.std_error == approx(theirs.standard_error)


def test_the_bootstrap_of_a_mean_has_the_known_spread_and_skewness():
    assert bootstrap(SKEWED, fmean, seed=1).std_error == approx(np.std(SKEWED) / 30**0.5, rel=0.05)
    data = np.random.default_rng(1).lognormal(size=1000)
    z = (data - data.mean()) / data.std()
    blocks = bootstrap(data.tolist(), fmean, 2, seed=1)
    assert blocks._accelerations[0] == approx(np.mean(z**3) / 6 / 1000**0.5, rel=0.4)


def test_a_table_is_resampled_by_rows_and_keeps_its_kind():
    columns = {"x": [1, 2, 3, 4, 5], "twice": [2, 4, 6, 8, 10], "g": list("abaab")}
    results = []
    for kind in dict, Table, pd.DataFrame:

        def totals(sample, kind=kind):
            assert type(sample) is kind and list(sample["g"]) == columns["g"]
            return sum(sample["x"]), sum(sample["twice"])

        results.append(bootstrap(kind(columns), totals, 50, strata="g", seed=1).replicates)
    assert results[0] == results[1] == results[2]
    assert all(twice == 2 * x for x, twice in results[0]) and len(set(results[0])) > 5


def test_a_statistic_that_changes_its_sample_does_no_harm():
    data = [5, 1, 4, 2, 8]
    result = bootstrap(data, list.pop, 50, seed=1)
    assert (data, result.estimate) == ([5, 1, 4, 2, 8], 8)


@pytest.mark.slow
@pytest.mark.parametrize("alternative", ["two-sided", "greater", "less"])
@pytest.mark.parametrize(
    ("shuffle", "kind"), [("groups", "independent"), ("signs", "samples"), ("pairs", "pairings")]
)
def test_permutation_tests_agree_with_scipy(alternative, shuffle, kind):
    from scipy import stats

    a, b = [0.1, 0.2, 0.7, 0.4, 1.1, 0.3, 0.9], [0.3, 0.0, 0.3, 0.5, 0.6, 0.1, 0.2]
    if shuffle == "pairs":
        data, statistic = [b], lambda b: np.corrcoef(a, b)[0, 1]
    else:
        data, statistic = [a, b], lambda a, b: np.mean(a) - np.mean(b)
    theirs = stats.permutation_test(data, statistic, permutation_type=kind, alternative=alternative)
    ours = permutation_test(a, b, alternative=alternative, shuffle=shuffle)
    assert ours.exact
    assert (ours.statistic, ours.p_value) == approx((theirs.statistic, theirs.pvalue))


@pytest.mark.parametrize("shuffle", ["groups", "signs", "pairs"])
def test_random_shuffles_come_close_to_all_of_them(shuffle):
    n = {"groups": 7, "signs": 12, "pairs": 7}[shuffle]
    a, b, options = SKEWED[:n], SKEWED[-n:], {"shuffle": shuffle, "alternative": "less"}
    every = permutation_test(a, b, **options)
    some = permutation_test(a, b, repeats=2000, seed=1, **options)
    assert every.exact and not some.exact
    assert some.p_value == approx(every.p_value, abs=0.035)


def test_ties_are_counted_and_a_p_value_is_never_0():
    a, b = [1, 2, 7, 4, 3], [3, 0, 3, 5, 1]
    shifted = ([1000 + x / 10 for x in sample] for sample in (a, b))
    assert permutation_test(*shifted).p_value == permutation_test(a, b).p_value
    apart = permutation_test(range(50, 99), range(50), repeats=99, alternative="greater", seed=1)
    assert apart.p_value == 0.01
    assert permutation_test([1, 1], [1, 1, 1]).p_value == 1


@pytest.mark.slow
def test_cross_validation_agrees_with_scikit_learn():
    from sklearn.linear_model import LinearRegression, LogisticRegression, PoissonRegressor
    from sklearn.metrics import log_loss, mean_poisson_deviance, mean_squared_error
    from sklearn.model_selection import PredefinedSplit, cross_val_predict

    x, tight = pd.get_dummies(FRAME[["x", "g"]], drop_first=True), {"tol": 1e-12}
    for y, family, model, loss in [
        ("y", None, LinearRegression(), mean_squared_error),
        ("count", "poisson", PoissonRegressor(alpha=0, **tight), mean_poisson_deviance),
        ("won", "binomial", LogisticRegression(C=1e15, **tight), lambda *a: 2 * log_loss(*a)),
    ]:
        ours = cross_validate(f"{y} ~ x + g", TABLE, 7, family=family, seed=1)
        method = "predict_proba" if y == "won" else "predict"
        theirs = cross_val_predict(
            model, x, FRAME[y], cv=PredefinedSplit(ours.folds), method=method
        )
        theirs = theirs[:, 1] if y == "won" else theirs
        assert ours.predictions == approx(theirs, rel=1e-5)
        assert ours.error == approx(loss(FRAME[y], theirs), rel=1e-6)
        assert set(np.bincount(ours.folds)) == {17, 18}


@pytest.mark.parametrize("formula", ["y ~ poly(x, 3) + h", "y ~ I(center(x)^2)", "y ~ scale(x):h"])
def test_leaving_one_out_equals_refitting(formula):
    table = FRAME[:25].assign(x=[None, *FRAME.x[1:25]])
    quick = cross_validate(formula, table, "loo", weights="w")
    slow = cross_validate(lambda rows: ols(formula, rows, weights="w"), table, "loo")
    assert (quick.n, quick.dropped) == (24, 1)
    assert (*quick.predictions, quick.error) == approx((*slow.predictions, slow.error))
    assert quick.error == approx(cross_validate(formula, table, 24, weights=table.w).error)


def test_any_model_and_any_loss_can_be_cross_validated():
    def line(rows):
        return regression.fit({"x": rows["x"]}, rows["y"])

    own = cross_validate(line, TABLE, 3, response="y", loss=lambda y, p: abs(y - p), seed=1)
    formula = cross_validate("y ~ x", TABLE, 3, seed=1)
    assert own.error == approx(np.abs(np.subtract(TABLE["y"], formula.predictions)).mean())
    counts = "cbind(hits, trials - hits) ~ x"
    result = cross_validate(counts, TABLE, 2, family="binomial", seed=1)
    assert result.training_error == approx(glm(counts, TABLE, "binomial").deviance / 120)


def test_a_split_puts_each_row_in_one_part():
    training, test = split_table(TABLE, 0.2, seed=1)
    assert len(test["x"]) == 24
    pairs = [pair for part in (training, test) for pair in zip(part["x"], part["y"], strict=True)]
    assert sorted(pairs) == sorted(zip(TABLE["x"], TABLE["y"], strict=True))
    assert split_table(FRAME, 0.2, seed=1)[1].to_dict("list") == test


RARE = {"g": list("aaaabbbbc"), "y": [1, 2, 3, 4, 5, 7, 6, 9, 8]}


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: bootstrap([1], fmean), "at least 2"),
        (lambda: bootstrap([1, 2, 3], 2.0), "must be a function"),
        (lambda: bootstrap({"x": [1, np.nan]}, lambda t: fmean(t["x"])), "of the data is nan"),
        (lambda: bootstrap([1, np.nan, 2, 5, 3], max), "missing"),
        (lambda: bootstrap(([1, 2, 3], [4, 5, 6]), fmean), "two lists"),
        (lambda: bootstrap([0, 0, 0], fmean, 50).interval(), "Every resample gives 0"),
        (lambda: bootstrap(SKEWED, median, 20).interval(), "too few"),
        (lambda: bootstrap(SKEWED, lambda x: len(set(x)), 50, seed=1).interval(), "one side"),
        (lambda: bootstrap(RARE, lambda t: ols("y ~ g", t).coefficients, seed=1), "as strata"),
        (lambda: bootstrap({"x": [1, 2], "y": [1]}, len), "length 1"),
        (lambda: permutation_test([1, None], [2, 3]), r"a\[1\]"),
        (lambda: permutation_test([1, np.nan], [2], lambda a, b: median(a)), r"a\[1\] is missing"),
        (lambda: permutation_test([1, 2], [2], shuffle="signs"), "length 2"),
        (lambda: permutation_test([1, 2], [2, 2], shuffle="pairs"), "Every value of b"),
        (lambda: permutation_test([1], [2], alternative="both"), "Use one of"),
        (lambda: cross_validate("y ~ g", RARE, "loo"), r"rows \[8\] are held out.*has not seen"),
        (lambda: cross_validate("y ~ 1", RARE), "folds is 10, .* from 2 to 9"),
        (lambda: cross_validate("scale(y) ~ 1", RARE, 3), "differ from fold to fold"),
        (lambda: cross_validate(lambda t: 3, RARE, 3), "response="),
        (lambda: cross_validate(lambda t: 3, RARE, 3, response="y"), "has .predict"),
        (lambda: cross_validate(lambda t: ols("y ~ 1", RARE), RARE, 3), "table that it is given"),
        (lambda: split_table(RARE, 0.01), "empty"),
    ],
)
def test_bad_input_is_explained(call, message):
    with pytest.raises(StatsError, match=message):
        call()
