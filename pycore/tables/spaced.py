"""Split lines whose cells have only spaces between them, as R, NumPy and people write them.

A space may also be inside a cell. Quotes show that, or else the way that the columns line up,
or else the fact that only one column has words in it.
"""

import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice, pairwise

from pycore.language import gettext
from pycore.tables import aligned
from pycore.tables.numerals import is_number, is_value, strip
from pycore.tables.rows import DATE, RULE, SAMPLE, UNIT, Extent, Row

Line = tuple[int, str]

# Only ASCII spaces separate: spreadsheets group thousands with no-break ones.
FIELD = re.compile(r'"((?:[^"\\]|\\.|"")*)"(?![^ \t])|([^ \t]+)')
GAP = re.compile(r"  |\t|^ ")  # More space than separates words.
LABEL = re.compile(r"^(?:Data:|#)(?=\s)")  # NIST and NumPy put these before the names.


def lines_of(content: str, extent: Extent) -> Iterator[Line]:
    """Yield the lines that have something in them."""
    lines = islice(io.StringIO(content), extent.start - 1, extent.last_line)
    for number, line in enumerate(lines, extent.start):
        if line := line.rstrip():
            yield number, line


def is_spaced(sample: list[Line], extent: Extent, delimiter: str, is_named_delimited: bool) -> bool:
    """Tell whether spaces separate the cells, rather than the likeliest other *delimiter*."""
    sample = _without_rules(sample)
    if len(sample) < (1 if extent.header == 0 else 2):
        return False
    if _labelled_data(sample):
        return True
    texts = [text.strip() for _, text in sample]
    body = texts[len(texts) // 2 :]
    rows = list(map(_fields, body))
    values = [is_value(cell) for row in rows for cell in row]
    if 2 * sum(len(row) > 1 for row in rows) <= len(rows) and not all(values):
        return False
    has_gaps = 2 * sum(bool(GAP.search(text)) for _, text in sample) > len(sample)
    if 2 * sum(_has_delimiter(text, delimiter) for text in texts) >= len(texts):
        # Aligned columns may have commas in their words, as in "Lee, Ann".
        return has_gaps and delimiter not in texts[0] and len(_fields(texts[0])) > 1
    if all(values):
        is_one_name = len(_fields(texts[0])) == 1 and extent.header != 0
        if is_one_name and all(map(is_value, texts[1:])):  # As above "31 702".
            return _header(sample, extent) == 0
        return any(len(row) > 1 for row in rows)
    if all(strip(text) or DATE.fullmatch(text) for text in body):
        return False  # As in "5,00 €" and "1 May 2020".
    is_quoted = all(len(row) > 1 and '"' in text for row, text in zip(rows, body, strict=True))
    if (at := _header(sample, extent)) is None:
        seems_spaced = has_gaps or is_quoted or (any(values) and not is_named_delimited)
        return 2 * sum(values) > len(values) or (seems_spaced and len(_fields(texts[0])) > 1)
    if has_gaps or is_quoted or (at and _is_apart(sample, at)):
        return True
    return not (at or is_named_delimited) or _are_columns(sample, at, extent)


def _is_apart(sample: list[Line], at: int) -> bool:
    """Tell whether a line follows a blank line or a comment."""
    number, above = sample[at - 1]
    return number + 1 < sample[at][0] or above.startswith("#")


def _are_columns(sample: list[Line], at: int, extent: Extent) -> bool:
    """Tell columns from one column of phrases, such as "Ann Lee", "Room 4" or "350 ms"."""
    try:
        _, *rows = (cells for _, cells in _split(sample[at:], extent))
    except ValueError:
        return True  # Treat them as columns, so that reading them reports the bad row.
    columns = list(zip(*rows, strict=True))
    text_columns = [set(column) for column in columns if not all(map(is_value, column))]
    is_varied = len(rows) == 1 or all(len(words) > 1 for words in text_columns)
    return len(columns) - len(text_columns) > bool(at) and is_varied


def read(content: str, extent: Extent) -> Iterator[Row]:
    """Return the rows, from the header on."""
    lines = _without_rules(list(lines_of(content, extent)))
    if not lines:
        return iter([])
    at = _header(lines[:SAMPLE], extent) or 0
    body = [line for line in lines[at + 1 :] if line[0] >= (extent.first_line or 0)]
    return _split([lines[at], *body], extent)


def _without_rules(lines: list[Line]) -> list[Line]:
    return [line for line in lines if line[1][-1] not in "-=_" or not RULE.fullmatch(line[1])]


def _fields(text: str) -> list[str]:
    if '"' not in text and text.isascii():
        return text.split()
    return [
        bare or re.sub(r'\\(["\\])|"(")', r"\1\2", quoted) for quoted, bare in FIELD.findall(text)
    ]


def _has_delimiter(text: str, delimiter: str) -> bool:
    """Tell whether *delimiter* is in a line, outside quotes and numbers."""
    fields = [bare for _, bare in FIELD.findall(text) if not is_number(bare) or bare[-1] == ","]
    return delimiter in (text if delimiter == "\t" else "".join(fields))


def _labelled_data(sample: list[Line]) -> int | None:
    """Return the place of a line that starts with "Data:" and has only numbers below it."""
    for at in range(len(sample) - 2, 0, -1):
        if not all(map(is_number, _fields(sample[at + 1][1]))):
            break
        if sample[at][1].startswith("Data:"):
            return at
    return None


def _header(sample: list[Line], extent: Extent) -> int | None:
    """Return the place of the first line that can head the columns below it."""
    if extent.header is None and (labelled := _labelled_data(sample)):
        return labelled
    first = next((at for at, (_, text) in enumerate(sample) if not text.startswith("#")), 0)
    if extent.header is None:
        places = _likely_headers(sample, first)
    else:
        places = [0 if extent.header else first]
    for at in places:
        with suppress(ValueError):  # A title does not fit the rows.
            if len(next(_split(sample[at:], extent))[1]) > 1:
                return at
        # The table may have a bad row, which is reported once its header has been found.
        names, *rows = (_fields(text) for _, text in sample[at:])
        values = [is_value(cell) for cells in rows for cell in cells]
        if rows and len(names) == len(rows[0]) > 1 and 3 * sum(values) >= len(values):
            return at
    return None


def _likely_headers(sample: list[Line], first: int) -> list[int]:
    """Return the places of lines of words above numbers, and *first*, with the likeliest ahead."""
    rows = [(at, _fields(text)) for at, (_, text) in enumerate(sample)]
    are_numeric = [
        (at, any(map(is_value, cells))) for at, cells in rows if not all(map(UNIT.fullmatch, cells))
    ]
    places = [at for (at, here), (_, below) in pairwise(are_numeric) if below and not here]
    # A line in the midst of the file is more likely a row that happens to have no number.
    apart = [at for at in places if at <= first or _is_apart(sample, at)]
    return [*apart, first, *(at for at in places if at <= first + 2)]


def _split(lines: list[Line], extent: Extent) -> Iterator[Row]:
    """Split a table's lines, of which the first has the names unless there are none."""
    (number, top), *body = lines
    if is_named := extent.header != 0:
        top = LABEL.sub(lambda label: " " * len(label[0]), top)
    names = _fields(top)
    widths = {len(_fields(text)) for _, text in body}
    sample = [text for _, text in body[:SAMPLE]]
    if is_named and widths == {len(names) + 1} and _have_row_names(top, sample):
        names.insert(0, "")
    is_even = widths <= {len(names)}

    if any(map(GAP.search, [top, *sample])):
        texts = [text.expandtabs() for text in (top, *(text for _, text in body))]
        may_have_phrases = not is_even or _has_phrases(texts[:SAMPLE], is_named)
        if may_have_phrases and (spans := aligned.columns(texts, is_named)):
            numbers = chain([number], (number for number, _ in body))
            cells = ([_unquoted(text[span]) for span in spans] for text in texts)
            return zip(numbers, cells, strict=True)
    rows = ((number, _fields(text)) for number, text in body)
    if is_even:
        return chain([(number, names)], rows)
    return iter(_joined([(number, names), *rows], is_named))


def _unquoted(cell: str) -> str:
    fields = _fields(cell)
    return fields[0] if len(fields) == 1 else cell.strip()


def _have_row_names(top: str, texts: list[str]) -> bool:
    """Tell whether each line starts with a name for its row, as R and pandas write them."""
    rows = list(map(_fields, texts))
    first = [cells[0] for cells in rows]
    if len(set(first)) < len(first):
        return False
    if all(text.startswith('"') for text in texts):
        return True
    if any(first == [str(start + i) for i in range(len(first))] for start in (0, 1)):
        _, *columns = zip(*rows, strict=True)
        return top.startswith('"') or any(all(map(is_value, column)) for column in columns)
    are_values = all(is_value(cell) for cells in rows for cell in cells[1:])
    return are_values and len(rows[0]) > 2 and not any(map(is_number, first))


def _has_phrases(texts: list[str], is_named: bool) -> bool:
    """Tell whether some aligned cells have several words, and none of those has a number."""
    spans = aligned.columns(texts, is_named) or []
    phrases = [cell for text in texts for span in spans if len(cell := _fields(text[span])) > 1]
    return bool(phrases) and not any(is_number(word) for phrase in phrases for word in phrase)


def _joined(rows: list[Row], is_named: bool) -> list[Row]:
    """Make each row as wide as the first, by joining words in the only column that has any."""
    width = len(rows[0][1]) if is_named else min(len(cells) for _, cells in rows)
    body = rows[is_named:]
    full = [cells for _, cells in body[:SAMPLE] if len(cells) == width]
    text_columns = [at for at in range(width) if not all(is_value(cells[at]) for cells in full)]
    for number, cells in body:
        if len(cells) > width > 1 and len(text_columns) == 1:
            phrase = slice(text_columns[0], text_columns[0] + len(cells) - width + 1)
            others = cells[: phrase.start] + cells[phrase.stop :]
            if all(map(is_value, others)) and not any(map(is_number, cells[phrase])):
                cells[phrase] = [" ".join(cells[phrase])]
        if len(cells) != width:
            raise ValueError(
                gettext(
                    "spaces split line {number} into {length}, and line {header} into {width}. "
                    "Put quotes round a cell that has a space in it, and write NA for a missing "
                    "one; or give header= or last_line= if either line is not part of the table, "
                    'or delimiter="," if the file has one column.',
                    number=number,
                    length=len(cells),
                    header=rows[0][0],
                    width=len(rows[0][1]),
                )
            )
    return rows
