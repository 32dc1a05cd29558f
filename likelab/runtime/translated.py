"""Add a language's messages to the Python that a site ships."""

from collections.abc import Callable
from dataclasses import replace

from likelab.runtime.assemble import TIERS, Runtime, core_pack
from likelab.runtime.install import LIB, SITE_PACKAGES
from likelab.runtime.packs import pack, unpack

CATALOGUES = {"core": "/likelab/core.mo", "library": "/likelab/library.mo"}
"""What pycore.kernel looks for. Each pack that has a module of pycore needs one of these packs."""
FOR_GETTEXT = (f"{LIB}gettext.pyc", f"{LIB}struct.pyc")

Compiler = Callable[[Callable[[str], bool]], bytes | None]
"""Returns a .mo file for the source files that pass a test, unless none has a translation."""


def translated(runtime: Runtime, mo: Compiler) -> Runtime:
    """Return a runtime whose core has just the messages of its own modules, so it stays small."""
    if not (whole := mo(lambda file: file.startswith("pycore/"))):
        return runtime
    tiers = {name: unpack(runtime.packs[name].blob) for name in TIERS}
    core, library = tiers["core"], tiers["library"]
    core |= {path: files[path] for files in tiers.values() for path in FOR_GETTEXT if path in files}
    core[CATALOGUES["core"]] = mo(lambda file: f"{SITE_PACKAGES}{file}c" in core) or b""
    library[CATALOGUES["library"]] = whole
    blobs = {"core": core_pack(core, tiers["support"]), "library": pack("library", library)}
    packs = {name: replace(runtime.packs[name], blob=blob) for name, blob in blobs.items()}
    return replace(runtime, packs=runtime.packs | packs)
