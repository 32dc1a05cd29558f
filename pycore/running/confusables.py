"""Characters that look like Python's own, and that keyboards and word processors put in code."""

import re

FULL_WIDTH = {chr(ord(plain) + 0xFEE0): plain for plain in "!#%()*+,-./:;<=>[]{}"}
"""Punctuation as a Chinese or Japanese input method types it."""

CONFUSABLES = {
    **FULL_WIDTH,
    "\N{IDEOGRAPHIC SPACE}": " ",
    "“": '"',
    "”": '"',
    "„": '"',
    "‘": "'",
    "’": "'",
    "−": "-",
    "–": "-",
    "—": "-",
    "×": "*",
    "÷": "/",
    "\N{NO-BREAK SPACE}": " ",
    "²": "**2",
    "≤": "<=",
    "≥": ">=",
}

# A whole string or a comment, which is left as it is, or else one character that is not ASCII.
PIECE = r"""(?s:"{3}.*?"{3}|'{3}.*?'{3})|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|#.*|[^ -~]"""


def with_plain_characters(code: str) -> str:
    """Return *code* with the characters that Python expects."""
    return re.sub(PIECE, lambda piece: CONFUSABLES.get(piece[0], piece[0]), code)
