"""One cell in a frame, on a page of another site."""

import re
import shutil
from collections import Counter
from contextlib import closing

import pytest
from playwright.sync_api import expect
from support.courses import SAMPLE, build_into, notebook, write_course
from support.pages import Cell, findings, wait_until_kept

from likelab.browser import find_chromium

SANDBOX = 'sandbox="allow-scripts"'
SHARED = """
    # Shared state

    ```python hidden id=setup
    secret_rate = 3
    ```

    ```python id=start
    base = slider("base", 1, 9, value=2) * secret_rate
    ```

    ## Going on

    ```question predict id=guess
    What is printed?

    - [x] 7
    - [ ] 8
    ```

    ```python id=after uses=start
    print(base + 1)
    ```
"""
AVERAGE = """\
flips = [1, 0, 1, 1, 0, 1, 1, 1]
heads = sum(flips)
print("share of heads", heads / len(flips))"""
TWIN = AVERAGE.replace("share of heads", "odds").replace("/ len(flips)", "/ flips.count(0)")


def build(builder, folder, files):
    course = shutil.copytree(SAMPLE, folder / "course")
    order = sorted({"lesson", *(re.split("[/.]", name)[0] for name in files)})
    write_course(course, files | {"course.toml": f'title = "Sample"\norder = {order}'})
    return build_into(builder, course, folder / "site")


@pytest.fixture(scope="module")
def browser(playwright):
    """The full Chromium, which denies storage to another site's frames. Its shell does not."""
    with closing(playwright.chromium.launch(executable_path=find_chromium(playwright))) as chromium:
        yield chromium


@pytest.fixture(scope="module")
def site(builder, tmp_path_factory):
    removed = [(code, "remove-cell") for code in ("scale = 10", "print('the removed answer')")]
    cells = "# Book", *removed, "n = 4", "print(n * scale)", AVERAGE, TWIN, "print('soon gone')"
    files = {"shared.md": SHARED, "part/book.ipynb": notebook(*cells)}
    return build(builder, tmp_path_factory.mktemp("embedding"), files)


@pytest.fixture(scope="module")
def edited_site(builder, tmp_path_factory):
    """A lesson is renamed and split, its exercise moves, and a notebook's cells change."""
    lesson = (SAMPLE / "lesson.md").read_text("utf-8")
    mended = AVERAGE.replace("1, 1, 1]", "1, 1, 0]  # The last was misread.")
    files = {
        "lesson.md": "---\nid: other\n---\n# Another\n\n[The mean](exercises/mean.md)",
        "renamed.md": "---\nid: lesson\n---\n# Renamed\n\n```python id=first\nprint(43)\n```",
        "second-part.md": "---\nsplit_from: renamed\n---\n# Part two\n\n"
        + re.search(r"(?s)```python id=heights.*?```", lesson)[0],
        "part/book.ipynb": notebook("# Book", "print('a new cell')", mended),
    }
    return build(builder, tmp_path_factory.mktemp("edited"), files)


def serve(visitor, site):
    """As GitHub Pages does, but so that the browser's cache is of no help."""
    host = visitor.serve(site)
    host.headers = {"Access-Control-Allow-Origin": "*", "Cache-Control": "no-store"}
    return host


def iframe(host, cell, attributes=""):
    src = f"{host.url}embed-cell.html#embed={cell}"
    return f'<iframe src="{src}" width=730 height=500 {attributes}></iframe>'


def platform(visitor, *html, is_same_site=False):
    """Open a page of another origin, and return it and its frames.

    The browser's private profile denies storage to frames, unless only their port differs.
    """
    other = visitor.serve("")
    other.intercept = lambda path: (200, "text/html", "".join(html).encode())
    name = "127.0.0.1" if is_same_site else "localhost"
    visitor.origins.append(f"http://{name}:{other.server_port}/")
    page = visitor.open(visitor.origins[-1])
    return page, [page.frame_locator(f"iframe >> nth={at}") for at in range(len(html))]


def live(frame, name=None):
    expect(frame.locator("html")).to_have_attribute("data-live", "")
    return Cell(frame, name)


def snippet_of(cell):
    cell.button("Embed").click()
    dialog = cell.page.get_by_role("dialog")
    expect(dialog.frame_locator("iframe").locator("main > header")).to_be_visible()
    snippet = dialog.get_by_role("textbox").input_value()
    dialog.get_by_role("button", name="Close").click()
    return snippet


def downloads(host):
    return Counter(path for path in host.requests if re.search("/python/|heights.csv", path))


def test_the_snippet_shows_the_cell_alone_and_in_full_and_loads_no_python(visitor, site, axe):
    visitor.start(permissions=["clipboard-read", "clipboard-write"], service_workers="block")
    host = serve(visitor, site)
    lesson = visitor.open(host.url + "lesson.html")
    Cell(lesson, "curve").button("Embed").click()
    expect(lesson.frame_locator("iframe").locator("figure")).to_be_visible()
    lesson.get_by_label("Theme").select_option("Dark")
    expect(lesson.frame_locator("iframe").locator("figure")).to_be_visible()
    lesson.get_by_role("button", name="Copy the HTML").click()
    expect(lesson.get_by_role("dialog")).to_contain_text("Copied.")
    snippet = lesson.evaluate("navigator.clipboard.readText()")
    stored = Cell(lesson, "curve").text
    lesson.close()

    published = serve(visitor, site)
    page, [frame] = platform(visitor, snippet.replace(host.url, published.url))
    assert live(frame).text == stored
    expect(page.locator("iframe")).to_have_attribute("title", "Example: Examples")
    expect(frame.locator("html")).to_have_css("color-scheme", "dark")
    expect(frame.locator("figure")).to_be_visible()
    assert frame.locator("[data-cell]").count() == 1
    assert "zebra" not in frame.locator("body").text_content()
    spare = page.frames[1].evaluate("innerHeight - document.body.offsetHeight")
    assert 0 <= spare < 60
    assert findings(page.frames[1], axe) == []
    page.wait_for_load_state("networkidle")
    assert not downloads(published)

    with page.context.expect_page() as opened:
        frame.get_by_role("link", name="Open the lesson").click()
    expect(opened.value).to_have_url(published.url + "lesson.html#example-curve")


@pytest.mark.parametrize("condition", ["storage", "no storage", "no origin"])
def test_several_frames_download_each_file_once(visitor, site, condition):
    host = serve(visitor, site)
    sandbox = SANDBOX if condition == "no origin" else ""
    names = "lesson/second", "lesson/heights", "lesson/heights", "exercise:mean", "lesson/first"
    html = (iframe(host, name, sandbox) for name in names)
    page, frames = platform(visitor, *html, is_same_site=condition == "storage")
    second, heights, again, exercise, idle = map(live, frames, names)
    assert page.workers == []

    for cell in second, heights, again:  # None waits for another to finish.
        cell.button("Run").dispatch_event("click")
    for cell in second, heights, again:
        cell.expect_state("done")
    assert second.text == "43\n"
    assert heights.text == again.text
    for cell in second, exercise:  # These need NumPy, and the rest of the interpreter.
        assert cell.run("print(np.ones(2).sum(), '\\N{DEGREE SIGN}')") == "2.0 °\n"
    expect(frames[3].get_by_text("not saved")).to_have_count(int(condition != "storage"))

    assert set(downloads(host).values()) == {1}
    assert any("numpy" in path for path in downloads(host))
    assert not [path for path in host.requests if re.search("service-worker|pagefind|book", path)]
    expect(frames[4].locator("html")).to_have_attribute("data-python", "off")
    assert idle.text == "42\n"
    if condition == "storage":
        page.evaluate("scrollTo(0, 0)")  # A frame out of view gets no animation frames.
        wait_until_kept(page.frames[1], "^[^&]*python/wasm-[^&]*$")
        wait_until_kept(page.frames[1], "^[^&]*python/core-[^&]*$")
        page.reload()
        assert live(frames[4]).run() == "42\n"
        assert set(downloads(host).values()) == {1}


# It claims to be an embedded cell, and answers every request in the same way.
STRANGER = """<iframe sandbox="allow-scripts" srcdoc="<script>
    onmessage = ({ data, source, ports }) => {
        source.postMessage({ likelab: 'welcome' }, '*');
        ports[0]?.postMessage(REPLY);
        if (ports[0]) document.title = 'asked';
    };
    for (let at = 0; at < top.length; at++) top[at].postMessage({ likelab: 'welcome' }, '*');
</script>"></iframe>"""
WRONG_BYTES = "new Blob(['not Python'])"


@pytest.mark.parametrize(
    ("sandbox", "reply"),
    [("", WRONG_BYTES), (SANDBOX, WRONG_BYTES), (SANDBOX, "1")],
    ids=["other origin", "wrong bytes", "stalls after one byte"],
)
def test_a_frame_runs_whatever_another_answers(visitor, site, sandbox, reply):
    host = serve(visitor, site)
    stranger = STRANGER.replace("REPLY", reply)
    page, [_, frame] = platform(visitor, stranger, iframe(host, "lesson/first", sandbox))
    assert live(frame).run("6 * 9") == "54\n"
    # Only a frame that has no origin cannot tell a stranger from its own site.
    assert page.frames[1].title() == ("asked" if sandbox else "")


def test_a_sandboxed_frame_can_reach_no_other_site(visitor, site):
    visitor.tolerated = ["Content Security Policy"]
    host, other = serve(visitor, site), serve(visitor, site)
    page, [frame] = platform(visitor, iframe(host, "lesson/first", SANDBOX))
    live(frame)
    reach = "url => fetch(url).then(() => true, () => false)"
    assert page.frames[1].evaluate(reach, host.url)
    assert not page.frames[1].evaluate(reach, other.url)


def test_earlier_cells_run_and_hidden_ones_stay_hidden(visitor, site):
    host = serve(visitor, site)
    book = visitor.open(host.url + "part/book.html")
    notebook_cell = Cell(book)
    notebook_cell.root = book.locator("[data-cell]", has_text="n * scale")
    snippet = snippet_of(notebook_cell)
    book.close()
    _, [lesson, chapter] = platform(visitor, iframe(host, "shared/after"), snippet)

    after = live(lesson, "after")
    expect(after.output).to_be_visible()  # In the lesson, a prediction holds it back.
    assert after.run("print(base + 2)") == "8\n"
    expect(Cell(lesson, "start").root).to_be_hidden()
    lesson.get_by_text("Continues from 1 earlier cell").click()
    lesson.get_by_role("slider").fill("5")
    assert after.run() == "17\n"
    assert "secret_rate = 3" not in lesson.locator("body").inner_text()

    last = live(chapter, re.search(r"#embed=([^&]+)", snippet)[1])
    assert last.run("print(n * scale + 1)") == "41\n"
    assert "removed answer" not in chapter.locator("html").inner_html()
    assert "flips" not in chapter.locator("body").text_content()

    Cell(lesson, "start").write("1 / 0")
    lesson.get_by_text("earlier cell").click()
    after.press("Run", "waiting")
    expect(Cell(lesson, "start").output.get_by_text("ZeroDivisionError")).to_be_visible()


def test_an_exercise_has_its_hints_and_grader_and_reports_its_height(visitor, site):
    listener = "<script>onmessage = ({ data }) => { window.told = JSON.parse(data) }</script>"
    page, [frame] = platform(visitor, listener + iframe(serve(visitor, site), "exercise:mean"))
    cell = live(frame)
    expect(frame.get_by_role("heading", level=1)).to_have_text("The mean")
    expect(frame.locator(".solution pre")).to_be_hidden()
    before = page.wait_for_function("window.told").json_value()
    assert before["subject"] == "lti.frameResize"
    frame.get_by_text("Hint 1 of").click()
    page.wait_for_function("height => told.height > height", arg=before["height"])
    cell.write("def mean(xs): return sum(xs) / len(xs)")
    cell.press("Check")
    expect(cell.root.locator("[data-verdict]")).to_have_attribute("data-verdict", "passed")


def test_an_address_outlives_edits_and_says_when_its_cell_is_gone(visitor, site, edited_site):
    host = serve(visitor, site)
    visitor.start(service_workers="block")
    book = visitor.open(host.url + "part/book.html")
    cell, snippets = Cell(book), []
    for text in "share of heads", "odds", "soon gone":
        cell.root = book.locator("[data-cell]", has_text=text)
        snippets.append(snippet_of(cell).replace(' loading="lazy"', ""))
    book.close()

    host.folders["/a/b/"] = edited_site
    names = "lesson/first", "lesson/heights", "exercise:mean", "lesson/curve", "shared/after"
    _, frames = platform(visitor, *snippets, *(iframe(host, name) for name in names))
    mended, twin, deleted, renamed, split, moved, curve, in_deleted_lesson = frames
    expect(mended.locator("article > .cell [data-output]")).to_have_text("share of heads 0.625")
    assert live(renamed).text == "43\n"
    expect(split.get_by_role("heading")).to_have_text("Part two")
    expect(moved.get_by_role("button", name="Check")).to_be_visible()
    for frame in twin, deleted, curve, in_deleted_lesson:
        expect(frame.get_by_text("no longer here")).to_be_visible()
        assert frame.locator("[data-cell]").count() == 0
    expect(curve.get_by_role("link")).to_have_attribute("href", host.url + "renamed.html")
    expect(in_deleted_lesson.get_by_role("link")).to_have_text("Open the course")


def test_a_sandbox_still_shows_the_result_where_the_host_sends_no_cors_header(visitor, site):
    visitor.tolerated = ["CORS", "ERR_FAILED", "allow-popups"]
    host = visitor.serve(site)
    _, [frame] = platform(visitor, iframe(host, "lesson/first", SANDBOX))
    expect(frame.get_by_text("cannot run on this page")).to_be_visible()
    expect(Cell(frame).output).to_have_text("42")
    expect(Cell(frame).button("Run")).to_be_hidden()
    frame.get_by_role("link", name="Open the lesson").click()
    expect(frame.locator("#notices")).to_contain_text(host.url + "lesson.html#example-first")
