"""Whole builds of books: what is published, and how faults are told."""

import gzip

import pytest
from support.courses import notebook, write_course

from likelab.errors import BuildError


def everything(site):
    """Return all the text that a site holds besides Python's own, the search index included."""
    files = [data for name, data in site.files.items() if not name.startswith(("python/", "app/"))]
    return b"".join(gzip.decompress(d) if d[:2] == b"\x1f\x8b" else d for d in files).lower()


def test_what_is_removed_is_in_no_file(builder, tmp_path, capsys):
    cells = [
        "# Title\n\nopenprose",
        ("# Notes\n\nsecretprose", "remove-cell"),
        ("import math\nsetupvalue = 6", "remove-cell"),
        ("import cmath\nsecretsolution = 7\nprint('secretprint')", "remove-cell"),
        ("secretinput = 'open' + 'output'\nprint(secretinput, secretsolution)", "remove-input"),
        ("print('secret' + 'output'); plot([1], title='secret' + 'figure')", "remove-output"),
        ("import sys\nprint('secret' + 'stream', file=sys.stderr)", "remove-stderr"),
        ("skipped / 0", "skip-execution"),
        "math.factorial(setupvalue) + cmath.phase(1)",
    ]
    site = builder.build(write_course(tmp_path, {"a.ipynb": notebook(*cells)}))
    text = everything(site)
    for word in ["prose", "solution", "print", "input", "output", "figure", "stream"]:
        assert f"secret{word}".encode() not in text
    for words in [b"openprose", b"openoutput 7", b"skipped", b"720.0"]:
        assert words in site.files["a.html"]
    assert "later cells need it to run: cell 3, cell 4." in capsys.readouterr().out


BROKEN = {
    "_toc.yml": "{root: intro, entries: [{file: ch/good}, {file: ch/bad}, {file: worse}]}",
    "intro.md": "# Intro",
    "ch/good.ipynb": notebook("6 * 7"),
    "ch/bad.ipynb": notebook("# Bad\n\nReadable", ("secret = 1", "remove-cell"), "x = y", "x", "x"),
    "worse.ipynb": "{",
}


def test_one_build_tells_the_first_fault_of_every_chapter(builder, tmp_path):
    with pytest.raises(BuildError) as raised:
        builder.build(write_course(tmp_path, BROKEN))
    told = str(raised.value)
    assert "bad.ipynb:cell 3, line 1:" in told
    assert told.count("NameError") == 1
    assert "worse.ipynb:1: This is not a notebook" in told


def test_keeping_going_publishes_what_works_and_the_text_of_the_rest(builder, tmp_path):
    files = builder.build(write_course(tmp_path, BROKEN), keep_going=True).files
    assert b"42" in files["ch/good.html"]
    assert all(words in files["ch/bad.html"] for words in (b"cannot run", b"Readable", b"x = y"))
    assert not any(words in files["ch/bad.html"] for words in (b"data-cell=", b"secret"))
    assert b"could not be built" in files["worse.html"]
    assert files["intro.html"] == files["index.html"]


def test_a_dead_link_in_a_book_fails_check_but_not_build(builder, tmp_path, capsys):
    write_course(tmp_path, {"_toc.yml": "root: a", "a.md": "See [this](gone.md)."})
    assert b"this" in builder.build(tmp_path).files["index.html"]
    assert "gone.md" in capsys.readouterr().out
    with pytest.raises(BuildError, match=r"a\.md:1: .*gone\.md"):
        builder.check(tmp_path)
