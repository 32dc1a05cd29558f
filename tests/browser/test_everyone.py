"""Accessibility, phones and print."""

import pytest
from playwright.sync_api import expect
from support.pages import Cell, findings


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 320)])
def test_no_page_has_a_finding_or_scrolls_sideways(visitor, course_site, axe, scheme, width):
    visitor.start(color_scheme=scheme, viewport={"width": width, "height": 800})
    host = visitor.serve(course_site)
    page, faults = visitor.open(host.url), {}
    for path in sorted(course_site.glob("*.html")):
        page.goto(host.url + path.name)
        expect(page.locator("html")).to_have_attribute("data-live", "")
        expect(page.locator("html[data-lazy-layout]")).to_have_count(0)
        page.evaluate("document.querySelectorAll('details').forEach((d) => (d.open = true))")
        faults[path.name] = findings(page, axe)
        if page.evaluate("document.documentElement.scrollWidth") > width:
            faults[path.name].append("scrolls sideways")
    assert {name: found for name, found in faults.items() if found} == {}


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_page_in_use_by_touch_has_no_finding(visitor, sample_site, axe, scheme):
    phone = {"viewport": {"width": 320, "height": 640}, "has_touch": True, "is_mobile": True}
    visitor.start(color_scheme=scheme, **phone)
    page = visitor.visit(sample_site, "lesson.html")
    for name, button in (("/curve", "Run"), ("exercise:mean", "Check")):
        Cell(page, name).button(button).tap()
        Cell(page, name).expect_state("done")
    Cell(page, "/heights").run("# A comment\nprint('a', 1 / 0)", "error")
    Cell(page, "/first").run("input('Name? ')", "waiting")
    assert findings(page, axe) == []
    assert page.evaluate("document.documentElement.scrollWidth") == 320


def test_the_theme_switch_lasts(lesson):
    scheme = "getComputedStyle(document.documentElement).colorScheme"
    expect(lesson.locator("html")).to_have_attribute("data-live", "")
    lesson.get_by_role("button", name="light and dark").click()
    lesson.reload()
    assert lesson.evaluate(scheme) == "dark"
    lesson.emulate_media(media="print")
    assert lesson.evaluate(scheme) == "light"
    expect(Cell(lesson).button("Run")).to_be_hidden()
    expect(Cell(lesson).output).to_be_visible()
