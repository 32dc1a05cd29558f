"""The whole way from a course's folder to a site: load, run, render."""

from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from likelab.bundle import Bundle, bundle
from likelab.cache import cache_root, digest, digest_files
from likelab.check import prove
from likelab.course.fallbacks import unrunnable
from likelab.course.files.dependencies import declared_in, imports_of
from likelab.course.files.supply import CourseSource, addresses_in
from likelab.course.load import load_course
from likelab.course.model import Course, Example
from likelab.errors import BuildError, listing
from likelab.memo import Memo
from likelab.paths import SITE
from likelab.report import say
from likelab.results import Result, run_examples
from likelab.runtime.assemble import Runtime, assemble
from likelab.runtime.packages import Package, providers, resolve
from likelab.runtime.python import Python
from likelab.runtime.translated import translated

if TYPE_CHECKING:
    from likelab.pages.site import Renderer, Site


@dataclass
class Builder:
    """Builds any number of times. Python stays warm in between."""

    python: Python
    memo: Memo
    mirror: str | None
    is_preview: bool = False
    """It carries on without a package that Pyodide's site fails to give."""
    _resolved: dict[str, dict[str, Package]] = field(default_factory=dict)

    @property
    def bundle(self) -> Bundle:
        return self.python.bundle

    def build(self, folder: Path, *, keep_going: bool = False) -> "Site":
        """Return the site, or raise all the course's faults, unless it is to keep going."""
        renderer = self.run(load_course(folder, self.memo, keep_going=True))
        site, course = renderer.render(), renderer.course
        for note in course.notes:
            say(note)
        if report := listing(course.warnings + (course.faults if keep_going else [])):
            say(report, style="yellow")
        if course.faults and not keep_going:
            advice = "To publish the pages that work, and the text of the rest, add --keep-going."
            raise BuildError(f"{listing(course.faults)}\n\n{advice}")
        return site

    def check(self, folder: Path, *only: str) -> int:
        """Build without writing, and prove the course. Return how many runs were needed."""
        course = load_course(folder, self.memo, keep_going=True)
        renderer = self.run(course.only(*only) if only else course)
        renderer.render()
        course = renderer.course
        report = [listing(course.faults + course.warnings)]
        # The proofs get only the files that the site ships, as readers do.
        self.python.use(renderer.runtime, course.files, _files_version(course.files))
        environment = digest(
            renderer.runtime.key, self.bundle.version, _files_version(course.files)
        )
        try:
            proofs = prove(course.pages, renderer.results, self.python, self.memo, environment)
        except BuildError as error:
            report.append(str(error))
        if any(report):
            raise BuildError("\n\n".join(filter(None, report)))
        return len(renderer.results) + proofs

    def runtime(self, wanted: list[str]) -> Runtime:
        return self._assemble(self._packages(wanted, [], strict=True))

    def _assemble(self, packages: dict[str, Package]) -> Runtime:
        with self.python.node() as node:
            return assemble(packages, node)

    def _packages(self, listed: list[str], imported: list[str], strict: bool) -> dict[str, Package]:
        if (key := digest(listed, imported, strict)) not in self._resolved:
            self._resolved[key] = resolve(listed, self.mirror, imported, strict=strict)
        return self._resolved[key]

    def run(self, course: Course) -> "Renderer":
        """Run a course's examples. A page where one fails is left with its code as listings."""
        imported = providers(imports_of(course), declared_in(course))
        strict = not self.is_preview and course.folder.resolve() != SITE / "course"
        packages = self._packages(course.config.packages, imported, strict)
        catalogue, source = course.catalogue, CourseSource(course)
        runtime = translated(self._assemble(packages), catalogue.mo)
        scripts = self.bundle.translated(catalogue.key, catalogue.script)
        self.python.translations = scripts.translations
        files_version = _files_version(course.files)
        self.python.use(runtime, course.files, files_version, source)
        environment = digest(runtime.key, self.bundle.version, files_version)
        with ThreadPoolExecutor(1) as pool:
            # Jinja and Pygments are slow to import, so they load while Node runs the examples.
            pool.submit(import_module, "likelab.pages.site")
            results = run_examples(course.pages, self.python, self.memo, environment)
        from likelab.pages.site import Renderer

        home, *lessons = (
            page if all(example in results for example in page.examples) else unrunnable(page)
            for page in (course.home, *course.lessons)
        )
        course = replace(course, home=home, lessons=lessons)
        published = [e for page in course.pages for e in page.examples if e.published]
        files = source.shipped(name for e in published if e in results for name in results[e].used)
        notes = course.notes + course.remote.notes(addresses_in(files)) + _install_notes(results)
        course = replace(course, files=files, notes=notes)
        return Renderer(course, results, runtime, packages, scripts, self.python, self.memo)


def _install_notes(results: Mapping[Example, Result]) -> list[str]:
    """Return a note of the packages that cells ask pip for, and that the site lacks."""
    names = sorted({name for result in results.values() for name in result.missing_packages})
    note = f"Cells ask pip to install {', '.join(names)}. List under packages in course.toml"
    return [f"{note} those that the lessons use."] if names else []


def _files_version(files: Mapping[str, Path]) -> str:
    return digest(list(files), digest_files(files.values()))


@contextmanager
def open_builder(mirror: str | None, python: Python | None = None) -> Iterator[Builder]:
    with (
        closing(python or Python(bundle())) as python,
        closing(Memo(cache_root() / "memo.db")) as memo,
    ):
        yield Builder(python, memo, mirror)
