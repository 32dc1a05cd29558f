"""The figures that are open, and where they go when they are shown."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import TYPE_CHECKING, Any

from pycore.language import gettext
from pycore.plotting.artists import Spec
from pycore.plotting.figure import Figure

if TYPE_CHECKING:
    from pycore.plotting.handover import Handover

MAX_FIGURES = 100


class Recorder:
    """The open figures of one run, in the order that they were opened."""

    def __init__(self, emit: Callable[[Spec], object] | None) -> None:
        self.emit = emit
        self.figures: dict[Hashable, Figure] = {}
        self.current: Figure | None = None
        self.handover: Handover | None = None
        self.strict = False  # Whether the figures that are opened now are strict ones.
        self._shown = 0

    def share(self, plt: Any, show: Callable[[], object]) -> None:
        """Share figures with the real matplotlib.pyplot. Those that it holds are shown by show."""
        from pycore.plotting.handover import Handover, watch

        self.handover = Handover(plt, show, self.close_all)
        watch(plt, _current_handover)

    def open(self, name: Hashable = None, figsize: Any = None) -> Figure:
        """Make current the figure of this name or number, or a new one."""
        if name is None:
            name = 1 + max((n for n in self.figures if isinstance(n, int)), default=0)
        if name not in self.figures:
            if self.emit and self._shown + len(self.figures) >= MAX_FIGURES:
                raise ValueError(
                    gettext(
                        "a run shows at most {limit} figures: "
                        "move figure() or show() out of the loop",
                        limit=MAX_FIGURES,
                    )
                )
            self.figures[name] = Figure(figsize, strict=self.strict)
        self.current = self.figures[name]
        return self.current

    def close(self, *figures: Figure | None) -> None:
        self.figures = {name: f for name, f in self.figures.items() if f not in figures}
        if self.current in figures:
            self.current = next(reversed(self.figures.values()), None)

    def close_all(self) -> None:
        self.figures, self.current = {}, None

    def show(self, *, failed: bool = False) -> None:
        """Show the open figures and close them. If the run failed, empty ones are left out."""
        figures = [f for f in self.figures.values() if any(ax.marks or not failed for ax in f.axes)]
        self.close_all()
        self._shown += len(figures)
        if self.handover:
            self.handover.forget()
        if self.emit:
            for figure in figures:
                self.emit(figure.spec())
        elif figures:
            from pycore.plotting import desktop

            desktop.show([figure.spec() for figure in figures])
            return
        if self.handover and self.handover.has_figures():
            self.handover.add_legends()
            self.handover.show()


_recorders = [Recorder(None)]


def recorder() -> Recorder:
    return _recorders[-1]


def _current_handover() -> Handover | None:
    return recorder().handover


def handover() -> Handover | None:
    """The handover that a pyplot call must go through, if any. On a desktop this starts one."""
    current = recorder()
    if current.emit is None and current.handover is None:
        with suppress(ImportError):
            plt = import_module("matplotlib.pyplot")
            current.share(plt, lambda: plt.show())
    return current.handover if current.handover and not current.handover.busy else None


@contextmanager
def recording(emit: Callable[[Spec], object]) -> Iterator[Recorder]:
    """Start with no figures, and pass each one's spec to emit at show() or on the way out."""
    _recorders.append(Recorder(emit))
    failed = True
    try:
        yield recorder()
        failed = False
    finally:
        try:
            recorder().show(failed=failed)
        finally:
            _recorders.pop()
