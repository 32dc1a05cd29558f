"""Messages in the reader's language.

A message is written in English, as one literal with `{name}` fields, so that Babel can extract it.

>>> ngettext("{n} row of {name} is empty.", "{n} rows of {name} are empty.", 2, name="cars")
'2 rows of cars are empty.'
"""

import io
from collections.abc import Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gettext import GNUTranslations

_catalogue: "GNUTranslations | None" = None


def gettext(message: str, /, **values: object) -> str:
    """Return *message*, translated, with *values* in its fields."""
    return _filled(translate(message), values)


def ngettext(singular: str, plural: str, n: int, /, **values: object) -> str:
    """Return the form of a message that suits the count *n*, which is also its field `{n}`."""
    return _filled(translate_plural(singular, plural, n), {"n": n} | values)


def pgettext(context: str, message: str, /, **values: object) -> str:
    """Like `gettext`, for a word whose translation depends on its *context*."""
    return _filled(translate(message, context), values)


def _filled(message: str, values: dict[str, object]) -> str:
    for name, value in values.items():
        if (field := "{" + name + ":,}") in message:
            message = message.replace(field, grouped(value))
    return message.format(**values)


def grouped(number: object) -> str:
    """Return *number* with its digits in threes. In many languages, 1,000 would be read as one.

    >>> grouped(1234567)
    '1,234,567'
    """
    # Translators: where the comma is a decimal mark, use a narrow no-break space.
    return f"{number:,}".replace(",", pgettext("between groups of digits", ","))


def N_(message: str, /) -> str:
    """Mark *message* for extraction. It is translated later, when it is passed to `gettext`."""
    return message


def join_and(items: Iterable[str]) -> str:
    """Return *items* as a list in a sentence.

    >>> join_and("xyz")
    'x, y and z'
    """
    *rest, last = [*items] or [""]
    return gettext("{others} and {last}", others=_commas(rest), last=last) if rest else last


def join_or(items: Iterable[str]) -> str:
    """Like `join_and`, for alternatives."""
    *rest, last = [*items] or [""]
    return gettext("{others} or {last}", others=_commas(rest), last=last) if rest else last


def _commas(items: list[str]) -> str:
    return pgettext("between the items of a list", ", ").join(items)


def display_width(text: str) -> int:
    """Return the columns that *text* takes in a fixed-width font.

    >>> display_width("mean"), display_width("均值")
    (4, 4)
    """
    if max(text, default="") < "\u0300":  # Latin letters, which need no table.
        return len(text)
    from unicodedata import category, east_asian_width

    spacing = [c for c in text if category(c) not in ("Mn", "Me", "Cf")]
    return sum(2 if east_asian_width(c) in ("W", "F") else 1 for c in spacing)


def pad_column(cells: Iterable[str], *, right: bool) -> list[str]:
    """Return the cells of a printed column, padded to one width."""
    widths = [(cell, display_width(cell)) for cell in cells]
    widest = max(width for _, width in widths)
    padded = [(cell, " " * (widest - width)) for cell, width in widths]
    return [padding + cell if right else cell + padding for cell, padding in padded]


def message_language() -> str:
    """Return the tag of the language that messages are in, for a `lang` attribute."""
    return _catalogue.info()["language"] if _catalogue else "en"


def translate(message: str, context: str = "") -> str:
    """Return the translation of *message*, with its fields still to fill."""
    if not _catalogue or not message:
        return message
    return _catalogue.pgettext(context, message) if context else _catalogue.gettext(message)


def translate_plural(singular: str, plural: str, n: int) -> str:
    """Like `translate`, for a message with a count."""
    if not _catalogue:
        return singular if n == 1 else plural
    return _catalogue.ngettext(singular, plural, int(n))


def use(catalogue: bytes | None) -> None:
    """Translate with the contents of a .mo file from now on or, given None, not at all."""
    global _catalogue
    _catalogue = None
    if catalogue:
        from gettext import GNUTranslations  # English does without it, and starts sooner.

        _catalogue = GNUTranslations(io.BytesIO(catalogue))
