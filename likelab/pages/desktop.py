"""A wheel of pycore, so that code downloaded from a site runs on a desktop."""

import hashlib
from base64 import urlsafe_b64encode
from zipfile import ZIP_DEFLATED

from likelab.runtime.assemble import pycore_sources
from likelab.runtime.bytecode import zip_of

METADATA = """Metadata-Version: 2.1
Name: likelab-pycore
Version: {version}
Requires-Python: >=3.11
Requires-Dist: matplotlib
Requires-Dist: openpyxl
Requires-Dist: tzdata
"""
WHEEL = "Wheel-Version: 1.0\nGenerator: likelab\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def pycore_wheel() -> tuple[str, bytes]:
    """Return the wheel's file name and its contents."""
    files = pycore_sources()
    # pip keeps what is installed if its version is the same, and otherwise replaces it.
    contents = hashlib.sha256(zip_of(files) + METADATA.encode()).digest()
    version = f"2.{int.from_bytes(contents[:4])}"
    stem = f"likelab_pycore-{version}"
    files[f"{stem}.dist-info/METADATA"] = METADATA.format(version=version).encode()
    files[f"{stem}.dist-info/WHEEL"] = WHEEL.encode()
    record = f"{stem}.dist-info/RECORD"
    rows = [f"{name},sha256={_checksum(data)},{len(data)}" for name, data in sorted(files.items())]
    files[record] = "\n".join([*rows, f"{record},,\n"]).encode()
    return f"{stem}-py3-none-any.whl", zip_of(files, ZIP_DEFLATED)


def _checksum(data: bytes) -> str:
    return urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
