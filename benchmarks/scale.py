"""Give the real page and the builder far more than a lesson does, and print a Markdown table.

    python -m benchmarks.scale [--only CASE,...] [--mirror DIR_OR_URL]

Each case runs once. The longest task is on the page's main thread. Progress goes to standard error.
"""

import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path

from playwright.sync_api import BrowserContext, Page, Playwright, sync_playwright

from benchmarks import courses, programs
from benchmarks.command import gather, parser_for
from benchmarks.driver import (
    edit,
    fresh_profile,
    lesson_at,
    machine,
    new_page,
    open_settled,
    settle,
    slow_down,
    visit,
)
from benchmarks.host import hosting
from benchmarks.notebooks import page_of
from benchmarks.table import Row, duration, markdown
from likelab.paths import PYCORE
from likelab.tools import NODE, node_modules

HEADINGS = ["case", "time", "longest task", "note"]
SLOWDOWN = 4
RANDOM = "import numpy as np\nrng = np.random.default_rng(0)\n"
LARGE_OUTPUTS = {
    "a line of 1,000,000 points": RANDOM + "plot(rng.normal(size=1_000_000).cumsum());",
    "the same from a list": RANDOM + "plot(rng.normal(size=1_000_000).cumsum().tolist());",
    "a scatter of 100,000": RANDOM + "scatter(*rng.normal(size=(2, 100_000)));",
    "a 500 × 500 contour": "x = np.linspace(-6, 6, 500)\n"
    "contour(x, x, np.sin(x)[:, None] * np.cos(x) + x / 10);",
    "100,000 printed lines": "for i in range(100_000): print(i, i * i)",
}


def small_example(n: int) -> str:
    return f"print(sum(range({n})))\nplot([(i * {n + 1}) % 17 for i in range(50)]);"


def row(page: Page, case: str, seconds: float, note: str = "") -> Row:
    longest = page.evaluate("probe.longestTask()")
    return [case, duration(seconds), duration(longest) if longest else "under 50 ms", note]


@contextmanager
def warm_page(playwright: Playwright, examples: list[str]) -> Iterator[Page]:
    """Open a lesson of these examples, run the first, and let the background work end."""
    with (
        courses.course_of({"trial": examples}) as folder,
        hosting(courses.built(folder)) as host,
        fresh_profile(playwright) as context,
    ):
        page = open_settled(context, lesson_at(host, "trial"))
        page.evaluate("probe.longestTask()")
        yield page


def outputs(playwright: Playwright) -> Iterator[Row]:
    with warm_page(playwright, [RANDOM + small_example(1)]) as page:
        for case, code in LARGE_OUTPUTS.items():
            edit(page, 0, code)
            page.evaluate("probe.longestTask()")
            result = page.evaluate("probe.run(0)")
            if not (result["figures"] or result["text"].endswith(f"{99_999**2}\n")):
                raise RuntimeError(f"The page does not show {case}.")
            yield row(page, case, result["painted"], "from Run to the painted result")


def cells(playwright: Playwright) -> Iterator[Row]:
    with (
        courses.course_of({"trial": list(map(small_example, range(100)))}) as folder,
        hosting(courses.built(folder)) as host,
        fresh_profile(playwright) as context,
    ):
        entry = lesson_at(host, "trial")
        for kind in ("first", "return"):
            page, result = visit(context, entry)
            settle(page, entry)
            yield row(page, f"100 cells with figures, {kind} visit", result["seconds"])
            if kind == "first":
                page.close()
        seconds = sum(page.evaluate(f"probe.run({at})")["seconds"] for at in range(100))
        yield row(page, "100 cells, each run in turn", seconds)


def lessons(_: Playwright) -> Iterator[Row]:
    course = {f"lesson-{n}": [small_example(5 * n + k) for k in range(5)] for n in range(200)}
    with courses.course_of({"trial": [programs.QUICK]}) as folder:
        courses.built(folder)  # Fetches the tools, if this is their first use.
    with courses.course_of(course) as folder:
        for name, way in courses.WAYS.items():
            full, again = way(folder, "lesson-100.md")
            yield [f"200 lessons, {name}", duration(full), "", "1,000 examples with figures"]
            yield ["the same after one edit", duration(again), "", f"{full / again:.1f}× faster"]


def repeats(playwright: Playwright) -> Iterator[Row]:
    code = "import random\ndraws = [random.random() for _ in range(5000)]\n"
    with warm_page(playwright, [code + "print(max(draws))\nhist(draws);"]) as page:
        seconds, sizes = 0.0, [memory(page.context)]
        for _ in range(4):
            seconds += sum(page.evaluate("probe.run(0)")["seconds"] for _ in range(250))
            sizes.append(memory(page.context))
        note = f"the browser's memory at the start and every 250 runs: {', '.join(sizes)}"
        yield row(page, "1,000 runs on one page", seconds, note)


def notebooks(playwright: Playwright, mirror: str) -> Iterator[Row]:
    """Run the last cell of a notebook, and so all of them. Then run one in the middle."""
    large = [
        "import numpy as np, pandas as pd\ntable = pd.DataFrame(np.ones((1_250_000, 10)))",
        *(f"table[{n % 10}] += {n}\nprint(table[{n % 10}].sum())" for n in range(40)),
        *(f"table = table + {n}\nprint(table[0].sum())" for n in range(10)),
    ]
    cases = {"200 cells of pandas": programs.notebook(200), "51 that change a 100 MB table": large}
    for case, cells in cases.items():
        with page_of(cells, mirror) as entry, fresh_profile(playwright) as context:
            page = open_settled(context, entry)
            before = memory(context)
            page.evaluate("probe.longestTask()")
            seconds = page.evaluate(f"probe.run({len(cells) - 1})")["seconds"]
            yield row(page, case, seconds, f"memory from {before} to {memory(context)}")
            seconds = page.evaluate(f"probe.run({len(cells) // 2})")["seconds"]
            yield row(page, "then Run on the middle cell", seconds, memory(context))


def memory(context: BrowserContext) -> str:
    """The proportional set size of all the browser's processes, with no collection forced."""
    if not context.browser or not Path("/proc/self/smaps_rollup").exists():
        return "not measured (needs Linux)"
    processes = context.browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")
    reports = [Path(f"/proc/{p['id']}/smaps_rollup").read_text() for p in processes["processInfo"]]
    kibibytes = re.findall(r"^Pss:\s+(\d+)", "".join(reports), re.MULTILINE)
    return f"{sum(map(int, kibibytes)) * 1024 / 1e6:.0f} MB"


def slowed(playwright: Playwright) -> Iterator[Row]:
    slow = f"main thread {SLOWDOWN}× slower"
    with hosting(courses.built(courses.COURSE)) as host, fresh_profile(playwright) as context:
        route = [("likelihood", "first"), ("likelihood", "return"), ("mixtures", "return")]
        for name, kind in route:
            entry = lesson_at(host, name)
            page, result = visit(context, entry, SLOWDOWN)
            settle(page, entry)
            yield row(page, f"{name}.html, {kind} visit", result["seconds"], f"to a result; {slow}")
            page.close()
        for name in ("index", "playground", "library", "progress", "search", "class-view"):
            page, entry = new_page(context, "probe.live()"), lesson_at(host, name)
            slow_down(page, SLOWDOWN)
            page.goto(entry.url)
            seconds = page.evaluate("outcome")
            settle(page, entry)
            yield row(page, f"{name}.html, return visit", seconds, f"to working buttons; {slow}")
            page.close()


def library() -> str:
    """Return what benchmarks/library.py prints in Pyodide."""
    script = Path(__file__).with_name("library.mjs")
    return subprocess.check_output([NODE, script, node_modules() / "pyodide", PYCORE], text=True)


CASES = {case.__name__: case for case in (outputs, cells, lessons, repeats, slowed)}


def main() -> None:
    parser = parser_for("Measure Likelab on large inputs.", [*CASES, "notebooks", "library"])
    parser.add_argument("--mirror", metavar="DIR_OR_URL", help="pandas, for the notebooks")
    options = parser.parse_args()
    only = options.only
    with sync_playwright() as playwright, redirect_stdout(sys.stderr):
        about = machine(playwright)
        rows = gather(CASES[name](playwright) for name in only if name in CASES)
        if "notebooks" in only and options.mirror:
            rows += gather([notebooks(playwright, options.mirror)])
        report = f"\n\npycore.stats in Pyodide:\n\n```\n{library()}```" if "library" in only else ""
    print(f"{markdown(HEADINGS, rows)}{report}\n\n{about}.")


if __name__ == "__main__":
    main()
