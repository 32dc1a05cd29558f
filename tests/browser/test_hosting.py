"""Static hosts, offline use, failures to load, and new editions."""

import re
import shutil
import threading
from pathlib import Path

import pytest
from playwright.sync_api import expect
from support.courses import SAMPLE, build_into
from support.pages import UNPACKED, Cell, wait_until_offline_ready

DRAWS = "import random; print(random.random(), np.random.rand())"

IS_WARMED_UP = "() => Object.keys(localStorage).some(key => /optimised$/.test(key))"


def test_after_one_visit_everything_works_offline(visitor, sample_site):
    host = visitor.serve(sample_site, "/my course/été/")
    page = visitor.open(host.url + "playground.html")
    wait_until_offline_ready(page)
    expect(page.locator("#status")).to_have_text("Works offline")
    host.close()

    page.goto(host.url)
    page.get_by_role("main").get_by_role("link", name="A lesson").click()
    wait_until_offline_ready(page)
    assert Cell(page, "/heights").run() == "350\n"
    code = "print(np.eye(2).sum(), __import__('xml.dom.minidom').__name__, 'é'.encode('cp1252'))"
    assert Cell(page, "/first").run(f"{code}\nplot([1, 2])") == "2.0 xml b'\\xe9'\n"
    page.get_by_role("link", name="Search").click()
    page.get_by_role("searchbox").fill("zebra")
    page.locator("#results").get_by_role("link", name="Examples").click()
    expect(page).to_have_title("A lesson · Sample")


def test_random_draws_differ_on_every_start_from_a_snapshot(visitor, sample_site):
    page = visitor.visit(sample_site, "playground.html")
    draws = Cell(page).run(DRAWS).split()
    wait_until_offline_ready(page)
    for _ in range(2):
        page.reload()
        draws += Cell(page).run().split()
    assert len(set(draws)) == 6


def test_a_return_visit_has_the_interpreter_from_the_service_worker(visitor, sample_site):
    """Chromium keeps compiled code only for such a response."""
    page = visitor.visit(sample_site, "playground.html")
    wait_until_offline_ready(page)
    with page.expect_response(re.compile("/python/wasm-")) as arrival:
        page.reload()
    assert arrival.value.from_service_worker
    assert arrival.value.headers["content-type"] == "application/wasm"
    assert Cell(page).run("print(6 * 7)") == "42\n"


def test_a_first_visit_has_chromium_store_the_machine_code(visitor, sample_site):
    page = visitor.visit(sample_site, "playground.html")
    page.wait_for_function(IS_WARMED_UP)
    browser, later = page.context.browser, page.context.new_page()

    def starts_from_stored_code():
        browser.start_tracing(categories=["disabled-by-default-devtools.timeline"])
        later.goto(page.url)
        expect(later.locator("html")).to_have_attribute("data-python", "ready")
        return b"v8.wasm.moduleCacheHit" in browser.stop_tracing()

    # V8 may still be optimising, and tells no page when it has finished.
    assert any(starts_from_stored_code() for _ in range(20))
    assert Cell(later).run("print(6 * 7)") == "42\n"


@pytest.mark.parametrize("part", ["?", "wasm-", "core-", "worker-"])
def test_damage_to_what_the_device_kept_means_a_normal_start(visitor, sample_site, part):
    page = visitor.visit(sample_site, "playground.html")
    wait_until_offline_ready(page)
    page.evaluate(
        f"""async (part) => {{
            const cache = {UNPACKED};
            const key = (await cache.keys()).find(({{ url }}) =>
                url.includes(part) && url.includes("?") === (part === "?"));
            const old = await cache.match(key);
            const bytes = new Uint8Array(await old.arrayBuffer());
            await cache.put(key, new Response(bytes.fill(7, bytes.length / 4), old));
        }}""",
        part,
    )
    page.reload()
    visitor.tolerated = [""]
    assert Cell(page).run("import random; print(random.Random(1).randrange(100))") == "17\n"


@pytest.mark.parametrize(
    ("part", "answer", "reason"),
    [
        ("wasm-", (403, "text/plain", b"no"), "403"),
        ("core-", (200, "text/html", b"<p>Blocked by policy"), "text/html"),
        ("unpack", (404, "text/plain", b""), "404"),
    ],
)
def test_a_failed_load_names_the_file_and_can_be_retried(
    visitor, sample_site, part, answer, reason
):
    visitor.tolerated = ["Failed to load resource"]
    host = visitor.serve(sample_site)
    host.intercept = lambda path: part in path and answer
    page = visitor.open(host.url + "lesson.html")
    expect(page.locator("#notices")).to_contain_text(part)
    text = Cell(page).run(state="error")
    assert part in text and reason in text
    host.intercept = lambda path: None
    Cell(page).press("Retry")
    assert Cell(page).text == "42\n"
    expect(page.locator("#notices")).to_be_empty()


def test_a_damaged_download_is_refused(visitor, sample_site):
    host = visitor.serve(sample_site)
    data = bytearray(next(sample_site.glob("python/core-*")).read_bytes())
    data[len(data) // 2] ^= 1
    host.intercept = lambda path: "core-" in path and (200, "application/octet-stream", data)
    assert "damaged" in Cell(visitor.open(host.url + "lesson.html")).run(state="error")


def test_from_a_file_lessons_read_and_say_how_to_serve(visitor, sample_site):
    page = visitor.open((sample_site / "lesson.html").as_uri())
    expect(page.get_by_text("python3 -m http.server")).to_be_visible()
    expect(Cell(page).button("Run")).to_be_hidden()
    expect(Cell(page).output).to_have_text("42")


def test_without_javascript_a_lesson_is_complete(visitor, sample_site):
    visitor.start(java_script_enabled=False)
    page = visitor.visit(sample_site, "lesson.html")
    expect(Cell(page, "/second").output).to_have_text("43")
    expect(Cell(page, "/curve").figures.locator("svg:visible").first).to_be_visible()
    expect(page.locator(".katex").first).to_be_visible()


def test_with_save_data_python_waits_for_run(visitor, sample_site):
    visitor.start().add_init_script(
        "Object.defineProperty(navigator, 'connection', { value: { saveData: true } })"
    )
    host = visitor.serve(sample_site)
    page = visitor.open(host.url + "lesson.html")
    page.wait_for_load_state("networkidle")
    assert not any("python/" in path or "service-worker" in path for path in host.requests)
    assert Cell(page).run() == "42\n"


def test_examples_run_in_a_frame_that_denies_storage(visitor, sample_site):
    host, platform = visitor.serve(sample_site), visitor.serve(sample_site)
    host.headers = {"Access-Control-Allow-Origin": "*"}  # As GitHub Pages sends.
    frame = f'<iframe sandbox="allow-scripts" src="{host.url}lesson.html" width=900 height=650>'
    platform.intercept = lambda path: (200, "text/html", frame.encode())
    inside = visitor.open(platform.url).frame_locator("iframe")
    cell = Cell(inside)
    assert cell.run("print(np.ones(2).sum()); plot([1, 2])") == "2.0\n"
    expect(inside.locator("#notices")).to_contain_text("Saving is off")
    cell.start("while True: pass")
    cell.press("Stop", "stopped")
    assert cell.run("1 + 1") == "2\n"


@pytest.fixture(scope="module")
def next_edition(builder, tmp_path_factory):
    course = shutil.copytree(SAMPLE, tmp_path_factory.mktemp("next") / "course")
    text = (course / "lesson.md").read_text("utf-8").replace("6 * 7", "6 * 8")
    text = text.replace("```python id=first", "```python id=new\n0\n```\n\n```python id=first")
    text = text.replace("id=heights", "id=renamed")
    (course / "lesson.md").write_text(text.replace("zebra", "giraffe"), "utf-8")
    return build_into(builder, course, course.parent / "site")


def look_for_an_edition(page):
    page.evaluate("dispatchEvent(new Event('online'))")


def finish_requests(page):
    """Wait for all that the sample lesson fetches once Python has started.

    A request that meets the old service worker as it stops makes Chromium put off the new one.
    """
    page.wait_for_function(IS_WARMED_UP)
    cell = Cell(page, "/curve")
    cell.figures.hover()
    expect(cell.button("Download SVG")).to_be_attached()
    page.wait_for_function(
        """(parts) => parts.every((part) =>
            performance.getEntriesByType("resource").some(({ name }) => name.includes(part)))""",
        arg=["/code-cache-", "/editor-"],
    )


def test_a_new_edition_is_offered_and_loses_nothing(visitor, sample_site, next_edition):
    host = visitor.serve(sample_site)
    page = visitor.open(host.url + "lesson.html")
    Cell(page, "/first").write("total = 1")
    Cell(page, "/heights").write("print('orphan')")
    wait_until_offline_ready(page)
    finish_requests(page)
    other_tab = visitor.open(host.url + "lesson.html")
    wait_until_offline_ready(other_tab)
    finish_requests(other_tab)

    host.folders["/a/b/"], host.requests = next_edition, []
    look_for_an_edition(page)
    update = page.get_by_role("button", name="Update")
    expect(update).to_be_visible()
    assert [path for path in host.requests if "/python/" in path or "/app/" in path] == []
    page.reload()
    expect(page.get_by_text("zebra")).to_be_visible()
    finish_requests(page)
    update.click()
    for tab in (page, other_tab):
        expect(tab.get_by_text("giraffe")).to_be_visible()

    cell = Cell(page, "/first")
    assert cell.code == "total = 1"
    expect(cell.root.locator(".offer")).to_contain_text("6 * 8")
    cell.button("Use the new version").click()
    assert cell.run() == "48\n"
    cell.button("Undo: bring back my edits").click()
    assert cell.code == "total = 1"
    page.goto(host.url + "progress.html")
    expect(page.locator("#other-code")).to_contain_text("print('orphan')")


def test_an_interrupted_update_leaves_the_old_edition(visitor, sample_site, next_edition):
    host = visitor.serve(sample_site)
    page = visitor.open(host.url + "lesson.html")
    wait_until_offline_ready(page)
    host.folders["/a/b/"] = next_edition
    host.intercept = lambda path: "progress.html" in path and (200, "text/html", b"<p>half a pa")
    visitor.tolerated = ["integrity", "Failed to fetch"]
    state = page.evaluate(
        """async () => {
            const worker = (await (await navigator.serviceWorker.ready).update()).installing;
            await new Promise((resolve) => (worker.onstatechange = resolve));
            return worker.state;
        }"""
    )
    assert state == "redundant"
    host.close()
    page.reload()
    assert Cell(page).run() == "42\n"


def test_two_courses_on_one_origin_keep_apart(visitor, sample_site, next_edition):
    host = visitor.serve(sample_site, "/")
    host.folders["/inner/"] = next_edition
    outer = visitor.open(host.url + "lesson.html")
    Cell(outer, "/first").write("print('outer')")
    wait_until_offline_ready(outer)
    inner = visitor.open(host.url + "inner/lesson.html")
    wait_until_offline_ready(inner)
    host.close()
    for page, text in ((outer, "outer\n"), (inner, "48\n")):
        page.reload()
        assert Cell(page, "/first").run() == text


def test_stopping_the_very_first_run_does_not_prevent_offline_use(visitor, sample_site):
    host, released = visitor.serve(sample_site), threading.Event()
    host.intercept = lambda path: "wasm-" in path and not released.wait()
    page = visitor.open(host.url + "playground.html")
    Cell(page).write("print('under way')\nwhile True: pass")
    Cell(page).button("Run").click()
    released.set()
    expect(Cell(page).output).to_contain_text("under way")
    Cell(page).press("Stop", "stopped")
    wait_until_offline_ready(page)


def changed(site, folder, change):
    """Return a copy of a site, with *change* made to the name and contents of each file."""
    for path in filter(Path.is_file, shutil.copytree(site, folder).rglob("*")):
        path.write_bytes(change(path.name, path.read_bytes()))
    return folder


def as_git_on_windows_and_netlify_leave_it(name, data):
    if name.endswith(".html"):
        data = re.sub(rb'<a href="(\w+)\.html"', rb"<a href='/a/b/\1'", data)
        data = data.replace(b"</body>", b"<div data-netlify-deploy-id='1'></div></body>")
    return data if 0 in data else data.replace(b"\n", b"\r\n")


def test_a_site_survives_git_and_a_host_that_rewrites_it(
    visitor, sample_site, next_edition, tmp_path
):
    first, second = (
        changed(site, tmp_path / name, as_git_on_windows_and_netlify_leave_it)
        for name, site in {"first": sample_site, "second": next_edition}.items()
    )
    host = visitor.serve(first)
    host.has_pretty_urls = True
    page = visitor.open(host.url + "lesson.html")
    assert page.url == host.url + "lesson"
    assert Cell(page, "/heights").run() == "350\n"
    wait_until_offline_ready(page)
    finish_requests(page)
    host.folders["/a/b/"] = second
    look_for_an_edition(page)
    page.get_by_role("button", name="Update").click()
    expect(page.get_by_text("giraffe")).to_be_visible()
    host.close()
    page.get_by_role("link", name="Playground").click()
    assert Cell(page).run("open('data/heights.csv', 'rb').read().count(13)") == "0\n"


def test_the_reader_is_told_of_an_update_that_cannot_be_stored(visitor, sample_site, next_edition):
    host = visitor.serve(sample_site)
    page = visitor.open(host.url + "lesson.html")
    Cell(page, "/first").write("total = 1")
    wait_until_offline_ready(page)
    host.folders["/a/b/"] = next_edition
    host.intercept = lambda path: "progress.html" in path and (200, "text/html", b"<p>Sign in")
    visitor.tolerated = ["integrity"]
    page.reload()
    expect(page.locator("#notices")).to_contain_text("could not be stored")
    page.get_by_role("button", name="Read it online").click()
    expect(page.get_by_text("giraffe")).to_be_visible()
    assert Cell(page, "/first").code == "total = 1"


def test_a_bad_download_is_not_left_in_the_browsers_cache(visitor, sample_site):
    host = visitor.serve(sample_site)
    host.headers = {"Cache-Control": "max-age=31536000, immutable"}

    def spoil_the_first_answer(path):
        if re.search("core-|stdlib-|heights", path) and host.requests.count(path) == 1:
            size = (sample_site / path.removeprefix("/a/b/")).stat().st_size
            return 200, "application/octet-stream", b"7" * size
        return None

    host.intercept = spoil_the_first_answer
    page = visitor.open(host.url + "lesson.html")
    assert Cell(page, "/heights").run() == "350\n"
    wait_until_offline_ready(page)


def test_a_pack_that_the_device_has_damaged_is_fetched_again(visitor, sample_site):
    page = visitor.visit(sample_site, "playground.html")
    assert Cell(page).run("print(np.ones(3).sum())") == "3.0\n"
    wait_until_offline_ready(page)
    copies = """(await Promise.all((await caches.keys()).map(async (name) => {
        const cache = await caches.open(name);
        const keys = (await cache.keys()).filter(({ url }) => url.includes("python/numpy-"));
        return keys.map((key) => [cache, key]);
    }))).flat()"""
    page.evaluate(
        f"""async () => {{
            while ({copies}.length < 2) await new Promise(requestAnimationFrame);
            for (const [cache, key] of {copies}) {{
                const bytes = new Uint8Array(await (await cache.match(key)).arrayBuffer());
                await cache.put(key, new Response(bytes.fill(7, bytes.length / 4)));
            }}
        }}"""
    )
    page.reload()
    assert Cell(page).run() == "3.0\n"


@pytest.mark.parametrize(("touch_points", "is_guarded"), [(5, True), (0, False)])
def test_an_ipad_runs_python_without_the_webassembly_that_crashes_it(
    visitor, sample_site, touch_points, is_guarded
):
    """An iPad says that it is a Mac. Each worker is made to note the modules that it compiles."""
    visitor.start(service_workers="block").add_init_script(
        f"""Object.defineProperty(navigator, "platform", {{ value: "MacIntel" }});
        Object.defineProperty(navigator, "maxTouchPoints", {{ value: {touch_points} }});
        const spy = `WebAssembly.Module = new Proxy(WebAssembly.Module, {{ construct(M, [bytes]) {{
            self.sawTrampoline ||= new TextDecoder().decode(bytes).includes("trampoline_call");
            return new M(bytes);
        }} }});`;
        Blob = new Proxy(Blob, {{ construct: (B, [parts, options]) =>
            new B(typeof parts[0] === "string" ? [spy, ...parts] : parts, options) }});"""
    )
    page = visitor.visit(sample_site, "playground.html")
    cell = Cell(page)
    cell.root.locator(".code").click()
    cell.editor.press("Meta+a")
    page.keyboard.insert_text("print(np.ones(3).sum(), sorted('ba'))")
    assert cell.run() == "3.0 ['a', 'b']\n"
    assert any(worker.evaluate("!!self.sawTrampoline") for worker in page.workers) != is_guarded
