"""Read the Markdown of notebooks, MyST and Quarto into the tokens that every lesson has."""

from collections.abc import Iterable
from pathlib import Path

from markdown_it.token import Token

from likelab.course.markup.myst import MystReader
from likelab.course.markup.quarto import QuartoReader
from likelab.course.markup.reader import Parsed, Reader
from likelab.course.model import Book, Format
from likelab.course.notebooks.ipynb import Passage

__all__ = ["Parsed", "Passage", "read_markup"]

READERS = {Format.NOTEBOOK: Reader, Format.MYST: MystReader, Format.QUARTO: QuartoReader}


def read_markup(
    parts: Iterable[Passage | Token], format: Format, book: Book, within: Path
) -> Parsed:
    """Read a whole chapter: its passages of Markdown and, in a notebook, its code cells.

    No file is included from outside *within*. Each code cell comes out as a fence with its options
    in meta["cell"].
    """
    return READERS[format](book, within).read(list(parts))
