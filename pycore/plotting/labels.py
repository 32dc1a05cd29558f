"""Labels as plain text: the TeX that people put in them becomes Unicode."""

from __future__ import annotations

import re

MAX_LENGTH = 1_000

_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho "
    "varsigma sigma tau upsilon phi chi psi omega"
)
_SYMBOLS = {
    **{name: chr(ord("α") + i) for i, name in enumerate(_GREEK.split())},
    **{name.title(): chr(ord("α") + i).upper() for i, name in enumerate(_GREEK.split())},
    **{name: name for name in ("log", "ln", "exp", "sin", "cos", "tan", "max", "min", "Pr")},
    **dict(varepsilon="ε", varphi="φ", ell="ℓ", infty="∞", partial="∂", nabla="∇", sum="Σ"),  # noqa: C408
    **dict(times="×", cdot="·", pm="±", mid="|", sim="∼", approx="≈", propto="∝", to="→"),  # noqa: C408
    **dict(le="≤", leq="≤", ge="≥", geq="≥", ne="≠", neq="≠", circ="°", ldots="…", dots="…"),  # noqa: C408
    **dict.fromkeys(("left", "right", "!"), ""),
    **dict.fromkeys((",", ";", " ", "quad"), " "),
    **{mark: mark for mark in "%{}_$&#|"},
}
_ACCENTS = {"hat": "\u0302", "widehat": "\u0302", "bar": "\u0304", "tilde": "\u0303"}
_FONTS = ("mathrm", "mathbf", "mathit", "mathcal", "mathbb", "text", "operatorname")
_SCRIPTS = {
    "^": dict(zip("0123456789+-=()niT°*", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁿⁱᵀ°*", strict=True)),
    "_": dict(zip("0123456789+-=()aeijkmnoptx", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑᵢⱼₖₘₙₒₚₜₓ", strict=True)),
}
# Pandoc's rule, which leaves prices alone: no space inside either dollar, no digit after.
_MATHS = r"(?<!\\)\$(?=\S)([^$]*[^$\s\\])\$(?!\d)"
_NOT_XML = "[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]"


def plain(label: object) -> str:
    r"""The text to show for a label.

    >>> plain(r"$\sigma^2$ for $x_1$")
    'σ² for x₁'
    """
    text = "" if label is None else str(label)
    if len(text) > MAX_LENGTH:
        raise ValueError(f"a label may have {MAX_LENGTH:,} characters, not {len(text):,}")
    if "$" in text:
        text = re.sub(_MATHS, lambda match: _maths(match[1]), text).replace("\\$", "$")
    return text if text.isprintable() else re.sub(_NOT_XML, "\ufffd", text)


def _maths(tex: str) -> str:
    tokens = re.findall(r"\\[A-Za-z]+|\\.|.", tex)[::-1]
    return _group(tokens)


def _group(tokens: list[str]) -> str:
    """Read up to a closing brace, from a stack of tokens."""
    text = ""
    while tokens and tokens[-1] != "}":
        text += _atom(tokens)
    del tokens[-1:]
    return text


def _argument(tokens: list[str]) -> str:
    while tokens and tokens[-1] == " ":
        tokens.pop()
    return _atom(tokens) if tokens else ""


def _bracketed(text: str) -> str:
    return text if text.isalnum() else f"({text})"


def _atom(tokens: list[str]) -> str:
    token = tokens.pop()
    if token == "{":
        return _group(tokens)
    if token in _SCRIPTS:
        script, small = _argument(tokens), _SCRIPTS[token]
        if all(letter in small for letter in script):
            return "".join(small[letter] for letter in script)
        return token + _bracketed(script)
    name = token[1:]
    if not name:
        return token
    if name in _SYMBOLS:
        return _SYMBOLS[name]
    if name in _ACCENTS:
        return _argument(tokens) + _ACCENTS[name]
    if name in _FONTS:
        return _argument(tokens)
    if name == "sqrt":
        return "√" + _bracketed(_argument(tokens))
    if name == "frac":
        return _bracketed(_argument(tokens)) + "/" + _bracketed(_argument(tokens))
    raise ValueError(f"{token} is not understood in a label: type the symbol itself, such as θ")
