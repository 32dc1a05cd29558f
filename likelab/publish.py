"""Put a site in its folder: all of it or none, and never over someone else's files."""

import json
import os
import shutil
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING

from likelab.course.files.paths import RECORD, is_empty_or_missing
from likelab.errors import BuildError

if TYPE_CHECKING:  # The builder imports this later, when it has time to spare.
    from likelab.pages.site import Site


def check_destination(out: Path) -> list[str]:
    """Return the files that a build wrote in *out*, or refuse a folder that none made."""
    if (out / RECORD).is_file():
        try:
            return list(json.loads((out / RECORD).read_bytes()))
        except ValueError:
            remedy = f"Restore it, or delete {out} and build again."
            raise BuildError(f"{out / RECORD} is damaged.\n  {remedy}") from None
    if not is_empty_or_missing(out):
        raise BuildError(
            f"{out} already exists, and Likelab did not make it.\n"
            "  Choose a new or empty folder with --out."
        )
    return []


def publish(site: "Site", out: Path) -> None:
    """Write what changed to a scratch folder, and only then move it in, the pages last."""
    before = check_destination(out)
    files = dict(site.files)
    if (out / ".gitattributes").exists() and ".gitattributes" not in before:
        files.pop(".gitattributes", None)  # It is the author's own.
    out.mkdir(parents=True, exist_ok=True)
    _record(out, {*before, *files})
    changed = [name for name, data in files.items() if not _holds(out / name, data)]
    changed.sort(key=lambda name: (name == "service-worker.js", name.endswith(".html")))
    scratch = Path(tempfile.mkdtemp(prefix=".likelab-", dir=out))
    try:
        for number, name in enumerate(changed):
            (scratch / str(number)).write_bytes(files[name])
        for number, name in enumerate(changed):
            (out / name).parent.mkdir(parents=True, exist_ok=True)
            os.replace(scratch / str(number), out / name)
    finally:
        shutil.rmtree(scratch)
    current = {name.casefold(): out / name for name in files}
    for name in set(before) - files.keys():
        twin = current.get(name.casefold())
        if twin and (out / name).exists() and twin.samefile(out / name):
            os.replace(out / name, twin)  # On Windows and macOS, Intro.html is the new intro.html.
        else:
            _remove(out / name, out)
    _record(out, set(files))


def _record(out: Path, names: set[str]) -> None:
    (out / RECORD).write_bytes(json.dumps(sorted(names), indent=0).encode())


def _holds(path: Path, data: bytes) -> bool:
    return path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data


def _remove(path: Path, out: Path) -> None:
    if path.resolve().is_relative_to(out.resolve()) and path.is_file():
        path.unlink()
        while (path := path.parent) != out and not any(path.iterdir()):
            path.rmdir()
