"""Measure Likelab beside stock Pyodide, PyScript and JupyterLite, and print a Markdown table.

    python -m benchmarks.speed [--runs 5] [--only ROW,...] [--mirror DIR_OR_URL]

All are served from this machine at 20 Mbit/s with 40 ms a request, and take turns. Progress goes
to standard error.
"""

import re
import shutil
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, redirect_stdout

from playwright.sync_api import Page, sync_playwright

from benchmarks import courses, notebooks, peers, programs
from benchmarks.bench import NO_MIRROR, OURS, STOCK, Bench
from benchmarks.command import gather, parser_for
from benchmarks.driver import (
    Entry,
    edit,
    fresh_profile,
    lesson_at,
    machine,
    new_page,
    open_settled,
    visit,
)
from benchmarks.host import Host, hosting
from benchmarks.table import HEADINGS, Row, comparison, limit, markdown, unmeasured
from likelab.course.load import load_course
from likelab.course.model import Example
from pycore import prelude

LESSON, NEXT_LESSON = "likelihood", "priors"
PYSCRIPT, LITE = "PyScript", "JupyterLite"
MATPLOTLIB = "stock Pyodide with matplotlib"


def examples_of(name: str) -> list[Example]:
    return next(page for page in load_course(courses.COURSE).lessons if page.name == name).examples


def printing_example(name: str) -> tuple[int, str]:
    """Return the place and code of a lesson's first example that a peer can run as it stands."""
    ours = re.compile(rf"\b(pycore|{'|'.join(prelude.__all__)})[.(]")
    return next(
        (at, example.code)
        for at, example in enumerate(examples_of(name))
        if "print(" in example.code and not example.uses and not ours.search(example.code)
    )


def plotting_example(name: str) -> tuple[int, str]:
    """Return the place and code of a lesson's first example that calls plot()."""
    return next((at, e.code) for at, e in enumerate(examples_of(name)) if "plot(" in e.code)


def visits(bench: Bench) -> Iterator[Row]:
    names = [LESSON, LESSON, NEXT_LESSON]
    cells, codes = zip(*map(printing_example, names), strict=True)
    routes = {OURS: [lesson_at(bench.course, *place) for place in zip(names, cells, strict=True)]}
    makers: dict[str, Callable[[Host, str], str]]
    makers = {STOCK: peers.stock, PYSCRIPT: peers.pyscript, LITE: peers.jupyterlite}
    for peer, address in makers.items():
        routes[peer] = [Entry(bench.peers, address(bench.peers, code), True) for code in codes]
    later = {STOCK: 6, PYSCRIPT: None, LITE: 15}
    goals: dict[str, Mapping[str, float | None]] = {
        "first visit, first result": {STOCK: 3, PYSCRIPT: 2, LITE: 5},
        "return visit": later,
        "the next lesson": later,
    }
    for (title, targets), times in zip(goals.items(), bench.time_routes(routes), strict=True):
        for peer, target in targets.items():
            yield comparison(title, times[OURS], peer, times[peer], target)


def plain(bench: Bench) -> Iterator[Row]:
    with (
        hosting(bench.course.files, plain=True) as ours,
        hosting(bench.peers.files, plain=True) as theirs,
    ):
        cell, code = printing_example(LESSON)
        address = peers.stock(theirs, code)
        routes = {OURS: [lesson_at(ours, LESSON, cell)], STOCK: [Entry(theirs, address, True)]}
        [times] = bench.time_routes(routes)
    yield comparison("first visit, host without compression", times[OURS], STOCK, times[STOCK], 2.5)


def figure(bench: Bench) -> Iterator[Row]:
    if not bench.mirror:
        yield unmeasured("first figure, return visit", NO_MIRROR)
        return
    cell, code = plotting_example(LESSON)
    peer = bench.stock(programs.WITH_MATPLOTLIB.format(code=code), "matplotlib")
    ours = lesson_at(bench.course, LESSON, cell)
    yield from bench.revisited("first figure", ours, MATPLOTLIB, peer, [None, 10])


def drawing(bench: Bench) -> Iterator[Row]:
    """Likelab runs a lesson's first example that plots. Stock Pyodide only prints its text."""
    ours = lesson_at(bench.course, LESSON, plotting_example(LESSON)[0])
    with fresh_profile(bench.playwright) as context:
        _, result = visit(context, ours)
    if not result["figures"]:
        raise RuntimeError(f"The example of {LESSON} does not draw.")
    peer = bench.stock(f"print({result['text']!r})")
    yield from bench.revisited(
        "a lesson's first figure", ours, f"{STOCK}'s bare print", peer, [3, 6]
    )


def numpy(bench: Bench) -> Iterator[Row]:
    ours, peer = lesson_at(bench.trials, "numpy"), bench.stock(programs.NUMPY, "numpy")
    yield from bench.revisited("first NumPy figure", ours, f"{STOCK}, not drawing", peer, [None, 6])


def stop(bench: Bench) -> Iterator[Row]:
    ours, theirs = [], []
    with bench.side_by_side("stop", bench.stock(programs.QUICK)) as (page, peer):
        edit(page, 1, programs.ENDLESS)
        for _ in range(bench.runs):
            ours.append(page.evaluate("probe.stopThenRun(1, 0)"))
            page.wait_for_timeout(3000)  # Chromium lets a terminated loop spin for two seconds.
            codes = [programs.ENDLESS, programs.QUICK]
            theirs.append(peer.evaluate("codes => probe.restartThenRun(...codes)", codes))
            peer.wait_for_timeout(3000)
    if wrong := [result for result in ours + theirs if result["text"].strip() != "42"]:
        raise RuntimeError(f"The run after Stop gave {wrong[0]}")
    ours, theirs = ([result["seconds"] for result in results] for results in (ours, theirs))
    yield comparison("Stop, then the next result", ours, "a stock restart", theirs, 10)


def slider(bench: Bench) -> Iterator[Row]:
    title, rival = "slider move to redrawn curve", "a matplotlib redraw"
    if not bench.mirror:
        yield unmeasured(title, NO_MIRROR)
        return
    moves, theirs, warm_up = [], [], 5
    entry = bench.stock(programs.MATPLOTLIB_CURVE, "matplotlib")
    with bench.side_by_side("slider", entry) as (page, peer):
        page.locator("figure").scroll_into_view_if_needed()
        for move in range(warm_up + 10 * bench.runs):
            mean = (move % 25 + 1) / 10
            moves.append(page.evaluate(f"probe.slide(0, {mean})"))
            theirs.append(_self_timed(peer, programs.MATPLOTLIB_REDRAW.format(mean=mean)))
    del moves[:warm_up], theirs[:warm_up]
    yield comparison(title, [move["seconds"] for move in moves], rival, theirs, 5)
    painted = [move["painted"] for move in moves]
    yield comparison("the same, with the wait for Likelab's next frame", painted, rival, theirs)


def running(bench: Bench) -> Iterator[Row]:
    with bench.side_by_side("running", bench.stock(programs.NUMPY, "numpy")) as (page, peer):
        for at, (name, code) in enumerate(programs.SELF_TIMED.items()):
            ours, theirs = [], []
            for _ in range(2 + 3 * bench.runs):  # Two are for imports and the optimising compiler.
                ours.append(float(page.evaluate(f"probe.run({at})")["text"]))
                theirs.append(_self_timed(peer, code))
            yield comparison(f"running: {name}", ours[2:], STOCK, theirs[2:], 1 / 1.05)


def _self_timed(peer: Page, code: str) -> float:
    return float(peer.evaluate("code => run(code)", code))


def summary(bench: Bench) -> Iterator[Row]:
    """The first Run in a started interpreter, which imports the library and reads the table.

    Stock Pyodide has started too, with its packages unpacked, and times only their import.
    """
    if not bench.mirror:
        yield unmeasured("Run to a model's summary", NO_MIRROR)
        return
    lessons = {
        name: ["print(42)", programs.SUMMARY.format(function=call[:3], name=name, call=call)]
        for name, call in programs.SUMMARIES.items()
    }
    with courses.course_of(lessons) as folder:
        shutil.copytree(courses.COURSE / "data", folder / "data")
        host = bench.stack.enter_context(hosting(courses.built(folder)))
    ours: dict[str, list[float]] = {name: [] for name in lessons}
    theirs, peer = [], bench.stock("print(42)", "pandas", "scipy")
    for _ in range(bench.runs):
        for name, times in ours.items():
            with fresh_profile(bench.playwright) as context:
                result = open_settled(context, lesson_at(host, name)).evaluate("probe.run(1)")
            if "p-value" not in result["text"]:
                raise RuntimeError(f"The model of {name} gave {result}")
            times.append(result["seconds"])
        with fresh_profile(bench.playwright) as context:
            theirs.append(_self_timed(open_settled(context, peer), programs.TIMED_IMPORT))
    rival = f"{STOCK} importing pandas and `scipy.stats`"
    for name, times in ours.items():
        yield comparison(f"Run to a model's summary, {name}.csv", times, rival, theirs, 10)


def readable(bench: Bench) -> Iterator[Row]:
    """Load every lesson once at each width, with nothing cached, until it works offline."""
    sizes, shifts = {}, {}
    for lesson in load_course(courses.COURSE).lessons:
        for width in (1280, 375):
            with fresh_profile(bench.playwright, width) as context:
                page, place = new_page(context), f"{lesson.name}, {width} px"
                page.goto(lesson_at(bench.course, lesson.name).url)
                page.evaluate("probe.offline()")
                sizes[place] = page.evaluate("probe.readingBytes()") / 1000
                shifts[place] = page.evaluate("probe.shift()")
                print(f"  {place}: {sizes[place]:.0f} KB, shift {shifts[place]:.4f}")
    heaviest = max(sizes, key=sizes.__getitem__)
    yield limit(f"HTML, CSS and fonts, worst lesson ({heaviest})", sizes[heaviest], 150, " KB")
    yield limit("layout shift, worst lesson and width", max(shifts.values()), 0)


def rebuild(bench: Bench) -> Iterator[Row]:
    courses.built(courses.COURSE)  # Fetches the tools, if this is their first use.
    for name, way in courses.WAYS.items():
        pairs = [way(courses.COURSE, f"{LESSON}.md") for _ in range(bench.runs)]
        full, again = map(list, zip(*pairs, strict=True))
        yield comparison(f"rebuild after an edit, {name}", again, "a full build", full, 10)


ROWS = {
    row.__name__: row
    for row in (
        *(visits, plain, figure, drawing, numpy, notebooks.stack, notebooks.cell, notebooks.build),
        *(stop, slider, summary, readable, rebuild, running),
    )
}


def main() -> None:
    parser = parser_for("Measure Likelab beside its peers.", ROWS)
    parser.add_argument("--runs", type=int, default=5, help="samples for each median (default: 5)")
    parser.add_argument("--mirror", metavar="DIR_OR_URL", help="where to get Pyodide's packages")
    options = parser.parse_args()
    if options.runs < 1:
        parser.error(f"--runs is {options.runs}, and must be at least 1")
    mirror = None if options.mirror == "none" else options.mirror
    with sync_playwright() as playwright, ExitStack() as stack, redirect_stdout(sys.stderr):
        bench, about = Bench(playwright, options.runs, mirror, stack), machine(playwright)
        rows = gather(ROWS[name](bench) for name in options.only)
    print(markdown(HEADINGS, rows))
    print(f"\nMedians of {options.runs}. 20 Mbit/s, 40 ms a request. {about}.")


if __name__ == "__main__":
    main()
