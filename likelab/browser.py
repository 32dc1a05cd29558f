"""Find or install the Chromium that tests and benchmarks drive."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import Browser, Playwright

from likelab.errors import BuildError

NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"]


def launch_chromium(playwright: Playwright) -> Browser:
    """Prefer the headless shell, in which a new profile costs a third of the processor time."""
    shell = None if os.environ.get("LIKELAB_CHROMIUM") else shutil.which("chromium-headless-shell")
    return playwright.chromium.launch(executable_path=shell or find_chromium(playwright))


def find_chromium(playwright: Playwright) -> str:
    """Return the one that is set, on PATH or Playwright's own, and install one if need be."""
    installers = [[sys.executable, "-m", "playwright", "install", "chromium"]]
    if shutil.which("apt-get") and os.geteuid() == 0:
        installers += [["apt-get", "update"], ["apt-get", "install", "-y", "chromium"]]
    while True:
        own = playwright.chromium.executable_path
        candidates = [os.environ.get("LIKELAB_CHROMIUM"), *map(shutil.which, NAMES)]
        if found := next(filter(None, candidates), own if Path(own).exists() else None):
            return found
        if not installers:
            raise BuildError(
                "The tests need Chromium, and it could not be downloaded.\n"
                "  Install it (on Debian: sudo apt-get install chromium), or set LIKELAB_CHROMIUM "
                "to the path of Chrome or Chromium."
            )
        subprocess.run(installers.pop(0), check=False)
