"""Patches to the packages that a site ships, which give NumPy a desktop's integers and warnings.

Each package's folder has a patch.toml. docs/architecture.md describes the design.
"""

import hashlib
import tomllib
from pathlib import Path

from likelab.errors import BuildError
from likelab.runtime.packages import Package, metadata
from likelab.runtime.packs import Files
from likelab.runtime.patches import assembler, wasm

HERE = Path(__file__).parent
REMEDY = "Leave out --mirror, or make the mirror from the release of Pyodide that Likelab pins."


def patch_files(package: Package) -> list[Path]:
    """Return the files that decide how *package* is patched."""
    own = [path for path in (HERE / package.name).glob("*") if path.is_file()]
    return own and [*own, *HERE.glob("*.py")]


def patched(package: Package, files: Files) -> dict[str, bytes]:
    """Return the *files* of a package's wheel, with its patch applied if it has one."""
    folder, files = HERE / package.name, dict(files)
    if not patch_files(package):
        return files

    def text(name: str) -> str:
        return (folder / name).read_text(encoding="utf-8")

    patch = tomllib.loads(text("patch.toml"))
    # Another version may need other edits, even where these ones fit.
    if (version := metadata(package.wheel)["Version"]) != patch["version"]:
        raise BuildError(
            f"Likelab adapts {package.name} {patch['version']} to 64-bit integers, and this wheel "
            f"is of {version}.\n  {REMEDY}"
        )
    for binary in patch.get("binary", []):
        if hashlib.sha256(package.wheel.read_bytes()).hexdigest() != patch["wheel"]:
            raise _mismatch(package, binary["file"])
        forms = assembler.parse("\n".join(map(text, binary["patches"])))
        files[binary["file"]] = wasm.patched(files[binary["file"]], forms)
    for addition in patch.get("add", []):
        files[addition["file"]] = text(addition["source"]).encode()
    for edit in patch.get("edit", []):
        source = files.get(edit["file"], b"").decode()
        if source.count(edit["old"]) != 1:
            raise _mismatch(package, edit["file"])
        files[edit["file"]] = source.replace(edit["old"], edit["new"]).encode()
    return files


def _mismatch(package: Package, file: str) -> BuildError:
    return BuildError(
        f"Likelab patches {file}, and this wheel of {package.name} has another version of it.\n"
        f"  {REMEDY}"
    )
