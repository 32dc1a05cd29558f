import gc
import os
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from filelock import FileLock
from hypothesis import settings
from support.courses import SAMPLE, build_into
from support.visitor import Visitor

from likelab.builder import open_builder
from likelab.cache import cache_root
from likelab.course.load import load_course
from likelab.paths import SITE
from likelab.tools import node_modules
from pycore import language

os.environ["LIKELAB_FETCH_REMOTE"] = "0"
settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def english():
    """Loading a course chooses the language of this whole process."""
    language.use(None)


@pytest.fixture(scope="session")
def shared():
    """The folder of reference material that is not distributed with the project."""
    if not os.environ.get("LIKELAB_SHARED"):
        pytest.skip("LIKELAB_SHARED does not name the folder of reference material")
    return Path(os.environ["LIKELAB_SHARED"]).resolve()


@pytest.fixture(scope="session")
def playwright():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="session")
def browser(playwright):
    """Chromium. Where there is none the test fails, and says what to install."""
    from likelab.browser import launch_chromium

    with closing(launch_chromium(playwright)) as chromium:
        yield chromium


@pytest.fixture(scope="session")
def axe():
    """The source of axe-core, which finds faults of accessibility."""
    return (node_modules(dev=True) / "axe-core" / "axe.min.js").read_text("utf-8")


@pytest.fixture(scope="session")
def mirror(shared):
    """A folder of Pyodide's own SciPy, matplotlib and pandas wheels."""
    folder = cache_root() / "test-mirror"
    with FileLock(folder.with_suffix(".lock")):
        subprocess.run([sys.executable, shared / "tools" / "package-mirror", folder], check=True)
    return folder


def python_from(mirror):
    with open_builder(str(mirror)) as builder:
        builder.python.use(builder.runtime(["scipy", "matplotlib", "pandas", "scikit-learn"]), {})
        yield builder.python


@pytest.fixture(scope="session")
def python():
    """The Pyodide of a build without the optional packages, under Node."""
    yield from python_from("none")


@pytest.fixture(scope="session")
def full_python(mirror):
    yield from python_from(mirror)


@pytest.fixture(scope="session")
def builder():
    """Builds without the optional packages."""
    with open_builder("none") as builder:
        yield builder


@pytest.fixture(scope="session")
def own_course():
    """Likelab's own course, loaded."""
    return load_course(SITE / "course")


@pytest.fixture
def own_lesson(own_course, request):
    """The page of Likelab's own course that an indirect parameter names."""
    [page] = [page for page in own_course.pages if page.name == request.param]
    return page


@pytest.fixture(scope="session")
def course_site(builder, tmp_path_factory):
    """Likelab's own course, built."""
    return build_into(builder, SITE / "course", tmp_path_factory.mktemp("course"))


@pytest.fixture(scope="session")
def sample_site(builder, tmp_path_factory):
    """The small course in tests/browser/course, built."""
    return build_into(builder, SAMPLE, tmp_path_factory.mktemp("sample"))


@pytest.fixture
def visitor(browser):
    """A reader with a browser profile of their own."""
    with closing(Visitor(browser)) as visitor:
        yield visitor
        visitor.check()


def pytest_addoption(parser):
    parser.addoption("--update-snapshots", action="store_true", help="rewrite figures' snapshots")


def pytest_collection_modifyitems(items):
    for item in items:
        if {"browser", "builder", "python", "full_python"}.intersection(item.fixturenames):
            item.add_marker("slow")


def pytest_collection_finish():
    gc.freeze()  # The libraries that tests import are never garbage, and are slow to look through.
