"""Read a number and its tolerance, as an author writes them."""

import re
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

from likelab.course.model import Place

_DECIMAL = r"(?:\d{1,30}(?:\.\d{0,30})?|\.\d{1,30})(?:[eE][-+]?\d{1,2})?"
_RANGE = re.compile(
    rf"(?P<value>[-+]?(?:\d{{1,30}}/[1-9]\d{{0,30}}|{_DECIMAL})) ?(?P<percent>%?)"
    rf"(?: *(?:±|\+/?-) *(?P<margin>{_DECIMAL}) ?(?P<share>%?))?"
)
ROUNDING = Fraction(1, 10**12)
"""The relative error that floating point may add to a number on the edge of a range."""


@dataclass(frozen=True)
class Range:
    value: Fraction
    tolerance: Fraction
    written: str
    """The value as its author typed it."""

    @property
    def ends(self) -> tuple[float, float]:
        margin = self.tolerance + (0 if self.is_whole else abs(self.value) * ROUNDING)
        return float(self.value - margin), float(self.value + margin)

    @property
    def is_whole(self) -> bool:
        return self.value.denominator == 1 and not self.tolerance

    def __contains__(self, number: float) -> bool:
        low, high = self.ends
        return low <= number <= high


def range_in(text: str, place: Place, tolerance: Fraction | None = None) -> Range:
    """Read "0.25 ± 0.01", "1/4", "25% ± 1%" or "1175 ± 2%". *tolerance* is the default."""
    found = _RANGE.fullmatch(text.strip().replace("−", "-"))
    if not found:
        remedy = "Write it as 0.25, 1/4 or 25%, with any tolerance after it: 0.25 ± 0.01."
        raise place.fault(f"{text.strip()!r} is not a number.", remedy)
    unit = Fraction(1, 100) if found["percent"] else 1
    value = Fraction(found["value"]) * unit
    if found["margin"]:
        is_relative = found["share"] and not found["percent"]
        tolerance = Fraction(found["margin"]) * (abs(value) / 100 if is_relative else unit)
    elif tolerance is None:
        tolerance = _precision(found["value"], is_percent=bool(found["percent"])) * unit
    return Range(value, tolerance, found["value"] + found["percent"])


def _precision(number: str, *, is_percent: bool) -> Fraction:
    """Return half a unit of the third significant digit, or of a later one that is written."""
    value = Fraction(number)
    if not value or (number.lstrip("+-").isdecimal() and not is_percent):
        return Fraction(0)
    digit = (Decimal(value.numerator) / value.denominator).adjusted() - 2
    if "/" not in number:
        digit = min(digit, int(Decimal(number).as_tuple().exponent))
    return Fraction(10) ** digit / 2
