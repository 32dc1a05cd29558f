"""Points to drag, a curve to guess, Repeat and Step."""

import json
import re
from contextlib import closing

import pytest
from playwright.sync_api import expect
from support.courses import build_into, write_course
from support.pages import Cell, downloaded, findings
from support.visitor import Visitor

LESSON = """
# Hands on

```python id=points
xs, ys = drag_points("data", [2, 5, 8], [2, 5, 4], xlim=(0, 10), ylim=(0, 10), fewest=2, most=4)
title(f"total {sum(ys):.1f}")
print([[round(x), round(y)] for x, y in zip(xs, ys)])
```

```python id=guess
sketch = draw_guess("square", range(5), [0, 1, 4, 9, 16], ylim=(0, 20))
print(sketch and [round(y) for y in sketch])
```

```python id=items
import random
items = [1]
```

```python id=repeat uses=items
items.append(2)
x = random.gauss(50, 2)
len(items), x
```

```python id=below uses=repeat
print(items, x)
```

```python id=step
def double(x):
    return 2 * x

total = 1
for i in range(2):
    total = double(total)
    print(total)
    plot([i, total], label=f"round {i}")
```
"""


@pytest.fixture(scope="module")
def site(builder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("hands-on")
    config = 'title = "Hands on"\n'
    course = write_course(folder / "course", {"course.toml": config, "lesson.md": LESSON})
    return build_into(builder, course, folder / "site")


@pytest.fixture(scope="module")
def page(browser, site):
    with closing(Visitor(browser)) as visitor:
        visitor.start(has_touch=True, service_workers="block")
        yield visitor.visit(site, "lesson.html")
        visitor.check()


def ready(page, name):
    cell = Cell(page, name)
    cell.button("Reset").click()
    cell.figures.hover()
    expect(cell.root.locator(".handles")).to_be_attached()
    return cell


def pixels(cell, across, up):
    """The place that is so many tenths across and up the frame."""
    # A run may replace the frame at any moment, so it is found and measured in one step.
    box = cell.root.evaluate("e => e.querySelector('.figure-frame').getBoundingClientRect()")
    return box["x"] + box["width"] * across / 10, box["y"] + box["height"] * (1 - up / 10)


def stroke(cell, start, *places):
    cell.page.mouse.move(*pixels(cell, *start))
    cell.page.mouse.down()
    for place in places:
        cell.page.mouse.move(*pixels(cell, *place), steps=4)


def swipe(cell, *places):
    session = cell.page.context.new_cdp_session(cell.page)
    for at, place in enumerate(places):
        point = dict(zip("xy", pixels(cell, *place), strict=True))
        kind = "touchMove" if at else "touchStart"
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def expect_points(cell, *points):
    expect(cell.output).to_have_text(json.dumps(points))


def test_points_are_dragged_added_and_removed(page, tmp_path):
    cell = ready(page, "/points")
    height = cell.root.bounding_box()["height"]
    stroke(cell, (5, 5), (6, 9))
    expect_points(cell, (2, 2), (6, 9), (8, 4))
    page.mouse.move(*pixels(cell, 3, 11))  # The title has changed, and the drag goes on.
    page.mouse.up()
    expect_points(cell, (2, 2), (3, 10), (8, 4))
    assert cell.root.bounding_box()["height"] == height

    page.mouse.click(*pixels(cell, 9, 9))
    expect_points(cell, (2, 2), (3, 10), (8, 4), (9, 9))
    page.mouse.click(*pixels(cell, 6, 1))
    expect(cell.root.get_by_text("no more than 4")).to_be_visible()
    page.mouse.dblclick(*pixels(cell, 2, 2))
    expect_points(cell, (3, 10), (8, 4), (9, 9))
    swipe(cell, (8, 4), (7, 3), (6, 1))
    expect_points(cell, (3, 10), (6, 1), (9, 9))
    program = downloaded(page, cell.button(".py"), tmp_path).read_text()
    assert re.search(r"positions=\{'data': \[\[3(\.0\d*)?, 10\]", program)

    cell.button("Reset").click()
    expect_points(cell, (2, 2), (5, 5), (8, 4))


def test_points_by_keyboard(page):
    cell = ready(page, "/points")
    cell.root.get_by_role("combobox", name="Point").press("ArrowDown")
    x, y = (cell.root.get_by_role("spinbutton", name=name) for name in "xy")
    x.press("ArrowUp")
    y.fill("99")
    y.press("Tab")
    expect_points(cell, (2, 2), (6, 10), (8, 4))
    expect(y).to_have_value("10")
    cell.button("Add").press("Enter")
    expect_points(cell, (2, 2), (6, 10), (8, 4), (5, 5))
    for _ in range(3):
        cell.button("Remove").press("Enter")
    expect_points(cell, (2, 2), (6, 10))
    expect(cell.button("Remove")).to_be_focused()


def test_a_guess_is_drawn_and_then_answered(page):
    cell = ready(page, "/guess")
    curve = cell.root.locator('[data-label="square"] path[d]')
    cell.button("Show the answer").click()
    expect(cell.root.get_by_text("Make a guess first")).to_be_visible()
    swipe(cell, (0.01, 1), (5, 3), (9.99, 5))
    expect(curve).to_have_count(0)
    cell.button("Show the answer").click()
    expect(cell.output).to_have_text("[2, 4, 6, 8, 10]")
    expect(curve).to_have_count(1)
    expect(cell.root.get_by_text("Furthest off at x = 4")).to_be_visible()

    cell.button("Guess again").press("Enter")
    expect(curve).to_have_count(0)
    for place, height in (("x = 0", "20"), ("x = 4", "0")):
        cell.root.get_by_role("combobox").select_option(label=place)
        cell.root.get_by_role("spinbutton").fill(height)
    cell.button("Show the answer").press("Enter")
    expect(cell.output).to_have_text("[20, 15, 10, 5, 0]")


def test_repeats_start_from_one_state_and_leave_no_trace(page, axe):
    cell, below = Cell(page, "/repeat"), Cell(page, "/below")
    stored = below.text
    cell.button("Repeat 1,000 times").click()
    words = cell.root.locator(".tool-words")
    expect(words).to_contain_text("1,000 repeats", timeout=180_000)
    # The length never varied, or it would be here too. The bounds are 8 standard errors.
    mean, sd = re.fullmatch(
        r"1,000 repeats. x: mean (.+), sd (.+)\.", words.text_content()
    ).groups()
    assert abs(float(mean) - 50) < 0.51 and abs(float(sd) - 2) < 0.36
    assert findings(page, axe) == []
    assert below.run() == stored
    cell.button("Close").press("Enter")
    expect(cell.button("Repeat 1,000 times")).to_be_focused()


def test_repeats_end_at_an_error_or_on_request(page):
    cell = Cell(page, "/repeat")
    cell.write("1 / (random.random() < 0.5)")
    cell.button("Repeat 1,000 times").click()
    expect(cell.root.locator(".tool .error")).to_contain_text("ZeroDivisionError")
    cell.write("while True: pass\n1")
    cell.button("Repeat 1,000 times").click()
    cell.button("Stop repeating").click()
    expect(cell.root.locator(".tool-words")).to_contain_text("0 repeats")
    assert cell.run("print(items)") == "[1]\n"
    expect(cell.button("Repeat 1,000 times")).to_have_count(0)


def test_stepping_forwards_and_backwards(page, axe):
    cell = Cell(page, "/step")
    cell.button("Step").click()
    panel = cell.root.get_by_role("group", name="Steps")
    words, marks = panel.get_by_role("status").first, panel.locator("[data-label^=round]")
    variables, output = (panel.get_by_role("group", name=n) for n in ("Variables", "Output so far"))
    expect(words).to_contain_text("Step 1 of 16")
    for _ in range(4):
        page.keyboard.press("Enter")
    expect(words).to_contain_text("line 2, in double()")
    expect(panel.locator(".current")).to_have_text("return 2 * x")
    for name in ("Back", "Over", "Next", "Next"):
        cell.button(name).click()
    expect(variables.locator("dd")).to_have_text(["2", "0"])
    expect(output).to_have_text("2")
    expect(marks).to_have_count(1)
    assert findings(page, axe) == []

    panel.get_by_role("slider").press("End")
    expect(output).to_have_text("2 4")
    expect(marks).to_have_count(2)
    panel.get_by_role("slider").press("Home")
    expect(marks).to_have_count(0)
    page.keyboard.press("Escape")
    expect(cell.button("Step")).to_be_focused()
    expect(cell.output).to_be_visible()

    cell.write("n = 0\nwhile True:\n    try: n += 1\n    except BaseException: pass")
    cell.button("Step").click()
    expect(words).to_contain_text("Step 1 of 2,000")
    panel.get_by_role("slider").press("End")
    expect(output).to_contain_text("first 2,000 steps")
