"""Check that what an address gave is a picture, and make it safe to serve as the site's own."""

import io
from base64 import b64encode
from xml.etree import ElementTree

SVG = "http://www.w3.org/2000/svg"
SUFFIXES = {"JPEG": ".jpg", "MPO": ".jpg"} | {
    name: f".{name.lower()}" for name in ("AVIF", "BMP", "GIF", "ICO", "PNG", "WEBP")
}


def as_picture(data: bytes) -> tuple[str, bytes]:
    """Return a suffix and the contents of a file, or raise OSError."""
    from PIL import Image

    try:
        with Image.open(io.BytesIO(data)) as image:
            return SUFFIXES[str(image.format)], data
    except (OSError, KeyError, Image.DecompressionBombError):
        return ".svg", _without_scripts(data)


def _without_scripts(svg: bytes) -> bytes:
    """Wrap an SVG as an image within another, where a browser runs none of its scripts."""
    try:
        inner = ElementTree.fromstring(svg)
    except (ElementTree.ParseError, LookupError, ValueError):
        inner = None
    if inner is None or inner.tag != f"{{{SVG}}}svg":
        raise OSError("it is not a picture that a browser shows")
    size = {name: value for name, value in inner.items() if name in ("width", "height")}
    if box := inner.get("viewBox", "").replace(",", " ").split():
        size["viewBox"] = " ".join(["0", "0", *box[2:]])
    outer = ElementTree.Element("svg", size, xmlns=SVG)
    address = f"data:image/svg+xml;base64,{b64encode(svg).decode()}"
    ElementTree.SubElement(outer, "image", width="100%", height="100%", href=address)
    return bytes(ElementTree.tostring(outer))
