from pathlib import Path

import pytest

from likelab.errors import BuildError
from likelab.pages.site import Site
from likelab.publish import RECORD, publish


def contents(folder):
    files = [path for path in folder.rglob("*") if path.is_file() and path.name != RECORD]
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_a_folder_that_no_build_made_is_left_alone(tmp_path):
    (tmp_path / "index.html").write_bytes(b"mine")
    with pytest.raises(BuildError, match="did not make it"):
        publish(Site({"index.html": b"new"}), tmp_path)
    assert contents(tmp_path) == {"index.html": b"mine"}


def test_a_rebuild_removes_only_what_the_last_one_wrote(tmp_path):
    publish(Site({"a.html": b"1", "old/b": b"2"}), tmp_path)
    (tmp_path / "CNAME").write_bytes(b"mine")
    publish(Site({"a.html": b"3"}), tmp_path)
    assert contents(tmp_path) == {"a.html": b"3", "CNAME": b"mine"}
    assert not (tmp_path / "old").exists()


def test_a_full_disk_leaves_the_previous_site_whole(tmp_path, monkeypatch):
    publish(Site({"a": b"1", "b.html": b"2"}), tmp_path)
    write = Path.write_bytes

    def write_until_full(path, data):
        if data == b"4":
            raise OSError("No space left on device")
        return write(path, data)

    monkeypatch.setattr(Path, "write_bytes", write_until_full)
    with pytest.raises(OSError, match="No space"):
        publish(Site({"a": b"3", "b.html": b"4"}), tmp_path)
    assert contents(tmp_path) == {"a": b"1", "b.html": b"2"}


def test_a_name_that_changes_only_its_case_is_not_lost(tmp_path):
    publish(Site({"Files/a": b"1"}), tmp_path)
    if not (tmp_path / "files").exists():  # Stand in for a disk that ignores case.
        (tmp_path / "files").symlink_to("Files")
    publish(Site({"files/a": b"2"}), tmp_path)
    assert (tmp_path / "files/a").read_bytes() == b"2"


def test_a_damaged_record_is_told(tmp_path):
    (tmp_path / RECORD).write_text("<<<<<<< HEAD")
    with pytest.raises(BuildError, match="is damaged"):
        publish(Site({}), tmp_path)
