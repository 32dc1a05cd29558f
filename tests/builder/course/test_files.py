"""Which of the files in a course's folder go with it."""

import pytest
from support.courses import write_course

from likelab.course.load import load_course


def test_only_files_that_the_course_uses_are_taken(tmp_path):
    files = {
        "a.md": "```python\nimport tools\nopen('data/used.csv'), '.env.txt', '../out.csv'\n```",
        "tools.py": "from more import x",
        "course.toml": 'data = ["extra"]',
    }
    others = ["more.py", "data/used.csv", "data/marks.csv", "extra/x.bin", "extra/.x", ".env.txt"]
    write_course(tmp_path / "c", files | dict.fromkeys([*others, "stray.py", "../out.csv"], ""))
    taken = list(load_course(tmp_path / "c").files)
    assert taken == ["data/used.csv", "extra/x.bin", "more.py", "tools.py"]


@pytest.mark.parametrize(
    ("code", "taken"),
    [
        ("x = 1  # Not 'marks.csv'.", []),
        ("print('#'); open('marks.csv')", ["marks.csv"]),
        ("f\"{open('marks.csv')}\"", ["marks.csv"]),
        ('open("l\'eau.csv")', ["l'eau.csv"]),
        ("open('./data/../marks.csv')", ["marks.csv"]),
        ("import random; random.draw", []),
        ("import os; from data import tidy", ["data/tidy.py"]),
        (f"print('{'é' * 190}.csv')", []),
    ],
)
def test_code_takes_only_the_files_that_it_uses(tmp_path, code, taken):
    names = ["marks.csv", "l'eau.csv", "random/draw.py", "data/tidy.py", "data/answers.py"]
    write_course(tmp_path, dict.fromkeys(names, "") | {"a.md": f"```python\n{code}\n```"})
    assert list(load_course(tmp_path).files) == taken


def test_a_pattern_passes_over_a_built_site(tmp_path):
    files = dict.fromkeys(
        ["a.md", "x[1].txt", "x.csv", "dist/likelab-files.json", "dist/x.csv"], ""
    )
    write_course(tmp_path, files | {"course.toml": 'data = ["**/*.csv", "x[1].txt"]'})
    assert list(load_course(tmp_path).files) == ["x.csv", "x[1].txt"]


def test_a_chapter_in_a_folder_takes_what_it_and_its_modules_name(tmp_path):
    code = "import sys, utils\nsys.path.append('../lib')\nimport far\nopen('../data/x.csv')"
    files = {
        "course.toml": 'order = ["ch"]',
        "ch/a.md": f"```python\n{code}\n```",
        "ch/utils.py": "try: import more\nexcept ImportError: open('near.csv'), '../../out.csv'",
    }
    others = ["ch/more.py", "ch/near.csv", "data/x.csv", "lib/far.py"]
    unused = ["utils.py", "near.csv", "ch/data/x.csv", "lib/other.py", "../out.csv"]
    write_course(tmp_path / "c", files | dict.fromkeys(others + unused, ""))
    assert list(load_course(tmp_path / "c").files) == sorted([*others, "ch/utils.py"])
