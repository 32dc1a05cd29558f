"""Ask a value for its rich forms, by IPython's protocol, and turn the best into an event."""

import re
import sys
from binascii import b2a_base64
from html import escape
from typing import Any

from pycore.language import gettext
from pycore.running import animations
from pycore.running.mime import METHODS, Bundle
from pycore.running.protocol import Markup, Output

TEXTS: dict[str, Markup] = {"text/html": "html", "text/markdown": "markdown", "text/latex": "latex"}
IMAGES = ["image/svg+xml", "image/png", "image/jpeg", "image/gif", "image/webp"]


def bundle_of(value: Any) -> tuple[Bundle, Bundle] | None:
    """Return the best rich form of *value* and its metadata, or None if it is best as text."""
    if hasattr(type(value), "_ipython_display_"):
        value._ipython_display_()
        return {}, {}
    if _is_for_sympy(value):
        return {"text/latex": rf"$\displaystyle {sys.modules['sympy'].latex(value)}$"}, {}
    data, metadata = _ask(value, "_repr_mimebundle_", include=None, exclude=None)
    data = dict(data or {})
    for kind, method in METHODS.items():
        if kind not in data:
            form, about = _ask(value, method)
            if form is not None:
                data[kind], metadata = form, metadata | {kind: about}
        if kind == "text/html" and _is_better_as_text(value, data.get(kind)):
            return None
        if kind in data:
            break
    return (data, metadata) if data.keys() & {*METHODS, *IMAGES, "text/plain"} else None


def event_for(data: Bundle, metadata: Bundle) -> Output | None:
    """Return the event that shows the best rich form in *data*, if it has any."""
    for kind, name in TEXTS.items():
        if kind in data:
            source = str(data[kind])
            return animations.event_in(source) or {"type": "rich", "format": name, "source": source}
    for kind in IMAGES:
        if kind in data:
            source = _picture(kind, data[kind], metadata.get(kind) or {})
            return {"type": "rich", "format": "html", "source": source}
    if "application/javascript" in data:
        return {"type": "note", "text": gettext("A program's JavaScript does not run here.")}
    return None


def _ask(value: object, method: str, **options: None) -> tuple[Any, Bundle]:
    """Call a method for one form. As in IPython, its failure leaves the other forms to be tried."""
    if not hasattr(type(value), method):
        return None, {}
    try:
        answer = getattr(value, method)(**options)
    except NotImplementedError:
        return None, {}
    except Exception as error:
        name = f"{type(value).__name__}.{method}"
        print(gettext("{name} failed: {error!r}", name=name, error=error), file=sys.stderr)
        return None, {}
    form, metadata = answer if isinstance(answer, tuple) else (answer, None)
    return form, metadata or {}


def _is_better_as_text(value: object, html: object) -> bool:
    """Return whether *html* needs input elements, which pages strip. scikit-learn's does."""
    return "<input" in str(html) and not re.fullmatch(r"<[\w.<>]+ object\b.*>", repr(value))


def _is_for_sympy(value: object) -> bool:
    """Return whether *value* holds SymPy's expressions, and init_printing() has been called."""

    def leaves(value: object, depth: int = 4) -> list[object]:
        if depth and isinstance(value, list | tuple | set | dict):
            items = value.items() if isinstance(value, dict) else value
            return [leaf for item in items for leaf in leaves(item, depth - 1)]
        return [value]

    if not str(getattr(sys.displayhook, "__module__", "")).startswith("sympy."):
        return False
    others = [leaf for leaf in leaves(value) if not isinstance(leaf, int | float)]
    typesets = all(type(leaf).__module__.startswith("sympy.") for leaf in others)
    return bool(others) and others[0] is not value and typesets


def _picture(kind: str, data: bytes | str, about: Bundle) -> str:
    if kind == "image/svg+xml" and isinstance(data, str):
        return f"<figure>{data[data.find('<svg') :]}</figure>"
    if not isinstance(data, str):
        data = b2a_base64(data, newline=False).decode()
    attributes = {"src": f"data:{kind};base64,{data}", "alt": gettext("A picture")}
    attributes |= {name: about[name] for name in ("alt", "width", "height") if name in about}
    written = " ".join(f'{name}="{escape(str(value))}"' for name, value in attributes.items())
    return f"<figure><img {written}></figure>"
