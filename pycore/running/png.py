"""Make a PNG image of a matplotlib figure.

matplotlib's own way is through Pillow, which tries five filters on each row of pixels. That takes
longer than compressing them, and a plot's flat colours come out about the same size without it.
"""

import io
import struct
import zlib
from typing import Any

SIGNATURE = b"\x89PNG\r\n\x1a\n"
BITS, RGBA, UNFILTERED = 8, 6, b"\0"


class _Pixels(io.BytesIO):
    """A file that notes the shape of the array which is written to it."""

    shape: tuple[int, int, int]

    def write(self, pixels: Any) -> int:
        self.shape = pixels.shape
        return super().write(pixels)


def png_of(figure: Any, dpi: int) -> tuple[bytes, int, int]:
    """Return the image, cropped to what is drawn, and its width and height."""
    file = _Pixels()
    figure.savefig(file, format="rgba", dpi=dpi, bbox_inches="tight")
    height, width, depth = file.shape
    file.seek(0)
    rows = b"".join(UNFILTERED + file.read(width * depth) for _ in range(height))
    header = struct.pack(">IIBB3x", width, height, BITS, RGBA)
    chunks = [_chunk(b"IHDR", header), _chunk(b"IDAT", zlib.compress(rows)), _chunk(b"IEND", b"")]
    return SIGNATURE + b"".join(chunks), width, height


def _chunk(kind: bytes, data: bytes) -> bytes:
    return len(data).to_bytes(4) + kind + data + zlib.crc32(kind + data).to_bytes(4)
