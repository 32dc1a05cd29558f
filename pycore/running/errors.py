"""Report an exception with the reader's own lines and none of ours."""

import linecache
import traceback
from collections.abc import Collection, Sequence
from typing import Literal

from pycore.running.confusables import with_plain_characters
from pycore.running.hints import hint_for
from pycore.running.protocol import Failure

LONGEST_REPORT = 10_000


def report(error: BaseException, files: Sequence[str]) -> Failure:
    """Describe *error*, keeping only the frames in *files*, the last of which is the cell's own.

    The report has Python's own text, the line of the cell to mark, a sentence of help, and the
    cell's code as it was meant, if its fault is a character that only looks right.
    """
    summary = traceback.TracebackException.from_exception(error, compact=True)
    _keep_frames(summary, files)
    own = files[-1]
    lines = [frame.lineno for frame in summary.stack if frame.filename == own]
    if isinstance(error, SyntaxError) and error.filename == own:
        lines.append(error.lineno)
    text = "".join(summary.format()).rstrip()
    if len(text) > LONGEST_REPORT:
        text = f"{text[: LONGEST_REPORT // 2]}\n…\n{text[-LONGEST_REPORT // 2 :]}"
    source = error.text if isinstance(error, SyntaxError) else None
    if summary.stack and not source:
        source = summary.stack[-1].line
    return {
        "type": "error",
        "text": text,
        "exception": type(error).__name__,
        "lacks": _lacks(error),
        "line": lines[-1] if lines else None,
        "hint": hint_for(error, source or ""),
        "corrected": _corrected(error, own),
    }


def _lacks(error: BaseException) -> Literal["package", "network"] | None:
    """Say what a site lacks, if that caused *error*. Our own errors tell by a `lacks` attribute."""
    chain = [error]
    for link in chain:  # Libraries wrap such errors in their own.
        told = vars(link).get("lacks")
        if told == "package" or (isinstance(link, ModuleNotFoundError) and _is_package(link.name)):
            return "package"
        if told == "network" or (
            isinstance(link, FileNotFoundError) and "://" in str(link.filename)
        ):
            return "network"
        if (cause := link.__cause__ or link.__context__) and cause not in chain:
            chain.append(cause)
    return None


def _is_package(module: str | None) -> bool:
    return module is not None and "." not in module


def _corrected(error: BaseException, filename: str) -> str | None:
    if isinstance(error, SyntaxError) and error.filename == filename and "character" in str(error):
        code = "".join(linecache.getlines(filename)).removesuffix("\n")
        if (plain := with_plain_characters(code)) != code:
            return plain
    return None


def _keep_frames(summary: traceback.TracebackException, files: Collection[str]) -> None:
    summary.stack[:] = [frame for frame in summary.stack if frame.filename in files]
    for inner in (summary.__cause__, summary.__context__, *(summary.exceptions or ())):
        if inner:
            _keep_frames(inner, files)
    # What a library caught on its way to raising this error is of no use to the reader.
    if summary.__context__ and not summary.__context__.stack:
        summary.__context__ = None
    if summary.__cause__ and not summary.__cause__.stack:
        summary.__cause__ = None
