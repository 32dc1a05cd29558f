import pytest

from likelab.course.lesson import lesson_from
from likelab.errors import BuildError
from likelab.quotes import check_quotes, is_printed


@pytest.mark.parametrize(
    ("quote", "output", "expected"),
    [
        ("0.46", "share: 0.4622", True),
        ("46%", "0.4622", True),
        ("5,000", "4999.7", True),
        ("-1203.9", "[-1203.94]", True),
        ("6/13", "6/13", True),
        ("0.47", "0.4622", False),
        ("1203.9", "-1203.9", False),
        ("7", "17 0.7", False),
    ],
)
def test_a_quote_is_a_rounding_of_what_was_printed(quote, output, expected):
    assert is_printed(quote, output) is expected


@pytest.mark.parametrize("prose", ["It is 0.75.", "It is 10.7.", "## Later\n\nIt is 0.7."])
def test_a_quote_must_be_in_its_own_section(tmp_path, prose):
    lesson = lesson_from(f"```python quotes=0.7\n0.7\n```\n\n{prose}", tmp_path / "a.md")
    with pytest.raises(BuildError, match=r"a.md:1: 0.7 is listed"):
        check_quotes(lesson, {lesson.examples[0]: "0.7"})


def test_a_hash_in_the_output_is_not_a_huge_number():
    assert is_printed("0.5", "run 3e98765432 gave 0.5")
