"""Questions as an author writes them."""

import json
import re

import pytest
from support.courses import ROOT, notebook, write_course

from likelab.course.load import load_course
from likelab.course.markdown import PARSER
from likelab.course.questions.context import questions_in
from likelab.errors import BuildError
from likelab.pages.notebooks import notebook_of

CHOICES = "- [ ] No\n  > Think [again](#top).\n- [x] Yes $x$\n\nBecause."


def fence(body, options=""):
    return f"```question {options}\nIs it?\n\n{body}\n```\n"


def read(folder, text, name="a.md"):
    [lesson] = load_course(write_course(folder, {name: text.encode()})).lessons
    return lesson


@pytest.mark.parametrize(
    ("name", "wrap"),
    [
        ("a.md", str),
        ("a.md", lambda text: f"{text}\n```{{code-cell}}\n1\n```\n"),
        ("a.qmd", str),
        ("a.ipynb", notebook),
    ],
    ids=["Likelab", "MyST", "Quarto", "notebook"],
)
def test_every_format_has_questions_and_a_download_folds_the_answer_away(tmp_path, name, wrap):
    lesson = read(tmp_path, wrap(f"# Top\n\n{fence(CHOICES)}\nAfter.\n"), name)
    [question] = questions_in(lesson)
    assert [(o.label.words, o.is_right) for o in question.options] == [
        ("No", False),
        ("Yes $x$", True),
    ]
    text = json.loads(notebook_of(lesson))["cells"][2]["source"]
    shown, folded = text.split("<details>")
    assert "1. No" in shown and "2. Yes $x$" in shown and "Because" not in shown
    assert re.search(r"(?s)Choice 2.*Because.*</details>.*After", folded)


@pytest.mark.parametrize(
    ("answer", "inside", "outside"),
    [
        ("0.25 ± 0.01", [0.24, 0.26], [0.2399, 0.2601]),
        ("25% +/- 1%", [0.24, 0.26], [0.2399, 0.2601]),
        ("-1200 +- 2%", [-1176, -1224], [-1175, 1200]),
        ("1234567890123", [1234567890123], [1234567890124]),
        ("0", [0], [1e-9]),
        ("1/3", [0.333, 0.3333], [0.33, 0.334]),
        ("0.5", [0.5004], [0.501, 0.46]),
        ("3.1416", [3.14159], [3.14]),
        ("−2.5e-7", [-2.504e-7], [0, -2.51e-7]),
    ],
)
def test_tolerances(tmp_path, answer, inside, outside):
    [question] = questions_in(read(tmp_path, fence(f"answer: {answer}")))
    accepted = question.options[0].range
    assert [number for number in inside + outside if number in accepted] == inside


@pytest.mark.parametrize(
    ("text", "told"),
    [
        (fence("- [ ] A\n- [ ] B"), "a.md:1: This question has no right answer"),
        (fence("- [x] A"), "only one choice"),
        (fence("- [x] A\n- [] B"), r"a.md:5: '- \[\] B' would not be a choice"),
        (fence("- [x] A\n- [ ] A"), "a.md:5: 'A' is here twice"),
        (fence("- [x] A\n\nReply\n\n- [ ] B"), "a.md:6: This text comes between"),
        (fence("- [x] A\n- [ ] B\n  > [Dead](b.md)"), "a.md:6: .*b.md"),
        (fence("- [x] A\nanswer: 1"), "both choices and a number"),
        (fence("answer: 1/0"), "a.md:4: '1/0' is not a number"),
        (fence("answer: 1 ± 1\nwrong: 2"), "a.md:5: 2 is called wrong, but would pass"),
        (fence("answer: 1\nproof: x = 1"), "a.md:5: This proof has no value"),
        (fence("answer: 1\nproof: x = 1\n  x +"), "a.md:6: This proof is not Python"),
        (fence("answer: 1\nproof: 1", "uses=gone"), "No example has the id gone"),
        (fence("answer: 1", "predict"), "No example comes after"),
        (fence("answer: 1", "predcit"), "Did you mean predict"),
        (fence("answer: 1") * 2, "a.md:6: This question has the same id as that on line 1"),
        (fence("```python\n1\n```\nanswer: 1"), "not closed before the next fence"),
        (fence("answer: 1")[:-4] + "\n# The rest of the lesson\n", "not closed"),
    ],
)
def test_a_slip_is_told_with_its_place(tmp_path, text, told):
    with pytest.raises(BuildError, match=told):
        read(tmp_path, text)


def test_code_in_a_question_is_shown_and_holds_no_items(tmp_path):
    lesson = read(tmp_path, "````question\nWhy?\n```python\nanswer: int\n```\nanswer: 2\n````")
    assert [option.range.written for option in questions_in(lesson)[0].options] == ["2"]
    assert lesson.examples == []


def test_check_proves_answers_against_code(builder, tmp_path):
    setup = "```python id=n\nn = 4\n```\n"
    wrong = fence("answer: 0.5 ± 0.1\nproof: 1 / n", "id=a uses=n")
    untrue = fence("- [x] A\n- [ ] B\nproof: n > 4", "id=b uses=n")
    right = fence("answer: 3\nproof: print('é', 9, end=''); 0.1 * 3 * 10  # Inexact", "id=c")
    with pytest.raises(BuildError) as caught:
        builder.check(write_course(tmp_path, {"a.md": setup + wrong + untrue + right}))
    assert re.findall(r"a\.md:(\d+: .*)", str(caught.value)) == [
        "8: The proof gives 0.25, but the answer is 0.5 ± 0.1.",
        "15: This proof is not True.",
    ]


def test_the_manuals_questions_pass_check(builder, tmp_path):
    tokens = PARSER.parse((ROOT / "docs" / "questions.md").read_text("utf-8"))
    text = "\n".join(token.content for token in tokens if token.info == "markdown")
    assert builder.check(write_course(tmp_path, {"a.md": text})) == 3


def test_each_of_our_lessons_asks_in_three_ways_and_proves_its_numbers(own_course):
    for lesson in own_course.lessons:
        questions = questions_in(lesson)
        assert {"number", "several"} <= {question.kind for question in questions}, lesson.name
        assert any(question.predicts for question in questions), lesson.name
        assert all(question.proof for question in questions if question.kind == "number")
        assert all(o.is_right or o.reply.words for q in questions for o in q.options)
