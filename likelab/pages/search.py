"""Index the lessons with Pagefind."""

import re
import tempfile
from collections.abc import Mapping
from pathlib import Path

import pagefind_bin

from likelab.tools import call

FORMULA = '<span class="katex">'
UNUSED = ("-ui.js", "-ui.css", "-highlight.js", "-worker.js")
UNSPACED = re.compile(r"[\u3005\u3041-\u30ff\u3400-\u9fff\U00020000-\U000323af]")
"""A Chinese or Japanese character. site/app/pages/search.ts has the same ranges."""


def search_index(pages: Mapping[str, str]) -> dict[str, bytes]:
    """Return the files of the index of *pages*, which are HTML by file name."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for name, html in pages.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            # A formula is not indexed, and leaves dots in an excerpt.
            (folder / name).write_bytes(_spaced(html.replace(FORMULA, f"…{FORMULA}")).encode())
        skipped = ".katex, .cell, [hidden]"
        command = ["--site", scratch, "--exclude-selectors", skipped, "--quiet"]
        call([pagefind_bin.get_executable(), *command], "Pagefind failed.", cwd=folder)
        return {
            path.relative_to(folder).as_posix(): path.read_bytes()
            for path in sorted((folder / "pagefind").rglob("*"))
            if path.is_file() and not path.name.endswith(UNUSED)
        }


def _spaced(html: str) -> str:
    """Make a word of each character of a script that has no spaces, so that any phrase is found."""
    if not UNSPACED.search(html):
        return html
    return re.sub(r">[^<]+", lambda text: UNSPACED.sub(r" \g<0> ", text[0]), html)
