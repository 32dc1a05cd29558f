from math import exp, inf, log

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from support.tables import TABLE, simulated_table

from pycore.stats import StatsError, anova, chi2, classify, glm, ols
from pycore.stats.irls import irls

FRAME, NEW = pd.DataFrame(TABLE), pd.DataFrame(simulated_table(9, seed=1))
LINKS = {"cloglog": "CLogLog", "inverse": "InversePower"}


def oracle(formula, family, link, fit=None, **options):
    import statsmodels.api as sm
    from statsmodels.formula.api import glm

    function = getattr(sm.families.links, LINKS.get(link, link.capitalize()))()
    kind = getattr(sm.families, family.removeprefix("quasi").capitalize())
    model = glm(formula, FRAME, family=kind(function, check_link=False), **options)
    estimated = {"scale": "X2"} if family.startswith("quasi") else {}
    use_t = family not in ("poisson", "binomial")
    return model.fit(tol=1e-14, tol_criterion="params", use_t=use_t, **estimated, **fit or {})


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:The .* link function does not respect")
@pytest.mark.parametrize("weights", [None, "k"])
@pytest.mark.parametrize(
    ("response", "family", "link"),
    [
        ("count", "poisson", "log"),
        ("many", "poisson", "identity"),
        ("many", "poisson", "sqrt"),
        ("bursts", "quasipoisson", "log"),
        ("won", "binomial", "logit"),
        ("won", "binomial", "probit"),
        ("won", "binomial", "cloglog"),
        ("won", "quasibinomial", "logit"),
        ("cost", "gamma", "inverse"),
        ("cost", "gamma", "log"),
        ("cost", "gamma", "identity"),
        ("y", "gaussian", "identity"),
        ("cost", "gaussian", "log"),
    ],
)
def test_glm_agrees_with_statsmodels(response, family, link, weights):
    formula = f"{response} ~ g + x + z"
    fit = glm(formula, TABLE, family, link=link, weights=weights)
    theirs = oracle(formula, family, link, var_weights=FRAME.k if weights else None)
    assert fit.coefficients == approx(theirs.params.to_numpy())
    assert np.array(fit.covariance) == approx(theirs.cov_params().to_numpy())
    assert fit.p_values == approx(theirs.pvalues.to_numpy())
    assert np.array(fit.intervals()) == approx(theirs.conf_int().to_numpy())
    ours = fit.deviance, fit.null_deviance, fit.dispersion
    assert ours == approx((theirs.deviance, theirs.null_deviance, theirs.scale))
    assert fit.pearson_residuals == approx(theirs.resid_pearson.to_numpy())
    assert fit.deviance_residuals == approx(theirs.resid_deviance.to_numpy())
    assert fit.leverage == approx(theirs.get_hat_matrix_diag(observed=False))
    if not family.startswith("quasi"):
        scale = fit.deviance / fit.n if family in ("gamma", "gaussian") else 1
        assert fit.loglik == approx(theirs.model.loglike(theirs.params, scale=scale))
    predicted = theirs.get_prediction(NEW)
    assert fit.predict(NEW) == approx(predicted.predicted_mean)
    if family in ("poisson", "binomial"):
        assert fit.mean_interval(NEW) == approx(predicted.conf_int())


@pytest.mark.slow
def test_offsets_trials_and_robust_errors_agree_with_statsmodels():
    offset = np.log(FRAME.exposure)
    for options, settings in [
        ({"robust": "HC0"}, {"cov_type": "HC0"}),
        ({"cluster": "site"}, {"cov_type": "cluster", "cov_kwds": {"groups": FRAME.site}}),
        ({}, {}),
    ]:
        fit = glm("count ~ g + x + offset(log(exposure))", TABLE, "poisson", **options)
        theirs = oracle("count ~ g + x", "poisson", "log", settings, offset=offset)
        assert np.array(fit.covariance) == approx(theirs.cov_params().to_numpy())
    assert (fit.aic, fit.null_deviance) == approx((theirs.aic, theirs.null_deviance))
    assert fit.cooks_distance == approx(theirs.get_influence().cooks_distance[0])
    assert fit.predict(NEW) == approx(theirs.predict(NEW, offset=np.log(NEW.exposure)).to_numpy())
    theirs = oracle("hits + I(trials - hits) ~ x", "binomial", "logit")
    for fit in (
        glm("cbind(hits, trials - hits) ~ x", TABLE, "binomial"),
        glm("hits / trials ~ x", TABLE, "binomial", weights="trials"),
    ):
        assert fit.std_errors == approx(theirs.bse.to_numpy())
        assert (fit.loglik, fit.deviance) == approx((theirs.llf, theirs.deviance))


@pytest.mark.slow
def test_the_negative_binomial_agrees_with_statsmodels():
    from statsmodels.formula.api import negativebinomial

    fits, theirs = [], []
    for formula in "bursts ~ x", "bursts ~ g + x":
        fits.append(fit := glm(formula, TABLE, "negative_binomial"))
        model = negativebinomial(formula, FRAME)
        theirs.append(model.fit(model.fit(disp=0).params, method="newton", disp=0))
        assert (*fit.coefficients, 1 / fit.theta) == approx(theirs[-1].params.to_numpy())
        assert (fit.loglik, fit.aic) == approx((theirs[-1].llf, theirs[-1].aic))
    assert anova(*fits).statistic == approx(2 * (theirs[1].llf - theirs[0].llf))


def test_counts_with_no_overdispersion_have_the_poisson_fit():
    table = {"y": [3, 4, 3, 5, 4, 4], "x": range(6)}
    fit = glm("y ~ x", table, "negative_binomial")
    assert (fit.theta, fit.coefficients) == (inf, glm("y ~ x", table, "poisson").coefficients)


def test_a_saturated_fit_has_no_deviance():
    assert glm("y ~ g", {"g": list("abc"), "y": [3, 7, 11]}, "poisson").deviance == 0


def test_the_plain_version_finds_the_same_peak():
    rows = [[1, x] for x in TABLE["x"]]
    plain = irls(rows, TABLE["count"], exp, exp, lambda mean: mean)
    assert plain == approx(glm("count ~ x", TABLE, "poisson").coefficients, rel=1e-12)


def test_other_routes_give_the_same_fit():
    fit, same = glm("y ~ g * x", TABLE, "gaussian"), ols("y ~ g * x", TABLE)
    assert (*fit.p_values, fit.aic) == approx((*same.p_values, same.aic))
    assert np.array(fit.intervals(method="profile")) == approx(np.array(same.intervals()))
    fit, same = glm("won ~ x", TABLE, "binomial"), classify.logistic(TABLE["x"], TABLE["won"])
    assert np.array(fit.intervals(method="profile")) == approx(np.array(same.intervals()), rel=1e-4)
    words = TABLE | {"won": [["no", "yes"][won] for won in TABLE["won"]]}
    assert glm("won ~ x", words, "binomial").coefficients == fit.coefficients
    assert "1 means that won is yes" in str(glm("won ~ x", words, "binomial"))
    assert glm('I(won == "yes") ~ x', words, "binomial").coefficients == fit.coefficients


def test_anova_is_a_likelihood_ratio_test_or_an_f_test():
    small, large = (glm(f, TABLE, "poisson") for f in ("count ~ x", "count ~ x + g"))
    gain = 2 * (large.loglik - small.loglik)
    assert anova(small, large).p_value == approx(chi2(2).sf(gain))
    small, large = (glm(f, TABLE, "quasipoisson") for f in ("count ~ x", "count ~ x + g"))
    assert anova(small, large).statistic == approx(gain / 2 / large.pearson_dispersion)


def test_extreme_but_proper_data_is_fitted():
    table = TABLE | {"year": [2000 + 3 * x for x in TABLE["x"]]}
    raw, orthogonal = (glm(f"count ~ poly(year, 4, raw={r})", table, "poisson") for r in (1, 0))
    assert (*raw.fitted, raw.p_values[-1]) == approx((*orthogonal.fitted, orthogonal.p_values[-1]))
    far = {"x": [1, 2, 3, 4, 5, 6, 1e6], "y": [0, 0, 1, 0, 1, 1, 1]}
    assert glm("y ~ x", far, "binomial").slope == approx(1.21403, rel=1e-5)
    unequal = glm("y ~ g", {"g": list("aabb"), "y": [1, 3, 1e12, 1e12]}, "poisson")
    assert (*unequal.coefficients, *unequal.std_errors) == approx((log(2), log(5e11), 0.5, 0.5))


def is_separated(x, y, family):
    """Whether a linear programme finds a direction that helps some row and harms none."""
    from scipy.optimize import linprog

    signed = x * np.where(y > 0, 1, -1)[:, None]
    free = (y == 0) | (family == "binomial")
    equal = {"A_eq": x[~free], "b_eq": np.zeros((~free).sum())}
    best = linprog(
        -signed[free].sum(0), -signed[free], np.zeros(free.sum()), bounds=(-1, 1), **equal
    )
    return best.fun < -1e-7


@pytest.mark.slow
@pytest.mark.parametrize(
    ("family", "link"),
    [("binomial", "logit"), ("binomial", "probit"), ("binomial", "cloglog"), ("poisson", "log")],
)
def test_small_tables_are_refused_exactly_when_they_are_separated(family, link):
    rng, verdicts = np.random.default_rng(3), []
    for _ in range(150):
        n = rng.integers(8, 25)
        g, x = np.arange(n) % 3, rng.normal(size=n).round(1)
        means = np.exp(1.5 * x + g / 2 - 1)
        y = rng.poisson(means) if family == "poisson" else rng.binomial(1, means / (1 + means))
        if len(set(y)) > 1:
            verdicts.append(is_separated(np.c_[np.eye(3)[g], x], y, family))
            try:
                glm("y ~ C(g) + x", {"g": g, "x": x, "y": y}, family, link=link)
            except StatsError as error:
                assert verdicts[-1] and "separated" in str(error)
            else:
                assert not verdicts[-1]
    assert 20 < sum(verdicts) < len(verdicts) - 20


def fit_to(y, family, formula="y ~ x", **options):
    return glm(formula, {"x": range(6), "g": list("aabbcc"), "y": y}, family, **options)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: fit_to([0, 0, 0, 1, 1, 1], "binomial"), "separated"),
        (lambda: fit_to([0, 1, 0, 1, 1, 1], "binomial", "y ~ g"), r"never varies in g\[c\]"),
        (lambda: fit_to([0, 0, 2, 1, 4, 1], "poisson", "y ~ g"), r"never varies in g\[a\]"),
        (lambda: fit_to([0, 0, 0, 1, 4, 9], "poisson", link="identity"), "at its limit of 0"),
        (lambda: fit_to([0, 0, 1, 1, 1, 1], "binomial", link="log"), "at its limit of 1"),
        (lambda: fit_to([0] * 6, "poisson"), "is 0 in every row"),
        (lambda: fit_to([1, 2, 1, 2, 1, 2], "binomial"), "has 2 in row 1 .* from 0 to 1"),
        (lambda: fit_to([0, 0.5, 1, 0, 1, 1], "binomial"), "Give the trials as weights"),
        (lambda: fit_to(list("abcabc"), "binomial"), "has two"),
        (lambda: fit_to([1, 2, 3, 4, 5, 6], "binomial", "cbind(y, 5 - y) ~ x"), "-1 in row 5"),
        (lambda: fit_to([1, 2, 3.5, 4, 5, 6], "poisson"), "3.5 in row 2 .* whole number"),
        (lambda: fit_to([1, 2, -3, 4, 5, 6], "quasipoisson"), "cannot be negative"),
        (lambda: fit_to([0, 2, 3, 4, 5, 6], "gamma"), "above 0"),
        (lambda: fit_to([1] * 6, "logistic"), "family is 'logistic'. Use one of"),
        (lambda: fit_to([1] * 6, "poisson", link="logit"), "The link for poisson is 'logit'"),
        (lambda: fit_to([1, 2] * 3, "poisson", "y ~ x + I(2 * x)"), "collinear"),
        (lambda: fit_to([1, 2] * 3, "quasipoisson").aic, "no likelihood"),
        (lambda: fit_to([1, 2] * 3, "quasipoisson").simulate(), "no distribution"),
        (lambda: fit_to([2, 3, 3, 5, 6, 8], "poisson", link="identity").predict(-9), "impossible"),
        (lambda: anova(fit_to([1, 2] * 3, "poisson"), fit_to([1, 2] * 3, "gamma")), "their AIC"),
    ],
)
def test_bad_input_is_explained(call, message):
    with pytest.raises(StatsError, match=message):
        call()
