"""The response of a generalised linear model, read and checked against its family."""

from collections.abc import Callable

from pycore.language import N_, gettext

from ..formulas.model_matrix import ModelMatrix
from ..formulas.variables import arguments, label
from ..numerics.linalg import Vector
from ..support.checks import StatsError, show


def read_response(matrix: ModelMatrix, family: str) -> tuple[Vector, Vector, str]:
    """Each row's y and weight, and a note that says which of two levels counts as 1."""
    weights: Vector = matrix.weights or [1.0] * matrix.n
    if is_share := family in ("binomial", "quasibinomial"):
        y, weights, note = read_shares(matrix, weights, whole=family == "binomial")
    else:
        y, note = matrix.numerical_response(), ""
    if family == "gamma":
        check_response(matrix, y, lambda x: x > 0, N_("A gamma response must be above 0."))
    elif family != "gaussian":
        check_response(matrix, y, lambda x: x >= 0, N_("A count cannot be negative."))
    if family in ("poisson", "negative_binomial"):
        rule = N_(
            "A count must be a whole number. For a rate, fit the count with "
            'offset(log(exposure)), or use "quasipoisson".'
        )
        check_response(matrix, y, is_whole, rule)
    if family != "gaussian" and (not any(y) or (is_share and min(y) == 1)):
        raise StatsError(
            gettext(
                "{term} is {value:g} in every row that is used, so no coefficients are likeliest. "
                "Give rows with other outcomes too.",
                term=matrix.formula.response.text,
                value=y[0],
            )
        )
    return y, weights, note


def read_shares(matrix: ModelMatrix, weights: Vector, whole: bool) -> tuple[Vector, Vector, str]:
    """A binomial response as shares of successes, with the trials as their weights."""
    response, variables = matrix.formula.response, matrix.variables
    if response.calls("cbind"):
        if matrix.weights is not None:
            raise StatsError(
                gettext("{term} already gives the trials. Leave out weights.", term=response.text)
            )
        parts = arguments(response, "successes", "failures")
        successes, failures = (variables.numbers(parts[k]) for k in ("successes", "failures"))
        for counts in successes, failures:
            rule = N_("Successes and failures must be 0 or more.")
            check_response(matrix, counts, lambda x: x >= 0, rule)
            if whole:
                check_response(
                    matrix, counts, is_whole, N_("Successes and failures must be whole numbers.")
                )
        totals = [s + f for s, f in zip(successes, failures, strict=True)]
        return [s / n for s, n in zip(successes, totals, strict=True)], totals, ""
    if levels := variables.levels(response):
        if len(levels) != 2:
            raise StatsError(
                gettext(
                    "{term} has the levels {levels}, but a binomial response has two. Choose one "
                    "with a comparison, such as I(x == {value}).",
                    term=response.text,
                    levels=show(levels),
                    value=show(levels[0]),
                )
            )
        _, (ones, _) = variables.indicators(response, levels).values()
        note = ""
        if levels[1] is not True:
            note = gettext(
                "1 means that {term} is {level}", term=response.text, level=label(levels[1])
            )
        return list(map(float, ones)), weights, note
    y = variables.numbers(response)
    rule = N_("A binomial response is from 0 to 1. For counts, write cbind(successes, failures).")
    check_response(matrix, y, lambda x: 0 <= x <= 1, rule)
    for i, (share, trials) in enumerate(zip(y, weights, strict=True)):
        if whole and 0 < share < 1 and not (is_whole(share * trials) and is_whole(trials)):
            raise StatsError(
                gettext(
                    "{term} is {share:g} of {trials:g} trials in row {row} (counting from 0), "
                    'which is not a count. Give the trials as weights, or use "quasibinomial".',
                    term=response.text,
                    share=share,
                    trials=trials,
                    row=matrix.frame.rows[i],
                )
            )
    return y, weights, ""


def is_whole(x: float) -> bool:
    """Whether a number is whole, apart from rounding."""
    return abs(x - round(x)) <= 1e-9 * abs(x)


def check_response(
    matrix: ModelMatrix, values: Vector, test: Callable[[float], bool], rule: str
) -> None:
    """Check that every value of the response passes a test. `rule` says so, untranslated."""
    if not all(map(test, set(values))):
        row = next(i for i, x in enumerate(values) if not test(x))
        problem = gettext(
            "{term} has {value:g} in row {row} (counting from 0).",
            term=matrix.formula.response.text,
            value=values[row],
            row=matrix.frame.rows[row],
        )
        raise StatsError(f"{problem} {gettext(rule)}")
