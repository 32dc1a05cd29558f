"""What the reader is told."""

from typing import NamedTuple

from pycore.running import protocol

Rows = tuple[tuple[str, str], ...]


class Verdict(NamedTuple):
    """The result of a Check. In the message, `backticks` mark code."""

    passed: bool
    message: str
    rows: Rows = ()
    reason: protocol.Reason | None = None
    function: str | None = None
    mistake: str | None = None

    def as_json(self) -> protocol.Verdict:
        return {
            "type": "verdict",
            "passed": self.passed,
            "message": self.message,
            "reason": self.reason,
            "function": self.function,
            "mistake": self.mistake,
            "rows": [list(row) for row in self.rows],
        }


def rejection(reason: protocol.Reason, message: str, rows: Rows = ()) -> Verdict:
    """Return the verdict on code that has not passed."""
    return Verdict(False, message, rows, reason)
