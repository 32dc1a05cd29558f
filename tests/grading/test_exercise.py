import re
from pathlib import Path

import pytest

from likelab.course.exercises.source import load_exercise
from likelab.course.exercises.trials import trials
from likelab.course.markdown import PARSER
from likelab.errors import CourseError
from pycore.grading import grade
from pycore.plotting import recording

ROOT = Path(__file__).parents[2]
MANUAL = (ROOT / "docs" / "exercises.md").read_text(encoding="utf-8")
EXAMPLE = re.search(r"````markdown\n(.*?)````", MANUAL, re.DOTALL)[1]


@pytest.fixture
def read(tmp_path):
    def read(text):
        path = tmp_path / "loaves.md"
        path.write_bytes(text.encode())
        return load_exercise(path)

    return read


def html(text):
    return PARSER.renderer.render(text.tokens, PARSER.options, {})


def line_of(text, words):
    return text[: text.index(words)].count("\n") + 1


def faults(exercise, seed):
    for trial in trials(exercise):
        try:
            with recording(lambda figure: None):
                verdict = grade(trial.code, exercise.rubric(), seed=seed).as_json()
        except Exception:
            verdict = None
        if fault := trial.fault(verdict):
            yield fault


@pytest.mark.slow
@pytest.mark.parametrize(
    "path", sorted((ROOT / "site/course/exercises").glob("*.md")), ids=lambda path: path.stem
)
def test_every_exercise_of_the_course_grades_its_own_answers(path, monkeypatch):
    monkeypatch.chdir(path.parents[1])
    exercise = load_exercise(path)
    assert [fault for seed in (1, 2) for fault in faults(exercise, seed)] == []


def test_the_manuals_example_is_read_and_proved(read):
    exercise = read(EXAMPLE)
    assert (exercise.id, exercise.required) == ("loaves", True)
    assert exercise.title == "How much do the loaves vary?"
    assert exercise.statement.tokens[0].meta["place"].line == line_of(EXAMPLE, "Write `spread")
    assert exercise.checks_line == line_of(EXAMPLE, "def loaves")
    assert html(exercise.hints[0]) == "<p>Find the mean first.</p>\n"
    assert exercise.solution in [token.content for token in exercise.explanation.tokens]
    assert [mistake.id for mistake in exercise.mistakes] == ["divided-by-n"]
    assert list(faults(exercise, 0)) == []


def test_windows_files_and_other_spellings_read_the_same(read):
    odd = EXAMPLE.replace("## Known mistakes", "## KNOWN Mistakes").replace("```py", "```Python")
    one, other = read(EXAMPLE), read("\ufeff" + odd.replace("\n", "\r\n"))
    assert (other.rubric(), other.hints, other.required) == (one.rubric(), one.hints, True)


def test_a_hint_keeps_its_code_and_paragraphs(read):
    exercise = read(EXAMPLE.replace("first.\n", "first.\n\n   ```py\n   if x:\n       y\n   ```\n"))
    assert html(exercise.hints[0]) == (
        '<p>Find the mean first.</p>\n<pre><code class="language-py">if x:\n    y\n</code></pre>\n'
    )


def test_a_mistake_borrows_definitions_but_not_the_demonstration(read):
    extras = (
        "import math\nTWO = 2\ndef helper(): pass\ndemo = print(1)\ndef spread(weights):\n    mean"
    )
    exercise = read(EXAMPLE.replace("def spread(weights):\n    mean", extras, 1))
    code = exercise.mistakes[0].code
    assert code.startswith("import math\n\nTWO = 2\n\ndef helper(): pass\n\ndef spread")
    assert code.count("def spread") == 1
    assert "demo" not in code + exercise.rubric()["solution"]


@pytest.mark.parametrize(
    ("old", "new", "at", "words"),
    [
        ("required: true", "requird: true", "requird", "Did you mean required?"),
        ("required: true", "required: maybe", "required", "true or false"),
        ("required: true", "[", "[", "front matter"),
        ("# How much", "How much", "How much", "one title"),
        ("## Hints", "## Hnits", "## Hnits", "Did you mean Hints?"),
        ("## Hints", "## starter", "## starter", "second section"),
        ("## Checks", "", "---", "Checks is missing"),
        ("## Starter\n", "## Starter\nStray.\n", "Stray", "never be shown"),
        ("1. Find", "Find", "Find", "outside the list"),
        ("agrees(spread,", "agrees(spread,,", "agrees", "not valid Python"),
        ("### Divided by n", "### !", "### !", "apart"),
        ("You divided by `n`. The sample variance divides by `n - 1`.", "", "### D", "no message"),
    ],
)
def test_a_fault_names_its_line_and_remedy(read, old, new, at, words):
    text = EXAMPLE.replace(old, new)
    with pytest.raises(CourseError, match=re.escape(words)) as caught:
        read(text)
    assert caught.value.line == line_of(text, at)


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("(2 * len", "(3 * len", "other right answer 1 fails the checks"),
        ("(2 * len", "(0 * len", "other right answer 1 raises"),
        ("weights) / len(weights)\n```", "weights) / (len(weights) - 1)\n```", "n passes"),
        ("return 0.0", "return np.var(weights)", "starter is taken for the known mistake"),
    ],
)
def test_trials_expose_an_unsound_exercise(read, old, new, fault):
    (found,) = faults(read(EXAMPLE.replace(old, new)), 0)
    assert fault in found
