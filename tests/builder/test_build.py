"""Whole builds, in real Pyodide."""

import io
import json
import re
import shutil
from base64 import b64encode
from dataclasses import replace

import pytest
from PIL import Image
from support.courses import SAMPLE, write_course

from likelab.bundle import bundle
from likelab.cli import main
from likelab.errors import BuildError
from likelab.memo import Memo
from likelab.paths import SITE


def png():
    data = io.BytesIO()
    Image.new("RGB", (30, 20)).save(data, "png")
    return data.getvalue()


def page_of(builder, folder, files, name="a.html"):
    return builder.build(write_course(folder, files)).files[name].decode()


def test_markdown_becomes_a_page_with_its_results(builder, tmp_path):
    lesson = """
        # Title <i>

        > [!TIP] Try
        > It costs $5 or $6, and $x^2$. <!-- a private note -->

        | a |
        |---|
        | ![dot](dot.png) |

        ```python input=Ada
        import sys, tools
        print(sys.platform, tools.NAME, input())
        ```

        ```python raises
        1 / 0
        ```

        ```python static
        never run
        ```
    """
    html = page_of(
        builder, tmp_path, {"a.md": lesson, "dot.png": png(), "tools.py": "NAME = '<b>'"}
    )
    assert "emscripten &lt;b&gt; Ada" in html and "ZeroDivisionError" in html
    assert html.count("data-cell=") == 2 and html.count('class="katex"') == 1
    assert 'class="callout tip"' in html and "$5 or $6" in html and "private" not in html
    assert re.search(r'<img src="files/\w+/dot.png" alt="dot" width="30" height="20"', html)


@pytest.mark.parametrize(
    ("text", "told"),
    [
        (
            "```python\nx = 1\nx / 0\n```",
            r"a.md:5: This example fails:(?s:.*)ZeroDivision(?s:.*)raises",
        ),
        ("```python raises\n1\n```", r"a.md:4: This example raises no error"),
        ("```python\ninput()\n```", r"a.md:4: This example waits for input"),
        ("```python\nimport pandas\n```", r"a.md:4: (?s:.*)under packages"),
        ("```python quotes=3\n1 + 1\n```\nIt is 3.", r"a.md:3: The prose quotes 3"),
        ("Text\nand $\\frak{$.", r"a.md:4: This is not valid TeX"),
    ],
)
def test_a_fault_stops_the_build(builder, tmp_path, text, told):
    with pytest.raises(BuildError, match=told):
        page_of(builder, tmp_path, {"a.md": f"# A\n\n{text}\n"})


def test_an_endless_example_leaves_the_previous_site(builder, tmp_path, monkeypatch, capsys):
    course, out = write_course(tmp_path / "c", {"a.md": "# A"}), tmp_path / "out"
    command = ["build", str(course), "--out", str(out), "--mirror", "none"]
    assert main(command) == 0
    assert re.search(r"first visit \d\.\d MB.*total \d+\.\d MB", capsys.readouterr().out)
    before = (out / "a.html").read_bytes()
    write_course(course, {"a.md": "# B\n```python\nwhile True: pass\n```"})
    monkeypatch.setenv("LIKELAB_TIME_LIMIT", "0.5")
    assert main(command) == 1
    assert "a.md:3: This example did not end" in capsys.readouterr().err
    assert (out / "a.html").read_bytes() == before


def test_the_same_course_gives_the_same_bytes(builder, tmp_path):
    copy = shutil.copytree(SAMPLE, tmp_path / "elsewhere")
    for path in copy.rglob("*.md"):
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    write_course(copy, {".env": "secret", "marks.csv": "secret"})
    first, second = builder.build(SAMPLE), replace(builder, memo=Memo(":memory:")).build(copy)
    assert [name for name, data in first.files.items() if second.files.get(name) != data] == []
    assert first.files.keys() == second.files.keys()


def test_the_pages_code_does_not_depend_on_where_likelab_is_installed(builder, tmp_path):
    elsewhere = shutil.copytree(SITE, tmp_path / "site", ignore=lambda *_: ["node_modules"])
    with (elsewhere / "bundle.mjs").open("a") as script:
        script.write("// This keeps the bundle from being recalled.\n")
    ours, theirs = (
        {path.name: path.read_bytes() for path in made.folder.rglob("*.*")}
        for made in (builder.bundle, bundle(elsewhere))
    )
    assert [name for name in ours | theirs if ours.get(name) != theirs.get(name)] == []


def test_a_changed_data_file_changes_the_results(builder, tmp_path):
    for word in ("aardvark", "aardwolf"):
        files = {"a.md": "```python\nprint(open('x.txt').read())\n```", "x.txt": word}
        assert word in page_of(builder, tmp_path, files)


def test_a_credit_is_typeset_and_linked_like_a_lesson(builder, tmp_path):
    files = {
        "course.toml": "data = ['data', 'exercises/*.csv']",
        "a.md": "# A",
        "data/x.csv": "1",
        "data/x.md": "In $m^2$, for [this lesson](../a.md).",
        "exercises/x.csv": "1",
        "exercises/x.md": "The answer is secret.",
    }
    html = page_of(builder, tmp_path, files, "credits.html")
    assert html.count('class="katex"') == 1 and "app/maths-" in html
    assert '<a href="a.html">this lesson' in html and "secret" not in html
    with pytest.raises(BuildError, match=r"x.md:2: The link to ../b.md leads to no lesson"):
        page_of(builder, tmp_path, {"data/x.md": "See\n[this](../b.md)."})
    with pytest.raises(BuildError, match=r"Did you mean \.\./a\.md"):
        page_of(builder, tmp_path, {"data/x.md": "See [this](a.md)."})


def test_a_notebook_is_a_lesson_as_it_stands(builder, tmp_path):
    text = "# Lines\nSo \\begin{align} x &= 1 \\\\ y &= 2 \\end{align}\n\n"
    text += "$$ a $$and $b$ ![p](attachment:p.png)"
    attached = {"p.png": {"image/png": b64encode(png()).decode()}}
    code = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    cells = [
        {"cell_type": "markdown", "metadata": {}, "source": text, "attachments": attached},
        code | {"source": "%pylab inline\nx = linspace(0, 1, 3)"},
        code | {"source": "%matplotlib inline\nplt.plot(x)\nprint(x * 4)"},
    ]
    notebook = json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": cells})
    html = page_of(builder, tmp_path, {"a.ipynb": notebook})
    assert "[0. 2. 4.]" in html and html.count("<figure") == 1 and 'width="30"' in html
    assert (html.count('class="katex"'), html.count('class="katex-display"')) == (3, 2)


@pytest.mark.parametrize(
    ("file", "old", "new", "told"),
    [
        ("exercises/mean.md", "return 0", "return sum(xs) / len(xs)", "The starter passes"),
        ("exercises/mean.md", "return sum(xs)\n", "return sum(xs) / len(xs)\n", "total passes"),
        (
            "exercises/mean.md",
            "agrees(mean, l",
            "agrees(mean, given([1, 3]))  # l",
            "line 21, .* //",
        ),
        ("lesson.md", "plot(ys)", "ys[2]", "fails with 'points' at 2"),
    ],
)
def test_check_finds_what_a_build_does_not(builder, tmp_path, file, old, new, told):
    course = shutil.copytree(SAMPLE, tmp_path / "course")
    (course / file).write_text((course / file).read_text().replace(old, new))
    with pytest.raises(BuildError, match=told):
        builder.check(course)


def test_check_proves_an_exercise_again_only_when_it_changes(builder, tmp_path, monkeypatch):
    course = shutil.copytree(SAMPLE, tmp_path / "course")
    runs = builder.check(course)
    graded, run = [], builder.python.run

    def watched(code, **request):
        graded.extend([code] * ("def mean" in code))
        return run(code, **request)

    monkeypatch.setattr(builder.python, "run", watched)
    assert (builder.check(course), graded) == (runs, [])
    path = course / "exercises/mean.md"
    path.write_text(path.read_text().replace("return 0", "return 1"))
    builder.check(course)
    assert graded
