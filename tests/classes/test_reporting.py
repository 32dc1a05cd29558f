"""What the class view shows of a class, and the files that it exports."""

import json

import pytest
from playwright.sync_api import expect
from support.classes import AT, RIGHT, ClassView, progress
from support.courses import ROOT
from support.pages import Cell, downloaded, findings


def answered(**tries):
    """Every try is marked as right, as it might be in an edited file."""
    return {
        f"lesson/{id}": {
            "tries": [{"given": given, "right": True} for given in givens],
            "sawAnswer": False,
            "at": AT,
        }
        for id, givens in tries.items()
    }


def test_from_a_students_check_to_the_teachers_reading(visitor, class_site, tmp_path):
    page = visitor.visit(class_site, "lesson.html")
    cell = Cell(page, "exercise:mean")
    for code, state in ("sum(xs)", "done"), ("xs / 2", "error"), ("sum(xs) / len(xs)", "done"):
        cell.write(f"def mean(xs):\n    return {code}")
        cell.press("Check", state)
    page.locator("[data-question=one]").get_by_label("Certain").click()
    page.locator("[data-question=one]").get_by_role("button").first.click()
    page.get_by_role("link", name="Progress").click()
    page.locator("#name").fill("Student 1")
    file = downloaded(page, page.locator("#export"), tmp_path)

    page.get_by_role("link", name="Class view").click()
    saved = page.evaluate("Object.entries(localStorage).sort()")
    view = ClassView(page, tmp_path)
    view.add({"a.json": file.read_bytes(), "b.json": progress("Student 2", claims={"mean": RIGHT})})
    view.grade()
    expect(page.locator("#mistakes li")).to_have_text(
        ["1 The mean That is the total.", "1 The mean The code raised TypeError."]
    )
    view.press("Student 1")
    expect(view.dialog.locator("pre")).to_have_text(RIGHT)
    expect(view.dialog).to_contain_text("3 checks")
    expect(view.dialog.locator("ol li")).to_have_text(["Certain"])
    view.press("Next")
    expect(view.dialog.locator("h2")).to_have_text("Student 2")
    view.press("Close")
    view.press("The mean")
    expect(view.dialog.locator("section")).to_contain_text(["Student 1 and Student 2"])
    assert page.evaluate("Object.entries(localStorage).sort()") == saved


def test_questions_are_graded_by_the_courses_key(view):
    # This was exported from an edition with other words for one question's choices.
    earlier = json.loads((ROOT / "tests/browser/formats/progress-2.json").read_bytes())
    view.add(
        {
            "1.json": progress("Student 1", answers=answered(number=["1", "1/4"], guess=["20"])),
            "2.json": progress("Student 2", answers=answered(number=["1"], one=["forged"])),
            "3.json": json.dumps(earlier | {"name": "Student 3"}).encode(),
        }
    )
    questions = [f"Coins, question {n}" for n in range(1, 5)]
    assert view.columns("Total verified", "Out of", "Right first time", *questions) == [
        ("2", "7", "0", "0", "0", "1", "1"),
        ("0", "7", "0", "0", "0", "0", "0"),
        ("1", "7", "1", "0", "0", "1", "0"),
    ]
    hardest = view.page.locator("#questions ol > li").filter(has_text="two heads")
    expect(hardest).to_contain_text("3 of 3 answered, 1 right first time, 2 right in the end")
    expect(hardest.locator("li")).to_have_text(["2 1", "1 1/4 ✓"])
    found = view.columns("Student", "Claimed", "Verified", "Status", label="Download details")
    assert found.count(("Student 2", "1", "0", "claimed, but does not pass")) == 2


def test_one_assignment_is_graded_and_exported_alone(visitor, class_site, tmp_path):
    view = ClassView(visitor.visit(class_site, "class-view.html#assignment=week-1"), tmp_path)
    claims = {"mean": RIGHT, "largest": "largest = max"}
    view.add({"a.json": progress("Student 1", claims=claims, answers=answered(number=["1/4"]))})
    expect(view.page.locator("thead .item")).to_have_text(["The largest", "Coins, question 3"])
    view.grade()
    assert view.download().name == "quiz-week-1-scores.csv"
    assert view.columns("Total verified", "Out of") == [("2", "2")]
    view.page.get_by_label("Assignment").select_option("Whole course")
    assert view.columns("Total verified", "The mean", "The largest") == [("", "", "1")]


@pytest.mark.parametrize(("other", "out_of"), [({"assignment": "week-1"}, "2"), ({}, "7")])
def test_files_that_are_all_for_one_assignment_choose_it(view, other, out_of):
    first = progress("Student 1", assignment="week-1")
    view.add({"a.json": first, "b.json": progress("Student 2", **other)})
    assert view.columns("Out of") == [(out_of,), (out_of,)]


def test_a_prediction_is_claimed_by_being_made(view):
    answer = {"tries": [{"given": "No idea", "right": None}], "sawAnswer": False, "at": AT}
    view.add({"a.json": progress("Student 1", answers={"lesson/words": answer})})
    assert view.columns("Claimed", "Verified", label="Download details") == [("1", "1")]


def test_what_students_type_stays_text(view):
    names = ["=1+1 <b>", 'a,"b"\nc', "x;=2", "Ωμέγα"]
    markup = {"mean": "<img src=x onerror=alert(1)>"}
    view.add({f"{n}.json": progress(name, f"@{n}", claims=markup) for n, name in enumerate(names)})
    expect(view.names).to_have_text(names)
    expected = [("'=1+1 <b>", "'@0"), ('a,"b"\nc', "'@1"), ("x;'=2", "'@2"), ("Ωμέγα", "'@3")]
    assert view.columns("Student", "Student number") == expected
    assert view.download().read_bytes().startswith(b"\xef\xbb\xbfStudent,")
    view.page.get_by_label("File format").select_option(";")
    assert [(row["Student"], row["Student number"]) for row in view.rows(delimiter=";")] == expected
    view.names.first.click()
    expect(view.dialog.locator("pre")).to_have_text(markup["mean"])


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 360)])
def test_a_long_table_keeps_its_headings_and_has_no_finding(
    visitor, class_site, tmp_path, axe, scheme, width
):
    visitor.start(color_scheme=scheme, viewport={"width": width, "height": 700}, bypass_csp=True)
    view = ClassView(page := visitor.visit(class_site, "class-view.html"), tmp_path)
    work = {"claims": {"mean": RIGHT}, "answers": answered(number=["1"])}
    view.add({f"{n}.json": progress(f"Student {n}", str(900 - n), **work) for n in range(60)})
    page.locator("tbody tr").last.locator("td").last.scroll_into_view_if_needed()
    page.locator("#sheet").evaluate("sheet => sheet.scrollIntoView()")
    expect(page.get_by_role("button", name="The largest")).to_be_in_viewport(ratio=0.9)
    expect(view.names.last).to_be_in_viewport(ratio=0.9)
    expect(view.names.first).not_to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert findings(page, axe) == []

    page.get_by_label("Find a student").fill("student 5")
    page.get_by_role("button", name="Student number").press("Enter")
    expect(view.names).to_have_text([f"Student {n}" for n in [*range(59, 49, -1), 5]])
    view.names.first.click()
    expect(view.dialog.locator("pre")).to_be_visible()
    assert findings(page, axe) == []
