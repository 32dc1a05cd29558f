"""The whole way from a course's folder to a site: load, run, render."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from likelab.bundle import Bundle, bundle
from likelab.cache import cache_root, digest, digest_files
from likelab.check import prove
from likelab.course.load import load_course
from likelab.course.model import Course
from likelab.memo import Memo
from likelab.pages.site import Renderer, Site
from likelab.results import run_examples
from likelab.runtime.assemble import Runtime, assemble
from likelab.runtime.packages import Package, resolve
from likelab.runtime.python import Python


@dataclass
class Builder:
    """Builds any number of times. Python stays warm in between."""

    python: Python
    memo: Memo
    mirror: str | None
    _resolved: dict[tuple[str, ...], dict[str, Package]] = field(default_factory=dict)

    @property
    def bundle(self) -> Bundle:
        return self.python.bundle

    def build(self, folder: Path) -> Site:
        return self._run(load_course(folder, self.memo)).render()

    def check(self, folder: Path, only: str | None = None) -> int:
        """Build without writing, and prove the course. Return the number of runs that took."""
        course = load_course(folder, self.memo)
        renderer = self._run(course.only(only) if only else course)
        renderer.render()
        return len(renderer.results) + prove(renderer.course.pages, renderer.results, self.python)

    def runtime(self, wanted: list[str]) -> Runtime:
        with self.python.node() as node:
            return assemble(self._packages(wanted), node)

    def _packages(self, wanted: list[str]) -> dict[str, Package]:
        if tuple(wanted) not in self._resolved:
            self._resolved[tuple(wanted)] = resolve(wanted, self.mirror)
        return self._resolved[tuple(wanted)]

    def _run(self, course: Course) -> Renderer:
        runtime = self.runtime(course.config.packages)
        files = digest(list(course.files), digest_files(course.files.values()))
        self.python.use(runtime, course.files, files)
        setting = digest(runtime.key, self.bundle.version, files)
        results = run_examples(course.pages, self.python, self.memo, setting)
        packages = self._packages(course.config.packages)
        return Renderer(course, results, runtime, packages, self.bundle, self.python, self.memo)


@contextmanager
def open_builder(mirror: str | None, python: Python | None = None) -> Iterator[Builder]:
    with (
        closing(python or Python(bundle())) as python,
        closing(Memo(cache_root() / "memo.db")) as memo,
    ):
        yield Builder(python, memo, mirror)
