"""The rows of the speed benchmark that need SciPy, pandas and matplotlib."""

import json
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from benchmarks import courses, peers, programs
from benchmarks.bench import NO_MIRROR, STOCK, Bench
from benchmarks.driver import Entry, fresh_profile, lesson_at, open_settled
from benchmarks.host import hosting
from benchmarks.table import Row, comparison, duration, margin, unmeasured
from likelab.tools import NODE

CELLS = programs.notebook(50)
PACKAGES = ["matplotlib", "pandas"]
PLAIN_IMAGES = programs.SAVE_FIGURES.format(options="")
SAME_IMAGES = programs.SAVE_FIGURES.format(options=', dpi=200, bbox_inches="tight"')


@contextmanager
def page_of(cells: list[str], mirror: str) -> Iterator[Entry]:
    with (
        courses.course_of({"trial": cells}, is_shared=True) as folder,
        hosting(courses.built(folder, mirror)) as host,
    ):
        yield lesson_at(host, "trial")


def stack(bench: Bench) -> Iterator[Row]:
    title = "pandas, SciPy and matplotlib"
    if not bench.mirror:
        yield unmeasured(title, NO_MIRROR)
        return
    peer = bench.stock(programs.STACK + PLAIN_IMAGES, *peers.STACK)
    with page_of([programs.STACK], bench.mirror) as ours:
        yield from bench.revisited(title, ours, STOCK, peer, [2, 10])


def cell(bench: Bench) -> Iterator[Row]:
    """Run a notebook's last cell, on each side with all the others run before it."""
    title = f"Run on cell {len(CELLS)} of a pandas notebook"
    if not bench.mirror:
        yield unmeasured(title, NO_MIRROR)
        return
    *above, last = (code + SAME_IMAGES for code in CELLS)
    ours, theirs = [], []
    with (
        page_of(CELLS, bench.mirror) as entry,
        fresh_profile(bench.playwright) as one,
        fresh_profile(bench.playwright) as other,
    ):
        page = open_settled(one, entry)
        peer = open_settled(other, bench.stock("\n".join(above), *PACKAGES))
        page.evaluate(f"probe.run({len(above) - 1})")
        for _ in range(3 * bench.runs):
            peer.wait_for_timeout(500)
            ours.append(page.evaluate(f"probe.run({len(above)})")["seconds"])
            page.wait_for_timeout(500)
            theirs.append(peer.evaluate("code => probe.runLive(code)", last))
    yield margin(title, ours, "a live stock interpreter", theirs, 0.05)


def build(bench: Bench) -> Iterator[Row]:
    title = "`likelab build` of that notebook"
    if not bench.mirror:
        yield unmeasured(title, NO_MIRROR)
        return
    ours, theirs = [], []
    with (
        courses.course_of({"trial": CELLS}, is_shared=True) as course,
        TemporaryDirectory() as folder,
    ):
        courses.built(course, bench.mirror)  # Fetches and packs the tools.
        for name, data in bench.peers.files.items():
            if name.startswith("pyodide/"):
                Path(folder, name.removeprefix("pyodide/")).write_bytes(data)
        job = json.dumps({"packages": PACKAGES, "cells": [code + SAME_IMAGES for code in CELLS]})
        for _ in range(bench.runs):
            ours.append(courses.command_times(course, None, bench.mirror)[0])
            start = perf_counter()
            command = [NODE, peers.PAGES / "notebook.mjs", folder, job]
            subprocess.run(list(map(str, command)), stdout=subprocess.DEVNULL, check=True)
            theirs.append(perf_counter() - start)
            print(f"  build {duration(median(ours))}, stock {duration(median(theirs))}")
    yield comparison(title, ours, "one run in stock Pyodide under Node", theirs, 1 / 1.5)
