"""Replaces pyodide.webloop, which would hand asyncio to JavaScript's event loop.

A run ends before that loop turns, so Python keeps its own, and starts without importing asyncio.
"""

# Pyodide takes a snapshot only if Python holds just the JavaScript objects that it expects.
from pyodide_js._api import scheduleCallback  # noqa: F401


def _initialize_event_loop() -> None:
    pass
