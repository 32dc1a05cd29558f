"""What one build keeps for the next: folders of tools, each named by what went into it."""

import hashlib
import json
import os
import shutil
from collections.abc import Callable, Iterable
from pathlib import Path

from platformdirs import user_cache_path


def cache_root() -> Path:
    root = Path(os.environ.get("LIKELAB_CACHE") or user_cache_path("likelab")).resolve()
    root.mkdir(parents=True, exist_ok=True)
    return root


def digest(*parts: object) -> str:
    """Return a short hash of all of *parts*: bytes, or whatever JSON can hold."""
    total = hashlib.sha256()
    for part in parts:
        data = part if isinstance(part, bytes) else json.dumps(part).encode()
        total.update(len(data).to_bytes(8) + data)
    return total.hexdigest()[:16]


def digest_files(paths: Iterable[Path]) -> str:
    files = [path for path in sorted(paths) if path.is_file()]
    return digest([path.name for path in files], *(path.read_bytes() for path in files))


def cached_folder(name: str, key: str, fill: Callable[[Path], object] = lambda _: None) -> Path:
    """Return the folder for *key*, first calling *fill* on it if no build has yet finished it."""
    folder = cache_root() / name / key
    finished = folder.with_suffix(".done")
    if not (finished.exists() and folder.exists()):
        from filelock import FileLock

        folder.parent.mkdir(exist_ok=True)
        with FileLock(folder.with_suffix(".lock")):
            if not (finished.exists() and folder.exists()):
                finished.unlink(missing_ok=True)
                shutil.rmtree(folder, ignore_errors=True)
                folder.mkdir()
                fill(folder)
                finished.touch()
    return folder


def cached_file(name: str, file_name: str, data: bytes) -> Path:
    """Return a file that holds *data*, in a folder that is named by it."""
    folder = cached_folder(name, digest(data), lambda to: (to / file_name).write_bytes(data))
    return folder / file_name
