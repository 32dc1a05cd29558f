"""The page as a reader meets it: on a phone, in a hurry, and through search."""

import io

import pytest
from matplotlib.image import imread
from playwright.sync_api import expect
from support.courses import build_into, write_course
from support.pages import Cell, wait_until_offline_ready

PHONE = {"viewport": {"width": 375, "height": 620}, "has_touch": True, "is_mobile": True}
LONG = "numbers = [" + ", ".join(map(str, range(100, 130))) + "]"
RIGHT = "def mean(xs):\n    return sum(xs) / len(xs)"
PLACE_OF = """(code, word) => {
    const texts = document.createTreeWalker(code, NodeFilter.SHOW_TEXT);
    while (texts.nextNode().data !== word);
    const range = new Range();
    range.selectNode(texts.currentNode);
    const { left, top } = range.getBoundingClientRect();
    return [left + 1, top + 6];
}"""
# Note how things stand when the text is shown. No timer runs until then, so none can show it.
WATCH_REVEAL = """{
    const [root, later, held] = [() => document.documentElement, setTimeout, []];
    setTimeout = (...values) => (window.revealed ? later(...values) : held.push(values));
    new MutationObserver(() => {
        if (window.revealed || "typesetting" in root().dataset) return;
        const fonts = [...document.fonts].filter(({ status }) => status !== "unloaded");
        revealed = fonts.map(({ family, status }) => `${family} ${status}`);
        for (const values of held) later(...values);
    }).observe(document, { subtree: true, attributeFilter: ["data-typesetting"] });
}"""


@pytest.fixture(scope="module")
def site(builder, tmp_path_factory):
    files = {"a.md": f"# A\n```python id=long\n{LONG}\n```\n```python id=short\n1\n```\n"}
    files |= {f"p{n}.md": f"# Page {n}\n\nA zebra, a zebra and a zebra." for n in range(20)}
    files["p19.md"] = "# Last\n\n" + "Some other words. " * 40 + "\n\n## The zebra\n\nStripes."
    course = write_course(tmp_path_factory.mktemp("in"), files)
    return build_into(builder, course, tmp_path_factory.mktemp("out"))


def test_a_tap_in_scrolled_code_puts_the_caret_there(visitor, site):
    visitor.start(**PHONE)
    page = visitor.visit(site, "a.html")
    cell = Cell(page, "/long")
    code = cell.root.locator(".code")
    code.locator("pre").evaluate("(pre) => (pre.scrollLeft = 400)")
    place = code.evaluate(PLACE_OF, "112")
    page.touchscreen.tap(*place)
    expect(cell.editor).to_be_focused()
    assert code.evaluate(PLACE_OF, "112") == pytest.approx(place, abs=2)
    page.keyboard.type("-")
    expect(cell.editor).to_have_text(LONG.replace("112", "-112"))


def test_only_code_that_is_cut_off_has_a_shadow_at_its_edge(visitor, site):
    visitor.start(**PHONE)
    page = visitor.visit(site, "a.html")

    def is_shaded(name):
        picture = imread(io.BytesIO(Cell(page, name).root.locator(".code").screenshot()))
        margin = picture[8, :, 0]  # Above the text.
        return margin[-6] < margin[100] - 0.1

    assert (is_shaded("/long"), is_shaded("/short")) == (True, False)
    for name in ("/long", "/short"):
        assert Cell(page, name).code
    assert (is_shaded("/long"), is_shaded("/short")) == (True, False)


def test_the_box_for_input_is_on_a_phones_screen(visitor, sample_site):
    visitor.start(**PHONE)
    cell = Cell(visitor.visit(sample_site, "lesson.html"), "/first")
    cell.run("print('x' * 200 + '\\n' * 60); input('A long prompt. ' * 7)", "waiting")
    expect(cell.output.get_by_role("textbox")).to_be_in_viewport(ratio=0.99)
    assert cell.output.evaluate("(output) => output.scrollLeft") == 0


@pytest.mark.parametrize("screen", [PHONE, {"viewport": {"width": 1280, "height": 650}}])
def test_the_home_pages_curve_and_slider_are_on_the_first_screen(visitor, course_site, screen):
    visitor.start(**screen)
    page = visitor.visit(course_site, "index.html")
    slider = page.get_by_role("slider")
    for part in (slider, page.locator("figure")):
        expect(part).to_be_in_viewport(ratio=1)
    if screen is PHONE:
        box = slider.bounding_box()
        assert box["height"] >= 44 and box["width"] >= 240
        slider.tap()
        Cell(page).expect_state("done")


def test_a_link_to_a_heading_lands_on_it_while_python_starts(visitor, course_site):
    host = visitor.serve(course_site)
    host.withhold("/python/")
    page = visitor.open(host.url + "likelihood-in-practice.html")
    expect(page.locator("html[data-lazy-layout][data-live]")).to_have_count(1)
    page.get_by_role("navigation", name="On this page").get_by_text("Measurements").click()
    expect(page.locator("html[data-lazy-layout]")).to_have_count(0)
    assert 0 <= page.locator("#measurements").bounding_box()["y"] <= 60


@pytest.mark.parametrize(("formula", "font"), [("x + 1", "Math"), (r"\mathbb{R}", "AMS")])
def test_formulas_show_once_their_fonts_are_in(visitor, builder, tmp_path, formula, font):
    course = write_course(tmp_path / "in", {"a.md": f"# A\n\nTake ${formula}$."})
    host = visitor.serve(build_into(builder, course, tmp_path / "out"))
    visitor.start().add_init_script(WATCH_REVEAL)
    for _ in ("first visit", "return"):
        page = visitor.open(host.url + "a.html")
        fonts = page.wait_for_function("() => window.revealed").json_value()
        assert f"KaTeX_{font} loaded" in fonts
        assert [face for face in fonts if not face.endswith(" loaded")] == []
        wait_until_offline_ready(page)


def test_search_puts_a_heading_first_and_shows_all_that_it_counts(visitor, site):
    page = visitor.visit(site, "search.html?q=zebras")
    expect(page.locator("#found")).to_have_text("20 pages found for “zebras”.")
    expect(page.locator("#results > li")).to_have_count(20)
    expect(page.locator("#results a").first).to_have_text("The zebra")


def test_search_finds_the_names_that_need_no_import(visitor, course_site):
    page = visitor.visit(course_site, "search.html")
    for name in ("plot", "slider", "read_table"):
        page.get_by_role("searchbox").fill(name)
        expect(page.locator("#results a").first).to_have_text(name)


def test_passed_is_said_only_of_the_code_that_passed(lesson):
    cell = Cell(lesson, "exercise:mean")
    cell.write(RIGHT)
    cell.root.evaluate(  # The edit comes before the verdict can.
        """(cell) => {
            cell.querySelector("[data-action=check]").click();
            document.execCommand("insertText", false, " + 1");
        }"""
    )
    expect(cell.root).to_have_attribute("data-passed", "")
    for _ in range(2):
        expect(cell.root).to_contain_text("Solved earlier", use_inner_text=True, ignore_case=True)
        assert "passed" not in cell.root.inner_text().lower()
        lesson.reload()
    cell.write(RIGHT)
    expect(cell.root.get_by_text("Passed ✓")).to_be_visible()
