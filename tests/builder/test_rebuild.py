"""A rebuild does little, and gives just what a full build would."""

from contextlib import closing
from dataclasses import replace

import pytest
from jinja2 import ChoiceLoader, DictLoader
from support.courses import SAMPLE, notebook, write_course

from likelab.builder import open_builder
from likelab.cache import cache_root
from likelab.course.load import load_course
from likelab.memo import Memo
from likelab.pages import article

FILES = {
    "course.toml": "title = 'T'",
    "index.md": "# Home\n\n```route\n```\n",
    "a.md": """
        # First

        Some $x$, [an exercise](exercises/mean.md) and ![a dot](dot.svg) <img src="spot.svg">.

        ```python id=one
        n = len(open("x.txt").read())
        ```

        ```python uses=one
        plot([n, 2])
        print(n)
        ```
    """,
    "b.md": "# Second\n\n[Try](exercises/mean.md)\n\nA note.[^1]\n\n[^1]: It cites itself.[^1]\n",
    "exercises/mean.md": (SAMPLE / "exercises" / "mean.md").read_bytes(),
    "dot.svg": "<svg>1</svg>",
    "spot.svg": "<svg>2</svg>",
    "x.txt": "abc",
    "translations/fr.po": 'msgid "Footnotes"\nmsgstr "Notes"\n',
}
EDITS = [
    ("a.md", "print(n)", "print(-n)"),
    ("a.md", "n = len", "n = 2 * len"),
    ("a.md", "Some $x$", "Other $y$"),
    ("b.md", "Second", "Later"),
    ("exercises/mean.md", "return 0", "return -1"),
    ("dot.svg", "1", "3"),
    ("spot.svg", "2", "4"),
    ("x.txt", "abc", "abcde"),
    ("course.toml", "title", "language = 'fr'\norder = ['b']\ntitle"),
    ("translations/fr.po", "Notes", "Notes de bas de page"),
]


@pytest.fixture
def build(builder):
    """Builds with a memory of its own."""
    with closing(Memo(":memory:")) as memo:
        yield replace(builder, memo=memo).build


def edit(path, old, new):
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")


def differences(first, second):
    return {name for name, _ in first.files.items() ^ second.files.items()}


def afresh(builder, course):
    with closing(Memo(":memory:")) as memo:
        return replace(builder, memo=memo).build(course)


def test_a_rebuild_gives_the_bytes_of_a_full_build(builder, build, tmp_path):
    before = build(write_course(tmp_path, FILES))
    for name, old, new in EDITS:
        edit(tmp_path / name, old, new)
        after = build(tmp_path)
        assert differences(after, before), name
        assert not differences(after, afresh(builder, tmp_path)), name
        before = after
    (tmp_path / "b.md").rename(tmp_path / "c.md")  # The link in a.md must follow the exercise.
    edit(tmp_path / "course.toml", "'b'", "'c'")
    assert not differences(build(tmp_path), afresh(builder, tmp_path))


def test_an_edit_to_an_example_costs_only_its_own_lesson(build, tmp_path, monkeypatch):
    build(write_course(tmp_path, FILES))
    computed = []
    real = Memo.put
    monkeypatch.setattr(Memo, "put", lambda *a: computed.append(a[1][:2]) or real(*a))
    edit(tmp_path / "a.md", "print(n)", "print(n + 1000)")
    assert b"1003" in build(tmp_path).files["a.html"]
    assert [name for name in computed if name[0] != "highlight"] == [
        [step, "a"] for step in ("lesson", "result", "files", "article")
    ]


def set_field(owner, path, value):
    *steps, last = path.split(".")
    for step in steps:
        owner = owner[int(step)] if step.isdecimal() else getattr(owner, step)
    object.__setattr__(owner, last, value)


@pytest.mark.parametrize(
    "path",
    ["summary", "number", "exercises.0.title", "exercises.0.hints.0.tokens.1.children.0.content"],
)
def test_a_template_that_reads_more_of_a_lesson_is_not_stale(builder, tmp_path, monkeypatch, path):
    """The template is changed to show a field, and the field changes with no file edited."""
    source = f"{{{{ lesson.{path} }}}}"
    environment = article.templates().overlay(cache_size=0, bytecode_cache=None)
    environment.loader = ChoiceLoader([DictLoader({"searchable.html": source}), environment.loader])
    monkeypatch.setattr(article, "templates", lambda: environment)
    write_course(tmp_path, FILES)
    with closing(Memo(":memory:")) as memo:
        for value in ("first", "second"):
            course = load_course(tmp_path, memo)
            set_field(course.lessons[1], path, value)
            renderer = replace(builder, memo=memo).run(course)
            assert renderer.readable(course.lessons[1]).searchable == value


def test_a_missing_or_damaged_snapshot_means_a_normal_boot(builder, tmp_path, monkeypatch):
    expected = builder.build(SAMPLE)
    for tools in cache_root().iterdir():
        if tools.is_dir() and tools.name != "checkpoints":
            (tmp_path / tools.name).symlink_to(tools, target_is_directory=True)
    monkeypatch.setenv("LIKELAB_CACHE", str(tmp_path))

    def build_and_find_snapshot():
        with open_builder("none") as new:
            assert not differences(afresh(new, SAMPLE), expected)
        return max(tmp_path.glob("checkpoints/all/*"), key=lambda path: path.stat().st_size)

    snapshot = build_and_find_snapshot()
    damaged = snapshot.read_bytes()[:64].ljust(snapshot.stat().st_size, b"!")
    snapshot.write_bytes(damaged)
    assert build_and_find_snapshot().read_bytes() != damaged


@pytest.mark.slow
def test_the_build_runs_each_cell_once_and_after_an_edit_only_from_there(tmp_path):
    cells = [f"times.append(time.time_ns()); print(*times)  # {at}" for at in range(4)]
    first = "import time; times = []; open('x.txt').read();"
    write_course(tmp_path, {"a.ipynb": notebook("# A", first, *cells), "x.txt": "1"})

    def times():
        with open_builder("none") as new:
            results = new.run(load_course(tmp_path)).results
        printed = [result.text.split() for result in results.values()]
        assert sorted(printed) == [max(printed)[:count] for count in range(5)]
        return max(printed)

    before = times()
    edit(tmp_path / "a.ipynb", "# 2", "# two")
    after = times()
    assert after[:2] == before[:2] and not set(after[2:]) & set(before)
    edit(tmp_path / "x.txt", "1", "2")
    assert not set(times()) & set(after)
