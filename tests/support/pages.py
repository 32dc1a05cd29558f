"""Use a page as a reader does, through the roles and attributes that the manual promises."""

import os
import re
import subprocess
import sys

from playwright.sync_api import expect

expect.set_options(timeout=60_000)
ENDED = re.compile("done|error|stopped|waiting")

UNPACKED = "await caches.open((await caches.keys()).find((name) => name.includes('unpacked')))"


class Cell:
    def __init__(self, page, name=None):
        self.page = page
        selector = f'[data-cell$="{name}"]' if name else "[data-cell]"
        self.root = page.locator(selector).first
        self.output = self.root.locator("[data-output]")
        self.editor = self.root.locator(".code").get_by_role("textbox")
        self.figures = self.root.locator("figure")

    def button(self, name):
        return self.root.get_by_role("button", name=name, exact=True)

    def write(self, code):
        self.root.locator(".code").click()
        self.editor.press("ControlOrMeta+a")
        self.editor.page.keyboard.insert_text(code)

    def expect_state(self, state):
        expect(self.root).to_have_attribute("data-state", state)

    def press(self, name, state="done"):
        self.button(name).click()
        self.expect_state(ENDED)
        assert self.root.get_attribute("data-state") == state, self.text

    def run(self, code=None, state="done"):
        if code is not None:
            self.write(code)
        self.press("Run", state)
        return self.text

    def start(self, code):
        """Run code that does not end by itself, and wait until it has begun."""
        self.write(f"print('under way')\n{code}")
        self.button("Run").click()
        expect(self.output).to_contain_text("under way")

    def answer(self, text, state):
        self.output.get_by_role("textbox").fill(text)
        self.output.get_by_role("textbox").press("Enter")
        self.expect_state(ENDED)
        assert self.root.get_attribute("data-state") == state, self.text

    @property
    def text(self):
        return self.output.text_content()

    @property
    def code(self):
        self.root.locator(".code").click()
        expect(self.editor).to_be_visible()
        return "\n".join(self.root.locator(".cm-line").all_text_contents())


def wait_until_offline_ready(page):
    expect(page.locator("html")).to_have_attribute("data-offline", "ready")


def wait_until_kept(page, pattern):
    """Wait until the device's cache of unpacked files has an address that matches *pattern*."""
    page.evaluate(
        """async (pattern) => {
            const patience = AbortSignal.timeout(120_000);
            for (; !patience.aborted; await new Promise(requestAnimationFrame)) {
                const name = (await caches.keys()).find((name) => name.includes("unpacked"));
                const keys = name ? await (await caches.open(name)).keys() : [];
                if (keys.some(({ url }) => url.match(pattern))) return;
            }
            throw new Error(`Nothing that matches ${pattern} was kept.`);
        }""",
        pattern,
    )


def return_to(page):
    """Reload once the device has the whole interpreter, so that the first worker is to stay."""
    wait_until_kept(page, "^[^&]*python/wasm-[^&]*$")
    page.reload()


def downloaded(page, press, folder):
    with page.expect_download() as download:
        press.click()
    path = folder / download.value.suggested_filename
    download.value.save_as(path)
    return path


def on_a_desktop(program, site):
    """Run with nothing of ours but the wheel that the site offers."""
    script = f"import sys, runpy; sys.path.insert(0, {str(next(site.glob('*.whl')))!r}); "
    script += f"runpy.run_path({program.name!r}, run_name='__main__')"
    env = os.environ | {"MPLBACKEND": "agg", "PYTHONUTF8": "1"}
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=program.parent, env=env, capture_output=True
    )
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout.decode()


def upload(page, name, text):
    file = {"name": name, "mimeType": "text/plain", "buffer": text.encode()}
    page.get_by_label("Add files").set_input_files(file)


def findings(page, axe):
    page.evaluate(axe)
    # Describing every element that passes would take twice as long as the checks.
    options = {"rules": {"target-size": {"enabled": True}}, "resultTypes": ["violations"]}
    script = "(options) => axe.run({ ...options, preload: false }).then((all) => all.violations)"
    found = page.evaluate(script, options)
    return [(v["id"], node["html"][:200]) for v in found for node in v["nodes"][:2]]
