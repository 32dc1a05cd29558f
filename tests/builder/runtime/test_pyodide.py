"""What we assume of Pyodide's private parts. After an upgrade, a failure names what broke."""

import json
import re
import subprocess

import pytest

from likelab import protocol_types
from likelab.cache import digest
from likelab.paths import SITE
from likelab.runtime.interpreter import DIGEST, adapt
from likelab.runtime.symbols import SCRIPT_EXPORTS, SYMBOLS
from likelab.tools import NODE, RELEASE, node_modules

OURS = SITE / "app" / "pyodide"
INTERFACES = dict(
    re.findall(
        r"(?ms)^export interface (\w+) {(.*?)^}", (OURS / "emscripten.ts").read_text("utf-8")
    )
)
ASSUMPTIONS = {
    "a library's handle holds its name where linker.ts looks": r"UTF8ToString\(handle\+36\)",
    "and a copy of its file": r"handle\+28\b.{0,60}handle\+32\b",
    "a folder's mknod makes a file": r"mknod\(parent,name,mode,dev\)\{return MEMFS",
    "a file's bytes are its contents, up to usedBytes": r"node\.usedBytes=0;node\.contents=",
    "open files are a list by descriptor": r"FS\.streams\[fd\]",
    "a JavaScript function's signature is its sig": r"\w\.sig=\"",
    "the module can be instantiated by its caller": r"Module\[\"instantiateWasm\"\]",
}
TRIM = """
import { readFileSync } from "node:fs";
import { transform } from "esbuild";
const [trimmer, script, wanted] = process.argv.slice(1);
const { trim } = await import(trimmer);
console.log(await trim(readFileSync(script, "utf8"), readFileSync(wanted, "utf8"), transform));
"""
INSTANTIATE = """
import { readFileSync } from "node:fs";
const nowhere = new WebAssembly.Global({ value: "i32", mutable: true });
const all = (value) => new Proxy({}, { get: () => value });
const imports = new Proxy({}, { get: (_, name) => all(name === "GOT.func" ? nowhere : () => 0) });
const { exports } = (await WebAssembly.instantiate(readFileSync(0), imports)).instance;
"""
MEMORY = "process.stdout.write(new Uint8Array(exports.memory.buffer));"
# A function's name in JavaScript is its number in the module.
EXPORTS_AND_TABLE = """
const table = exports.__indirect_function_table;
const values = Object.entries(exports).map(([name, value]) => [name, value.value ?? value.name]);
const slots = Array.from({ length: table.length }, (_, slot) => table.get(slot)?.name);
console.log(JSON.stringify([Object.fromEntries(values), slots]));
"""


def in_instance(module, code):
    command = [NODE, "--input-type=module", "-e", INSTANTIATE + code]
    return subprocess.check_output(command, input=module)


def members(interface):
    return re.findall(r"(?m)^  (\w+)[(:]", INTERFACES[interface])


@pytest.fixture(scope="module")
def pyodide():
    return node_modules() / "pyodide"


@pytest.fixture(scope="module")
def script(pyodide):
    return (pyodide / "pyodide.asm.mjs").read_text("utf-8")


def test_release_json_has_pyodides_versions(pyodide):
    info = json.loads((pyodide / "pyodide-lock.json").read_bytes())["info"]
    assert {name: info[name] for name in RELEASE} == RELEASE


@pytest.mark.parametrize("assumption", ASSUMPTIONS)
def test_the_script_works_as_assumed(script, assumption):
    assert bool(re.search(ASSUMPTIONS[assumption], script)), assumption


def test_the_script_has_all_that_emscripten_ts_names(script):
    names = [name for part in ("Emscripten", "FileSystem", "Dylink") for name in members(part)]
    assert len(names) > 30 and set(names) - set(re.findall(r"\w+", script)) == set()


def test_python_imports_all_that_boot_ts_replaces(pyodide):
    boot = (OURS / "boot.ts").read_text("utf-8")
    names = re.findall(r'(?:env\.|wrap\(")(\w+)', boot)
    wasm = (pyodide / "pyodide.asm.wasm").read_bytes()
    absent = [name for name in names if bytes([len(name)]) + name.encode() not in wasm]
    assert len(names) >= 5 and absent == []


def test_the_addresses_of_constant_tables_are_for_this_interpreter(pyodide):
    assert digest((pyodide / "pyodide.asm.wasm").read_bytes()) == DIGEST


def test_the_adapted_module_and_its_files_make_the_same_memory(pyodide):
    original = (pyodide / "pyodide.asm.wasm").read_bytes()
    adapted, files = adapt(original)
    del files[SYMBOLS]
    expected, memory = (bytearray(in_instance(module, MEMORY)) for module in (original, adapted))
    assert digest(bytes(memory)) != digest(bytes(expected))
    for path, contents in files.items():
        address = int(path.rpartition("/")[2])
        memory[address : address + len(contents)] = contents
    assert digest(bytes(memory)) == digest(bytes(expected))


def test_each_listed_address_holds_what_was_exported(pyodide):
    original = (pyodide / "pyodide.asm.wasm").read_bytes()
    adapted, files = adapt(original)
    exports, first_slots = json.loads(in_instance(original, EXPORTS_AND_TABLE))
    kept, slots = json.loads(in_instance(adapted, EXPORTS_AND_TABLE))
    addresses = json.loads(files[SYMBOLS])
    assert slots[: len(first_slots)] == first_slots
    added = slots[len(first_slots) :]
    assert len(set(added) - set(first_slots)) == len(added), "A function has a second address."
    assert 0 not in addresses.values()
    assert kept == {name: exports[name] for name in SCRIPT_EXPORTS.split()}
    for name, value in exports.items():
        assert (slots[addresses[name]] if isinstance(value, str) else addresses[name]) == value


def test_every_edit_of_trim_mjs_applies_and_the_rest_has_its_exports(pyodide):
    paths = [(OURS / "trim.mjs").as_uri(), pyodide / "pyodide.asm.mjs", OURS / "emscripten.ts"]
    command = [NODE, "--input-type=module", "-e", TRIM, *paths]
    trimmed = subprocess.check_output(command, cwd=node_modules().parent, text=True)
    missing = set(re.findall(r"wasmExports\d*\.(\w+)", trimmed)) - set(SCRIPT_EXPORTS.split())
    assert missing == {"memory", "__indirect_function_table", "__cpp_exception"}  # These all stay.


def test_both_sides_have_the_same_messages():
    written = protocol_types.TARGET.read_text("utf-8")
    assert written == protocol_types.typescript(), "Run python -m likelab.protocol_types"
