"""Print the names that the playground completes, each with its signature and summary."""

import builtins
import inspect
import json
import keyword
import math
import random
import re
import statistics

import numpy
import numpy.random

from pycore import prelude, stats


def help_for(value: object) -> tuple[str, str]:
    if not callable(value) and not inspect.ismodule(value):
        return "", ""
    summary = " ".join((inspect.getdoc(value) or "").split("\n\n")[0].split())[:300]
    try:
        parameters = inspect.signature(value).parameters.values()  # type: ignore[arg-type]
    except (TypeError, ValueError):
        return "", summary
    bare = [parameter.replace(annotation=parameter.empty) for parameter in parameters]
    return re.sub(r" at 0x\w+", "", str(inspect.Signature(bare)))[:200], summary


def members(owner: object) -> dict[str, tuple[str, str]]:
    names = sorted(getattr(owner, "__all__", dir(owner)))
    return {name: help_for(getattr(owner, name, None)) for name in names if name[0] != "_"}


owners = {name: getattr(stats, name) for name in stats.__all__} | {"pycore.stats": stats}
owners |= {"math": math, "random": random, "statistics": statistics, "plt": prelude.pyplot}  # type: ignore[attr-defined]
owners |= {"np": numpy, "np.random": numpy.random, "np.linalg": numpy.linalg}
alone = members(builtins) | members(stats) | members(prelude)
alone |= dict.fromkeys(keyword.kwlist, ("", ""))
print(json.dumps({"": alone} | {name: members(owner) for name, owner in owners.items()}))
