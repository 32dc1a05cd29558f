"""Stock Pyodide, PyScript and JupyterLite, self-hosted on the Pyodide that Likelab ships.

Each has the fastest setup that its makers document, and a bare page with no lesson in it.
"""

import hashlib
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from string import Template
from urllib.parse import quote, urlencode

from benchmarks.host import Host
from likelab.cache import cached_folder, digest
from likelab.report import step
from likelab.runtime.bytecode import pinned_wheels
from likelab.runtime.distribution import LOCK
from likelab.runtime.packages import canonical, pinned, resolve
from likelab.tools import NETWORK_REMEDY, NODE, call, download_wheels, node_modules

PAGES = Path(__file__).with_name("pages")
PYSCRIPT = "@pyscript/core@0.7.31"
JUPYTERLITE = ["jupyterlite-core==0.8.8", "jupyterlite-pyodide-kernel==0.8.8"]
PYODIDE_FILES = ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip"]
# JupyterLite's kernel installs all of these, one after another unless it is told to preload them.
KERNEL_NEEDS = ["micropip", "ipython", "jedi"]
KERNEL_OWN = ["piplite", "ipykernel", "pyodide-kernel"]
STACK = ["matplotlib", "pandas", "scipy"]
COMM = "comm==0.2.3"

ENDING = "The program has ended."
"""A peer has shown its result when this is on the page."""


def peer_files(mirror: str | None) -> dict[str, bytes]:
    """Return all that the peers' host serves. The STACK is there only if a *mirror* is given."""
    pyodide, lite = node_modules() / "pyodide", _jupyterlite()
    files = {f"pyodide/{name}": (pyodide / name).read_bytes() for name in PYODIDE_FILES}
    files["worker.js"] = (PAGES / "worker.js").read_bytes()
    for prefix, folder in {"pyscript": _pyscript(), "lite": lite / "site"}.items():
        for path in folder.rglob("*"):
            if path.is_file() and path.suffix != ".map":
                files[f"{prefix}/{path.relative_to(folder).as_posix()}"] = path.read_bytes()

    lock = json.loads((pyodide / LOCK).read_bytes())
    known = {canonical(name): entry for name, entry in lock["packages"].items()}
    wheels = [*(lite / "wheels").iterdir(), *pinned_wheels().glob("numpy-*.whl")]
    named = {wheel.name: wheel for wheel in wheels}
    if mirror:
        for name, package in resolve(STACK, mirror).items():
            if name not in pinned():
                named[known[name]["file_name"]] = package.wheel
    for file_name, wheel in named.items():
        project, version = file_name.split("-")[:2]
        name, data = canonical(project), wheel.read_bytes()
        new = {"name": name, "depends": [], "imports": [project], "install_dir": "site"}
        entry = known.get(name) or lock["packages"].setdefault(name, new)
        entry.update(file_name=file_name, version=version, sha256=hashlib.sha256(data).hexdigest())
        files[f"pyodide/{file_name}"] = data
    return files | {f"pyodide/{LOCK}": json.dumps(lock).encode()}


def stock(host: Host, code: str, packages: tuple[str, ...] = ()) -> str:
    """Return the address of a page that runs *code* in a module worker."""
    return _page(host, "stock", program=json.dumps({"code": _ended(code), "packages": packages}))


def pyscript(host: Host, code: str) -> str:
    """The same for PyScript, on the main thread, as its workers want special headers."""
    return _page(host, "pyscript", code=_ended(code))


def jupyterlite(host: Host, code: str) -> str:
    """The same for JupyterLite's lightest application."""
    query = urlencode({"kernel": "python", "code": _ended(code)}, quote_via=quote)
    return f"{host.url}lite/repl/index.html?{query}"


def _ended(code: str) -> str:
    # In two halves, so that a traceback which quotes the line does not count as a result.
    return f"{code}\nprint({ENDING[:9]!r} + {ENDING[9:]!r})"


def _page(host: Host, name: str, **fields: str) -> str:
    html = Template((PAGES / f"{name}.html").read_text("utf-8")).substitute(fields)
    return host.add(f"{name}-{digest(html)}.html", html.encode())


def _pyscript() -> Path:
    def fetch(folder: Path) -> None:
        npm = next(NODE.parents[1].glob("**/npm/bin/npm-cli.js"))
        with step("Fetching PyScript"):
            call([NODE, npm, "pack", PYSCRIPT], f"npm failed. {NETWORK_REMEDY}", cwd=folder)
        shutil.unpack_archive(next(folder.glob("*.tgz")), folder, "gztar")

    return cached_folder("peers", digest(PYSCRIPT), fetch) / "package" / "dist"


def _jupyterlite() -> Path:
    """Return a folder that holds its built `site`, and the `wheels` that its kernel needs."""
    pins = [*_locked_versions(KERNEL_NEEDS), COMM]
    kernel = {
        "pyodideUrl": "/pyodide/pyodide.mjs",
        "disablePyPIFallback": True,
        "loadPyodideOptions": {"packages": [*KERNEL_NEEDS, *KERNEL_OWN, "comm"]},
    }
    settings = {"litePluginSettings": {"@jupyterlite/pyodide-kernel-extension:kernel": kernel}}

    def build(folder: Path) -> None:
        tools, source, wheels = folder / "tools", folder / "source", folder / "wheels"
        problem = f"pip could not fetch JupyterLite. {NETWORK_REMEDY}"
        with step("Fetching and building JupyterLite"):
            call([sys.executable, "-m", "pip", "install", "--target", tools, *JUPYTERLITE], problem)
            download_wheels(["--no-deps", *pins], wheels, problem)
            for wheel in (tools / "share").rglob("*.whl"):
                if canonical(wheel.name.split("-")[0]) in KERNEL_OWN:
                    shutil.copy(wheel, wheels)
            source.mkdir()
            config = {"jupyter-lite-schema-version": 0, "jupyter-config-data": settings}
            (source / "jupyter-lite.json").write_text(json.dumps(config))
            extension = next(tools.glob("share/jupyter/labextensions/*/*"))
            options = ["--apps=repl", "--no-sourcemaps", "--no-unused-shared-packages"]
            options += [f"--output-dir={folder / 'site'}"]
            options += [f"--LiteBuildConfig.federated_extensions={extension}"]
            subprocess.run(
                [sys.executable, "-m", "jupyterlite_core", "build", *options],
                cwd=source,
                env=os.environ | {"PYTHONPATH": str(tools)},
                stdout=subprocess.DEVNULL,
                check=True,
            )

    return cached_folder("peers", digest(JUPYTERLITE, pins, settings), build)


def _locked_versions(names: list[str]) -> list[str]:
    """Return pins for *names* and all that they need, as in Pyodide's own distribution."""
    lock = json.loads((node_modules() / "pyodide" / LOCK).read_bytes())
    known = {canonical(name): entry for name, entry in lock["packages"].items()}
    names = list(names)
    for name in names:
        names += [need for need in map(canonical, known[name]["depends"]) if need not in names]
    return [f"{name}=={known[name]['version']}" for name in sorted(names)]
