import pytest


@pytest.fixture(scope="session")
def stored(python):
    """Return the markup that the build stores for some events."""

    def render(*events):
        with python.node() as node:
            return node.call("html", events)

    return render
