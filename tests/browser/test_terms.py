"""Definitions that show in place, and what a reader keeps when a lesson is split."""

import pytest
from playwright.sync_api import expect
from support.courses import build_into, write_course
from support.pages import Cell, findings

PHONE = {"viewport": {"width": 320, "height": 640}, "has_touch": True, "is_mobile": True}
FIRST = """
# First

The **standard error** is a spread.

```python id=stays
print(1)
```

```glossary
standard error; SE
  It is $\\sigma/\\sqrt{n}$ for a {term}`mean`.
mean
  An average.
```
"""
SECOND = """
## Later

```python id=moves
print(2)
```

```question id=sum
What is 1 + 1?

answer: 2
```
"""
USES = "# Uses\n\n" + "Some words. " * 3 + "Mind the {term}`SE`, and [go back](../first.md)."


def built(builder, factory, files):
    files |= {"course.toml": 'order = ["first", "part"]', "part/uses.md": USES}
    return build_into(builder, write_course(factory.mktemp("terms"), files), factory.mktemp("out"))


@pytest.fixture(scope="module")
def site(builder, tmp_path_factory):
    second = f"---\nsplit_from: first\nminutes: 5\nrequires: first\n---\n# Second\n{SECOND}"
    return built(builder, tmp_path_factory, {"first.md": FIRST, "second.md": second})


def opened(visitor, url):
    page = visitor.open(url)
    expect(page.locator("html")).to_have_attribute("data-live", "")
    return page


def test_a_definition_shows_on_hover_and_is_fetched_only_then(visitor, site):
    visitor.start(service_workers="block")
    host = visitor.serve(site)
    page = opened(visitor, host.url + "part/uses.html")
    card, term = page.get_by_role("tooltip"), page.get_by_role("link", name="SE", exact=True)
    assert not [path for path in host.requests if "glossary" in path or "maths" in path]
    term.hover()
    expect(card).to_contain_text("standard error (SE)")
    assert "KaTeX" in card.locator(".katex").evaluate("(k) => getComputedStyle(k).fontFamily")
    page.get_by_role("heading").hover()
    expect(card).to_be_hidden()
    term.hover()
    card.get_by_role("link", name="First").click()
    expect(page).to_have_url(host.url + "first.html#defined-standard-error")
    expect(page.locator(":target")).to_have_text("standard error")


def test_the_keyboard_shows_closes_and_follows_a_term(visitor, site):
    page = opened(visitor, visitor.serve(site).url + "part/uses.html")
    page.get_by_role("link", name="go back").focus()
    page.keyboard.press("Shift+Tab")
    expect(page.get_by_role("tooltip")).to_be_visible()
    assert page.locator(":focus").get_attribute("aria-describedby") == "definition"
    page.keyboard.press("Escape")
    expect(page.get_by_role("tooltip")).to_be_hidden()
    page.keyboard.press("Enter")
    expect(page.locator("dt:has(:target)")).to_have_text("standard error (SE)")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_tap_shows_a_definition_within_the_screen(visitor, site, axe, scheme):
    visitor.start(color_scheme=scheme, **PHONE)
    page = opened(visitor, visitor.serve(site).url + "part/uses.html")
    page.locator(".term").tap()
    expect(page.get_by_role("tooltip")).to_be_in_viewport(ratio=1)
    assert page.url.endswith("uses.html") and findings(page, axe) == []
    page.get_by_role("heading").tap()
    expect(page.get_by_role("tooltip")).to_be_hidden()


def test_a_tap_follows_the_link_if_the_definition_cannot_be_had(visitor, site):
    visitor.start(service_workers="block", **PHONE)
    host = visitor.serve(site)
    answers = [(200, "text/html", b"Sign in to this network.")]
    host.intercept = lambda path: "glossary" in path and answers and answers.pop()
    page = opened(visitor, host.url + "part/uses.html")
    page.locator(".term").tap()
    expect(page).to_have_url(host.url + "glossary.html#term-SE")


def test_a_myst_books_terms_show_in_place_too(visitor, builder, tmp_path):
    text = "# Book\n\nA {term}`mode`.\n\n```{glossary}\nMean\n  A centre.\n\nMode\n  A peak.\n```\n"
    book = write_course(tmp_path / "book", {"_toc.yml": "root: index", "index.md": text})
    page = opened(visitor, visitor.serve(build_into(builder, book, tmp_path / "out")).url)
    page.locator(".term").hover()
    expect(page.get_by_role("tooltip")).to_have_text("Mode A peak.", use_inner_text=True)


def test_saved_work_and_bookmarks_outlast_a_split(visitor, builder, site, tmp_path_factory):
    visitor.start(service_workers="block")
    host = visitor.serve(built(builder, tmp_path_factory, {"first.md": FIRST + SECOND}))
    page = opened(visitor, host.url + "first.html")
    Cell(page, "/moves").run("print('mine')")
    page.get_by_label("Your answer").fill("2")
    page.get_by_label("Your answer").press("Enter")
    page.close()

    host.folders = dict.fromkeys(host.folders, site)
    for anchor in ("later", "question-sum", "example-moves"):
        page = visitor.open(f"{host.url}first.html#{anchor}")
        expect(page).to_have_url(f"{host.url}second.html#{anchor}")
    expect(page.locator(".before")).to_have_text("About 5 minutes. Builds on First.")
    expect(page.get_by_text("Answered ✓")).to_be_visible()
    assert Cell(page, "/moves").code == "print('mine')"
    page.goto(host.url + "progress.html")
    expect(page.locator("#tally")).to_contain_text("You have done 1 of the 1 question.")
    expect(page.locator("#other-code")).to_be_hidden()
