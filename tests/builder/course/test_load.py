"""Reading a course: what is accepted, and how faults are told."""

import pytest
from support.courses import notebook, write_course

from likelab.course.load import load_course
from likelab.errors import BuildError

LESSON = "# Café\n\nText.\n\n```python id=a\nif True:\n    print(1)\n```\n"


def summary(course):
    return [(x.title, [(e.id, e.code) for e in x.examples]) for x in course.lessons]


@pytest.mark.parametrize(
    "saved",
    [
        LESSON.replace("\n", "\r\n"),
        "\ufeff" + LESSON,
        "---\nauthor: someone\n---\n" + LESSON,
        "\ufeff---\r\ntitle: Café\r\n---\r\n" + LESSON.removeprefix("# Café"),
        LESSON.replace("python", "py"),
        LESSON.replace("python", "Python"),
        LESSON.replace("python", "{python}"),
        LESSON.replace("python id=a", "{.python id=a}"),
        LESSON.replace("```", "~~~"),
        LESSON.replace("    ", "\t"),
    ],
)
def test_a_lesson_reads_alike_however_it_was_saved(tmp_path, saved):
    course = load_course(write_course(tmp_path, {"leçon un.md": saved.encode()}))
    assert summary(course) == [("Café", [("a", "if True:\n    print(1)")])]


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("```python riases\n1\n```", ["a.md:3:", "Unknown option riases", "Did you mean raises?"]),
        ("```python uses=b\n1\n```", ["a.md:3:", "No earlier example has the id b"]),
        ("```python id=x\n1\n```\n```python id=x\n2\n```", ["a.md:6:", "already used on line 3"]),
        ("one\ntwo [b](bb.md)", ["a.md:4:", "leads to no lesson", "Did you mean b.md?"]),
        ("[b](b.md#sectoin)", ["a.md:3:", "no heading", "Did you mean section?"]),
        ("![x](missing.png)", ["a.md:3:", "There is no file missing.png"]),
        ('<img src="missing.png">', ["a.md:3:", "There is no file missing.png"]),
        ('<img src="https://example.org/x.png">', ["a.md:3:", "another site"]),
        ("[x](.secret)", ["a.md:3:", "hidden, or outside"]),
        ("[x](../outside.txt)", ["a.md:3:", "hidden, or outside"]),
        ("> [!NOET]\n> Text", ["a.md:3:", "Unknown call-out"]),
        ("[x](exercises/none.md)", ["a.md:3:", "There is no exercises/none.md"]),
    ],
)
def test_a_fault_in_a_lesson_has_its_place_and_remedy(tmp_path, text, told):
    files = {
        "c/a.md": f"# A\n\n{text}\n",
        "c/b.md": "## Section",
        "c/.secret": "",
        "outside.txt": "",
    }
    with pytest.raises(BuildError) as raised:
        load_course(write_course(tmp_path, files) / "c")
    assert all(part in str(raised.value) for part in told), raised.value


@pytest.mark.parametrize(
    ("setting", "told"),
    [
        ('titel = "x"', "course.toml:2: Unknown setting titel.\n  Did you mean title?"),
        ('packages = "scipy"', "course.toml:2: packages is 'scipy'"),
        ('accent = "red; x"', "course.toml:2: accent is"),
        ('order = ["aa"]', "course.toml:2: There is no lesson aa"),
        ('data = ["*.csv"]', "course.toml:2: No file matches"),
        ("title = “x”", "course.toml:2: Invalid value"),
    ],
)
def test_a_fault_in_the_settings_has_its_line(tmp_path, setting, told):
    write_course(tmp_path, {"a.md": "# A", "course.toml": f"# Settings\n{setting}\n"})
    with pytest.raises(BuildError) as raised:
        load_course(tmp_path)
    assert told in str(raised.value)


def test_lessons_follow_the_order_and_then_their_numbers(tmp_path):
    files = dict.fromkeys(["10.md", "9.md", "z.md", "_draft.md", "README.md", "index.md"], "")
    course = load_course(write_course(tmp_path, files | {"course.toml": 'order = ["z.md"]'}))
    assert [lesson.name for lesson in course.lessons] == ["z", "9", "10"]


def test_a_lesson_cannot_take_the_name_of_another_page(tmp_path):
    with pytest.raises(BuildError, match=r"already has the page search\.html.\n  Rename one of"):
        load_course(write_course(tmp_path, {"Search.md": ""}))


def test_a_notebook_whose_name_is_in_use_gets_a_longer_one(tmp_path):
    files = dict.fromkeys(["search.ipynb", "search-page.ipynb"], notebook("1"))
    lessons = load_course(write_course(tmp_path, files)).lessons
    assert [lesson.name for lesson in lessons] == ["search-page", "search-page-page"]


def test_uses_brings_what_those_use_in_order(tmp_path):
    fences = ["id=a", "id=b uses=a", "id=c", "id=d uses=c,b"]
    write_course(tmp_path, {"a.md": "".join(f"```python {f}\n1\n```\n" for f in fences)})
    assert [e.id for e in load_course(tmp_path).lessons[0].examples[3].uses] == ["a", "b", "c"]
