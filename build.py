#!/usr/bin/env python3
"""Set up .venv on first use, then hand over to likelab's command line, or to pytest for `test`."""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / "Scripts" / "python.exe" if os.name == "nt" else VENV / "bin" / "python"
FOR_BUILDS = ROOT / "requirements" / "build.txt"
FOR_TESTS = ROOT / "requirements" / "test.txt"  # It includes the other.


def stamp(requirements: Path) -> Path:
    """Return the file whose presence says that these pins are installed, for this checkout."""
    pins = requirements.read_bytes() + (ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)
    return VENV / f"{hashlib.sha256(pins).hexdigest()[:16]}.done"


def set_up(requirements: Path) -> None:
    """Install the pinned packages and this checkout, unless that has been done for these pins."""
    if PYTHON.exists() and (stamp(requirements).exists() or stamp(FOR_TESTS).exists()):
        return
    print(f"Installing {requirements.relative_to(ROOT)} into .venv. This happens once.", flush=True)
    pip: list[str | Path] = [PYTHON, "-m", "pip", "install", "--quiet", "--no-deps"]
    commands: list[list[str | Path]] = [
        [*pip, "--require-hashes", "-r", requirements],
        [*pip, "--no-build-isolation", "--editable", ROOT],
    ]
    if subprocess.call([sys.executable, "-m", "venv", VENV]):
        sys.exit("Python could not make .venv. On Debian: sudo apt-get install python3-venv")
    if any(subprocess.call(command) for command in commands):
        sys.exit("pip failed. The first run needs the network: check pip's proxy settings.")
    stamp(requirements).touch()


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"Likelab needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    testing = arguments[:1] == ["test"]
    set_up(FOR_TESTS if testing else FOR_BUILDS)
    module = ["pytest", *arguments[1:]] if testing else ["likelab", *arguments]
    if testing:
        os.chdir(ROOT)
    command = [str(PYTHON), "-P", "-m", *module]
    if os.name != "nt":
        os.execv(PYTHON, command)
    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
