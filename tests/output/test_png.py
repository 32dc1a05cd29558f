"""The PNG of a matplotlib figure has the pixels that matplotlib's own would."""

import io

import pytest
from matplotlib.figure import Figure
from PIL import Image

from pycore.running.png import png_of


@pytest.mark.parametrize("background", ["white", "none"])
def test_the_image_is_matplotlibs(background):
    figure = Figure(figsize=(2.3, 1.7), facecolor=background)
    figure.subplots().scatter([1, 2, 3], [3, 1, 2], alpha=0.4)
    figure.text(1.1, 0.5, "Beyond the edge")
    own = io.BytesIO()
    figure.savefig(own, format="png", dpi=50, bbox_inches="tight")
    data, *size = png_of(figure, dpi=50)
    Image.open(io.BytesIO(data)).verify()
    found, expected = Image.open(io.BytesIO(data)), Image.open(own)
    assert found.size == expected.size == tuple(size)
    assert found.tobytes() == expected.tobytes()
