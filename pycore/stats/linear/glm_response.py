"""The response of a generalised linear model, read and checked against its family."""

from collections.abc import Callable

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
        insist(matrix, y, lambda x: x > 0, "a gamma response must be above 0.")
    elif family != "gaussian":
        insist(matrix, y, lambda x: x >= 0, "a count cannot be negative.")
    if family in ("poisson", "negative_binomial"):
        advice = 'For a rate, fit the count with offset(log(exposure)), or use "quasipoisson".'
        insist(matrix, y, is_whole, f"a count must be a whole number. {advice}")
    if family != "gaussian" and (not any(y) or (is_share and min(y) == 1)):
        raise StatsError(
            f"{matrix.formula.response.text} is {y[0]:g} in every row that is used, so no "
            "coefficients are likeliest. Give rows with other outcomes too."
        )
    return y, weights, note


def read_shares(matrix: ModelMatrix, weights: Vector, whole: bool) -> tuple[Vector, Vector, str]:
    """A binomial response as shares of successes, with the trials as their weights."""
    response, variables = matrix.formula.response, matrix.variables
    if response.calls("cbind"):
        if matrix.weights is not None:
            raise StatsError(f"{response.text} already gives the trials. Leave out weights.")
        parts = arguments(response, "successes", "failures")
        successes, failures = (variables.numbers(parts[k]) for k in ("successes", "failures"))
        for counts in successes, failures:
            insist(matrix, counts, lambda x: x >= 0, "successes and failures must be 0 or more.")
            if whole:
                insist(matrix, counts, is_whole, "successes and failures must be whole numbers.")
        totals = [s + f for s, f in zip(successes, failures, strict=True)]
        return [s / n for s, n in zip(successes, totals, strict=True)], totals, ""
    if levels := variables.levels(response):
        if len(levels) != 2:
            raise StatsError(
                f"{response.text} has the levels {show(levels)}, but a binomial response has two. "
                f"Choose one with a comparison, such as I(x == {show(levels[0])})."
            )
        _, (ones, _) = variables.indicators(response, levels).values()
        note = "" if levels[1] is True else f"1 means that {response.text} is {label(levels[1])}"
        return list(map(float, ones)), weights, note
    y = variables.numbers(response)
    advice = "For counts, write cbind(successes, failures)."
    insist(matrix, y, lambda x: 0 <= x <= 1, f"a binomial response is from 0 to 1. {advice}")
    for i, (share, trials) in enumerate(zip(y, weights, strict=True)):
        if whole and 0 < share < 1 and not (is_whole(share * trials) and is_whole(trials)):
            raise StatsError(
                f"{response.text} is {share:g} of {trials:g} trials in {matrix.frame.place(i)}, "
                'which is not a count. Give the trials as weights, or use "quasibinomial".'
            )
    return y, weights, ""


def is_whole(x: float) -> bool:
    """Whether a number is whole, apart from rounding."""
    return abs(x - round(x)) <= 1e-9 * abs(x)


def insist(matrix: ModelMatrix, values: Vector, test: Callable[[float], bool], rule: str) -> None:
    """Insist that every value of the response passes a test."""
    if not all(map(test, set(values))):
        row = next(i for i, x in enumerate(values) if not test(x))
        raise StatsError(
            f"{matrix.formula.response.text} has {values[row]:g} in {matrix.frame.place(row)}, "
            f"but {rule}"
        )
