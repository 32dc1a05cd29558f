import json
import os
import re
import subprocess
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import matplotlib
import numpy as np
import pytest

from likelab.paths import SITE
from likelab.tools import NODE, node_modules
from pycore.plotting import pyplot, recording

matplotlib.use("Agg")

PAGE = """<!doctype html><html lang="en"><meta charset="utf-8"><title>Figures</title>
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'self'; style-src 'self' 'unsafe-inline'; img-src data: blob:">
<link rel="icon" href="data:,"><link rel="stylesheet" href="figures.css">
<style>
html { color-scheme: light dark; --ink: light-dark(#1c2026, #e4e7eb);
  --muted: light-dark(#59616c, #a3abb6); --rule: light-dark(#dde1e6, #343943);
  --paper: light-dark(#fff, #16181d); --panel: light-dark(#f5f6f8, #20232a);
  --accent: #1769b0; --sans: system-ui, sans-serif; background: var(--paper); color: var(--ink) }
body { margin: 0 15px }
</style>
<script src="live.js"></script><main><h1>Figures</h1>FIGURES</main></html>"""
RENDER = """
import { readFileSync } from "node:fs";
import { parseHTML } from "linkedom";
import { renderStatic } from "./app/figures/static";
const { document } = parseHTML("<!doctype html><html><body></body></html>");
const specs = JSON.parse(readFileSync(0, "utf8"));
process.stdout.write(JSON.stringify(specs.map((spec) => renderStatic(spec, document))));
"""


def _record(program):
    """The specs of the figures that a program draws, after a trip through strict JSON."""
    specs = []
    names = {name: getattr(pyplot, name) for name in pyplot.__all__}
    with recording(specs.append):
        exec(program, {**names, "np": np, "rng": np.random.default_rng(0)})
    return json.loads(json.dumps(specs, allow_nan=False))


@pytest.fixture(scope="session")
def record():
    return _record


@pytest.fixture(scope="session")
def figures_in():
    """Reads a file of programs, each under a line `## name`, and gives their specs by name."""

    def figures_in(path):
        parts = re.split(r"^## (\w+)\n", path.read_text(encoding="utf-8"), flags=re.M)
        return {name: _record(code)[0] for name, code in zip(parts[1::2], parts[2::2], strict=True)}

    return figures_in


@pytest.fixture(scope="session")
def gallery(figures_in):
    """Figures of a realistic size that between them hold every kind of mark."""
    return figures_in(Path(__file__).with_name("gallery.txt"))


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *args):
        pass


class Stage:
    """The figure code, bundled, on a bare page."""

    def __init__(self, folder, url):
        self.folder, self.url = folder, url
        self._bundle("app/figures/live.ts", "--global-name=figures", f"--outfile={folder}/live.js")
        self._bundle("app/figures/figures.css", f"--outfile={folder}/figures.css")
        self._bundle("--platform=node", f"--outfile={folder}/render.cjs", input=RENDER)

    def _bundle(self, *args, **options):
        modules = node_modules()
        command = [NODE, modules / "esbuild/bin/esbuild", "--bundle", "--target=es2022", *args]
        command.append("--log-level=error")
        env = os.environ | {"NODE_PATH": str(modules)}
        subprocess.run(command, cwd=SITE, env=env, check=True, encoding="utf-8", **options)

    def render(self, specs):
        """The HTML that the build makes of each spec."""
        command = [NODE, self.folder / "render.cjs"]
        return json.loads(subprocess.check_output(command, input=json.dumps(specs).encode()))

    def write(self, figures):
        path = self.folder / "page.html"
        path.write_text(PAGE.replace("FIGURES", figures), encoding="utf-8")
        return path

    def load(self, page, figures):
        page.goto(f"{self.url}/{self.write(figures).name}")

    def show(self, page, specs):
        """Draw each spec into the page's figure element of the same rank."""
        page.evaluate(
            """text => Promise.all(JSON.parse(text).map(
                (spec, i) => figures.show(document.querySelectorAll("figure")[i], spec)))""",
            json.dumps(specs),
        )


@pytest.fixture(scope="session")
def stage(tmp_path_factory):
    folder = tmp_path_factory.mktemp("figures")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield Stage(folder, f"http://127.0.0.1:{server.server_port}")
        server.shutdown()
