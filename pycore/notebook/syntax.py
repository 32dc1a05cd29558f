"""Translate a cell into Python with IPython's transformer, keeping each line where it was."""

import ast
import warnings
from tokenize import TokenInfo

from IPython.core.inputtransformer2 import TokenTransformBase, TransformerManager

from pycore.running.magics import has_magics


def translate(source: str, interactivity: str) -> str:
    """Return *source* as Python that shows the values which *interactivity* asks for."""
    if has_magics(source):
        code = source.lstrip("\n")
        source = source.removesuffix(code) + _Transformer().transform_cell(code)
    if interactivity == "last_expr":
        return source
    try:
        with warnings.catch_warnings(action="ignore"):  # The run itself will give them.
            statements = ast.parse(source).body
    except SyntaxError:
        return source
    if interactivity == "last_expr_or_assign" and statements:
        return f"{source}\n{_name_assigned(statements[-1])}"
    if interactivity == "all":
        return _showing_each(statements[:-1], source)
    return source


class _BareInstall(TokenTransformBase):  # type: ignore[misc]
    """Take `pip install` without its !, as Jupyter does."""

    @classmethod
    def find(cls, tokens_by_line: list[list[TokenInfo]]) -> "_BareInstall | None":
        for tokens in tokens_by_line:
            match [token for token in tokens if token.string.strip()]:
                case [TokenInfo(string="pip" | "pip3" | "conda") as first, second, *_]:
                    if second.string == "install":
                        return cls(first.start)
        return None

    def transform(self, lines: list[str]) -> list[str]:
        at, column = self.start_line, self.start_col
        return [*lines[:at], f"{lines[at][:column]}!{lines[at][column:]}", *lines[at + 1 :]]


class _Transformer(TransformerManager):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.cleanup_transforms: list[object] = []  # They would move lines, or hide a wrong indent.
        self.token_transformers.append(_BareInstall)

    def do_one_token_transform(self, lines: list[str]) -> tuple[bool, list[str]]:
        """Put blank lines where a magic that ended in a backslash went on."""
        changed, result = super().do_one_token_transform(lines)
        if lost := len(lines) - len(result):
            after = next(at for at, line in enumerate(result, 1) if line != lines[at - 1])
            result[after:after] = ["\n"] * lost
        return changed, result


def _name_assigned(statement: ast.stmt) -> str:
    match statement:
        case ast.Assign(targets=[ast.Name(name)]) | ast.AugAssign(target=ast.Name(name)):
            return name
        case ast.AnnAssign(target=ast.Name(name), value=ast.expr()):
            return name
    return ""


def _showing_each(statements: list[ast.stmt], source: str) -> str:
    lines = source.encode().split(b"\n")  # Columns count UTF-8 bytes.

    def insert(text: bytes, line: int, column: int) -> None:
        lines[line - 1] = lines[line - 1][:column] + text + lines[line - 1][column:]

    for statement in reversed(statements):
        if isinstance(statement, ast.Expr):
            insert(b"))", statement.end_lineno or 1, statement.end_col_offset or 0)
            insert(b"get_ipython().displayhook((", statement.lineno, statement.col_offset)
    return b"\n".join(lines).decode()
