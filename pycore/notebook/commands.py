"""The shell commands that notebooks use to fetch and look at files. A browser has no shell.

Each takes its arguments and the text piped to it, and returns what it prints.
"""

import os
import re
import shlex
import sys
from collections.abc import Callable, Iterable
from getopt import GetoptError, gnu_getopt
from glob import glob
from pathlib import Path
from urllib.parse import urlsplit

from pycore.language import N_, gettext
from pycore.notebook import UsageError
from pycore.notebook.installing import install

Command = Callable[[list[str], str], str]


class Failed(Exception):
    """A command ends with a status other than 0, and prints nothing."""


def run(line: str) -> str:
    """Run a line of commands, joined by |, &&, || or ;, and return their output."""
    line = re.sub(r"^\S* *-m +(?=pip)| 2>(&1| */dev/null)", " ", line)
    lexer = shlex.shlex(line, posix=True, punctuation_chars="|>&;")
    lexer.whitespace_split = True
    output, succeeded = "", True
    try:
        for operator, words in _split(lexer, {"&&", "||", ";"}):
            if words and operator != ("||" if succeeded else "&&"):
                text, succeeded = _pipeline(words)
                output += text
    except (GetoptError, ValueError) as error:
        raise UsageError(f"!{line.strip()}: {error}.") from None
    return output


def _split(words: Iterable[str], operators: set[str]) -> list[tuple[str, list[str]]]:
    """Return each part of a line, with the operator that comes before it."""
    parts: list[tuple[str, list[str]]] = [("", [])]
    for word in words:
        if word in operators:
            parts.append((word, []))
        else:
            parts[-1][1].append(word)
    return parts


def _pipeline(words: list[str]) -> tuple[str, bool]:
    """Return what a pipeline prints, and whether it succeeded."""
    text = ""
    for operator, (name, *arguments) in _split(words, {"|", ">", ">>"}):
        try:
            text = (
                _redirect(text, name, operator) if ">" in operator else _find(name)(arguments, text)
            )
        except Failed:
            return "", False
        except OSError as error:  # As in a shell, this is no reason for the cell to stop.
            about = f"{error.filename}: {error.strerror}" if error.filename else error
            print(f"{name}: {about}", file=sys.stderr)
            return "", False
    return text, True


def _find(name: str) -> Command:
    if name not in COMMANDS:
        message = N_(
            "!{name} needs a shell, and a browser has none. Do it in Python.\n"
            "These commands work here: {commands}."
        )
        raise UsageError(gettext(message, name=name, commands=", ".join(COMMANDS)))
    return COMMANDS[name]


def _redirect(text: str, name: str, operator: str) -> str:
    with open(name, "a" if operator == ">>" else "w", encoding="utf-8", newline="") as file:
        file.write(text)
    return ""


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


def test(arguments: list[str], piped: str) -> str:
    checks = {"-e": os.path.exists, "-f": os.path.isfile, "-d": os.path.isdir}
    match [word for word in arguments if word not in ("!", "]")]:
        case [check, name] if check in checks:
            if checks[check](name) == ("!" in arguments):
                raise Failed
            return ""
    raise ValueError(gettext("a test here is -e, -f or -d and a name"))


def wget(arguments: list[str], piped: str) -> str:
    arguments = [word for word in arguments if word not in ("-nc", "-nv", "--quiet")]
    options, urls = _parse(arguments, "cqNO:P:")
    for url in urls:
        path = Path(options.get("-P", ""), options.get("-O") or Path(urlsplit(url).path).name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(_fetch(url))
    return ""


def curl(arguments: list[str], piped: str) -> str:
    options, urls = _parse(arguments, "fsSLOo:")
    if options.keys() & {"-o", "-O"}:
        return wget(["-O", options.get("-o", ""), *urls], piped)
    return "".join(_fetch(url).decode(errors="replace") for url in urls)


def _fetch(url: str) -> bytes:
    """Return what the build fetched from *url*."""
    from urllib.request import urlopen

    with urlopen(url) as response:
        return bytes(response.read())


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


COMMANDS: dict[str, Command] = {
    "ls": ls,
    "cat": cat,
    "head": head,
    "tail": tail,
    "wc": wc,
    "pwd": lambda arguments, piped: f"{os.getcwd()}\n",
    "echo": lambda arguments, piped: f"{' '.join(arguments)}\n",
    "mkdir": mkdir,
    "test": test,
    "[": test,
    "wget": wget,
    "curl": curl,
    **dict.fromkeys(["pip", "pip3", "conda"], install),
}
