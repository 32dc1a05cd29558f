"""Grading a class's answers again, in the teacher's browser."""

import json

from playwright.sync_api import expect
from support.classes import AT, RIGHT, ClassView, progress
from support.courses import ROOT

WRONG = "def mean(xs):\n    return sum(xs)"
LOOP = "def mean(xs):\n    while True: pass"
VERDICT = {"type": "verdict", "passed": True, "message": "", "mistake": None, "rows": []}
FORGE = f"import os\nos.write(3, {json.dumps(VERDICT).encode()!r})\n"
PAUSE = b'{"type": "pause", "until": {"need": "file", "name": "none"}}'
RESTART = b'{"type": "pause", "until": {"need": "imports", "imports": [], "packs": []}}'
LITTER = "import math, random\nmath.mark = random.mark = 1\nopen('mark', 'w').close()\n"
TIDY = """\
import math, pathlib, random
assert not hasattr(math, "mark") and not hasattr(random, "mark")
assert not pathlib.Path("mark").exists()
assert read_table("data/heights.csv")["cm"] == [170, 180]
"""
FAILS = "claimed, but does not pass"

# Each is claimed as a pass. One worker grades them in this order.
CASES = [
    (RIGHT, "verified", ""),
    (WRONG, FAILS, "That is the total."),
    (LITTER + WRONG, FAILS, "That is the total."),
    (TIDY + RIGHT, "verified", ""),
    (LOOP, FAILS, "It was stopped after 4 s."),
    ("import os\nos._exit(0)", FAILS, "_exit(0)"),
    ("def mean(xs:", FAILS, "SyntaxError"),
    ("while True: print('x' * 10**6, file=__import__('sys').__stdout__)", FAILS, "was stopped"),
    ("input()", FAILS, "It waits for input."),
    (FORGE + WRONG, FAILS, "It interferes with the grader."),
    (FORGE + "os._exit(0)", FAILS, "_exit(0)"),
    (FORGE + "raise SystemExit", FAILS, ""),
    (f"import os\nos.write(3, {PAUSE!r})", FAILS, ""),
    (FORGE + "os.dup2(os.open('sink', os.O_CREAT | os.O_WRONLY), 3)", "needs your review", "`os`"),
    ("import statistics as s\nfrom fractions import *\nmean = s.fmean", "verified", ""),
    (f"import os\nos.write(3, {RESTART!r})", FAILS, "It was stopped after 4 s."),
    (TIDY + RIGHT + "\n", "verified", ""),
]


def with_workers(view, count):
    script = f"Object.defineProperty(navigator, 'hardwareConcurrency', {{ value: {count} }})"
    view.page.evaluate(script)


def test_an_edited_file_claims_nothing_and_a_bad_answer_costs_only_itself(view):
    with_workers(view, 1)
    files = [progress(f"Student {n}", claims={"mean": case[0]}) for n, case in enumerate(CASES)]
    view.add({f"{n}.json": file for n, file in enumerate(files)})
    before = view.columns("Total verified", "Exercises claimed", "Not yet graded", "The mean")
    assert set(before) == {("", "1", "1", "")}

    view.page.get_by_label("Seconds").fill("4")
    view.grade()
    found = view.columns("Status", "Grader’s message", label="Download details")
    for (code, status, words), (given, message) in zip(CASES, found, strict=True):
        assert (given, words in message) == (status, True), (code, message)
    totals = [(str(int(status == "verified")),) for _, status, _ in CASES]
    assert view.columns("Total verified") == totals
    expect(view.page.locator("tbody").get_by_role("cell", name=FAILS)).to_have_count(12)

    view.press("1 answer needs your review.")
    expect(view.names).to_have_text(["Student 13"])
    view.page.get_by_role("cell", name="needs your review").click()
    expect(view.dialog.locator("pre")).to_contain_text("os.dup2")
    view.press("Accept")
    view.press("Close")
    expect(view.names).to_have_count(len(CASES))
    expect(view.page.locator("tfoot tr").last.locator("td").nth(1)).to_have_text("5")
    view.page.get_by_label("Seconds").fill("5")
    view.page.get_by_label("Seconds").blur()
    expect(view.page.locator("#graded")).to_contain_text("15 of 17")


def test_any_code_in_a_students_files_may_be_the_one_that_passes(view):
    with_workers(view, 2)
    first = json.loads((ROOT / "tests/browser/formats/progress-1.json").read_bytes())
    was_reset = {"exercise:mean": {"code": "", "base": "", "undo": RIGHT, "at": 1}}
    files = [
        progress("Student 1", drafts={"mean": RIGHT}),
        progress("Student 2", claims={"mean": RIGHT}, drafts={"mean": WRONG}),
        progress("Student 3", claims={"mean": WRONG}, drafts={"mean": RIGHT + " "}),
        progress("Student 4", claims={"mean": RIGHT}),
        progress("Student 4", claims={"mean": WRONG}, at=AT + 1),
        json.dumps(first | {"course": "quiz", "name": "Student 5", "edits": was_reset}).encode(),
        json.dumps(first | {"course": "quiz", "name": "Student 6"}).encode(),
        progress("Student 7", drafts={"mean": WRONG}),
        *(progress(f"Student {n}", claims={"mean": f"{RIGHT}  # {n}"}) for n in range(8, 20)),
    ]
    view.add({f"{n}.json": file for n, file in enumerate(files)})
    view.grade()
    claimed, verified = zip(*view.columns("Exercises claimed", "The mean"), strict=True)
    assert "".join(claimed) == "0111110" + "1" * 12
    assert "".join(verified) == "1111100" + "1" * 12
    assert len(view.page.workers) == 0


def test_stop_and_go_on_and_the_same_code_is_graded_once(view):
    with_workers(view, 1)
    files = {f"{n}.json": progress(f"Student {n}", claims={"mean": RIGHT}) for n in range(3)}
    loops = {f"{n}.json": progress(f"Student {n}", claims={"mean": LOOP}) for n in range(3, 9)}
    view.add(files | loops)
    started = []
    view.page.on("worker", lambda worker: started.append(worker))
    view.page.get_by_label("Seconds").fill("600")
    view.press("Grade all answers again")
    expect(view.page.locator("#graded")).to_contain_text("3 of 9", timeout=60_000)
    view.press("Stop")
    expect(view.page.locator("#grading")).to_have_attribute("data-state", "idle")
    assert view.columns("Total verified") == [("1",)] * 3 + [("",)] * 6

    view.page.get_by_label("Seconds").fill("1")
    started.clear()
    view.grade("Grade the rest")
    assert view.columns("Total verified") == [("1",)] * 3 + [("0",)] * 6
    assert len(started) == 1  # Each loop that is stopped ends its worker.


def test_an_answer_that_lacks_a_download_is_left_ungraded(visitor, class_site, tmp_path):
    visitor.start(service_workers="block")
    view = ClassView(visitor.visit(class_site, "class-view.html"), tmp_path)
    visitor.tolerated.append("Failed to load resource")
    with_workers(view, 1)
    view.page.context.route("**/heights*", lambda route: route.abort())
    answers = TIDY + RIGHT, RIGHT
    view.add({f"{n}.json": progress(f"S {n}", claims={"mean": c}) for n, c in enumerate(answers)})
    view.press("Grade all answers again")
    expect(view.page.locator("#failure")).not_to_be_empty(timeout=60_000)
    assert view.columns("The mean") == [("",), ("1",)]
    view.page.context.unroute("**/heights*")
    view.grade("Grade the rest")
    assert view.columns("The mean") == [("1",), ("1",)]
