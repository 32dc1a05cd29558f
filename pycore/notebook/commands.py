"""The shell commands that notebooks use to look at files. A browser has no shell to run them.

Each takes its arguments and the text piped to it, and returns what it prints.
"""

import os
import re
import shlex
import sys
from collections.abc import Callable
from getopt import GetoptError, gnu_getopt
from glob import glob
from itertools import pairwise
from pathlib import Path

from pycore.notebook import UsageError
from pycore.running.imports import OnDemand

PROVIDED = {"pip", "jupyter", "notebook", "ipykernel", "ipywidgets", "myst-nb"}
"""Packages that have no pack of their own, and that a site does not lack."""

_PIP_OPTION_WITH_VALUE = (
    r"-[rcefit]|--(requirement|constraint|find-links|(extra-)?index-url|target)"
)


def run(line: str) -> str:
    """Run commands joined by |, perhaps with > and a file at the end, and return their output."""
    line = re.sub(r"^\s*\S*python[\d.]* +-m +(?=pip)", "", line)
    lexer = shlex.shlex(line, posix=True, punctuation_chars="|>&;")
    lexer.whitespace_split = True
    try:
        words = list(lexer)
    except ValueError as error:
        raise UsageError(f"!{line}: {error}.") from None
    if words[:1] in (["pip"], ["pip3"], ["conda"], ["mamba"]):
        return install(words)
    if words[-2:-1] == [">"]:
        Path(words[-1]).write_text(_pipeline(words[:-2]), encoding="utf-8")
        return ""
    return _pipeline(words)


def _pipeline(words: list[str], piped: str = "") -> str:
    if "|" in words:
        at = words.index("|")
        return _pipeline(words[at + 1 :], _pipeline(words[:at], piped))
    name, *arguments = words or [""]
    if name not in COMMANDS or any(word and not word.strip("|>&;") for word in arguments):
        raise UsageError(
            f"!{' '.join(words)} needs a shell, and a browser has none. Do it in Python. "
            f"These commands work, joined by | if need be: {', '.join(COMMANDS)}."
        )
    try:
        return COMMANDS[name](arguments, piped)
    except OSError as error:  # As in a shell, this is no reason to stop.
        print(f"{name}: {error.filename}: {error.strerror}", file=sys.stderr)
        return ""
    except (GetoptError, ValueError) as error:
        raise UsageError(f"!{' '.join(words)}: {error}.") from None


def ls(arguments: list[str], piped: str) -> str:
    options, names = _parse(arguments, "1aAlhF")
    lines = []
    for name in names or ["."]:
        os.stat(name)
        paths = {name: Path(name)}
        if os.path.isdir(name):
            lines += [f"{name}:"] if len(names) > 1 else []
            paths = {path.name: path for path in sorted(Path(name).iterdir())}
            if not options.keys() & {"-a", "-A"}:
                paths = {name: path for name, path in paths.items() if not name.startswith(".")}
        for shown, path in paths.items():
            lines.append(f"{path.stat().st_size:>10} {shown}" if "-l" in options else shown)
    return "".join(f"{line}\n" for line in lines)


def cat(arguments: list[str], piped: str) -> str:
    return "".join(text for _, text in _inputs(_parse(arguments, "")[1], piped))


def head(arguments: list[str], piped: str) -> str:
    return _part(arguments, piped, lambda count: slice(int(count)))


def tail(arguments: list[str], piped: str) -> str:
    def last(count: str) -> slice:
        if count.startswith("+"):
            return slice(max(int(count) - 1, 0), None)
        return slice(-abs(int(count)), None) if int(count) else slice(0)

    return _part(arguments, piped, last)


def wc(arguments: list[str], piped: str) -> str:
    options, names = _parse(arguments, "lwc")
    rows = []
    for name, text in _inputs(names, piped):
        size = os.path.getsize(name) if name else len(text.encode())
        counts = {"-l": text.count("\n"), "-w": len(text.split()), "-c": size}
        rows.append(([counts[kind] for kind in counts if kind in options or not options], name))
    if len(rows) > 1:
        rows.append(([*map(sum, zip(*(numbers for numbers, _ in rows), strict=True))], "total"))
    return "".join(" ".join([*map(str, numbers), name]).strip() + "\n" for numbers, name in rows)


def mkdir(arguments: list[str], piped: str) -> str:
    options, names = _parse(arguments, "p")
    for name in names:
        Path(name).mkdir(parents="-p" in options, exist_ok="-p" in options)
    return ""


def install(words: list[str]) -> str:
    """Install nothing, but say which of the packages the site lacks."""
    if "install" not in words:
        raise UsageError(f"{' '.join(words)} does not run here. A package loads when imported.")
    packs = [finder.packs.values() for finder in sys.meta_path if isinstance(finder, OnDemand)]
    present = PROVIDED.union(*packs)
    missing: list[str] = []
    words = words[words.index("install") :]
    for before, word in pairwise(words):
        if word in ("|", "&&", ";", ">&") or (word == ">" and before.isdecimal()):
            break
        name = re.match(r"[a-zA-Z][\w.-]*(?=$|[\[=<~!])", word)
        if name and not re.fullmatch(rf"{_PIP_OPTION_WITH_VALUE}|>", before):
            missing += {re.sub(r"[-_.]+", "-", name[0]).lower()} - present
    if missing:
        listed = ", ".join(f'"{name}"' for name in missing)
        print(
            f"Not in this site: {', '.join(missing)}. Nothing can be installed from here; "
            f"the course's author can add {listed} to packages in course.toml.",
            file=sys.stderr,
        )
    return ""


def _parse(arguments: list[str], letters: str) -> tuple[dict[str, str], list[str]]:
    """Return the options, and the other arguments with their wildcards filled in."""
    options, patterns = gnu_getopt(arguments, letters)
    return dict(options), [name for word in patterns for name in sorted(glob(word)) or [word]]


def _inputs(names: list[str], piped: str) -> list[tuple[str, str]]:
    texts = [(name, Path(name).read_bytes().decode(errors="replace")) for name in names]
    return texts or [("", piped)]


def _part(arguments: list[str], piped: str, choose: Callable[[str], slice]) -> str:
    """Return the lines, or with -c the bytes, that *choose* picks given the count asked for."""
    if arguments and re.fullmatch(r"-\d+", arguments[0]):
        arguments = ["-n", arguments[0][1:], *arguments[1:]]
    options, names = _parse(arguments, "n:c:")
    parts = []
    for name, text in _inputs(names, piped):
        if "-c" in options:
            part = text.encode()[choose(options["-c"])].decode(errors="replace")
        else:
            part = "".join(re.findall(r".*\n|.+", text)[choose(options.get("-n", "10"))])
        parts.append(f"==> {name} <==\n{part}" if len(names) > 1 else part)
    return "\n".join(parts)


COMMANDS: dict[str, Callable[[list[str], str], str]] = {
    "ls": ls,
    "cat": cat,
    "head": head,
    "tail": tail,
    "wc": wc,
    "pwd": lambda arguments, piped: f"{os.getcwd()}\n",
    "echo": lambda arguments, piped: f"{' '.join(arguments)}\n",
    "mkdir": mkdir,
}
