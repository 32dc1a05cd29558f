"""Find maths in Markdown wherever Jupyter would, and leave prices alone."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

_PRICE = re.compile(r"\$\d[^$\\^_=]*(\s\$|\$\d)|(?<=\d)\$(?![\w\\])")
_ENVIRONMENT = re.compile(r"\\begin\{([a-zA-Z]+\*?)\}.*?\\end\{\1\}", re.DOTALL)
_MARK = re.compile(r"\\.|[{}$]")


def maths_plugin(parser: MarkdownIt) -> None:
    parser.use(dollarmath_plugin, allow_labels=False, allow_digits=False, double_inline=True)
    parser.use(amsmath_plugin)
    parser.block.ruler.before("paragraph", "display", _display, {"alt": ["paragraph"]})
    parser.inline.ruler.before("math_inline", "price", _price)
    parser.inline.ruler.before("math_inline", "formula", _formula)
    parser.inline.ruler.before("escape", "environment", _environment)
    parser.core.ruler.after("block", "math_fences", _fences)


def _display(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """End a paragraph at a line that opens $$, or a later "- x" would begin a list."""
    if not silent or state.getLines(line, line + 1, 0, False).strip() != "$$":
        return False
    return state.getLines(state.line, line, 0, False).count("$$") % 2 == 0


def _price(state: StateInline, silent: bool) -> bool:
    """Leave the first dollar sign of "$5 or $6" as text."""
    if not _PRICE.match(state.src, state.pos):
        return False
    state.pending += "" if silent else "$"
    state.pos += 1
    return True


def _formula(state: StateInline, silent: bool) -> bool:
    r"""Read what dollarmath cannot: 3$\times$3, and the inner dollars of $\text{if $x$}$."""
    source, start, depth = state.src, state.pos + 1, 0
    if source[state.pos] != "$" or source.startswith("$", start):
        return False
    for mark in _MARK.finditer(source, start, state.posMax):
        depth += {"{": 1, "}": -1}.get(mark[0], 0)
        if mark[0] == "$" and depth <= 0:
            if re.fullmatch(r"\s\$\d", source[mark.start() - 1 : mark.end() + 1]):
                return False
            if not silent:
                state.push("math_inline", "math", 0).content = source[start : mark.start()]
            state.pos = mark.end()
            return True
    return False


def _environment(state: StateInline, silent: bool) -> bool:
    r"""Read a \begin{align} that starts in mid-paragraph, as notebooks allow."""
    found = _ENVIRONMENT.match(state.src, state.pos)
    if not found:
        return False
    if not silent:
        state.push("math_inline_double", "math", 0).content = found[0]
    state.pos = found.end()
    return True


def _fences(state: StateCore) -> None:
    """Read a math fence as GitHub does."""
    for token in state.tokens:
        if token.type == "fence" and token.info.strip() == "math":
            token.type = "math_block"
