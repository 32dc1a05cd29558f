"""Rewrite TeX as people write it, for LaTeX or MathJax, into what KaTeX reads."""

import re
from collections.abc import Callable, Iterator
from html.entities import html5

from likelab.course.settings import table, words

MACROS = {
    r"\mbox": r"\text{#1}",
    r"\textsc": r"\text{#1}",
    r"\textsl": r"\textit{#1}",
    r"\ensuremath": "{#1}",
    r"\intertext": r"\text{#1}\\",
    r"\mathbbm": r"\mathbb{#1}",
    r"\mathds": r"\mathbb{#1}",
    r"\symbf": r"\boldsymbol{#1}",
    r"\nicefrac": "{}^{#1}/_{#2}",
    r"\eqalign": r"\begin{aligned}#1\end{aligned}",
    r"\displaylines": r"\begin{gathered}#1\end{gathered}",
    r"\cases": r"\begin{cases}#1\end{cases}",
    r"\matrix": r"\begin{matrix}#1\end{matrix}",
    r"\pmatrix": r"\begin{pmatrix}#1\end{pmatrix}",
    r"\hfill": r"\quad",
    r"\hfil": r"\quad",
    r"\Tiny": r"\tiny",
    r"\DeclareMathOperator": r"\@ifstar\@operatorWithLimits\@operator",
    r"\@operator": r"\gdef#1{\operatorname{#2}}",
    r"\@operatorWithLimits": r"\gdef#1{\operatorname*{#2}}",
}
"""What KaTeX lacks. A book's own macros override these."""

LABEL = re.compile(r"\\label\s*\{([^{}]*)\}")
REFERENCE = re.compile(r"\\(eq)?ref\{([^{}]+)\}")
_TAG = re.compile(r"\\tag\*?\s*\{((?:[^{}]|\{[^{}]*\})*)\}")
_NUMBERED = re.compile(
    r"(?s)(.*?)\\begin\{(equation|align|alignat|gather)(\*?)\}(.*)\\end\{\2\*?\}(.*)"
)
_PIECE = re.compile(r"(?s)\\(?:begin|end)\b|\\\\(?:\[[^\]]*\])?|\\.|%[^\n]*|[{}&]")
_DEFINITION = re.compile(r"\\(?:(?:re)?newcommand|providecommand|DeclareMathOperator|g?def)\b\*?")
_ENTITIES = {"infty": "infin", "to": "rarr", "neq": "ne", "ldots": "hellip", "cdot": "middot"}
"""The commands that HTML has under another name."""
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_REWRITES = [
    (r"\\(begin|end)\{multline", r"\\\1{gather"),
    (r"\\(begin|end)\{flalign", r"\\\1{align"),
    (r"\\(begin|end)\{(displaymath|subequations)\}", ""),
    (r"\\(begin|end)\{tabular\}", r"\\\1{array}"),
    (r"\\(require|usepackage|vspace|cline)\{[^{}]*\}|@\{[^{}]*\}(?=[lcr|}])", ""),
    (r"\\(class|style|cssId)\{[^{}]*\}|\\bbox\[[^\]]*\]", ""),
    (r"(?<!\\)\\\\#(?!\d)", r"\\#"),  # Escaped twice, for Markdown.
    (r"\\unicode\{x([0-9A-Fa-f]+)\}", r'\\char"\1 '),
    (
        r"([_^])(\\(?:(?:wide)?(?:hat|tilde)|vec|bar|dot|overline|sqrt|boldsymbol|operatorname)"
        r"(?:\s*\{(?:[^{}]|\{[^{}]*\})*\}|\s*\\[A-Za-z]+| \w)|\\(?:max|min|log|sup|inf)\b)",
        r"\1{\2}",
    ),
    # MathJax defines a macro whether or not it exists. KaTeX would refuse either way.
    (
        r"\\(?:re)?newcommand\*?\s*(?:\{\s*(\\[A-Za-z]+|\\.)\s*\}|(\\[A-Za-z]+))",
        r"\\providecommand{\1\2}{}\\renewcommand{\1\2}",
    ),
]


def macros_in(settings: object) -> dict[str, str]:
    """Return the macros in MyST's settings for a project or a page."""
    return {str(k): words(v, "macro") or str(v) for k, v in table(settings, "math").items()}


def for_katex(tex: str, *, is_display: bool) -> str:
    for pattern, replacement in _REWRITES:
        tex = re.sub(pattern, replacement, tex)
    tex = re.sub(r"(?s)\\begin\{eqnarray(\*?)\}(.*?)\\end\{eqnarray\*?\}", _aligned, tex)
    tex = re.sub(r"(\\(?:text\w*|mbox)\s*\{)([^{}$]*)(?=\})", _as_text, tex)
    if is_display and next(_split(tex, "&"))[1]:  # Sphinx aligns a formula that has an & in it.
        tex = f"\\begin{{aligned}}{tex}\n\\end{{aligned}}"
    if not is_display:  # KaTeX has these only for display.
        tex = LABEL.sub("", tex)
        tex = re.sub(r"\\(begin|end)\{(?:align\*?|split)\}", r"\\\1{aligned}", tex)
        tex = re.sub(r"\\(begin|end)\{gather\*?\}", r"\\\1{gathered}", tex)
        tex = _TAG.sub(r"\\quad(\\text{\1})", re.sub(r"\\(begin|end)\{equation\*?\}", "", tex))
    return tex


def _as_text(found: re.Match[str]) -> str:
    """MathJax takes _, # and their kind in \\text as they stand."""
    if r"\(" in found[2]:
        return found[0]
    typed = re.sub(r"(?<!\\)([_&%]|#(?!\d))", r"\\\1", found[2])
    return found[1] + re.sub(r"(?<!\\)\^", r"\\textasciicircum{}", typed)


def _aligned(eqnarray: re.Match[str]) -> str:
    """Make the three columns of an eqnarray into the two of align."""
    rows = ""
    for row, ending in _split(eqnarray[2], "\\\\"):
        cells = [cell for cell, _ in _split(row, "&")]
        rows += "&".join([*cells[:1], " ".join(cells[1:])] if cells[1:] else cells) + ending
    return rf"\begin{{align{eqnarray[1]}}}{rows}\end{{align{eqnarray[1]}}}"


def _split(tex: str, mark: str) -> Iterator[tuple[str, str]]:
    """Yield each part, and the mark that ends it, leaving groups and inner environments whole."""
    depth = start = 0
    for piece in _PIECE.finditer(tex):
        depth += (piece[0] in ("{", r"\begin")) - (piece[0] in ("}", r"\end"))
        if depth == 0 and piece[0].startswith(mark):
            yield tex[start : piece.start()], piece[0]
            start = piece.end()
    yield tex[start:], ""


def with_numbers(tex: str, label: str | None, count: Callable[[list[str], str | None], str]) -> str:
    """Tag what LaTeX would number in a displayed formula, and anything that has a label.

    *count* is given the labels and any tag of each such line, and returns its number.
    """

    def tagged(row: str, labels: list[str], is_numbered: bool) -> str:
        labels = labels + LABEL.findall(row)
        row, opted_out = re.subn(r"\\(nonumber|notag)\b", "", LABEL.sub("", row))
        if tag := _TAG.search(row):
            count(labels, tag[1])
        elif labels or (is_numbered and row.strip() and not opted_out):
            return f"{row}\n\\tag{{{count(labels, None)}}}"
        return row

    found = _NUMBERED.fullmatch(tex)
    if not found:
        return tagged(tex, [label] if label else [], False)
    before, name, star, body, after = found.groups()
    begin, end = rf"{before}\begin{{{name}*}}", rf"\end{{{name}*}}{after}"
    if name == "equation" or (label and not _TAG.search(body)):
        return tagged(begin + body + end, [label] if label else [], not star)
    rows = [tagged(row, [], not star) + ending for row, ending in _split(body, "\\\\")]
    if label and (tag := _TAG.search(body)):
        count([label], tag[1])
    return begin + "".join(rows) + LABEL.sub("", end)


def as_words(tex: str) -> str:
    r"""Return a short formula as plain text, for a title: \sigma^2 becomes σ²."""

    def symbol(command: re.Match[str]) -> str:
        name = _ENTITIES.get(command[1], command[1])
        return html5.get(f"{name};", name) if name not in ("log", "max", "min") else f"{name} "

    tex = re.sub(
        r"\\(math|text|bold|operator)[a-z]*|\\(left|right|hat|bar|vec)\b|\\[,;! ]", "", tex
    )
    tex = re.sub(r"\\frac\{([^{}]*)\}\{([^{}]*)\}", r"\1/\2", tex)
    tex = re.sub(r"\^(\{[-\d]+\}|\d)", lambda power: power[1].translate(_RAISED), tex)
    return " ".join(re.sub(r"[{}\\]", "", re.sub(r"\\([A-Za-z]+)", symbol, tex)).split())


def definitions_in(tex: str) -> str:
    """Return the macros that a formula defines, without the rest of it."""
    found = []
    for definition in _DEFINITION.finditer(tex):
        name = re.compile(r"\s*(\{[^{}]*\}|\\[A-Za-z]+)[^{]*").match(tex, definition.end())
        if name and (body := next(_split(tex[name.end() :], "}"), None)) and body[1]:
            found.append(tex[definition.start() : name.end()] + "".join(body))
    return "\n".join(found)
