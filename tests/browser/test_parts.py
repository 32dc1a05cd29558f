"""A first visit starts on part of the interpreter and of each large package, and gets the rest."""

import hashlib
import re
import threading

import pytest
from playwright.sync_api import expect
from support.courses import build_into
from support.pages import Cell, wait_until_kept, wait_until_offline_ready

from likelab.builder import open_builder
from likelab.runtime.interpreter import adapt
from likelab.tools import node_modules

TYPICAL = """
import math, random
def area(r):
    return math.pi * r**2
sizes = sorted(area(random.uniform(1, 2)) for _ in range(50))
plot(sizes, color="C2")
xlabel("size θ")
print(f"{area(2):.2f}", len(sizes))
"""
# Each reads one of the tables that the first part lacks, and none of the packs beyond the core.
RARE = [
    "print(ascii(eval(r\"'\\N{SNOWMAN}\\N{LATIN SMALL LETTER ETH}'\")))",
    "print('☃'.encode('ascii', 'namereplace'))",
    "print(__import__('_codecs_jp').getcodec('shift_jis').encode('日本'))",
    "print(__import__('_codecs_tw').getcodec('big5').decode(b'\\xa4\\xa4')[0] == '中')",
]


def hold(host, part):
    """Answer no request for this *part* until the event that is returned is set."""
    released = threading.Event()
    host.intercept = lambda path: part in path and not released.wait(120)
    return released


def printed_by(code, capsys):
    capsys.readouterr()
    exec(code)
    return capsys.readouterr().out


def test_typical_examples_need_only_the_first_part(visitor, sample_site):
    host = visitor.serve(sample_site)
    host.withhold("wasm-rest")
    page = visitor.open(host.url + "lesson.html")
    assert Cell(page, "/second").run() == "43\n"
    assert Cell(page, "/heights").run() == "350\n"
    Cell(page, "/curve").run()
    cell = Cell(page, "/first")
    assert cell.run(TYPICAL) == "12.57 50\n"
    assert "NameError" in cell.run("prnit(1)", "error")
    cell.start("while True: pass")
    cell.press("Stop", "stopped")
    assert cell.run("1 + 1") == "2\n"
    [first], [rest] = (sample_site.glob(f"python/wasm-{part}-*") for part in ("first", "rest"))
    assert first.stat().st_size < 1.25e6 < rest.stat().st_size


@pytest.mark.parametrize("code", RARE[::2])
def test_a_run_that_needs_the_rest_waits_and_loses_nothing(visitor, sample_site, code, capsys):
    host = visitor.serve(sample_site)
    released = hold(host, "wasm-rest")
    page = visitor.open(host.url + "lesson.html")
    drawn = Cell(page, "/first").run("import time\ntotal = time.perf_counter()\nprint(total)")
    cell = Cell(page, "/second")
    cell.write(f"print(total)\n{code}")
    cell.button("Run").click()
    expect(page.locator("html")).to_have_attribute("data-python", "loading")
    released.set()
    cell.expect_state("done")
    assert cell.text == drawn + printed_by(code, capsys)


def test_the_whole_takes_over_and_the_first_parts_snapshot_suits_it(visitor, sample_site, capsys):
    host = visitor.serve(sample_site)
    page = visitor.open(host.url + "playground.html")
    wait_until_offline_ready(page)
    host.close()
    kept = page.evaluate(
        """async () => {
            const { url } = JSON.parse(document.getElementById("likelab-site").text).python.wasm;
            const bytes = await (await caches.match(url)).arrayBuffer();
            return [...new Uint8Array(await crypto.subtle.digest("SHA-256", bytes))];
        }"""
    )
    whole, _ = adapt((node_modules() / "pyodide" / "pyodide.asm.wasm").read_bytes())
    assert bytes(kept) == hashlib.sha256(whole).digest()
    code = "\n".join(RARE)
    for _ in range(2):
        visitor.requests.clear()
        assert Cell(page).run(code) == printed_by(code, capsys)
        assert [url for url in visitor.requests if re.search("wasm-(first|rest)", url)] == []
        page.reload()


def test_a_wait_for_the_rest_can_fail_and_be_retried(visitor, sample_site, capsys):
    visitor.tolerated = ["Failed to load resource"]
    visitor.start(service_workers="block")
    host = visitor.serve(sample_site)
    host.intercept = lambda path: "wasm-rest" in path and (403, "text/plain", b"no")
    cell = Cell(visitor.open(host.url + "playground.html"))
    assert cell.run("6 * 7") == "42\n"
    assert "wasm-rest" in cell.run(RARE[0], "error")
    host.intercept = lambda path: None
    cell.press("Retry")
    assert cell.text == printed_by(RARE[0], capsys)


def test_a_package_runs_without_its_rest_and_then_works_offline_in_full(visitor, full_site):
    host = visitor.serve(full_site)
    released = hold(host, ".rest-")
    page = visitor.open(host.url + "playground.html")
    cell = Cell(page)
    code = "import pandas as pd\nprint(pd.Series([1, 2]).sum())"
    assert cell.run(code) == "3\n"
    wait_until_offline_ready(page)
    released.set()
    for name in ("pandas", "pytz"):
        wait_until_kept(page, f"^[^&]*python/{name}.rest")
    host.close()
    page.reload()
    rare = "print(__import__('pandas.io.sas.sas7bdat').io.sas.sas7bdat.SAS7BDATReader.__name__)"
    assert cell.run(f"{code}\n{rare}") == "3\nSAS7BDATReader\n"


def test_a_page_fetches_its_first_cells_packs_before_run(visitor, tmp_path):
    course = tmp_path / "course"
    course.mkdir()
    (course / "course.toml").write_text('title = "Arrays"\n')
    (course / "a.md").write_text("# A\n\n```python id=a\nimport numpy\nprint(numpy.e // 1)\n```\n")
    with open_builder("none") as builder:
        site = build_into(builder, course, tmp_path / "site")
    host = visitor.serve(site)
    visitor.start(service_workers="block")
    with visitor.context.expect_event("request", lambda request: "python/numpy-" in request.url):
        page = visitor.open(host.url + "a.html")
    assert Cell(page).run() == "2.0\n"
    fetched = [path for path in host.requests if "/python/" in path]
    assert len(fetched) == len(set(fetched))
