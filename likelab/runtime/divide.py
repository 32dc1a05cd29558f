"""Divide the pack of a large package into what typical programs read, and the rest.

The first pack still lists every file. Reading one that it lacks pauses the run for the rest.
"""

import json
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from likelab.cache import cached_folder, digest
from likelab.runtime.install import modules_in
from likelab.runtime.packs import Blob, pack, unpack

LEAST_REST = 200_000
"""Fewer bytes than this are not worth a request of their own."""


@dataclass(frozen=True)
class Divided:
    first: Blob
    rest: Blob
    modules: list[str]
    """The public modules in the rest, down to a package's own children."""


def divide(whole: Blob, opened: Collection[str]) -> Divided | None:
    """Divide a pack into the *opened* files and the rest. Return None if the rest is small."""
    name = f"{whole.name}.rest"

    def make(folder: Path) -> None:
        files = unpack(whole)
        rest = {path: files.pop(path) for path in sorted(files) if not _is_first(path, opened)}
        saved = None
        if sum(map(len, rest.values())) >= LEAST_REST:
            parts = [pack(whole.name, files, (name, rest)), pack(name, rest)]
            modules = [m for m in modules_in(rest) if m.count(".") < 2 and "._" not in m]
            saved = [*(str(part.folder) for part in parts), modules]
        (folder / "json").write_text(json.dumps(saved), encoding="utf-8")

    key = digest(whole.url, sorted(opened), Path(__file__).read_bytes())
    if saved := json.loads((cached_folder("divided", key, make) / "json").read_bytes()):
        return Divided(Blob(whole.name, Path(saved[0])), Blob(name, Path(saved[1])), saved[2])
    return None


def _is_first(path: str, opened: Collection[str]) -> bool:
    """Styles go first as they are small, and metadata as a search for one package reads it all."""
    return path in opened or ".dist-info/" in path or path.endswith(".mplstyle")
