"""A page with every construct, in a browser."""

import io

import pytest
from PIL import Image
from playwright.sync_api import expect
from support.constructs import MYST, QUARTO
from support.courses import build_into, write_course
from support.pages import Cell, findings

EXTRAS = r"""
<iframe src="https://player.vimeo.com/video/1"></iframe>
<script src="https://example.org/a.js"></script>
<link rel="stylesheet" href="https://example.org/a.css">

<img src="https://example.org/a.png"> <video><source src="https://example.org/a.mp4"></video>
<span style="background: url(https://example.org/b.png)">A ground</span>

$$ x = WIDE $$

<table><tr><th>Wide</th><td>LONG</td></tr></table>
""".replace("WIDE", "y + " * 60 + "z").replace("LONG", "w" * 200)
TABBED_CELL = """
::: panel-tabset
## Task
Try it.

## Answer
```{python}
print(6 * 7)
```
:::

```{python}
#| output: asis
print("| a |\\n|---|")
print("| **bold** |")
```
"""


@pytest.fixture(scope="module")
def site(builder, tmp_path_factory):
    Image.new("RGB", (400, 120), "steelblue").save(picture := io.BytesIO(), "png")
    files = {"p.png": picture.getvalue(), "tabs.qmd": TABBED_CELL}
    files["course.toml"] = 'order = ["myst.md", "quarto.qmd", "tabs.qmd"]'
    for name, constructs in (("myst.md", MYST), ("quarto.qmd", QUARTO)):
        files[name] = "\n\n".join(["# All", *(typed for typed, _, _ in constructs), EXTRAS])
    folder = write_course(tmp_path_factory.mktemp("markup"), files)
    return build_into(builder, folder, tmp_path_factory.mktemp("site"))


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 320)])
def test_no_construct_has_a_finding_or_asks_another_origin(visitor, site, axe, scheme, width):
    visitor.start(color_scheme=scheme, viewport={"width": width, "height": 800})
    for name in ("myst.html", "quarto.html"):
        page = visitor.visit(site, name)
        expect(page.locator("html")).to_have_attribute("data-live", "")
        expect(page.locator("html[data-lazy-layout]")).to_have_count(0)
        page.evaluate("document.querySelectorAll('details').forEach((d) => (d.open = true))")
        assert findings(page, axe) == []
        assert page.evaluate("document.documentElement.scrollWidth") == width
        expect(page.locator("a[href='https://vimeo.com/1']")).to_be_visible()


def test_the_keyboard_opens_a_tab_and_its_cell_runs(visitor, site):
    page = visitor.visit(site, "tabs.html")
    cell = Cell(page)
    expect(cell.root).to_be_hidden()
    page.get_by_role("radio", name="Task").press("ArrowRight")
    expect(page.get_by_text("Try it.")).to_be_hidden()
    assert cell.run("print(6 * 9)") == "54\n"


def test_printed_markdown_is_set_stored_and_live(visitor, site):
    page = visitor.visit(site, "tabs.html")
    cell = Cell(page, page.locator("[data-cell]").last.get_attribute("data-cell"))
    expect(cell.output.locator("td strong")).to_have_text("bold")
    cell.run("print('*a*'); plot([1, 2]); show(); print('*b*')")
    expect(cell.output.locator("em")).to_have_text(["a", "b"])
    parts = [cell.output.locator("em").first, cell.figures, cell.output.locator("em").last]
    tops = [part.bounding_box()["y"] for part in parts]
    assert tops == sorted(tops)
