"""The language in which an exercise's checks are written, and what running them declares."""

from collections.abc import Callable
from functools import partial
from typing import Any

from pycore.grading.checks import Agrees, Check, Holds
from pycore.grading.figures import curve
from pycore.grading.forbidden import STATISTICS_LIBRARIES, Ban
from pycore.grading.inputs import RNG, SEED, drawn, given
from pycore.grading.programs import Program, silenced
from pycore.grading.sampling import Distributed
from pycore.grading.values import near

CHECKS = "checks"  # the filename of their code


def _run_or_raise(source: str, filename: str) -> Program:
    program = Program(source, filename)
    if program.error:
        raise program.error
    return program


class Rubric:
    """An exercise's solution, checks and known mistakes, ready to run."""

    def __init__(self, data: dict[str, Any]) -> None:
        self.checks: list[Check] = []
        self.bans: list[Ban] = []
        self.assumptions: list[tuple[str, Callable[..., Any]]] = []  # about a function's inputs
        self.harmless: list[str] = []  # changes to the solution that leave it right
        self.mistakes: list[dict[str, str]] = data["mistakes"]
        self._programs: dict[str, Program] = {}
        self.solution = _run_or_raise(data["solution"], "solution").namespace
        language = {
            "agrees": partial(self._declare, Agrees),
            "holds": self._holds,
            "distributed": partial(self._declare, Distributed),
            "by_hand": lambda *names, **options: self._forbid(
                *names, *STATISTICS_LIBRARIES, **options
            ),
            "forbid": self._forbid,
            "assumes": lambda function, test: self.assumptions.append((function.__name__, test)),
            "harmless": lambda *changes: self.harmless.extend(changes),
            "given": given,
            "drawn": drawn,
            "near": near,
            "curve": curve,
            "RNG": RNG,
            "SEED": SEED,
        }
        # Blank lines in front make an error report the line of the exercise's file.
        source = "\n" * (data["checks_line"] - 1) + data["checks"]
        with silenced():
            exec(compile(source, CHECKS, "exec", optimize=0), self.solution | language)
        if not self.checks:
            raise ValueError("nothing is checked: use agrees, holds or distributed")

    def checks_of(self, name: str) -> list[Check]:
        return [check for check in self.checks if check.name == name]

    def program(self, mistake: dict[str, str]) -> Program:
        """Return a known mistake's code, which is run only once somebody needs it."""
        if mistake["id"] not in self._programs:
            self._programs[mistake["id"]] = _run_or_raise(
                mistake["code"], f"mistake {mistake['id']}"
            )
        return self._programs[mistake["id"]]

    def _declare(self, kind: Callable[..., Check], *arguments: Any, **options: Any) -> None:
        check = kind(*arguments, **options)
        if self.solution.get(check.name) is not arguments[0]:
            raise NameError(f"{check.name} is not a function of the solution")
        self.checks.append(check)

    def _forbid(self, *names: str, **options: Any) -> None:
        self.bans.append(Ban(*names, **options))

    def _holds(self, *arguments: Any, **options: Any) -> Callable[[Any], Any]:
        def declare(test: Any) -> Any:
            self._declare(Holds, *arguments, test=test, **options)
            return test

        return declare
