"""Divide Python into packs, so that the first result waits for as little as possible.

``core`` holds what it takes to start, print and plot. ``library`` adds pycore's statistics and
grader, ``support`` what NumPy imports, and ``stdlib`` the rest of the standard library. Each
package is a pack of its own.
"""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from likelab.cache import cached_folder, digest, digest_files
from likelab.errors import BuildError
from likelab.node import Node
from likelab.paths import PYCORE
from likelab.report import step
from likelab.runtime.bytecode import compiled, unzip
from likelab.runtime.install import LIB, SITE_PACKAGES, install, modules_in, under
from likelab.runtime.packages import Package, loaded_with, unfamiliar
from likelab.runtime.packs import Blob, blob, pack
from likelab.tools import node_modules
from pycore.running.imports import foreseen, pack_of

INDEX = "/likelab/packs.json"
AFRESH = "/likelab/afresh.json"
TIERS = ["core", "library", "support", "stdlib"]
BRIDGE = ("pyodide/", "_pyodide/")  # Python's end of a bridge to JavaScript, which we leave out.
NO_SOCKETS = b"""
from pycore.running.remote import connect as _connect
HTTPConnection.connect = HTTPSConnection.connect = _connect
"""
HERE = Path(__file__).parent


@dataclass(frozen=True)
class Pack:
    blob: Blob
    needs: list[str]
    optional: bool = False


@dataclass(frozen=True)
class Runtime:
    wasm: Blob
    packs: dict[str, Pack]
    index: dict[str, str]
    """The pack of each module or package that is not in the core."""

    def packs_for(self, source: str) -> list[str]:
        """Return the packs that *source* is sure to need, so that a page can fetch them early."""
        names = {pack_of(name.replace(":", "."), self.index) for name in foreseen(source)}
        return sorted({need for name in names if name for need in self.packs[name].needs})

    @property
    def key(self) -> str:
        return digest(self.wasm.url, [pack.blob.url for pack in self.packs.values()])

    def manifest(self, describe: Callable[[Blob], dict[str, Any]]) -> dict[str, Any]:
        """Return the Manifest of site/app/python/protocol.ts, less the course's files."""
        packs = {
            name: describe(pack.blob) | {"needs": pack.needs, "optional": pack.optional}
            for name, pack in self.packs.items()
        }
        return {"wasm": describe(self.wasm), "packs": packs, "files": {}}

    def local_manifest(self) -> dict[str, Any]:
        return self.manifest(lambda blob: {"url": str(blob.plain), "size": 0})


def assemble(packages: dict[str, Package], node: Node) -> Runtime:
    """Return the runtime that has *packages*, making it only if no earlier build has."""

    def make(folder: Path) -> None:
        runtime = _assemble(packages, node)
        saved = runtime.manifest(_identify) | {"index": runtime.index}
        (folder / "json").write_text(json.dumps(saved), encoding="utf-8")

    wheels = [(p.name, p.version, p.depends) for _, p in sorted(packages.items())]
    own = [path for path in HERE.rglob("*") if path.suffix != ".pyc"]
    sources = digest_files([*PYCORE.rglob("*.py"), *own])
    key = digest(node_modules().parent.name, sources, wheels)
    saved = json.loads((cached_folder("runtime", key, make) / "json").read_bytes())
    packs = {
        name: Pack(Blob(name, Path(entry["folder"])), entry["needs"], entry["optional"])
        for name, entry in saved["packs"].items()
    }
    return Runtime(Blob("wasm", Path(saved["wasm"]["folder"])), packs, saved["index"])


def pycore_sources() -> dict[str, bytes]:
    return {
        path.relative_to(PYCORE.parent).as_posix(): path.read_text(encoding="utf-8").encode()
        for path in PYCORE.rglob("*.py")
    }


def program(name: str) -> str:
    """Return one of the programs that the builder itself runs in Pyodide."""
    return (HERE / "programs" / f"{name}.py").read_text(encoding="utf-8")


def _identify(blob: Blob) -> dict[str, Any]:
    return {"folder": str(blob.folder)}


def _assemble(packages: dict[str, Package], node: Node) -> Runtime:
    pyodide = node_modules() / "pyodide"
    wasm = blob("wasm", (pyodide / "pyodide.asm.wasm").read_bytes())
    stdlib = unzip(pyodide / "python_stdlib.zip")
    stdlib = {name: data for name, data in stdlib.items() if not name.startswith(BRIDGE)}
    stdlib["http/client.py"] += NO_SOCKETS
    with step("Compiling pycore and the standard library to bytecode"):
        files = under(LIB, compiled(stdlib, node))
        files |= under(SITE_PACKAGES, compiled(pycore_sources(), node))

    packs: dict[str, Pack] = {}
    index: dict[str, str] = {}
    made = install([packages[name] for name in sorted(packages)], node.bundle)
    modules = {name: installed.modules for name, installed in made.items()}
    loads = {name: loaded_with(package, modules) for name, package in packages.items()}
    for name, installed in made.items():
        is_optional = name not in ("ipython", "numpy")
        below = TIERS[1:] if is_optional else TIERS[1:-1]
        packs[name] = Pack(installed.blob, [*below, *_with_dependencies(name, loads)], is_optional)
        index |= dict.fromkeys(installed.modules, name)

    with step("Finding what a first run needs"):
        whole = pack("core", files | {INDEX: b'{"numpy": "numpy"}', AFRESH: b"[]"})
        trial = {"core": Pack(whole, []), "numpy": Pack(packs["numpy"].blob, ["numpy"])}
        node.call("use", Runtime(wasm, trial, {}).local_manifest())
        tiers = {
            name: {path: files.pop(path) for path in _modules_used(name, node) if path in files}
            for name in TIERS[:-1]
        }
    tiers["stdlib"] = files
    for at, name in enumerate(TIERS[1:], 1):
        packs[name] = Pack(pack(name, tiers[name]), TIERS[1 : at + 1])
        index |= dict.fromkeys(modules_in(tiers[name]), name)
    afresh = [module for name in unfamiliar(packages) for module in modules[name]]
    lists = {INDEX: json.dumps(index, sort_keys=True).encode(), AFRESH: json.dumps(afresh).encode()}
    core = pack("core", tiers["core"] | lists)
    return Runtime(wasm, {"core": Pack(core, ["core"]), **packs}, index)


def _modules_used(name: str, node: Node) -> list[str]:
    """Run one of the programs in programs/, and return the file of every module that it left."""
    code = program(name)
    code += (
        "\nimport sys\nfor m in [*sys.modules.values()]: print(getattr(m.__spec__, 'origin', ''))"
    )
    result = node.call("run", {"code": code, "seed": "0"})
    if result["status"] != "done":
        raise BuildError(f"pycore does not run in Pyodide:\n{result['events'][-1]['text']}")
    return "".join(event["text"] for event in result["events"] if event["type"] == "text").split()


def _with_dependencies(name: str, depends: dict[str, list[str]]) -> list[str]:
    needs = [name]
    for need in needs:
        needs += [other for other in depends[need] if other not in needs]
    return needs
