"""The templates in site/templates."""

from functools import cache

from jinja2 import Environment, FileSystemBytecodeCache, FileSystemLoader, StrictUndefined

from likelab.cache import cached_folder
from likelab.course.links.destinations import url_of
from likelab.memo import builder_version
from likelab.paths import SITE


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
    environment.globals["url_of"] = url_of
    return environment
