import re

import pytest
from support.courses import write_course

from likelab.course.load import load_course
from likelab.course.syntax.maths import MATHS
from likelab.memo import UNSAVED
from likelab.pages.prose import Prose


class Book:
    """A book's prose as HTML, with «TeX» for each formula and ⟦code⟧ for each cell."""

    def __init__(self, folder):
        self.course = load_course(folder)
        self.html = {page.name: self._rendered(page) for page in self.course.pages}
        self.faults = [fault.problem for fault in self.course.warnings]

    def _rendered(self, page):
        for token in page.walk():
            if token.type in MATHS:
                token.meta["html"] = f"«{token.meta.get('tex', token.content).strip()}»"
        html = Prose(UNSAVED, lambda token: f"⟦{token.meta['example'].code}⟧")(page.text)
        return re.sub(r"\s*\n\s*(?=<)|(?<=>)\n", "", str(html)).replace("\xa0", " ")

    def text(self, name="a"):
        return " ".join(re.sub(r"(<[^>]*>)+", " ", self.html[name]).split())

    def links(self, name="a"):
        found = re.findall(r'(?s)<a href="([^"]*)"[^>]*>(.*?)</a>', self.html[name])
        return [(href, re.sub("<[^>]*>", "", words)) for href, words in found]


@pytest.fixture
def book(tmp_path):
    return lambda files: Book(write_course(tmp_path, files))


@pytest.fixture
def myst(book):
    """Make a Jupyter Book of the chapters a and b."""

    def make(a, b="# B", **files):
        toc = (
            "format: jb-book\nroot: index\noptions: {numbered: true}\nchapters: [file: a, file: b]"
        )
        return book({"_toc.yml": toc, "index.md": "# Home", "a.md": a, "b.md": b} | files)

    return make


@pytest.fixture
def quarto(book):
    """Make a Quarto book of the chapters a and b."""

    def make(a, b="# B", settings="", **files):
        project = "project: {type: book}\nbook: {chapters: [index.qmd, a.qmd, b.qmd]}\n" + settings
        pages = {"index.qmd": "# Home {.unnumbered}", "a.qmd": a, "b.qmd": b}
        return book({"_quarto.yml": project} | pages | files)

    return make
