"""The mistakes that teachers make: each is read as it was meant, or told with its place."""

import pytest
from support.courses import write_course

from likelab.course.load import load_course
from likelab.course.markdown import PARSER
from likelab.course.syntax.maths import MATHS
from likelab.errors import BuildError
from likelab.paths import SITE

EXERCISE = (SITE / "starter/exercises/buses-per-hour.md").read_text(encoding="utf-8")


def lesson(folder, text, files=None):
    return load_course(write_course(folder, {"a.md": text.encode(), **(files or {})})).lessons[0]


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("```python\nx = 1\n\n## Next", "``` is not closed"),
        ("```python\nx = 1\n\nText\n\n```python\ny = 2\n```", "``` is not closed"),
        ("```pyhton\n1\n```", "marked pyhton would not run"),
        ("``` id=a\n1\n```", "would not run"),
        ("```python quotes=“1 2”\n1\n```", "curly quotation marks"),
        ("$$\nx\n\nText", "$$ is not closed"),
        ("\\begin{align}\nx\n\nText", r"\begin{align} is not closed"),
        ("<details><summary>Q</summary>\n\nText", "<details> is not closed"),
        ("<details><summary>Q</summary>\n$x$\n</details>", "$x$ is inside HTML"),
        ("<div>\n```python\n1\n```\n</div>", "```python is inside HTML"),
        ("<!-- private\n\nText", "<!-- is not closed"),
        ("Text <!-- private\n\nand more -->", "<!-- is not closed"),
        ("Text[^1]", "[^1] is a footnote with no text"),
        ("##Heading", "Put a space after the #"),
        ("![x](my plot.png)", "has a space in its address"),
        (r"![x](images\p.png)", "Write / between folders"),
        (r"[x](C:\Users\me\p.pdf)", "on your own computer"),
        ("[x](file:///p.pdf)", "on your own computer"),
        ("[x](www.example.org)", "https://"),
        ("![x](p#1.png)", "write # as %23"),
        ("<img src=missing.png>", "There is no file missing.png"),
        ('<a href="http://[x">x</a>', "not an address"),
        ("[x](a%00.png)", "not an address"),
        ("[x](exercises/e.md).", "a paragraph with nothing else"),
    ],
)
def test_a_typo_in_markdown_is_told(tmp_path, text, told):
    with pytest.raises(BuildError, match=r"a\.md:3: ") as raised:
        lesson(tmp_path, f"# A\n\n{text}\n", {"p#1.png": "", "exercises/e.md": EXERCISE})
    assert told in str(raised.value)


@pytest.mark.parametrize(
    "text",
    [
        r"`$$`, `\(x\)`, `[^a]`, `<!--`, \[1\], \$\$, C# and f[i](a, b)",
        "#1 of the list",
        "````text\n```python\n1\n```\n````",
        "- item\n\n  ```cython\n  1\n  ```",
        "> ```text\n> 1\n> ```",
        "<p>From $5 to $6</p>",
        "<!-- $x$ and <details> -->",
    ],
)
def test_what_only_looks_like_a_typo_is_left_alone(tmp_path, text):
    assert lesson(tmp_path, f"# A\n\n{text}").title == "A"


@pytest.mark.parametrize(
    ("text", "formulas"),
    [
        (r"$p(\text{$CO_2$ level})$ and $ y $", [r"p(\text{$CO_2$ level})", "y"]),
        (r"a 3$\times$3 table, 2$\sigma$ wide", [r"\times", r"\sigma"]),
        (r"$\{x$ and $y\}$", [r"\{x", r"y\}"]),
        ("Text\n$$\na\n- b\n$$\nmore", ["a\n- b"]),
        ("Text $$a\n$$\nmore", ["a"]),
        ("$$ a $$Text\n\n$$ b $$", ["a", "b"]),
        ("```math\nx^2\n```", ["x^2"]),
        (r"Let \(x\) and \\(y\\) be", ["x", "y"]),
        ("\\[\nx\n\\]", ["x"]),
        ("Text $$a\n+ b\n=\nc$$ more", ["a\n+ b\n=\nc"]),
        ("$$a\nb$$ and\n\n$$c$$", ["a\nb", "c"]),
        ("|a|b|\n|-|-|\n|$P(A|B)$|$|x|$|\n|5$|6$|", ["P(A|B)", "|x|"]),
        ("|a|\n|-|\n|$P(A\\|B)$|", ["P(A|B)"]),
        (r"\\$40 or \\$50, and $x$", ["x"]),
        ("$5 or $6", []),
        ("$5-$6", []),
        ("5$ or 6$", []),
    ],
)
def test_maths_is_found_and_prices_are_not(tmp_path, text, formulas):
    assert [t.content.strip() for t in lesson(tmp_path, text).walk() if t.type in MATHS] == formulas


@pytest.mark.parametrize(
    ("front", "told"),
    [
        ("author: x\nsumary: y\n---", "a.md:3: Unknown setting sumary.\n  Did you mean summary?"),
        ("title: [a, b]\n---", "a.md:2: title is ['a', 'b'], not text"),
        ("draft: true\n---", "a.md:2: This draft would be published"),
        ("summary: x", "a.md:1: The front matter is not closed"),
    ],
)
def test_a_typo_in_front_matter_is_told(tmp_path, front, told):
    with pytest.raises(BuildError) as raised:
        lesson(tmp_path, f"---\n{front}\n\n# A\n")
    assert told in str(raised.value)


def test_front_matter_is_taken_as_typed(tmp_path):
    read = lesson(tmp_path, "\n---\ntitle: No\nid: 010\nsummary: 1.10\ndate: 2024-13-45\n---\n")
    assert (read.title, read.id, read.summary) == ("No", "010", "1.10")


def test_a_no_break_space_still_makes_a_heading(tmp_path):
    assert lesson(tmp_path, "#\xa0Title").title == "Title"


def test_an_exercise_is_found_and_read_however_it_was_saved(tmp_path):
    saved = EXERCISE.replace("```python", "```py").replace("```py", "```{python}")
    read = lesson(tmp_path, "[x](exercises/é.md)", {"exercises/e\u0301.md": saved})
    assert read.exercises[0].id == "é"


def test_odd_names_are_linked_and_a_nested_notebook_is_a_download(tmp_path):
    files = dict.fromkeys(["C#.md", "e\u0301 50%.md", "more/n.ipynb", "folder.md/x"], "")
    read = lesson(tmp_path, "[a](C%23.md) [b](<é 50%.md>) [c](more/n.ipynb)", files)
    first, second, third = [t.attrs["href"] for t in read.walk() if t.type == "link_open"]
    assert (first, second) == ("C%23.html", "%C3%A9%2050%25.html")
    assert third.startswith("files/")


@pytest.mark.parametrize(
    ("files", "told"),
    [
        ({"course.toml.txt": ""}, "Name it course.toml"),
        ({"course.toml": "[course]"}, "course is a table"),
        ({"course.toml": 'data = ["x/**.csv"]'}, "No file matches"),
        ({"course.toml": 'data = ["/"]'}, "No file matches"),
        ({"course.toml": 'modules = ["m.py"]', "m.py": b"# \xe9"}, "m.py:1: This is not UTF-8"),
    ],
)
def test_a_typo_in_the_settings_is_told(tmp_path, files, told):
    with pytest.raises(BuildError, match=told):
        lesson(tmp_path, "# A", files)


def test_no_markdown_is_rendered_with_its_comments():
    assert "private" not in PARSER.render("<!-- private -->\n\nA source. <!-- private -->")


def test_a_lesson_given_as_the_course_is_told(tmp_path):
    with pytest.raises(BuildError, match="Give the course's folder"):
        load_course(write_course(tmp_path, {"a.md": ""}) / "a.md")
