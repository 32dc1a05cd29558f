"""Turn a python fence, with its options, into an example."""

import re
import shlex
from difflib import get_close_matches

from markdown_it.token import Token

from likelab.cache import digest
from likelab.course.model import HIDDEN, Display, Example, Place
from likelab.errors import suggest

PYTHON = ("python", "py", "python3", "ipython", "ipython3")
FLAGS = ("raises", "static", "hidden")
SETTINGS = ("id", "uses", "quotes", "input")


def language(fence: Token) -> str:
    """Return a fence's language, however it is written: py, Python, {python} or {.python}."""
    word = re.split(r"[\s,}]", fence.info.strip().lstrip("{. "))[0].lower()
    return "python" if word in PYTHON else word


def example_of(fence: Token, earlier: dict[str, Example]) -> Example | None:
    """Return the example in a fence, or None where it is only to be shown."""
    place: Place = fence.meta["place"]
    if (word := language(fence)) != "python":
        is_near = get_close_matches(word, ["python", "code-cell"], cutoff=0.8) and word != "cython"
        if is_near or re.search(r"(^|\s)(id|uses|quotes)=", fence.info):
            remedy = "Begin it with ```python, or with ```text if it is only to be shown."
            raise place.fault(f"A block marked {fence.info.strip()} would not run.", remedy)
        return None
    options = options_in(fence.info, place, FLAGS, SETTINGS)
    if "static" in options:
        return None
    code = normalised(fence.content)
    name = options.get("id") or unused_id(digest(code)[:8], earlier)
    if not re.fullmatch(r"[\w-]+", name):
        raise place.fault(f"{name!r} cannot be an id.", "Use letters, digits and hyphens.")
    if name in earlier:
        line = earlier[name].place.line - 1
        raise place.fault(f"The id {name} is already used on line {line}.", "Choose another.")
    used: set[Example] = set()
    for other in filter(None, re.split(r"[\s,]+", options.get("uses", ""))):
        if other not in earlier:
            raise place.fault(f"No earlier example has the id {other}.", suggest(other, earlier))
        used |= {earlier[other], *earlier[other].uses}
    return Example(
        id=name,
        code=code,
        place=place.down(1),
        uses=tuple(example for example in earlier.values() if example in used),
        raises="raises" in options,
        quotes=tuple(options.get("quotes", "").split()),
        answers=tuple(options["input"].split(",")) if "input" in options else (),
        display=HIDDEN if "hidden" in options else Display(),
    )


def normalised(code: str) -> str:
    """Indent with spaces, as the editor does, and drop the last line end."""
    return re.sub(r"(?m)^[ \t]+", lambda indent: indent[0].expandtabs(4), code).rstrip()


def unused_id(name: str, earlier: dict[str, Example]) -> str:
    while name in earlier:
        name += "-"
    return name


def options_in(
    info: str, place: Place, flags: tuple[str, ...], settings: tuple[str, ...]
) -> dict[str, str]:
    if re.search("[“”]", info):
        raise place.fault(f"{info} has curly quotation marks.", 'Use straight ones: ".')
    try:
        words = shlex.split(re.sub(r"^\s*\{\s*([^}]*)\}", r"\1 ", info))[1:]
    except ValueError:
        raise place.fault("A quotation mark is not closed.", "Close it.") from None
    options = {}
    for word in words:
        name, equals, value = word.partition("=")
        if name not in flags + settings:
            raise place.fault(f"Unknown option {name}.", suggest(name, flags + settings))
        if name in flags and equals:
            raise place.fault(f"{name} takes no value.", f"Write just {name}, or leave it out.")
        if name in settings and not value:
            raise place.fault(f"{name} needs a value.", f"Write {name}=…, with no spaces.")
        if name in options:
            raise place.fault(f"{name} is given twice.", "Give it once, with commas in a list.")
        options[name] = value
    return options
