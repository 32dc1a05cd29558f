"""Make Python in a worker behave as it does on a desktop."""

import io
import sys
import warnings

_adjusted: set[str] = set()


def adjust_interpreter() -> None:
    """Print line by line, and import from the working folder."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(line_buffering=True)
    sys.path.insert(0, "")
    sys.dont_write_bytecode = True


def adjust_packages() -> None:
    """Adjust each package that has been imported since the last call."""
    for name, adjust in ADJUSTMENTS.items():
        if name in sys.modules and name not in _adjusted:
            _adjusted.add(name)
            adjust()


def _animation() -> None:
    from pycore.running import animations

    animations.adjust_matplotlib()


def _asyncio() -> None:
    """Let an event loop do without the socket by which other threads would wake it."""
    from asyncio.selector_events import BaseSelectorEventLoop

    for name in ("_make_self_pipe", "_close_self_pipe", "_write_to_self"):
        setattr(BaseSelectorEventLoop, name, lambda loop: None)


def _pandas() -> None:
    """Show as many columns as in Jupyter. pandas would fit them to a terminal."""
    sys.modules["pandas"].set_option("display.max_columns", 20)


def _pyplot() -> None:
    """Draw one figure now, so that no run pays again for loading the backend and the fonts."""
    from pycore.running.png import png_of

    pyplot = sys.modules["matplotlib.pyplot"]
    pyplot.plot([0, 1])
    png_of(pyplot.gcf(), dpi=200)
    pyplot.close("all")


def _threadpoolctl() -> None:
    """Keep scikit-learn from warning that it cannot look for threads, of which there are none."""
    warnings.filterwarnings("ignore", category=RuntimeWarning, module="threadpoolctl")


ADJUSTMENTS = {
    "asyncio": _asyncio,
    "matplotlib.animation": _animation,
    "matplotlib.pyplot": _pyplot,
    "pandas": _pandas,
    "threadpoolctl": _threadpoolctl,
}
