"""Find maths in Markdown wherever Jupyter would, and leave prices alone."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, table
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from mdit_py_plugins.amsmath import amsmath_block, amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

MATHS = {"math_inline": False, "math_inline_double": True, "math_block": True, "amsmath": True}
"""The types of token that hold TeX, and whether each is set on a line of its own."""
ENVIRONMENTS = re.compile(
    r"(?:(?:fl|x)?align(?:at|ed|edat)?|alignedat|eqnarray|(?:sub)?equations?|gather(?:ed)?|multline"
    r"|split|[pbBvV]?(?:small)?matrix|[dr]*cases|(?:sub|d)?array|(?:display)?math|CD)\*?"
)
"""The names of LaTeX's environments for mathematics."""

_PRICE = re.compile(r"\$\d[^$\\^_=]*(\s\$|\$\d|\\+\$\d)|(?<=\d)\$(?![\w\\])")
_ESCAPED_TWICE = re.compile(r"\\{2,3}\$(?![A-Za-z\\$])")
_ENVIRONMENT = re.compile(r"\\begin\{([a-zA-Z]+\*?)\}.*?\\end\{\1\}", re.DOTALL)
_REFERENCE = re.compile(r"\\(eq)?ref\{[^{}]+\}")
_UNMARKED = r"(?>\\\$|\\(?:text|mbox)\{[^{}]*\}|[^$`])+?"
_PARENTHESES = re.compile(rf"(\\{{1,2}})\(({_UNMARKED})\1\)")
# A bracket is also escaped to keep it from being a link, as in \[1\] or \[$x$\].
_BRACKETS = re.compile(rf"(\\{{1,2}})\[(?=\s|[^\]]*?(?:[=^]|\\[a-z]))({_UNMARKED})\1\]")
_DISPLAYED = re.compile(
    r"(`+).*?\1|\\[$\\]|\$\$.*?\$\$|\\\[.*?\\\]|\\begin\{([a-zA-Z]+\*?)\}.*?\\end\{\2\}", re.DOTALL
)
_LABEL = re.compile(r"\s*\{#([^\s{}]+)[^{}]*\}| *\(([\w:.-]*[A-Za-z][\w:.-]*)\) *$", re.MULTILINE)
_SPAN = re.compile(r"(`+).+?\1|\$\$.+?\$\$|\\\(.+?\\\)|\\.|\$[^$]+\$(?!\d)")
_CAPTION = re.compile(r"(?:[Tt]able)?: [^|]*$")
_MARK = re.compile(r"\\.|[{}$]")
_BAR = "\ue000"  # Stands for a | that does not divide a table's cells.


def maths_plugin(parser: MarkdownIt, *, norms_in_tables: bool = False) -> None:
    r"""With *norms_in_tables*, the \| of a formula in a table is TeX's, and not an escaped |."""
    parser.options["norms_in_tables"] = norms_in_tables
    parser.use(dollarmath_plugin, allow_labels=False, allow_digits=False, double_inline=True)
    parser.use(amsmath_plugin)
    blocks, inline = parser.block.ruler, parser.inline.ruler
    blocks.at("math_block", _block)
    # In a quotation, a line with no > may go on with a formula that $$ has opened.
    blocks.at("amsmath", amsmath_block, {"alt": ["paragraph", "reference", "list"]})
    blocks.at("table", _table, {"alt": ["paragraph", "reference"]})
    blocks.before("lheading", "paragraph_with_maths", _paragraph)
    blocks.before("paragraph", "display", _display, {"alt": ["paragraph"]})
    inline.before("math_inline", "price", _price)
    inline.before("math_inline", "formula", _formula)
    inline.before("escape", "latex", _latex)
    inline.before("text", "equation_label", _label)
    parser.core.ruler.after("block", "math_fences", _fences)


def line_at(state: StateBlock, line: int) -> str:
    return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]]


def _block(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Read a $$ formula that has its lines to itself, but for a label: (name) or {#name}."""
    if state.is_code_block(start) or not line_at(state, start).startswith("$$"):
        return False
    lines: list[str] = []
    for at in range(start, end):
        tex, closes, rest = line_at(state, at)[0 if lines else 2 :].partition("$$")
        lines.append(tex)
        if tex.startswith(("```", ":::")):
            return False
        if closes:
            label = _LABEL.fullmatch(rest.rstrip())
            if rest.strip() and not label:
                return False
            token = state.push("math_block", "math", 0)
            token.content, token.map, state.line = "\n".join(lines), [start, at + 1], at + 1
            token.meta["label"] = label and (label[1] or label[2])
            return True
    return False


def _paragraph(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Keep a paragraph whole where a line of a formula in it looks like a list or a heading."""
    last = next((at for at in range(start, end) if state.isEmpty(at)), end)
    text = state.getLines(start, last, state.blkIndent, False)
    inside = {
        start + text.count("\n", 0, found.start()) + below + 1
        for found in _DISPLAYED.finditer(text)
        for below in range(0 if found[1] else found[0].count("\n"))
    }
    if not inside:
        return False
    enders = state.md.block.ruler.getRules("paragraph")
    parent, state.parentType = state.parentType, "paragraph"
    lines = (at for at in range(start + 1, last) if at not in inside and state.sCount[at] >= 0)
    stop = next((at for at in lines if any(rule(state, at, end, True) for rule in enders)), last)
    state.parentType, state.line = parent, stop
    state.push("paragraph_open", "p", 1).map = [start, stop]
    token = state.push("inline", "", 0)
    token.content = state.getLines(start, stop, state.blkIndent, False).strip()
    token.map, token.children = [start, stop], []
    state.push("paragraph_close", "p", -1)
    return True


def _table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Read a table, in which the | of $P(A|B)$ divides no cells."""
    if start + 1 >= end or not re.fullmatch(r"[\s:|-]*-[\s:|-]*", line_at(state, start + 1)):
        return False

    if "|" not in line_at(state, start) or state.isEmpty(start + 1):
        return False

    def cells(row: str) -> int:
        return len(re.split(r"(?<!\\)\|", row.strip().removeprefix("|").removesuffix("|")))

    def mask(row: str) -> str:
        def bars(span: re.Match[str]) -> str:
            is_maths = not span[1] and len(span[0]) > 2
            norms = is_maths and state.md.options["norms_in_tables"]
            text = span[0].replace("\\|", f"\\{_BAR}") if norms else span[0]
            return re.sub(r"(?<!\\)\|", _BAR, text) if is_too_long else text

        is_too_long = cells(row) > cells(line_at(state, start + 1))
        return _SPAN.sub(bars, row)

    last = next((at for at in range(start, end) if state.isEmpty(at)), end)
    source, count = state.src, len(state.tokens)
    begin, finish = state.bMarks[start], state.eMarks[last - 1]
    head, rule, *body = map(mask, source[begin:finish].split("\n"))
    # Pandoc and the classic notebook let the rule have an empty column, or more than the header.
    rule = rule.replace("--||", "-|-|")
    for spare in list(re.finditer(r":?-+:?", rule))[cells(head.lstrip("> ")) :][:1]:
        rule = rule[: spare.start()].ljust(len(rule))
    if (rows := "\n".join([head, rule, *body])) != source[begin:finish]:
        state.src = source[:begin] + rows + source[finish:]
    # A caption may follow with no blank line.
    end = next((at for at in range(start + 2, last) if _CAPTION.match(line_at(state, at))), end)
    found = table(state, start, end, silent)
    state.src = source
    for token in state.tokens[count:]:
        token.content = token.content.replace(_BAR, "|")
    return found


def _display(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """End a paragraph at a line that opens $$, or a later "- x" would begin a list."""
    if not silent or state.getLines(line, line + 1, 0, False).strip() != "$$":
        return False
    return state.getLines(state.line, line, 0, False).count("$$") % 2 == 0


def _price(state: StateInline, silent: bool) -> bool:
    r"""Leave as text the first dollar sign of "$5 or $6", and the \\$ that Jupyter asks for."""
    escaped = _ESCAPED_TWICE.match(state.src, state.pos)
    if not (escaped or _PRICE.match(state.src, state.pos)):
        return False
    state.pending += "" if silent else "$"
    state.pos = escaped.end() if escaped else state.pos + 1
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


def _latex(state: StateInline, silent: bool) -> bool:
    r"""Read what needs no dollars: \(x\), \[x\], \eqref{x}, and \begin{align} in mid-paragraph."""
    if state.src[state.pos] != "\\":
        return False
    for pattern, group, kind in (
        (_ENVIRONMENT, 0, "math_inline_double"),
        (_BRACKETS, 2, "math_inline_double"),
        (_PARENTHESES, 2, "math_inline"),
        (_REFERENCE, 0, "math_inline"),
    ):
        if found := pattern.match(state.src, state.pos, state.posMax):
            if not silent:
                state.push(kind, "math", 0).content = found[group]
            state.pos = found.end()
            return True
    return False


def _label(state: StateInline, silent: bool) -> bool:
    """Read the label after a displayed formula that is inside a paragraph."""
    if silent or not state.tokens or state.tokens[-1].type != "math_inline_double" or state.pending:
        return False
    if found := _LABEL.match(state.src, state.pos):
        state.tokens[-1].meta["label"], state.pos = found[1] or found[2], found.end()
    return bool(found)


def _fences(state: StateCore) -> None:
    """Read a math fence as GitHub does."""
    for token in state.tokens:
        if token.type == "fence" and token.info.strip() == "math":
            token.type = "math_block"
