"""Saved work, exercises, the progress page and the class view."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect
from support.pages import Cell, downloaded

FORMATS = Path(__file__).parent / "formats"
RIGHT = "def mean(xs):\n    return sum(xs) / len(xs)"


def stored(page):
    return page.evaluate("({ ...localStorage })")


def upload(page, name, contents):
    file = {"name": name, "mimeType": "application/json", "buffer": contents}
    page.locator("input[type=file]").set_input_files(file)


def test_edits_follow_across_tabs_and_reset_can_be_undone(visitor, lesson):
    other = visitor.open(lesson.url + "#examples")
    Cell(lesson, "/first").write("total = 'μ'")
    Cell(other, "/second").write("print(total * 2)")
    expect(Cell(lesson, "/second").editor).to_have_text("print(total * 2)")
    lesson.reload()
    assert Cell(lesson, "/second").run() == "μμ\n"

    lesson.get_by_role("button", name="Start this lesson afresh").click()
    expect(Cell(lesson, "/second").editor).to_have_text("print(total + 1)")
    lesson.reload()
    assert Cell(lesson, "/second").run() == "43\n"
    Cell(lesson, "/first").button("Undo: bring back my edits").click()
    assert Cell(lesson, "/first").code == "total = 'μ'"


def test_when_storage_is_full_the_page_says_so_and_runs(lesson):
    lesson.evaluate(
        """() => { for (let size = 2 ** 23; size >= 1; size /= 2)
            try { localStorage.setItem(size, "x".repeat(size)); } catch {} }"""
    )
    assert Cell(lesson).run("print('still here')") == "still here\n"
    expect(lesson.locator("#notices")).to_contain_text("Saving is off")


def test_check_can_be_stopped_and_reports_the_readers_errors(lesson):
    cell = Cell(lesson, "exercise:mean")
    cell.write("def mean(xs):\n    while True: pass")
    cell.button("Check").click()
    expect(cell.root.locator(".status")).to_have_text("Running")
    cell.press("Stop", "stopped")
    cell.write("def mean(xs):\n    return xs / 2")
    cell.press("Check", "error")
    assert "line 2" in cell.text and "pycore" not in cell.text


def test_progress_moves_to_another_course_copy_by_one_file(visitor, lesson, sample_site, tmp_path):
    cell = Cell(lesson, "exercise:mean")
    cell.write(RIGHT)
    cell.press("Check")
    cell.write(RIGHT + " ")
    expect(cell.root.locator("[data-verdict]")).to_be_empty()
    cell.write(RIGHT)
    lesson.get_by_role("link", name="Progress").click()
    expect(lesson.locator("[data-passed]")).to_have_count(2)
    file = downloaded(lesson, lesson.get_by_role("button", name="Export"), tmp_path)

    elsewhere = visitor.visit(sample_site, "progress.html")
    expect(elsewhere.locator("#tally")).to_contain_text("0 of the 1")
    upload(elsewhere, file.name, file.read_bytes())
    expect(elsewhere.locator("#tally")).to_contain_text("passed 1 of the 1")
    elsewhere.get_by_role("link", name="The mean").click()
    assert Cell(elsewhere, "exercise:mean").code == RIGHT


def version_one(**changes):
    return json.dumps(json.loads((FORMATS / "progress-1.json").read_bytes()) | changes).encode()


@pytest.mark.parametrize(
    ("contents", "complaint"),
    [
        (version_one()[:-30], "damaged"),
        (version_one(attempts={"mean": {"passed": "yes"}}), "damaged at attempts, mean"),
        (version_one(version=4), "newer edition"),
        (version_one(course="other"), "another course"),
    ],
    ids=["cut short", "bad record", "newer", "other course"],
)
def test_a_bad_file_changes_nothing(visitor, sample_site, contents, complaint):
    page = visitor.visit(sample_site, "progress.html")
    expect(page.locator("#tally")).to_contain_text("You have")
    before = stored(page)
    upload(page, "work.json", contents)
    expect(page.locator("#imported")).to_contain_text(complaint)
    assert stored(page) == before


@pytest.mark.parametrize("source", ["file", "storage"])
def test_work_in_format_1_opens_whole(visitor, sample_site, source):
    page = visitor.visit(sample_site, "progress.html")
    expect(page.locator("#tally")).to_contain_text("You have")
    if source == "file":
        upload(page, "work.json", version_one())
        expect(page.locator("#imported")).to_contain_text("Imported")
    else:
        saved = json.loads((FORMATS / "storage-1.json").read_bytes())
        page.evaluate("(saved) => { Object.assign(localStorage, saved); }", saved)
    page.get_by_role("link", name="The mean").click()
    exercise = Cell(page, "exercise:mean")
    expect(exercise.root).to_have_attribute("data-passed", "")
    expect(page.get_by_text("Add them up.")).to_be_visible()
    assert Cell(page, "/first").code == "total = 'μ'"
    Cell(page, "/first").button("Swap with my other version").click()
    assert Cell(page, "/first").code == "total = 0"
