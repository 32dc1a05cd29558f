"""What we assume of Pyodide's private parts. After an upgrade, a failure names what broke."""

import json
import re
import subprocess

import pytest

from likelab import protocol_types
from likelab.cache import digest
from likelab.paths import SITE
from likelab.runtime.interpreter import DIGEST, adapt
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
const [trimmer, script, wanted] = process.argv.slice(1);
const { trim } = await import(trimmer);
await trim(readFileSync(script, "utf8"), readFileSync(wanted, "utf8"), () => ({ code: "" }));
"""
MEMORY_OF = """
import { readFileSync } from "node:fs";
const nowhere = new WebAssembly.Global({ value: "i32", mutable: true });
const all = (value) => new Proxy({}, { get: () => value });
const imports = new Proxy({}, { get: (_, name) => all(name === "GOT.func" ? nowhere : () => 0) });
const { instance } = await WebAssembly.instantiate(readFileSync(0), imports);
process.stdout.write(new Uint8Array(instance.exports.memory.buffer));
"""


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
    def memory_of(module):
        command = [NODE, "--input-type=module", "-e", MEMORY_OF]
        return bytearray(subprocess.check_output(command, input=module))

    original = (pyodide / "pyodide.asm.wasm").read_bytes()
    adapted, files = adapt(original)
    expected, memory = memory_of(original), memory_of(adapted)
    assert digest(bytes(memory)) != digest(bytes(expected))
    for path, contents in files.items():
        address = int(path.rpartition("/")[2])
        memory[address : address + len(contents)] = contents
    assert digest(bytes(memory)) == digest(bytes(expected))


def test_every_edit_of_trim_mjs_applies(pyodide):
    paths = [(OURS / "trim.mjs").as_uri(), pyodide / "pyodide.asm.mjs", OURS / "emscripten.ts"]
    subprocess.run([NODE, "--input-type=module", "-e", TRIM, *paths], check=True)


def test_both_sides_have_the_same_messages():
    written = protocol_types.TARGET.read_text("utf-8")
    assert written == protocol_types.typescript(), "Run python -m likelab.protocol_types"
