"""Say which line of a cell is running, so that Stop can say where it stopped.

Stop ends the worker without warning, so the line is sent ahead: each top-level line when it is
first reached, and the current line whenever the worker raises a signal.
"""

import _signal  # The signal module would bring in enumerations that nothing else needs.
import sys
from types import CodeType, FrameType

from pycore.running.protocol import Emit

TOOL = 5


class LineReporter:
    """Sends the line that the code in one file has reached."""

    def __init__(self, filename: str, send: Emit) -> None:
        self.filename, self.send = filename, send
        _signal.signal(_signal.SIGVTALRM, lambda _, frame: self.sample(frame))

    def watch(self, code: CodeType) -> None:
        """Report each line of *code* once. After that the line runs at full speed."""
        if sys.version_info >= (3, 12):
            monitoring = sys.monitoring

            def reached(code: CodeType, line: int) -> object:
                self.send({"type": "line", "line": line})
                return monitoring.DISABLE

            if not monitoring.get_tool(TOOL):
                monitoring.use_tool_id(TOOL, "likelab")
            monitoring.register_callback(TOOL, monitoring.events.LINE, reached)
            monitoring.set_local_events(TOOL, code, monitoring.events.LINE)

    def sample(self, frame: FrameType | None) -> None:
        """Report the innermost line of the cell that *frame* was called from."""
        while frame and frame.f_code.co_filename != self.filename:
            frame = frame.f_back
        if frame:
            self.send({"type": "line", "line": frame.f_lineno})
