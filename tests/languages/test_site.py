"""A site in the pseudo-language, in a browser: nothing is left in English, and it is mirrored."""

import json
import re

import pytest
from playwright.sync_api import expect
from support.courses import build_into, write_course
from support.pages import Cell, downloaded, wait_until_offline_ready
from support.pseudo import pseudo, write_pseudo_catalogue

# The course's own words are Hebrew and its names in code are short, so any English is Likelab's.
W = "שלום עולם"
EXERCISE = f"""\
# {W}

{W} `f(xs)`.

## Starter

```python
def f(xs):
    return 0
```

## Hints

1. {W}

## Solution

```python
def f(xs):
    return sum(xs)
```

## Checks

```python
agrees(f, lambda rng, size: given([rng.randint(1, 9) for _ in range(size + 1)]))
```
"""
LESSON = f"""\
---
minutes: 5
requires: [a]
outcomes:
  - can: {W}
    exercises: [e]
---
# {W}

## א

{W} **מונח** $x^2 + 1$.[^1]

[^1]: {W}

```glossary
מונח
  {W}
```

```python id=p
x = 6
```

```python id=q uses=p
import random
n = slider("n", 2, 5, value=3, play=True)
plot([x * random.random() for _ in range(n)])
print(random.random())
```

## ב

```question id=c
{W}

- [ ] א
- [x] ב
```

```question predict id=d
{W}

answer: 1/4
```

```python id=r
import random
random.random()
```

```python id=s
drag_points("a", [1, 2], [2, 3])
show()
draw_guess("b", [0, 1, 2], [0, 1, 4])
```

## ג

[{W}](exercises/e.md)
"""
CHAPTER = f"""\
# {W}

```{{note}}
{W} {{numref}}`t`
```

```{{table}} {W}
:name: t

| א |
|---|
| ב |
```

```{{code-cell}} python
:tags: [hide-input]
1
```
"""
CHINESE = "# 线性回归\n\n用最小二乘法估计系数。\n\n## 区间估计\n\n然后计算置信区间，再看残差。"
TOML = f"""\
title = "{W}"
id = "pseudo"
language = "he"

[assignments.w]
title = "{W}"
due = 2030-02-28T17:00:00Z
exercises = ["e"]
"""
FILES = {"course.toml": TOML, "index.md": f"# {W}", "a.md": CHAPTER, "b.md": LESSON}
FILES |= {"exercises/e.md": EXERCISE, "c.md": CHINESE}

ALL_TEXT = """() => {
    const found = [document.title];
    const code = "script, style, pre, code, textarea, .cm-content, .katex, .tool-code, .tool dl";
    const visit = (node) => {
        if (node.nodeType === Node.TEXT_NODE) found.push(node.data);
        if (node.nodeType === Node.ELEMENT_NODE) {
            for (const name of ["aria-label", "aria-valuetext", "title", "placeholder", "alt"])
                found.push(node.getAttribute(name) ?? "");
            for (const part of ["::before", "::after"])
                found.push(getComputedStyle(node, part).content.match(/^"(.*)"$/)?.[1] ?? "");
            if (node.matches(code)) return;
        }
        (node.content?.childNodes ?? node.childNodes).forEach(visit);
    };
    visit(document.body);
    return found;
}"""
NOT_WORDS = re.compile(r"\.py\b|CSV|PNG|SVG")


def english_in(page, *allowed):
    """Return each text of a page, seen or not, that has three Latin letters in a row."""
    texts = [NOT_WORDS.sub("", text) for text in page.evaluate(ALL_TEXT)]
    for words in allowed:
        texts = [text.replace(words, "") for text in texts]
    return sorted({text.strip() for text in texts if re.search("[A-Za-z]{3}", text)})


@pytest.fixture(scope="module")
def site(builder, tmp_path_factory):
    course = write_course(tmp_path_factory.mktemp("course"), FILES)
    write_pseudo_catalogue(course)
    return build_into(builder, course, tmp_path_factory.mktemp("site"))


def go(page, name):
    page.goto(re.sub(r"[^/]*$", "", page.url, count=1) + name)
    expect(page.locator("html")).to_have_attribute("data-live", "")
    return page


def press(within, label):
    within.get_by_role("button", name=pseudo(label), exact=True).first.click()


def run(cell, code, label="Run", state="done"):
    cell.write(code)
    cell.press(pseudo(label), state)


def test_no_page_has_english_or_overflows_a_phone(visitor, site):
    visitor.start(viewport={"width": 360, "height": 700})
    page = visitor.visit(site, "index.html")
    faults = {}
    for name in sorted(path.name for path in site.glob("*.html") if path.stem != "embed-cell"):
        go(page, name)
        expect(page.locator("html")).to_have_attribute("dir", "rtl")
        found = english_in(page)
        found += page.locator('[lang="en"]').evaluate_all("(all) => all.map((e) => e.outerHTML)")
        found += ["overflow"] * page.evaluate("document.documentElement.scrollWidth > innerWidth")
        faults |= {name: found} if found else {}
    assert faults == {}


def test_no_state_of_a_lesson_has_english(visitor, site, tmp_path):
    page = go(visitor.visit(site, "index.html"), "b.html")
    first, second, random, exercise = (Cell(page, name) for name in ("/p", "/q", "/r", ":e"))
    seen = []

    first.write("while True: pass")
    expect(second.root).to_have_attribute("data-stale", "above")
    press(first.root, "Run")
    first.expect_state("running")
    seen += english_in(page)
    first.press(pseudo("Stop"), "stopped")
    seen += english_in(page)
    run(first, "1 / 0", state="error")
    pythons_own = first.output.locator("text=/Traceback/").text_content()
    seen += english_in(page, pythons_own, "ZeroDivisionError: division by zero")
    run(first, "for _ in range(51): plot([1]); show()", state="error")  # The worker's limit.
    assert pseudo("The program was stopped") in first.text
    run(first, "x = 2")
    second.press(pseudo("Run"))
    press(second.root, "Step")
    expect(second.root.locator(".tool")).to_have_attribute("data-ended", "")
    seen += english_in(page, "import random")
    press(second.root, "Close")

    choice, prediction = page.locator("[data-question]").all()
    for option in (0, 1):
        choice.get_by_role("radio").nth(option).check()
        choice.locator("button").first.click()
        seen += english_in(page)
    for typed in ("?", "1"):
        prediction.get_by_role("textbox").fill(typed)
        prediction.get_by_role("textbox").press("Enter")
        seen += english_in(page)
    random.press(pseudo("Run"))
    random.root.locator("[data-act=repeat]").click()
    expect(random.root.locator(".tool figure")).to_be_visible()
    page.keyboard.press("Enter")  # On Stop repeating or, if it has ended, on Close.
    expect(random.root.locator(".tool:not([data-ended])")).to_have_count(0)

    for body, verdict in (("return 0", "failed"), ("pass", "failed"), ("return sum(xs)", "passed")):
        run(exercise, f"def f(xs): {body}", "Check")
        expect(exercise.root.locator(f"[data-verdict={verdict}]")).to_be_visible()
        seen += english_in(page, "None", "random.random()")
    assert seen == []

    work = downloaded(page, go(page, "progress.html").locator("#export"), tmp_path)
    assert english_in(page, work.name) == []
    go(page, "class-view.html").locator("input[type=file]").first.set_input_files(work)
    expect(page.locator("main tbody tr").first).to_be_visible()
    page.locator("#regrade").click()
    page.locator("main tbody button").first.click()
    expect(page.locator("dialog[open]")).to_be_visible()
    assert english_in(page, work.name, work.stem) == []


def test_the_playground_and_search_have_no_english_even_offline(visitor, site):
    page = visitor.visit(site, "playground.html")
    wait_until_offline_ready(page)
    visitor.hosts[0].close()
    visitor.tolerated.append("net::ERR")
    cell = Cell(go(page, "playground.html"))
    run(cell, "from pycore.stats import norm\nnorm(0, -1)", state="error")
    assert pseudo("must") in cell.text  # From the catalogue that comes with the library.
    run(cell, "x = 1")
    for label in ("Variables", "Add text", "Add code"):
        press(page, label)
    expect(page.locator("#variables tbody tr")).to_have_count(1)
    page.locator("[data-do=delete]").last.click()
    page.locator("#upload").set_input_files({"name": "a.ipynb", "mimeType": "", "buffer": b"1"})
    expect(page.locator("[data-notice=notebook]")).to_be_visible()
    assert english_in(page, "a.ipynb", "int") == []

    go(page, "search.html?q=מונח")
    expect(page.locator("#results mark").first).to_have_text("מונח")
    assert english_in(page) == []


def test_embedding_has_no_english(visitor, site):
    page = go(visitor.visit(site, "index.html"), "b.html")
    press(Cell(page, "/q").root, "Embed")
    expect(page.locator("dialog[open]")).to_be_visible()
    assert english_in(page) == []
    frame = visitor.open(visitor.hosts[0].url + "embed-cell.html#embed=b/q")
    Cell(frame, "/q").press(pseudo("Run"))
    assert english_in(frame) == []


def test_a_first_result_and_a_hint_wait_for_no_later_download(visitor, site):
    host = visitor.serve(site)
    host.intercept = lambda path: (
        re.search("wasm-rest|library", path) and host.closed.wait() and None
    )
    cell = Cell(visitor.open(host.url + "playground.html"))
    cell.press(pseudo("Run"))
    run(cell, "[1][2]", state="error")
    assert pseudo("Positions start at 0") in cell.text


def test_a_page_is_mirrored_but_its_code_and_figures_are_not(visitor, site):
    visitor.start(viewport={"width": 1400, "height": 900})
    page = go(visitor.visit(site, "index.html"), "b.html")
    sections, text, contents = (
        page.locator(part).bounding_box() for part in (".sections", "article", "#contents")
    )
    assert sections["x"] >= 0 and sections["x"] + sections["width"] <= text["x"]
    assert text["x"] + text["width"] <= contents["x"] == 1400 - contents["width"]
    for part in (".code pre", "[data-output]", "figure", ".katex"):
        expect(page.locator(part).first).to_have_css("direction", "ltr")


def test_a_script_holds_only_its_own_messages(site):
    def messages_in(pattern):
        [script] = site.glob(pattern)
        start = script.read_text("utf-8").partition("\n")[0]
        return json.loads(start.partition(".messages,")[2].removesuffix(");"))

    first = re.search('data-scripts="([^" ]+)', (site / "index.html").read_text("utf-8"))[1]
    assert "Stop repeating" in messages_in("app/*/tools-*.js")
    assert not {"Stop repeating", "Skip to the text"} & messages_in(first).keys()


def test_search_finds_a_phrase_in_chinese(visitor, site):
    page = visitor.visit(site, "search.html?q=置信区间")
    results = page.locator("#results")
    expect(results.locator("h2")).to_have_text("线性回归")
    expect(results).to_contain_text("然后计算置信区间，再看残差。")
    assert "".join(results.locator("mark").all_text_contents()) == "置信区间"
    for query, count in (("区置", 0), ("二乘 残差", 1), ("残差 מונח", 0), ("估计", 1)):
        page.locator("#query").fill(query)
        expect(page.locator("#found")).to_contain_text(query)
        expect(results.locator("li")).to_have_count(count)


def test_a_rebuild_follows_the_catalogue_and_english_is_marked(builder, tmp_path, capsys):
    lesson = "# A\n\n```python\nprint('x' * 60_000)\n```\n"
    course = write_course(tmp_path, {"index.md": lesson, "course.toml": 'language = "fi"'})
    cut = "Run it to see all the output."  # Node writes this, and a template writes Run.

    def page():
        return builder.build(course).files["index.html"].decode()

    html = page()
    assert '<html lang="fi" dir="ltr"' in html and '<header class="top" lang="en"' in html
    assert cut in html and "likelab translate" in "".join(capsys.readouterr())
    for run, note in (("Aja", "Loput"), ("Suorita", "Lisää")):
        entries = f'msgid "Run"\nmsgstr "{run}"\n\nmsgid "{cut}"\nmsgstr "{note}"\n'
        write_course(course, {"translations/fi.po": entries})
        html = page()
        assert f">{run}<" in html and f">{note}<" in html and cut not in html
    write_course(course, {"course.toml": ""})
    assert cut in page()
