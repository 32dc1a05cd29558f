"""MyST-NB's glue, by which a book's prose quotes a value or a figure."""

import io
from contextlib import redirect_stdout
from numbers import Number

from pycore.running import display as showing
from pycore.running.protocol import Event


def glue(name: str, variable: object, display: bool = True) -> None:
    """Keep *variable* under *name* for the builder, and with *display* show it here too."""
    events: list[Event] = []
    with showing.shown(events.append), redirect_stdout(io.StringIO()):
        showing.display(variable)
    # In a sentence, NumPy's 1.5 must not read np.float64(1.5).
    text = str(variable) if isinstance(variable, str | Number) else showing.as_text(variable)
    showing.emit({"type": "glue", "name": str(name), "text": text, "events": events})
    if display:
        showing.display(variable)
