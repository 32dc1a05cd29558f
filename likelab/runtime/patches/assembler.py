"""Assemble the few WebAssembly instructions that the patches use, from the folded text format.

A build has Python and no compiler. The text may name functions, globals and types of the module
that it is to join, which an assembler of whole modules does not allow.
"""

import re
import struct
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

Form = list[Any]
"""An S-expression: a list of strings and forms."""

TYPES = {"i32": 0x7F, "i64": 0x7E, "f64": 0x7C}
PLAIN = {
    "return": 0x0F,
    "select": 0x1B,
    "i32.eqz": 0x45,
    "i32.eq": 0x46,
    "i32.ne": 0x47,
    "i32.lt_s": 0x48,
    "i32.lt_u": 0x49,
    "i32.ge_s": 0x4E,
    "i64.ne": 0x52,
    "f64.eq": 0x61,
    "f64.ne": 0x62,
    "f64.lt": 0x63,
    "f64.ge": 0x66,
    "i32.add": 0x6A,
    "i32.sub": 0x6B,
    "i32.mul": 0x6C,
    "i32.and": 0x71,
    "i32.or": 0x72,
    "i32.shr_u": 0x76,
    "i64.sub": 0x7D,
    "f64.abs": 0x99,
    "f64.neg": 0x9A,
    "f64.add": 0xA0,
    "f64.sub": 0xA1,
    "i64.extend_i32_s": 0xAC,
    "i64.extend32_s": 0xC4,
}
INDEXED = {
    "call": 0x10,
    "local.get": 0x20,
    "local.set": 0x21,
    "local.tee": 0x22,
    "global.get": 0x23,
    "global.set": 0x24,
}
BLOCKS = {"block": 0x02, "loop": 0x03}
BRANCHES = {"br": 0x0C, "br_if": 0x0D}
MEMORY = {  # The opcode, then the logarithm of the alignment.
    "i32.load": b"\x28\x02",
    "i64.load": b"\x29\x03",
    "f64.load": b"\x2b\x03",
    "i32.load8_u": b"\x2d\x00",
    "i64.load32_s": b"\x34\x02",
    "i32.store": b"\x36\x02",
    "i64.store": b"\x37\x03",
}
NO_RESULT, END = b"\x40", b"\x0b"


def parse(text: str) -> Form:
    """Return the S-expressions in *text*, less its comments."""
    stack: list[Form] = [[]]
    for token in re.findall(r';;.*|"[^"]*"|[()]|[^\s()]+', text):
        if token == "(":
            stack.append([])
        elif token == ")":
            stack[-2].append(stack[-1])
            stack.pop()
        elif not token.startswith(";;"):
            stack[-1].append(token)
    [forms] = stack
    return forms


def leb128(value: int, signed: bool = False) -> bytes:
    """Return *value* in WebAssembly's encoding of integers: seven bits to a byte."""
    if value in (range(-64, 64) if signed else range(128)):
        return bytes([value & 0x7F])
    return bytes([value & 0x7F | 0x80]) + leb128(value >> 7, signed)


def vector(items: Sequence[bytes]) -> bytes:
    return leb128(len(items)) + b"".join(items)


def function(forms: Form, names: Mapping[str, int]) -> tuple[bytes, bytes]:
    """Return the type and the body of a function, given its declarations and instructions."""
    declared = {
        kind: [form for form in forms if form[0] == kind] for kind in ("param", "result", "local")
    }
    params, results, others = (
        [bytes([TYPES[form[-1]]]) for form in group] for group in declared.values()
    )
    variables = {form[1]: at for at, form in enumerate(declared["param"] + declared["local"])}
    code = instructions([form for form in forms if form[0] not in declared], {**names, **variables})
    body = vector([leb128(1) + kind for kind in others]) + code + END
    return b"\x60" + vector(params) + vector(results), body


def instructions(forms: Form, names: Mapping[str, int], labels: Sequence[str] = ()) -> bytes:
    """Return the code of *forms*. *labels* are those of the blocks around, innermost first."""
    return b"".join(part for form in forms for part in _instruction(form, names, labels))


def _instruction(form: Form, names: Mapping[str, int], labels: Sequence[str]) -> Iterator[bytes]:
    operator, *rest = form
    argument = rest.pop(0) if rest and isinstance(rest[0], str) else "0"

    def number() -> int:
        word = argument.removeprefix("offset=")
        return names[word] if word.startswith("$") else int(word, 0)

    if operator in BLOCKS:
        yield bytes([BLOCKS[operator]]) + NO_RESULT
        yield instructions(rest, names, [argument, *labels]) + END
        return
    if operator == "if":
        condition, (_, *consequence) = rest
        yield instructions([condition], names, labels) + b"\x04" + NO_RESULT
        yield instructions(consequence, names, ["", *labels]) + END
        return
    yield instructions(rest, names, labels)
    if operator in PLAIN:
        yield bytes([PLAIN[operator]])
    elif operator in BRANCHES:
        yield bytes([BRANCHES[operator]]) + leb128(labels.index(argument))
    elif operator in MEMORY:
        yield MEMORY[operator] + leb128(number())
    elif operator == "call_indirect":
        yield b"\x11" + leb128(number()) + b"\x00"
    elif operator == "i32.const":
        yield b"\x41" + leb128(number(), signed=True)
    elif operator == "f64.const":
        yield b"\x44" + struct.pack("<d", float(argument))
    else:
        yield bytes([INDEXED[operator]]) + leb128(number())
