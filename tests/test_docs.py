"""The manual's examples and commands run, and its links lead somewhere."""

import re
import shlex
import subprocess
import sys

import pytest
from support.courses import ROOT, serving

from likelab.cli import main
from likelab.course.markdown import PARSER, slug

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
# A whole benchmark takes many minutes. These options come last, and pick a small part of it.
SLICES = {
    "benchmarks.speed": ["--only=rebuild", "--runs=1"],
    "benchmarks.scale": ["--only=outputs"],
    "benchmarks.grader": ["--seeds=1"],
    "benchmarks.classes": ["--students=3", "--exercises=2", "--loops=0"],
}
# These need another Python or other people's books, so only their options are checked.
ELSEWHERE = {"benchmarks." + name for name in ("answers", "books", "books.timing", "examples")}


def fences(page, language):
    tokens = PARSER.parse(page.read_text("utf-8"))
    return [token.content for token in tokens if token.type == "fence" and token.info == language]


def having(language):
    return pytest.mark.parametrize(
        "page", [page for page in PAGES if fences(page, language)], ids=lambda page: page.name
    )


@having("python")
def test_examples_run_in_pyodide(python, page):
    for code in fences(page, "python"):
        run = python.run(code)
        assert run.status == "done", (code, run.error)


@pytest.mark.slow
@having("sh")
def test_commands_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for line in "".join(fences(page, "sh")).splitlines():
        words = shlex.split(line, comments=True)
        if words[:2] == ["python3", "build.py"]:
            program, arguments = [sys.executable, ROOT / "build.py"], words[2:]
        elif words[0] == "likelab":
            program, arguments = [sys.executable, "-m", "likelab"], words[1:]
        elif words[2] in ELSEWHERE:
            usage = subprocess.check_output([sys.executable, *words[1:3], "--help"], cwd=ROOT)
            assert {word.encode() for word in words if word[:2] == "--"} <= set(usage.split())
            continue
        else:
            assert words[:2] == [".venv/bin/python", "-m"]
            command = [sys.executable, *words[1:], *SLICES[words[2]]]
            assert re.search(rb"\d", subprocess.check_output(command, cwd=ROOT))
            continue
        if arguments[:1] == ["serve"]:
            with serving(program, *arguments[1:]) as url:
                assert url.startswith("http://localhost:")
        elif arguments[:1] == ["test"]:  # This test is itself part of that command's work.
            subprocess.run([*program, *arguments, "--collect-only", "-qq"], check=True)
        elif words[0] == "likelab":
            assert main(arguments) == 0
        else:
            subprocess.run([*program, *arguments, "--mirror=none"], check=True)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for token in PARSER.parse(page.read_text("utf-8")):
        for child in token.children or ():
            target = str(child.attrs.get("href") or child.attrs.get("src") or "")
            if target and "://" not in target:
                file, _, anchor = target.partition("#")
                path = page.parent / file if file else page
                assert path.exists(), target
                if anchor:
                    headings = re.findall(r"(?m)^#+ (.*)", path.read_text("utf-8"))
                    assert anchor in map(slug, headings), target
