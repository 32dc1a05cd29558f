"""Render a whole site, in memory."""

import gzip
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

from markupsafe import Markup

from likelab.bundle import Bundle
from likelab.course.fallbacks import unreadable
from likelab.course.generated.glossary import GLOSSARY
from likelab.course.links.attachments import attach
from likelab.course.links.destinations import EMBED_PAGE, OWN_PAGES
from likelab.course.links.splits import continuations
from likelab.course.model import Course, Example, Format, Lesson
from likelab.course.notebooks.ipynb import without_removed
from likelab.course.projects.outline import page_name
from likelab.errors import BuildError, CourseError
from likelab.memo import Memo, Tools
from likelab.pages import class_view, offline
from likelab.pages.article import Article, render_article
from likelab.pages.assignments import assignment_context, described
from likelab.pages.desktop import pycore_wheel
from likelab.pages.embedding import embed_page
from likelab.pages.formulas import has_maths, typeset
from likelab.pages.glue import Value, pasted_into, values_in
from likelab.pages.navigation import Navigation
from likelab.pages.notebooks import cell_id, exercise_id
from likelab.pages.notices import notices
from likelab.pages.prose import Prose, highlight
from likelab.pages.questions import catalogue
from likelab.pages.search import search_index
from likelab.pages.templates import templates
from likelab.report import progress
from likelab.results import Result
from likelab.runtime.assemble import Runtime, program
from likelab.runtime.packages import Package
from likelab.runtime.packs import Blob, blob, compress
from likelab.runtime.python import Python
from likelab.runtime.split import split

FOR_HOSTS = {".nojekyll": b"", ".gitattributes": b"* -text\n"}
"""These tell GitHub Pages and Git to leave the site's files as they are."""
TOOLS: Tools = {Runtime: lambda runtime: runtime.key, Python: lambda python: python.bundle.version}


@dataclass
class Site:
    files: dict[str, bytes] = field(default_factory=dict)
    optional: set[str] = field(default_factory=set)
    """The files that are not kept for offline use unless they are asked for."""
    at_start: set[str] = field(default_factory=set)
    """The files that the home page needs for its first result."""
    joined: set[str] = field(default_factory=set)
    """The addresses under which a device keeps what it has made from other files."""

    @property
    def total(self) -> int:
        return sum(map(len, self.files.values()))

    @property
    def offline(self) -> int:
        return self.total - sum(len(self.files[name]) for name in self.optional)

    @property
    def first_visit(self) -> int:
        """The bytes of `at_start`, from a host that compresses."""
        files = [(name, self.files[name]) for name in self.at_start]
        return sum(
            len(data if name[-4:] == ".bin" else gzip.compress(data, 6)) for name, data in files
        )

    def add(self, name: str, data: bytes) -> str:
        return attach(self.files, name, data)

    def add_optional(self, name: str, data: bytes) -> dict[str, Any]:
        url = self.add(name, data)
        self.optional.add(url)
        return {"url": url, "size": len(data)}

    def seal(self, bundle: Bundle) -> None:
        """Add the service worker, which lists the files as they now are."""
        self.files.pop("service-worker.js", None)
        self.files["service-worker.js"] = offline.service_worker(
            (bundle.folder / "service-worker.js").read_bytes(),
            {name: data for name, data in self.files.items() if name not in self.optional},
            [name for name in [*self.files, *self.joined] if name.startswith("python/")],
        )

    def add_blob(self, blob: Blob) -> dict[str, Any]:
        self.files[blob.url] = blob.compressed.read_bytes()
        return {"url": blob.url, "size": len(self.files[blob.url])}


@dataclass
class Renderer:
    course: Course
    results: Mapping[Example, Result]
    runtime: Runtime
    packages: dict[str, Package]
    bundle: Bundle
    python: Python
    memo: Memo
    site: Site = field(default_factory=Site)

    def render(self) -> Site:
        course, site = self.course, self.site
        site.files |= course.attachments
        site.files |= {
            self.bundle.address + path.name: path.read_bytes()
            for path in self.bundle.public.iterdir()
        }
        shared = self._shared()
        searchable = {}
        with ThreadPoolExecutor(self.python.size) as pool:  # Typesetting waits for Node.
            pending = [(page, pool.submit(self.readable, page)) for page in course.pages]
            for page, rendering in progress("Writing pages", pending):
                name, article = f"{page.name}.html", rendering.result()
                told: dict[str, Any] = {
                    "lesson": page,
                    "runs": page.runs,
                    "maths": article.has_maths,
                }
                told["packs"] = article.first_packs
                told["markup"] = page.format is not Format.LIKELAB or page.name == GLOSSARY
                told["continuations"] = list(continuations(page, course.lessons))
                html = self._page("lesson", page.name, shared | told, article=article)
                site.files |= article.files | {name: html}
                if not page.is_source:
                    searchable[name] = article.searchable
        own_name = page_name(course.home.place.path, course.book.folder)
        site.files.setdefault(f"{own_name}.html", site.files["index.html"])
        index = partial(search_index, searchable)
        site.files |= self.memo.call(["search", course.config.title], index)
        site.files |= self._own_pages(shared)
        forward = (self.bundle.folder / "forward.js").read_text(encoding="utf-8").strip()
        site.files[f"{EMBED_PAGE}.html"] = embed_page(course, forward)
        licences = partial(notices, self.bundle, self.packages)
        site.files["third-party-notices.txt"] = self.memo.call(
            ["notices", *self.packages], licences
        )
        site.files |= FOR_HOSTS
        site.optional |= {pack.blob.url for pack in self.runtime.packs.values() if pack.optional}
        site.optional.update(FOR_HOSTS)
        site.seal(self.bundle)
        return site

    def _shared(self) -> dict[str, Any]:
        """Add what all pages have in common, and return what their templates are told of it."""
        site, config, built = self.site, self.course.config, self.bundle.folder
        with self.python.node() as node:
            parts = split(self.runtime, node)
        compress([*parts, *(pack.blob for pack in self.runtime.packs.values())])
        whole = self.runtime.wasm
        site.joined.add(whole.url)
        manifest = self.runtime.manifest(
            lambda blob: {"url": blob.url, "size": 0} if blob is whole else site.add_blob(blob)
        )
        for name, path in self.course.files.items():
            data = path.read_bytes()
            data = without_removed(data, keep_code=True) if path.suffix == ".ipynb" else data
            manifest["files"][name] = {"url": site.add(path.name, data), "size": len(data)}
        unpacker = (built / "unpack.js").read_bytes()
        wheel_name, wheel = self.memo.recall("wheel", pycore_wheel)
        app = {
            entry: [self.bundle.address + name for name in names]
            for entry, names in self.bundle.contents.items()
        }
        # The Site of site/app/site.ts.
        about: dict[str, Any] = {
            "id": config.id,
            "title": config.title,
            "python": manifest,
            "wasmParts": [site.add_blob(part) for part in parts],
            "worker": site.add_blob(blob("worker", (built / "worker.js").read_bytes())),
            "unpacker": {"url": site.add("unpack.js", unpacker), "size": len(unpacker)},
            "wheel": wheel_name,
            "embedScript": app["isolate.ts"][0],
            "drawingScripts": app["live.ts"],
            "mathsStyles": app["maths.css"][0],
        }
        site.files[wheel_name] = wheel
        site.optional.add(wheel_name)
        first = [
            about["worker"],
            about["unpacker"],
            about["wasmParts"][0],
            manifest["packs"]["core"],
        ]
        site.at_start = {
            "index.html",
            *app["main.ts"],
            *app["site.css"],
            *(a["url"] for a in first),
        }
        early = (built / "early.js").read_text(encoding="utf-8").strip()
        return {
            "course": self.course,
            "assignments": [described(assignment) for assignment in self.course.assignments],
            "about": about,
            "app": app,
            "early": Markup(early),
            "early_hash": offline.integrity(early.encode()),
            "highlight": partial(highlight, memo=self.memo),
            "packs": [],
            "maths": False,
            "markup": False,
        }

    def readable(self, lesson: Lesson) -> Article:
        """Return a lesson's article. If it has a fault, keep that, and return one that says so."""
        try:
            return self._article(lesson)
        except CourseError as fault:
            lesson.faults.append(fault)
            return self._article(unreadable(lesson))

    def _article(self, lesson: Lesson) -> Article:
        """Render a lesson, unless an earlier build had the same arguments for it."""
        is_extra = any(lesson is extra for extra in self.course.extras)
        has_notebook = lesson.runs and lesson.name != "index" and not is_extra
        options: Any = {
            "language": self.course.config.language,
            "has_notebook": has_notebook,
            "macros": self.course.book.macros,
            "values": pasted_into(lesson, self._values),
        }
        results = {example: self.results[example] for example in lesson.examples}
        own = replace(lesson, terms=[])  # The glossary's thread changes their tokens as it renders.
        tools = self.runtime, self.python, self.memo
        render = partial(render_article, own, results, *tools, **options)
        article = self.memo.call(["article", lesson.name], render, TOOLS)
        lesson.warnings.extend(article.warnings)
        return article

    @cached_property
    def _values(self) -> dict[str, Value]:
        return values_in(self.course.pages, self.results)

    def _own_pages(self, shared: dict[str, Any]) -> dict[str, bytes]:
        pages = self.course.pages
        exercises = [exercise for page in pages for exercise in page.exercises]
        names = self.memo.recall(["names", self.runtime.key], self._names, self.bundle.version)
        credits = self.course.credits
        for credit in credits:
            typeset(credit, self.course.book.macros, self.python, self.memo)
        texts = [(credit.title, Prose(self.memo)(credit.text)) for credit in credits]
        told = shared | {
            "names": self.site.add("names.json", names.encode()),
            "cells": [
                *(
                    cell_id(page, example.id)
                    for page in pages
                    for example in page.examples
                    if example.published
                ),
                *map(exercise_id, exercises),
            ],
            "exercises": class_view.listed_exercises(pages),
            "rubrics": self.site.add_optional("rubrics.json", class_view.rubrics(pages)),
            "questions": catalogue(pages),
            "data_credits": texts,
        }
        particular = {"playground": {"runs": True}, "credits": {"maths": has_maths(str(texts))}}
        assigned = {}
        for assignment in self.course.assignments:
            name = assignment.page.name
            context = told | assignment_context(assignment, self.course, self.python, self.memo)
            assigned[f"{name}.html"] = self._page("assignment", name, context)
        return assigned | {
            f"{name}.html": self._page(
                name, name, told | {"runs": False} | particular.get(name, {}), page=name
            )
            for name in OWN_PAGES
        }

    def _names(self) -> str:
        run = self.python.run(program("names"))
        if run.error:
            raise BuildError(f"Listing names for the playground failed:\n{run.error['text']}")
        return run.text

    @cached_property
    def _navigation(self) -> Navigation:
        return Navigation(self.course)

    def _page(self, template: str, name: str, told: dict[str, Any], **more: object) -> bytes:
        root, navigation = "../" * name.count("/"), self._navigation
        more |= {"root": root, "navigation": navigation, "sidebar": navigation.sidebar(name, root)}
        page = templates().get_template(f"{template}.html").render(told, **more)
        return offline.stamped(page.encode())
