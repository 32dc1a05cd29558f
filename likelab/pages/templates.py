"""The Jinja environment for site/templates."""

from functools import cache

from jinja2 import Environment, FileSystemBytecodeCache, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from likelab.cache import cached_folder
from likelab.course.links.destinations import url_of
from likelab.memo import builder_version
from likelab.paths import SITE
from pycore.language import join_and, message_language, translate, translate_plural


@cache
def templates() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(SITE / "templates"),
        bytecode_cache=FileSystemBytecodeCache(str(cached_folder("templates", builder_version()))),
        auto_reload=False,
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {
        "url_of": url_of,
        "gettext": _gettext,
        "ngettext": _ngettext,
        "pgettext": _pgettext,
        "join_and": _join_and,
        "message_language": message_language,
    }
    return environment


# Jinja's own versions of these would take a translation for HTML. Here it is text, and so is each
# value, unless that is already markup.


def _gettext(message: str, /, **values: object) -> Markup:
    return escape(translate(message)).format(**values)


def _ngettext(singular: str, plural: str, n: int, /, **values: object) -> Markup:
    return escape(translate_plural(singular, plural, n)).format(**{"n": n} | values)


def _pgettext(context: str, message: str, /, **values: object) -> Markup:
    return escape(translate(message, context)).format(**values)


def _join_and(items: list[object]) -> Markup:
    return escape(join_and(f"{{{at}}}" for at in range(len(items)))).format(*items)
