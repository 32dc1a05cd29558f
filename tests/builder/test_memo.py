from contextlib import closing
from dataclasses import fields
from functools import partial
from pathlib import Path
from pickle import PicklingError
from threading import Lock

import pytest

from likelab import memo as module
from likelab.course.lesson import lesson_from
from likelab.errors import BuildError
from likelab.memo import Memo, builder_version


@pytest.fixture
def memo():
    with closing(Memo(":memory:")) as memo:
        yield memo


def test_a_name_holds_only_the_value_for_its_latest_inputs(memo):
    assert memo.recall("a", lambda: [1], inputs="old") == [1]
    assert memo.recall("a", lambda: [2], inputs="new") == [2]
    assert (memo.get("a", "old"), memo.get("a", "new")) == (None, [2])


def test_what_is_done_to_a_value_is_not_remembered(memo):
    memo.recall("a", list).append(1)
    memo.recall("a", list).append(2)
    assert memo.get("a") == []


def test_a_call_follows_every_field_of_a_lesson_and_of_its_tokens(memo, tmp_path):
    lesson = lesson_from("# A\n\nSome *text*.", tmp_path / "a.md")
    word = lesson.text.tokens[-2].children[2]
    for owner in (word, lesson):
        for field in fields(owner):
            memo.call("a", partial(repr, lesson))
            object.__setattr__(owner, field.name, {"changed": field.name})
            assert memo.call("a", partial(repr, lesson)) == repr(lesson), field.name


def test_a_call_with_equal_arguments_is_made_once(memo, tmp_path):
    (path := tmp_path / "a.md").write_text("first")
    assert memo.call("a", partial(Path.read_text, path)) == "first"
    path.write_text("second")
    assert memo.call("a", partial(Path.read_text, Path(str(path)))) == "first"
    assert memo.call("a", partial(Path.read_text, path), is_current=lambda _: False) == "second"


def test_a_call_refuses_what_could_hide_an_input(memo):
    with pytest.raises((PicklingError, AttributeError), match="local"):
        memo.call("a", partial(lambda: memo))
    with pytest.raises(TypeError, match="lock"):
        memo.call("a", partial(repr, Lock()))


def test_a_tool_counts_by_its_version(memo):
    old, new = Lock(), Lock()
    assert memo.call("a", partial(id, old), {type(old): lambda _: "1"}) == id(old)
    assert memo.call("a", partial(id, new), {type(new): lambda _: "1"}) == id(old)
    assert memo.call("a", partial(id, new), {type(new): lambda _: "2"}) == id(new)


def test_a_damaged_file_is_named(tmp_path):
    (tmp_path / "memo.db").write_text("Not a database. " * 100)
    with pytest.raises(BuildError, match=r"(?s)memo\.db cannot be used.*Delete it"):
        Memo(tmp_path / "memo.db")


def test_another_builder_recalls_nothing(memo, monkeypatch):
    memo.put("a", 1)
    monkeypatch.setattr(module, "builder_version", lambda: "another")
    assert memo.get("a") is None


@pytest.mark.parametrize("file", ["templates/a.html", "stats/a.py", "pygments-9.dist-info"])
def test_the_builders_version_covers_templates_code_and_libraries(tmp_path, monkeypatch, file):
    monkeypatch.setattr(module, "SITE", tmp_path)
    monkeypatch.setattr(module, "PYCORE", tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    before = builder_version.__wrapped__()
    (tmp_path / file).parent.mkdir(exist_ok=True)
    (tmp_path / file).write_text("new")
    assert builder_version.__wrapped__() != before
