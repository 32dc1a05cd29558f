"""The course's exercises, on answers that are not in their files."""

from pathlib import Path

import pytest

from likelab.course.exercises.source import load_exercise
from pycore.grading import Grader, Program, Rubric
from pycore.plotting import recording

EXERCISES = Path(__file__).parents[2] / "site/course/exercises"
pytestmark = pytest.mark.slow


def verdict_on(name, *changes, seed=0):
    """Grade an exercise's solution after replacing some of its text, given as old, new, ..."""
    exercise = load_exercise(EXERCISES / f"{name}.md")
    code = exercise.rubric()["solution"]
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in code
        code = code.replace(old, new)
    imports = "from pycore.stats import bernoulli, multivariate_normal, norm\n"
    with recording(lambda figure: None):
        grader = Grader(Rubric(exercise.rubric()), seed)
        return grader.grade(Program(imports + code), figures=False)


DRAWS = "random.gauss(0, 1), random.gauss(0, 1)"
FIT = "return -2 * regression.fit(rows, heights).coefficients[2]"
SPROUTS = "return sprouted * math.log(p)"


@pytest.mark.parametrize(
    "answer",
    [
        ("two-wind-farms", DRAWS, "norm.rvs(), norm(0, 1).rvs()"),
        ("score-the-forecaster", "log(p) for p", "bernoulli.logpmf(1, p) for p"),
        ("will-it-germinate", "y - sigmoid(", "y - exp(bernoulli.logpmf(1, 1.0)) * sigmoid("),
        (
            "weighing-a-planet",
            FIT,
            "fit = regression.fit(rows, heights)\n"
            "    print(fit.intercept, fit.predict([1, 1]))\n"
            "    return -2 * fit.coefficients[2]",
        ),
        ("eight-points", "    return my", "    print(np.polyfit(xs, ys, 1))\n    return my"),
        (
            "likeliest-success-rate",
            SPROUTS,
            SPROUTS + " + math.log(math.comb(len(tray), sprouted))",
        ),
    ],
    ids=lambda answer: answer[0],
)
def test_right_answers_pass(answer):
    verdict = verdict_on(*answer)
    assert verdict.passed, verdict


UNIFORM = "random.uniform(-1, 1) * 3**0.5"
NO_INTERCEPT = "linear_regression(xs, ys, proportional=True)"


@pytest.mark.parametrize(
    "answer",
    [
        ("beating-the-truth", "linear_regression(xs, ys)", NO_INTERCEPT),
        ("beating-the-truth", "gauss(0, sd)", "gauss(0, 1.25 * sd)"),
        ("beating-the-truth", "random.gauss(0, sd)", f"sd * {UNIFORM}"),
        ("histogram-meets-density", "random.gauss(mean, sd)", f"mean + sd * {UNIFORM}"),
        ("histogram-meets-density", "gauss(mean, sd)", "gauss(mean, 0.8 * sd)"),
        ("two-wind-farms", DRAWS, f"{UNIFORM}, {UNIFORM}"),
        ("two-wind-farms", DRAWS, "random.gauss(0, 1), random.gauss(0, 1.25)"),
        ("two-wind-farms", DRAWS, "random.gauss(0, 0.8), random.gauss(0, 1)"),
        ("two-wind-farms", DRAWS, "multivariate_normal([0, 0], [[1, 0], [0, 1]]).rvs()"),
        ("likeliest-success-rate", SPROUTS, SPROUTS + " + 1"),
        ("cyclists-per-minute", "return sum(c *", "return 1 + sum(c *"),
        ("lamps-still-burning", "return len(failed) *", "return 1 + len(failed) *"),
        ("likeliest-line", "return (-len(xs)", "return (1 - len(xs)"),
        ("what-a-chain-is-worth", "rho <= 0", "rho < 0"),
        ("rate-rule-report-card", "expovariate(rate)", "expovariate(rate * 1.25)"),
    ],
    ids=lambda answer: answer[0],
)
def test_wrong_answers_fail_and_are_not_taken_for_another_mistake(answer):
    for seed in range(2):
        verdict = verdict_on(*answer, seed=seed)
        assert not verdict.passed
        assert verdict.mistake in (None, "goes-past-zero")
        assert "fault of its own" not in verdict.message


@pytest.mark.parametrize(
    "answer",
    [
        ("two-wind-farms", "sqrt(1 - rho**2)", "(1 - abs(rho))"),
        ("two-wind-farms", "sqrt(1 - rho**2)", "sqrt(1 + rho**2)"),
        ("two-wind-farms", "rho * a + sqrt(1 - rho**2) * b", "b"),
        ("write-a-sampler", "randint(-reach, reach)", "randint(-reach, 0)"),
        (
            "write-a-sampler",
            "log_f(proposal) - log_f(here)",
            "5 * log_f(proposal) - 5 * log_f(here)",
        ),
        ("write-a-sampler", "randint(-reach, reach)", "choice([-reach, reach])"),
        ("simulate-a-chain", "list(row.values())", "[p**3 for p in row.values()]"),
        ("simulate-a-chain", "list(row.values())", "[1 - p for p in row.values()]"),
        ("at-least-once", "1 - never", "min(1, n * p)"),
    ],
    ids=lambda answer: answer[0],
)
def test_a_near_miss_of_a_known_mistake_does_not_get_its_message(answer):
    verdict = verdict_on(*answer)
    assert (verdict.passed, verdict.mistake) == (False, None)


def test_the_form_of_an_answer_is_described_as_it_was_written():
    four = "sum(rates) / n, rates[cut], rates[-cut - 1], chance"
    verdict = verdict_on("read-the-draws", four, f"dict(zip('mlhc', ({four})))")
    assert "should return a tuple of 4 items here, but it returned a dict" in verdict.message
    rows = dict(verdict_on("read-the-draws", four, "1, 2, 3, chance").rows)
    assert rows["Your answer"].startswith("(1, 2, 3, ")
