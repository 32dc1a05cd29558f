"""Checks of single answers: that they agree with the solution's, or that a property holds."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import permutations
from typing import Any, Literal

from pycore.grading import figures
from pycore.grading.inputs import SIZES, Case, Drawn, Input
from pycore.grading.programs import describe, parameters
from pycore.grading.values import (
    RELATIVE,
    WITHIN,
    Difference,
    Tolerance,
    copied,
    difference,
    has_nan,
    kind_of,
    plain,
    show,
    wrong_form,
)
from pycore.grading.verdict import Rows, Verdict, rejection
from pycore.language import N_, gettext

Function = Callable[..., Any]


class Check(ABC):
    """One way of testing one function on some inputs.

    For each case the grader makes the `calls`, and has the check `summarise` their answers. The
    check `accepts` that summary or not, given the solution's. The `similarity` of two summaries
    is used to recognise known mistakes.
    """

    sizes: tuple[int, ...] = SIZES
    is_simulation = False

    def __init__(
        self, function: Function, inputs: tuple[Input, ...], figure: Function | None
    ) -> None:
        if not hasattr(function, "__code__"):
            raise TypeError(f"the first argument must be a function of the solution: {function!r}")
        if not inputs or not all(isinstance(i, Case | Drawn) or callable(i) for i in inputs):
            raise TypeError("a check needs inputs: given(...), drawn(...) or a drawing function")
        self.name, self.parameters = function.__name__, parameters(function)
        self.inputs, self.figure = inputs, figure
        self.reference = function

    def changed(self, case: Case, changes: Mapping[str, Any]) -> Case:
        """Return a case with some of its arguments replaced, by name."""
        if unknown := changes.keys() - self.parameters[: len(case.arguments)]:
            raise TypeError(f"{self.name} is given no argument called {unknown.pop()}")
        named = zip(self.parameters, case.arguments, strict=False)
        return Case(tuple(changes.get(name, argument) for name, argument in named))

    def calls(self, case: Case, look: int = 0) -> Iterable[Case]:
        return (case,)

    def needs_more_runs(self, one: Any, other: Any, look: int) -> bool:
        """Say whether a sequential test must go on to its next look to compare two summaries."""
        return False

    def summarise(self, answers: list[Any], case: Case) -> Any:
        return answers[0]

    @abstractmethod
    def accepts(self, found: Any, expected: Any, case: Case) -> bool: ...

    @abstractmethod
    def similarity(self, one: Any, other: Any) -> float:
        """Return 0 if two summaries differ, and otherwise more the closer they are."""

    @abstractmethod
    def explain(self, found: Any, expected: Any, case: Case) -> Verdict:
        """Explain a summary that was not accepted."""

    def draw(self, found: Any, expected: Any) -> None:
        """Draw a summary that was not accepted, if a figure helps."""
        figures.sequences(found, expected)

    def reject_value(self, rows: Rows = ()) -> Verdict:
        message = gettext("`{name}` gives the wrong answer for this input.", name=self.name)
        return rejection("wrong-answer", message, rows)

    def reject_form(self, wrong: Difference, rows: Rows = ()) -> Verdict:
        kinds = {"found": kind_of(wrong.found), "expected": kind_of(wrong.expected)}
        if wrong.path:
            # Translators: {found} and {expected} are phrases such as "a list of 3 items".
            message = N_("In what `{name}` returns, `{place}` is {found}, not {expected}.")
        else:
            # Translators: {found} and {expected} are phrases such as "a list of 3 items".
            message = N_("`{name}` should return {expected} here, but it returned {found}.")
        message = gettext(message, name=self.name, place=wrong.place, **kinds)
        return rejection("wrong-form", message, rows)


def beside(found: Any, right: Any) -> Rows:
    """Return the rows that set an answer beside one of those that would be right."""
    return ((gettext("Your answer"), show(found)), (gettext("A right answer"), show(right)))


def _similarity(alike: bool, one: Any, other: Any) -> float:
    if not alike:
        return 0
    return 1 if difference(one, other, Tolerance().same) else 2


class Agrees(Check):
    """The function returns what the solution's does."""

    def __init__(
        self,
        function: Function,
        *inputs: Input,
        within: float = WITHIN,
        relative: float = RELATIVE,
        expected: Function | None = None,
        tidy: Function | None = None,
        any_order: Literal["rows", "columns"] | None = None,
        up_to_constant: Mapping[str, Any] | None = None,
        optional_terms: Function | None = None,
        figure: Function | None = None,
    ) -> None:
        super().__init__(function, inputs, figure)
        if any_order not in (None, "rows", "columns"):
            raise ValueError(f'any_order must be "rows" or "columns", not {any_order!r}')
        if up_to_constant and optional_terms:
            raise TypeError("up_to_constant allows any constant: give optional_terms its own check")
        self.reference, self.optional_terms = expected or function, optional_terms
        self.tidy, self.any_order, self.baseline = tidy, any_order, up_to_constant
        # A difference of two long sums may be near zero, yet carry the rounding errors of both.
        self.tolerance = Tolerance(max(within, RELATIVE) if up_to_constant else within, relative)

    def calls(self, case: Case, look: int = 0) -> Iterable[Case]:
        return (case, self.changed(case, self.baseline)) if self.baseline else (case,)

    def summarise(self, answers: list[Any], case: Case) -> Any:
        answer = answers[0] - answers[1] if self.baseline else answers[0]
        return plain(self.tidy(copied(answer))) if self.tidy else answer

    def accepts(self, found: Any, expected: Any, case: Case) -> bool:
        if not self.optional_terms:
            return self._alike(found, expected)
        totals = [expected]
        for term in self.optional_terms(*copied(case.arguments)):
            totals += [total + term for total in totals]
        return any(self._alike(found, total) for total in totals)

    def similarity(self, one: Any, other: Any) -> float:
        return _similarity(self._alike(one, other), one, other)

    def _alike(self, found: Any, expected: Any) -> bool:
        same = self.tolerance.same
        return any(not difference(one, expected, same) for one in self._orders(found, expected))

    def _orders(self, found: Any, expected: Any) -> Iterator[Any]:
        """Yield the answer under every labelling of its components."""
        if not self.any_order or not isinstance(found, list) or wrong_form(found, expected):
            yield found
        elif self.any_order == "rows":
            yield from map(list, permutations(found))
        else:
            for order in permutations(range(len(found[0]))):
                yield [[row[j] for j in order] for row in found]

    def _expected_label(self) -> str:
        """Head the expected answer, with the tolerance if that allows more than rounding."""
        within, relative = self.tolerance
        if within > RELATIVE:
            return gettext("Expected, to within {margin}", margin=show(within))
        if relative > RELATIVE:
            return gettext("Expected, to within {margin}", margin=f"{100 * relative:g}%")
        return gettext("Expected")

    def explain(self, found: Any, expected: Any, case: Case) -> Verdict:
        rows: Rows
        if self.baseline:
            at = ", ".join(f"{name}={show(value)}" for name, value in self.baseline.items())
            message = gettext(
                "`{name}` is wrong for this input, even allowing for a constant. "
                "Its value here, less its value at `{arguments}`, does not match.",
                name=self.name,
                arguments=at,
            )
            rows = (
                (gettext("Your answer, less yours at {arguments}", arguments=at), show(found)),
                (gettext("Expected difference"), show(expected)),
            )
            return rejection("wrong-answer", message, rows)
        label = gettext("Compared in yours") if self.tidy else gettext("Your answer")
        rows = ((label, show(found)), (self._expected_label(), show(expected)))
        if self.tidy:
            return self.reject_value(rows)
        if wrong := wrong_form(found, expected):
            return self.reject_form(wrong, rows)
        first = difference(found, expected, self.tolerance.same)
        if first and first.path and not self.any_order:
            values = {"found": show(first.found), "expected": show(first.expected)}
            text = gettext("{place} is {found}, not {expected}", place=first.place, **values)
            rows += ((gettext("First difference"), text),)
        return self.reject_value(rows)


class Holds(Check):
    """The function's answers have a property, which `test(answer, *arguments)` asserts."""

    def __init__(
        self,
        function: Function,
        *inputs: Input,
        test: Function,
        any_length: bool = False,
        within: float = WITHIN,
        relative: float = RELATIVE,
        figure: Function | None = None,
    ) -> None:
        super().__init__(function, inputs, figure)
        self.test, self.any_length = test, any_length
        self.tolerance = Tolerance(within, relative)

    def accepts(self, found: Any, expected: Any, case: Case) -> bool:
        return self._violation(found, expected, case) is None

    def similarity(self, one: Any, other: Any) -> float:
        return _similarity(not difference(one, other, self.tolerance.same), one, other)

    def explain(self, found: Any, expected: Any, case: Case) -> Verdict:
        self._assert(expected, case)  # if the solution fails too, the test is at fault
        verdict = self._violation(found, expected, case) or self.reject_value()
        return verdict._replace(rows=beside(found, expected))

    def _assert(self, answer: Any, case: Case) -> None:
        if self.test(copied(answer), *copied(case.arguments)) is not None:
            raise TypeError(f"{self.test.__name__} must assert its property, not return it")

    def _violation(self, found: Any, expected: Any, case: Case) -> Verdict | None:
        if wrong := wrong_form(found, expected, any_length=self.any_length):
            return self.reject_form(wrong)
        if has_nan(found) and not has_nan(expected):  # NaN passes a test such as `not x > 1`
            return self.reject_value()
        try:
            self._assert(found, case)
        except AssertionError as failure:
            return rejection("wrong-answer", str(failure)) if str(failure) else self.reject_value()
        except Exception as error:
            message = gettext(
                "`{name}` gives an answer that cannot be used: `{error}`.",
                name=self.name,
                error=describe(error),
            )
            return rejection("wrong-answer", message)
        return None
