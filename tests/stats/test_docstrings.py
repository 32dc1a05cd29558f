"""The docstrings are the reference manual, so their examples must run as they stand."""

import doctest
import inspect
import subprocess
import sys
from pathlib import Path

import pytest

from pycore import stats

PUBLIC = [(module, name) for module in stats.MODULES for name in getattr(stats, module).__all__]


def names_in(module):
    return {name: getattr(module, name) for name in module.__all__}


@pytest.mark.parametrize(("module", "name"), [*PUBLIC, (None, "StatsError")])
def test_every_public_name_has_an_example_that_stands_alone(module, name):
    home = getattr(stats, module) if module else stats
    thing = getattr(home, name)
    assert ">>>" in thing.__doc__
    finder, runner = doctest.DocTestFinder(), doctest.DocTestRunner()
    for test in finder.find(thing, name, globs=names_in(stats) | names_in(home)):
        runner.run(test)
    assert runner.tries
    assert not runner.failures


def test_the_package_example_runs():
    failed, tried = doctest.testmod(stats, globs={})
    assert tried
    assert not failed


@pytest.mark.parametrize(("module", "name"), PUBLIC)
def test_public_methods_are_described(module, name):
    thing = getattr(getattr(stats, module), name)
    assert inspect.getsource(thing)
    for member, value in inspect.getmembers(thing, inspect.isfunction):
        assert member.startswith("_") or inspect.getdoc(value), member


@pytest.mark.parametrize(("module", "name"), PUBLIC)
def test_the_manual_mentions_every_public_name(module, name):
    manual = (Path(__file__).parents[2] / "docs" / "library.md").read_text(encoding="utf-8")
    assert f"`{name}(" in manual or f"`{name}`" in manual


def test_a_program_loads_only_what_it_uses():
    program = (
        "import sys\n"
        "from pycore.stats import markov, norm\n"
        "norm.pdf([0, 1]), norm.rvs(size=(2, 2)), markov.Chain.fit('ABAB').stationary()\n"
        "print(*sys.modules)"
    )
    run = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    )
    loaded = set(run.stdout.split())
    assert "pycore.stats.markov" in loaded
    assert not loaded & {"numpy", "pycore.stats.regression", "pycore.stats.mixture"}


# A reader may have copied these from the reference, whose examples import from them.
@pytest.mark.parametrize(
    "module",
    [
        "bootstrapping",
        "clusters",
        "descent",
        "elimination",
        "em",
        "irls",
        "log_odds",
        "naive",
        "permutation",
        "sampler",
        "validation",
    ],
)
def test_the_plain_algorithms_stay_at_the_top_of_the_package(module):
    plain = [f for name in stats.MODULES for f in getattr(getattr(stats, name), "PLAIN", ())]
    assert f"pycore.stats.{module}" in {function.__module__ for function in plain}


def test_no_two_modules_share_a_name_and_so_a_page_of_the_reference():
    names = [path.stem for path in Path(stats.__file__).parent.rglob("[!_]*.py")]
    assert len(names) == len(set(names))
