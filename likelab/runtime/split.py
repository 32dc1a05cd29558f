"""Split the interpreter in two, so that a first visit can start on the smaller part.

The first part is a module with the same functions, table and memory layout as the whole. A
function that typical programs never call has a trap for its body, and the tables that only such
functions read are zeros. The rest is what site/app/python/join.ts needs to make the whole again.
"""

import json
import re
import struct
from collections.abc import Collection, Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from likelab.cache import cached_folder, digest, digest_files
from likelab.errors import BuildError
from likelab.node import Node
from likelab.report import step
from likelab.runtime.assemble import CONSTANT_TABLES, Runtime, program
from likelab.runtime.packs import Blob, blob
from likelab.runtime.patches.assembler import leb128, vector
from likelab.runtime.patches.wasm import CODE, DATA, HEADER, Reader

EXPORT = 7
TRAP = b"\x03\x00\x00\x0b"
"""A body with its size: no locals, `unreachable`, `end`."""
MARK = b"\x00\x08\x07partial"
"""An empty custom section, by which a worker knows that it has only the first part."""
SMALL, NEAR = 500, 40
"""A function under SMALL bytes is kept if a quarter of those within NEAR places were called."""
FLAGS = 0x800000
"""The address of the profile's flags, one for each function. It is in the unrestored stack."""
PROFILED = "c6aee4b5a108378c"
"""The digest of the module that FLAGS and CONSTANT_TABLES hold for."""


class Piece(NamedTuple):
    """Some bytes of the whole module, and what the first part has in their place."""

    whole: bytes
    first: bytes


def split(runtime: Runtime, node: Node) -> tuple[Blob, Blob]:
    """Return the first part of the interpreter and the rest. Both are cached."""
    inputs = [runtime.wasm.url, runtime.packs["core"].blob.url, runtime.packs["library"].blob.url]
    inputs += [program("typical"), node.bundle.version]

    def profile(folder: Path) -> None:
        with step("Finding what a first run calls"):
            (folder / "json").write_text(json.dumps(_called(runtime, node, folder)), "utf-8")

    def make(folder: Path) -> None:
        called = json.loads(
            (cached_folder("called", digest(inputs), profile) / "json").read_bytes()
        )
        words = set(re.findall(rb"\w+", (node.bundle.folder / "worker.js").read_bytes()))
        parts = parts_of(runtime.wasm.plain.read_bytes(), set(called), words)
        places = [str(blob("part", part).folder) for part in parts]
        (folder / "json").write_text(json.dumps(places), "utf-8")

    recipe = [digest_files([Path(__file__)]), str(CONSTANT_TABLES)]
    folder = cached_folder("split", digest(inputs, recipe), make)
    first, rest = json.loads((folder / "json").read_bytes())
    return Blob("wasm-first", Path(first)), Blob("wasm-rest", Path(rest))


def parts_of(module: bytes, called: set[int], exports: Collection[bytes]) -> tuple[bytes, bytes]:
    """Return a module for programs like those that *called* these functions, and the rest."""
    pieces = [Piece(HEADER, HEADER)]
    for kind, header, contents in _sections(module):
        inner = [Piece(contents, contents)]
        if kind == EXPORT:
            inner = [Piece(contents, _only_exports(contents, exports))]
        elif kind == CODE:
            inner = list(_only_bodies(contents, called))
        elif kind == DATA:
            inner = [Piece(contents[a:b], new) for a, b, new in _without_tables(contents)]
        size = sum(len(piece.first) for piece in inner)
        pieces += [Piece(header, bytes([kind]) + leb128(size)), *inner]
    pieces.append(Piece(b"", MARK))
    return b"".join(piece.first for piece in pieces), _difference(pieces)


def _called(runtime: Runtime, node: Node, folder: Path) -> list[int]:
    """Run typical programs in a copy of the interpreter that notes each function's calls."""
    if runtime.wasm.folder.name != PROFILED:
        raise BuildError(f"The addresses in {__name__} are for another release of Pyodide.")
    copy, count = HEADER, 0
    for kind, _, contents in _sections(runtime.wasm.plain.read_bytes()):
        if kind == CODE:
            code = Reader(contents)
            count = code.number()
            contents = vector([_flagged(code.sized(), FLAGS + at) for at in range(count)])
        copy += bytes([kind]) + leb128(len(contents)) + contents
    (folder / "wasm").write_bytes(copy)
    manifest = runtime.local_manifest() | {"wasm": {"url": str(folder / "wasm"), "size": 0}}
    programs = [program(name) for name in ("core", "library", "typical")]
    asked = {"manifest": manifest, "programs": programs, "flags": [FLAGS, FLAGS + count]}
    called: list[int] = node.call("profile", asked)["called"]
    (folder / "wasm").unlink()
    return called


def _flagged(body: bytes, address: int) -> bytes:
    """Return a body, with its size, that first stores 1 at *address*."""
    reader = Reader(body)
    for _ in range(reader.number()):
        reader.number()
        if reader.read(1) in b"\x63\x64":  # A reference, and then its type.
            reader.number()
    store = b"\x41" + leb128(address, signed=True) + b"\x41\x01\x3a\x00\x00"
    body = body[: reader.tell()] + store + reader.read()
    return leb128(len(body)) + body


def _sections(module: bytes) -> Iterator[tuple[int, bytes, bytes]]:
    """Yield each section's kind, its header and its contents."""
    reader = Reader(module)
    reader.seek(len(HEADER))
    while (start := reader.tell()) < len(module):
        [kind], size = reader.read(1), reader.number()
        yield kind, module[start : reader.tell()], reader.read(size)


def _only_exports(section: bytes, names: Collection[bytes]) -> bytes:
    reader, kept = Reader(section), []
    for _ in range(reader.number()):
        start, name, _, _ = reader.tell(), reader.sized(), reader.read(1), reader.number()
        if name in names:
            kept.append(section[start : reader.tell()])
    return vector(kept)


def _only_bodies(section: bytes, called: set[int]) -> Iterator[Piece]:
    reader = Reader(section)
    count = reader.number()
    yield Piece(section[: reader.tell()], section[: reader.tell()])
    readers = {function for table in CONSTANT_TABLES for function in table.readers}
    for at in range(count):
        start, _ = reader.tell(), reader.sized()
        body = section[start : reader.tell()]
        is_kept = at in called or (len(body) < SMALL and _is_among(at, called))
        yield Piece(body, body if is_kept and at not in readers else TRAP)


def _is_among(at: int, called: set[int]) -> bool:
    """Functions are in the order of their source, so much-used files show as dense runs."""
    return len(called.intersection(range(at - NEAR, at + NEAR))) >= NEAR / 2


def _without_tables(section: bytes) -> Iterator[tuple[int, int, bytes]]:
    """Yield spans of a data section with their contents, which for CONSTANT_TABLES are zeros."""
    reader, done = Reader(section), 0
    for _ in range(reader.number()):
        _, address, _ = reader.read(2), reader.number(), reader.read(1)  # i32.const N, end
        size = len(reader.sized())
        shift = reader.tell() - size - address
        for table in CONSTANT_TABLES:
            start, end = max(address, table.start) + shift, min(address + size, table.end) + shift
            if start < end:
                yield done, start, section[done:start]
                yield start, end, bytes(end - start)
                done = end
    yield done, len(section), section[done:]


def _difference(pieces: list[Piece]) -> bytes:
    """Return the steps from the first part to the whole, and then all the bytes that they add.

    A step is three lengths: to copy from the first part, to skip in it, and to insert.
    """
    steps, added, copied = [], [], 0
    for is_same, run in groupby(pieces, lambda piece: piece.whole == piece.first):
        whole, first = map(b"".join, zip(*run, strict=True))
        if is_same:
            copied = len(whole)
        else:
            steps += [copied, len(first), len(whole)]
            added.append(whole)
    return struct.pack(f"<{len(steps) + 1}I", len(steps), *steps) + b"".join(added)
