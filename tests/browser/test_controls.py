"""Sliders and choices."""

import json

from playwright.sync_api import expect
from support.pages import Cell, return_to


def test_a_slider_reruns_with_the_draws_that_are_on_show(lesson):
    cell = Cell(lesson, "/curve")
    stored = json.loads(cell.text)
    slider = cell.root.get_by_role("slider", name="points")
    slider.press("ArrowRight")
    cell.expect_state("done")
    moved = json.loads(cell.text)
    assert (len(moved), moved[:3]) == (4, stored)
    expect(slider).to_be_focused()

    cell.root.get_by_role("combobox", name="sign").select_option("-1")
    expect(cell.output).to_have_text(str([-y for y in moved]))
    fresh = json.loads(cell.run())
    assert len(fresh) == 4 and max(fresh) < 0 and fresh[0] != -moved[0]
    expect(cell.figures).to_have_count(1)

    cell.button("Reset").click()
    assert json.loads(cell.text) == stored
    expect(slider).to_have_value("3")


def test_the_latest_position_wins_and_nothing_jumps(playground):
    playground.run("n = slider('n', 0, 100)\nprint(n)\nplot([0, n])")
    heights = playground.root.evaluate(
        """async (cell) => {
            const [input, heights] = [cell.querySelector("[type=range]"), new Set()];
            for (let n = 1; n <= 60; n++) {
                input.value = n;
                input.dispatchEvent(new Event("input", { bubbles: true }));
                await new Promise(requestAnimationFrame);
                heights.add(cell.offsetHeight);
            }
            return input.isConnected && [...heights];
        }"""
    )
    expect(playground.output).to_have_text("60")
    assert len(heights) == 1


def test_play_steps_to_the_end(lesson):
    cell = Cell(lesson, "/curve")
    cell.button("Play").click()
    expect(cell.root.get_by_role("slider")).to_have_value("5")
    expect(cell.button("Play")).to_be_visible()
    assert len(json.loads(cell.text)) == 5


def test_a_slider_outlives_an_error_at_one_position(playground):
    playground.run("print(6 // slider('by', 0, 3, value=1))")
    playground.root.get_by_role("slider").press("Home")
    playground.expect_state("error")
    playground.root.get_by_role("slider").press("End")
    expect(playground.output).to_have_text("2")


def test_a_new_starting_value_moves_the_slider(playground):
    playground.run("print(slider('m', 1, 200, value=10))")
    playground.root.get_by_role("slider").press("ArrowRight")
    expect(playground.output).to_have_text("11")
    assert playground.run("print(slider('m', 1, 200, value=150))") == "150\n"
    expect(playground.root.get_by_role("slider")).to_have_value("150")


def test_the_latest_position_wins_over_a_run_that_never_ends(playground):
    playground.run("k = slider('k', 1, 9, value=5); print(k)\nwhile k == 9: pass")
    for key, shown in (("End", "9"), ("Home", "1")):
        playground.root.get_by_role("slider").press(key)
        expect(playground.output).to_have_text(shown)
    playground.expect_state("done")


def test_moves_keep_wide_integers_and_warnings_and_follow_an_edit(playground):
    def move_twice(*printed):
        for text in printed:
            playground.root.get_by_role("slider").press("ArrowRight")
            expect(playground.output).to_contain_text(text)

    program = "n = slider('times', 0, 9)\nprint(n, np.full(4, 2**30).sum() * n)"
    playground.run(program)
    move_twice("1 4294967296", "2 8589934592")
    playground.run(f"{program}\nprint(n is 3, 'edited')")
    move_twice("3 12884901888", "4 17179869184")
    assert playground.text.count("SyntaxWarning") == 1
    assert "edited" in playground.text


def test_a_drag_does_not_interrupt_an_import(visitor, sample_site):
    visitor.start(service_workers="block")
    page = visitor.open(visitor.serve(sample_site).url + "playground.html")
    return_to(page)
    cell, held, closed = Cell(page), [], []
    cell.run("if n := slider('n', 0, 9):\n    import numpy\nprint(n)")
    page.workers[0].on("close", lambda worker: closed.append(worker))
    page.route("**/numpy-*", lambda route: held.append(route))
    page.clock.install()
    slider = cell.root.get_by_role("slider")
    with page.expect_request("**/numpy-*"):
        slider.press("ArrowRight")
    slider.press("ArrowRight")
    page.clock.run_for(3000)
    held[0].continue_()
    expect(cell.output).to_have_text("2")
    assert closed == []


def test_a_move_before_the_script_has_loaded_counts_and_can_be_reset(visitor, sample_site):
    host, held = visitor.serve(sample_site), []
    page = visitor.start().new_page()
    page.route("**/app/chunk-*.js", lambda route: held.append(route), times=1)
    page.goto(host.url + "lesson.html", wait_until="domcontentloaded")
    slider = page.locator("[data-cell$='/curve'] [type=range]")
    slider.evaluate("input => { input.value = 5 }")
    slider.dispatch_event("input")
    held[0].continue_()
    cell = Cell(page, "/curve")
    cell.expect_state("done")
    assert len(json.loads(cell.text)) == 5
    cell.button("Reset").click()
    expect(slider).to_have_value("3")
