"""Linear equations, solved by Gaussian elimination with partial pivoting.

Each row holds the coefficients of one equation, and then its right-hand side.
"""

from fractions import Fraction
from typing import Any

from pycore.language import gettext

from .numerics.linalg import dot, square
from .support import checks
from .support.checks import Data, StatsError

Rows = list[list[Any]]


def eliminate(rows: Rows) -> None:
    """Subtract multiples of equations from those below, until each has one unknown fewer.

    >>> rows = [[1, 2, 8], [4, 1, 11]]
    >>> eliminate(rows)
    >>> back_substitute(rows)
    [2.0, 3.0]
    """
    n = len(rows)
    for j in range(n):
        # The pivot is the largest entry left in the column, which keeps rounding errors small.
        best = max(range(j, n), key=lambda i: abs(rows[i][j]))
        rows[j], rows[best] = rows[best], rows[j]
        pivot_row = rows[j]
        for row in rows[j + 1 :]:
            if row[j] != 0:
                multiple = row[j] / pivot_row[j]
                for k in range(j + 1, n + 1):
                    row[k] -= multiple * pivot_row[k]
                row[j] = multiple  # The entry is now 0, so its place can record the multiple.


def back_substitute(rows: Rows) -> list[Any]:
    """Solve eliminated equations from the last to the first, each for its one new unknown."""
    n = len(rows)
    x = [0] * n
    for j in reversed(range(n)):
        x[j] = (rows[j][n] - dot(rows[j][j + 1 : n], x[j + 1 :])) / rows[j][j]
    return x


def solve(matrix: Data, vector: Data) -> list[Any]:
    """The x for which matrix · x = vector, by elimination with partial pivoting.

    The answer is exact if the entries are Fractions and whole numbers.

    >>> solve([[0, 2], [4, 1]], [6, 11])
    [2.0, 3.0]
    """
    matrix, vector = checks.items(matrix, "matrix"), checks.items(vector, "vector")
    checked = square(matrix, "matrix")
    checks.same_length(checked, checks.numbers(vector, "vector"), "matrix", "vector")
    given = [[*checks.items(row, "matrix[i]"), b] for row, b in zip(matrix, vector, strict=True)]
    kinds = {type(x) for row in given for x in row}
    exact = Fraction in kinds and kinds <= {Fraction, int}
    number = Fraction if exact else float
    rows = [scaled([number(x) for x in row]) for row in given]
    eliminate(rows)
    check_pivots(rows, rounding=0 if exact else 1e-14)
    return back_substitute(rows)


def scaled(row: list[Any]) -> list[Any]:
    """An equation divided by its largest coefficient, so that pivots can be compared fairly."""
    largest = max(abs(x) for x in row[:-1]) or 1
    return [x / largest for x in row]


def check_pivots(rows: Rows, rounding: float) -> None:
    """Require each pivot to exceed the rounding error in what was subtracted from it."""
    for j, row in enumerate(rows):
        subtracted = sum(abs(row[i] * rows[i][j]) for i in range(j))
        if abs(row[j]) <= (rounding * subtracted if rounding else 0):
            raise StatsError(
                gettext(
                    "The matrix is singular: column {j} is zero or a combination of those before "
                    "it, so there is no single solution. Replace an equation that repeats the "
                    "others.",
                    j=j,
                )
            )
