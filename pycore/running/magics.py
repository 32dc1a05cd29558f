"""Notice IPython's syntax. pycore.notebook deals with it, and is loaded only if there is any."""

import ast
import re
import warnings

# These find candidates only. Python's parser and then IPython's decide.
_ESCAPED = r"(?:[\w.,\[\] ]+=[ \t]*)?(?:%%?[a-zA-Z]|!(?!=)|\?)"
_INSTALL = r"(?:pip3?|conda) +install\b"
_HELP = r"[\w.*\[\]%]+\?\??[ \t]*"
_MAGIC_LINE = re.compile(rf"(?m)^([ \t]*)((?:{_ESCAPED}|{_INSTALL})(?:.*\\\n)*.*|{_HELP})$")
_WORD = re.compile(r"""(["'])(.*?)\1|([^\s"'=(),<>|]+)""")


def has_magics(source: str) -> bool:
    return bool(_MAGIC_LINE.search(source)) and not _parses(source)


def for_scanning(source: str) -> str:
    """Return Python that names the modules and files which *source* may use. It is not to be run.

    Each magic becomes an import of what runs it, and its words as strings.
    """

    def stand_in(line: re.Match[str]) -> str:
        words = [quoted or bare for _, quoted, bare in _WORD.findall(line[2])]
        modules = ", numpy, matplotlib.pyplot" if line[2].startswith("%pylab") else ""
        continued = "\n" * line[2].count("\n")
        return f"{line[1]}import IPython, pycore.notebook.shell{modules}; {words!r}{continued}"

    if not has_magics(source):
        return source
    scanned = _MAGIC_LINE.sub(stand_in, source)
    if _parses(scanned) or not source.lstrip().startswith("%%"):
        return scanned
    return scanned.lstrip().partition("\n")[0]  # What follows a cell magic need not be Python.


def _parses(source: str) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):  # The run itself will give them.
            ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True
