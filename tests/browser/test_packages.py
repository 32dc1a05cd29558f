"""NumPy and the optional packages, in the page."""

from playwright.sync_api import expect
from support.pages import UNPACKED, Cell, wait_until_kept, wait_until_offline_ready


def test_real_packages_show_their_figures_and_tables(full_playground):
    cell = full_playground
    code = "import matplotlib.pyplot as plt\nplt.plot([1, 2]); plt.title('Real'); plt.show()\n"
    assert cell.run(code + "plt.hist([1, 2, 2])") == ""
    expect(cell.figures).to_have_count(2)
    expect(cell.figures.first.get_by_role("img")).to_have_attribute(
        "alt", "A matplotlib figure, Real"
    )

    cell.run("import pandas as pd\npd.DataFrame({'<b>': [1.5, 2], 'name': ['a b', 'c']})")
    assert cell.output.get_by_role("columnheader").all_text_contents() == ["", "<b>", "name"]
    assert cell.output.get_by_role("cell").all_text_contents() == ["1.5", "a b", "2.0", "c"]
    expect(cell.figures).to_have_count(0)

    code = "from scipy.optimize import brentq\nround(brentq(lambda x: x * x - 2, 0, 2), 6)"
    assert cell.run(code) == "1.414214\n"


def test_a_light_build_stands_in_and_names_what_it_lacks(playground):
    playground.run("import matplotlib.pyplot as plt\nplt.plot([1, 2]); plt.show()")
    expect(playground.figures).to_have_count(1)
    expect(playground.root.locator(".notes")).to_contain_text("no matplotlib")
    assert "needs the scipy package" in playground.run("import scipy.optimize", "error")
    assert "'pandas'" in playground.run("import pandas", "error")


def test_numpy_is_fetched_only_by_code_that_uses_it(visitor, sample_site):
    visitor.start(service_workers="block")
    host = visitor.serve(sample_site)
    cell = Cell(visitor.open(host.url + "playground.html"))
    assert cell.run("np = 'mine'\nprint(np.upper())") == "MINE\n"
    assert not any("numpy" in path for path in host.requests)
    assert cell.run("print(np.ones(3).sum())") == "3.0\n"
    assert any("numpy" in path for path in host.requests)


def test_a_random_cell_that_ends_in_a_label_does_not_fetch_matplotlib(visitor, full_site):
    cell = Cell(visitor.visit(full_site, "playground.html"))
    cell.run("import random\nhist([random.random() for _ in range(9)])\nxlabel('x')")
    assert [url for url in visitor.requests if "matplotlib" in url] == []


def test_optional_packages_are_kept_on_request(visitor, full_site):
    host = visitor.serve(full_site)
    page = visitor.open(host.url + "playground.html")
    wait_until_offline_ready(page)
    assert not any("scipy" in path for path in host.requests)
    page.get_by_role("button", name="Keep the optional packages").click()
    expect(page.locator("#offline")).to_contain_text("So do its packages")
    host.close()
    page.reload()
    assert Cell(page).run("from scipy.special import comb\nprint(comb(5, 2))") == "10.0\n"


def test_formulas_and_arrays_are_fetched_only_for_figures_that_use_them(visitor, sample_site):
    visitor.start(service_workers="block")
    host = visitor.serve(sample_site)
    cell = Cell(visitor.open(host.url + "playground.html"))
    cell.run("hist([1, 2, 2], label='$5 to $6')")
    expect(cell.figures).to_have_count(1)
    assert not any("numpy" in path or "formulas" in path for path in host.requests)
    assert cell.run("print(hist([1, 2, 2], 2, label='$e^{ab}$')[0] * 2)") == "[2. 4.]\n"
    expect(cell.figures.get_by_role("img", name="e^(ab)", exact=True)).to_be_visible()


def test_formulas_are_typeset_offline(visitor, sample_site):
    host = visitor.serve(sample_site)
    page = visitor.open(host.url + "playground.html")
    wait_until_offline_ready(page)
    host.close()
    page.reload()
    Cell(page).run("title('$e^{ab}$')")
    expect(page.get_by_role("img", name="e^(ab)", exact=True)).to_be_visible()


STACK = """import matplotlib.pyplot as plt, pandas as pd
from scipy import integrate, stats
plt.title("Text needs the fonts")
print(pd.Series([1, 2]).mean(), integrate.quad(stats.norm.pdf, 0, 9)[0].__round__(6))"""
COMMANDS = """globalThis.commands = [];
Worker.prototype.postMessage = new Proxy(Worker.prototype.postMessage, {
    apply(post, worker, values) {
        commands.push(values[0].command?.[0]);
        return Reflect.apply(post, worker, values);
    },
});"""
DAMAGE = f"""async (pattern) => {{
    const cache = {UNPACKED};
    const key = (await cache.keys()).find(({{ url }}) => url.match(pattern));
    const bytes = new Uint8Array(await (await cache.match(key)).arrayBuffer());
    await cache.put(key, new Response(bytes.fill(7, bytes.length / 2)));
}}"""
DROP_INTERPRETER = f"""async () => {{
    const cache = {UNPACKED};
    await cache.delete(JSON.parse(document.getElementById("likelab-site").text).python.wasm.url);
}}"""
SNAPSHOT, PACK = "&.*matplotlib-.*scipy-", "python/matplotlib-[^&]*$"


def test_a_return_visit_starts_from_a_snapshot_unless_anything_is_damaged(visitor, full_site):
    visitor.start(service_workers="block").add_init_script(COMMANDS)
    page = visitor.visit(full_site, "playground.html")

    def run(code=None):
        assert Cell(page).run(code) == "1.5 0.5\n"
        image = Cell(page).figures.get_by_role("img").get_attribute("src")
        for pattern in (SNAPSHOT, PACK):
            wait_until_kept(page, pattern)
        return image, "prepare" in page.evaluate("commands")

    image, has_imported = run(STACK)
    assert has_imported
    page.reload()
    assert run() == (image, False)
    page.evaluate(DROP_INTERPRETER)  # The part that a first visit starts on cannot link.
    page.reload()
    assert run() == (image, False)
    assert Cell(page).run(STACK + "\nimport scipy.fft; scipy.fft.fft([1, 1])[0].real.item()")
    assert Cell(page).text == "1.5 0.5\n2.0\n"
    Cell(page).write(STACK)
    for damaged in (PACK, SNAPSHOT):
        page.evaluate(DAMAGE, damaged)
        page.reload()
        assert run() == (image, True)
