"""Apply a patch to a compiled extension, which is one of Emscripten's side modules.

A patch is a list of these forms, whose instructions are in WebAssembly's text format:

    (define $name 12 ...)       Name numbers: indices in the module, offsets and constants.
    (data $name "text")         Add a C string, or with numbers for "text" an array of ints.
    (func $name ...)            Add a function.
    (pointer $name $function)   Add a function to the table, so that C can call it by pointer.
    (wrap $function ...)        Replace a function by one that may call $function.original.
    (edit $function 2 (old ...) (new ...))
                                Replace instructions, which must occur exactly that many times.

Everything is added at the end of its section, so no index in the module changes.
"""

import io
import struct
from collections.abc import Iterator, Mapping, Sequence

from likelab.runtime.patches.assembler import Form, function, instructions, leb128, vector

HEADER = b"\0asm\x01\0\0\0"
DYLINK, TYPE, FUNCTION, ELEMENT, CODE, DATA = 0, 1, 3, 9, 10, 11
MEMORY_INFO = b"\x08dylink.0\x01"
SEGMENT_HEADER = 5
"""The bytes that say that a section has one segment, placed at the module's base."""


class Reader(io.BytesIO):
    def number(self) -> int:
        [byte] = self.read(1)
        return byte if byte < 0x80 else (byte & 0x7F) | self.number() << 7

    def numbers(self) -> list[int]:
        return [self.number() for _ in range(self.number())]

    def sized(self) -> bytes:
        return self.read(self.number())


class SideModule:
    def __init__(self, binary: bytes) -> None:
        self.sections = disassembled(binary)

        info = Reader(Reader(self.sections[DYLINK].removeprefix(MEMORY_INFO)).sized())
        memory_size, self.alignment = info.number(), info.number()
        self.data = Reader(self.sections[DATA][SEGMENT_HEADER:]).sized().ljust(memory_size, b"\0")
        self.table = Reader(self.sections[ELEMENT][SEGMENT_HEADER:]).numbers()

        types = Reader(self.sections[TYPE])
        self.type_count, self.types = types.number(), types.read()
        self.signatures = Reader(self.sections[FUNCTION]).numbers()
        self.bodies = bodies(self.sections[CODE])

    def define(self, at: int, signature: bytes, body: bytes) -> None:
        """Set the type and body of the module's own function number *at*."""
        self.signatures[at], self.bodies[at] = self.type_count, body
        self.type_count, self.types = self.type_count + 1, self.types + signature

    def copy(self, at: int) -> int:
        """Add a copy of the module's own function number *at*, and return its number."""
        self.signatures.append(self.signatures[at])
        self.bodies.append(self.bodies[at])
        return len(self.bodies) - 1

    def __bytes__(self) -> bytes:
        info = [len(self.data), self.alignment, len(self.table), 0]
        parts = self.sections | {
            DYLINK: MEMORY_INFO + sized(b"".join(map(leb128, info))),
            TYPE: leb128(self.type_count) + self.types,
            FUNCTION: _numbers(self.signatures),
            ELEMENT: self.sections[ELEMENT][:SEGMENT_HEADER] + _numbers(self.table),
            CODE: code_section(self.bodies),
            DATA: self.sections[DATA][:SEGMENT_HEADER] + sized(self.data),
        }
        return assembled(parts)


def sections(module: bytes) -> Iterator[tuple[int, bytes, bytes]]:
    """Yield each section's kind, its header and its contents."""
    reader = Reader(module)
    reader.seek(len(HEADER))
    while (start := reader.tell()) < len(module):
        [kind], size = reader.read(1), reader.number()
        yield kind, module[start : reader.tell()], reader.read(size)


def disassembled(module: bytes) -> dict[int, bytes]:
    return {kind: contents for kind, _, contents in sections(module)}


def assembled(parts: Mapping[int, bytes]) -> bytes:
    return HEADER + b"".join(bytes([kind]) + sized(data) for kind, data in parts.items())


def bodies(section: bytes) -> list[bytes]:
    """Return the functions of a code section."""
    reader = Reader(section)
    return [reader.sized() for _ in range(reader.number())]


def code_section(functions: Sequence[bytes]) -> bytes:
    return vector([sized(body) for body in functions])


def patched(binary: bytes, patch: Form) -> bytes:
    """Return *binary* with *patch* applied. It must define $imported_functions, their count."""
    module = SideModule(binary)
    names: dict[str, int] = {}
    for kind, name, *rest in patch:
        if kind == "define":
            words = [name, *rest]
            names |= {name: int(n, 0) for name, n in zip(words[::2], words[1::2], strict=True)}
        elif kind == "data":
            module.data += bytes(-len(module.data) % 8)
            names[name] = len(module.data)
            module.data += _constant(rest)
        elif kind == "pointer":
            names[name] = len(module.table)
            module.table.append(names[rest[0]])
        else:
            _change_code(module, names, kind, name, rest)
    return bytes(module)


def _change_code(
    module: SideModule, names: dict[str, int], kind: str, name: str, rest: Form
) -> None:
    first = names["$imported_functions"]
    if kind == "func":
        names[name] = first + module.copy(0)
    at = names[name] - first
    if kind == "wrap":
        names[f"{name}.original"] = first + module.copy(at)
    if kind == "edit":
        times, old, new = int(rest[0]), *(instructions(form[1:], names) for form in rest[1:])
        if (found := module.bodies[at].count(old)) != times:
            raise ValueError(f"{name} has {old.hex(' ')} {found} times, and not {times}")
        module.bodies[at] = module.bodies[at].replace(old, new)
    else:
        module.define(at, *function(rest, names))


def _constant(words: Sequence[str]) -> bytes:
    if words[0].startswith('"'):
        return "".join(word.strip('"') for word in words).encode() + b"\0"
    return struct.pack(f"<{len(words)}i", *map(int, words))


def sized(data: bytes) -> bytes:
    return leb128(len(data)) + data


def _numbers(values: Sequence[int]) -> bytes:
    return vector([leb128(value) for value in values])
