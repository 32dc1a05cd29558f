"""plot() and its kin. They record a figure as plain data, for a page or matplotlib to draw."""

from pycore.plotting.artists import is_artist
from pycore.plotting.current import recording

__all__ = ["is_artist", "recording"]
