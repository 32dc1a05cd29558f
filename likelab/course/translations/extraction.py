"""Find the messages in Likelab's Python, templates and TypeScript."""

import ast
import io
import pickle
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from operator import itemgetter
from pathlib import Path
from typing import Any

from likelab.cache import cached_folder, digest_files
from likelab.paths import PYCORE, SITE

FUNCTIONS = ("gettext", "ngettext", "pgettext", "N_")
_CALL = re.compile(rf"\b({'|'.join(FUNCTIONS)})\(\s*[\"'`]")
_COMMENT = re.compile(r"(?:#|//) Translators: (.*(?:\n *(?:#|//) .*)*)")

Key = tuple[str, str]
"""A message's context, which is usually empty, and its English text."""
Call = tuple[int, str, Sequence[Any]]
"""A line, a function's name and its arguments, with None for each that is not a literal."""


@dataclass
class Message:
    plural: str = ""
    files: list[str] = field(default_factory=list)
    """Those that use it, as `sources` names them."""
    comment: str = ""
    """What the source says of it to translators."""


def sources() -> dict[str, Path]:
    """Return the files that may hold messages, by their paths in a checkout."""
    places = {
        "site/templates": (SITE / "templates", "*.html"),
        "site/app": (SITE / "app", "*.ts"),
        "likelab": (Path(__file__).parents[2], "*.py"),
        "pycore": (PYCORE, "*.py"),
    }
    return {
        f"{name}/{path.relative_to(folder).as_posix()}": path
        for name, (folder, pattern) in places.items()
        for path in sorted(folder.rglob(pattern))
    }


def all_messages() -> dict[Key, Message]:
    """Return every message, extracting them only if no earlier build has."""
    files = sources()

    def write(folder: Path) -> None:
        (folder / "pickle").write_bytes(pickle.dumps(extract(files)))

    folder = cached_folder("messages", digest_files(files.values()), write)
    return dict(pickle.loads((folder / "pickle").read_bytes()))


def extract(files: dict[str, Path]) -> dict[Key, Message]:
    readers = {".py": _python_calls, ".html": _template_calls, ".ts": _script_calls}
    messages: dict[Key, Message] = {}
    for name, path in files.items():
        source = path.read_text(encoding="utf-8")
        if not any(f"{function}(" in source for function in FUNCTIONS):
            continue
        comments = _comments(source)
        for line, function, arguments in sorted(readers[path.suffix](source), key=itemgetter(0)):
            context, text = arguments[:2] if function == "pgettext" else ("", arguments[0])
            if text:
                message = messages.setdefault((context, text), Message())
                message.plural = arguments[1] if function == "ngettext" else message.plural
                message.files += [name] if name not in message.files else []
                while comments and comments[0][0] <= line:
                    message.comment = comments.pop(0)[1]
    return messages


def _line_at(source: str, position: int) -> int:
    return source.count("\n", 0, position) + 1


def _comments(source: str) -> list[tuple[int, str]]:
    """Return each comment for translators, with its line. It is about the next message."""
    return [
        (_line_at(source, found.start()), re.sub(r"\n *(#|//)", "", found[1]).removesuffix(" #}"))
        for found in _COMMENT.finditer(source)
    ]


def _python_calls(source: str) -> Iterator[Call]:
    # Babel's reader misses a call deep in another's arguments, and takes TABLE["key"] for "key".
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Call(ast.Name(name), arguments) if name in FUNCTIONS:
                literals = [a.value if isinstance(a, ast.Constant) else None for a in arguments]
                yield node.lineno, name, literals


def _template_calls(source: str) -> Iterator[Call]:
    from jinja2 import Environment
    from jinja2.ext import extract_from_ast

    for line, name, arguments in extract_from_ast(Environment().parse(source), FUNCTIONS):
        yield line, name, arguments if isinstance(arguments, tuple) else [arguments]


def _script_calls(source: str) -> Iterator[Call]:
    from babel.messages.extract import extract_javascript

    # Babel starts afresh at each call, since it passes over one that is in another's arguments.
    for call in _CALL.finditer(source):
        rest = io.BytesIO(source[call.start() :].encode())
        _, _, arguments, _ = next(extract_javascript(rest, {call[1]: None}, (), {"jsx": False}))
        line = _line_at(source, call.start())
        yield line, call[1], arguments if isinstance(arguments, tuple) else [arguments]
