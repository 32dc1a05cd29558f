"""A book with chapters in folders, in the browser."""

import pytest
from playwright.sync_api import expect
from support.courses import build_into, notebook, write_course
from support.pages import Cell, downloaded, wait_until_offline_ready


@pytest.fixture(scope="module")
def book_site(builder, tmp_path_factory):
    many = [f"more/p{number}" for number in range(1, 61)]
    cells = [
        "# Deep",
        ("from helper import double\nn = int(open('../../data/n.txt').read())", "remove-cell"),
        "print(double(n))",
        ("print('folded', n)", "hide-input", "hide-output"),
    ]
    files = {
        "_toc.yml": "{root: intro, entries: [{file: python/one/deep}, {glob: more/*}]}",
        "intro.md": "# Intro",
        "python/one/deep.ipynb": notebook(*cells),
        "python/one/helper.py": "def double(x): return 2 * x",
        "data/n.txt": "21",
    }
    folder = write_course(tmp_path_factory.mktemp("book"), files | {f"{n}.md": "" for n in many})
    return build_into(builder, folder, tmp_path_factory.mktemp("site"))


def shown_cell(page, at):
    cells = page.locator("[data-cell]:visible")
    return Cell(page, cells.nth(at).get_attribute("data-cell"))


def test_a_chapter_in_a_folder_runs_and_keeps_work_offline(visitor, book_site, tmp_path):
    host = visitor.serve(book_site)
    page = visitor.open(host.url + "python/one/deep.html")
    expect(page.get_by_text("n.txt")).to_be_hidden()
    assert shown_cell(page, 0).run("print(double(n) + 1)") == "43\n"
    wait_until_offline_ready(page)
    host.close()

    page.get_by_role("link", name="Progress").click()
    export = downloaded(page, page.get_by_role("button", name="Export"), tmp_path)
    assert "double(n) + 1" in export.read_text()
    page.get_by_role("link", name="Deep").click()
    assert shown_cell(page, 0).run() == "43\n"


def test_a_folded_cell_opens_to_run(visitor, book_site):
    page = visitor.visit(book_site, "python/one/deep.html")
    cell = shown_cell(page, 1)
    expect(cell.output).to_be_hidden()
    page.get_by_text("Show the code").click()
    cell.run()
    expect(cell.root.get_by_text("folded 21")).to_be_visible()


def test_the_sidebar_shows_the_page_and_folds_away_on_a_phone(visitor, book_site):
    page = visitor.visit(book_site, "more/p55.html")
    contents = page.get_by_role("navigation", name="Contents")
    expect(contents.locator("[aria-current=page]")).to_have_text("p55")
    expect(contents.locator("[aria-current=page]")).to_be_in_viewport()
    page.set_viewport_size({"width": 360, "height": 640})
    expect(contents).to_be_hidden()
    page.get_by_role("button", name="Contents").click()
    contents.get_by_role("link", name="Deep").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Deep")
