"""The ways in which a spreadsheet writes a number."""

import re

ERRORS = {"#N/A", "#DIV/0!", "#VALUE!", "#NUM!", "#REF!", "#NAME?", "#NULL!"}
"""What a spreadsheet shows for a formula that has no value."""

MISSING = {"", "NA", "N/A", "<NA>", *ERRORS}
MISSING_NUMBERS = {*MISSING, "n/a", "na", "NaN", "nan", "NULL", "null", "None", ".", "-", "–", "—"}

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

_SIGN = r"((?:US|CA|AU|NZ|HK|MX|[ACRS])?\$|[£€¥₹₩₽₺₪₫₱₦฿%])"
# A currency or per cent. It comes first, or after a minus or a bracket; or else last, or
# before a bracket.
SYMBOL = re.compile(rf"(?:^|(?<=^[-+−–(])){_SIGN}\s*|\s{{0,9}}{_SIGN}(?=\)?$)")


def is_number(cell: str) -> bool:
    """Tell whether *cell* is a number, a percentage or a sum of money, with either decimal mark."""
    return _is_bare(SYMBOL.sub("", cell, count=1))


def is_value(cell: str) -> bool:
    """Tell whether *cell* can stand in a column of numbers."""
    return cell in MISSING_NUMBERS or is_number(cell)


def _is_bare(cell: str) -> bool:
    return bool(NUMBERS["."].fullmatch(cell) or NUMBERS[","].fullmatch(cell))


def strip(cell: str) -> tuple[str, str] | None:
    """Return the bare number in a cell and its symbol, if any, or None if it has no number.

    Accounts write -3.25 as (3.25), and zero as a dash beside the currency.

    >>> strip("($3.25)"), strip("$ -"), strip("12 %"), strip("7")
    (('-3.25', '$'), ('0', '$'), ('12', '%'), ('7', ''))
    """
    symbol = ""
    if found := SYMBOL.search(cell):
        symbol = found[1] or found[2]
        cell = cell[: found.start()] + cell[found.end() :]
        cell = "0" if cell in ("-", "–") and symbol != "%" else cell
    if cell.startswith("(") and cell.endswith(")"):
        cell = "-" + cell[1:-1]
    return (cell, symbol) if _is_bare(cell) else None


def bare(cells: list[str]) -> tuple[list[str], str] | None:
    """Return a column's bare numbers and their one symbol, or None if it is not numbers."""
    numbers, symbols, bracketed = [], set(), 0
    for cell in cells:
        if not (found := strip(cell)):
            return None
        numbers.append(found[0])
        if found != ("0", ""):
            symbols.add(found[1])
        bracketed += "(" in cell
    if "%" not in symbols:  # Beside 12%, a plain 15 may be 15% or 1500%.
        symbols.discard("")
    # Brackets mean something else, such as a label, if all have them or some have a minus instead.
    negative = sum(number[0] in "-−–" for number in numbers)
    are_labels = bracketed == len(cells) and not symbols
    if len(symbols) > 1 or (bracketed and (are_labels or negative > bracketed)):
        return None
    return numbers, "".join(symbols)


def parse(numbers: list[str], mark: str, symbol: str) -> list[int] | list[float]:
    """Convert bare numbers: to ints if all are written as whole numbers, or else to floats."""
    joined = "\n".join(numbers)
    for spacer in SPACERS + ("," if mark == "." else "."):
        joined = joined.replace(spacer, "")
    joined = joined.replace(",", ".").replace("−", "-").replace("–", "-")
    if symbol == "%":
        return list(map(_hundredth, joined.split()))
    if any(sign in joined for sign in ".eEf"):
        return list(map(float, joined.split()))
    return list(map(int, joined.split()))


def _hundredth(number: str) -> float:
    """Move the exponent, as dividing by 100 would turn 1.1% into 0.011000000000000001."""
    digits, _, exponent = number.lower().partition("e")
    return float(digits if "inf" in digits else f"{digits}e{int(exponent or 0) - 2}")
