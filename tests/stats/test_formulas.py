from contextlib import suppress
from datetime import date
from decimal import Decimal
from math import inf, isnan, nan
from random import Random

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from support.tables import TABLE

from pycore.stats import StatsError, glm, ols

SMALL = {"y": [1.0, 3.0, 2.0, 6.0, 4.0, 9.0], "x": [1, 2, 3, 4, 5, 7], "g": list("babaab")}


@pytest.mark.parametrize(
    ("formula", "names"),
    [
        ("y ~ log(z) * h + g", "intercept log(z) h[yes] g[b] g[c] log(z):h[yes]"),
        ("y ~ -1 + h", "h[no] h[yes]"),
        ("y ~ h:x + x:h + x", "intercept x h[yes]:x"),
        ("y ~ (x + z + w)**2 - z:x", "intercept x z w x:w z:w"),
        (
            "y ~ C(g, baseline='c') + flag",
            "intercept C(g,baseline='c')[a] C(g,baseline='c')[b] flag[True]",
        ),
        ("y ~ poly(x, 2) + np.sqrt(z)", "intercept poly(x,2)[1] poly(x,2)[2] np.sqrt(z)"),
    ],
)
def test_coefficients_are_named_and_ordered_as_in_r(formula, names):
    assert [name.replace(" ", "") for name in ols(formula, TABLE).names] == names.split()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("-x^2", lambda x, z: -(x**2)),
        ("z^-x^2", lambda x, z: z ** -(x**2)),
        ("x - z - 1 / z / 2", lambda x, z: x - z - 1 / z / 2),
        ("(x + 1) * z^2 * 1e-1", lambda x, z: (x + 1) * z**2 / 10),
        (
            "sin(2 * pi * x) + abs(x) * (z >= 2)",
            lambda x, z: np.sin(2 * np.pi * x) + abs(x) * (z >= 2),
        ),
        (
            "scale(x) + center(z)^2",
            lambda x, z: (x - x.mean()) / x.std(ddof=1) + (z - z.mean()) ** 2,
        ),
    ],
)
def test_arithmetic_agrees_with_numpy(text, expected):
    column = expected(np.array(TABLE["x"]), np.array(TABLE["z"]))
    fit = ols(f"y ~ I({text})", TABLE)
    assert fit.coefficients[::-1] == approx(np.polyfit(column, TABLE["y"], 1))


def test_a_new_table_is_centred_and_coded_as_the_old_one_was():
    fit = ols("y ~ poly(x, 3) + scale(z) * g + I(center(w)^2)", TABLE)
    rows = [{name: column[i] for name, column in TABLE.items()} for i in (4, 9)]
    assert fit.predict(rows) == approx([fit.fitted[4], fit.fitted[9]])
    assert fit.predict(rows[0]) == fit.predict(pd.DataFrame(TABLE).iloc[4]) == approx(fit.fitted[4])
    first, gap = fit.predict(rows[0] | {"x": [rows[0]["x"], None]})
    assert first == approx(fit.fitted[4]) and isnan(gap)
    assert isnan(fit.predict(rows[0] | {"g": None}))
    assert fit.predict(rows[0] | {"x": []}) == []


def test_poly_is_orthonormal_as_in_r():
    fit = ols("y ~ poly(x, 2)", {"x": [1, 2, 3], "y": [0, 0, 1]})
    assert fit.coefficients == approx((1 / 3, 0.5**0.5, 6**-0.5))


@pytest.mark.parametrize("gap", [None, nan, pd.NA, np.float32("nan"), " "])
def test_a_row_is_dropped_only_for_a_gap_in_a_column_that_is_used(gap):
    table = {name: [*column, column[0], column[1]] for name, column in SMALL.items()}
    table["x"][6], table["g"][6], table["g"][7], table["note"] = gap, "only here", gap, [gap] * 8
    fit = ols("y ~ . - note", table)
    assert (fit.n, fit.dropped, fit.rows) == (6, 2, tuple(range(6)))
    assert fit.coefficients == ols("y ~ x + g", SMALL).coefficients
    assert "2 rows dropped for missing values (x 1, g 1)" in str(fit)


def test_every_kind_of_table_gives_one_fit():
    frame = pd.DataFrame(SMALL, index=[9, 9, 3, 1, 0, 5])
    for table in (
        frame,
        frame.convert_dtypes(),
        frame.astype({"g": "category", "x": "float32"}),
        frame.to_dict("records"),
        frame.to_records(index=False),
        {name: np.array(column) for name, column in SMALL.items()},
        {name: list(np.array(column)) for name, column in SMALL.items()},
        SMALL | {"x": tuple(map(Decimal, SMALL["x"]))},
    ):
        assert str(ols("y ~ x + g", table)) == str(ols("y ~ x + g", SMALL))


def test_pandas_categories_keep_their_order_and_lose_unused_levels():
    frame = pd.DataFrame(SMALL).assign(k=pd.Categorical([1, 2, 3] * 2, categories=[7, 3, 1, 2]))
    assert ols("y ~ k", frame).names == ("intercept", "k[1]", "k[2]")
    gappy = frame.assign(k=[1, 2, 1, 2, 1, None])
    assert ols("y ~ C(k)", gappy).names == ("intercept", "C(k)[2]")


@pytest.mark.parametrize(
    "name",
    ["`body mass (g)`", "`a+b`", "`2020`", "Sepal.Length", "größe", "class", "log", "pi", "C"],
)
def test_odd_names_can_be_used(name):
    table = {"y": SMALL["y"], name.strip("`"): SMALL["x"]}
    assert ols(f"y ~ {name}", table)[name.strip("`")] == ols("y ~ x", SMALL).slope
    assert ols(f"y ~ log({name})", table).slope == ols("y ~ log(x)", SMALL).slope
    assert ols("y ~ .", table).slope == ols("y ~ x", SMALL).slope


def test_a_formula_is_never_run(tmp_path):
    path = tmp_path / "made"
    for code in f"open('{path}', 'w')", f"I(__import__('os').mkdir('{path}'))", "x.__class__":
        with pytest.raises(StatsError):
            ols(f"y ~ {code}", SMALL)
    assert not path.exists()


def test_any_jumble_gives_a_fit_or_a_clear_error():
    words = "x g x g y + + - * : / ^ ( ) ( ) , 0 1 2 . = == > 'a' I( C( log( poly( offset( scale("
    rng, fits = Random(1), 0
    for _ in range(3000):
        text = " ".join(rng.choices(words.split(), k=rng.randint(1, 7)))
        with suppress(StatsError):
            fits += bool(str(ols(rng.choice([f"y ~ {text}", f"{text} ~ x"]), SMALL)))
    assert fits > 50


@pytest.mark.parametrize(
    ("formula", "change", "message"),
    [
        ("y = x", {}, "has '=' at character 3, where it needs ~"),
        ("y ~ x +", {}, "ends, where it needs a column's name"),
        ("y ~ X", {}, "no column 'X'. Did you mean 'x'"),
        ("y ~ body mass", {"body mass": SMALL["x"]}, "`body mass` between backticks"),
        ("y ~ co2-ppm", {"co2-ppm": SMALL["x"]}, "`co2-ppm` between backticks"),
        ("y ~ 2020", {2020: SMALL["x"]}, "write `2020`"),
        ("y ~ x^2", {}, r"write I\(x\^2\)"),
        ("y ~ x * x", {}, r"write I\(x \* x\)"),
        ("y ~ 2 * x", {}, r"write I\(2 \* x\)"),
        ("y ~ x - z", {"z": SMALL["x"]}, "To subtract"),
        ("y ~ x / z", {"z": SMALL["x"]}, "To divide"),
        ("y ~ x + (1 | g)", {}, "Random effects"),
        ("y ~ y + x", {}, "both sides"),
        ("y ~ log(x, 2)", {}, "wrong arguments"),
        ("y ~ log(x - 1)", {}, "no finite value in row 0 .* x - 1 is 0"),
        ("y ~ log(g)", {}, "g is 'b' in row 0"),
        ("y ~ I(x == 'a')", {}, "must be a number"),
        ("y ~ C(g, baseline='z')", {}, "must be one of"),
        ("y ~ poly(x, 6)", {}, "more than 6 different values"),
        ("y ~ " + "(" * 99 + "x" + ")" * 99, {}, "too many levels"),
        ("g ~ x", {}, "not a column of numbers"),
        ("y ~ x", {"x": [1, 2, "n/a", 4, 5, 6]}, "x is 'n/a' in row 2"),
        ("y ~ x", {"x": [None, 2, inf, 4, 5, 6]}, "x is inf in row 2"),
        ("y ~ x", {"x": [date(2020, 1, d) for d in range(1, 7)]}, "such as days"),
        ("y ~ x", {"x": np.arange(6).astype("M8[ns]")}, "such as days"),
        ("y ~ x", {"x": pd.date_range("2020", periods=6)}, "such as days"),
        ("y ~ x", {"x": pd.Series(pd.date_range("2020", periods=6, tz="UTC"))}, "such as days"),
        ("y ~ x", {"x": np.ones((6, 2))}, "one number or text for each row"),
        ("y ~ x", {"x": [1, 2]}, "x has 2 values, but y has 6"),
        ("y ~ x", {"x": [None] * 6}, r"no rows to fit: 6 rows dropped .*\(x 6\)"),
        ("y ~ x", {"x": [3] * 6}, "x is the same in every row"),
        ("y ~ g", {"g": ["a"] * 6}, "g is 'a' in every row"),
        (
            "y ~ x + f",
            {"f": [float(f"{x / 7 + 32:.15g}") for x in SMALL["x"]]},
            "f is a combination",
        ),
        ("y ~ g + h", {"h": list("qpqppq")}, r"h\[q\] is a combination of g\[b\]"),
        ("y ~ g * h", {"h": list("pqpqpp")}, "That combination does not occur"),
        ("y ~ x + id", {"id": list("123456")}, "id is a category of 6 levels"),
        ("y ~ intercept", {"intercept": SMALL["x"]}, "called 'intercept'"),
        ("y ~ x", {"x": pd.Series(range(6)), "y": pd.Series(range(6))[::-1]}, "different orders"),
    ],
)
def test_bad_formulas_and_tables_are_explained(formula, change, message):
    with pytest.raises(StatsError, match=message):
        ols(formula, SMALL | change)


@pytest.mark.parametrize(
    ("new", "message"),
    [
        ({"x": [1, 2], "g": ["a", "z"]}, "g is 'z' in row 1 .* has not seen"),
        ({"x": 1}, r"has no \['g'\]"),
        ({"x": "1", "g": "a"}, "must be a number"),
        ({"x": [1, 2], "g": ["a"]}, "g has 1 value,"),
        ([1, "a"], "Give a dict"),
    ],
)
def test_a_new_table_must_match(new, message):
    for fit in ols("y ~ x + g", SMALL), glm("y ~ x + g", SMALL, "poisson"):
        with pytest.raises(StatsError, match=message):
            fit.predict(new)
