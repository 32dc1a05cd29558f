"""The code cells of notebooks, MyST and Quarto, and their options."""

import re
from typing import Any

import yaml
from markdown_it.token import Token

from likelab.course.model import Place

_OPTION_LINES = re.compile(r"(?:#[ ]?\|.*(?:\n|\Z))+")


def cell_token(source: str, place: Place, options: dict[str, Any]) -> Token:
    """Return the token of a cell whose source begins at *place*.

    Its ``meta["cell"]`` has *options*, and those in the ``#|`` lines that the source begins with.
    """
    code = source.lstrip("\n")
    if lines := _OPTION_LINES.match(code):
        try:
            written = yaml.safe_load(re.sub(r"(?m)^# ?\| ?", "", lines[0]))
        except yaml.YAMLError:
            remedy = "Write each as #| name: value, with quotation marks round a colon or a $."
            raise place.fault("This cell's options are not YAML.", remedy) from None
        if isinstance(written, dict):
            options, code = options | written, code[lines.end() :].lstrip("\n")
    meta = {"place": place.down(source.count("\n") - code.count("\n")), "cell": options}
    return Token("fence", "code", 0, info="python", content=code, block=True, meta=meta)
