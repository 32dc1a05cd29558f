"""The plotting calls. They record a figure as plain data, for a page or matplotlib to draw."""

from pycore.plotting.artists import has_matplotlib, is_artist
from pycore.plotting.current import recording

__all__ = ["has_matplotlib", "is_artist", "recording"]
