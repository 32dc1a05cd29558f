"""The ways in which a spreadsheet writes a number."""

import re

SPACERS = " \u00a0\u2009\u202f'’"


def _pattern(point: str, thousands: str) -> re.Pattern[str]:
    """Match a number. A leading zero, as in 007, marks an identifier instead."""
    grouped = rf"[1-9]\d{{0,2}}(?:[{thousands}]\d{{2,3}})*[{thousands}]\d{{3}}"
    if thousands == ".":  # Groups of two are Indian, and so never have points.
        grouped = r"[1-9]\d{0,2}(?:\.\d{3})+"
    whole = rf"(?:0|[1-9]\d{{0,300}}|{grouped}|[1-9]\d{{0,2}}(?:[{SPACERS}]\d{{3}})+)"
    digits = rf"(?:{whole}(?:[{point}]\d*)?|[{point}]\d+)(?:[eE][-+−]?\d+)?"
    return re.compile(rf"[-+−–]?(?:{digits}|[Ii]nf)", re.ASCII)


NUMBERS = {".": _pattern(".", ","), ",": _pattern(",", ".")}
"""What a number looks like, for each decimal mark."""

_SYMBOL = r"((?:US|CA|AU|NZ|HK|MX|[ACRS])?\$|[£€¥₹₩₽₺₪₫₱₦฿])"
# It comes first, or after a sign or a bracket; or else last, or before a bracket.
CURRENCY = re.compile(rf"(?:^|(?<=^[-+−–(])){_SYMBOL}\s*|\s{{0,9}}{_SYMBOL}(?=\)?$)")


def is_number(cell: str) -> bool:
    """Tell whether *cell* is a number or a sum of money, with either decimal mark."""
    return _is_bare(CURRENCY.sub("", cell, count=1))


def _is_bare(cell: str) -> bool:
    return bool(NUMBERS["."].fullmatch(cell) or NUMBERS[","].fullmatch(cell))


def bare(cells: list[str]) -> list[str] | None:
    """Return a column as numbers with nothing round them, or None if it is not numbers.

    Accounts write -3.25 as (3.25), and nothing as a dash beside the currency.

    >>> bare(["$5", "($3.25)", "$ -"])
    ['5', '-3.25', '0']
    """
    numbers, currencies, bracketed = [], set(), 0
    for cell in cells:
        if currency := CURRENCY.search(cell):
            currencies.add(currency[1] or currency[2])
            cell = cell[: currency.start()] + cell[currency.end() :]
            cell = "0" if cell in ("-", "–") else cell
        if cell.startswith("(") and cell.endswith(")"):
            cell, bracketed = "-" + cell[1:-1], bracketed + 1
        if not _is_bare(cell):
            return None
        numbers.append(cell)
    # Brackets mean something else, such as a label, if all have them or some have a minus instead.
    negative = sum(number[0] in "-−–" for number in numbers)
    are_labels = bracketed == len(cells) and not currencies
    if len(currencies) > 1 or (bracketed and (are_labels or negative > bracketed)):
        return None
    return numbers


def parse(numbers: list[str], mark: str) -> list[int] | list[float]:
    """Convert bare numbers: to ints if all are written as whole numbers, or else to floats."""
    joined = "\n".join(numbers)
    for spacer in SPACERS + ("," if mark == "." else "."):
        joined = joined.replace(spacer, "")
    joined = joined.replace(",", ".").replace("−", "-").replace("–", "-")
    if any(sign in joined for sign in ".eEf"):
        return list(map(float, joined.split()))
    return list(map(int, joined.split()))
