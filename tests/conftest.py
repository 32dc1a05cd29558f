import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def shared():
    """The folder of reference material that is not distributed with the project."""
    if not os.environ.get("LIKELAB_SHARED"):
        pytest.skip("LIKELAB_SHARED does not name the folder of reference material")
    return Path(os.environ["LIKELAB_SHARED"]).resolve()


@pytest.fixture(scope="session")
def browser():
    """Chromium. Where there is none the test fails, and says what to install."""
    from playwright.sync_api import sync_playwright

    from likelab.browser import launch_chromium

    with sync_playwright() as playwright:
        chromium = launch_chromium(playwright)
        yield chromium
        chromium.close()
