"""Number a page's footnotes, and gather their texts at its end."""

from collections import defaultdict

from markdown_it.token import Token

from likelab.course.syntax.elements import Tokens, element, line, text
from pycore.language import gettext


def with_footnotes(tokens: Tokens, prefix: str = "") -> Tokens:
    """A text that no mark refers to is left out. *prefix* keeps the anchors of two texts apart."""
    body, texts = _separated(tokens)
    numbers: dict[int, int] = {}
    items: Tokens = []
    pending = list(enumerate(body))
    for at, block in pending:  # It grows, since a footnote may have one of its own.
        for mark in (child for child in block.children or () if child.type == "footnote_ref"):
            # A notebook may use a label again in each cell, so the next text of that label counts.
            known = texts[mark.meta.get("label", "")] or [(at, mark.meta.pop("note", []))]
            note = next((note for below, note in known if below > at), known[-1][1])
            if not note:
                mark.type, mark.content = "text", f"[^{mark.meta['label']}]"
                continue
            if is_first := id(note) not in numbers:
                numbers[id(note)] = len(numbers) + 1
            name = f"note-{prefix}{numbers[id(note)]}"
            mark.content, mark.attrs = str(numbers[id(note)]), {"href": f"#{name}"}
            mark.meta["note"] = note  # This keeps it alive, and so its id unique.
            if is_first:
                mark.attrs["id"] = f"to-{name}"
                items += element("li", "", _with_backlink(note, f"#to-{name}"), id=name)
                pending += [(at, token) for token in note]
    notes = (
        element("ol", "footnotes", items, **{"aria-label": gettext("Footnotes")}) if items else []
    )
    for token in (token for block in notes for token in (block, *(block.children or ()))):
        token.meta.setdefault("place", body[-1].meta["place"])
    return body + notes


def _separated(tokens: Tokens) -> tuple[Tokens, dict[str, list[tuple[int, Tokens]]]]:
    """Return the body, and for each label its texts with their positions in the body."""
    texts: dict[str, list[tuple[int, Tokens]]] = defaultdict(list)
    stack: list[Tokens] = [[]]
    for token in tokens:
        if token.type == "footnote_reference_open":
            stack.append([])
            texts[token.meta["label"]].append((len(stack[0]), stack[-1]))
        elif token.type == "footnote_reference_close":
            stack.pop()
        else:
            stack[-1].append(token)
    return stack[0], texts


def _with_backlink(note: Tokens, href: str) -> Tokens:
    attrs = {"href": href, "aria-label": gettext("Back to the text")}
    back: Token = line(text(" "), *element("a", "", [text("↑")], **attrs))
    return [*note[:-1], back, note[-1]] if note[-1].type == "paragraph_close" else [*note, back]
