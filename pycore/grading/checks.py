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
    difference,
    fresh,
    kind_of,
    plain,
    show,
    wrong_form,
)
from pycore.grading.verdict import Rows, Verdict

Function = Callable[..., Any]


class Check(ABC):
    """One way of testing one function on some inputs.

    For each case the grader makes the `calls`, and boils their answers down to a `digest`. It
    `accepts` a digest or not, given the solution's; `likeness` says whose mistake it resembles.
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

    def is_doubtful(self, one: Any, other: Any, look: int) -> bool:
        """Say whether two digests can be compared only after another look, with more calls."""
        return False

    def digest(self, answers: list[Any], case: Case) -> Any:
        return answers[0]

    @abstractmethod
    def accepts(self, found: Any, expected: Any, case: Case) -> bool: ...

    @abstractmethod
    def likeness(self, one: Any, other: Any) -> float:
        """Return 0 if two digests differ, and otherwise more the closer they are."""

    @abstractmethod
    def objection(self, found: Any, expected: Any, case: Case) -> Verdict:
        """Explain a digest that was not accepted."""

    def draw(self, found: Any, expected: Any) -> None:
        """Draw a digest that was not accepted, if a figure helps."""
        figures.sequences(found, expected)

    def misshapen(self, wrong: Difference) -> str:
        found, expected = kind_of(wrong.found), kind_of(wrong.expected)
        if wrong.path:
            return f"In what `{self.name}` returns, `{wrong.place}` is {found}, not {expected}."
        return f"`{self.name}` should return {expected} here, but it returned {found}."


def beside(found: Any, right: Any) -> Rows:
    """Return the rows that set an answer beside one of those that would be right."""
    return (("Your answer", show(found)), ("A right answer", show(right)))


def _likeness(alike: bool, one: Any, other: Any) -> float:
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
        self.tidy, self.any_order, self.anchor = tidy, any_order, up_to_constant
        # A difference of two long sums may be near zero, yet carry the rounding errors of both.
        self.tolerance = Tolerance(max(within, RELATIVE) if up_to_constant else within, relative)

    def calls(self, case: Case, look: int = 0) -> Iterable[Case]:
        return (case, self.changed(case, self.anchor)) if self.anchor else (case,)

    def digest(self, answers: list[Any], case: Case) -> Any:
        answer = answers[0] - answers[1] if self.anchor else answers[0]
        return plain(self.tidy(fresh(answer))) if self.tidy else answer

    def accepts(self, found: Any, expected: Any, case: Case) -> bool:
        if not self.optional_terms:
            return self._alike(found, expected)
        totals = [expected]
        for term in self.optional_terms(*fresh(case.arguments)):
            totals += [total + term for total in totals]
        return any(self._alike(found, total) for total in totals)

    def likeness(self, one: Any, other: Any) -> float:
        return _likeness(self._alike(one, other), one, other)

    def _alike(self, found: Any, expected: Any) -> bool:
        if found == expected:
            return True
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

    def _margin(self) -> str:
        """Say how near an answer must be, if that is more than a matter of rounding."""
        within, relative = self.tolerance
        if within > RELATIVE:
            return f", to within {show(within)}"
        return f", to within {100 * relative:g}%" if relative > RELATIVE else ""

    def objection(self, found: Any, expected: Any, case: Case) -> Verdict:
        rows: Rows
        if self.anchor:
            at = ", ".join(f"{name}={show(value)}" for name, value in self.anchor.items())
            message = (
                f"`{self.name}` is wrong for this input, even allowing for a constant. "
                f"Its value here, less its value at `{at}`, does not match."
            )
            rows = (
                (f"Your answer, less yours at {at}", show(found)),
                ("Expected difference", show(expected)),
            )
            return Verdict(False, message, rows)
        if self.tidy:
            rows = (
                ("Compared in yours", show(found)),
                (f"Expected{self._margin()}", show(expected)),
            )
            return Verdict(False, f"`{self.name}` gives the wrong answer for this input.", rows)
        rows = (("Your answer", show(found)), (f"Expected{self._margin()}", show(expected)))
        if wrong := wrong_form(found, expected):
            return Verdict(False, self.misshapen(wrong), rows)
        first = difference(found, expected, self.tolerance.same)
        if first and first.path and not self.any_order:
            text = f"{first.place} is {show(first.found)}, not {show(first.expected)}"
            rows += (("First difference", text),)
        return Verdict(False, f"`{self.name}` gives the wrong answer for this input.", rows)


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
        return self._complaint(found, expected, case) is None

    def likeness(self, one: Any, other: Any) -> float:
        return _likeness(not difference(one, other, self.tolerance.same), one, other)

    def objection(self, found: Any, expected: Any, case: Case) -> Verdict:
        self._assert(expected, case)  # if the solution fails too, the test is at fault
        return Verdict(False, str(self._complaint(found, expected, case)), beside(found, expected))

    def _assert(self, answer: Any, case: Case) -> None:
        if self.test(fresh(answer), *fresh(case.arguments)) is not None:
            raise TypeError(f"{self.test.__name__} must assert its property, not return it")

    def _complaint(self, found: Any, expected: Any, case: Case) -> str | None:
        if wrong := wrong_form(found, expected, any_length=self.any_length):
            return self.misshapen(wrong)
        try:
            self._assert(found, case)
        except AssertionError as failure:
            return str(failure) or f"`{self.name}` gives the wrong answer for this input."
        except Exception as error:
            return f"`{self.name}` gives an answer that cannot be used: `{describe(error)}`."
        return None
