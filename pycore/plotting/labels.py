"""Find the formulas in a label, and mark them for the page to typeset."""

from __future__ import annotations

import re

from pycore.language import gettext

MAX_LENGTH = 1_000

# What stands around a formula's TeX in a spec. No label can hold these characters itself.
START, END = "\x02", "\x03"

_DOLLAR = r"(?<!\\)\$"
_NOT_XML = "[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]"


def to_label(label: object) -> str:
    r"""The text of a label, with START and END in place of the dollars around each formula.

    >>> to_label(r"$\sigma^2$ in \$")
    '\x02\\sigma^2\x03 in $'
    """
    text = "" if label is None else str(label)
    if len(text) > MAX_LENGTH:
        raise ValueError(
            gettext(
                "a label may have {limit:,} characters, not {count:,}",
                limit=MAX_LENGTH,
                count=len(text),
            )
        )
    return "\n".join(map(_line, text.split("\n"))) if "$" in text else _printable(text)


def to_mathtext(label: str) -> str:
    """A marked label in matplotlib's spelling."""
    parts = re.split(f"[{START}{END}]", label)
    parts[::2] = [words.replace("$", r"\$") for words in parts[::2]]
    return "$".join(parts)


def _line(line: str) -> str:
    """As in matplotlib, a line with an odd number of dollars has no formulas."""
    parts = re.split(_DOLLAR, line)
    if len(parts) % 2 == 0 or _is_money(parts):
        parts = [line]
    for formula in parts[1::2]:
        if re.search("[\x00-\x1f]", formula):
            raise ValueError(
                gettext(
                    "Python has read a backslash in the label {line!r} as an escape: "
                    'put r before the quotes, as in r"$\\theta$"',
                    line=line,
                )
            )
    parts = list(map(_printable, parts))
    parts[::2] = [words.replace(r"\$", "$") for words in parts[::2]]
    parts[1::2] = [START + formula + END for formula in parts[1::2]]
    return "".join(parts)


def _is_money(parts: list[str]) -> bool:
    """Whether the dollars are those of "from $5 to $6" or of "cost ($) and price ($)"."""
    after_dollars = parts[1:]
    has_tex = any(re.search(r"[\\^_=]", part) for part in parts[1::2])
    return not has_tex and all(re.match(r"[\d)]", part) for part in after_dollars)


def _printable(text: str) -> str:
    return text if text.isprintable() else re.sub(_NOT_XML, "\ufffd", text)
