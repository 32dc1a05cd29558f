"""Render parsed Markdown as HTML."""

from collections.abc import Callable, Sequence
from html import escape
from typing import Any

from markdown_it.renderer import RendererHTML
from markdown_it.token import Token
from markupsafe import Markup
from pygments import token as kinds
from pygments.lexers import find_lexer_class_by_name
from pygments.lexers.python import PythonLexer
from pygments.util import ClassNotFound

from likelab.course.fences import language
from likelab.course.markdown import PARSER
from likelab.course.maths import MATHS
from likelab.course.model import Lesson, Text
from likelab.memo import Memo
from likelab.runtime.python import Python

# The classes that the editor uses too.
CLASSES = {
    kinds.Keyword: "k",
    kinds.Operator.Word: "k",
    kinds.String: "s",
    kinds.Number: "m",
    kinds.Comment: "c",
    kinds.Name.Function: "f",
}
PYTHON = PythonLexer()  # Slow to make, so it is made while Pyodide boots.


def highlight(code: str, memo: Memo, name: str = "python") -> Markup:
    """Return *code* as one span a line, with no change to its text."""

    def compute() -> str:
        try:
            lexer = PYTHON if name == "python" else find_lexer_class_by_name(name)()
            pieces = list(lexer.get_tokens_unprocessed(code + "\n"))
        except ClassNotFound:
            pieces = [(0, kinds.Text, code + "\n")]
        marked = ""
        for _, kind, text in pieces:
            style = next((CLASSES[parent] for parent in kind.split() if parent in CLASSES), None)
            form = f'<span class="{style}">{{}}</span>' if style else "{}"
            marked += "\n".join(part and form.format(escape(part)) for part in text.split("\n"))
        return "\n".join(f'<span class="line">{line}</span>' for line in marked.split("\n")[:-1])

    return Markup(memo.recall(["highlight", name, code], compute))


def typeset(page: Lesson, python: Python, memo: Memo) -> bool:
    """Put the HTML of every formula in its token's ``meta``, and return whether there is any."""
    tokens = [token for token in page.walk() if token.type in MATHS]
    formulas = [(token.content, MATHS[token.type]) for token in tokens]

    def ask_katex() -> Any:
        with python.node() as node:
            return node.call("tex", formulas)

    inputs = [python.bundle.version, formulas]
    replies = memo.recall(["tex", page.id], ask_katex, inputs) if formulas else []
    for token, reply in zip(tokens, replies, strict=True):
        if "error" in reply:
            problem = f"This is not valid TeX: {token.content.strip()}\n    {reply['error']}"
            raise token.meta["place"].fault(problem, r"Correct it. A plain dollar sign is \$.")
        token.meta["html"] = reply["html"]
    return bool(tokens)


class Prose:
    """Renders text. *cell* gives the HTML of a token that holds an example or an exercise."""

    def __init__(self, memo: Memo, cell: Callable[[Token], str] = lambda _: "") -> None:
        self.memo, self.cell = memo, cell
        self.renderer = RendererHTML(PARSER)
        rules: dict[str, Callable[[Token], str]] = {
            **dict.fromkeys(MATHS, _maths),
            "fence": self._fence,
            "code_block": self._fence,
            "task": cell,
            "anchor": lambda token: f'<span id="{escape(str(token.attrs["id"]))}"></span>',
            "blockquote_open": _quotation,
            "table_open": lambda _: '<div class="table" tabindex="0"><table>',
            "table_close": lambda _: "</table></div>",
        }
        for kind, rule in rules.items():
            self.renderer.rules[kind] = _as_rule(rule)

    def __call__(self, text: Text) -> Markup:
        return Markup(self.renderer.render(text.tokens, PARSER.options, {}))

    def _fence(self, token: Token) -> str:
        if "example" in token.meta:
            return self.cell(token)
        code = highlight(token.content.removesuffix("\n"), self.memo, language(token) or "text")
        return f'<pre class="listing" tabindex="0">{code}</pre>\n'


def _as_rule(render: Callable[[Token], str]) -> Any:
    def rule(tokens: Sequence[Token], at: int, *_: object) -> str:
        return render(tokens[at])

    return rule


def _maths(token: Token) -> str:
    html = str(token.meta["html"])
    # A wide formula scrolls, and so must be in reach of the keyboard.
    return html.replace("<span ", '<span tabindex="0" ', 1) if MATHS[token.type] else html


def _quotation(token: Token) -> str:
    kind = token.meta.get("callout")
    return f'<blockquote class="callout {kind}" role="note">' if kind else "<blockquote>"
