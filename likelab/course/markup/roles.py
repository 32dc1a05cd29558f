"""MyST's roles, such as {ref}`label`."""

import re
from urllib.parse import quote

from markdown_it.token import Token

from likelab.course.markup.cells import evaluated
from likelab.course.syntax.elements import Tokens, element, link, pasted, text, unknown
from likelab.course.syntax.terms import term_link

TAGS = {
    **dict.fromkeys(("sub", "subscript"), "sub"),
    **dict.fromkeys(("sup", "superscript"), "sup"),
    **dict.fromkeys(("kbd", "keyboard"), "kbd"),
    **dict.fromkeys(("del", "delete", "strike"), "del"),
    **dict.fromkeys(("u", "underline"), "u"),
    **dict.fromkeys(("emphasis", "dfn", "title-reference"), "em"),
    **dict.fromkeys(("strong", "guilabel", "menuselection", "command", "program"), "strong"),
}
STYLES = {"ref": "name", "any": "", "numref": "number", "eq": "equation", "prf:ref": "number"}
"""How each role that refers to a label words its link."""
CODE = re.compile(
    r"(py:)?(func|class|meth|mod|attr|obj|data|exc|const)|code|literal|file|samp|envvar|option"
)
ICONS = re.compile(r"octicon|fa[bsr]?|fa-\w+|material-\w+")
SERIES = {
    "pep": "https://peps.python.org/pep-{:0>4}/",
    "rfc": "https://www.rfc-editor.org/rfc/rfc{}",
}


def role(token: Token) -> Tokens:
    name, content = token.meta["name"].lower().removeprefix("std:"), token.content.strip()
    name = re.sub(r"^proof:", "prf:", name.removeprefix("nb-"))
    explicit = re.fullmatch(r"(.*?)\s*<([^<>]+)>", content)
    words, target = explicit.groups() if explicit else ("", content)
    if name in STYLES or name == "math:numref":
        return link("#" + quote(target), words, STYLES.get(name, "equation"))
    if name == "term":
        return term_link(content)
    if name in ("doc", "download", "button") or name.startswith(("bdg-link", "bdg-ref")):
        is_bare = name == "button" and not explicit
        return [text(content)] if is_bare else link(quote(target, "/:#?&=%"), words, name)
    if name.startswith(("cite", "footcite")):
        return [_citation(name, content)]
    if name.startswith("glue"):
        key, _, form = content.split("::")[-1].partition(":")
        if name in ("glue:text", "glue:md"):
            return [pasted(key, form="text", format=form)]
        return [pasted(content.split("::")[-1], form="value")]
    if name == "eval":
        return [evaluated(content)]
    if name in ("math", "m"):
        return [Token("math_inline", "math", 0, content=content)]
    if name in ("abbr", "abbreviation") and (found := re.fullmatch(r"(.*?)\s*\((.*)\)", content)):
        return element("abbr", "", [text(found[1])], title=found[2])
    if name in SERIES:
        return link(SERIES[name].format(target), words or f"{name.upper()} {target}")
    if name in TAGS:
        return element(TAGS[name], "", [text(content)])
    if name in ("sc", "smallcaps") or name.startswith(("bdg", "badge")):
        return element("span", "badge" if name[0] == "b" else "smallcaps", [text(content)])
    if CODE.fullmatch(name):
        code = words or (target.rpartition(".")[2] if target.startswith("~") else target)
        return [Token("code_inline", "code", 0, content=code)]
    if ICONS.fullmatch(name):
        return []
    if name in ("index", "abbr", "span") or name.startswith("external"):
        return [text(words or re.sub(r"^(single|pair|triple): |^!", "", target))]
    return [unknown(f"{{{name}}}", token.meta["place"]), text(words or content)]


def _citation(name: str, content: str) -> Token:
    """Read keys, each with any {words before} and {words after}."""
    keys = re.findall(r"(?:\{([^{}]*)\})?\s*([^\s{},;]+)\s*(?:\{([^{}]*)\})?", content)
    variant = name.partition(":")[2]
    items = [
        (before and f"{before} ", key, after and f", {after}", variant.startswith("year"))
        for before, key, after in keys
    ]
    style = "author" if "author" in variant else "text" if "t" in variant[:2] else "brackets"
    return Token("citation", "", 0, content=content, meta={"items": items, "style": style})
