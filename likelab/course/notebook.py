"""Read a Jupyter notebook as a lesson."""

import re
from base64 import b64decode
from pathlib import Path
from typing import Any
from urllib.parse import quote

from markdown_it.token import Token

from likelab.cache import digest
from likelab.course.fences import normalised, unused_id
from likelab.course.markdown import parse
from likelab.course.model import Example, Place

MAGICS = {
    r"%matplotlib(\s+inline)?": "",
    r"%pylab(\s+inline)?": (
        "from matplotlib.pyplot import *; import matplotlib.pyplot as plt; "
        "from numpy.fft import *; from numpy.linalg import *; from numpy.random import *; "
        "from numpy import *; from builtins import abs, bool, bytes, max, min, pow, round"
    ),
}


def notebook_tokens(text: str, path: Path) -> list[Token]:
    """Return the tokens of a notebook. Each code cell uses all those above it."""
    tokens: list[Token] = []
    examples: dict[str, Example] = {}
    for number, cell in enumerate(_cells(text, path), 1):
        place, source = Place(path, 1, number), cell.get("source", "").replace("\r\n", "\n")
        if cell.cell_type == "markdown":
            for name in cell.get("attachments", {}):  # Jupyter writes these with their spaces.
                source = source.replace(f"(attachment:{name})", f"(attachment:{quote(name)})")
            parsed = parse("\n" + source, place.down(-1))  # A rule on line 1 is no front matter.
            for token in parsed:
                token.meta["attachments"] = _attachments(cell)
            tokens += parsed
        elif cell.cell_type == "code" and (code := normalised(_without_magics(source, place))):
            name = unused_id(cell.get("id") or digest(code)[:8], examples)
            uses = tuple(example for example in examples.values() if not example.raises)
            raises = "raises-exception" in cell.metadata.get("tags", [])
            examples[name] = Example(name, code, place, uses, raises, follows=True)
            meta = {"place": place, "example": examples[name]}
            tokens.append(Token("fence", "code", 0, info="python", content=code, meta=meta))
    return tokens


def _cells(text: str, path: Path) -> list[Any]:
    import nbformat

    try:
        # Reading this way leaves cells that have no id without one, where `reads` would invent it.
        notebook = nbformat.reader.reads(text)  # type: ignore[no-untyped-call]
        notebook = nbformat.convert(notebook, 4)  # type: ignore[no-untyped-call]
        language = notebook.metadata.get("kernelspec", {}).get("language", "python")
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        remedy = "Open it in Jupyter and save it again."
        raise Place(path).fault(f"This is not a notebook: {error}", remedy) from None
    if not language.lower().startswith("python"):
        remedy = "Lessons run Python. Translate it, or start the file's name with _."
        raise Place(path).fault(f"This notebook is in {language}.", remedy)
    return list(notebook.cells)


def _attachments(cell: Any) -> dict[str, bytes]:
    return {
        name: b64decode(data) if not data.lstrip().startswith("<") else data.encode()
        for name, forms in cell.get("attachments", {}).items()
        for data in list(forms.values())[:1]
    }


def _without_magics(source: str, place: Place) -> str:
    lines = source.split("\n")
    for at, line in enumerate(lines):
        for magic, meaning in MAGICS.items():
            if re.fullmatch(rf"{magic}\s*(#.*)?", line):
                lines[at] = meaning
    code = "\n".join(lines)
    try:
        compile(code, "cell", "exec")
    except SyntaxError as error:  # Only a line that is not Python can be a magic.
        if magic_line := re.match(r"\s*(?:\w+\s*=\s*)?([%!]+\w*)", error.text or ""):
            raise place.down((error.lineno or 1) - 1).fault(
                f"{magic_line[1]} works only in Jupyter.",
                "Remove it. List packages in course.toml instead of installing them.",
            ) from None
    return code
