"""What `pip install` does in a site: nothing, but to say which packages the site lacks."""

import re
import sys
from itertools import pairwise

from pycore.notebook import UsageError
from pycore.running.imports import OnDemand

PROVIDED = {"ipykernel", "ipywidgets", "jupyter", "myst-nb", "notebook", "pip"}
"""Packages that a site does not lack, though they have no pack of their own."""

LACKING = "pip installs nothing here, and this site lacks: "

_TAKES_A_VALUE = re.compile(r"-[cefirt]|--(requirement|constraint|find-links|target|.*index-url)")


def install(arguments: list[str], piped: str) -> str:
    if arguments[:1] != ["install"]:
        raise UsageError("Of pip's and conda's commands, only install may be given here.")
    packs = [finder.packs.values() for finder in sys.meta_path if isinstance(finder, OnDemand)]
    present = PROVIDED.union(*packs)
    if missing := [name for name in _projects(arguments) if name not in present]:
        listed = ", ".join(f'"{name}"' for name in missing)
        print(
            f"{LACKING}{', '.join(missing)}.\n"
            f"The course's author can add {listed} to packages in course.toml.",
            file=sys.stderr,
        )
    return ""


def _projects(arguments: list[str]) -> list[str]:
    names = [
        re.match(r"[a-zA-Z][\w.-]*(?=$|[\[=<>~!])", word)
        for before, word in pairwise(arguments)
        if not _TAKES_A_VALUE.fullmatch(before)
    ]
    return [re.sub(r"[-_.]+", "-", name[0]).lower() for name in names if name]
