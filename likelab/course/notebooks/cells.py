"""Turn the code cells of a notebook, or of a MyST or Quarto chapter, into examples."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from html import escape
from textwrap import dedent
from typing import Any

from markdown_it.token import Token

from likelab.cache import digest
from likelab.course.model import HIDDEN, Display, Example, Place, Visibility
from likelab.course.notebooks.needs import needed_code
from likelab.course.settings import items, setting, words
from likelab.course.syntax.fences import normalised, unused_id
from pycore.language import gettext

SHOWN, FOLDED, REMOVED = Visibility.SHOWN, Visibility.FOLDED, Visibility.REMOVED

SPELLINGS = {
    "remove-cell": "remove-?cell|remove|to-remove|hidden|nbconvert-remove-cell",
    "remove-input": "remove-?(inputs?|source|code)",
    "remove-output": "remove-?outputs?",
    "hide-cell": "hide-?cell|hide",
    "hide-input": "hide-?(inputs?|source|code)",
    "hide-output": "hide-?outputs?",
    "skip-execution": "skip(-execution|-execute)?|no-execute",
}
SWITCHES = {
    (("include",), False): "remove-cell",
    (("echo",), False): "remove-input",
    (("output",), False): "remove-output",
    (("warning",), False): "remove-stderr",
    (("eval",), False): "skip-execution",
    (("error",), True): "raises-exception",
    (("code-fold",), True): "hide-input",
    (("hide_input",), True): "hide-input",
    (("jupyter", "source_hidden"), True): "hide-input",
    (("mystnb", "remove_code_source"), True): "remove-input",
    (("mystnb", "remove_code_outputs"), True): "remove-output",
    (("nbsphinx",), "hidden"): "remove-cell",
}
"""The tag that means the same as an option with some value."""

# A cell with no id of its own is saved under a digest of its code, with these magics expanded.
EXPANDED_IN_IDS = {
    "matplotlib": "",
    "pylab": (
        "from matplotlib.pyplot import *; import matplotlib.pyplot as plt; "
        "from numpy.fft import *; from numpy.linalg import *; from numpy.random import *; "
        "from numpy import *; from builtins import abs, bool, bytes, max, min, pow, round"
    ),
}


def tags_of(options: dict[str, Any]) -> set[str]:
    """Return a cell's tags in their usual spelling, and those that its other options amount to."""
    tags = set()
    for tag in re.findall(r"[\w-]+", str(items(options, "tags")).lower().replace("_", "-")):
        tags.add(next((t for t, forms in SPELLINGS.items() if re.fullmatch(forms, tag)), tag))
    for (keys, wanted), tag in SWITCHES.items():
        value = setting(options, *keys)
        value = {"true": True, "false": False}.get(str(value).lower(), value)
        if value == wanted:
            tags.add(tag)
    return tags


@dataclass(frozen=True)
class Cell:
    token: Token
    example: Example
    """As it would be if nothing were removed, and it used no other."""
    runs: bool
    is_quoted: bool
    """Something elsewhere may show its output, so the build must run it."""


def with_examples(tokens: list[Token], defaults: dict[str, Any], folder: str) -> list[Token]:
    """Return *tokens* with each cell as an example, as a listing, or not at all.

    *defaults* are the options of every cell. Each example uses the published ones above it.
    """
    cells = list(_cells(tokens, defaults, folder))
    running = [cell for cell in cells if cell.runs]
    made = {
        id(cell.token): [_token(e, **_labels(cell, e), example=e) for e in examples]
        for cell, examples in zip(running, _examples(running), strict=True)
    }
    made |= {id(cell.token): listing_of(cell.example) for cell in cells if not cell.runs}
    return [
        each
        for token in tokens
        for each in (made.get(id(token), []) if "cell" in token.meta else [token])
    ]


def _cells(tokens: list[Token], defaults: dict[str, Any], folder: str) -> Iterator[Cell]:
    named: dict[str, Example] = {}
    is_unfinished = False  # Below a blank that is left for the student, any cell may fail.
    for token in tokens:
        if "cell" not in token.meta or not (code := normalised(token.content)):
            continue
        options, place = defaults | token.meta["cell"], token.meta["place"]
        tags = tags_of(options) | tags_of({"tags": defaults.get("tags")})
        is_unfinished = is_unfinished or token.meta.get("has_blank", False)
        name = unused_id(token.meta.get("id") or _digest(token.meta.get("typed", code)), named)
        named[name] = Example(
            name,
            dedent(code),  # Jupyter runs a cell that is indented as a whole.
            place,
            raises="raises-exception" in tags or is_unfinished,
            follows=True,
            name=gettext("cell {number}", number=len(named) + 1),
            is_notebook=True,
            prints_markdown=options.get("output") == "asis",
            folder=folder,
            display=_display(tags, options),
        )
        is_quoted = bool(re.search(r"\bglue\(", code))
        yield Cell(token, named[name], "skip-execution" not in tags, is_quoted)


def _digest(code: str) -> str:
    magic = r"(?m)^%(matplotlib|pylab)([ \t]+inline)?[ \t]*(#.*)?$"
    return digest(normalised(re.sub(magic, lambda line: EXPANDED_IN_IDS[line[1]], code)))[:8]


def _display(tags: set[str], options: dict[str, Any]) -> Display:
    def visibility(part: str) -> Visibility:
        is_removed = tags & {f"remove-{part}", "remove-cell"}
        return REMOVED if is_removed else FOLDED if f"hide-{part}" in tags else SHOWN

    streams = tuple(stream for stream in ("out", "err") if f"remove-std{stream}" in tags)
    prompt = words(options, "mystnb", "code_prompt_show").replace("{type}", "code")
    folded = "hide-cell" in tags and "remove-cell" not in tags
    summary = words(options, "code-summary") or prompt
    return Display(visibility("input"), visibility("output"), folded, summary, streams)


def _examples(cells: list[Cell]) -> Iterator[list[Example]]:
    """Yield, for each cell, what the build runs of it and what the site holds."""
    originals = [cell.example for cell in cells]
    code = [original.code for original in originals]
    readable = {at for at, original in enumerate(originals) if original.display.code is not REMOVED}
    wanted = readable | {
        at
        for at, cell in enumerate(cells)
        if cell.is_quoted or cell.example.display.output is not REMOVED
    }
    if len(readable) == len(cells):
        published, built = dict(enumerate(code)), {}
    else:
        published, built = needed_code(code, readable), needed_code(code, wanted)
    in_site: tuple[Example, ...] = ()
    in_build: tuple[Example, ...] = ()
    for at, original in enumerate(originals):
        public = private = None
        if published.get(at) == original.code:
            public = replace(original, uses=in_site)
        elif at in published:
            part = replace(original, id=f"{original.id}-setup", code=published[at], raises=False)
            public = replace(part, uses=in_site, display=HIDDEN)
        if at in built and built[at] != published.get(at):
            private = replace(original, code=built[at], uses=in_build, published=False)
        yield [*filter(None, (private, public))]
        in_site += (public,) if public else ()
        in_build += (used,) if (used := private or public) else ()


def _labels(cell: Cell, example: Example) -> dict[str, str]:
    """Return the name by which other pages may quote the output."""
    label = cell.token.meta.get("output_label")
    return {"output_label": label} if label and example.display.output is not REMOVED else {}


def _token(example: Example, /, **meta: object) -> Token:
    code = example.code if example.display.code is not REMOVED else ""
    meta |= {"place": example.place}
    return Token("fence", "code", 0, info="python", content=code, block=True, meta=meta)


def listing_of(example: Example) -> list[Token]:
    """Return the tokens that show an example's code without running it."""
    display = example.display
    if display.code is REMOVED:
        return []
    listing = _token(example)
    is_folded = display.folded or display.code is FOLDED
    summary = display.summary or gettext("Show the code")
    return _folded(listing, summary, example.place) if is_folded else [listing]


def _folded(token: Token, summary: str, place: Place) -> list[Token]:
    tags = f"<details><summary>{escape(summary)}</summary>\n", "</details>\n"
    opening, closing = (Token("html_block", "", 0, content=t, meta={"place": place}) for t in tags)
    return [opening, token, closing]
