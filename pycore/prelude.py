"""The names that a cell has without an import.

A program on a desktop gets the same ones from ``from pycore.prelude import *``.
"""

import importlib
from types import ModuleType
from typing import Any

from pycore.controls import choice, slider
from pycore.handles import drag_points, draw_guess
from pycore.plotting import pyplot
from pycore.plotting.pyplot import *  # noqa: F403
from pycore.tables import read_table

__all__ = ["choice", "drag_points", "draw_guess", "np", "read_table", "slider"]
__all__ += pyplot.__all__


class _LazyNumPy(ModuleType):
    """Stands for NumPy, which is large, and imports it on first use."""

    def __getattr__(self, name: str) -> Any:
        return getattr(importlib.import_module("numpy"), name)

    def __dir__(self) -> list[str]:
        return dir(importlib.import_module("numpy"))


np = _LazyNumPy("numpy")
