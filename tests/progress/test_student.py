"""A student's work on two devices, and an assignment that they hand in."""

import json
import re

import pytest
from playwright.sync_api import expect
from support.courses import ROOT, build_into
from support.pages import Cell, downloaded, findings

FORMATS = ROOT / "tests" / "browser" / "formats"
RIGHT = "def mean(xs):\n    return sum(xs) / len(xs)"
TOTAL = "def mean(xs):\n    return sum(xs)"
TOML = """\
title = "Sample"
id = "sample"

[assignments.week-1]
title = "Homework <1>"
due = 2030-02-28T17:00:00Z
instructions = "Read [the lesson](lesson.md) on $x^2$ first."
exercises = ["mean"]
questions = ["lesson/middle"]
"""


@pytest.fixture(scope="module")
def site(builder, course_with, tmp_path_factory):
    return build_into(builder, course_with(TOML), tmp_path_factory.mktemp("site"))


def live(page):
    expect(page.locator("html")).to_have_attribute("data-live", "")
    return page


def go(page, name):
    page.goto(re.sub(r"[^/]*$", name, page.url, count=1))
    return live(page)


def check(page, code, state="done", name="mean"):
    cell = Cell(page, f"exercise:{name}")
    cell.write(code)
    cell.press("Check", state)


def exported(page, folder):
    return json.loads(downloaded(page, page.locator("#export"), folder).read_bytes())


def pick_files(page, **files):
    chosen = [
        {"name": f"{name}.json", "mimeType": "text/plain", "buffer": json.dumps(file).encode()}
        for name, file in files.items()
    ]
    page.locator("#import").set_input_files(chosen)


def test_an_assignment_shows_each_item_and_exports_only_its_own_work(visitor, site, tmp_path, axe):
    visitor.start(timezone_id="Europe/Berlin")
    page = live(visitor.visit(site, "lesson.html"))
    page.locator("#contents").get_by_role("link", name="Homework <1>").click()
    expect(page.locator(".state")).to_have_text(["Not started", "Not started"])
    expect(page.locator("[data-due]")).to_contain_text(re.compile(r"February 28, 2030.* 6:00"))
    expect(page.locator("main .katex")).to_be_visible()

    page.get_by_role("link", name="The mean").click()
    check(live(page), TOTAL)
    check(page, "def mean(xs):\n    return 1 / 0", "error")
    check(page, "def mean(xs):\n    return -sum(xs) / len(xs)")
    cell = Cell(page, "exercise:mean")
    cell.write("print('under way')\nwhile True: pass")
    cell.button("Check").click()
    cell.expect_state("running")
    cell.press("Stop", "stopped")
    cell.run("1 / 0", "error")  # A Run is not a Check.
    check(page, RIGHT)
    cell.write("# edited since")
    check(page, RIGHT, name="other")
    for name, answer in ("middle", "The mean"), ("half", None):
        question = page.locator(f"[data-question={name}]")
        question.get_by_label(answer).click() if answer else question.locator("input").fill("1/2")
        question.get_by_role("button").first.click()

    cell.root.get_by_role("link", name="Homework <1>").click()
    expect(page.locator(".state")).to_have_text([re.compile(r"^Passed · "), "Not right yet"])
    expect(page.locator("#done")).to_have_text("1 of 2 done")
    first = exported(page, tmp_path)
    expect(page.locator("#exported")).to_contain_text("does not say who you are")
    page.get_by_label("Your name").fill("Student 12")
    page.get_by_label("Student number").fill("0042")
    assert findings(page, axe) == []
    page.reload()
    file = exported(live(page), tmp_path)
    assert (tmp_path / "sample-Student-12-0042-week-1.json").exists()
    assert (file["name"], file["number"], file["assignment"]) == ("Student 12", "0042", "week-1")
    assert file["ids"] == first["ids"] != []
    assert [list(file[kind]) for kind in ("attempts", "edits", "answers", "picks")] == [
        ["mean"],
        ["exercise:mean"],
        ["lesson/middle"],
        [],
    ]
    attempts = file["attempts"]["mean"]
    assert (attempts["passedWith"], attempts["checks"]) == (RIGHT, 5)
    dates = [entry.pop("at") for entry in attempts["log"]]
    assert dates == sorted(dates) and dates[-1] == attempts["passedAt"] <= file["at"]
    assert attempts["log"] == [
        {"result": "failed", "mistake": "total", "reason": "known-mistake", "function": "mean"},
        {"result": "error", "error": "ZeroDivisionError"},
        {"result": "failed", "reason": "wrong-sign", "function": "mean"},
        {"result": "stopped"},
        {"result": "passed"},
    ]
    expect(go(page, "progress.html").locator("[data-assigned]")).to_contain_text("1 of 2 done")
    assert list(exported(page, tmp_path)["attempts"]) == ["mean", "other"]


def test_two_devices_end_alike_whichever_imports(visitor, site, tmp_path):
    laptop = live(visitor.visit(site, "lesson.html"))
    check(laptop, RIGHT)
    go(laptop, "progress.html").get_by_label("Your name").fill("Student 12")
    phone = live(visitor.visit(site, "lesson.html"))
    Cell(phone, "exercise:mean").root.get_by_text("Show the worked solution").click()
    check(phone, TOTAL)
    go(phone, "progress.html")
    files = [exported(page, tmp_path) for page in (laptop, phone)]
    assert files[1]["attempts"]["mean"]["sawSolution"]

    merged = []
    for page, file in zip((phone, laptop), files, strict=True):
        pick_files(page, work=file)
        expect(page.locator("#imported")).to_contain_text("Imported")
        merged.append(exported(page, tmp_path) | {"at": 0})
    assert merged[0] == merged[1]
    attempts = merged[0]["attempts"]["mean"]
    assert (attempts["passed"], attempts["sawSolution"], attempts["checks"]) == (True, False, 2)
    assert (merged[0]["name"], len(merged[0]["ids"])) == ("Student 12", 2)

    cell = Cell(go(phone, "lesson.html"), "exercise:mean")
    assert cell.code == TOTAL
    cell.root.get_by_text("1 other version of your code").click()
    cell.button("Use this version").click()
    expect(cell.button("Check")).to_be_focused()
    assert cell.code == RIGHT
    cell.button("Swap with my other version").click()
    assert cell.code == TOTAL


def test_format_3_opens_whole_and_each_file_keeps_its_notice(visitor, site, tmp_path):
    sample = json.loads((FORMATS / "progress-3.json").read_bytes())
    page = live(visitor.visit(site, "progress.html"))
    pick_files(page, bad=[], good=sample)
    notices = page.locator("#imported > p")
    expect(notices).to_contain_text(["bad.json is damaged", "Imported good.json"])
    file = exported(page, tmp_path)
    assert file["pickDates"]["lesson"].items() >= sample["pickDates"]["lesson"].items()
    assert file | {"at": sample["at"], "pickDates": sample["pickDates"]} == sample
    expect(page.locator("#other-code")).to_contain_text("return max(xs)")

    theirs = {"name": "Student 13", "number": "13", "ids": ["b"], "attempts": {}}
    theirs["attempts"]["other"] = sample["attempts"]["mean"]
    pick_files(page, theirs=sample | theirs)
    expect(notices).to_contain_text(["bad.json", "good.json", "the work of Student 13"])
    expect(page.locator("#tally")).to_contain_text("1 of the 2 in all")
    page.get_by_role("button", name="Import it anyway").click()
    expect(page.locator("#tally")).to_contain_text("2 of the 2 in all")
    assert exported(page, tmp_path)["ids"] == sample["ids"]
