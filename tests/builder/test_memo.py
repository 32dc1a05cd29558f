from contextlib import closing

import pytest

from likelab import memo as module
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
