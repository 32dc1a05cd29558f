"""The playground, links, and taking code to a desktop."""

import base64
import json
import zlib
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect
from support.pages import (
    Cell,
    downloaded,
    on_a_desktop,
    return_to,
    upload,
    wait_until_offline_ready,
)

LINK = (Path(__file__).parent / "formats" / "link-1.txt").read_text().strip()
# A slow disk: this method of the cache does nothing for an upload until release() is called.
HOLD_UPLOADS = """((name) => {
    const method = Cache.prototype[name];
    Cache.prototype[name] = async function (key, ...rest) {
        if ((key.url ?? key).includes("uploads?")) await new Promise((go) => (window.release = go));
        return method.call(this, key, ...rest);
    };
})("%s")"""


@pytest.fixture
def page(visitor, sample_site):
    page = visitor.visit(sample_site, "playground.html")
    expect(page.locator("html")).to_have_attribute("data-live", "")
    return page


def test_files_go_in_as_bytes_last_and_come_out(page, tmp_path):
    table = "\ufeffAño;σ²\r\n1;2,5\r\n2;0,5\r\n".encode()
    file = {"name": "données <b>.csv", "mimeType": "text/csv", "buffer": table}
    page.get_by_label("Add files").set_input_files(file)
    expect(page.locator("#uploads")).to_contain_text(file["name"])
    page.reload()
    cell = Cell(page)
    code = f"total = sum(read_table({file['name']!r})['σ²'])\n"
    cell.run(code + "print(total, file=open('out.txt', 'w'), flush=True)")
    offer = cell.root.get_by_role("button", name="Download out.txt")
    assert downloaded(page, offer, tmp_path).read_text() == "3.0\n"
    page.get_by_role("button", name="Remove").click()
    assert "FileNotFoundError" in cell.run(state="error")


def test_a_file_is_listed_only_once_it_is_stored(page):
    page.evaluate(HOLD_UPLOADS % "put")
    upload(page, "a.txt", "kept")
    page.wait_for_function("() => window.release")
    assert page.locator("#uploads").text_content() == ""
    page.evaluate("release()")
    expect(page.locator("#uploads")).to_contain_text("a.txt")


def test_a_run_waits_for_the_stored_files(page):
    upload(page, "a.txt", "kept")
    expect(page.locator("#uploads")).to_contain_text("a.txt")
    page.add_init_script(HOLD_UPLOADS % "match")
    page.reload()
    expect(page.locator("html")).to_have_attribute("data-python", "ready")
    cell = Cell(page)
    cell.write("open('a.txt').read()")
    cell.button("Run").click()
    cell.button("Stop").click()
    cell.expect_state("stopped")
    cell.button("Run").click()
    page.evaluate("release()")
    cell.expect_state("done")
    assert cell.text == "'kept'\n"
    assert cell.root.get_attribute("data-stale") is None


def test_names_complete_with_help(page):
    Cell(page).write("x = ")
    page.keyboard.type("np.linspa")
    expect(page.get_by_role("option", name="linspace")).to_be_visible()
    expect(page.locator(".name-help")).to_contain_text("evenly spaced")


def test_a_link_never_runs_and_never_overwrites(visitor, page):
    Cell(page).write("print('my own')")
    shared = visitor.open(page.url + LINK)
    expect(shared.locator("html")).to_have_attribute("data-python", "ready")
    Cell(shared).expect_state("idle")
    assert Cell(shared).run() == "σ² from a link 🎲\n"
    Cell(shared).write("print('changed')")
    shared.get_by_role("button", name="Back to my own work").click()
    expect(Cell(shared).editor).to_have_text("print('my own')")


def test_a_copied_link_opens_the_same_code(visitor, page):
    visitor.context.grant_permissions(["clipboard-read", "clipboard-write"])
    Cell(page).write("print('μ </script> & #?')")
    Cell(page).button("Copy link").click()
    expect(page.locator("#notices")).to_contain_text("copied")
    other = visitor.open(page.evaluate("navigator.clipboard.readText()"))
    expect(other.locator("#shared")).to_contain_text("came from a link")
    assert Cell(other).code == "print('μ </script> & #?')"


@pytest.mark.parametrize(
    ("fragment", "complaint"),
    [
        (LINK[:-6], "cut short"),
        ("#3:abc", "newer edition"),
        ("#1:" + base64.urlsafe_b64encode(zlib.compress(b"#" * 10**7)).decode(), "the limit"),
    ],
    ids=["cut", "newer", "huge"],
)
def test_a_bad_link_says_what_is_wrong(visitor, sample_site, fragment, complaint):
    page = visitor.visit(sample_site, "playground.html" + fragment)
    expect(page.locator("#notices")).to_contain_text(complaint)


def test_an_example_opens_there_with_what_it_uses(lesson):
    Cell(lesson, "/second").button("Playground").click()
    expect(lesson.locator("#shared")).to_contain_text("came from a link")
    assert Cell(lesson, ":1").run() == "43\n"
    assert Cell(lesson).text == "42\n"


def test_the_worker_has_no_way_to_storage_or_another_origin(visitor, page, sample_site):
    elsewhere = visitor.serve(sample_site)
    elsewhere.headers = {"Access-Control-Allow-Origin": "*"}
    visitor.tolerated = ["Content Security Policy"]
    wait_until_offline_ready(page)
    return_to(page)
    assert "No module named 'js'" in Cell(page).run("import js", "error")
    worker = page.workers[0]
    names = [
        "fetch",
        "XMLHttpRequest",
        "WebSocket",
        "caches",
        "indexedDB",
        "localStorage",
        "Worker",
    ]
    assert worker.evaluate("(names) => names.filter((name) => name in self)", names) == []
    loaded = "(url) => import(url).then(() => true, () => false)"
    assert worker.evaluate(loaded, elsewhere.url + "pagefind/pagefind.js") is False
    assert elsewhere.requests == []


def test_a_cell_and_a_lesson_download_with_edits_and_run(lesson, sample_site, tmp_path):
    cell = Cell(lesson, "/heights")
    cell.write("cm = read_table('data/heights.csv')['cm']\nprint(max(cm))\nplot(np.array(cm))")
    program = downloaded(lesson, cell.button(".py"), tmp_path / "cell")
    assert on_a_desktop(program, sample_site) == "180\n"

    file = downloaded(lesson, lesson.get_by_role("button", name="as a notebook"), tmp_path)
    nbformat.validate(json.loads(file.read_bytes()))
    cells = nbformat.read(file, 4).cells
    assert any("zebra" in cell.source for cell in cells if cell.cell_type == "markdown")
    program = tmp_path / "all.py"
    program.write_text("\n".join(c.source for c in cells if c.cell_type == "code"), "utf-8")
    lines = on_a_desktop(program, sample_site).split("\n")
    assert (lines[:2], lines[3]) == (["42", "43"], "180")


def test_a_download_has_what_the_cell_uses_and_its_controls(lesson, sample_site, tmp_path):
    program = downloaded(lesson, Cell(lesson, "/second").button(".py"), tmp_path / "second")
    assert on_a_desktop(program, sample_site) == "43\n"
    cell = Cell(lesson, "/curve")
    cell.root.get_by_role("slider").fill("5")
    program = downloaded(lesson, cell.button(".py"), tmp_path / "curve")
    assert len(json.loads(on_a_desktop(program, sample_site))) == 5


def test_a_second_tab_follows_the_uploads(visitor, page, sample_site, tmp_path):
    upload(page, "a.txt", "old")
    other = visitor.open(page.url)
    expect(other.locator("#uploads")).to_contain_text("a.txt")
    upload(page, "a.txt", "new" + " " * 5000)
    expect(other.locator("#uploads")).to_contain_text("6 KB")
    assert Cell(other).run("open(chr(97) + '.txt').read().strip()") == "'new'\n"
    program = downloaded(other, Cell(other).button(".py"), tmp_path)
    assert on_a_desktop(program, sample_site) == "'new'\n"
    page.get_by_role("button", name="Remove").click()
    expect(other.locator("#uploads")).to_be_empty()
    assert "FileNotFoundError" in Cell(other).run(state="error")


def test_an_upload_gives_way_to_the_courses_own_names(page):
    upload(page, "data", "mine")
    expect(page.locator("#notices")).to_contain_text("your file is called my-data")
    code = "open('my-data').read(), max(read_table('data/heights.csv')['cm'])"
    assert Cell(page).run(code) == "('mine', 180)\n"

    # A stored file may have a name that the course has taken since.
    page.evaluate(
        """async () => {
            const name = (await caches.keys()).find((name) => name.endsWith(" files"));
            await (await caches.open(name)).put("uploads?name=data", new Response("older"));
        }"""
    )
    page.reload()
    expect(page.locator("#uploads code")).to_have_text(["my-data", "my-my-data"])
    assert Cell(page).run("open('my-my-data').read()") == "'older'\n"


@pytest.mark.parametrize("holder", ["file", "sys.file"])
def test_a_file_left_open_is_written_in_full(playground, tmp_path, holder):
    playground.run(f"import sys\ndef f(): pass\n{holder} = open('a', 'w'); {holder}.write('abc')")
    offer = playground.root.get_by_role("button", name="Download a ")
    assert downloaded(playground.page, offer, tmp_path).read_text() == "abc"


def test_adopting_links_loses_none_of_the_readers_own_work(visitor, page):
    Cell(page).write("print('my own')")
    for code in (b"print(1)", b"print(2)"):
        link = "#1:" + base64.urlsafe_b64encode(zlib.compress(code)).decode()
        shared = visitor.open(page.url + link)
        shared.get_by_role("button", name="Make this my own").click()
        expect(Cell(page).editor).to_have_text(code.decode())
    page.get_by_role("link", name="Progress").click()
    expect(page.locator("#other-code")).to_contain_text("print('my own')")


def test_the_figures_of_used_examples_stay_apart_there(lesson):
    Cell(lesson, "/first").run("plot([1, 2])")
    Cell(lesson, "/second").write("plot([5, 3])")
    Cell(lesson, "/second").button("Playground").click()
    expect(lesson.locator("#shared")).to_contain_text("came from a link")
    Cell(lesson, ":1").run()
    expect(Cell(lesson).figures).to_have_count(1)
    expect(Cell(lesson, ":1").figures).to_have_count(1)
