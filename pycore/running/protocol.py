"""The requests that Python is given, and the events that it sends back.

`python -m likelab.protocol_types` writes these out for TypeScript, as site/app/python/messages.ts.
"""

from collections.abc import Callable
from typing import Any, Literal, NoReturn, NotRequired, Protocol, TypedDict

FigureSpec = dict[str, Any]
Markup = Literal["html", "markdown", "latex"]
Stream = Literal["out", "err", "answer"]
Point = tuple[float, float]
Position = float | list[Point]
Numbers = list[tuple[str, float | None]]
"""What one repeat ended in, by name. None stands for NaN or an infinity."""


class Program(TypedDict):
    """All that decides what one cell does, given the state that the cells above have left."""

    code: str
    seed: str
    """Hexadecimal. It decides all the randomness that the program does not seed itself."""
    name: NotRequired[str]
    """What tracebacks call a cell that shares its state with others."""
    id: NotRequired[str]
    """Mixed into the seed in place of `name`, which changes when a playground's cells move."""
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
    positions: NotRequired[dict[str, Position]]
    starts: NotRequired[dict[str, Position]]
    """Each moved control's starting value at the time."""
    answers: NotRequired[list[str]]
    readings: NotRequired[list[str]]
    """The values of the clocks that it read, up to its last call of input()."""
    tracksFiles: NotRequired[bool]
    """Report the files that it uses, so that the build can ship them."""


class RepeatTool(TypedDict):
    name: Literal["repeat"]


class HistogramTool(TypedDict):
    name: Literal["histogram"]
    results: list[Numbers]


class StepTool(TypedDict):
    name: Literal["step"]
    until: NotRequired[int]
    """Send no steps, but end at this one and show the figures as they then are."""


class Request(Program):
    isContinued: NotRequired[bool]
    """Other cells go on from the state that this one leaves."""
    ahead: NotRequired[list[str]]
    """The code of the cells that will follow, whose imports are best made now."""
    isMove: NotRequired[bool]
    """A control was moved, so the same program is likely to run again."""
    timeLimitMs: NotRequired[float]
    """The worker interrupts the run after this many milliseconds."""
    rubric: NotRequired[dict[str, Any]]
    """With a rubric the code is graded."""
    tool: NotRequired[RepeatTool | HistogramTool | StepTool]
    """With a tool this is no ordinary run, and no cell goes on from it."""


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
    missingPackages: NotRequired[list[str]]
    """The packages that the program has asked pip for, and that the site lacks."""


class Failure(TypedDict):
    type: Literal["error"]
    text: str
    exception: NotRequired[str]
    """The name of the exception's class."""
    lacks: NotRequired[Literal["package", "network"] | None]
    """What the program needed and a site does not have, if that is the cause."""
    line: NotRequired[int | None]
    hint: NotRequired[str | None]
    corrected: NotRequired[str | None]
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


class Field(TypedDict):
    """The range of a coordinate."""

    low: float
    high: float
    step: float


class Points(TypedDict):
    kind: Literal["points"]
    label: str
    start: list[Point]
    value: list[Point]
    x: Field
    y: Field
    fewest: int
    most: int


class Guess(TypedDict):
    kind: Literal["guess"]
    label: str
    start: list[Point]
    value: list[Point]
    """The reader's sketch. While it is empty, the curve is held back."""
    knots: list[float]
    """The xs at which a sketch can have points."""
    y: Field


class Repeatable(TypedDict):
    """The cell ends in a few random numbers, and so gets the button that repeats it."""

    kind: Literal["repeat"]
    label: str


Handled = Points | Guess
"""A control that the reader works by dragging on a figure."""

Control = Slider | Choice | Handled | Repeatable


class Declared(TypedDict):
    type: Literal["control"]
    control: Control


Reason = Literal[
    "known-mistake",
    "missing-function",
    "wrong-parameters",
    "no-answer",
    "wrong-form",
    "wrong-answer",
    "wrong-distribution",
    "same-answer",
    "wrong-sign",
    "constant-offset",
    "rounded",
    "forbidden-call",
    "replaced-name",
    "faulty-exercise",
]
"""Why an answer did not pass. Saved progress holds these keys, so none may change."""


class Verdict(TypedDict):
    """The result of a Check. Only `message` and `rows` depend on the reader's language."""

    type: Literal["verdict"]
    passed: bool
    message: str
    reason: Reason | None
    function: str | None
    """The function that is at fault."""
    mistake: str | None
    """The id of the known mistake that was recognised."""
    rows: list[list[str]]


class Line(TypedDict):
    """The program is at this line of its cell."""

    type: Literal["line"]
    line: int


class Used(TypedDict):
    """The files that a run has looked for, and those that it has fetched."""

    type: Literal["used"]
    names: list[str]
    fetched: list[str]


class Result(TypedDict):
    type: Literal["result"]
    numbers: Numbers


class Step(TypedDict):
    type: Literal["step"]
    lines: tuple[int, int] | None
    """The first and last lines of what is about to run, unless the cell has ended."""
    calls: list[str]
    """The cell's functions that are under way, outermost first."""
    outcome: str
    """A phrase that says what the innermost returns, if it is about to."""
    variables: list[tuple[str, str, bool]]
    """The name and value of each, and whether it has just changed."""
    drawings: int
    """Steps with the same number have the same figures. With 0 they have none."""


Reported = Output | Declared | Verdict | Line | Used | Result | Step
"""What the worker passes on."""


class NeedsInput(TypedDict):
    need: Literal["input"]
    readings: list[str]


class NeedsImports(TypedDict):
    need: Literal["imports"]
    imports: list[str]
    packs: list[str]
    importPacks: NotRequired[list[str | None]]
    """The pack of each import, so that the first can be made while the others download."""


class NeedsFile(TypedDict):
    need: Literal["file"]
    name: str


class NeedsNothing(TypedDict):
    """The run has gone as far as was wanted."""

    need: Literal["nothing"]


ProgramNeed = NeedsInput | NeedsImports | NeedsFile | NeedsNothing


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
