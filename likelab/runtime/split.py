"""Split the interpreter in two, so that a first visit can start on the smaller part.

The first part is a module with the same functions, table and memory layout as the whole. A
function that typical programs never call has a trap for its body, and the tables that only such
functions read are absent. The rest is what site/app/python/join.ts needs to make the whole again.
"""

import json
import struct
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from likelab.cache import cached_folder, digest, digest_files
from likelab.node import Node
from likelab.report import step
from likelab.runtime.assemble import Runtime, program
from likelab.runtime.interpreter import CONSTANT_TABLES, STACK, starting_with
from likelab.runtime.packs import Blob, blob
from likelab.runtime.patches.assembler import leb128, vector
from likelab.runtime.patches.wasm import (
    CODE,
    DATA,
    HEADER,
    Reader,
    assembled,
    bodies,
    code_section,
    disassembled,
    sections,
)

TRAP = b"\x03\x00\x00\x0b"
"""A body with its size: no locals, `unreachable`, `end`."""
MARK = b"\x00\x08\x07partial"
"""An empty custom section, by which a worker knows that it has only the first part."""
SMALL, NEAR = 500, 40
"""A function under SMALL bytes is kept if a quarter of those within NEAR places were called."""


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
        parts = parts_of(runtime.wasm.plain.read_bytes(), set(called))
        places = [str(blob("part", part).folder) for part in parts]
        (folder / "json").write_text(json.dumps(places), "utf-8")

    recipe = [digest_files([Path(__file__)]), str(CONSTANT_TABLES)]
    folder = cached_folder("split", digest(inputs, recipe), make)
    first, rest = json.loads((folder / "json").read_bytes())
    return Blob("wasm-first", Path(first)), Blob("wasm-rest", Path(rest))


def parts_of(module: bytes, called: set[int]) -> tuple[bytes, bytes]:
    """Return a module for programs like those that *called* these functions, and the rest."""
    pieces = [Piece(HEADER, HEADER)]
    for kind, header, contents in sections(module):
        inner = [Piece(contents, contents)]
        if kind == CODE:
            inner = list(_only_bodies(contents, called))
        elif kind == DATA:
            inner = [Piece(contents, vector([]))]
        size = sum(len(piece.first) for piece in inner)
        pieces += [Piece(header, bytes([kind]) + leb128(size)), *inner]
    pieces.append(Piece(b"", MARK))
    return b"".join(piece.first for piece in pieces), _difference(pieces)


def _called(runtime: Runtime, node: Node, folder: Path) -> list[int]:
    """Run typical programs in a copy of the interpreter that notes each function's calls."""
    parts = disassembled(runtime.wasm.plain.read_bytes())
    code = bodies(parts[CODE])
    parts[CODE] = code_section([starting_with(_flag(at), body) for at, body in enumerate(code)])
    (folder / "wasm").write_bytes(assembled(parts))
    manifest = runtime.local_manifest() | {"wasm": {"url": str(folder / "wasm"), "size": 0}}
    programs = [program(name) for name in ("core", "library", "typical")]
    asked = {"manifest": manifest, "programs": programs, "flags": [STACK, STACK + len(code)]}
    called: list[int] = node.call("profile", asked)["called"]
    (folder / "wasm").unlink()
    return called


def _flag(function: int) -> bytes:
    """Return the instructions that set a function's byte of the profile to 1."""
    return b"\x41" + leb128(STACK + function, signed=True) + b"\x41\x01\x3a\x00\x00"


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
