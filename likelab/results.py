"""Run a course's examples, and keep what each of them shows."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from likelab.cache import digest
from likelab.course.model import Example, Lesson
from likelab.errors import CourseError
from likelab.memo import Memo
from likelab.parallel import in_parallel
from likelab.quotes import check_quotes
from likelab.runtime.python import Python, Run
from pycore.running.file_use import LISTED


@dataclass(frozen=True)
class Result:
    """What an example shows before the reader runs it."""

    text: str
    html: dict[str, str]
    """The markup of its output, figures, controls and notes."""
    figures: str
    """JSON, for drawing the figures again in the page. Empty where there are none."""
    controls: list[dict[str, Any]]
    used: dict[str, str]
    """The version of each file that its run looked for, the cells above included."""
    glued: dict[str, dict[str, str]]
    """The text and the HTML of each value that it gave to `glue`, by name."""
    missing_packages: list[str]
    """Those that it asked pip for, and that the site lacks."""


def run_example(
    python: Python, example: Example, tracks_files: bool = False, **request: Any
) -> Run:
    *uses, own = _programs((*example.uses, example), tracks_files)
    return python.run(**own, uses=uses, **request)


def _programs(examples: Iterable[Example], tracks_files: bool) -> list[dict[str, Any]]:
    return [
        e.settings | {"code": e.code, "seed": "0", "tracksFiles": tracks_files} for e in examples
    ]


def require_success(run: Run, example: Example, when: str = "") -> None:
    """Raise a CourseError unless *run* ended as the example says it should."""
    if run.status == "endless":
        problem = f"This example did not end{when}, and was stopped."
        skip = "mark it `python static`"
        if example.is_notebook:
            skip = "tag the cell skip-execution (in Quarto, `eval: false`)"
        raise example.place.fault(problem, f"Make it finish sooner, or {skip}.")
    if run.status == "waiting":
        problem = f"This example waits for input(){when}."
        raise example.place.fault(problem, 'Give the answers as `python input="first,second"`.')
    if run.error and not example.raises:
        place = example.place.down((run.error.get("line") or 1) - 1)
        text = run.error["text"].replace("\n", "\n    ")
        remedy = "Correct it. If the error is the point, mark the example `python raises`."
        if example.is_notebook:
            mark = "tag the cell raises-exception (in Quarto, `error: true`)"
            remedy = f"Correct it. If the error is the point, {mark}."
        elif "NameError" in text:
            remedy = "Each example starts clean. To build on another, add uses= and its id."
        if "FileNotFoundError" in text:
            remedy = "Give the file's path from the lesson's folder, in the same letter case."
            if when:
                remedy += " If only some settings use the file, list it under data in course.toml."
        if run.error.get("lacks") == "network":
            remedy = "Correct the address, or map it to a copy under [remote] in course.toml."
        if run.error.get("lacks") == "package":
            remedy = "List the package under packages in course.toml, and see --mirror."
        raise place.fault(f"This example fails{when}:\n    {text}", remedy)
    if example.raises and not run.error and not example.is_notebook:
        raise example.place.fault(f"This example raises no error{when}.", "Remove `raises`.")


def run_examples(
    pages: Iterable[Lesson], python: Python, memo: Memo, environment: str
) -> dict[Example, Result]:
    """Return the result of each example that works, and add to each page the faults of the rest.

    *environment* is a digest of all that results depend on besides their code.
    """
    pages = list(pages)
    runner = _Runner(python, memo, environment)
    batches = [(page, batch) for page in pages for batch in runner.outdated(page)]
    if batches:
        title = f"Running examples ({sum(len(batch) for _, batch in batches)})"
        in_parallel(title, lambda pair: runner.run(*pair), batches, python.size, runner.describe)
    results, faults = runner.results, runner.faults
    for page in pages:
        page.faults.extend(faults[example] for example in page.examples if example in faults)
        try:
            if all(example in results for example in page.examples):
                check_quotes(page, {example: results[example].text for example in page.examples})
        except CourseError as fault:
            page.faults.append(fault)
    return results


class _Runner:
    """Runs each example whose result no earlier build has kept. Threads share it."""

    def __init__(self, python: Python, memo: Memo, environment: str) -> None:
        self.python, self.memo, self.environment = python, memo, environment
        self.results: dict[Example, Result] = {}
        self.faults: dict[Example, CourseError] = {}
        self._keys: dict[Example, str] = {}
        self._running: dict[Example, None] = {}
        """The one that started first comes first."""

    def outdated(self, page: Lesson) -> list[list[Example]]:
        """Return the examples that must run. Those that share their state are in one list."""
        own = {example: digest(example.code, example.settings) for example in page.examples}
        shared, alone = [], []
        for example in page.examples:
            self._keys[example] = key = digest(
                [self.environment, repr(example.display), example.published],
                [own[each] for each in (*example.uses, example)],
            )
            kept = self.memo.get(["result", page.name, example.id], key)
            if kept and kept.used == self._versions(kept.used):
                self.results[example] = kept
            elif example.uses or example in page.continued:
                shared.append(example)
            else:
                alone.append([example])
        return [shared, *alone] if shared else alone

    def run(self, page: Lesson, batch: list[Example]) -> None:
        """Run examples in one Node, starting from the checkpoints of the page's last build."""
        is_shared = bool(batch[0].uses) or batch[0] in page.continued
        files: list[str] = self.memo.get(["files", page.name]) or []
        with self.python.node():
            if batch[0].uses:
                present = [name for name, version in self._versions(files).items() if version]
                fetched = [name for name in present if not name.startswith(LISTED)]
                chain = self._chain(page, batch[0].uses, files)
                self.python.call("resume", chain | {"files": fetched})
            last = None
            for example in batch:
                if not self.faults.keys() & example.uses and (run := self._run(page, example)):
                    last = example
                    files = [name for e in run.of("used") for name in e["names"] + e["fetched"]]
            if is_shared and last:
                self.memo.put(["files", page.name], files)
                self.python.call("save", self._chain(page, (*last.uses, last), files))

    def describe(self) -> str:
        places = [example.place for example in list(self._running)]
        return f", running {places[0]}" if places else ""

    def _run(self, page: Lesson, example: Example) -> Run | None:
        """Keep the result of an example and return its run, or else keep its fault."""
        is_first = not example.uses
        ahead = [other.code for other in page.examples if is_first and example in other.uses]
        self._running[example] = None
        try:
            run = run_example(
                self.python,
                example,
                tracks_files=bool(self.python.source),
                isContinued=example in page.continued,
                ahead=ahead,
            )
            require_success(run, example)
        except CourseError as fault:
            self.faults[example] = fault
            return None
        finally:
            del self._running[example]
        events = [event for event in run.events if event["type"] != "used" and example.shows(event)]
        with self.python.node() as node:
            shown = node.call("html", events)
        controls = [event["control"] for event in events if event["type"] == "control"]
        used = self._versions(name for event in run.of("used") for name in event["names"])
        missing = [name for note in run.of("note") for name in note.get("missingPackages", [])]
        result = Result(
            run.text, shown["html"], shown["figures"], controls, used, shown["glued"], missing
        )
        name = ["result", page.name, example.id]
        self.results[example] = self.memo.put(name, result, self._keys[example])
        return run

    def _chain(self, page: Lesson, cells: Iterable[Example], files: list[str]) -> dict[str, Any]:
        """Return the Chain of site/app/builder/chains.ts, for cells that looked for *files*."""
        name = [self.environment, page.name, self._versions(files)]
        return {"name": name, "cells": _programs(cells, bool(self.python.source))}

    def _versions(self, files: Iterable[str]) -> dict[str, str]:
        source = self.python.source
        return {name: source.version(name) for name in files} if source else {}
