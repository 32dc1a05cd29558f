"""`pip install`, which in a site installs nothing and only says which packages are missing."""

import re
import sys
from itertools import pairwise

from pycore.language import gettext
from pycore.notebook import UsageError
from pycore.running import display
from pycore.running.imports import OnDemand

PROVIDED = {"ipykernel", "ipywidgets", "jupyter", "myst-nb", "notebook", "pip"}
"""Packages that a site does not lack, though they have no pack of their own."""

_TAKES_A_VALUE = re.compile(r"-[cefirt]|--(requirement|constraint|find-links|target|.*index-url)")


def install(arguments: list[str], piped: str) -> str:
    if arguments[:1] != ["install"]:
        raise UsageError(gettext("Of pip's and conda's commands, only install may be given here."))
    packs = [finder.packs.values() for finder in sys.meta_path if isinstance(finder, OnDemand)]
    present = PROVIDED.union(*packs)
    if missing := [name for name in _projects(arguments) if name not in present]:
        text = gettext(
            "pip installs nothing here, and this site lacks: {names}. "
            "The course's author can add {quoted} to packages in course.toml.",
            names=", ".join(missing),
            quoted=", ".join(f'"{name}"' for name in missing),
        )
        display.emit({"type": "note", "text": text, "missingPackages": missing})
    return ""


def _projects(arguments: list[str]) -> list[str]:
    names = [
        re.match(r"[a-zA-Z][\w.-]*(?=$|[\[=<>~!])", word)
        for before, word in pairwise(arguments)
        if not _TAKES_A_VALUE.fullmatch(before)
    ]
    return [re.sub(r"[-_.]+", "-", name[0]).lower() for name in names if name]
