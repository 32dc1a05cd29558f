"""Packs: archives of files for Pyodide's disk, compressed as one piece.

A pack is a 4-byte little-endian length, that much JSON listing each file's path and size, and
then the contents. A file whose contents are in another pack has that pack's name as well.
site/app/python/pack.ts reads it.
"""

import json
import lzma
import os
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from likelab.cache import cached_file, cached_folder
from likelab.report import say

Files = Mapping[str, bytes]


@dataclass(frozen=True)
class Blob:
    """A file in the cache, with its plain and its compressed form."""

    name: str
    folder: Path

    @property
    def plain(self) -> Path:
        return self.folder / "plain"

    @property
    def compressed(self) -> Path:
        """The bytes as xz, which is a quarter smaller than the gzip that hosts offer."""

        def write(folder: Path) -> None:
            data = self.plain.read_bytes()
            is_worth_time = len(data) < 12e6 and not self.name.endswith(".rest")
            preset = 9 | lzma.PRESET_EXTREME if is_worth_time else 4
            lzma2 = {"id": lzma.FILTER_LZMA2, "preset": preset, "dict_size": 2**23, "pb": 0}
            say(f"  Compressing {self.name}", style="dim")
            packed = lzma.compress(data, check=lzma.CHECK_CRC32, filters=[lzma2])
            (folder / "xz").write_bytes(packed)

        return cached_folder("xz", self.folder.name, write) / "xz"

    @property
    def url(self) -> str:
        # Some networks block downloads that look like archives or wheels.
        return f"python/{self.name}-{self.folder.name}.bin"


def compress(blobs: Iterable[Blob]) -> None:
    """Compress several blobs at once, on every core."""
    largest_first = sorted(blobs, key=lambda blob: -blob.plain.stat().st_size)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(lambda blob: blob.compressed, largest_first))


def blob(name: str, data: bytes) -> Blob:
    return Blob(name, cached_file("blob", "plain", data).parent)


def pack(name: str, files: Files, elsewhere: tuple[str, Files] = ("", {})) -> Blob:
    """Return a pack of *files*, which also lists those of the pack that *elsewhere* names."""
    paths = sorted(files, key=lambda path: (Path(path).suffix, path))  # Compresses better.
    other, absent = elsewhere
    listed = [[path, len(files[path])] for path in paths]
    index = json.dumps(listed + [[path, len(absent[path]), other] for path in absent]).encode()
    return blob(
        name, b"".join([len(index).to_bytes(4, "little"), index, *(files[p] for p in paths)])
    )


def unpack(whole: Blob) -> dict[str, bytes]:
    with whole.plain.open("rb") as file:
        index = json.loads(file.read(int.from_bytes(file.read(4), "little")))
        return {path: file.read(size) for path, size, *other in index if not other}
