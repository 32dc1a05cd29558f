"""Mistakes that can be made in any exercise, so that no author has to list them."""

from typing import Any

from pycore.grading.checks import Check
from pycore.grading.programs import Outcome, Program, parameters
from pycore.grading.values import has_nan, is_number, leaves, near
from pycore.grading.verdict import Verdict, rejection
from pycore.language import N_, gettext, ngettext
from pycore.running.protocol import Reason


def _verdict(reason: Reason, message: str, name: str, **values: object) -> Verdict:
    return rejection(reason, gettext(message, name=name, **values))._replace(function=name)


def _header(check: Check) -> str:
    return f"def {check.name}({', '.join(check.parameters)}):"


def missing_function(reader: Program, checks: list[Check]) -> Verdict | None:
    """Explain the absence of a function that the checks will call."""
    check = next((c for c in checks if not callable(reader.namespace.get(c.name))), None)
    if check is None:
        return None
    if check.name in reader.namespace:
        message = N_(
            "`{name}` should be a function, but your code gives that name to something else. "
            "Keep it for `{header}`"
        )
    elif found := _misspelling(check.name, reader, checks):
        message = N_("Your code defines `{found}`, but the name must be `{name}`.")
        return _verdict("missing-function", message, check.name, found=found)
    else:
        message = N_("Your code has no function called `{name}`. Begin it with `{header}`")
    return _verdict("missing-function", message, check.name, header=_header(check))


def _misspelling(name: str, reader: Program, checks: list[Check]) -> str | None:
    """Return the name of a function of the reader's that is close to *name*."""
    from difflib import get_close_matches

    wanted = {check.name for check in checks}
    others = {
        other.lower(): other
        for other, value in reader.namespace.items()
        if other not in wanted and getattr(value, "__globals__", None) is reader.namespace
    }
    nearest = get_close_matches(name.lower(), others, n=1)
    return others[nearest[0]] if nearest else None


def wrong_parameters(reader: Program, check: Check, outcome: Outcome) -> Verdict | None:
    """Explain a failed call by the way the function was defined."""
    names = parameters(reader.namespace[check.name])
    if names != check.parameters and sorted(names) == sorted(check.parameters):
        message = N_("The parameters of `{name}` are out of order. Begin it with `{header}`")
        return _verdict("wrong-parameters", message, check.name, header=_header(check))
    trace = outcome.error and outcome.error.__traceback__
    if isinstance(outcome.error, TypeError) and trace and trace.tb_next is None:  # never entered
        message = ngettext(
            "`{name}` must take {n} argument. Begin it with `{header}`",
            "`{name}` must take {n} arguments. Begin it with `{header}`",
            len(outcome.last.arguments),
            name=check.name,
            header=_header(check),
        )
        return rejection("wrong-parameters", message)._replace(function=check.name)
    return None


def no_answer(name: str, outcome: Outcome) -> Verdict | None:
    """Explain an answer that is None or unfinished, or that holds NaN."""
    has_none = any(answer is None for answer in outcome.answers)
    if has_none and outcome.printed:
        message = N_(
            "`{name}` prints something but returns nothing. `print` shows a value to you; "
            "`return` hands it to the code that called the function."
        )
    elif has_none:
        message = N_("`{name}` returns `None`. Does every path through it end in a `return`?")
    elif any(leaf is ... for leaf in leaves(outcome.answers)):
        message = N_("`{name}` returns `...`, which marks a gap for you to fill.")
    elif has_nan(outcome.answers):
        message = N_(
            "`{name}` returns NaN, which means that a calculation had no answer. "
            "Look for 0/0, ∞ − ∞, 0 × ∞, or the log or root of a negative number."
        )
    else:
        return None
    return _verdict("no-answer", message, name)


def wrong_throughout(name: str, found: list[Any], expected: list[Any]) -> Verdict | None:
    """Explain a pattern in the answers to all the cases of a check."""
    if len(found) < 3 or expected.count(expected[0]) == len(expected):
        return None
    if found.count(found[0]) == len(found):
        message = N_(
            "`{name}` returns the same answer whatever it is given. "
            "It has to work its answer out from its arguments."
        )
        return _verdict("same-answer", message, name)
    ours, theirs = leaves(found), leaves(expected)
    if len(ours) != len(theirs):
        return None
    if not all(is_number(x) and abs(x) < 1e300 for x in ours + theirs) or near(ours, theirs):
        return None
    if near([-x for x in ours], theirs):
        message = N_("`{name}` gives answers of the right size, but with the wrong sign.")
        return _verdict("wrong-sign", message, name)
    gaps = [one - other for one, other in zip(ours, theirs, strict=True)]
    if near(gaps, gaps[:1] * len(gaps), within=0):
        if gaps[0] > 0:
            message = N_("`{name}` is too high by {gap:.6g} on every input that was tried.")
        else:
            message = N_("`{name}` is too low by {gap:.6g} on every input that was tried.")
        return _verdict("constant-offset", message, name, gap=abs(float(gaps[0])))
    if any(near(ours, [round(x, digits) for x in theirs]) for digits in range(1, 7)):
        message = N_(
            "`{name}` rounds its answer. Return every digit, and round only when you print."
        )
        return _verdict("rounded", message, name)
    return None
