"""Gather the licences of the software that a site ships."""

import json
import re
from collections.abc import Iterator, Mapping
from zipfile import ZipFile

from likelab.bundle import Bundle
from likelab.course.text import read_text
from likelab.paths import SITE
from likelab.runtime.packages import Package

LICENCE = re.compile(r"\.dist-info/.*(licen[cs]e|copying)[^/]*$", re.IGNORECASE)


def notices(bundle: Bundle, packages: Mapping[str, Package]) -> bytes:
    """Return a text file. Its byte order mark tells a browser that it is UTF-8."""
    parts = [f"{name}\n{'=' * len(name)}\n\n{text}" for name, text in _licences(bundle, packages)]
    return ("\n\n\n".join(parts) + "\n").encode("utf-8-sig")


def _licences(bundle: Bundle, packages: Mapping[str, Package]) -> Iterator[tuple[str, str]]:
    for path in sorted((SITE / "licences").glob("*.txt")):
        name, _, text = read_text(path).partition("\n")
        yield name, text.strip()
    for entry in json.loads((bundle.folder / "notices.json").read_bytes()):
        text = entry["text"] or f"Licensed under {entry['license']}."
        yield f"{entry['name']} {entry['version']}", text
    for _, package in sorted(packages.items()):
        with ZipFile(package.wheel) as wheel:
            texts = [wheel.read(name) for name in sorted(wheel.namelist()) if LICENCE.search(name)]
        yield package.name, b"\n\n".join(texts).decode(errors="replace")
