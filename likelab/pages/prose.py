"""Render parsed Markdown as HTML."""

from collections.abc import Callable, Mapping, Sequence
from html import escape
from typing import Any

from markdown_it.renderer import RendererHTML
from markdown_it.token import Token
from markupsafe import Markup
from pygments import token as kinds
from pygments.lexers import find_lexer_class_by_name
from pygments.lexers.python import PythonLexer
from pygments.util import ClassNotFound

from likelab.course.markdown import PARSER
from likelab.course.model import Text
from likelab.course.syntax.fences import language
from likelab.course.syntax.maths import MATHS
from likelab.memo import Memo
from likelab.pages.glue import Value, pasted_html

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


class Prose:
    """Renders text. *cell* gives the HTML of a token that holds an example or an exercise."""

    def __init__(
        self,
        memo: Memo,
        cell: Callable[[Token], str] = lambda _: "",
        values: Mapping[str, Value] | None = None,
    ) -> None:
        self.memo, self.cell = memo, cell
        self.renderer = RendererHTML(PARSER)
        rules: dict[str, Callable[[Token], str]] = {
            **dict.fromkeys(MATHS, lambda token: str(token.meta["html"])),
            "fence": self._fence,
            "code_block": self._fence,
            "exercise": cell,
            "anchor": _anchor,
            "diagnostic": lambda _: "",
            "number": _number,
            "heading_open": self._heading,
            "footnote_ref": self._footnote_mark,
            "pasted": lambda token: pasted_html(token, (values or {}).get(token.content)),
            "blockquote_open": _quotation,
            "table_open": lambda _: '<div class="table" tabindex="0"><table>',
            "table_close": lambda _: "</table></div>",
        }
        for kind, rule in rules.items():
            self.renderer.rules[kind] = _as_rule(rule)

    def __call__(self, text: Text) -> Markup:
        return Markup(self.renderer.render(text.tokens, PARSER.options, {}))

    def _heading(self, token: Token) -> str:
        number = token.meta["target"].number if "target" in token.meta else ""
        numbered = f' data-number="{escape(number)}"' if number else ""
        return f"<{token.tag}{self.renderer.renderAttrs(token)}{numbered}>"

    def _footnote_mark(self, token: Token) -> str:
        return f"<sup><a{self.renderer.renderAttrs(token)}>{token.content}</a></sup>"

    def _fence(self, token: Token) -> str:
        if "example" in token.meta:
            return self.cell(token)
        code = highlight(token.content.removesuffix("\n"), self.memo, language(token) or "text")
        return f'<pre class="listing" tabindex="0">{code}</pre>\n'


def _as_rule(render: Callable[[Token], str]) -> Any:
    def rule(tokens: Sequence[Token], at: int, *_: object) -> str:
        return render(tokens[at])

    return rule


def _anchor(token: Token) -> str:
    return f'<span id="{escape(str(token.attrs["id"]))}"></span>' if token.attrs else ""


def _number(token: Token) -> str:
    target = token.meta["target"]
    then = " " if target.parent else token.content
    return f'<span class="number">{escape(target.name + then)}</span>'


def _quotation(token: Token) -> str:
    kind = token.meta.get("callout")
    return f'<blockquote class="callout {kind}" role="note">' if kind else "<blockquote>"
