"""The playground as a notebook."""

import base64
import json
import zlib
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect
from support.pages import Cell, downloaded, findings, on_a_desktop, upload

FORMATS = Path(__file__).parent / "formats"
DOT = "R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7"


def live(page):
    expect(page.locator("html")).to_have_attribute("data-live", "")
    return page


@pytest.fixture
def page(visitor, sample_site):
    return live(visitor.visit(sample_site, "playground.html"))


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def cell(page, number):
    box = page.get_by_role("group", name=f"cell {number}", exact=True)
    return Cell(page, box.locator("[data-cell]").get_attribute("data-cell"))


def add(page, code):
    press(page, "Add code")
    expect(page.locator(".cm-content:focus")).to_have_count(1)
    page.keyboard.insert_text(code)


def expect_code(page, *codes):
    expect(page.locator("#notebook .code :is(pre, .cm-content)")).to_have_text(list(codes))


def open_file(page, contents, name="a.ipynb"):
    data = contents if isinstance(contents, bytes) else json.dumps(contents).encode()
    file = {"name": name, "mimeType": "application/json", "buffer": data}
    page.locator("#open").set_input_files(file)
    expect(page.locator("[data-notice=notebook]")).to_contain_text(name)
    return page.locator("[data-notice=notebook]").text_content()


def code(source, **more):
    return {"cell_type": "code", "source": source, **more}


def save(page, folder):
    path = downloaded(page, page.get_by_role("button", name="Save .ipynb"), folder)
    nbformat.validate(json.loads(path.read_bytes()))
    return path, nbformat.read(path, 4).cells


def import_progress(page, contents):
    page.get_by_role("link", name="Progress").click()
    file = {"name": "work.json", "mimeType": "application/json", "buffer": contents}
    live(page).locator("#import").set_input_files(file)
    expect(page.locator("#imported")).to_contain_text("Imported")
    page.get_by_role("link", name="Playground").click()


def test_cells_share_state_and_keep_their_draws_when_they_move(page):
    Cell(page).write("import random; items = [random.random()]; print(items)")
    add(page, "items.append(2)")
    add(page, "print(items)")
    first, append, show = (cell(page, number) for number in (1, 2, 3))
    press(page, "Run all")
    show.expect_state("done")
    drawn = first.text
    append.run()
    assert show.run() == drawn.replace("]", ", 2]")

    press(page, "Move cell 3 up")
    expect(page.get_by_role("button", name="Move cell 2 up")).to_be_focused()
    expect(show.root).to_have_attribute("data-stale", "above")
    press(page, "Add code above cell 1")
    assert show.run() == first.text == drawn
    assert 'File "cell 4"' in append.run("1 / 0", "error")


def test_a_deleted_cell_comes_back_at_once_or_after_a_reload(page):
    Cell(page).write("x = 1")
    add(page, "print(x)")
    below = cell(page, 2)
    assert below.run() == "1\n"
    press(page, "Delete cell 1")
    expect(below.root).to_have_attribute("data-stale", "above")
    page.keyboard.press("Enter")
    expect_code(page, "x = 1", "print(x)")
    expect(page.locator("[data-stale]")).to_have_count(0)

    press(page, "Delete cell 1")
    assert "NameError" in below.run(state="error")
    page.reload()
    expect_code(page, "print(x)")
    page.locator("#deleted summary").click()
    press(page, "Restore x = 1")
    expect_code(page, "x = 1", "print(x)")


def test_the_variables_follow_the_cells_and_the_files(page):
    upload(page, "t.csv", "a,b\n1,2\n3,4\n")
    Cell(page).write("t = read_table('t.csv'); g = iter('ab'); s = '<b>'")
    add(page, "letter = next(g); print(letter, t['a'])")
    assert cell(page, 2).run() == "a [1, 3]\n"
    press(page, "Variables")
    expect(page.locator("#variables tbody th")).to_have_text(["g", "letter", "s", "t"])
    expect(page.locator("#variables tbody")).to_contain_text("'<b>'")
    expect(page.locator("#variables tbody")).to_contain_text("Table 2 × 2")

    upload(page, "t.csv", "a,b\n5,6\n")
    expect(page.locator("[data-stale=above]")).to_have_count(2)
    expect(page.locator("#variables table")).to_be_hidden()
    Cell(page).button("Bring the page up to date").click()
    expect(cell(page, 2).output).to_have_text("a [5]")
    expect(page.locator("#variables tbody")).to_contain_text("Table 1 × 2")


def test_two_tabs_and_a_progress_file_keep_all_the_work(visitor, page, sample_site, tmp_path):
    other = live(visitor.open(page.url))
    # This tab hears nothing of the others, like one that the browser has frozen.
    deaf = visitor.context.new_page()
    deaf.add_init_script("addEventListener('storage', (e) => e.stopImmediatePropagation())")
    deaf.goto(page.url)
    Cell(page).write("a = 1")
    add(other, "b = 2")
    add(live(deaf), "c = 3")
    press(other, "Add text")
    other.keyboard.insert_text("A *note*")
    expect_code(page, "a = 1", "b = 2", "c = 3")
    expect(page.locator(".words em")).to_have_text("note")

    page.get_by_role("link", name="Progress").click()
    file = downloaded(page, live(page).get_by_role("button", name="Export"), tmp_path)
    expect(page.locator("#other-code")).to_be_hidden()
    elsewhere = live(visitor.visit(sample_site, "playground.html"))
    add(elsewhere, "d = 4")
    import_progress(elsewhere, file.read_bytes())
    expect(elsewhere.locator(".words em")).to_have_text("note")
    codes = elsewhere.locator("#notebook .code :is(pre, .cm-content)").all_text_contents()
    assert sorted(codes) == ["a = 1", "b = 2", "c = 3", "d = 4"]


def test_every_saved_format_opens(visitor, page):
    edit = {"code": "print('μ')", "base": "an earlier starter", "at": 1798900000000}
    key = "likelab /a/b/ sample edits playground"
    page.evaluate("([key, edit]) => localStorage.setItem(key, edit)", [key, json.dumps(edit)])
    page.reload()
    expect_code(page, "print('μ')")
    press(page, "Delete cell 1")

    import_progress(page, (FORMATS / "progress-2-notebook.json").read_bytes())
    expect_code(page, "x = 1", "print(x)")
    old = json.loads((FORMATS / "progress-1.json").read_bytes()) | {"edits": {"playground": edit}}
    import_progress(page, json.dumps(old).encode())
    expect_code(page, "print('μ')")

    shared = visitor.open(page.url + (FORMATS / "link-2.txt").read_text().strip())
    expect(shared.get_by_role("heading", name="σ² by link")).to_be_visible()
    assert cell(shared, 2).run() == "42\n"


def test_a_file_opens_inert_and_survives_a_link_and_a_save(visitor, page, tmp_path):
    Cell(page).write("mine = 1")
    text = (
        "# Title $x^2$\n<img src=x onerror='window.ran = 1'><script>window.ran = 1</script>\n\n"
        "[a](javascript:alert(1)) ![far](https://example.org/a.png) ![dot](attachment:a%20b.png)"
    )
    pictures = {"a b.png": {"image/gif": DOT}}
    output = {"output_type": "stream", "name": "stdout", "text": "stored", "x": float("nan")}
    cells = [
        {"cell_type": "markdown", "source": text.splitlines(True), "attachments": pictures},
        code(["x = 6\r\n", "1 / 0"], metadata={"tags": ["raises-exception"]}, outputs=[output]),
        {"cell_type": "raw", "source": "<b>raw</b>"},
        code("print(x * 7)"),
    ]
    contents = b"\xef\xbb\xbf" + json.dumps({"nbformat": 4, "cells": cells}).encode()
    assert "Opened" in open_file(page, contents, "<i>été.ipynb")
    visitor.context.grant_permissions(["clipboard-read", "clipboard-write"])
    press(page, "Share by link")
    expect(page.locator("#notices")).to_contain_text("copied")
    shared = visitor.open(page.evaluate("navigator.clipboard.readText()"))
    for tab in (page, shared):
        expect(tab.locator(".words h1 .katex")).to_be_visible()
        expect(tab.locator(".words img")).to_have_attribute("src", f"data:image/gif;base64,{DOT}")
        expect(tab.locator(".words").last).to_have_text("<b>raw</b>")
        assert tab.locator(".words :is(script, [onerror], [href^=javascript])").count() == 0
        assert (tab.evaluate("window.ran"), Cell(tab).text) == (None, "")

    assert cell(shared, 2).run() == "42\n"
    _, saved = save(shared, tmp_path)
    assert [c.source for c in saved] == [text, "x = 6\n1 / 0", "<b>raw</b>", "print(x * 7)"]
    assert [c.cell_type for c in saved] == [c["cell_type"] for c in cells]
    assert (saved[0].attachments, saved[1].metadata.tags) == (pictures, ["raises-exception"])
    assert (saved[1].outputs[0].ename, saved[3].outputs[0].text) == ("ZeroDivisionError", "42\n")

    press(page, "Open Your first notebook")
    expect_code(page, "mine = 1")
    press(page, "Delete <i>été")
    page.locator("#notices").get_by_role("button", name="Undo").click()
    press(page, "Open <i>été")
    expect(page.locator("[data-cell]")).to_have_count(2)


def test_a_saved_notebook_runs_on_a_desktop_and_opens_as_it_was(page, sample_site, tmp_path):
    codes = ["cm = read_table('data/heights.csv')['cm']", "print(max(cm)); plot(cm)"]
    Cell(page).write(codes[0])
    add(page, codes[1])
    cell(page, 2).run()
    path, cells = save(page, tmp_path)
    assert cells[-1].outputs[1].data["image/svg+xml"].startswith("<svg")
    program = tmp_path / "all.py"
    program.write_text("\n".join(c.source for c in cells), "utf-8")
    assert on_a_desktop(program, sample_site) == "180\n"
    assert "Opened" in open_file(page, path.read_bytes())
    expect_code(page, *codes)


def test_a_bad_file_or_link_says_what_is_wrong_and_changes_nothing(visitor, page):
    Cell(page).write("mine = 1")
    before = page.evaluate("({ ...localStorage })")
    bad = {
        "is empty": b"",
        "cut short": b'{"cells": [{"cell_type": "co',
        "web page": b"\n<!DOCTYPE html>",
        "merge conflict": b'{\n<<<<<<< HEAD\n"cells": []',
        "not in UTF-8": b"PK\x03\x04\xff\xfe",
        "no list of cells": {"cells": 3},
        "damaged at cell 2": {"cells": [code("1"), code([1])]},
        "format 5": {"nbformat": 5, "cells": []},
        "written in R": {"cells": [], "metadata": {"kernelspec": {"language": "R"}}},
        "the limit is 1000": {"cells": [code("")] * 1001},
        "over 2 MB": {"cells": [code("#" * 2_100_000)]},
    }
    for number, (complaint, contents) in enumerate(bad.items()):
        assert complaint in open_file(page, contents, f"bad-{number}.ipynb")
    assert page.evaluate("({ ...localStorage })") == before

    outside = json.dumps({"name": "", "cells": [], "folder": "../up"}).encode()
    page.goto(page.url + "#2:" + base64.urlsafe_b64encode(zlib.compress(outside)).decode())
    expect(page.locator("#notices")).to_contain_text("damaged")
    expect_code(page, "mine = 1")

    cells = [{"cell_type": "heading", "level": 2, "source": ["Old"]}]
    cells += [{"cell_type": "code", "input": ["x = 3"]}]
    open_file(live(page), {"nbformat": 3, "worksheets": [{"cells": cells}]})
    expect(page.locator(".words h2")).to_have_text("Old")
    expect_code(page, "x = 3")


@pytest.mark.parametrize(("scheme", "width"), [("light", 1600), ("dark", 320)])
def test_it_fits_the_screen_and_works_by_keys_and_touch(visitor, sample_site, axe, scheme, width):
    visitor.start(color_scheme=scheme, viewport={"width": width, "height": 800}, has_touch=True)
    page = live(visitor.visit(sample_site, "playground.html"))
    Cell(page).write("words = ['long ' * 50]")
    page.keyboard.press("Alt+Enter")
    expect(cell(page, 2).editor).to_be_focused()
    page.keyboard.insert_text("n = len(words)")
    page.keyboard.press("Shift+Enter")
    page.get_by_role("button", name="Add text above cell 1").tap()
    page.keyboard.insert_text("## Notes")
    page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="Edit", exact=True)).to_be_focused()
    expect(page.get_by_role("heading", name="Notes")).to_be_visible()
    page.get_by_role("button", name="Variables").tap()
    expect(page.locator("#variables tbody th")).to_have_text(["n", "words"])
    page.get_by_role("button", name="Delete cell 2").tap()
    expect(page.locator("#announcer")).to_have_text("Deleted cell 2.")
    assert findings(page, axe) == []
    assert page.evaluate("document.documentElement.scrollWidth") == width
    assert page.locator("#workspace").bounding_box()["width"] > 0.75 * width
