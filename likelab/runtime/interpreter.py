"""Adapt Pyodide's WebAssembly module, so that it starts sooner and stays optimised.

The numbers here hold for one release of Pyodide. Functions are numbered by their place in the
code section.
"""

from itertools import pairwise
from typing import NamedTuple

from likelab.cache import digest
from likelab.errors import BuildError
from likelab.runtime.patches.assembler import leb128, vector
from likelab.runtime.patches.wasm import (
    CODE,
    DATA,
    Reader,
    assembled,
    bodies,
    code_section,
    disassembled,
    sized,
)
from likelab.runtime.symbols import SYMBOLS, unexported

DIGEST = "c6aee4b5a108378c"
"""The digest of the module that these numbers are for."""
DATA_COUNT = 12
EVAL_LOOP = 3525
"""_PyEval_EvalFrameDefault, which runs Python's bytecode."""
UNREACHED_TRY = bytes.fromhex("4100 0440 0640 4100 0800 19 0b 0b")
"""(if (i32.const 0) (try (do (throw 0 (i32.const 0))) (catch_all)))"""
STACK = 0x800000
"""An address deep in the stack, which is in no snapshot and which few programs reach."""
SEGMENTS = "/likelab/memory"
"""The folder of the core pack that holds the initial memory, in files named by their addresses."""


class Table(NamedTuple):
    """Whole pages of constants, and the functions that read them."""

    start: int
    end: int
    readers: range


CONSTANT_TABLES = [
    Table(0xC5000, 0x152000, range(6690, 6790)),  # The maps of the CJK codecs.
    Table(0x182000, 0x1EC000, range(6843, 6846)),  # The names of Unicode's characters.
    Table(0x2B3000, 0x2CF000, range(13466, 13471)),  # The maps of the C library's iconv.
]
"""The first part of the interpreter lacks these, so snapshots and checkpoints leave them out."""


def adapt(module: bytes) -> tuple[bytes, dict[str, bytes]]:
    """Return the module that a site ships, and files that hold its initial memory and symbols.

    The module keeps only the constant tables, as a snapshot would overwrite the rest of its data.
    """
    if digest(module) != DIGEST:
        raise BuildError(f"The numbers in {__name__} are for another release of Pyodide.")
    parts = disassembled(module)
    del parts[DATA_COUNT]

    # V8 guesses the targets of indirect calls, and discards a function's optimised code whenever
    # it is wrong, unless the function has a `try`. Optimising this one takes up to half a second.
    code = bodies(parts[CODE])
    code[EVAL_LOOP] = starting_with(UNREACHED_TRY, code[EVAL_LOOP])
    parts[CODE] = code_section(code)

    memory = initial_memory(parts[DATA])
    parts[DATA] = vector([_segment(start, memory[start:end]) for start, end, _ in CONSTANT_TABLES])
    edges = [0, *(edge for table in CONSTANT_TABLES for edge in table[:2]), len(memory)]
    files = {f"{SEGMENTS}/{start}": memory[start:end] for start, end in [*pairwise(edges)][::2]}
    sections, files[SYMBOLS] = unexported(parts)
    return assembled(parts | sections), files


def initial_memory(section: bytes) -> bytes:
    """Return the memory that a data section describes. Its segments are in order."""
    reader, memory = Reader(section), bytearray()
    for _ in range(reader.number()):
        _, address, _ = reader.read(2), reader.number(), reader.read(1)  # i32.const N, end
        memory += bytes(address - len(memory)) + reader.sized()
    return bytes(memory)


def starting_with(instructions: bytes, body: bytes) -> bytes:
    """Return a function's body with *instructions* put in after its locals."""
    reader = Reader(body)
    for _ in range(reader.number()):
        reader.number()
        if reader.read(1) in b"\x63\x64":  # A reference, and then its type.
            reader.number()
    return body[: reader.tell()] + instructions + reader.read()


def _segment(address: int, contents: bytes) -> bytes:
    return b"\x00\x41" + leb128(address, signed=True) + b"\x0b" + sized(contents)
