"""The stand-ins, and the handover to matplotlib, in the Python that a site ships."""

import re

import pytest


def test_the_programs_that_must_run_without_packages(python, shared):
    text = (shared / "cases" / "without-packages.txt").read_text(encoding="utf-8")
    for program in re.split(r"^#: .*\n", text, flags=re.M)[1:]:
        assert python.run(program).text.splitlines() == re.findall(r"^#> (.*)", program, re.M)


def test_scipys_draws_without_scipy(python, capsys):
    code = """from scipy.stats import *
np.random.seed(3)
print(binom.rvs(10, 0.3, size=4), binom.rvs(9, 0.5))
print(poisson.rvs(4, size=3, random_state=np.random.default_rng(3)))
print(geom.rvs(0.2, size=3), nbinom.rvs(2.5, 0.1, size=3), hypergeom.rvs(50, [9, 20], 12))
print(multinomial.rvs(9, [0.2, 0.8], 2), dirichlet.rvs([1, 2]).round(6), f.rvs(3, 9).round(6))
print(geom.ppf(0.5, 1e-10), hypergeom.var(200_000, 90_000, 70_000).round(3))
"""
    exec("import numpy as np\n" + code, {})
    assert python.run(code).text == capsys.readouterr().out


@pytest.mark.parametrize(
    ("code", "kinds"),
    [
        ("fig, ax = subplots()\nax.plot([1, 2])\nax.twinx().plot([2, 1])", ["image"]),
        ("import matplotlib.pyplot as plt\nplot([1, 2])\nplt.title('t')", ["image"]),
        ("import pandas as pd\nhist([1, 2])\npd.Series([1, 2]).plot()\nxlabel('x')", ["image"]),
        ("import matplotlib.pyplot as plt\nplt.title('t')\nboxplot([1, None, 2])", ["image"]),
        ("boxplot([1, 2])", ["figure"]),
        (
            "import datetime, matplotlib.dates as md\nplot([datetime.date(2020, 1, 1)], [1])\n"
            "gca().xaxis.set_major_formatter(md.DateFormatter('%Y'))",
            ["image"],
        ),
        ("import matplotlib.pyplot as plt\nhist([1, 2])", ["figure"]),
    ],
)
def test_a_mixed_program_makes_one_figure(full_python, code, kinds):
    assert [event["type"] for event in full_python.run(code).events] == kinds
