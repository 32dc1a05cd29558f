"""Make pictures, and the links that stand for videos and other embeds."""

import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import unquote

from markdown_it.token import Token

from likelab.course.syntax.elements import Tokens, element, link, pasted, text
from pycore.language import gettext

_PLAYERS = {
    r"(?:https?:)?//(?:www\.)?youtube(?:-nocookie)?\.com/embed/([\w-]{11})\b\??(.*)": (
        r"https://www.youtube.com/watch?v=\1&\2"
    ),
    r"(?:https?:)?//player\.vimeo\.com/video/(\d+).*": r"https://vimeo.com/\1",
}
_VIDEO = re.compile(r"(?i)//[\w.]*(youtube[\w-]*\.com|youtu\.be|vimeo\.com)/|\.(mp4|webm|mov|ogv)$")
_NOT_A_PICTURE = re.compile(r"(?i)\.(pdf|html?|mp3|wav|ogg|eps)$")
_LENGTH = re.compile(r"(\d*\.?\d+) ?(%|px|r?em|in|cm|mm|pt|)")


def embed(address: str, title: str = "") -> Tokens:
    """Return a link in the place of what a page would have loaded from elsewhere."""
    for player, page in _PLAYERS.items():
        if found := re.fullmatch(player, address):
            address = found.expand(page).rstrip("&")
    words = title or re.sub(r"^(\w+:)?//(www\.)?", "", unquote(address))[:80]
    if _VIDEO.search(address):
        return element("span", "embed", link(address, gettext("Video: {title}", title=words)))
    return element("span", "embed", link(address, gettext("Open: {title}", title=words)))


def picture(address: str, options: Mapping[str, Any]) -> Tokens:
    """Return an image with the size that *options* give, or a link if it is no picture."""
    alt = str(options.get("fig-alt") or options.get("alt") or "")
    if address.startswith("#"):
        return [pasted(unquote(address[1:]), form="output")]
    if (_VIDEO.search(address) and "//img." not in address) or _NOT_A_PICTURE.search(address):
        return embed(address, alt)
    image = Token("image", "img", 0, attrs={"src": address, "alt": ""}, content=alt)
    image.children = [text(alt)]
    if title := options.get("title"):
        image.attrs["title"] = str(title)
    for side in ("height", "width"):  # A width wins, and the height then follows from it.
        if found := _LENGTH.fullmatch(str(options.get(side, "")).strip()):
            size = found[1] + (found[2] or "px")
            form = "width: {}" if side == "width" else "width: auto; max-height: {}"
            image.attrs["style"] = form.format(size)
    if target := options.get("target"):
        opening, closing = link(str(target))
        return [opening, image, closing]
    return [image]
