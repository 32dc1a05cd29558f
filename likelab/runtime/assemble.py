"""Divide Python into packs, so that the first result waits for as little as possible.

``core`` holds what it takes to start, print and plot. ``library`` adds pycore's statistics and
grader, ``support`` what it takes to link and import NumPy, ``common`` what pandas, SciPy and
matplotlib import, and ``stdlib`` the rest of the standard library. Each package is a pack of its
own, or two.
"""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from likelab.cache import cached_folder, digest, digest_files
from likelab.errors import BuildError
from likelab.node import Node
from likelab.paths import PYCORE
from likelab.report import step
from likelab.runtime.bytecode import compiled, unzip
from likelab.runtime.divide import divide
from likelab.runtime.install import LIB, SITE_PACKAGES, install, modules_in, under
from likelab.runtime.interpreter import CONSTANT_TABLES, adapt
from likelab.runtime.packages import Package, loaded_with, unvetted
from likelab.runtime.packs import Blob, Files, blob, pack
from likelab.runtime.symbols import SYMBOLS
from likelab.tools import node_modules
from pycore.running.imports import certain_imports, pack_of

INDEX = "/likelab/packs.json"
RUN_ONLY = "/likelab/run_only.json"
TIERS = ["core", "library", "support", "common", "stdlib"]
ALWAYS_KEPT = ("ipython", "numpy")
PROFILED = ["pandas", "scipy", "matplotlib"]
"""The packages that have a typical program in programs/."""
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
        names = [pack_of(name.replace(":", "."), self.index) for name in certain_imports(source)]
        return [*dict.fromkeys(need for name in names if name for need in self.packs[name].needs)]

    @property
    def key(self) -> str:
        return digest(self.wasm.url, [pack.blob.url for pack in self.packs.values()])

    def manifest(self, describe: Callable[[Blob], dict[str, Any]]) -> dict[str, Any]:
        """Return the Manifest of site/app/python/protocol.ts, less the course's files."""
        packs = {
            name: describe(pack.blob) | {"needs": pack.needs, "optional": pack.optional}
            for name, pack in self.packs.items()
        }
        constants = [table[:2] for table in CONSTANT_TABLES]
        return {"wasm": describe(self.wasm), "constants": constants, "packs": packs, "files": {}}

    def local_manifest(self) -> dict[str, Any]:
        return self.manifest(lambda blob: {"url": str(blob.plain), "size": 0})


def assemble(packages: dict[str, Package], node: Node) -> Runtime:
    """Return the runtime that has *packages*, from the cache if an earlier build made it."""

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


def core_pack(files: Files, support: Files) -> Blob:
    """Return the core. It lists the file of symbols, so that reading that fetches `support`."""
    return pack("core", files, ("support", {SYMBOLS: support[SYMBOLS]}))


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
    module, data = adapt((pyodide / "pyodide.asm.wasm").read_bytes())
    wasm = blob("wasm", module)
    stdlib = unzip(pyodide / "python_stdlib.zip")
    stdlib = {name: data for name, data in stdlib.items() if not name.startswith(BRIDGE)}
    stdlib["http/client.py"] += NO_SOCKETS
    with step("Compiling pycore and the standard library to bytecode"):
        files = under(LIB, compiled(stdlib, node))
        files |= under(SITE_PACKAGES, compiled(pycore_sources(), node))

    made = install([packages[name] for name in sorted(packages)], node.bundle)
    modules = {name: installed.modules for name, installed in made.items()}
    loads = {name: loaded_with(package, modules) for name, package in packages.items()}
    index = {module: name for name in made for module in modules[name]}
    packs = {name: Pack(made[name].blob, _with_dependencies(name, loads)) for name in made}
    depends = {name: [n for n in p.depends if n in packages] for name, p in packages.items()}
    profiled = {n for name in PROFILED if name in packs for n in _with_dependencies(name, depends)}
    opened = _opened(wasm, files | data, {n: packs[n] for n in sorted(profiled)}, index, node)
    packs = _published(packs, profiled, opened, index)

    with step("Finding what a first run needs"):
        whole = pack("core", files | data | _lists({"numpy": "numpy"}))
        trial = {"core": Pack(whole, []), "numpy": Pack(packs["numpy"].blob, ["numpy"])}
        node.call("use", Runtime(wasm, trial, {}).local_manifest())
        tiers = {
            name: {path: files.pop(path) for path in _modules_used(name, node) if path in files}
            for name in TIERS[:3]
        }
    tiers["common"] = {path: files.pop(path) for path in sorted(opened) if path in files}
    tiers["support"][SYMBOLS] = data.pop(SYMBOLS)
    tiers["stdlib"] = files
    for at, name in enumerate(TIERS[1:], 1):
        packs[name] = Pack(pack(name, tiers[name]), TIERS[1 : at + 1])
        index |= dict.fromkeys(modules_in(tiers[name]), name)
    run_only = [module for name in unvetted(packages) for module in modules[name]]
    core = core_pack(tiers["core"] | data | _lists(index, run_only), tiers["support"])
    return Runtime(wasm, {"core": Pack(core, ["core"]), **packs}, index)


def _lists(index: dict[str, str], run_only: Sequence[str] = ()) -> dict[str, bytes]:
    """Return the files that pycore.kernel reads at its start."""
    return {
        INDEX: json.dumps(index, sort_keys=True).encode(),
        RUN_ONLY: json.dumps(run_only).encode(),
    }


def _published(
    whole: dict[str, Pack], profiled: set[str], opened: set[str], index: dict[str, str]
) -> dict[str, Pack]:
    """Return the packages' packs, with the large ones divided. Add the second packs to *index*."""
    large = sorted(profiled.difference(ALWAYS_KEPT))
    divided = {name: parts for name in large if (parts := divide(whole[name].blob, opened))}
    packs = {}
    for name, one in whole.items():
        if name in ALWAYS_KEPT:
            needs = [*TIERS[1:3], *one.needs]
        elif name in profiled:
            needs = [*TIERS[1:4], *one.needs]
        else:  # It has no profile, so it may read any of the standard library or its dependencies.
            rests = [divided[need].rest.name for need in one.needs if need in divided]
            needs = [*TIERS[1:], *one.needs, *rests]
        first = divided[name].first if name in divided else one.blob
        packs[name] = Pack(first, needs, optional=name not in ALWAYS_KEPT)
    for name, parts in divided.items():
        needs = [*TIERS[1:], *whole[name].needs, parts.rest.name]
        packs[parts.rest.name] = Pack(parts.rest, needs, optional=True)
        index |= dict.fromkeys(parts.modules, parts.rest.name)
    return packs


def _opened(
    wasm: Blob, files: Files, packs: dict[str, Pack], index: dict[str, str], node: Node
) -> set[str]:
    """Return the files that the typical programs for these packages open."""
    programs = [program(f"with_{name}") for name in PROFILED if name in packs]
    if not programs:
        return set()

    def make(folder: Path) -> None:
        listed = {module: name for module, name in index.items() if name in packs}
        core = Pack(pack("core", {**files, **_lists(listed)}), [])
        manifest = Runtime(wasm, {"core": core, **packs}, {}).local_manifest()
        with step("Finding what is read of each package"):
            found = node.call("profile", {"manifest": manifest, "programs": programs})
        (folder / "json").write_text(json.dumps(found["opened"]), encoding="utf-8")

    key = digest(programs, sorted(files), sorted(pack.blob.url for pack in packs.values()))
    return set(json.loads((cached_folder("opened", key, make) / "json").read_bytes()))


def _modules_used(name: str, node: Node) -> list[str]:
    """Run one of the programs in programs/, and return the file of every module that it loaded."""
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
