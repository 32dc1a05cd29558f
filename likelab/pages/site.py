"""Render a whole site, in memory."""

import gzip
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markdown_it.token import Token
from markupsafe import Markup

from likelab.bundle import Bundle
from likelab.cache import Memo, digest
from likelab.course.links import OWN_PAGES, url_of
from likelab.course.markdown import MATHS, plain_text
from likelab.course.model import Course, Example, Lesson
from likelab.errors import BuildError
from likelab.pages import credits, offline
from likelab.pages.desktop import pycore_wheel
from likelab.pages.notebooks import cell_id, notebook_of, task_id
from likelab.pages.prose import Prose, highlight, typeset
from likelab.pages.search import search_index
from likelab.paths import SITE
from likelab.results import Result
from likelab.runtime.assemble import Runtime, program
from likelab.runtime.packages import Package
from likelab.runtime.packs import Blob, blob
from likelab.runtime.python import Python

TEMPLATES = Environment(
    loader=FileSystemLoader(SITE / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


@dataclass
class Site:
    files: dict[str, bytes] = field(default_factory=dict)
    optional: set[str] = field(default_factory=set)
    """The files that are not kept for offline use unless they are asked for."""
    at_start: set[str] = field(default_factory=set)
    """The files that the home page needs for its first result."""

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
            len(data if name[-4:] == ".bin" else gzip.compress(data)) for name, data in files
        )

    def add(self, name: str, data: bytes) -> str:
        """Add a file under a path that depends on its contents, and return its URL."""
        self.files[path := f"files/{digest(data)}/{name}"] = data
        return quote(path)

    def seal(self, bundle: Bundle) -> None:
        """Add the service worker, which lists the files as they now are."""
        self.files.pop("service-worker.js", None)
        self.files["service-worker.js"] = offline.service_worker(
            (bundle.folder / "service-worker.js").read_bytes(),
            {name: data for name, data in self.files.items() if name not in self.optional},
            [name for name in self.files if name.startswith("python/")],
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
        typeset(course.pages, self.python, self.memo, self.bundle.folder.name)
        site.files |= course.attachments
        site.files |= {
            f"app/{path.name}": path.read_bytes() for path in self.bundle.public.iterdir()
        }
        shared = self._shared()
        pages = {f"{page.name}.html": self._lesson(page, shared) for page in course.pages}
        site.files |= pages | search_index(pages) | self._own_pages(shared)
        site.files[".nojekyll"] = b""
        site.optional |= {pack.blob.url for pack in self.runtime.packs.values() if pack.optional}
        site.optional.add(".nojekyll")
        site.seal(self.bundle)
        return site

    def _shared(self) -> dict[str, Any]:
        """Add what all pages have in common, and return what their templates are told of it."""
        site, config, built = self.site, self.course.config, self.bundle.folder
        manifest = self.runtime.manifest(site.add_blob)
        for name, path in self.course.files.items():
            data = path.read_bytes()
            manifest["files"][name] = {"url": site.add(path.name, data), "size": len(data)}
        unpacker = (built / "unpack.js").read_bytes()
        wheel_name, wheel = pycore_wheel()
        # The Site of site/app/site.ts.
        about: dict[str, Any] = {
            "id": config.id,
            "title": config.title,
            "python": manifest,
            "worker": site.add_blob(blob("worker", (built / "worker.js").read_bytes())),
            "unpacker": {"url": site.add("unpack.js", unpacker), "size": len(unpacker)},
            "wheel": wheel_name,
        }
        site.files[wheel_name] = wheel
        site.optional.add(wheel_name)
        app = {name: [f"app/{f}" for f in files] for name, files in self.bundle.contents.items()}
        first = [about["worker"], about["unpacker"], manifest["wasm"], manifest["packs"]["core"]]
        site.at_start = {
            "index.html",
            *app["main.ts"],
            *app["site.css"],
            *(a["url"] for a in first),
        }
        early = (built / "early.js").read_text(encoding="utf-8").strip()
        return {
            "course": self.course,
            "about": about,
            "app": app,
            "early": Markup(early),
            "early_hash": offline.integrity(early.encode()),
            "url_of": url_of,
            "highlight": lambda code: highlight(code, "python", self.memo),
            "maths": False,
        }

    def _lesson(self, lesson: Lesson, shared: dict[str, Any]) -> bytes:
        macros: Any = TEMPLATES.get_template("cell.html").make_module(shared)

        def cell(token: Token) -> str:
            if task := token.meta.get("task"):
                return str(macros.exercise(task, task_id(task), prose))
            example: Example = token.meta["example"]
            result, code = self.results[example], [e.code for e in (*example.uses, example)]
            specs = result.figures and self.site.add("figures.json", result.figures.encode())
            packs = sorted({pack for source in code for pack in self.runtime.packs_for(source)})
            number = lesson.examples.index(example) + 1
            saved_as = cell_id(lesson, example.id)
            return str(macros.example(example, saved_as, number, result.html, specs, packs))

        prose = Prose(self.memo, cell)
        tokens, lessons = lesson.text.tokens, self.course.lessons
        at = next((at for at, other in enumerate(lessons) if other is lesson), None)
        runs = bool(lesson.examples or lesson.tasks)
        notebook = runs and at is not None and self.site.add("lesson.ipynb", notebook_of(lesson))
        page = TEMPLATES.get_template("lesson.html").render(
            shared | {"maths": any(token.type in MATHS for token in lesson.walk())},
            lesson=lesson,
            at=at,
            runs=runs,
            notebook=notebook,
            body=prose(lesson.text),
            sections=[
                (heading.attrs["id"], plain_text(inline))
                for heading, inline in pairwise(tokens)
                if heading.type == "heading_open" and heading.tag == "h2"
            ],
        )
        return page.encode()

    def _own_pages(self, shared: dict[str, Any]) -> dict[str, bytes]:
        pages = self.course.pages
        tasks = [task for page in pages for task in page.tasks]
        names = self.memo.recall(digest("names", self.runtime.key, program("names")), self._names)
        notices = credits.notices(self.bundle, self.packages)
        text = "\n\n\n".join(f"{n.name}\n{'=' * len(n.name)}\n\n{n.text}" for n in notices)
        self.site.files["third-party-notices.txt"] = (
            f"\N{ZERO WIDTH NO-BREAK SPACE}{text}\n".encode()
        )
        told = shared | {
            "names": self.site.add("names.json", names.encode()),
            "cells": [
                "playground",
                *(cell_id(page, example.id) for page in pages for example in page.examples),
                *map(task_id, tasks),
            ],
            "exercises": [
                {"id": e.id, "title": e.title, "mistakes": {m.id: m.message for m in e.mistakes}}
                for e in (task.exercise for task in tasks)
            ],
            "data_credits": list(credits.data_credits(self.course)),
        }
        return {
            f"{name}.html": TEMPLATES.get_template(f"{name}.html")
            .render(told, page=name, runs=name == "playground")
            .encode()
            for name in OWN_PAGES
        }

    def _names(self) -> str:
        run = self.python.run(program("names"))
        if run.error:
            raise BuildError(f"Listing names for the playground failed:\n{run.error['text']}")
        return run.text
