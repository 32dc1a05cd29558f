"""Gather the licences of the software that a site ships."""

import json
import re
from collections.abc import Iterator, Mapping
from zipfile import ZipFile

from likelab.bundle import Bundle
from likelab.course.text import read_text
from likelab.paths import SITE
from likelab.runtime.packages import Package, metadata

LICENCE = re.compile(r"(?i)\.dist-info/licenses/|(licen[cs]e|copying|copyright|notice)[^/]*$")
CODE = (".py", ".pyc", ".pyi", ".so", ".js", ".json", ".png", "/")


def notices(bundle: Bundle, packages: Mapping[str, Package]) -> bytes:
    """Return a text file. Its byte order mark tells a browser that it is UTF-8."""
    parts = [f"{name}\n{'=' * len(name)}\n\n{text}" for name, text in _licences(bundle, packages)]
    return ("\n\n\n".join(parts) + "\n").encode("utf-8-sig")


def _licences(bundle: Bundle, packages: Mapping[str, Package]) -> Iterator[tuple[str, str]]:
    written = dict(read_text(path).split("\n", 1) for path in sorted(SITE.glob("licences/*.txt")))
    yield from ((name, text.strip()) for name, text in written.items())
    for entry in json.loads((bundle.folder / "notices.json").read_bytes()):
        if entry["name"] not in map(str.lower, written):
            text = entry["text"] or f"Licensed under {entry['license']}."
            yield f"{entry['name']} {entry['version']}", text
    for _, package in sorted(packages.items()):
        yield _of_wheel(package)


def _of_wheel(package: Package) -> tuple[str, str]:
    """Give the package's own licence first, and then that of each thing which it bundles."""
    about = metadata(package.wheel)
    with ZipFile(package.wheel) as wheel:
        names = [name for name in wheel.namelist() if LICENCE.search(name)]
        names = sorted(
            (name for name in names if not name.endswith(CODE)),
            key=lambda name: (".dist-info/" not in name, name.count("/"), name),
        )
        texts = [
            f"[{name}]\n\n{wheel.read(name).decode(errors='replace').strip()}" for name in names
        ]
    if not any(".dist-info/" in name for name in names):
        classes = [text for text in about.get_all("Classifier", []) if text.startswith("License")]
        stated = about["License-Expression"] or about["License"] or "\n".join(classes)
        texts.insert(0, f"Licence: {stated or 'not stated in the package'}")
    return f"{package.name} {about['Version'] or ''}".strip(), "\n\n".join(texts)
