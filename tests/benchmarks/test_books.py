"""The comparison of a built chapter with a desktop's results."""

import pytest
from support.courses import notebook, write_course

from benchmarks.books.compare import differences
from likelab.course.load import load_course

CODE = "print('mean', 1 / 3)\nplot([1, 2]);"
FIGURE = {"data": {"image/png": ""}}


def printed(text):
    return {"name": "stdout", "text": text}


@pytest.mark.parametrize(
    ("prose", "outputs", "causes"),
    [
        ("Words", [printed("mean 0.33333333\n"), FIGURE], []),
        ("Words", [printed("mean 0.3334\n"), FIGURE], ["text"]),
        ("Words", [printed("mean 0.33333333 more\n"), FIGURE], ["text"]),
        ("Words", [printed("mean 0.33333333\n"), FIGURE, FIGURE], ["number of figures"]),
        ("A stray \\frac", [printed("mean 0.33333333\n"), FIGURE], ["raw markup"]),
    ],
)
def test_each_kind_of_difference_is_found(builder, tmp_path, prose, outputs, causes):
    write_course(tmp_path, {"a.ipynb": notebook(f"# A\n\n{prose}", CODE)})
    renderer = builder.run(load_course(tmp_path))
    (lesson,) = renderer.course.lessons
    cells = [{"code": CODE, "tags": [], "outputs": outputs}]
    found = differences(lesson, renderer.readable(lesson).html, cells)
    assert [difference.cause for difference in found] == causes
