import re
from math import isnan, nan

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from support.tables import TABLE, simulated_table

from pycore.stats import StatsError, anova, ols, regression

FRAME, NEW = pd.DataFrame(TABLE), pd.DataFrame(simulated_table(9, seed=1))
DEGREES = {"Norris": 1, "Pontius": 2, "Filip": 10, **{f"Wampler{i}": 5 for i in range(1, 6)}}


def oracle(formula, table=FRAME, weights=1.0, **options):
    import statsmodels.formula.api as smf

    formula = formula.replace("^", "**").replace("log(", "np.log(")
    return smf.wls(formula, table, weights=weights).fit(use_t=True, **options)


def by_our_names(values, fit):
    names = {name.replace("[T.", "[").replace("np.", ""): name for name in values.index}
    names = {name.replace(" ** ", "^"): theirs for name, theirs in names.items()}
    names["intercept"] = "Intercept"
    return values.loc[[names[name] for name in fit.names]].to_numpy()


@pytest.mark.parametrize("name", [*DEGREES, "Longley", "NoInt1", "NoInt2"])
def test_nist_has_13_digits(shared, name):
    path = shared / "data" / "nist" / f"{name}.dat"
    certified = np.array(re.findall(r"^ +B\d+ +(\S+) +(\S+)\s*$", path.read_text(), re.M), float)
    data = np.loadtxt(path, skiprows=60)
    table = {"y": data[:, 0]} | {f"x{j}": data[:, j] for j in range(1, data.shape[1])}
    formulas = ["y ~ ." if name == "Longley" else "y ~ x1 - 1"]
    if degree := DEGREES.get(name):
        powers = " + ".join(f"I(x1^{k})" for k in range(1, degree + 1))
        formulas = [f"y ~ {powers}", f"y ~ poly(x1, {degree}, raw=True)"]
    for formula in formulas:
        fit = ols(formula, table)
        assert fit.coefficients == approx(certified[:, 0], rel=1e-13, abs=0)
        assert fit.std_errors == approx(
            certified[:, 1], rel=1e-13, abs=1e-14 * (name == "Wampler2")
        )


@pytest.mark.slow
@pytest.mark.parametrize(
    "formula",
    [
        "y ~ 1",
        "y ~ x + z",
        "y ~ log(z) * h + g",
        "y ~ g * h * x",
        "y ~ (x + g + h)^2",
        "y ~ g * h - g:h",
        "y ~ x:g",
        "y ~ g / x",
        "y ~ g:h",
        "y ~ g + g:h",
        "y ~ 0 + g + h",
        "y ~ 0 + g:h + x",
        "y ~ x + z - 1",
        "y ~ C(k) * flag",
        "log(z) ~ x + I(x^2) + I(x > 0)",
    ],
)
@pytest.mark.parametrize("weights", [None, "w"])
def test_ols_agrees_with_statsmodels(formula, weights):
    fit = ols(formula, TABLE, weights=weights)
    theirs = oracle(formula, weights=FRAME.w if weights else 1.0)
    assert fit.fitted == approx(theirs.fittedvalues.to_numpy())
    assert fit.residuals == approx(theirs.resid.to_numpy())
    assert (fit.df, fit.loglik, fit.aic - 2) == approx((theirs.df_resid, theirs.llf, theirs.aic))
    if formula != "y ~ g:h":  # Any coding of this one is arbitrary.
        assert fit.coefficients == approx(by_our_names(theirs.params, fit))
        assert fit.std_errors == approx(by_our_names(theirs.bse, fit))
        assert fit.p_values == approx(by_our_names(theirs.pvalues, fit), rel=1e-8, abs=0)
        assert np.array(fit.intervals(0.9)) == approx(by_our_names(theirs.conf_int(0.1), fit))
    if "0 +" not in formula and formula != "y ~ 1":
        ours = fit.r_squared, fit.adjusted_r_squared, fit.f_statistic, fit.f_p_value
        assert ours == approx(
            (theirs.rsquared, theirs.rsquared_adj, theirs.fvalue, theirs.f_pvalue)
        )
    predicted = theirs.get_prediction(NEW, weights=NEW.w if weights else None)
    assert fit.predict(NEW) == approx(predicted.predicted_mean)
    assert fit.mean_interval(NEW) == approx(predicted.conf_int())
    assert fit.prediction_interval(NEW, weights=weights) == approx(predicted.conf_int(obs=True))


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["HC0", "HC1", "HC2", "HC3", "cluster"])
@pytest.mark.parametrize("weights", [None, "w"])
def test_robust_errors_agree_with_statsmodels(kind, weights):
    clustered = kind == "cluster"
    options = {"cluster": "site"} if clustered else {"robust": kind}
    fit = ols("y ~ g + x + z", TABLE, weights=weights, **options)
    groups = {"cov_kwds": {"groups": FRAME.site}} if clustered else {}
    theirs = oracle("y ~ g + x + z", weights=FRAME.w if weights else 1.0, cov_type=kind, **groups)
    assert np.array(fit.covariance) == approx(theirs.cov_params().to_numpy())
    assert fit.p_values == approx(theirs.pvalues.to_numpy())
    assert (fit.f_statistic, fit.f_p_value) == approx((theirs.fvalue, theirs.f_pvalue))
    test, wald = anova(ols("y ~ x + z", TABLE, weights=weights), fit), theirs.f_test(np.eye(5)[1:3])
    assert (test.statistic, test.p_value) == approx((wald.fvalue, wald.pvalue))


@pytest.mark.slow
def test_diagnostics_and_anova_agree_with_statsmodels():
    fit, theirs = ols("y ~ g * x", TABLE), oracle("y ~ g * x")
    from statsmodels.formula.api import ols as their_ols

    influence = their_ols("y ~ g * x", FRAME).fit().get_influence()
    assert fit.leverage == approx(influence.hat_matrix_diag)
    assert fit.standardised_residuals == approx(influence.resid_studentized_internal)
    assert fit.cooks_distance == approx(influence.cooks_distance[0])
    test = anova(fit, ols("y ~ x", TABLE))
    assert (test.statistic, test.p_value, test.df) == approx(theirs.compare_f_test(oracle("y ~ x")))


def test_cooks_distance_is_the_change_when_a_row_is_left_out():
    fit = ols("y ~ x + g", TABLE, weights="w")
    without = ols("y ~ x + g", FRAME.drop(5), weights="w").predict(TABLE)
    moved = np.dot(TABLE["w"], np.subtract(fit.fitted, without) ** 2)
    assert fit.cooks_distance[5] == approx(moved / 4 / fit.residual_sd**2)


@pytest.mark.parametrize("options", [{}, {"robust": True}, {"cluster": "site"}])
def test_nearly_collinear_columns_give_what_orthogonal_ones_give(options):
    table = TABLE | {"year": [2000 + 3 * x for x in TABLE["x"]]}
    raw = ols("y ~ poly(year, 4, raw=True)", table, **options)
    orthogonal, new = ols("y ~ poly(year, 4)", table, **options), {"year": [1995, 2010]}
    for name in "residuals", "leverage", "cooks_distance", "f_statistic":
        assert getattr(raw, name) == approx(getattr(orthogonal, name), rel=1e-9)
    assert raw.p_values[-1] == approx(orthogonal.p_values[-1], rel=1e-9)
    assert np.array(raw.mean_interval(new)) == approx(np.array(orthogonal.mean_interval(new)))
    line = ols("y ~ year", table)
    assert anova(line, raw).statistic == approx(anova(line, orthogonal).statistic)


@pytest.mark.parametrize("unit", [1e-140, 1e140])
def test_units_change_no_test(unit):
    table = TABLE | {"x": [unit * x for x in TABLE["x"]]}
    for robust in False, True:
        fit, usual = ols("y ~ x + g", table, robust=robust), ols("y ~ x + g", TABLE, robust=robust)
        assert (*fit.p_values, fit.f_p_value) == approx(
            (*usual.p_values, usual.f_p_value), abs=0, rel=1e-9
        )


def test_it_has_all_that_a_regression_has():
    fit, plain = ols("y ~ x", TABLE), regression.fit(TABLE["x"], TABLE["y"])
    for name in [*dir(plain), *vars(plain)]:
        if name[0] != "_" and name != "names" and not callable(value := getattr(plain, name)):
            assert getattr(fit, name) == approx(value), name
    assert (fit.predict(2), fit.predict([2, 3])) == (plain.predict(2), plain.predict([2, 3]))
    assert fit.prediction_interval(2) == approx(plain.prediction_interval(2))
    both = ols("y ~ x + z", TABLE)
    assert both.predict([[1, 2], [3, 4]]) == both.predict({"z": [2, 4], "x": [1, 3]})


def test_an_offset_is_taken_from_the_response():
    fit, moved = ols("y ~ x + offset(2 * z)", TABLE), ols("y - 2 * z ~ x", TABLE)
    assert (*fit.coefficients, fit.r_squared) == approx((*moved.coefficients, moved.r_squared))
    assert fit.predict({"x": 1, "z": 3}) == approx(moved.predict({"x": 1}) + 6)
    free = ols("y ~ x + z", TABLE)
    assert anova(fit, free).statistic == approx(((free["z"] - 2) / free.std_errors[2]) ** 2)


def test_weights_of_0_leave_rows_out():
    fit = ols("y ~ x", TABLE, weights=[0] * 20 + [1] * 100)
    assert fit.std_errors == ols("y ~ x", FRAME[20:]).std_errors
    assert (fit.n, fit.dropped) == (100, 0)
    assert "20 rows left out for a weight of 0" in str(fit)


def test_fits_with_no_noise_left_say_so():
    through = ols("y ~ x", {"x": [1, 2], "y": [1, 3]})
    assert through.coefficients == (-1, 2)
    assert all(map(isnan, (*through.std_errors, *through.p_values, through.f_p_value)))
    assert "undefined" in str(through)
    perfect = ols("y ~ x", {"x": [1, 2, 3], "y": [1, 3, 5]})
    assert (perfect.p_values, perfect.r_squared, perfect.residuals) == ((0, 0), 1, (0, 0, 0))
    assert "R² undefined" in str(ols("y ~ x", {"x": [1, 2, 3], "y": [4, 4, 4]}))
    alone = ols("y ~ g", {"g": list("aaab"), "y": [1, 2, 4, 9]})
    assert (alone.leverage[3], alone.cooks_distance[3]) == approx((1, nan), nan_ok=True)


GAPPY = TABLE | {"z": [None, *TABLE["z"][1:]]}


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (
            lambda: anova(ols("y ~ x", GAPPY), ols("y ~ x + z", GAPPY)),
            "different rows: 120 and 119",
        ),
        (lambda: anova(ols("y ~ x", TABLE), ols("y ~ g + z", TABLE)), "not a special case"),
        (lambda: anova(ols("y ~ x", TABLE), ols("y ~ x", TABLE)), "not a special case"),
        (lambda: anova(ols("y ~ offset(w)", TABLE), ols("y ~ x", TABLE)), "not a special case"),
        (lambda: anova(ols("z ~ 1", TABLE), ols("log(z) ~ x", TABLE)), "different responses"),
        (lambda: anova(ols("y ~ 1", TABLE), ols("y ~ g * x", TABLE, cluster="h")), "too poor"),
        (lambda: ols("y ~ x", TABLE, weights="x"), r"The weight is -.* in row \d+"),
        (lambda: ols("y ~ x", TABLE, weights=[1, 2]), "has 2 values, but y has 120"),
        (lambda: ols("y ~ x", TABLE, weights="w").prediction_interval(1), "Give weights="),
        (lambda: ols("y ~ x", TABLE, robust="HC9"), "robust is 'HC9'"),
        (lambda: ols("y ~ x", TABLE, cluster=[1] * 120), "two or more"),
        (lambda: ols("y ~ g", {"g": list("aaab"), "y": [1, 2, 4, 9]}, robust=True), "row 3"),
        (lambda: ols("y ~ x", TABLE)["z"], "No coefficient is called 'z'"),
        (lambda: ols("y ~ x", {"x": [1, 2], "y": [1, 3]}).intervals(), "nothing is left"),
    ],
)
def test_bad_requests_are_explained(call, message):
    with pytest.raises(StatsError, match=message):
        call()
