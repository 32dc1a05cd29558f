"""Index the lessons with Pagefind."""

import tempfile
from collections.abc import Mapping
from pathlib import Path

import pagefind_bin

from likelab.tools import call

FORMULA = '<span class="katex">'
UNUSED = ("-ui.js", "-ui.css", "-highlight.js", "-worker.js")


def search_index(pages: Mapping[str, str]) -> dict[str, bytes]:
    """Return the files of the index of *pages*, which are HTML by file name."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for name, html in pages.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            # A formula is not indexed, and leaves dots in an excerpt.
            (folder / name).write_bytes(html.replace(FORMULA, f"…{FORMULA}").encode())
        skipped = ".katex, .cell, [hidden]"
        command = ["--site", scratch, "--exclude-selectors", skipped, "--quiet"]
        call([pagefind_bin.get_executable(), *command], "Pagefind failed.", cwd=folder)
        return {
            path.relative_to(folder).as_posix(): path.read_bytes()
            for path in sorted((folder / "pagefind").rglob("*"))
            if path.is_file() and not path.name.endswith(UNUSED)
        }
