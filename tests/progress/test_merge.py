"""Run the property tests of the merge, which are in TypeScript."""

import subprocess

import pytest

from likelab.paths import SITE
from likelab.tools import NODE, node_modules

BUNDLE = """
import { build } from "esbuild";
const [entry, outfile] = process.argv.slice(1);
await build({ entryPoints: [entry], outfile, bundle: true, platform: "node", format: "esm" });
"""


@pytest.mark.slow
def test_a_merge_loses_nothing_and_worsens_nothing(tmp_path):
    source, bundled = SITE / "tests" / "merge.test.ts", tmp_path / "merge.test.mjs"
    command = [NODE, "--input-type=module", "-e", BUNDLE, source, bundled]
    subprocess.run(command, cwd=node_modules().parent, check=True)
    subprocess.run([NODE, "--test", bundled], check=True)
