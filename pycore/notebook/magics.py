"""The magics. Each takes the caller's scope and the rest of its line, and perhaps a cell's body."""

import io
import json
import os
import re
import shlex
import sys
import tokenize
from collections.abc import Callable
from contextlib import ExitStack, redirect_stderr, redirect_stdout
from pathlib import Path
from typing import Any

from IPython.lib import pretty

from pycore.language import gettext
from pycore.notebook import UsageError, commands, describing, timing
from pycore.notebook.scope import Scope
from pycore.running import display, figures
from pycore.running.patching import replaced
from pycore.running.protocol import Event

Magic = Callable[..., Any]

PYLAB = """
from matplotlib.pyplot import *
import matplotlib.pyplot as plt
from numpy.fft import *
from numpy.linalg import *
from numpy.random import *
from numpy import *
from builtins import abs, bool, bytes, max, min, pow, round
"""


class Captured:
    """What %%capture kept from the screen. Calling it shows all that."""

    def __init__(self) -> None:
        self.streams = {"stdout": io.StringIO(), "stderr": io.StringIO()}
        self.outputs: list[Event] = []

    @property
    def stdout(self) -> str:
        return self.streams["stdout"].getvalue()

    @property
    def stderr(self) -> str:
        return self.streams["stderr"].getvalue()

    def show(self) -> None:
        print(end=self.stdout)
        print(end=self.stderr, file=sys.stderr)
        for event in self.outputs:
            display.emit(event)

    __call__ = show

    def __str__(self) -> str:
        return self.stdout


def capture(scope: Scope, line: str, body: str) -> object:
    words, captured = line.split(), Captured()
    with ExitStack() as stack:
        if "--no-stdout" not in words:
            stack.enter_context(redirect_stdout(captured.streams["stdout"]))
        if "--no-stderr" not in words:
            stack.enter_context(redirect_stderr(captured.streams["stderr"]))
        if "--no-display" not in words:
            stack.enter_context(figures.shown(captured.outputs.append))
            stack.enter_context(display.shown(captured.outputs.append))
        value = scope.run_body(body)
        if "--no-display" not in words:
            with redirect_stdout(io.StringIO()) as text:
                display.show_value(value)
            if text.tell():
                captured.outputs.append({"type": "text", "stream": "out", "text": text.getvalue()})
    scope.names.update({word: captured for word in words if word.isidentifier()})
    return value if "--no-display" in words else None


def writefile(scope: Scope, line: str, body: str) -> None:
    words = shlex.split(line)
    names = [word for word in words if word not in ("-a", "--append")]
    if len(names) != 1:
        raise UsageError(gettext("%%writefile takes the name of one file, after -a to add to it."))
    appends, path = names != words, Path(names[0])
    verb = "Writing" if not path.exists() else "Appending to" if appends else "Overwriting"
    print(verb, names[0])
    with path.open("a" if appends else "w", encoding="utf-8") as file:
        file.write(body)
    sys.path_importer_cache.clear()  # So that it can be imported.


def run(scope: Scope, line: str) -> None:
    """Run a script or a notebook, and keep the names that it defines."""
    words = shlex.split(line, comments=True)
    shares_names = words[:1] == ["-i"]
    if not (arguments := words[shares_names:]) or arguments[0].startswith("-"):
        raise UsageError(
            gettext("%run takes the name of a file, after -i to let it see the cell's names.")
        )
    path = Path(arguments[0] if os.path.isfile(arguments[0]) else f"{arguments[0]}.py")
    if not path.is_file():
        raise FileNotFoundError(gettext("%run found no file {name!r}", name=arguments[0]))
    if path.suffix == ".ipynb":
        for cell in json.loads(path.read_bytes())["cells"]:
            if cell["cell_type"] == "code":
                scope.run("".join(cell["source"]), str(path))
        return
    with tokenize.open(path) as file:
        source = file.read()
    folders = [str(path.resolve().parent), *sys.path]
    with replaced(sys, "argv", arguments), replaced(sys, "path", folders):
        if shares_names:
            scope.run(source, str(path))
        else:
            names = {"__name__": "__main__", "__builtins__": scope.names["__builtins__"]}
            scope.run(source, str(path), names)
            scope.names.update({name: names[name] for name in names if not name.startswith("__")})


def config(scope: Scope, line: str) -> None:
    """Set which values a cell shows. The other settings are for parts of Jupyter that we lack."""
    if found := re.search(r"\.ast_node_interactivity\s*=\s*['\"]?(\w+)", line):
        type(scope.shell).ast_node_interactivity = found[1]


def load_ext(scope: Scope, line: str) -> None:
    """Accept autoreload, which has nothing to do: no module changes while a reader runs a page."""
    if (name := line.partition("#")[0].strip()) != "autoreload":
        raise UsageError(
            gettext("The extension {name} runs only in Jupyter. Remove this line.", name=name)
        )


def precision(scope: Scope, line: str) -> str:
    form = line if "%" in line else f"%.{int(line)}f" if line else "%r"
    display.plain_types.discard(float)
    pretty.for_type(float, lambda number, printer, cycle: printer.text(form % number))
    if "%" not in line and (numpy := sys.modules.get("numpy")):
        numpy.set_printoptions(precision=int(line or 8))
    return form


def reset(scope: Scope, line: str) -> None:
    for name in describing.who_ls(scope, ""):
        del scope.names[name]


def cd(scope: Scope, line: str) -> None:
    os.chdir(" ".join(shlex.split(line)))
    print(os.getcwd())


def env(scope: Scope, line: str) -> object:
    name, *value = re.split(r"\s*=\s*|\s+", line, maxsplit=1)
    if not value:
        return os.environ[name] if name else dict(os.environ)
    os.environ[name] = value[0]
    return print(f"env: {name}={value[0]}")


def _command(name: str) -> Magic:
    return lambda scope, line: print(end=commands.run(f"{name} {line}"))


def _showing(kind: str) -> Magic:
    return lambda scope, line, body: display.publish({kind: body}, {})


def _ignore(scope: Scope, line: str) -> None:
    """Accept a magic that sets up what a page has anyway."""


TIMERS: dict[str, Magic] = {"time": timing.time, "timeit": timing.timeit, "prun": timing.prun}
TAKE_CODE = set(TIMERS.values())

LINE_MAGICS: dict[str, Magic] = {
    **TIMERS,
    **dict.fromkeys(["matplotlib", "autoreload", "aimport", "xmode"], _ignore),
    **{name: _command(name) for name in ("pip", "conda", "ls", "cat", "mkdir")},
    "cd": cd,
    "config": config,
    "env": env,
    "load_ext": load_ext,
    "reload_ext": load_ext,
    "pinfo": describing.pinfo,
    "pinfo2": describing.pinfo2,
    "psearch": describing.psearch,
    "precision": precision,
    "pwd": lambda scope, line: os.getcwd(),
    "pylab": lambda scope, line: scope.run(PYLAB),
    "reset": reset,
    "run": run,
    "who": describing.who,
    "who_ls": describing.who_ls,
    "whos": describing.whos,
}
CELL_MAGICS: dict[str, Magic] = {
    **TIMERS,
    "capture": capture,
    "writefile": writefile,
    "file": writefile,
    "html": _showing("text/html"),
    "HTML": _showing("text/html"),
    "markdown": _showing("text/markdown"),
    "latex": _showing("text/latex"),
    "svg": _showing("image/svg+xml"),
    "javascript": _showing("application/javascript"),
}
