"""Run one chapter with nbclient, and print what each of its cells gave, as JSON.

    DESKTOP_PYTHON desktop.py CHAPTER CPU_SECONDS REMOTE

It runs in the desktop's Python, which needs nbclient, ipykernel and jupytext, and not Likelab.
REMOTE is JSON, and gives the file or folder that stands for an address or a prefix.
"""

import json
import re
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

nbformat, nbclient, jupytext = map(import_module, ("nbformat", "nbclient", "jupytext"))

# The kernel is kept off the network, and from changing the desktop, and is ended at its CPU limit.
PREAMBLE = """
def _confine(shell, seconds, remote):
    import re, resource, sys, urllib.request

    class Copies(urllib.request.BaseHandler):
        def default_open(self, request):
            for start, place in remote.items():
                if request.full_url.startswith(start):
                    copy = urllib.request.urlopen(place + request.full_url.removeprefix(start))
                    copy.code, copy.msg = 200, "OK"
                    return copy

    def refuse_network(event, _):
        if event in ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname"):
            raise OSError("The benchmark has no network.")

    def system(command, run=shell.system):
        if re.match(r"\\s*(ls|head|tail|cat|wc|echo|pwd)\\b[^;&`]*$", command):
            run(command)

    urllib.request.install_opener(urllib.request.build_opener(Copies))
    sys.addaudithook(refuse_network)
    shell.system = system
    for name in ("pip", "conda"):
        shell.register_magic_function(lambda line: None, magic_name=name)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))

_confine(get_ipython(), %d, %r)
del _confine
"""


def read(path: Path) -> Any:
    text = path.read_text(encoding="utf-8")
    if path.suffix == ".ipynb":
        return nbformat.reads(text, 4)
    if path.suffix == ".md":
        return jupytext.reads(text, "md:myst")
    cells = re.findall(r"(?ms)^```+ *\{python\}[^\n]*\n(.*?)^```", text)
    return nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code) for code in cells])


def tags_of(cell: Any) -> list[str]:
    """Return a cell's tags, and those that Quarto's options stand for."""
    options = {
        "eval: false": "skip-execution",
        "error: true": "raises-exception",
        "include: false": "remove-cell",
        "output: false": "remove-output",
    }
    own = [tag.replace("_", "-") for tag in cell.metadata.get("tags", [])]
    return own + [tag for option, tag in options.items() if f"#| {option}" in cell.source]


def run(path: Path, seconds: int, remote: dict[str, str]) -> dict[str, Any]:
    notebook = read(path)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    for cell in cells:
        cell.metadata["tags"], cell.outputs = tags_of(cell), []
    notebook.cells = [nbformat.v4.new_code_cell(PREAMBLE % (seconds, remote)), *cells]
    where = {"metadata": {"path": str(path.parent)}}
    client = nbclient.NotebookClient(
        notebook, kernel_name="python3", resources=where, timeout=900, startup_timeout=600
    )
    try:
        client.execute()
    except nbclient.exceptions.CellExecutionError as error:
        return {"error": f"{error.ename}: {error.evalue}"[:200]}
    except (nbclient.exceptions.DeadKernelError, TimeoutError):
        return {"error": f"over {seconds} s of CPU"}
    for output in (output for cell in cells for output in cell.outputs):
        for kind in ("image/png", "image/jpeg", "image/svg+xml"):
            if kind in output.get("data", {}):
                output.data[kind] = ""
    return {
        "cells": [{"code": c.source, "tags": c.metadata.tags, "outputs": c.outputs} for c in cells]
    }


if __name__ == "__main__":
    print(json.dumps(run(Path(sys.argv[1]), int(sys.argv[2]), json.loads(sys.argv[3]))))
