"""Run one cell: its namespace, output, input, randomness and error reports."""

from pycore.running.source import CELL, execute

__all__ = ["CELL", "execute"]
