from contextlib import closing

import pytest
from support.courses import SAMPLE, build_into
from support.pages import Cell
from support.visitor import Visitor

from likelab.builder import open_builder


@pytest.fixture(scope="session")
def full_site(mirror, tmp_path_factory):
    """The sample course with SciPy, matplotlib and pandas."""
    with open_builder(str(mirror)) as builder:
        return build_into(builder, SAMPLE, tmp_path_factory.mktemp("full"))


def playground_of(browser, site):
    with closing(Visitor(browser)) as visitor:
        yield Cell(visitor.visit(site, "playground.html"))
        visitor.check()


@pytest.fixture(scope="module")
def playground(browser, sample_site):
    """One free cell for a whole module, so that each test also shows that the last did no harm."""
    yield from playground_of(browser, sample_site)


@pytest.fixture(scope="module")
def full_playground(browser, full_site):
    yield from playground_of(browser, full_site)


@pytest.fixture
def lesson(visitor, sample_site):
    return visitor.visit(sample_site, "lesson.html")
