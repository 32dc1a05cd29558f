"""Drive Chromium as a reader with a real profile on disk."""

import os
import platform
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from playwright.sync_api import BrowserContext, Page, Playwright

from benchmarks.host import Host
from benchmarks.peers import ENDING, PAGES
from likelab.browser import find_chromium, launch_chromium

QUIET = 4.0
"""Seconds of silence on the link after which a page's background work is taken to be over."""


@dataclass(frozen=True)
class Entry:
    """A page that runs a program: Likelab's, where Run must be pressed, or a peer's."""

    host: Host
    url: str
    is_peer: bool = False
    cell: int = 0


def lesson_at(host: Host, name: str, cell: int = 0) -> Entry:
    return Entry(host, f"{host.url}{name}.html", cell=cell)


@contextmanager
def fresh_profile(playwright: Playwright, width: int = 1280) -> Iterator[BrowserContext]:
    """Start a browser that has seen nothing. No other host resolves, and asking one is an error."""
    with TemporaryDirectory() as folder:
        context = playwright.chromium.launch_persistent_context(
            folder,
            executable_path=find_chromium(playwright),
            args=["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
            viewport={"width": width, "height": 900},
        )
        asked: list[str] = []
        context.on("request", lambda request: asked.append(request.url))
        context.set_default_timeout(120_000)
        context.pages[0].wait_for_timeout(500)  # The browser's own start is no part of a visit.
        try:
            yield context
        finally:
            context.close()
    if foreign := [url for url in asked if re.match(r"https?://(?!127\.0\.0\.1:)", url)]:
        raise RuntimeError(f"A page asked another host for {foreign[0]}")


def new_page(context: BrowserContext, start: str = "") -> Page:
    """Open a tab in which pages have the probe, and begin by calling *start*."""
    page = context.new_page()
    script = (PAGES / "probe.js").read_text("utf-8")
    page.add_init_script(script + (f"globalThis.outcome = {start};" if start else ""))
    return page


def visit(context: BrowserContext, entry: Entry, slowdown: int = 1) -> tuple[Page, dict[str, Any]]:
    """Return the page and its first result: `seconds` since navigation began, and `text`."""
    start = f"probe.printed({ENDING!r})" if entry.is_peer else f"probe.firstRun({entry.cell})"
    page = new_page(context, start)
    slow_down(page, slowdown)
    before = entry.host.link.sent
    page.goto(entry.url, wait_until="commit")
    return page, page.evaluate("outcome") | {"bytes": entry.host.link.sent - before}


def slow_down(page: Page, times: int) -> None:
    """Slow the page's main thread. Chromium cannot slow a worker."""
    if times > 1:
        page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": times})


def settle(page: Page, entry: Entry) -> None:
    """Wait until the page has stored whatever it stores for the next visit."""
    if not entry.is_peer:
        page.evaluate("probe.offline()")
    page.wait_for_timeout(1000 * QUIET)
    while time.monotonic() < entry.host.link.free_at + QUIET:
        page.wait_for_timeout(100)


def open_settled(context: BrowserContext, entry: Entry) -> Page:
    page, _ = visit(context, entry)
    settle(page, entry)
    return page


def edit(page: Page, index: int, code: str) -> None:
    cell = page.locator("[data-cell]").nth(index)
    cell.locator(".code").click()
    cell.get_by_role("textbox").fill(code)


def machine(playwright: Playwright) -> str:
    """Describe the hardware and the browser."""
    info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    browser = launch_chromium(playwright)
    version = browser.version
    browser.close()
    processor = model[1] if model else platform.processor() or platform.machine()
    return f"{processor}, {os.cpu_count()} cores, {platform.system()}; Chromium {version}"
