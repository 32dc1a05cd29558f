"""Keeps asyncio, a third of what Pyodide would import, out of the start.

Pyodide's C code holds on to the module for turning promises into futures, which no run does.
pycore.running.adjustments removes this placeholder, so that programs import the real one.
"""

import sys

_placeholder = sys.modules["asyncio"] = type(sys)("asyncio")
vars(_placeholder).update(get_event_loop=None, get_running_loop=None)
