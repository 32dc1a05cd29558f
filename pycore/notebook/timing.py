"""%time, %timeit and %prun. Their reports copy IPython's, and so are not translated."""

import math
import statistics
import time as clock
from dataclasses import dataclass
from getopt import GetoptError, getopt
from timeit import Timer

from pycore.language import gettext
from pycore.notebook import UsageError
from pycore.notebook.scope import Scope

LEAST_SECONDS = 0.2
"""%timeit puts enough loops in one run for it to last this long."""


def time(scope: Scope, line: str, body: str | None = None) -> object:
    cpu, wall = clock.process_time(), clock.perf_counter()
    value = scope.run(line) if body is None else scope.run_body(body)
    cpu, wall = clock.process_time() - cpu, clock.perf_counter() - wall
    print(f"CPU times: total: {format_time(cpu)}\nWall time: {format_time(wall)}")
    return value


@dataclass(repr=False)
class TimeitResult:
    loops: int
    timings: list[float]
    """The seconds for one loop, in each run."""

    def __post_init__(self) -> None:
        self.repeat, self.best, self.worst = len(self.timings), min(self.timings), max(self.timings)
        self.average, self.stdev = statistics.fmean(self.timings), statistics.pstdev(self.timings)
        self.all_runs = [seconds * self.loops for seconds in self.timings]

    def __str__(self) -> str:
        runs, loops = _counted(self.repeat, "run"), _counted(self.loops, "loop")
        spread = f"{format_time(self.average)} ± {format_time(self.stdev)}"
        return f"{spread} per loop (mean ± std. dev. of {runs}, {loops} each)"

    def __repr__(self) -> str:
        return f"<TimeitResult : {self}>"


def timeit(scope: Scope, line: str, body: str | None = None) -> TimeitResult | None:
    options, code = _options("%timeit", line, "n:r:p:oqtc")
    setup, statement = ("pass", code) if body is None else (code, body)
    if not all(options.get(name, "1").isdecimal() for name in ("-n", "-r")):
        raise UsageError(gettext("%timeit {line}: -n and -r take whole numbers.", line=line))
    timer = Timer(statement, setup, globals=scope.names)
    if not (loops := int(options.get("-n", 0))):
        loops = next(10**power for power in range(10) if timer.timeit(10**power) >= LEAST_SECONDS)
    runs = timer.repeat(int(options.get("-r", 7)) or 1, loops)
    result = TimeitResult(loops, [seconds / loops for seconds in runs])
    if "-q" not in options:
        print(result)
    return result if "-o" in options else None


def prun(scope: Scope, line: str, body: str = "") -> None:
    from cProfile import Profile
    from pstats import Stats

    options, code = _options("%prun", line, "s:l:")
    program = compile(f"{code}\n{body}", "<string>", "exec")
    with Profile() as profile:
        exec(program, scope.names)
    limits = [int(options["-l"])] if "-l" in options else []
    Stats(profile).strip_dirs().sort_stats(options.get("-s", "time")).print_stats(*limits)


def format_time(seconds: float) -> str:
    """Write a time as IPython does.

    >>> format_time(0.00123), format_time(75)
    ('1.23 ms', '1min 15s')
    """
    if seconds >= 60:
        return "{}min {}s".format(*divmod(int(seconds), 60))
    order = min(max(-math.floor(math.log10(seconds) / 3), 0), 3) if seconds > 0 else 3
    return f"{seconds * 1000**order:.3g} {['s', 'ms', 'μs', 'ns'][order]}"


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _options(magic: str, line: str, letters: str) -> tuple[dict[str, str], str]:
    """Return the options at the start of *line*, and the code after them."""
    try:
        options, rest = getopt(line.split(" "), letters)
    except GetoptError as error:
        raise UsageError(f"{magic}: {error}.") from None
    return dict(options), " ".join(rest).strip()
