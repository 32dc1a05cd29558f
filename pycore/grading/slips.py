"""Slips that can be made in any exercise, so that no author has to foresee them."""

from typing import Any

from pycore.grading.checks import Check
from pycore.grading.programs import Outcome, Program, parameters
from pycore.grading.values import is_number, leaves, near


def _heading(check: Check) -> str:
    return f"`def {check.name}({', '.join(check.parameters)}):`"


def missing_function(reader: Program, checks: list[Check]) -> str | None:
    """Explain the absence of a function that the checks will call."""
    for check in checks:
        if callable(reader.namespace.get(check.name)):
            continue
        if check.name in reader.namespace:
            return (
                f"`{check.name}` should be a function, but your code gives that name to "
                f"something else. Keep it for {_heading(check)}"
            )
        from difflib import get_close_matches

        wanted = {other.name for other in checks}
        spare = {
            name.lower(): name
            for name, value in reader.namespace.items()
            if name not in wanted and getattr(value, "__globals__", None) is reader.namespace
        }
        if nearest := get_close_matches(check.name.lower(), spare, n=1):
            return f"Your code defines `{spare[nearest[0]]}`, but the name must be `{check.name}`."
        return f"Your code has no function called `{check.name}`. Begin it with {_heading(check)}"
    return None


def wrong_parameters(reader: Program, check: Check, outcome: Outcome) -> str | None:
    """Explain a failed call by the way the function was defined."""
    names = parameters(reader.namespace[check.name])
    if names != check.parameters and sorted(names) == sorted(check.parameters):
        return f"The parameters of `{check.name}` are out of order. Begin it with {_heading(check)}"
    trace = outcome.error and outcome.error.__traceback__
    if isinstance(outcome.error, TypeError) and trace and trace.tb_next is None:  # never entered
        count = len(outcome.last.arguments)
        return (
            f"`{check.name}` must take {count} argument{'' if count == 1 else 's'}. "
            f"Begin it with {_heading(check)}"
        )
    return None


def no_answer(name: str, outcome: Outcome) -> str | None:
    """Explain an answer that is None or unfinished, or that holds NaN."""
    if any(answer is None for answer in outcome.answers):
        if outcome.printed:
            return (
                f"`{name}` prints something but returns nothing. `print` shows a value to you; "
                "`return` hands it to the code that called the function."
            )
        return f"`{name}` returns `None`. Does every path through it end in a `return`?"
    found = leaves(outcome.answers)
    if any(leaf is ... for leaf in found):
        return f"`{name}` returns `...`, which marks a gap for you to fill."
    if any(leaf != leaf for leaf in found):
        return (
            f"`{name}` returns NaN, which means that a calculation had no answer. "
            "Look for 0/0, ∞ − ∞, 0 × ∞, or the log or root of a negative number."
        )
    return None


def wrong_throughout(name: str, found: list[Any], expected: list[Any]) -> str | None:
    """Explain a pattern in the answers to all the cases of a check."""
    if len(found) < 3 or expected.count(expected[0]) == len(expected):
        return None
    if found.count(found[0]) == len(found):
        return (
            f"`{name}` returns the same answer whatever it is given. "
            "It has to work its answer out from its arguments."
        )
    ours, theirs = leaves(found), leaves(expected)
    if len(ours) != len(theirs):
        return None
    if not all(is_number(x) and abs(x) < 1e300 for x in ours + theirs) or near(ours, theirs):
        return None
    if near([-x for x in ours], theirs):
        return f"`{name}` gives answers of the right size, but with the wrong sign."
    gaps = [one - other for one, other in zip(ours, theirs, strict=True)]
    if near(gaps, gaps[:1] * len(gaps), within=0):
        side = "high" if gaps[0] > 0 else "low"
        return f"`{name}` is too {side} by {abs(float(gaps[0])):.6g} on every input that was tried."
    if any(near(ours, [round(x, digits) for x in theirs]) for digits in range(1, 7)):
        return f"`{name}` rounds its answer. Return every digit, and round only when you print."
    return None
