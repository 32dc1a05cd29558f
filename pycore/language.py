"""Messages in the reader's language.

A message is written in English, as one literal with `{name}` fields, so that Babel can extract it.

>>> ngettext("{n} row of {name} is empty.", "{n} rows of {name} are empty.", 2, name="cars")
'2 rows of cars are empty.'
"""


def gettext(message: str, /, **values: object) -> str:
    """Return *message*, translated, with *values* in its fields."""
    return message.format(**values)


def ngettext(singular: str, plural: str, n: int, /, **values: object) -> str:
    """Return the form of a message that suits the count *n*, which is also its field `{n}`."""
    return (singular if n == 1 else plural).format(n=n, **values)


def pgettext(context: str, message: str, /, **values: object) -> str:
    """Like `gettext`, for a word whose translation depends on its *context*."""
    return message.format(**values)


def N_(message: str, /) -> str:
    """Mark *message* for extraction. It is translated later, when it is passed to `gettext`."""
    return message
