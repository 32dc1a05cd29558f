"""Rules for the blocks that Pandoc's Markdown has, and CommonMark and its plugins lack."""

import re
from itertools import pairwise, zip_longest
from textwrap import dedent

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, list_block

from likelab.course.syntax.maths import ENVIRONMENTS, line_at

_DIV = re.compile(r":{3,}\s*(\{.*\}|[^\s:]+)?[\s:]*")
_GRID_RULE = re.compile(r"\+([-=:]+\+)+\s*")
_COLUMN_RULE = re.compile(r"-{2,}( +-{2,})+\s*")
_DASHES = re.compile(r"-{3,}[- ]*")
_DEFINITION = re.compile(r"\\((re)?newcommand|providecommand|DeclareMathOperator|def)\b")
_NUMERALS = {"i": "[ivx]+", "I": "[IVX]+", "a": "[a-z]", "A": "[A-Z]", "1": r"\d+|#|@[\w-]*"}
_MARKER = re.compile(rf"(?!\d+[.)]|[A-Z]\. \S|p\. \d)(\(?)({'|'.join(_NUMERALS.values())})([.)]) ")


def pandoc_plugin(parser: MarkdownIt) -> None:
    blocks = parser.block.ruler
    ends = ["paragraph", "reference", "blockquote", "list", "footnote_def"]
    blocks.before("fence", "div", _div, {"alt": ends})
    blocks.before("fence", "grid_table", _grid_table)
    blocks.before("fence", "definitions", _definitions)
    blocks.before("fence", "raw_tex", _raw_tex, {"alt": ["paragraph"]})
    blocks.before("hr", "ruled_table", _ruled_table)
    blocks.before("list", "lettered_list", _lettered_list, {"alt": ["paragraph"]})
    blocks.before("paragraph_with_maths", "line_block", _line_block)
    blocks.before("paragraph_with_maths", "paragraph_with_comment", _paragraph_with_comment)


def _blank_after(state: StateBlock, start: int, end: int) -> int:
    return next((at for at in range(start, end) if state.isEmpty(at)), end)


def _push_paragraph(state: StateBlock, content: str, start: int, stop: int) -> None:
    state.push("paragraph_open", "p", 1).map = [start, stop]
    token = state.push("inline", "", 0)
    token.content, token.map, state.line = content.strip(), [start, stop], stop
    state.push("paragraph_close", "p", -1)


def _push_table(
    state: StateBlock, rows: list[list[str]], header_rows: int, start: int, stop: int
) -> None:
    token = state.push("cells", "", 0)
    token.meta = {"rows": rows, "header_rows": header_rows}
    token.map, state.line = [start, stop], stop


def _joined(lines: list[list[str]]) -> list[str]:
    """Return the cells of a row that takes several lines."""
    cells = ("\n".join(cell) for cell in zip_longest(*lines, fillvalue=""))
    return [re.sub(r"(?m) +$", "", dedent(cell)) for cell in cells]


def _div(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Mark where a div starts or ends. Unlike a container's, its colons may be any in number."""
    if found := _DIV.fullmatch(line_at(state, line)):
        if not silent:
            token = state.push("div" if found[1] else "end", "", 0)
            token.info, token.map, state.line = found[1] or "", [line, line + 1], line + 1
        return True
    return False


def _grid_table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    if not _GRID_RULE.fullmatch(line_at(state, start)):
        return False
    stop = next((at for at in range(start, end) if line_at(state, at)[:1] not in ("+", "|")), end)
    rows: list[list[str]] = []
    lines: list[list[str]] = []
    header_rows = 0
    for typed in (line_at(state, at).strip() for at in range(start, stop)):
        if typed.startswith("|"):
            lines.append(re.split(r"(?<= )\||\|(?= )", typed[1:-1]))
        elif lines:
            rows.append(_joined(lines))
            header_rows, lines = header_rows or len(rows) * ("=" in typed), []
    _push_table(state, rows, header_rows, start, stop)
    return True


def _ruled_table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Read a simple or a multiline table, whose columns are marked by runs of dashes."""
    has_top = bool(_DASHES.fullmatch(line_at(state, start)))
    first_lines = range(start, _blank_after(state, start, end if has_top else min(start + 2, end)))
    rule = next((at for at in first_lines if _COLUMN_RULE.fullmatch(line_at(state, at))), None)
    if rule is None or rule + 1 == end or state.isEmpty(rule + 1):
        return False
    limit = end if has_top else _blank_after(state, rule, end)
    bottom = next((n for n in range(rule + 1, limit) if _DASHES.fullmatch(line_at(state, n))), None)
    if has_top and bottom is None:
        return False
    lines = state.getLines(start, bottom or limit, state.blkIndent, False).split("\n")
    edges = [0, *[dashes.start() for dashes in re.finditer("-+", lines[rule - start])][1:], None]

    def row(text: str) -> list[str]:
        split = [[line[a:b].strip() for a, b in pairwise(edges)] for line in text.split("\n")]
        return _joined(split)

    head, body = "\n".join(lines[has_top : rule - start]), "\n".join(lines[rule - start + 1 :])
    typed = re.split(r"\n\s*\n", body) if re.search(r"\n\s*(\n|$)", body) else body.split("\n")
    rows = [row(text) for text in (head, *typed) if text.strip()]
    _push_table(state, rows, int(bool(head)), start, bottom + 1 if bottom else limit)
    return True


def _definitions(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    r"""Read a \newcommand that stands in the text."""
    if not _DEFINITION.match(tex := line_at(state, start)):
        return False
    state.line = start + 1
    while state.line < end and tex.count("{") > tex.count("}") and not state.isEmpty(state.line):
        tex, state.line = f"{tex}\n{line_at(state, state.line)}", state.line + 1
    token = state.push("math_block", "math", 0)
    token.content, token.map = tex, [start, state.line]
    return True


def _raw_tex(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Pass over an environment that is not mathematics. It is for the printed book alone."""
    found = re.match(r"\\begin\{([^{}]+)\}", line_at(state, start))
    if not found or ENVIRONMENTS.fullmatch(found[1]):
        return False
    depth = 0
    for at in range(start, end):
        typed = line_at(state, at)
        depth += typed.count(found[0]) - typed.count(rf"\end{{{found[1]}}}")
        if depth <= 0:
            state.line = state.line if silent else at + 1
            return True
    return False


def _lettered_list(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Read a list whose items begin a., (i), #. or (@), as if they began with numbers."""
    first = _MARKER.match(line_at(state, start))
    if not first or first[1] + first[3] == "(." or state.is_code_block(start):
        return False
    if silent:  # Only within a list does one need no blank line before it.
        return state.listIndent >= 0
    kind = next(kind for kind, form in _NUMERALS.items() if re.fullmatch(form, first[2]))
    kind = {"v": "a", "x": "a", "V": "A", "X": "A"}.get(first[2], kind)
    sibling = re.compile(rf"{re.escape(first[1])}(?:{_NUMERALS[kind]})(?={re.escape(first[3])} )")
    source, count = state.src, len(state.tokens)
    for at in (at for at in range(start, end) if not state.isEmpty(at)):
        begin, is_outside = state.bMarks[at] + state.tShift[at], state.sCount[at] < state.blkIndent
        if state.sCount[at] > state.sCount[start] + 1:
            continue
        if not is_outside and (found := sibling.match(source, begin)):
            state.src = state.src[:begin] + "1".zfill(len(found[0])) + state.src[found.end() :]
        elif is_outside or state.isEmpty(at - 1):
            break
    is_list = list_block(state, start, end, False)
    state.src = source
    if is_list:
        number = _number(first[2], kind)
        if first[2].startswith("@"):  # Examples are counted through the chapter.
            level, number = state.tokens[count].level + 1, state.env.get("examples", 0) + 1
            items = sum(t.level == level and t.nesting > 0 for t in state.tokens[count:])
            state.env["examples"] = number - 1 + items
        state.tokens[count].attrs = {"type": kind, "start": number}
    return is_list


def _number(numeral: str, kind: str) -> int:
    if kind in "aA":
        return ord(numeral) - ord(kind) + 1
    if kind in "iI":
        values = [{"i": 1, "v": 5, "x": 10}[letter] for letter in numeral.lower()]
        return sum(-value if value < then else value for value, then in pairwise([*values, 0]))
    return int(numeral) if numeral.isdecimal() else 1


def _line_block(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Read lines that begin with |, and so keep their breaks and their indents."""
    if not line_at(state, start).startswith("| "):
        return False
    stop = next((at for at in range(start, end) if line_at(state, at)[:1] != "|"), end)
    lines = (line_at(state, at)[2:] for at in range(start, stop))
    indented = ("&nbsp;" * (len(line) - len(line.lstrip())) + line.strip() for line in lines)
    _push_paragraph(state, "\\\n".join(indented), start, stop)
    return True


def _paragraph_with_comment(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Keep in its paragraph a comment that begins there, whatever blocks it goes on to hold."""
    enders = state.md.block.ruler.getRules("paragraph")
    if "<!--" not in state.getLines(start, _blank_after(state, start, end), 0, False):
        return False
    parent, state.parentType = state.parentType, "paragraph"
    stop, has_comment = start, False
    while stop == start or not (
        stop == end or state.isEmpty(stop) or any(rule(state, stop, end, True) for rule in enders)
    ):
        last = end_of_comments(state, stop, end)
        stop, has_comment = last + 1, has_comment or last > stop
    state.parentType = parent
    if has_comment:
        _push_paragraph(state, state.getLines(start, stop, state.blkIndent, False), start, stop)
    return has_comment


def end_of_comments(state: StateBlock, line: int, end: int) -> int:
    """Return the line that closes any comment which *line* leaves open."""
    while "<!--" in re.sub(r"(`+).*?\1|<!--.*?-->", "", line_at(state, line)):
        closing = next((at for at in range(line + 1, end) if "-->" in line_at(state, at)), None)
        if closing is None:
            break
        line = closing
    return line
