"""Turn matplotlib's animations into frames, which the page plays with a player of its own."""

import re
import sys
from typing import Any

from pycore.running.protocol import Animation

ENDLESS_FRAMES = 100
"""How many frames are shown of an animation that does not say how many it has."""

_FRAME = re.compile(r'frames\[\d+\] = "(data:image/[^"]+)"')
_INTERVAL = re.compile(r"new Animation\(frames, img_id, slider_id, (\d+)")


def adjust_matplotlib() -> None:
    """Have every way of showing an animation give frames: there is no ffmpeg to make a video."""
    animation = sys.modules["matplotlib.animation"].Animation
    plain_to_jshtml = animation.to_jshtml

    def to_jshtml(self: Any, *args: Any, **options: Any) -> Any:
        if getattr(self, "_save_count", 0) is None:
            self._save_count = ENDLESS_FRAMES
        return plain_to_jshtml(self, *args, **options)

    animation.to_jshtml = animation._repr_html_ = to_jshtml
    animation.to_html5_video = lambda self, embed_limit=None: to_jshtml(self)


def event_in(html: str) -> Animation | None:
    """Return the event for the animation in *html*, if matplotlib's to_jshtml wrote that."""
    if not (interval := _INTERVAL.search(html)):
        return None
    frames = [frame.replace("\\\n", "") for frame in _FRAME.findall(html)]
    return {"type": "animation", "frames": frames, "interval": int(interval[1])}


def events_for(figure: Any) -> list[Animation] | None:
    """Return an event for each animation of *figure* not yet shown, or None if it has none."""
    # Until a figure is first drawn on a screen, its animations wait among these listeners.
    listeners = figure.canvas.callbacks.callbacks.get("draw_event", {}).values()
    owners: list[Any] = [getattr(listener(), "__self__", None) for listener in listeners]
    if not (found := [owner for owner in owners if hasattr(owner, "to_jshtml")]):
        return None
    unplayed = [owner for owner in found if not hasattr(owner, "_html_representation")]
    return [event for owner in unplayed if (event := event_in(owner.to_jshtml()))]
