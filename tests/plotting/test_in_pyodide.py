"""The stand-ins, and the handover to matplotlib, in the Python that a site ships."""

import re

import pytest


def test_the_programs_that_must_run_without_packages(python, shared):
    text = (shared / "cases" / "without-packages.txt").read_text(encoding="utf-8")
    for program in re.split(r"^#: .*\n", text, flags=re.M)[1:]:
        assert python.run(program).text.splitlines() == re.findall(r"^#> (.*)", program, re.M)


def test_scipys_draws_without_scipy(python, capsys):
    code = """from scipy.stats import binom, poisson
np.random.seed(3)
print(binom.rvs(10, 0.3, size=4), binom.rvs(9, 0.5))
print(poisson.rvs(4, size=3, random_state=np.random.default_rng(3)))
"""
    exec("import numpy as np\n" + code, {})
    assert python.run(code).text == capsys.readouterr().out


@pytest.mark.parametrize(
    ("code", "kinds"),
    [
        ("fig, ax = subplots()\nax.plot([1, 2])\nax.twinx().plot([2, 1])", ["image"]),
        ("import matplotlib.pyplot as plt\nplot([1, 2])\nplt.title('t')", ["image"]),
        ("import pandas as pd\nhist([1, 2])\npd.Series([1, 2]).plot()\nxlabel('x')", ["image"]),
        ("import matplotlib.pyplot as plt\nhist([1, 2])", ["figure"]),
    ],
)
def test_a_mixed_program_makes_one_figure(full_python, code, kinds):
    assert [event["type"] for event in full_python.run(code).events] == kinds
