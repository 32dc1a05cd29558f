"""Run the TypeScript tests that need neither a browser nor Python."""

import subprocess

import pytest

from likelab.paths import SITE
from likelab.tools import NODE, node_modules

NAMES = ["merge", "numbers", "fingerprint", "accounts", "students", "checksum"]
BUNDLE = """
import { build } from "esbuild";
const [entry, outfile] = process.argv.slice(1);
await build({ entryPoints: [entry], outfile, bundle: true, platform: "node", format: "esm" });
"""


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
def test_under_node(name, tmp_path):
    source, bundled = SITE / "tests" / f"{name}.test.ts", tmp_path / f"{name}.test.mjs"
    command = [NODE, "--input-type=module", "-e", BUNDLE, source, bundled]
    subprocess.run(command, cwd=node_modules().parent, check=True)
    subprocess.run([NODE, "--test", bundled], check=True)
