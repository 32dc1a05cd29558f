from textwrap import dedent

import pytest

from pycore.grading import grade
from pycore.plotting import recording


@pytest.fixture
def figures():
    """The figures that grading has shown."""
    return []


@pytest.fixture
def judge(figures):
    """Grade some code against a solution, its checks and any known mistakes."""

    def judge(code, solution, checks, *, seed=0, **mistakes):
        rubric = {
            "solution": dedent(solution),
            "checks": dedent(checks),
            "checks_line": 40,
            "mistakes": [
                {"id": name, "message": f"That is {name}.", "code": dedent(source)}
                for name, source in mistakes.items()
            ],
        }
        with recording(figures.append):
            return grade(dedent(code), rubric, seed=seed)

    return judge
