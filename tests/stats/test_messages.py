"""Summaries and errors come from the catalogue, and tables line up in any script."""

import unicodedata

import pytest

from pycore import language
from pycore.stats import StatsError, anova, glm, norm, ols
from pycore.tables import Table

DATA = {"x": [1, 2, 3, 4], "y": [2, 4, 5, 8]}
CHINESE = {"estimate": "估计值", "std error": "标准误", "p-value": "p 值", "Robust Wald F": "稳健"}


@pytest.fixture(autouse=True)
def translated(monkeypatch):
    monkeypatch.setattr(language, "translate", lambda text, context="": CHINESE.get(text, text))


def width(line):
    return sum(1 + (unicodedata.east_asian_width(c) == "W") for c in line)


def test_a_summary_lines_up_under_wide_headings():
    table = str(ols("y ~ x", DATA)).splitlines()[2:5]
    assert "估计值" in table[0]
    assert len({width(line) for line in table}) == 1


def test_a_table_lines_up_with_wide_and_combining_characters():
    lines = repr(Table({"城市": ["北京", "Paris", "Sa\u0303o"], "n": [1, 22, 333]})).splitlines()
    assert lines[:4] == ["城市     n", "北京     1", "Paris   22", "Sa\u0303o    333"]


def test_what_a_program_reads_is_not_translated():
    test = anova(ols("y ~ 1", DATA), ols("y ~ x", DATA, robust=True))
    assert test.kind == "Robust Wald F"
    assert "稳健" in str(test)
    assert "on 1 and 2 df" in str(test)


def test_errors_are_translated_and_a_readers_braces_stay_text(monkeypatch):
    monkeypatch.setattr(language, "translate", lambda text, context="": f"«{text}»")
    with pytest.raises(StatsError, match=r"^«scale is -1, but must be above 0\.»$"):
        norm(0, -1)
    with pytest.raises(StatsError, match=r"^«\{y\} has -1 in row 0 .*» «A count cannot"):
        glm("`{y}` ~ 1", {"{y}": [-1, 2]}, "poisson")
