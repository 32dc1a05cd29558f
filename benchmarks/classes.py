"""Time the class view on a made-up class: reading its zip, the table, and grading it again.

    python -m benchmarks.classes [--students 300] [--exercises 60] [--distinct 0.1] [--workers N]

The answers are to the exercises of Likelab's course: their solutions, other right answers and known
mistakes, and a few endless loops. Every file claims that all of them passed. The exit status is 1
if the class view verifies any but the right ones.
"""

import argparse
import csv
import io
import json
import sys
import zipfile
from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import NamedTuple

from playwright.sync_api import Page, sync_playwright

from benchmarks import courses
from benchmarks.driver import fresh_profile, machine
from benchmarks.host import hosting
from benchmarks.table import duration, markdown
from likelab.course.exercises.trials import trials
from likelab.course.load import load_course
from likelab.course.model import Course, Exercise

WRONG_SHARE = 0.2
LOOP = "\nwhile True: pass"
AT = 1_800_000_000_000
FOUND = "(css) => Boolean(document.querySelector(css))"
PAINTED = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"


class Answer(NamedTuple):
    code: str
    is_right: bool


def varied(exercise: Exercise, count: int, rng: Random) -> list[Answer]:
    """Return *count* answers to an exercise, no two with the same text."""
    right = [trial for trial in trials(exercise) if trial.right]
    wrong = [trial for trial in trials(exercise) if not trial.right]
    drawn = [rng.choice(wrong if rng.random() < WRONG_SHARE else right) for _ in range(count)]
    return [Answer(f"{trial.code}\n# Version {n}", trial.right) for n, trial in enumerate(drawn)]


def made_up_class(
    exercises: Sequence[Exercise], students: int, distinct: float, loops: int
) -> list[dict[str, Answer]]:
    rng, count = Random(0), max(1, round(distinct * students))
    pools = {exercise.id: varied(exercise, count, rng) for exercise in exercises}
    work = [{id: pool[n % count] for id, pool in pools.items()} for n in range(students)]
    for n in range(loops):
        answers, id = rng.choice(work), rng.choice(exercises).id
        answers[id] = Answer(f"{answers[id].code}{LOOP}  # {n}", False)
    return work


def moodle_zip(course: Course, work: Sequence[dict[str, Answer]]) -> bytes:
    starters = {e.id: e.starter for page in course.pages for e in page.exercises}
    claim = {"passed": True, "checks": 3, "hints": 0, "sawSolution": False, "mistakes": {}}
    log = [{"at": AT + n, "result": result} for n, result in enumerate(["failed"] * 2 + ["passed"])]
    empty = ("versions", "picks", "pickDates", "answers", "notebooks", "places")
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for n, answers in enumerate(work, 1):
            file = {
                "format": "likelab-progress",
                "version": 3,
                "course": course.config.id,
                "name": f"Student {n}",
                "number": f"{n:06}",
                "ids": [str(n)],
                "at": AT + n,
                **{kind: {} for kind in empty},
                "attempts": {
                    id: claim | {"passedWith": code, "log": log}
                    for id, (code, _) in answers.items()
                },
                "edits": {
                    f"exercise:{id}": {"code": code, "base": starters[id], "at": AT}
                    for id, (code, _) in answers.items()
                },
            }
            name = f"Student {n}_{n}_assignsubmission_file/progress.json"
            archive.writestr(name, json.dumps(file, indent=1))
    return buffer.getvalue()


def timed(page: Page, action: Callable[[], object], until: str) -> str:
    """Time an action until the page has an element that matches, and has been painted."""
    began = perf_counter()
    action()
    page.wait_for_function(FOUND, arg=until, timeout=0, polling=20)
    page.evaluate(PAINTED)
    return duration(perf_counter() - began)


def measure(page: Page, archive: Path) -> tuple[list[list[str]], list[dict[str, str]]]:
    """Return the timings, and the rows of the scores that were downloaded."""

    def add() -> None:
        page.set_input_files("#files", archive)

    def press(selector: str) -> Callable[[], object]:
        return lambda: page.evaluate("(css) => document.querySelector(css).click()", selector)

    times = [
        ["Read the zip and show the table", timed(page, add, "#marks tbody tr")],
        ["Sort the table", timed(page, press("thead button"), "[aria-sort=descending]")],
        ["Open a student's answers", timed(page, press("tbody button"), "#answers[open]")],
    ]
    page.keyboard.press("Escape")
    times.append(["Grade again", timed(page, press("#regrade"), "#grading[data-state=done]")])
    with page.expect_download() as download:
        times.append(["Export the scores", timed(page, press("#scores"), "body")])
    text = Path(download.value.path()).read_text("utf-8-sig")
    return times, list(csv.DictReader(io.StringIO(text)))


def main() -> int:
    parser = argparse.ArgumentParser(description="Time the class view on a made-up class.")
    parser.add_argument("--students", type=int, default=300)
    parser.add_argument("--exercises", type=int, default=60)
    parser.add_argument("--distinct", type=float, default=0.1, help="share of distinct answers")
    parser.add_argument("--loops", type=int, default=10, help="answers that never end")
    parser.add_argument("--workers", type=int, help="default: one for each core, up to 4")
    options = parser.parse_args()
    course = load_course(courses.COURSE)
    exercises = [e for page in course.pages for e in page.exercises][: options.exercises]
    work = made_up_class(exercises, options.students, options.distinct, options.loops)
    archive = moodle_zip(course, work)

    with sync_playwright() as playwright, hosting(courses.built(courses.COURSE)) as host:
        print(machine(playwright))
        with fresh_profile(playwright) as context, TemporaryDirectory() as folder:
            (path := Path(folder, "class.zip")).write_bytes(archive)
            if options.workers:
                cores = f"'hardwareConcurrency', {{ value: {options.workers} }}"
                context.add_init_script(f"Object.defineProperty(navigator, {cores})")
            page = context.new_page()
            page.goto(f"{host.url}class-view.html")
            page.wait_for_selector("html[data-offline=ready]")
            times, rows = measure(page, path)

    distinct = len({answer for answers in work for answer in answers.items()})
    print(f"{len(work)} students, {len(exercises)} exercises, {distinct:,} distinct answers,")
    print(f"{options.loops} endless loops, a zip of {len(archive) / 1e6:.1f} MB\n")
    print(markdown(["step", "time"], times))
    errors = [
        f"{row['Student']}, {exercise.id}"
        for row, answers in zip(rows, work, strict=True)
        for exercise in exercises
        if row[exercise.title] != str(int(answers[exercise.id].is_right))
    ]
    print(f"\n{len(errors)} marks are wrong.", *errors[:10], sep="\n")
    return int(bool(errors))


if __name__ == "__main__":
    sys.exit(main())
