import json
from functools import partial

import pytest

SPREAD = """
def spread(data, lost):
    mean = sum(data) / len(data)
    return sum((x - mean) ** 2 for x in data) / (len(data) - lost)
"""
CHECKS = """\
def samples(rng, size):
    return given([rng.randint(0, 99) for _ in range(size + 2)], 1)
agrees(spread, drawn(samples, 3000), given([1, 2, 4], 1), samples)
by_hand("statistics.variance", "numpy.var", "math.hypot")
"""
HEAD = "def spread(data, lost):\n    "


@pytest.fixture
def spread(judge):
    return partial(judge, solution=SPREAD, checks=CHECKS)


@pytest.mark.parametrize(
    "code",
    [
        HEAD + "d = np.array(data) - np.mean(data); return d @ d / (d.size - lost)",
        "from fractions import Fraction as F\n" + SPREAD.replace("sum(data) /", "F(sum(data)) /"),
        "from decimal import Decimal as D\n" + SPREAD.replace("sum(data) /", "D(sum(data)) /"),
        SPREAD.replace("    return", "    data.sort(); data.append(mean); lost += 1\n    return"),
        SPREAD + "import statistics\nprint(statistics.variance([1, 2]), spread([1, 2], 1))",
        SPREAD.replace("spread", "variance") + "spread = lambda a, b, c=0: variance(a, b)",
    ],
)
def test_every_right_form_passes(spread, code):
    assert spread(code).passed


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("x = 1", "no function called `spread`"),
        (SPREAD.replace("spread", "Spred"), "defines `Spred`"),
        (SPREAD + "spread = spread([1, 2], 1)", "should be a function"),
        ("def spread(data): return 1", "must take 2 arguments"),
        (SPREAD.replace("data, lost", "lost, data"), "out of order"),
        (HEAD + "print(2.3)", "prints something but returns nothing"),
        (HEAD + "print(2.3)\nspread([1, 2], 1) + 1", "prints something but returns nothing"),
        (HEAD + "pass", "returns `None`"),
        (HEAD + "return ...", "a gap"),
        (HEAD + "return float('nan')", "NaN"),
        (HEAD + "return 7 / 3", "same answer whatever"),
        (HEAD + "return data", "should return a number here, but it returned a list of 3 items"),
        (SPREAD.replace("return ", "return -"), "wrong sign"),
        (SPREAD.replace("return ", "return round(").replace("- lost)", "- lost), 2)"), "rounds"),
        (HEAD + "return 10 ** 5000 + len(data)", "wrong answer"),
    ],
)
def test_common_mistakes_are_named_without_any_authoring(spread, code, words):
    verdict = spread(code)
    assert not verdict.passed
    assert words in verdict.message
    assert verdict.function == "spread"


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        (SPREAD, None),
        ("x = 1", "missing-function"),
        ("def spread(data): return 1", "wrong-parameters"),
        (HEAD + "pass", "no-answer"),
        (HEAD + "return data", "wrong-form"),
        (HEAD + "return max(data)", "wrong-answer"),
        (HEAD + "return 7 / 3", "same-answer"),
        (SPREAD.replace("return ", "return -"), "wrong-sign"),
        (SPREAD.replace("return ", "return 1 + "), "constant-offset"),
        (SPREAD.replace("return ", "return round(").replace("- lost)", "- lost), 2)"), "rounded"),
        (HEAD + "return np.var(data, ddof=1)", "forbidden-call"),
        (SPREAD.replace(" - lost", ""), "known-mistake"),
    ],
)
def test_a_verdict_gives_its_reason_as_a_key(spread, code, reason):
    assert spread(code, over_n=SPREAD.replace(" - lost", "")).as_json()["reason"] == reason


@pytest.mark.parametrize(
    ("body", "name"),
    [
        ("import statistics as s; return s.variance(data)", "statistics.variance"),
        ("from statistics import variance as v; return next(map(v, [data]))", "statistics"),
        ("return np.var(data, ddof=1)", "numpy.var"),
        ("return np.array(data).var(ddof=1)", "numpy.var"),
        ("from scipy.stats import tvar; return tvar(data)", "scipy.stats"),
        (
            "from math import hypot as h; m = sum(data) / len(data)\n"
            "    return h(*[x - m for x in data]) ** 2 / (len(data) - 1)",
            "math.hypot",
        ),
    ],
)
def test_the_librarys_version_does_not_pass(spread, body, name):
    verdict = spread(HEAD + body)
    assert not verdict.passed
    assert f"from `{name}" in verdict.message


@pytest.mark.parametrize("package", ["pycore.stats", "scipy.stats"])
@pytest.mark.parametrize("density", ["s.norm.pdf(x)", "s.norm(0, 1).pdf(x)"])
def test_a_ban_covers_whole_packages_and_can_make_exceptions(judge, package, density):
    solution = "import math\ndef bell(x): return math.exp(-x * x / 2) / math.sqrt(math.tau)"
    code = f"import {package} as s\ndef bell(x): return {density}"
    checks = "agrees(bell, given(1.0))\nby_hand({})"
    assert package in judge(code, solution, checks.format("")).message
    assert package in judge(code, solution, checks.format("allow=['cdf']")).message
    assert judge(code, solution, checks.format("allow=['pdf']")).passed


def test_an_allowed_function_brings_the_helpers_of_its_decorators(judge):
    solution = "import statistics as s\ndef error(xs): return s.stdev(xs) / len(xs) ** 0.5"
    code = "from scipy import stats\ndef error(xs): return stats.sem(xs)"
    checks = "agrees(error, given([1.0, 2.0, 6.0]))\nby_hand({})"
    assert judge(code, solution, checks.format("allow=['sem']")).passed
    assert "scipy.stats" in judge(code, solution, checks.format("allow=['zscore']")).message


def test_garbage_that_is_collected_during_an_answer_is_no_call_of_the_library(judge):
    """Collecting a suspended generator resumes it, as if the code that is running had called it."""
    code = """
library = {"__name__": "pycore.stats.made_up"}
exec(compile("def draws(): yield 1", "made_up.py", "exec"), library)
kept = [[library["draws"]()] for _ in range(50)]
for cycle in kept:
    next(cycle[0])
    cycle.append(cycle)

def f(x):
    del kept[-1:]
    return x + 0 * len([[] for _ in range(20_000)])
"""
    assert judge(code, "def f(x): return x", "agrees(f, given(1))\nby_hand()").passed


def test_a_ban_covers_the_methods_of_pycores_models(judge):
    solution = "def share(table): return table[1][0] / (table[1][0] + table[0][1])"
    code = "from pycore.stats import markov\nshare = lambda t: markov.Chain(t).stationary()[0]"
    checks = "agrees(share, given([[0.4, 0.6], [0.3, 0.7]]))\nby_hand()"
    assert "from `pycore.stats`" in judge(code, solution, checks).message


def test_a_ban_covers_numpys_compiled_samplers(judge):
    solution = "import random\ndef pick(): return random.gauss(0, 1)"
    checks = "distributed(pick, given())\nby_hand('numpy.random.normal')"
    code = "def pick(): return np.random.{}()"
    assert "numpy.random.normal" in judge(code.format("normal"), solution, checks).message
    assert judge(code.format("randn"), solution, checks).passed


def test_a_wrong_answer_shows_the_smallest_failing_input(spread):
    assert spread(SPREAD.replace("** 2", "** 4")).as_json()["rows"] == [
        ["Input", "spread(data=[1, 2, 4], lost=1)"],
        ["Your answer", "5.444444"],
        ["Expected", "2.333333"],
    ]


def test_feedback_is_short_however_large_the_input_and_answer(spread):
    endless = "    if len(data) > 99:\n        return iter(lambda: 'x' * 999, 0)\n    return"
    verdict = spread(SPREAD.replace("    return", endless))
    assert "2,990 more" in verdict.rows[0][1]
    assert len(json.dumps(verdict.as_json())) < 1200


def test_inputs_are_fresh_for_each_seed(judge):
    checks = "agrees(f, lambda rng, size: given(rng.random()))"
    run = partial(judge, "def f(x): return x + 1", "def f(x): return x", checks)
    assert run(seed=1) == run(seed=1) != run(seed=2)


def test_a_mistake_is_recognised_by_behaviour_and_not_by_its_text(spread):
    known = {"over_n": SPREAD.replace(" - lost", ""), "sd": HEAD + "return 1.5"}
    verdict = spread(HEAD + "return np.mean(np.square(data)) - np.mean(data) ** 2", **known)
    assert (verdict.mistake, verdict.message) == ("over_n", "That is over_n.")
    assert spread(SPREAD.replace("- lost", "+ lost"), **known).mistake is None


def test_a_mistake_that_raises_is_recognised_only_by_the_same_pattern(judge):
    solution = "import math\ndef f(n): return n * math.log(0.5)"
    product = "import math\ndef f(n): return math.log(0.5 ** n)"
    run = partial(judge, solution=solution, checks="agrees(f, given(2), given(5000))", log=product)
    assert run("from math import *\ndef f(n): return log(prod([0.5] * n))").mistake == "log"
    assert run(product + "\nprint(f(9000))").mistake == "log"
    with pytest.raises(ValueError):
        run("import math\ndef f(n): return math.log(-n)")


def test_the_readers_exception_comes_out_with_the_call(spread):
    with pytest.raises(TypeError) as caught:
        spread(HEAD + "return len(lost)")
    assert caught.value.__notes__ == ["It was called as spread(data=[1, 2, 4], lost=1)"]


@pytest.mark.parametrize(
    ("code", "error"),
    [
        ("def spread(", SyntaxError),
        (SPREAD + "1 / 0", ZeroDivisionError),
        ("nothing\n" + SPREAD, NameError),
        (HEAD + "raise KeyboardInterrupt", KeyboardInterrupt),
    ],
)
def test_other_exceptions_are_not_swallowed(spread, code, error):
    with pytest.raises(error):
        spread(code)


@pytest.mark.parametrize(
    ("checks", "words"),
    [
        ("\nagrees(sprd, given([1, 2], 1))", "41"),
        ("", "nothing is checked"),
        ("agrees(spread)", "needs inputs"),
        ("agrees(spread, lambda rng, size: ([1, 2], 1))", "must return given"),
        ("agrees(spread, given([], 1))", "ZeroDivisionError"),
        ("agrees(spread, given([1, 2], 1), up_to_constant={'p': 1})", "no argument called p"),
        ("holds(spread, given([1, 2], 1))(lambda s, data, lost: s > 0)", "must assert"),
        ("holds(spread, given([1, 2], 1))(lambda s, data, lost: typo)", "NameError"),
    ],
)
def test_a_fault_in_the_checks_is_not_blamed_on_the_reader(judge, checks, words):
    verdict = judge(SPREAD, SPREAD, checks)
    assert not verdict.passed
    assert "fault of its own" in verdict.message
    assert words in str(verdict.rows)


def test_the_readers_prints_and_figures_stay_hidden(spread, figures, capsys):
    noisy = SPREAD.replace("    return", "    print(1); plot([1, 2])\n    return")
    assert spread(noisy + "print(2); plot([3, 4]); show()").passed
    assert not figures
    assert capsys.readouterr().out == ""


def test_a_log_likelihood_is_judged_up_to_its_constant(judge, figures):
    solution = "import math\ndef f(p, k): return k * math.log(p) - p"
    checks = "agrees(f, given(2, 3), up_to_constant={'p': 1}, figure=curve('p', 1, 5))"
    assert judge(solution + " - math.lgamma(k + 1)", solution, checks).passed
    assert not figures
    assert not judge(solution + " * 2", solution, checks).passed
    assert len(figures) == 1


def test_an_answer_that_cannot_be_drawn_still_gets_its_verdict(judge, figures):
    checks = "agrees(f, given(), figure=lambda yours, expected: plot([1 / yours()]))"
    assert "wrong answer" in judge("def f(): return 0", "def f(): return 1", checks).message
    assert not figures


@pytest.mark.parametrize(
    ("order", "answer", "passed"),
    [
        ("columns", "[0.7, 0.3], np.array([5, 1])", True),
        ("columns", "[0.7, 0.3], [1, 5]", False),
        ("columns", "[0.7, 0.3], [1]", False),
        ("rows", "(1, 5), (0.3, 0.7)", True),
        ("rows", "(0.7, 0.3), (5, 1)", False),
    ],
)
def test_labels_may_be_swapped_but_only_all_together(judge, order, answer, passed):
    solution, checks = (
        "def f(): return [0.3, 0.7], [1, 5]",
        f"agrees(f, given(), any_order={order!r})",
    )
    verdict = judge(f"def f(): return {answer}", solution, checks)
    assert verdict.passed is passed
    assert "fault" not in verdict.message


def test_a_property_accepts_any_answer_that_has_it(judge):
    checks = """
        @holds(roots, given(4), given(9))
        def square(answer, x):
            assert all(near(r * r, x) for r in answer), "Not a root."
    """
    run = partial(judge, solution="def roots(x): return [x ** 0.5]", checks=checks)
    assert run("def roots(x): yield -(x ** 0.5)").passed
    assert run("def roots(x): return [x / 2]").message == "Not a root."
    assert "a list of 1 item" in run("def roots(x): return []").message
    assert "is a string, not a number" in run("def roots(x): return ['2']").message


LIBRARY = "np.var(data, ddof=1)"


@pytest.mark.parametrize(
    "lines",
    [
        f"print('NumPy says', {LIBRARY})",
        f"theirs = {LIBRARY}; gap = theirs - mine; print(f'{{gap:.3f}}')",
        f"assert abs(mine - {LIBRARY}) < 1e-6",
        f"if abs(mine - {LIBRARY}) > 1e-6:\n        print('Oh no')",
        f"def theirs(): return {LIBRARY}\n    for _ in range(2): print(theirs(), mine)",
    ],
)
def test_a_comparison_with_the_library_inside_the_function_passes(spread, lines):
    code = SPREAD.replace("return", "mine =") + f"    {lines}\n    return mine\nspread([1, 2], 1)"
    assert spread(code).passed


@pytest.mark.parametrize(
    "lines",
    [
        f"mine = {LIBRARY}",
        f"box = [0]; box[0] = {LIBRARY}; mine = box[0]",
        f"if data:\n        return {LIBRARY}",
        f"box = []\n    while not box: box.append({LIBRARY})\n    mine = box[0]",
        f"print(statistics.variance(data)); mine = (lambda: {LIBRARY})()",
        f"try: mine = {LIBRARY}\n    except Exception: mine = 0",
    ],
)
def test_an_answer_that_depends_on_the_library_does_not(spread, lines):
    code = (
        "import statistics" + SPREAD.replace("return", "mine =") + f"    {lines}\n    return mine"
    )
    assert "from `numpy.var`" in spread(code).message


def test_the_librarys_function_under_the_exercises_name_does_not_pass(judge):
    solution = "def middle(xs): return sorted(xs)[len(xs) // 2]"
    checks = "agrees(middle, given([3, 1, 2]))\nforbid('statistics.median')"
    verdict = judge("from statistics import median as middle", solution, checks)
    assert "from `statistics.median`" in verdict.message


def test_forbid_bans_only_what_it_names_and_distributions_can_be_allowed(judge):
    solution = "def half(): return 0.5"
    code = "from pycore.stats import norm\ndef half(): return norm(3, 1).cdf(3)"
    for ban, passed in [
        ("forbid('numpy.var')", True),
        ("forbid('pycore.stats')", False),
        ("by_hand(allow=['distributions'])", True),
    ]:
        assert judge(code, solution, f"agrees(half, given())\n{ban}").passed is passed


@pytest.mark.parametrize(("extra", "passed"), [(0, True), (3, True), (13, True), (1, False)])
def test_only_the_optional_terms_may_be_added(judge, extra, passed):
    checks = "agrees(f, given(3), optional_terms=lambda x: [x, 10])"
    assert judge(f"def f(x): return {extra} - x", "def f(x): return -x", checks).passed is passed


def test_a_mistake_must_match_on_the_other_checks_and_on_fresh_inputs(judge):
    run = partial(judge, solution="def f(x): return x * x", doubled="def f(x): return x + x")
    second = "agrees(f, given(3))\nagrees(f, given(5))"
    assert run("def f(x): return 2 * x", checks=second).mistake == "doubled"
    assert run("def f(x): return x + 3", checks=second).mistake is None
    fresh = "xs = iter(range(3, 9))\nagrees(f, drawn(lambda rng, size: given(next(xs)), 1))"
    assert run("def f(x): return 2 * x", checks=fresh).mistake == "doubled"
    assert run("def f(x): return x + 3", checks=fresh).mistake is None


def test_a_pattern_is_named_only_if_every_check_of_the_function_shows_it(judge):
    checks = "agrees(f, given(1), given(2), given(3))\nagrees(f, given(9))"
    run = partial(judge, solution="def f(x): return x", checks=checks)
    assert "same answer whatever" not in run("def f(x): return max(x, 5)").message
    assert "too high by 1 " in run("def f(x): return x + 1").message


@pytest.mark.parametrize(
    ("answer", "words"),
    [("1, 2", "a tuple of 2"), ("[1, 2]", "a list of 2"), ("np.ones(2)", "an array of 2")],
)
def test_an_answer_is_called_what_it_is(spread, answer, words):
    assert f"returned {words} items" in spread(f"{HEAD}return {answer}").message
