"""Get a chapter's results from the desktop, once."""

import json
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from likelab.cache import digest
from likelab.course.config import load_config

SCRIPT = Path(__file__).with_name("desktop.py")


@dataclass(frozen=True)
class Desktop:
    python: Path
    cache: Path
    seconds: int
    """The CPU time that a chapter may take."""

    def run(self, book: Path, chapter: Path, attempt: int = 0) -> dict[str, Any]:
        """Return an "error" or the "cells". Chapters write files, so they run in a copy."""
        table = load_config(book).remote
        key = digest(book.name, chapter.read_bytes(), self.seconds, table, attempt)
        kept, copy = self.cache / f"desktop-{key}.json", self.cache / book.name
        if not kept.exists():
            if not copy.exists():
                shutil.copytree(book, copy, ignore=shutil.ignore_patterns(".git"))
            remote = {start: f"{copy.resolve().as_uri()}/{place}" for start, place in table.items()}
            arguments = [copy / chapter.relative_to(book), self.seconds, json.dumps(remote)]
            command = [self.python, SCRIPT, *arguments]
            ran = subprocess.run([*map(str, command)], capture_output=True, text=True, check=False)
            if ran.returncode:
                return {"error": ran.stderr.strip().rpartition("\n")[2]}
            kept.write_text(ran.stdout.strip().rpartition("\n")[2], encoding="utf-8")
        result: dict[str, Any] = json.loads(kept.read_bytes())
        return result
