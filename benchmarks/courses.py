"""Build the courses that are measured, and time building them again."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from likelab.builder import open_builder
from likelab.cache import cache_root
from likelab.memo import Memo
from likelab.paths import SITE

COURSE = SITE / "course"


def built(folder: Path, mirror: str = "none") -> Mapping[str, bytes]:
    with open_builder(mirror) as builder:
        return builder.build(folder).files


@contextmanager
def course_of(lessons: Mapping[str, list[str]], is_shared: bool = False) -> Iterator[Path]:
    """Write a course whose lessons hold these examples."""
    with TemporaryDirectory() as folder:
        for name, programs in lessons.items():
            parts = [
                f"## Step {n}\n\nThe maximum is at $\\hat\\theta_{{{n}}}$.\n\n"
                f"```python id=step-{n}\n{code.strip()}\n```\n"
                for n, code in enumerate(programs)
            ]
            head = "---\nstate: shared\n---\n" * is_shared + f"# {name}\n"
            Path(folder, f"{name}.md").write_text("\n".join([head, *parts]), "utf-8")
        yield Path(folder)


def command_times(course: Path, lesson: str | None, mirror: str = "none") -> list[float]:
    """Time `likelab build` with its tools but no results kept, and again after editing *lesson*."""
    with _scratch_copy(course) as copy:
        cache = copy.with_name("cache")
        cache.mkdir()
        for tools in filter(Path.is_dir, cache_root().iterdir()):
            (cache / tools.name).symlink_to(tools, target_is_directory=True)
        program = Path(sys.executable).with_name("likelab")
        command = [program, "build", copy, f"--mirror={mirror}", f"--out={copy.with_name('out')}"]
        env = os.environ | {"LIKELAB_CACHE": str(cache)}
        env.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed builder has its bytecode.
        times = []
        for is_edited in (False, True) if lesson else (False,):
            if lesson and is_edited:
                _edit_first_example(copy / lesson)
            start = perf_counter()
            subprocess.run(list(map(str, command)), env=env, stdout=subprocess.DEVNULL, check=True)
            times.append(perf_counter() - start)
        return times


def preview_times(course: Path, lesson: str) -> list[float]:
    """The same with one builder that stays warm, as in `likelab serve`."""
    with (
        _scratch_copy(course) as copy,
        open_builder("none") as shared,
        closing(Memo(copy.with_name("memo.db"))) as memo,
    ):
        builder, times = replace(shared, memo=memo), []
        for _ in range(2):
            start = perf_counter()
            builder.build(copy)
            times.append(perf_counter() - start)
            _edit_first_example(copy / lesson)
        return times


WAYS = {"`likelab build`": command_times, "`likelab serve`": preview_times}


@contextmanager
def _scratch_copy(course: Path) -> Iterator[Path]:
    with TemporaryDirectory() as scratch:
        yield Path(shutil.copytree(course, Path(scratch, "course")))


def _edit_first_example(lesson: Path) -> None:
    fence = re.compile(r"^```python(?!.*static).*\n", re.MULTILINE)
    text, edits = fence.subn('\\g<0>print("Edited.")\n', lesson.read_text("utf-8"), count=1)
    if not edits:
        raise ValueError(f"{lesson.name} has no example to edit.")
    lesson.write_text(text, "utf-8")
