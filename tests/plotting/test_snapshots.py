"""Each program in snapshots/programs.txt must draw what its snapshot shows.

A snapshot is the markup that the build stores, an element a line. To accept a change, run this file
with --update-snapshots, and look at the page that it names.
"""

import io
import re
from base64 import b64decode
from html.parser import HTMLParser
from pathlib import Path
from zlib import crc32

import numpy as np
import pytest
from PIL import Image

FOLDER = Path(__file__).with_name("snapshots")
NAMES = re.findall(r"^## (\w+)$", (FOLDER / "programs.txt").read_text("utf-8"), re.M)
LONGEST_VALUE = 200
SHADES = " .:-=+*#%@"


class Outline(HTMLParser):
    """Markup as an indented tree. Numbers are rounded, and long values are cut short."""

    def __init__(self, markup):
        super().__init__()
        self.lines, self.depth = [], 0
        self.feed(markup)

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        assert "id" not in attrs, "a page may show one figure twice, so a figure has no IDs"
        picture = attrs.pop("href", None)
        self.write(" ".join([tag, *(f'{k}="{shortened(v)}"' for k, v in sorted(attrs.items()))]))
        self.depth += 1
        for line in thumbnail(picture) if picture else ():
            self.write(line)

    def handle_endtag(self, tag):
        self.depth -= 1

    def handle_data(self, data):
        self.lines[-1] += f" {data!r}"

    def write(self, line):
        self.lines.append(" " * self.depth + line)


def shortened(value):
    value = re.sub(r"\d*\.\d{3,}", lambda number: f"{float(number[0]):.2f}", value or "")
    if len(value) <= LONGEST_VALUE:
        return value
    return f"{value[:60]}… {len(value)} characters, CRC {crc32(value.encode()):08x}"


def thumbnail(url):
    """A PNG's size, its mean colour, and its darkness in characters."""
    picture = Image.open(io.BytesIO(b64decode(url.partition(",")[2])))
    on_white = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture)
    mean = bytes(np.asarray(on_white).mean(axis=(0, 1))[:3].astype("B")).hex()
    small = on_white.convert("L").resize(
        (min(picture.width, 40), min(picture.height, 8)), Image.BOX
    )
    rows = (255 - np.asarray(small).astype(int)) * len(SHADES) // 256
    return [
        f"{picture.width} by {picture.height} pixels, #{mean} on average",
        *(f"|{''.join(SHADES[shade] for shade in row)}|" for row in rows),
    ]


@pytest.fixture(scope="module")
def drawn(request, stage, figures_in):
    specs = figures_in(FOLDER / "programs.txt")
    markup = dict(zip(specs, stage.render(list(specs.values())), strict=True))
    outlines = {name: "\n".join(Outline(html).lines) + "\n" for name, html in markup.items()}
    if request.config.getoption("--update-snapshots"):
        for old in FOLDER.glob("*.snap"):
            old.unlink()
        for name, outline in outlines.items():
            (FOLDER / f"{name}.snap").write_text(outline, "utf-8", newline="\n")
        page = stage.write("".join(f"<h2>{name}</h2>{html}" for name, html in markup.items()))
        with request.config.pluginmanager.getplugin("capturemanager").global_and_fixture_disabled():
            print(f"\nLook at the figures in {page.as_uri()}")
    return outlines


@pytest.mark.parametrize("name", NAMES)
def test_a_figure_matches_its_snapshot(drawn, name):
    snapshot = FOLDER / f"{name}.snap"
    assert snapshot.exists(), "make it with --update-snapshots"
    assert drawn[name] == snapshot.read_text("utf-8")


def test_the_snapshots_hold_every_kind_of_mark_and_none_is_left_over(drawn):
    assert {path.stem for path in FOLDER.glob("*.snap")} == set(NAMES)
    assert set(re.findall(r'data-mark="(\w+)"', "".join(drawn.values()))) == {
        *("line", "points", "bars", "band", "segments", "contour", "levels"),
        *("image", "text", "arrow", "crowd"),
    }
