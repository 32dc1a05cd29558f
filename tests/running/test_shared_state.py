"""A cell's result is what one run from the top would give."""

import json
import os
import shutil
import subprocess
from tempfile import TemporaryDirectory

import pytest

from likelab.paths import SITE
from likelab.tools import NODE, node_modules
from pycore.running.cell import Runner

pytestmark = pytest.mark.slow

BUNDLE = """
import { build } from "esbuild";
import { common } from "./bundling.mjs";
const entryPoints = ["tests/notebook.test.ts", "tests/sequences.ts"];
const outExtension = { ".js": ".mjs" };
await build({ ...common, entryPoints, outdir: process.argv[1], platform: "node", outExtension });
"""
# Each cell has a few versions. All that they do shows in what the cells below print.
SHOW = "\nprint(items, math.tau, sorted(os.listdir()), open('log').read(), reader.read(1))"
CELLS = [
    [
        f"import math, os, random\nitems = []\nopen('text', 'w').write('abcdefgh')\n{more}\n"
        "log, reader = open('log', 'w'), open('text')"
        for more in ("", "random.seed(4)", "os.mkdir('folder')")
    ],
    ["items.append(2)", "items.append(random.random())", "items += [slider('x', 0, 9)]"],
    ["log.write(str(items)); log.flush()", "math.tau += slider('x', 0, 9)", "os.remove('text')"],
    ["rng = random.Random()", "rng = random.Random(1); items.append(input())"],
    ["items.append(rng.random())", "import sqlite3, decimal; items.append(decimal.Decimal(1) / 3)"],
    ["items.reverse()", "items.append(1 / slider('x', 0, 9, value=1))", "items = items * 2"],
    ["items.append(random.random() * slider('x', 1, 9))", "open('new', 'w').close()"],
]


@pytest.fixture(scope="module")
def scripts(tmp_path_factory):
    """The folder with site/tests bundled for Node."""
    folder = tmp_path_factory.mktemp("scripts")
    with TemporaryDirectory(dir=node_modules().parent) as copy:
        left_out = shutil.ignore_patterns("node_modules", "course")
        shutil.copytree(SITE, copy, ignore=left_out, dirs_exist_ok=True)
        subprocess.run([NODE, "--input-type=module", "-e", BUNDLE, folder], cwd=copy, check=True)
    return folder


def test_the_states_of_cells(scripts):
    subprocess.run([NODE, "--test", scripts / "notebook.test.mjs"], check=True)


class Text:
    def emit(self, event):
        if event["type"] in ("text", "error"):
            print(event["text"] if event["type"] == "text" else "error", end="")


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_any_sequence_of_actions_gives_what_a_fresh_run_does(
    builder, scripts, seed, tmp_path, monkeypatch, capsys
):
    """The oracle is CPython, which has no checkpoints."""
    given = {
        "manifest": builder.runtime([]).local_manifest(),
        "seed": seed,
        "steps": 250,
        "cells": [[code + SHOW for code in versions] for versions in CELLS],
    }
    command = [NODE, scripts / "sequences.mjs", "", "", tmp_path]
    done = subprocess.run(
        command, input=json.dumps(given), capture_output=True, text=True, timeout=120
    )
    assert done.returncode == 0, done.stderr
    claims = [json.loads(line) for line in done.stdout.splitlines()]
    assert len(claims) > 60 and {len(claim["programs"]) for claim in claims} == set(range(1, 8))
    for at, claim in enumerate(claims):
        os.mkdir(tmp_path / str(at))
        monkeypatch.chdir(tmp_path / str(at))
        monkeypatch.setattr("math.tau", 6.283185307179586)
        runner = Runner(Text())
        for program in claim["programs"]:
            capsys.readouterr()
            runner.run(program | {"isContinued": program is not claim["programs"][-1]})
        assert claim["text"] == capsys.readouterr().out, claim["programs"]
