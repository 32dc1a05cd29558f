"""Undo what phones and word processors do to code."""

import re

CONFUSABLES = {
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

# A sound string or a comment, which is left as it is, or else one character that is not ASCII.
PIECE = r"""(?s:"{3}.*?"{3}|'{3}.*?'{3})|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|#.*|[^ -~]"""


def with_plain_characters(code: str) -> str:
    """Return *code* with the characters that Python expects."""
    return re.sub(PIECE, lambda piece: CONFUSABLES.get(piece[0], piece[0]), code)
