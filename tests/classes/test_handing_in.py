"""The files that a teacher is given, and whose they are."""

import json
import struct
import zipfile

from playwright.sync_api import expect
from support.classes import AT, RIGHT, progress, zipped
from support.courses import ROOT, write_course

FORMATS = ROOT / "tests" / "browser" / "formats"
WHO = ("Student", "Student number", "Platform ID")


def old(sample, **changes):
    file = json.loads((FORMATS / sample).read_bytes())
    return json.dumps(file | {"course": "quiz"} | changes).encode()


def test_each_platforms_zip(view):
    blank = [progress(ids=[f"browser {n}"]) for n in range(6)]
    moodle = {
        "Élève 1_501_assignsubmission_file/work.json": blank[0],
        "学生 2_502_assignsubmission_file_work.zip": zipped({"in/work.json.txt": blank[1]}),
        "Student 3_503_assignsubmission_file/screenshot.png": b"picture",
        "__MACOSX/Élève 1_501_assignsubmission_file/._work.json": b"\0\5\x16\7",
        ".DS_Store": b"",
    }
    blackboard = {
        "Week_1_s0004_attempt_2027-01-31-23-59-00.txt": "Name: Student 4 (s0004)",
        "Week_1_s0004_attempt_2027-01-31-23-59-00_work.json": blank[2],
    }
    canvas = {
        "five_LATE_7005_990005_work.json": blank[3],
        "five_7005_990004_work-1.json": blank[4],
    }
    brightspace = {
        "Week 1\\8006-4000 - Student 6 - Jan 31, 2027 1159 PM\\work.json": blank[5],
        "index.html": "<html>",
    }
    classroom = {
        "Week 1/work(1).json": progress("Student 7", "007").decode().encode("utf-16"),
        "Week 1/work": b"\xef\xbb\xbf" + progress("Student 8"),
    }
    platforms = moodle, blackboard, canvas, brightspace, classroom
    view.add({f"{n}.zip": zipped(files) for n, files in enumerate(platforms)})
    assert set(view.columns(*WHO)) == {
        ("Élève 1", "", "501"),
        ("学生 2", "", "502"),
        ("s0004", "", "s0004"),
        ("five", "", "7005"),
        ("Student 6", "", "8006"),
        ("Student 7", "007", ""),
        ("Student 8", "", ""),
    }
    expect(view.names).to_have_count(7)
    expect(view.faults).to_have_text(["Student 3 handed in no usable progress file."])
    expect(view.page.locator("#skipped li")).to_have_count(3)


def test_a_folder_that_is_picked_or_dropped(view, tmp_path):
    files = {f"class/inner/{n}.json": progress(f"Student {n}") for n in range(120)}
    write_course(tmp_path, files | {"more/S_9_assignsubmission_file/a.json": progress()})
    view.pick("#folder", tmp_path / "more")
    expect(view.names).to_have_text(["S"])

    browser = view.page.context.new_cdp_session(view.page)
    data = {"items": [], "files": [str(tmp_path / "class")], "dragOperationsMask": 1}
    for step in "dragEnter", "dragOver", "drop":
        browser.send("Input.dispatchDragEvent", {"type": step, "x": 600, "y": 300, "data": data})
    expect(view.names).to_have_count(121, timeout=60_000)


def test_a_zip_that_is_too_large_to_hold_in_memory(view, tmp_path):
    with zipfile.ZipFile(path := tmp_path / "class.zip", "w") as archive:
        archive.writestr("video.mp4", bytes(101_000_000))
        archive.writestr("work.json", progress("Student 1"), zipfile.ZIP_DEFLATED)
    view.pick("#files", path)
    path.unlink()
    expect(view.names).to_have_text(["Student 1"])


def test_every_refusal_stays_and_costs_no_other_file(view):
    whole = zipped({"a.json": progress("Student 1")})
    huge = bytearray(zipped({"inner.zip": b"0"}))
    struct.pack_into("<I", huge, huge.rindex(b"PK\1\2") + 24, 2_000_000_000)
    understated = bytearray(zipped({"bomb.json": bytes(1_000_000)}))
    for offset in 22, understated.rindex(b"PK\1\2") + 24:
        struct.pack_into("<I", understated, offset, 10)
    deep = zipped({"2.zip": zipped({"3.zip": zipped({"4.zip": whole})})})
    view.add({"a.json": b"{", "b.json": progress(course="other", title="Other")})
    view.add({"huge.zip": bytes(huge)})
    view.add({"cut.zip": whole[:-30], "small.zip": bytes(understated), "1.zip": deep})
    view.add({"large.zip": zipped({"large.json": bytes(21_000_000)}), "c.rar": b"Rar!"})
    view.add({"whole.zip": whole})
    expect(view.names).to_have_text(["Student 1"])
    expect(view.faults).to_contain_text(
        [
            "a.json is damaged",
            "b.json belongs to another course",
            "Reading stopped at huge.zip/inner.zip. Add at most 20,000 files and 1 GB",
            "cut.zip could not be opened",
            "small.zip/bomb.json could not be opened",
            "3.zip/4.zip cannot be unpacked here",
            "c.rar cannot be unpacked here",
            "large.json is over 20 MB",
        ]
    )


def test_one_row_for_each_student_in_either_order(view):
    files = {
        "laptop.json": progress("Student One", "1", ["a"], {"mean": RIGHT}),
        "phone.json": progress("STUDENT one", " 1", ["b"], {"largest": ""}, at=AT + 9),
        "namesake.json": progress("Student One", "2", ["c"]),
        "unnamed.json": progress("", "", ["d"], {"mean": RIGHT}),
        "named-later.json": progress("Student Three", "", ["d"], at=AT + 9),
        "same-computer.json": progress("Student Four", "4", ["c"]),
        "format-1.json": old("progress-1.json", name="student five"),
        "format-2.json": old("progress-2.json", name="Student Five"),
        "notebook.json": old("progress-2-notebook.json", name="Student Six"),
        # A copy of a classmate's file, handed in under another account.
        "S_7_assignsubmission_file_a.json": progress("Student Seven", "7", ["e"]),
        "T_8_assignsubmission_file_a.json": progress("Student Seven", "7", ["e"]),
    }
    for order in files, dict(reversed(files.items())):
        view.page.reload()
        view.add(order)
        view.add({"laptop.json": files["laptop.json"]})
        expect(view.page.locator("#read")).to_have_text("8 students · 11 files")
        assert view.columns(*WHO, "Exercises claimed") == [
            ("Student Five", "", "", "1"),
            ("Student Four", "4", "", "0"),
            ("Student One", "2", "", "0"),
            ("STUDENT one", "1", "", "2"),
            ("Student Seven", "7", "7", "0"),
            ("Student Seven", "7", "8", "0"),
            ("Student Six", "", "", "0"),
            ("Student Three", "", "", "1"),
        ]
        expect(view.page.get_by_role("img", name="Another student has")).to_have_count(4)


def test_the_teacher_settles_a_doubt_about_who_is_who(view):
    view.add({f"{id}.json": progress("Student 1", ids=[id]) for id in "ab"})
    expect(view.names).to_have_count(2)
    view.names.first.click()
    view.press("Treat as one student")
    expect(view.names).to_have_count(1)
    view.names.click()
    view.dialog.get_by_role("button", name="Someone else’s").first.click()
    expect(view.names).to_have_count(2)
    expect(view.page.get_by_role("img", name="Another student has")).to_have_count(0)
    view.names.first.click()
    view.press("Remove")
    expect(view.names).to_have_count(1)
