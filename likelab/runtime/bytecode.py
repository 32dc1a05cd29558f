"""Compile Python source to bytecode with pyodide-build, inside the Pyodide that will run it."""

import io
import shutil
import zipfile
from pathlib import Path

from likelab.cache import cached_folder, digest, digest_files
from likelab.node import Node
from likelab.report import step
from likelab.runtime.packs import Files
from likelab.tools import NETWORK_REMEDY, download_wheels, node_modules

# pyodide-build's py-compile uses the interpreter that it runs on, so that must be Pyodide's.
COMPILE = """
import glob, sys, warnings
from pathlib import Path
warnings.simplefilter("ignore")
sys.path += glob.glob("/host/*.whl")
from pyodide_build._py_compile import _compile
_compile(Path("source.zip"), Path("bytecode.zip"), verbose=False, compression_level=0)
"""


def pinned_wheels() -> Path:
    """Return the folder that holds NumPy's wheel, and those of pyodide-build and what it needs."""
    pins = Path(__file__).with_name("wheels.txt")

    def download(folder: Path) -> None:
        with step("Fetching NumPy and pyodide-build"):
            problem = f"pip could not download the pinned wheels. {NETWORK_REMEDY}"
            download_wheels(["--no-deps", "--require-hashes", "-r", pins], folder, problem)

    return cached_folder("wheels", digest_files([pins]), download)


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


def compiled(title: str, files: Files, node: Node) -> dict[str, bytes]:
    """Return *files* with each .py replaced by its .pyc."""
    source, wheels = zip_of(files), pinned_wheels()

    def compile_in(folder: Path) -> None:
        inputs = [folder / "source.zip"]
        inputs[0].write_bytes(source)
        for wheel in wheels.glob("*-none-any.whl"):
            inputs.append(Path(shutil.copy(wheel, folder)))
        with step(f"Compiling {title} to bytecode"):
            node.call("script", {"source": COMPILE, "folder": str(folder)})
        for path in inputs:
            path.unlink()

    key = digest(source, wheels.name, (node_modules() / "pyodide" / "package.json").read_bytes())
    result = unzip(cached_folder("bytecode", key, compile_in) / "bytecode.zip")
    # Bytes 8 to 16 hold the time of compiling, and nothing reads them where there is no source.
    return {
        name: data[:8] + bytes(8) + data[16:] if name.endswith(".pyc") else data
        for name, data in result.items()
    }
