"""What the reader is told."""

from typing import Any, NamedTuple

Rows = tuple[tuple[str, str], ...]


class Verdict(NamedTuple):
    """The result of a Check. In the message, `backticks` mark code."""

    passed: bool
    message: str
    rows: Rows = ()
    mistake: str | None = None

    def as_json(self) -> dict[str, Any]:
        return {**self._asdict(), "rows": [list(row) for row in self.rows]}
