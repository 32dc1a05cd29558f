"""The commands, as a teacher types them."""

import os
import socket
import subprocess
import sys
from contextlib import closing, nullcontext
from dataclasses import replace
from types import SimpleNamespace

import pytest
import yaml
from playwright.sync_api import expect
from support.courses import ROOT, serving, write_course
from support.host import Host
from support.pages import Cell, wait_until_offline_ready

from likelab.cli import main
from likelab.course.config import load_config
from likelab.course.load import load_course
from likelab.paths import SITE


def test_serve_follows_edits_and_shows_errors(browser, tmp_path):
    main(["new", str(tmp_path / "c")])
    lesson = tmp_path / "c" / "waiting-times.md"
    text = lesson.read_text("utf-8")
    with (
        serving([sys.executable, ROOT / "build.py"], tmp_path / "c") as url,
        browser.new_context() as context,
    ):
        page = context.new_page()
        page.goto(url + "waiting-times.html")
        assert Cell(page).run() == "mean gap: 9.5\n"
        expect(page.locator("html")).to_have_attribute("data-offline", "ready")
        lesson.write_text(text.replace("len(gaps)", "len(gapz)"), "utf-8")
        expect(page.get_by_role("alert")).to_contain_text("waiting-times.md:17")
        lesson.write_text(text.replace("mean gap:", "average:"), "utf-8")
        expect(Cell(page).output).to_have_text("average: 9.5")
        expect(page.get_by_role("alert")).to_have_count(0)
        for file in (lesson, tmp_path / "c" / "index.md", tmp_path / "c" / "course.toml"):
            file.rename(file.with_name(f"_{file.name}"))
        (tmp_path / "c" / "other.md").write_text("# Other")
        expect(page.get_by_role("link", name="Go to its home page")).to_be_visible()
        lesson.write_text("# Back again")
        expect(page.get_by_role("heading", name="Back again")).to_be_visible()


@pytest.mark.parametrize(
    ("lesson", "shown"), [("# Mine", "Mine"), ("```python\nprnit(1)\n```", "NameError")]
)
def test_serve_displaces_a_site_that_was_on_its_port(browser, sample_site, tmp_path, lesson, shown):
    (tmp_path / "index.md").write_text(lesson)
    with browser.new_context() as context:
        page = context.new_page()
        with closing(Host({"/": sample_site})) as host:
            page.goto(host.url)
            wait_until_offline_ready(page)
        with serving([sys.executable, ROOT / "build.py"], tmp_path, port=host.server_port):
            page.reload()
            expect(page.locator("body")).to_contain_text(shown)


def test_a_busy_port_is_explained(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main(["serve", "--port", str(taken.getsockname()[1])]) == 1
    assert "another program is using it" in capsys.readouterr().err


def test_new_starts_from_either_course_and_overwrites_nothing(tmp_path, capsys):
    assert main(["new", str(tmp_path / "Stats 101"), "--full"]) == 0
    ours, folder = SITE / "course", tmp_path / "Stats 101"
    assert load_config(folder) == replace(load_config(ours), id="stats-101")
    for path in ours.rglob("*.*"):
        if path.name != "course.toml" and path.suffix != ".pyc":
            assert (folder / path.relative_to(ours)).read_bytes() == path.read_bytes()
    workflow = yaml.safe_load((folder / ".github/workflows/pages.yml").read_bytes())
    assert {"run": "likelab build . --out dist"} in workflow["jobs"]["publish"]["steps"]
    assert main(["new", str(folder)]) == 1
    printed = capsys.readouterr()
    assert "not empty" in printed.err and "python3 build.py serve" in printed.out


@pytest.mark.parametrize(
    ("code", "status", "told"),
    [
        ("plot(np.arange(slider('n', 3, 9)))\n6 * 7", 0, "42\ndrew 1"),
        ("import math\nmath.log(0)", 1, "The log of 0"),
    ],
)
def test_run_draws_with_matplotlib(tmp_path, monkeypatch, capsys, code, status, told):
    from matplotlib import pyplot

    monkeypatch.setitem(os.environ, "MPLBACKEND", "agg")
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr(pyplot, "show", lambda: print("drew", len(pyplot.gca().lines)))
    (tmp_path / "program.py").write_text(code)
    assert main(["run", str(tmp_path / "program.py")]) == status
    pyplot.close("all")
    assert told in "".join(capsys.readouterr())


def test_new_copes_with_a_finder_file_a_space_and_a_narrow_console(tmp_path):
    folder = write_course(tmp_path / "my 课", {".DS_Store": ""})
    command = [sys.executable, "-m", "likelab", "new", folder]
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    made = subprocess.run(command, capture_output=True, env=environment, cwd=ROOT, check=True)
    assert b'serve "' in b" ".join(made.stdout.split())
    assert load_course(folder).lessons


def test_every_only_is_checked(monkeypatch):
    checked = []
    builder = SimpleNamespace(check=lambda course, *only: checked.extend(only) or 1)
    monkeypatch.setattr("likelab.cli._open_builder", lambda mirror: nullcontext(builder))
    assert main(["check", "--only", "a.md", "--only", "b.md"]) == 0
    assert checked == ["a.md", "b.md"]


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere file names are always UTF-8")
def test_a_course_builds_in_the_c_locale(tmp_path):
    lesson = "# Été\n\n```python\nopen('données.txt').read()\n```"
    write_course(tmp_path / "c", {"leçon.md": lesson, "données.txt": "café"})
    command = [sys.executable, "-m", "likelab", "build", "c", "--out=été", "--mirror=none"]
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0"}
    subprocess.run(command, cwd=tmp_path, env=ascii_only, check=True)
    assert "café" in (tmp_path / "été" / "leçon.html").read_text("utf-8")
