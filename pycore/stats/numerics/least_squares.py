"""The normal equations, solved without losing digits. `regression` opens with the plain version.

In floating point, forming XᵀX throws away half of the digits that the data has. But a float is
a whole number times a power of two, and Python's whole numbers have no limit. So the sums of
products are formed exactly, and the small system that they make is solved in decimal arithmetic,
with as many digits as it turns out to need.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Context, Decimal, localcontext

from pycore.language import gettext

from ..support.checks import StatsError
from .linalg import Vector, dot, weighted_products

Column = tuple[list[int], int]  # Whole numbers, and what they are all to be divided by.
Square = list[list[Decimal]]

# A column that differs from a combination of others by less than this share differs by rounding.
# Spreadsheets save 15 digits, and a log or a difference can lose one or two more.
ROUNDING = Decimal("1e-13")


class Collinear(StatsError):
    """A column is a combination of `others`, which is empty if the column is all 0."""

    column: str
    others: list[str]


@dataclass(frozen=True)
class Solution:
    """The coefficients, the inverse of XᵀX + penalty, and the sum of squared residuals."""

    coefficients: list[Decimal]
    inverse: Square
    sse: Decimal
    context: Context  # Enough digits to work with them.


def exact(values: Vector) -> Column:
    """Floats as whole numbers over one denominator, with nothing lost."""
    ratios = [value.as_integer_ratio() for value in values]
    common = max([denominator for _, denominator in ratios])
    return [numerator * (common // denominator) for numerator, denominator in ratios], common


def solve(
    columns: Sequence[Column],
    y: Column,
    penalties: Vector,
    names: Sequence[str],
    rounded: bool,
    weights: Column | None = None,
) -> Solution:
    """The b that minimises Σ weight·(y - Xb)² + Σ penalty·b².

    `rounded` says that the columns are measured, and so may be copies that differ only by
    rounding. Otherwise the caller must ensure that there is a single answer.
    """
    every = [*columns, y]
    whole, unit = weights or (None, 1)
    products = weighted_products([values for values, _ in every], whole)
    sums = [row[: i + 1] for i, row in enumerate(products)]
    digits = 100
    while True:
        with localcontext(Context(prec=digits, Emax=10**8, Emin=-(10**8))) as context:
            a = [
                [Decimal(total) / (unit * every[i][1] * every[j][1]) for j, total in enumerate(row)]
                for i, row in enumerate(sums)
            ]
            if solution := solve_with_digits(a, penalties, names if rounded else (), context):
                return solution
        digits *= 2


def solve_with_digits(
    a: Square, penalties: Vector, names: Sequence[str], context: Context
) -> Solution | None:
    """The solution, from the sums of products of X and y, or None if it needs more digits."""
    p = len(a) - 1
    for j, penalty in enumerate(penalties):
        a[j][j] += Decimal(penalty)
    sizes = [row[-1] for row in a]
    for j in range(p):
        if not sweep(a, j, sizes, names):
            return None
    # How much rounding has been magnified. Anything smaller than that is really 0.
    noise = max(-a[j][j] * sizes[j] for j in range(p)).scaleb(5 - context.prec)
    if noise >= 1e-50:
        return None
    b = [
        x if x * x * size > noise * noise * sizes[p] else Decimal(0)
        for x, size in zip(a[p][:p], sizes, strict=False)
    ]
    sse = a[p][p] - dot([Decimal(penalty) for penalty in penalties], [x * x for x in b])
    inverse = [[-a[max(i, j)][min(i, j)] for j in range(p)] for i in range(p)]
    return Solution(b, inverse, sse if sse > noise * sizes[p] else Decimal(0), context)


def sweep(a: Square, j: int, sizes: Sequence[Decimal], names: Sequence[str]) -> bool:
    """Bring column j into the model, by elimination on the lower triangle of a symmetric matrix.

    Each later row then starts with its own coefficients on the columns so far, and ends with
    the sum of squares that they leave unexplained. False means that the digits have run out.
    """
    pivot = a[j][j]
    if names:
        check_independent(names, j, pivot, a[j][:j], sizes)
    if pivot <= 0:
        return False
    column = [*a[j], *(row[j] for row in a[j + 1 :])]
    scaled = [x / pivot for x in column]
    for i, row in enumerate(a):
        if i != j:
            factor = column[i]
            row[:] = [x - factor * s for x, s in zip(row, scaled, strict=False)]
            if i > j:
                row[j] = scaled[i]
    a[j] = [*scaled[:j], -1 / pivot]
    return True


def check_independent(
    names: Sequence[str],
    j: int,
    left: Decimal,
    weights: Sequence[Decimal],
    sizes: Sequence[Decimal],
) -> None:
    """Check that column j is not a combination of earlier ones. If it is, the error names them."""
    parts = [w * w * size for w, size in zip(weights, sizes, strict=False)]
    noise = ROUNDING**2 * (sizes[j] + sum(parts))
    if left > noise:
        return
    others = [name for name, part in zip(names, parts, strict=False) if part > 10**4 * noise]
    name = names[j]
    if not others:
        problem = gettext("{name} is 0 in every row, so its effect is unknown.", name=name)
        advice = gettext("Leave it out.")
    else:
        problem = gettext(
            "The columns {others} and {name} are collinear: {name} is a combination of the "
            "others, so their effects cannot be told apart.",
            others=", ".join(others),
            name=name,
        )
        if others == ["intercept"]:
            problem = gettext(
                "The columns intercept and {name} are collinear: {name} is the same in every row, "
                "so their effects cannot be told apart.",
                name=name,
            )
        advice = gettext("Leave out {name}, or set ridge above 0.", name=name)
    error = Collinear(f"{problem} {advice}")
    error.column, error.others = names[j], others
    raise error
