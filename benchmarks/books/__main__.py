"""Build chapters of other people's books, and compare each with nbclient on a desktop.

    python -m benchmarks.books CLONES --desktop PYTHON [--mirror DIR] [--each 22] [--again]

CLONES holds one folder for each book. Of a book's chapters that have code, --each are taken at
even steps through its table of contents. One passes if it runs, its prose has no raw markup, and
each cell shows the desktop's text and number of figures. Where a cell's text differs between runs
on the desktop, any text will do. Results are kept, and only --again repeats those that passed.
"""

import argparse
import json
import os
import re
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.books.compare import agree, differences, on_desktop
from benchmarks.books.oracle import Desktop
from benchmarks.table import markdown
from likelab.builder import Builder, open_builder
from likelab.cache import cache_root, digest
from likelab.course.config import load_config
from likelab.course.load import load_course
from likelab.course.model import Lesson
from likelab.course.projects.outline import find_book, sources
from likelab.runtime.distribution import Distribution, official

HAS_CODE = re.compile(r'"cell_type": *"code"|\{code-cell\}|```\{python\}')
REPEATS = 3
PASSED, NOT_ON_DESKTOP, NO_PACKAGE = "passed", "fails on the desktop", "needs a compiled package"


class Verdict(NamedTuple):
    book: str
    chapter: str
    cause: str
    detail: str = ""


def chosen(book: Path, most: int) -> list[Path]:
    chapters = sources(find_book(book, load_config(book)).contents)
    chapters = [path for path in chapters if HAS_CODE.search(path.read_text(encoding="utf-8"))]
    count = min(most, len(chapters))
    return [chapters[step * len(chapters) // count] for step in range(count)]


def judge(
    lesson: Lesson, html: str, book: Path, desktop: Desktop, mirror: str | None
) -> tuple[str, str]:
    """Return the cause of a chapter's failure, or that it passed, and the details."""
    if lesson.faults:
        fault = lesson.faults[0]
        cause = NO_PACKAGE if _lacks_compiled(fault.problem, mirror) else "does not run"
        return cause, fault.problem.strip().splitlines()[-1].strip()
    cells = desktop.run(book, lesson.place.path)["cells"]
    found = list(differences(lesson, html, cells))
    for attempt in range(1, REPEATS + 1):
        if found and all(difference.cell is not None for difference in found):
            again = desktop.run(book, lesson.place.path, attempt).get("cells", cells)
            found = [each for each in found if not _varies(each.cell or 0, cells, again)]
    found.sort(key=lambda difference: difference.cell is not None)
    return (found[0].cause, found[0].detail) if found else (PASSED, "")


def _lacks_compiled(error: str, mirror: str | None) -> bool:
    """Return whether an error comes from a compiled package that the mirror does not have."""
    modules = re.findall(r"No module named '(\w+)", error)
    offered = Distribution(mirror).entries
    return any(
        not entry["file_name"].endswith("-none-any.whl") and set(modules) & set(entry["imports"])
        for name, entry in official().items()
        if name not in offered
    )


def _varies(at: int, first: list[dict[str, Any]], second: list[dict[str, Any]]) -> bool:
    return not agree(on_desktop(first[at]).words, on_desktop(second[at]).words)


def verdicts(
    book: Path, builder: Builder, desktop: Desktop, options: argparse.Namespace
) -> Iterator[Verdict]:
    pending: dict[Path, Path] = {}
    for path in chosen(book, options.each):
        name = path.relative_to(book).as_posix()
        passed = desktop.cache / f"passed-{digest(book.name, path.read_bytes())}"
        if error := desktop.run(book, path).get("error"):
            yield Verdict(book.name, name, NOT_ON_DESKTOP, error)
        elif passed.exists() and not options.again:
            yield Verdict(book.name, name, PASSED)
        else:
            pending[path] = passed
    if not pending:
        return
    course = load_course(book, builder.memo, keep_going=True).only(*map(str, pending))
    renderer = builder.run(course)
    for path, passed in pending.items():
        lesson = renderer.course.by_source[path]
        html = renderer.readable(lesson).html
        cause, detail = judge(lesson, html, book, desktop, builder.mirror)
        passed.unlink(missing_ok=True)
        if cause == PASSED:
            passed.touch()
        yield Verdict(book.name, path.relative_to(book).as_posix(), cause, detail)


def report(results: list[Verdict]) -> str:
    rows = []
    for book in [*dict.fromkeys(result.book for result in results), "all"]:
        causes = Counter(result.cause for result in results if book in (result.book, "all"))
        counted = causes.total() - causes[NOT_ON_DESKTOP] - causes[NO_PACKAGE]
        counts = [causes.total(), causes[NOT_ON_DESKTOP], causes[NO_PACKAGE], counted]
        rows.append([book, *map(str, counts), str(causes[PASSED])])
    others = sorted(
        [r.cause, r.book, r.chapter, " ".join(r.detail.replace("|", "/").split())[:120]]
        for r in results
        if r.cause != PASSED
    )
    totals = markdown(["book", "chosen", NOT_ON_DESKTOP, NO_PACKAGE, "counted", PASSED], rows)
    return f"{totals}\n\n{markdown(['cause', 'book', 'chapter', 'first sign'], others)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path)
    parser.add_argument("--desktop", type=Path, required=True, help="a Python that has nbclient")
    parser.add_argument("--mirror", help="as for likelab build")
    parser.add_argument("--each", type=int, default=22, help="chapters from each book")
    parser.add_argument("--seconds", type=int, default=12, help="of CPU for a desktop's chapter")
    parser.add_argument("--only", type=lambda names: names.split(","), help="some of the books")
    parser.add_argument("--again", action="store_true", help="repeat the chapters that passed")
    parser.add_argument("--cache", type=Path, default=cache_root() / "books")
    options = parser.parse_args()
    os.environ["LIKELAB_FETCH_REMOTE"] = "0"
    options.cache.mkdir(parents=True, exist_ok=True)
    desktop = Desktop(options.desktop, options.cache, options.seconds)
    books = [options.clones / name for name in options.only or sorted(os.listdir(options.clones))]
    results = []
    with redirect_stdout(sys.stderr), open_builder(options.mirror) as builder:
        for book in filter(Path.is_dir, books):
            for result in verdicts(book.resolve(), builder, desktop, options):
                print(json.dumps(result, ensure_ascii=False), flush=True)
                results.append(result)
    print(report(results))


if __name__ == "__main__":
    main()
