import numpy as np
import pytest
from pytest import approx
from support.samples import X, Y

from pycore.stats import StatsError, classify


@pytest.mark.slow
def test_logistic_agrees_with_statsmodels_and_scikit_learn():
    import statsmodels.api as sm
    from sklearn.linear_model import LogisticRegression

    ours, theirs = classify.logistic(X, Y > 0), sm.Logit(Y > 0, sm.add_constant(X)).fit()
    assert np.array(ours.intervals()) == approx(theirs.conf_int())
    assert ours.loglik == approx(theirs.llf)
    shrunk = LogisticRegression(C=0.5, tol=1e-10).fit(X, Y > 0).coef_[0]
    assert classify.logistic(X, Y > 0, ridge=2).coefficients[1:] == approx(shrunk, rel=1e-5)


@pytest.mark.slow
def test_naive_bayes_agrees_with_scikit_learn():
    from sklearn.naive_bayes import MultinomialNB

    counts, labels = np.random.default_rng(1).poisson(2, (12, 5)), [0, 1, 2, 0] * 3
    documents = [np.repeat(range(5), row) for row in counts]
    ours = classify.naive_bayes(documents, labels, add=0.5).probabilities(documents[0])
    theirs = MultinomialNB(alpha=0.5).fit(counts, labels).predict_proba(counts)[0]
    assert list(ours.values()) == approx(theirs)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: classify.logistic(X, X[:, 0] > 0), "separated"),
        (lambda: classify.logistic([1, 2, 3, 3, 4, 7], [0, 0, 0, 1, 1, 1]), "separated"),
    ],
)
def test_bad_input_is_explained(call, message):
    with pytest.raises(StatsError, match=message):
        call()
