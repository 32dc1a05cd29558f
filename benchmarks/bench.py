"""The sites that the speed benchmark visits, and interleaved visits to them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property

from playwright.sync_api import Page, Playwright

from benchmarks import courses, peers, programs
from benchmarks.driver import Entry, fresh_profile, lesson_at, open_settled, settle, visit
from benchmarks.host import Host, hosting
from benchmarks.table import Row, comparison, duration

OURS, STOCK = "Likelab", "stock Pyodide"
NO_MIRROR = "stock Pyodide needs its packages from --mirror"
TRIALS = {
    "numpy": [programs.NUMPY + "plot(x, 3 + 2 * x);"],
    "stop": [programs.QUICK, "# The endless loop is typed here."],
    "slider": [programs.SLIDER],
    "running": list(programs.SELF_TIMED.values()),
}


@dataclass
class Bench:
    """What the rows share. Each part is made when a row first needs it."""

    playwright: Playwright
    runs: int
    mirror: str | None
    stack: ExitStack

    @cached_property
    def course(self) -> Host:
        return self.stack.enter_context(hosting(courses.built(courses.COURSE)))

    @cached_property
    def trials(self) -> Host:
        with courses.course_of(TRIALS) as folder:
            return self.stack.enter_context(hosting(courses.built(folder)))

    @cached_property
    def peers(self) -> Host:
        return self.stack.enter_context(hosting(peers.peer_files(self.mirror)))

    def stock(self, code: str, *packages: str) -> Entry:
        return Entry(self.peers, peers.stock(self.peers, code, packages), is_peer=True)

    def time_routes(self, routes: Mapping[str, list[Entry]]) -> list[dict[str, list[float]]]:
        """Visit each product's pages in a fresh profile. Return its times at each page."""
        times: dict[int, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
        printed: dict[int, list[str]] = {}
        for _ in range(self.runs):
            for name, route in routes.items():
                with fresh_profile(self.playwright) as context:
                    for at, entry in enumerate(route):
                        page, result = visit(context, entry)
                        if printed.setdefault(at, result["text"].split()) != result["text"].split():
                            raise RuntimeError(f"{name} printed something else: {result['text']}")
                        times[at][name].append(result["seconds"])
                        size = f"{result['bytes'] / 1e6:.2f} MB"
                        print(f"  {name}, visit {at + 1}: {duration(result['seconds'])}, {size}")
                        if at + 1 < len(route):
                            settle(page, entry)
                        page.close()
        return list(times.values())

    def revisited(
        self, title: str, ours: Entry, peer: str, theirs: Entry, targets: list[float | None]
    ) -> Iterator[Row]:
        """Compare a first visit and a return."""
        visits = self.time_routes({OURS: [ours] * 2, peer: [theirs] * 2})
        for kind, times, target in zip(["first", "return"], visits, targets, strict=True):
            yield comparison(f"{title}, {kind} visit", times[OURS], peer, times[peer], target)

    @contextmanager
    def side_by_side(self, trial: str, peer: Entry) -> Iterator[tuple[Page, Page]]:
        """Open one of the TRIALS and a peer's page, each in a browser of its own."""
        ours = lesson_at(self.trials, trial)
        with fresh_profile(self.playwright) as one, fresh_profile(self.playwright) as other:
            yield open_settled(one, ours), open_settled(other, peer)
