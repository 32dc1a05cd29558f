"""Progress files, and the class view as a teacher uses it."""

import csv
import io
import json
import zipfile

from playwright.sync_api import expect
from support.pages import downloaded

RIGHT = "def mean(xs):\n    return sum(xs) / len(xs)"
AT = 1_800_000_000_000


def progress(name="", number="", ids=(), claims=None, drafts=None, **fields):
    """Return a file that claims passes with some code, and has other code not yet checked."""
    passed = {"passed": True, "checks": 1, "hints": 0, "sawSolution": False, "mistakes": {}}
    file = {
        **{kind: {} for kind in ("versions", "picks", "pickDates", "answers")},
        **{kind: {} for kind in ("notebooks", "places")},
        "format": "likelab-progress",
        "version": 3,
        "course": "quiz",
        "title": "Quiz",
        "name": name,
        "number": number,
        "ids": ids or [f"{name} {number}"],
        "at": AT,
        "attempts": {id: passed | {"passedWith": code} for id, code in (claims or {}).items()},
        "edits": {
            f"exercise:{id}": {"code": code, "base": "", "at": AT}
            for id, code in (drafts or {}).items()
        },
    }
    return json.dumps(file | fields).encode()


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, contents in files.items():
            archive.writestr(name, contents)
    return buffer.getvalue()


class ClassView:
    def __init__(self, page, folder):
        self.page, self.folder = page, folder
        self.names = page.locator("#marks tbody th button")
        self.faults = page.locator("#faults li")
        self.dialog = page.get_by_role("dialog")

    def add(self, files):
        self.pick("#files", [{"name": n, "mimeType": "", "buffer": b} for n, b in files.items()])

    def pick(self, selector, files):
        self.page.locator(selector).set_input_files(files)
        self.wait()

    def wait(self):
        expect(self.page.locator("#read:not([aria-busy])")).to_contain_text("student", timeout=60e3)

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def grade(self, label="Grade all answers again"):
        self.press(label)
        expect(self.page.locator("#grading")).to_have_attribute("data-state", "done", timeout=120e3)

    def download(self, label="Download scores"):
        return downloaded(self.page, self.page.get_by_role("button", name=label), self.folder)

    def rows(self, label="Download scores", **dialect):
        with self.download(label).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file, **dialect))

    def columns(self, *headings, label="Download scores"):
        return [tuple(row[heading] for heading in headings) for row in self.rows(label)]
