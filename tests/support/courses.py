"""Make and build small courses."""

import json
import re
import subprocess
import tomllib
from contextlib import contextmanager
from pathlib import Path
from textwrap import dedent

from likelab.publish import publish

ROOT = Path(__file__).resolve().parents[2]
SAMPLE = ROOT / "tests" / "browser" / "course"
LESSONS = tomllib.loads((ROOT / "site/course/course.toml").read_text("utf-8"))["order"]
"""The names of Likelab's own lessons, to parametrise tests without loading the course."""


def write_course(folder, files):
    for name, contents in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents if isinstance(contents, bytes) else dedent(contents).encode())
    return folder


def notebook(*cells):
    """Return a notebook's text. A cell is its source, or that and tags. Prose begins with "# "."""

    def cell(source, *tags):
        code = {"cell_type": "code", "outputs": [], "execution_count": None}
        kind = {"cell_type": "markdown"} if source.startswith("# ") else code
        return kind | {"source": source, "metadata": {"tags": tags}}

    cells = [cell(each) if isinstance(each, str) else cell(*each) for each in cells]
    return json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": cells})


def build_into(builder, course, out):
    publish(builder.build(course), out)
    return out


@contextmanager
def serving(likelab, *course, port=0):
    """Run `serve` by the command *likelab*, and give its URL."""
    command = [*likelab, "serve", *course, f"--port={port}", "--mirror=none"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield next(url[0] for line in server.stdout if (url := re.search(r"http://\S+/", line)))
        finally:
            server.terminate()
