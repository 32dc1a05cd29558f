import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.special import expit
from support.samples import X, Y

from pycore.stats import StatsError, classify, glm


def test_an_outlier_whose_probability_underflows_does_not_stop_a_fit():
    # Each row stands for many, so that the slope stays steep in spite of the last.
    x, y, counts = [-1, -1, 1, 1, 900], [0, 1, 0, 1, 0], [3000, 1, 1, 3000, 1]
    fit = glm("y ~ x", {"x": x, "y": y}, "binomial", weights=counts)
    assert expit(-fit.predict({"x": 900}, scale="link")) == 0
    residuals = counts * (y - expit(fit.intercept + fit.slope * np.array(x)))
    assert [residuals.sum(), residuals @ x] == approx([0, 0], abs=1e-6)
    same = classify.logistic(np.repeat(x, counts), np.repeat(y, counts))
    assert same.coefficients == approx(fit.coefficients)


@pytest.mark.parametrize("ridge", [1e-6, 1e-4, 1])
@pytest.mark.parametrize("offset", [0, 1e5])
def test_any_ridge_gives_separated_classes_a_fit(ridge, offset):
    x, y = np.array([0, 0, 0, 1000, 1000, 1000]), np.array([0, 0, 1, 1, 1, 1])
    a, b = classify.logistic(x + offset, y, ridge=ridge).coefficients
    assert expit(a + b * offset) == approx(1 / 3, rel=1e-3)
    assert 3 * 1000 * expit(-a - b * (offset + 1000)) == approx(ridge * b, rel=1e-3)


@pytest.mark.slow
def test_logistic_agrees_with_statsmodels_and_scikit_learn():
    import statsmodels.api as sm
    from sklearn.linear_model import LogisticRegression

    ours, theirs = classify.logistic(X, Y > 0), sm.Logit(Y > 0, sm.add_constant(X)).fit()
    assert ours.coefficients == approx(theirs.params)
    assert ours.std_errors == approx(theirs.bse)
    assert ours.loglik == approx(theirs.llf)
    shrunk = LogisticRegression(C=0.5, tol=1e-10).fit(X, Y > 0).coef_[0]
    assert classify.logistic(X, Y > 0, ridge=2).coefficients[1:] == approx(shrunk, rel=1e-5)


@pytest.mark.slow
def test_naive_bayes_agrees_with_scikit_learn():
    from sklearn.naive_bayes import MultinomialNB

    counts, labels = np.random.default_rng(1).poisson(2, (12, 5)), [0, 1, 2, 0] * 3
    documents = [np.repeat(range(5), row) for row in counts]
    ours = classify.naive_bayes(documents, labels, add=0.5, words=True).probabilities(documents[0])
    theirs = MultinomialNB(alpha=0.5).fit(counts, labels).predict_proba(counts)[0]
    assert list(ours.values()) == approx(theirs)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: classify.logistic(X, X[:, 0] > 0), "separated"),
        (lambda: classify.logistic([1, 2, 3, 3, 4, 7], [0, 0, 0, 1, 1, 1]), "separated"),
        (lambda: classify.naive_bayes([2.5, 2.5, 3, 4], list("aabb")), "spread is unknown"),
        (lambda: classify.naive_bayes([2.5, np.nan, 3, 4], list("aabb")), r"x\[1\] is missing"),
        (lambda: classify.naive_bayes([["1.5"], ["2.5"]], list("ab")), "numbers as text"),
        (lambda: classify.naive_bayes([[1.5, 2], [2.5]], list("ab")), "length"),
        (lambda: classify.naive_bayes(["a b", "c"], [0, 1]).predict(["a b", "c"]), "one document"),
        (lambda: classify.naive_bayes(X, Y > 0).predict(X[:3]), "one case"),
        (lambda: classify.naive_bayes(["a", "b"], ["x", None]), "missing"),
    ],
)
def test_bad_input_is_explained(call, message):
    with pytest.raises(StatsError, match=message):
        call()


@pytest.mark.slow
@pytest.mark.parametrize("rows", [X, X * [1e-6, 1, 1e6], (X * 10).astype(int), X[:, :1]])
def test_naive_bayes_on_measurements_agrees_with_scikit_learn(rows):
    from sklearn.naive_bayes import GaussianNB

    ours = classify.naive_bayes(rows.tolist(), Y > 0)
    theirs = GaussianNB(var_smoothing=0).fit(rows, Y > 0).predict_proba(rows)[:, 1]
    assert [ours.probabilities(row)[True] for row in rows] == approx(theirs)


@pytest.mark.slow
def test_naive_bayes_combines_measurements_and_categories_by_name():
    from sklearn.naive_bayes import CategoricalNB, GaussianNB

    y, codes = Y > 0, (X[:, 1:] > 0).astype(int)
    frame = pd.DataFrame(
        {"size": X[:, 0], "sex": np.array(["F", "M"])[codes[:, 0]], "ill": codes[:, 1]}
    )
    joint = GaussianNB().fit(X[:, :1], y).predict_proba(X[:1, :1])[0]
    joint *= CategoricalNB().fit(codes, y).predict_proba(codes[:1])[0] / np.bincount(y)
    ours = classify.naive_bayes(frame, y).probabilities(frame.iloc[0][::-1])
    assert ours[True] == approx(joint[1] / joint.sum())
