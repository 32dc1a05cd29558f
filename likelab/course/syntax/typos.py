"""Notice typos in Markdown. It has no syntax errors, so each would go out as a garbled page."""

import re
from collections.abc import Callable, Iterable

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

# Each is a pattern, what is wrong with the text that it matches, and the remedy.
Typo = tuple[str, str, str]

BEFORE_ESCAPES: list[Typo] = [
    (r"\\begin\{\w+\*?\}", "is not closed.", r"Add its \end, with no blank line in between."),
]
LEFT_OVER: list[Typo] = [
    (r"\[\^\w+\]", "is a footnote with no text.", "Give it one, as in [^1]: The text."),
    (r"\$\$", "is not closed.", r"Close it. A plain dollar sign is \$."),
    (r"<!--", "is not closed in its paragraph.", "Start a long comment on a line of its own."),
    (r"!?\[[^\]]*\]\(file:[^)]*\)", "is on your own computer.", "Copy it into the course."),
    (
        r"!?\[[^\]]*\]\([^)\n]* [^)\n]*\.[A-Za-z]\w{1,4}(#[^)\n]*)?\)",
        "has a space in its address.",
        "Put the address between < and >, or write each space as %20.",
    ),
    (r"\A#{1,6}[^\W\d]\w*", "would not be a heading.", r"Put a space after the #, or write \#."),
]


def typos_plugin(parser: MarkdownIt) -> None:
    parser.inline.ruler.before("escape", "typos", _noticing(BEFORE_ESCAPES))
    parser.inline.ruler.push("left_over", _noticing(LEFT_OVER))


def _noticing(typos: list[Typo]) -> Callable[[StateInline, bool], bool]:
    """Return a rule that reads nothing, but leaves an empty token where it meets a typo."""
    patterns = [(re.compile(pattern), problem, remedy) for pattern, problem, remedy in typos]

    def rule(state: StateInline, silent: bool) -> bool:
        for pattern, problem, remedy in () if silent else patterns:
            if found := pattern.match(state.src, state.pos):
                state.push("html_inline", "", 0).meta["typo"] = f"{found[0]} {problem}", remedy
        return False

    return rule


def refuse_typos(tokens: Iterable[Token]) -> None:
    """Raise an error at the first typo in a page's tokens."""
    opened: list[Token] = []
    for token in tokens:
        if typo := token.meta.get("typo") or _in_block(token):
            raise token.meta["place"].fault(*typo)
        if token.type in ("html_block", "html_inline"):
            for closes in re.findall(r"(?i)<(/?)details\b", token.content):
                opened = opened[:-1] if closes else [*opened, token]
    for token in opened:
        problem = "This <details> is not closed, so it would hide the rest of the page."
        raise token.meta["place"].fault(problem, "Add </details>.")


def _in_block(token: Token) -> tuple[str, str] | None:
    if token.type == "fence" and token.markup:
        runs_on = re.search(rf"(?m)^ {{0,3}}{token.markup}[A-Za-z{{]", token.content)
        # A closed fence spans two lines more than it holds. The end of a notebook's cell closes it.
        spare = token.map[1] - token.map[0] - len(token.content.splitlines()) if token.map else 2
        if runs_on or (spare < 2 and token.meta["place"].cell is None):
            return f"This {token.markup} is not closed.", f"End the code with {token.markup}."
    if token.type == "html_block" and not re.search(r"(?i)<(pre|code|script|style)", token.content):
        if "<!--" in token.content:
            return "This <!-- is not closed.", "End the comment with -->."
        if found := re.search(r"(?m)^ *```.*|\$(?![\d\s])[^$<]+(?<!\s)\$", token.content):
            remedy = "Put a blank line between it and the tags on either side."
            return f"{found[0]} is inside HTML, where it would be shown as it is typed.", remedy
    return None
