"""The requests that Python is given, and the events that it sends back.

`python -m likelab.messages` writes these out for TypeScript, as site/app/python/messages.ts.
"""

from collections.abc import Callable
from typing import Any, Literal, NoReturn, NotRequired, Protocol, TypedDict

FigureSpec = dict[str, Any]
Markup = Literal["html", "markdown", "latex"]
Stream = Literal["out", "err", "answer"]


class Program(TypedDict):
    """All that decides what one cell does, given the state that the cells above have left."""

    code: str
    seed: str
    """Hexadecimal. It decides all the randomness that the program does not seed itself."""
    name: NotRequired[str]
    """What tracebacks call a cell that shares its state with others."""
    id: NotRequired[str]
    """It takes the name's part in the seed, for a cell whose name changes as cells are moved."""
    uploads: NotRequired[int]
    """How many times the reader's files have changed."""
    folder: NotRequired[str]
    """Where the first cell starts, within the course's files."""
    isNotebook: NotRequired[bool]
    """Values are printed as IPython prints them."""
    printsMarkdown: NotRequired[bool]
    """What it prints is shown as Markdown."""
    mayRaise: NotRequired[bool]
    """The cells below go on even if it ends in an error."""
    positions: NotRequired[dict[str, float]]
    starts: NotRequired[dict[str, float]]
    """Each moved control's starting value at the time."""
    answers: NotRequired[list[str]]
    readings: NotRequired[list[str]]
    """What the clocks said, up to the last question."""
    survey: NotRequired[bool]
    """The build wants to know which files it uses."""


class Request(Program):
    isContinued: NotRequired[bool]
    """Other cells go on from the state that this one leaves."""
    ahead: NotRequired[list[str]]
    """The code of the cells that will follow, whose imports are best made now."""
    isMove: NotRequired[bool]
    """A control has asked for this run, and so is likely to ask for the same program again."""
    patience: NotRequired[float]
    """The worker gives up after so many milliseconds."""
    rubric: NotRequired[dict[str, Any]]
    """With a rubric the code is graded."""


class Text(TypedDict):
    type: Literal["text"]
    stream: Stream
    text: str


class Figure(TypedDict):
    type: Literal["figure"]
    spec: FigureSpec


class Image(TypedDict):
    type: Literal["image"]
    png: str
    width: int
    height: int
    alt: str


class Animation(TypedDict):
    type: Literal["animation"]
    frames: list[str]
    """Images, as data URLs."""
    interval: int
    """Milliseconds from one frame to the next."""


class Rich(TypedDict):
    """Markup from a program, not yet safe to show. It replaces any earlier with the same `id`."""

    type: Literal["rich"]
    format: Markup
    source: str
    id: NotRequired[str]


class Clear(TypedDict):
    """Take away what the run has shown: at once, or with `wait` when it next shows something."""

    type: Literal["clear"]
    wait: bool


class Glue(TypedDict):
    """A value that a book's prose quotes. `events` show it, unless it is only text."""

    type: Literal["glue"]
    name: str
    text: str
    events: list["Event"]


class Note(TypedDict):
    type: Literal["note"]
    text: str


class Failure(TypedDict):
    type: Literal["error"]
    text: str
    line: NotRequired[int | None]
    hint: NotRequired[str | None]
    mended: NotRequired[str | None]
    """The code as it was meant, if its fault is a character that only looks right."""


Output = Text | Figure | Image | Animation | Rich | Clear | Glue | Note | Failure
"""What a run shows."""

Picture = Figure | Image | Animation


class Slider(TypedDict):
    kind: Literal["slider"]
    label: str
    start: float
    value: float
    low: float
    high: float
    step: float
    play: bool


class Choice(TypedDict):
    kind: Literal["choice"]
    label: str
    start: int
    value: int
    options: list[str]


Control = Slider | Choice


class Declared(TypedDict):
    type: Literal["control"]
    control: Control


class Verdict(TypedDict):
    type: Literal["verdict"]
    passed: bool
    message: str
    mistake: str | None
    rows: list[list[str]]


class Line(TypedDict):
    """The program is at this line of its cell."""

    type: Literal["line"]
    line: int


class Used(TypedDict):
    """The files that a survey has seen looked for, and those that it has asked for."""

    type: Literal["used"]
    names: list[str]
    fetched: list[str]


Reported = Output | Declared | Verdict | Line | Used
"""What the worker passes on."""


class NeedsInput(TypedDict):
    need: Literal["input"]
    readings: list[str]


class NeedsImports(TypedDict):
    need: Literal["imports"]
    imports: list[str]
    packs: list[str]


class NeedsFile(TypedDict):
    need: Literal["file"]
    name: str


ProgramNeed = NeedsInput | NeedsImports | NeedsFile


class Pause(TypedDict):
    type: Literal["pause"]
    until: ProgramNeed


class Sleep(TypedDict):
    type: Literal["sleep"]
    seconds: float


class Random(TypedDict):
    """What the cell did depends on its seed."""

    type: Literal["random"]


Event = Reported | Pause | Sleep | Random

Emit = Callable[[Event], None]


class Host(Protocol):
    """Where a run's events go. Printed text goes to standard output, as in any program."""

    def emit(self, event: Event) -> None: ...

    def pause(self, need: ProgramNeed) -> NoReturn:
        """Abandon the run, to start it again once *need* is met."""
