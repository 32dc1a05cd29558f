"""Rich output in a page: stored and live alike, in order, and kept from the rest of the page."""

import pytest
from playwright.sync_api import expect
from support.courses import build_into, write_course
from support.pages import Cell, wait_until_offline_ready

LESSON = r"""
# Output

```python id=mixed
%matplotlib inline
from IPython.display import HTML, Math, Markdown
print("first")
plot([1, 3, 2]); show()
display(HTML("<style>#a { color: red }</style><b id=a title='&amp;lt;'>second</b>"))
hist([1, 2, 2]); show()
display(Markdown("*third* $x^2$"))
```

```python id=film
from IPython.display import HTML
svg = "%3Csvg xmlns=%22http://www.w3.org/2000/svg%22 id=%22f{0}%22/%3E"
frame = 'frames[{0}] = "data:image/svg+xml,' + svg + '"'
HTML("".join(frame.format(n) for n in range(3)) + "new Animation(frames, img_id, slider_id, 20,")
```
"""
MARKUP = """cell => [...cell.querySelectorAll("[data-output] *")].map(node => [
    node.localName, node.textContent,
    [...node.attributes].map(a => `${a.name}=${a.value}`).sort()])"""


@pytest.fixture(scope="module")
def site(builder, tmp_path_factory):
    folder = write_course(tmp_path_factory.mktemp("output"), {"index.md": LESSON})
    return build_into(builder, folder, tmp_path_factory.mktemp("site"))


def test_text_and_figures_are_in_order_stored_and_live_and_offline(visitor, site):
    page = visitor.visit(site, "index.html")
    cell = Cell(page, "mixed")

    def check_order():
        texts = [cell.output.get_by_text(word) for word in ("first", "second", "third")]
        parts = [texts[0], cell.figures.nth(0), texts[1], cell.figures.nth(1), texts[2]]
        tops = page.evaluate(
            "parts => parts.map(part => part.getBoundingClientRect().top)",
            [part.element_handle() for part in parts],
        )
        assert tops == sorted(set(tops)) and cell.figures.count() == 2
        expect(texts[1]).to_have_css("color", "rgb(255, 0, 0)")
        expect(cell.output.locator(".katex-mathml")).to_have_css("position", "absolute")

    check_order()
    stored = cell.root.evaluate(MARKUP)
    wait_until_offline_ready(page)
    page.reload()
    visitor.context.set_offline(True)
    cell.run()
    check_order()
    assert cell.root.evaluate(MARKUP) == stored


def test_an_animation_scrubs_and_plays(visitor, site):
    cell = Cell(visitor.visit(site, "index.html"), "film")
    for _ in ("stored", "live"):
        cell.figures.get_by_role("slider").fill("3")
        expect(cell.figures.locator("img[src*=f2]")).to_be_attached()
        cell.button("Play").click()
        cell.page.wait_for_function("() => document.querySelector('img[src*=f1]')")
        cell.button("Pause").click()
        expect(cell.button("Play")).to_be_visible()
        cell.run()


def test_a_programs_markup_stays_in_its_box_and_fetches_nothing(visitor, site):
    cell = Cell(visitor.visit(site, "playground.html"))
    markup = """<style>body, h1 { display: none } @import "sheet.css";</style>
<div data-cell id="theme" style="position: fixed; inset: 0; margin: -900px; height: 3000px;
 background: url(ground.png)">cover</div><img src="picture.png" onerror="document.title = 'ran'">
<svg onload="document.title = 'ran'"><image href="inner.png"/></svg>
<iframe src="frame.html"></iframe>
<form><input name="a"><button>Run</button></form><script>document.title = "ran"</script>"""
    cell.run(f"from IPython.display import HTML\nHTML({markup!r})")
    page = cell.page
    assert "cover" in cell.text and page.title() != "ran"
    assert cell.output.locator("[id], [data-cell], form, input, button, iframe, svg").count() == 0
    expect(page.locator("h1")).to_be_visible()
    cell.button("Run").click(trial=True)  # Nothing lies over it.
    assert not [
        url for url in visitor.requests if url.endswith((".png", "sheet.css", "frame.html"))
    ]


def test_formulas_clearing_and_updating_in_a_page_that_had_none(playground):
    code = """from IPython.display import *
print("gone"); plot([1, 2]); show(); clear_output(wait=True)
shown = display("old", display_id=True); print("kept"); shown.update(Math("x^2"))
clear_output(wait=True)"""
    text = playground.run(code)
    assert "gone" not in text and "old" not in text and text.endswith("kept\n")
    assert playground.figures.count() == 0
    expect(playground.output.locator(".katex-mathml")).to_have_css("position", "absolute")
