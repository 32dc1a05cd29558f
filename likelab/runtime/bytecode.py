"""Compile Python source to bytecode with pyodide-build, inside the Pyodide that will run it."""

import io
import zipfile
from pathlib import Path

from likelab.cache import cached_folder, digest, digest_files
from likelab.node import Node
from likelab.runtime.packs import Files
from likelab.tools import NETWORK_REMEDY, download_wheels, node_modules

BYTECODE = "bytecode.zip"

# pyodide-build's py-compile uses the interpreter that it runs on, so that must be Pyodide's.
COMPILE = """
import gc, warnings
from pathlib import Path
gc.disable()
warnings.simplefilter("ignore")
from pyodide_build._py_compile import _compile
_compile(Path("source.zip"), Path("bytecode.zip"), verbose=False, compression_level=0)
"""


def pinned_wheels(pins: str = "wheels.txt") -> Path:
    """Return a folder of the wheels that a file beside this one lists."""
    path = Path(__file__).with_name(pins)

    def download(folder: Path) -> None:
        problem = f"pip could not download the pinned wheels. {NETWORK_REMEDY}"
        download_wheels(["--no-deps", "--require-hashes", "-r", path], folder, problem)

    return cached_folder("wheels", digest_files([path]), download)


def unzip(path: Path) -> dict[str, bytes]:
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist() if name[-1] != "/"}


def zip_of(files: Files, compression: int = zipfile.ZIP_STORED) -> bytes:
    """Return a zip file whose bytes depend on nothing but *files*."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name in sorted(files):
            entry = zipfile.ZipInfo(name)
            entry.create_system, entry.external_attr = 3, 0o644 << 16
            archive.writestr(entry, files[name], compression)
    return data.getvalue()


def compiled(files: Files, node: Node) -> dict[str, bytes]:
    """Return *files* with each .py replaced by its .pyc."""
    source = zip_of({name: data for name, data in files.items() if name.endswith(".py")})
    others = {name: data for name, data in files.items() if not name.endswith((".py", ".pyc"))}
    compiler = _compiler(node)

    def compile_in(folder: Path) -> None:
        _compile(source, compiler, folder, node)

    key = digest(source, compiler.parent.name)
    bytecode = unzip(cached_folder("bytecode", key, compile_in) / BYTECODE)
    # Bytes 8 to 16 hold the time of compiling, and nothing reads them where there is no source.
    return others | {name: data[:8] + bytes(8) + data[16:] for name, data in bytecode.items()}


def _compiler(node: Node) -> Path:
    """Return the standard library and pyodide-build as bytecode, so the compiler starts sooner."""
    pyodide, wheels = node_modules() / "pyodide", pinned_wheels("compiler.txt")

    def compile_itself(folder: Path) -> None:
        archives = [pyodide / "python_stdlib.zip", *wheels.glob("*.whl")]
        source = zip_of({name: data for path in archives for name, data in unzip(path).items()})
        _compile(source, folder / "source.zip", folder, node)

    key = digest(wheels.name, (pyodide / "package.json").read_bytes(), COMPILE)
    return cached_folder("compiler", key, compile_itself) / BYTECODE


def _compile(source: bytes, compiler: Path, folder: Path, node: Node) -> None:
    (folder / "source.zip").write_bytes(source)
    node.call("script", {"source": COMPILE, "folder": str(folder), "stdlib": str(compiler)})
    (folder / "source.zip").unlink()
