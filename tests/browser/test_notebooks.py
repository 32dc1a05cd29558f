"""Cells that share their state, in the page."""

import re

import pytest
from playwright.sync_api import expect
from support.courses import build_into, notebook, write_course
from support.pages import Cell

CHAPTER = notebook(
    "# A notebook",
    "import random, time\nstarted, items = time.time_ns(), []\nprint(started)",
    "n = slider('n', 1, 9, value=3)\nsample = [random.random() for _ in range(n)]\nprint(sample)",
    "items.append(2)\nprint(items, max(sample), len(sample))",
    "print(started, items)",
)
CONTROLS = """
# Controls

```python id=play
slider("n", 0, 1000, play=True)
```
"""


@pytest.fixture(scope="module")
def site(builder, tmp_path_factory):
    files = {"chapter.ipynb": CHAPTER, "controls.md": CONTROLS}
    course = write_course(tmp_path_factory.mktemp("notebook"), files)
    return build_into(builder, course, tmp_path_factory.mktemp("site"))


def cells_of(page):
    names = page.locator("[data-cell]").evaluate_all("all => all.map((one) => one.dataset.cell)")
    return [Cell(page, name) for name in names]


@pytest.fixture
def cells(visitor, site):
    return cells_of(visitor.visit(site, "chapter.html"))


def expect_stale(cells, *wanted):
    for cell, is_stale in zip(cells, wanted, strict=True):
        expect(cell.root.and_(cell.page.locator("[data-stale]"))).to_have_count(is_stale)


def status(cell):
    return cell.root.locator(".status")


def largest(cell):
    return str(max(map(float, re.findall(r"0\.\d+", cell.text))))


def test_results_agree_with_the_draws_on_show_above(cells):
    _, sample, summary, last = cells
    stored = summary.text
    assert largest(sample) in stored
    assert summary.run() == summary.run() == stored
    sample.run()
    expect_stale(cells, 0, 0, 1, 1)
    last.button("Bring the page up to date").click()
    expect_stale(cells, 0, 0, 0, 0)
    last.expect_state("done")
    assert stored != summary.text == f"[2] {largest(sample)} 3\n"


def test_cells_below_follow_a_slider_with_the_same_draws(cells):
    _, sample, summary, _ = cells
    stored = sample.text
    sample.root.get_by_role("slider").fill("5")
    expect(summary.output).to_contain_text(" 5\n")
    assert sample.text.startswith(stored.removesuffix("]\n")) and largest(sample) in summary.text
    expect_stale(cells, 0, 0, 0, 0)


def test_stop_a_crash_and_a_question_repeat_nothing_above(cells):
    first, _, _, last = cells
    expected = f"{first.run().strip()} [2]\n"
    assert last.run() == expected
    last.start("items.clear()\nwhile True: pass")
    last.press("Stop", "stopped")
    expect(status(last)).to_have_text("Stopped at line 3")
    last.run("import os; os._exit(1)", "error")
    last.run("input(); print(started, items)", "waiting")
    last.answer("x", "done")
    assert last.text == f"x\n{expected}"


def test_an_error_above_is_shown_there_and_waited_on(cells):
    _, sample, summary, last = cells
    sample.write("sample = [1 / 0]")
    expect_stale(cells, 0, 1, 1, 1)
    stored = last.text
    last.press("Run", "waiting")
    expect(status(last)).to_have_text("Waiting on cell 2, which has an error")
    assert "ZeroDivisionError" in sample.text and last.text == stored
    sample.run("sample = [0.5]")
    last.expect_state("done")
    assert summary.text == "[2] 0.5 1\n"
    sample.button("Reset").click()
    expect_stale(cells, 0, 0, 1, 1)


def test_a_waiting_cell_names_the_running_one_and_can_stop_it(cells):
    _, sample, _, last = cells
    sample.write("print('under way')\nwhile True: pass")
    last.button("Run").click()
    expect(sample.output).to_contain_text("under way")
    expect(status(last)).to_contain_text("Waiting for cell 2")
    last.button("Stop it").click()
    expect(status(sample)).to_have_text("Stopped at line 2")
    last.expect_state("stopped")


def test_reset_during_a_run_leaves_the_cell_at_rest(cells):
    cells[3].start("while True: pass")
    cells[3].button("Reset").click()
    cells[3].expect_state("idle")
    cells[0].run()
    expect(status(cells[3])).to_have_text("Out of date")


def test_an_edit_in_another_tab_marks_the_results(visitor, cells):
    cells_of(visitor.open(cells[0].page.url))[2].write("items.append(3)")
    expect_stale(cells, 0, 0, 1, 1)


def test_the_first_drag_in_an_edited_cell_counts_after_a_reload(visitor, site):
    cell = Cell(visitor.visit(site, "controls.html"))
    cell.write("slider('n', 0, 1000, value=7, play=True)")
    cell.page.reload()
    cell.root.get_by_role("slider").fill("40")
    expect(cell.output).to_have_text("40")


def test_play_after_a_pause_takes_one_step_at_a_time(visitor, site):
    cell = Cell(visitor.visit(site, "controls.html"))
    cell.run()
    # One press makes one step at once. A loop left over from an earlier press would make more.
    steps = cell.root.evaluate(
        """async (root) => {
            const [play, range] = [root.querySelector(".play"), root.querySelector("input")];
            const waits = [];
            const plain = setTimeout;
            setTimeout = (resume, ms) => (ms === 40 ? waits.push(resume) : plain(resume, ms));
            for (let press = 0; press < 3; press++) play.click();
            const until = async (n) => {
                const output = root.querySelector("[data-output]");
                while (+output.textContent < n) await new Promise(requestAnimationFrame);
            };
            await until(10);
            for (const resume of waits.splice(0)) resume();
            await until(15);
            return [range.value, waits.length];
        }"""
    )
    assert steps == ["15", 1]
