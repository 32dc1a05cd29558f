"""Replace most of the interpreter's exports by a list of addresses.

An instance makes a JavaScript object for each export, and there are over 8,000. Only the linker of
compiled extensions needs them, and it can look up the few that it wants.
"""

import json

from likelab.runtime.patches.assembler import leb128, vector
from likelab.runtime.patches.wasm import ELEMENT, SEGMENT_HEADER, Reader, sized

TABLE, GLOBAL, EXPORT = 4, 6, 7
FUNCTION_KIND, GLOBAL_KIND = b"\x00", b"\x03"
IMPORTED_GLOBALS = 280
SYMBOLS = "/likelab/symbols.json"
"""The file that gives each function's slot in the table, and each variable's place in memory."""
SCRIPT_EXPORTS = """
    PyErr_Print PyImport_ImportModule PyObject_CallMethod Py_EMSCRIPTEN_SIGNAL_HANDLING
    _PyEM_EMSCRIPTEN_TRAMPOLINE_OFFSET _PyRuntime __cxa_decrement_exception_refcount __cxa_demangle
    __cxa_increment_exception_refcount __dl_seterr __funcs_on_exit __get_exception_message
    __heap_base __main_argc_argv __stack_pointer __thrown_object_from_unwind_exception __trap
    __wasm_call_ctors _emscripten_find_dylib _emscripten_stack_alloc _emscripten_stack_restore
    _emscripten_tempret_get _emscripten_tempret_set _emscripten_timeout _environ calloc
    emscripten_builtin_memalign emscripten_get_sbrk_ptr emscripten_log emscripten_stack_get_base
    emscripten_stack_get_current emscripten_stack_get_end emscripten_stack_init fflush fileno free
    htonl htons in6addr_loopback malloc memcpy ntohs realloc sbrk socket strerror
"""
"""The functions and variables that Emscripten's script and site/app/pyodide use by name."""


def unexported(parts: dict[int, bytes]) -> tuple[dict[int, bytes], bytes]:
    """Return the sections that replace some of a module's *parts*, and the contents of SYMBOLS."""
    table = Reader(parts[ELEMENT][SEGMENT_HEADER:]).numbers()
    slots = {function: slot for slot, function in enumerate(table, 1)}
    values = _global_values(parts[GLOBAL])
    wanted = set(SCRIPT_EXPORTS.split())
    kept, addresses = [], {}
    exports = Reader(parts[EXPORT])
    for _ in range(exports.number()):
        name, kind, index = exports.sized().decode(), exports.read(1), exports.number()
        if kind == FUNCTION_KIND:
            if index not in slots:
                table.append(index)
                slots[index] = len(table)
            addresses[name] = slots[index]
        elif kind == GLOBAL_KIND:
            addresses[name] = values[index - IMPORTED_GLOBALS]
        if name in wanted or name not in addresses:
            kept.append(sized(name.encode()) + kind + leb128(index))
    addresses["open64"] = addresses["open"]

    tables = Reader(parts[TABLE])
    before, _, after = tables.read(3), tables.number(), tables.read()  # The first table's size.
    sections = {
        TABLE: before + leb128(1 + len(table)) + after,
        EXPORT: vector(kept),
        ELEMENT: parts[ELEMENT][:SEGMENT_HEADER] + vector([*map(leb128, table)]),
    }
    return sections, json.dumps(addresses, separators=(",", ":")).encode()


def _global_values(section: bytes) -> list[int]:
    reader, values = Reader(section), []
    for _ in range(reader.number()):
        _, value, _ = reader.read(3), reader.number(), reader.read(1)  # Its type, i32.const N, end
        values.append(value)
    return values
