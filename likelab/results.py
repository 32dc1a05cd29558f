"""Run a course's examples, and keep what each of them shows."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, TypeVar

from likelab.cache import digest
from likelab.course.model import Example, Lesson
from likelab.errors import BuildError, CourseError
from likelab.memo import Memo
from likelab.quotes import check_quotes
from likelab.report import step
from likelab.runtime.python import Python, Run

T = TypeVar("T")
R = TypeVar("R")


@dataclass(frozen=True)
class Result:
    """What an example shows before the reader runs it."""

    key: str
    """A name for all that it depends on."""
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


def run_example(python: Python, example: Example, **request: Any) -> Run:
    uses = [{"name": f"example {used.id}", "code": used.code} for used in example.uses]
    answers = [answer for each in (*example.uses, example) for answer in each.answers]
    return python.run(example.code, uses=uses, answers=answers, folder=example.folder, **request)


def require_success(run: Run, example: Example, when: str = "") -> None:
    """Raise a CourseError unless *run* ended as the example says it should."""
    if run.status == "endless":
        problem = f"This example did not end{when}, and was stopped."
        raise example.place.fault(problem, "Make it finish sooner, or mark it `python static`.")
    if run.status == "waiting":
        problem = f"This example waits for input(){when}."
        raise example.place.fault(problem, 'Give the answers as `python input="first,second"`.')
    if run.error and not example.raises:
        place = example.place.down((run.error.get("line") or 1) - 1)
        text = run.error["text"].replace("\n", "\n    ")
        remedy = "Correct it. If the error is the point, mark the example `python raises`."
        if example.place.cell:
            remedy = "Correct it. If the error is the point, tag the cell raises-exception."
        elif "NameError" in text:
            remedy = "Each example starts clean. To build on another, add uses= and its id."
        if "FileNotFoundError" in text:
            remedy = "Give the file's path from the lesson's folder, in the same letter case."
            if when:
                remedy += " If only some settings use the file, list it under data in course.toml."
        if "The build could not fetch" in text or "no network" in text + str(run.error.get("hint")):
            remedy = "Correct the address, or map it to a copy under [remote] in course.toml."
        if "not in this site" in text + (run.error.get("hint") or ""):
            remedy = "List the package under packages in course.toml, and see --mirror."
        raise place.fault(f"This example fails{when}:\n    {text}", remedy)
    if example.raises and not run.error:
        raise example.place.fault(f"This example raises no error{when}.", "Remove `raises`.")


def in_parallel(title: str, work: Callable[[T], R], items: Sequence[T], threads: int) -> list[R]:
    """Do *work* on all *items*, and raise one error that lists every fault in the course."""
    results, faults = [], []
    with step(title) as show:
        pool = ThreadPoolExecutor(threads)
        try:
            for done, future in enumerate([pool.submit(work, item) for item in items]):
                show(f"{title}: {done} of {len(items)}")
                try:
                    results.append(future.result())
                except CourseError as fault:
                    faults.append(fault)
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
    if faults:
        raise faults[0] if len(faults) == 1 else BuildError("\n\n".join(map(str, faults)))
    return results


def run_examples(
    pages: Iterable[Lesson], python: Python, memo: Memo, setting: str
) -> dict[Example, Result]:
    """Return the result of each example that works, and add to each page the faults of the rest.

    *setting* names all that results depend on besides code.
    """
    pages = list(pages)
    keys = {
        example: digest(
            setting,
            [repr(example.display), example.published],
            [(e.id, e.code, e.answers, e.raises, e.folder) for e in (*example.uses, example)],
        )
        for page in pages
        for example in page.examples
    }

    names = {e: ["result", page.name, e.id] for page in pages for e in page.examples}

    faults: dict[Example, CourseError] = {}

    def run_and_keep(example: Example) -> Result | None:
        if faults.keys() & example.uses:
            return None
        run = run_example(python, example, survey=bool(python.source))
        try:
            require_success(run, example)
        except CourseError as fault:
            faults[example] = fault
            return None
        events = [event for event in run.events if event["type"] != "used"]
        with python.node() as node:
            shown = node.call("html", [event for event in events if example.shows(event)])
        controls = [event["control"] for event in run.of("control") if example.shows(event)]
        used = versions(name for event in run.of("used") for name in event["names"])
        key = digest(keys[example], used)
        result = Result(
            key, run.text, shown["html"], shown["figures"], controls, used, shown["glued"]
        )
        memo.put(names[example], result, keys[example])
        return result

    def versions(files: Iterable[str]) -> dict[str, str]:
        return {name: python.source.version(name) for name in files} if python.source else {}

    results = {example: memo.get(names[example], key) for example, key in keys.items()}
    if fresh := [e for e, kept in results.items() if not kept or kept.used != versions(kept.used)]:
        made = in_parallel(f"Running examples ({len(fresh)})", run_and_keep, fresh, python.size)
        results.update(zip(fresh, made, strict=True))
    for page in pages:
        failed = [example for example in page.examples if example in faults]
        page.faults.extend(faults[e] for e in failed if not faults.keys() & e.uses)
        try:
            if not failed:
                check_quotes(page, {example: results[example].text for example in page.examples})
        except CourseError as fault:
            page.faults.append(fault)
    return {example: result for example, result in results.items() if result}
