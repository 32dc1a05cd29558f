"""Run, Stop, errors and input(), in the page."""

import pytest
from playwright.sync_api import expect
from support.pages import Cell, return_to


def test_an_edit_changes_the_result_and_reaches_the_cells_that_use_it(lesson):
    first, second = Cell(lesson, "/first"), Cell(lesson, "/second")
    assert (first.text, second.text) == ("42\n", "43\n")
    assert first.run("total = 'μ σ² 🎲'.count('🎲')\nprint('μ σ² 🎲')") == "μ σ² 🎲\n"
    assert second.run() == "2\n"


def test_a_press_before_the_script_has_loaded_still_runs(visitor, sample_site):
    host, held = visitor.serve(sample_site), []
    page = visitor.start().new_page()
    page.route("**/app/chunk-*.js", lambda route: held.append(route), times=1)
    page.goto(host.url + "lesson.html", wait_until="domcontentloaded")
    page.locator("[data-action=run]").first.dispatch_event("click")
    held[0].continue_()
    Cell(page).expect_state("done")


@pytest.mark.parametrize(
    "code",
    [
        "while True: pass",
        "while True:\n    try:\n        while True: pass\n    except BaseException: pass",
        "import time; time.sleep(3600)",
        "import time\nwhile True:\n    print('tick'); time.sleep(0.01)",
        "sum(range(10**15))",
    ],
)
def test_stop_ends_any_program_and_keeps_its_code(playground, code):
    playground.start(code)
    playground.press("Stop", "stopped")
    assert code in playground.code
    assert playground.run("print('next')") == "next\n"


def test_the_end_of_a_flood_shows_while_the_program_goes_on(playground):
    playground.start("for i in range(500): print(i)\nwhile True: pass")
    expect(playground.output).to_contain_text("499")
    playground.press("Stop", "stopped")


def test_stop_on_a_waiting_cell_leaves_the_running_one_alone(lesson):
    first, other = Cell(lesson, "/first"), Cell(lesson, "/heights")
    first.start("while True: pass")
    other.button("Run").click()
    other.press("Stop", "stopped")
    first.expect_state("running")
    assert other.text == "350\n"
    other.button("Run").click()
    first.press("Stop", "stopped")
    other.expect_state("done")
    assert other.text == "350\n"


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("while True: print('x')", "stopped after it had shown 200,000 lines"),
        ("while True: print('x' * 10**6, end='')", "20 MB of text"),
        ("while True: plot([1, 2]); show()", "50 figures"),
        ("def f(): f()\nf()", "RecursionError"),
        ("import functools\ndef f(): g()\ng = functools.partial(f)\nf()", "RecursionError"),
        ("class A:\n    def __str__(self): return str(self)\nprint(A())", "RecursionError"),
        ("xs = []\nwhile True: xs.append(bytearray(4 * 10**8))", "MemoryError"),
        ("import sys; sys.exit(2)", "exit(2)"),
        ("import os; os._exit(3)", "_exit(3)"),
    ],
)
def test_a_program_that_runs_wild_ends_in_a_plain_message(playground, code, message):
    assert message in playground.run(code, "error")[-1000:]
    assert playground.run("print('next')") == "next\n"


def test_every_line_of_a_long_output_is_there(playground):
    assert playground.run("for i in range(100_000): print(i)") == "".join(
        f"{i}\n" for i in range(100_000)
    )


def test_an_error_marks_its_line_and_helps(playground):
    text = playground.run("import math\nx = 0\nmath.log(x)\nprint(x)", "error")
    assert "line 3" in text and "ValueError" in text and "The log of 0" in text
    expect(playground.root.locator(".error-line")).to_have_text("math.log(x)")
    playground.run("1")
    expect(playground.root.locator(".error-line")).to_have_count(0)


def test_curly_quotes_can_be_put_right(playground):
    playground.run("print(“a”, 2 − 1, 3² ≤ 9, 'it’s')", "error")
    playground.press("Replace them with plain characters")
    assert playground.text == "a 1 True it’s\n"


def test_input_is_inline_and_keeps_the_random_draws(playground):
    code = """import random
secret = random.random(), random.Random().random(), float(np.random.default_rng().random())
print(secret)
while True:
    try:
        n = int(input("n? "))
        break
    except BaseException:
        print("again")
print(n * 2)"""
    first = playground.run(code, "waiting")
    playground.answer("x", "waiting")
    playground.answer("21", "done")
    assert playground.text == f"{first}x\nagain\nn? 21\n42\n"
    assert playground.run(state="waiting") != first
    playground.press("Stop", "stopped")
    expect(playground.output.get_by_role("textbox")).to_have_count(0)


def test_figures_belong_to_one_run(playground):
    playground.run("plot([1, 2]); figure(); plot([3, 1])")
    expect(playground.figures).to_have_count(2)
    playground.run("plot([1, 2]); 1 / 0", "error")
    expect(playground.figures).to_have_count(1)
    playground.run("print(1)")
    expect(playground.figures).to_have_count(0)


def test_printed_markup_stays_text(playground):
    markup = "<img src=x onerror=alert(1)>"
    code = f"m = {markup!r}\nprint(m); slider(m, 0, 1); choice('c', [m]); plot([1], label=m)"
    assert playground.run(code) == markup + "\n"
    expect(playground.root.locator("img[src=x]")).to_have_count(0)


def test_tab_passes_through_until_the_reader_edits(lesson):
    cell = Cell(lesson, "/first")
    cell.root.locator("pre").focus()
    expect(cell.editor).to_be_focused()
    lesson.keyboard.press("Tab")
    expect(cell.button("Run")).to_be_focused()
    for key in ("Shift+Tab", "ControlOrMeta+a"):
        lesson.keyboard.press(key)
    lesson.keyboard.type("if 1:\nprint(5)")
    lesson.keyboard.press("Tab")
    lesson.keyboard.press("Shift+Enter")
    cell.expect_state("done")
    assert cell.text == "5\n"
    expect(lesson.locator("#announcer")).to_contain_text("Done. 5")
    for key in ("Escape", "Tab"):
        lesson.keyboard.press(key)
    expect(cell.button("Run")).to_be_focused()
    assert cell.code == "if 1:\n        print(5)"
    cell.editor.press("ControlOrMeta+z")
    assert cell.code != "if 1:\n        print(5)"


def test_an_answer_goes_to_the_program_that_asked(lesson):
    cell = Cell(lesson, "/first")
    cell.run("print('age', input())", "waiting")
    cell.write("print('height', input())")
    cell.answer("30", "done")
    assert cell.text == "30\nage 30\n"
    cell.run(state="waiting")
    lesson.reload()
    cell.run(state="waiting")
    cell.answer("170", "done")
    assert cell.text == "170\nheight 170\n"


def test_a_worker_that_has_grown_large_is_replaced(lesson):
    return_to(lesson)
    cell = Cell(lesson, "/first")
    cell.run()
    with lesson.workers[0].expect_event("close"):
        cell.run("big = bytearray(6 * 10**8)")
    assert cell.run("1") == "1\n"
