"""Read the Markdown of notebooks, MyST and Quarto into the tokens that every lesson has."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from markdown_it.token import Token

from likelab.course.markup.myst import MystReader
from likelab.course.markup.quarto import QuartoReader
from likelab.course.markup.reader import Parsed, Passage, Reader
from likelab.course.model import Format

__all__ = ["Parsed", "Passage", "read_markup"]

READERS = {Format.NOTEBOOK: Reader, Format.MYST: MystReader, Format.QUARTO: QuartoReader}


def read_markup(
    parts: Iterable[Passage | Token],
    format: Format,
    root: Path,
    variables: Mapping[str, Any] | None = None,
    *,
    within: Path | None = None,
) -> Parsed:
    """Read a whole chapter: its passages of Markdown and, in a notebook, its code cells.

    A path that starts with / starts at *root*. No file is included from outside *within*, which
    is *root* unless given. Each code cell comes out as a fence with its options in meta["cell"].
    """
    return READERS[format](root, within or root, variables or {}).read(list(parts))
