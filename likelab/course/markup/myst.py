"""Read MyST, as Jupyter Book 1 and 2 do."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from markdown_it.token import Token

from likelab.course.markup.cells import mapping
from likelab.course.markup.directives import Directive, directive_in
from likelab.course.markup.hiding import hidden, is_hidden
from likelab.course.markup.html import split_html
from likelab.course.markup.myst_directives import body_of, expand, statement_box
from likelab.course.markup.reader import Reader, start
from likelab.course.markup.roles import role
from likelab.course.model import Format, Place
from likelab.course.notebooks.cells import tags_of
from likelab.course.settings import is_on, setting, table
from likelab.course.syntax import elements as make
from likelab.course.syntax.elements import Tokens, line, text

_DASH = re.compile(r"(?<!-)---(?!-)|(?<=\w)--(?=\w)|(?<!\S)--(?!\S)")


class MystReader(Reader):
    format = Format.MYST
    substituting: tuple[str, ...] = ()

    def sphinx(self, name: str) -> Any:
        return setting(self.book.settings, "sphinx", "config", name)

    def block(self, token: Token) -> Tokens:
        if token.type in ("fence", "colon_fence") and (given := directive_in(token)):
            return self._directive(given)
        if is_hidden(token.attrs):
            token.meta["is_hidden"] = True
            return [token]
        if token.type == "myst_target":
            return make.anchor(token.content.strip())
        if token.type == "html_block" and re.match(r"<div[^>]*\badmonition\b", token.content):
            read = partial(self.parse_line, place=token.meta["place"])
            return [line(*split_html(token.content, read))]
        if token.type == "myst_line_comment":
            return []
        if token.type == "substitution_block":
            return self._substituted(token, self.blocks) or make.paragraph(line(_typed(token)))
        if token.type == "heading_open" or "id" not in token.attrs:
            return super().block(token)
        return make.anchor(str(token.attrs.pop("id"))) + super().block(token)

    def inline(self, token: Token) -> Tokens:
        if token.type == "text":
            token.content = _DASH.sub(lambda dash: "–—"[len(dash[0]) - 2], token.content)
        if token.type == "myst_role":
            return role(token)
        if token.type == "substitution_inline":
            return self._substituted(token, self.parse_line) or [_typed(token)]
        if token.type == "span_open":
            return [*make.anchor(token.meta["attributes"].get("id")), token]
        return super().inline(token)

    def combine(self, tokens: Tokens) -> Tokens:
        """Hide each block between +++ lines that is tagged as removed. A cell also ends one."""
        result: Tokens = []
        is_hiding = False
        for token in tokens:
            is_break = token.type == "myst_block_break"
            if is_hiding and (is_break or token.type == "passage_end" or "cell" in token.meta):
                result.append(Token("end", "", 0))
                is_hiding = False
            if not is_break:
                result.append(token)
                continue
            settings = mapping(token.content)
            result += make.anchor(settings.get("label"))
            if is_hiding := _is_removed_prose(settings):
                result.append(start(hidden))
        return result

    def _directive(self, given: Directive) -> Tokens:
        named = replace(
            given, name=re.sub(r"^callout-|-start$", "", given.name.replace("proof:", "prf:"))
        )
        hides_solution = named.name == "solution" and is_on(self.sphinx("hide_solutions"))
        is_removed = is_hidden if named.name == "code-cell" else _is_removed_prose
        hides = hides_solution or is_removed(given.options)
        if given.name.endswith("-end"):
            return [Token("end", "", 0)]
        if given.name.endswith("-start"):
            return [
                start(hidden if hides else partial(statement_box, named)),
                *body_of(self, given),
            ]
        tokens = expand(self, named)
        return self.hide(tokens) if hides else tokens

    def _substituted(self, token: Token, parse: Callable[[str, Place], Tokens]) -> Tokens | None:
        own = table(self.front, "myst", "substitutions") or table(self.front, "substitutions")
        value = _evaluated(token.content, self.book.variables | own)
        if value is None or token.content in self.substituting:
            return None
        self.substituting += (token.content,)
        tokens = parse(value, token.meta["place"])
        self.substituting = self.substituting[:-1]
        return tokens or [line()]


def _is_removed_prose(options: dict[str, Any]) -> bool:
    """Prose has no output, so to remove its input is to remove it all."""
    return is_hidden(options) or "remove-input" in tags_of({"tags": options.get("tags")})


def _evaluated(expression: str, variables: dict[str, Any]) -> str | None:
    """Return the value of a substitution, which is an expression in Jinja."""
    from jinja2.sandbox import SandboxedEnvironment

    try:
        value = SandboxedEnvironment().compile_expression(expression)(variables)
    except Exception:  # It may not be one at all, as in prose about templates.
        return None
    return None if value is None or not variables else str(value)


def _typed(substitution: Token) -> Token:
    return text(f"{{{{ {substitution.content} }}}}")
