"""Replaces pyodide._package_loader, with only what Pyodide's start-up reads from it.

Packages arrive as packs, so Python starts without importing zipfile, tempfile and shutil.
"""

from collections import UserString  # A plain str would reach JavaScript without its methods.

from pyodide_js import loadedPackages  # noqa: F401  (for the snapshot, as in webloop.py)

SITE_PACKAGES = UserString("/lib/python3.14/site-packages")
DSO_DIR = UserString("/usr/lib")


def init_loaded_packages() -> None:
    pass
