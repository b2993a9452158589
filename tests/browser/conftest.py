import os

import pytest

from benchmarks.driving import Lab, find_chromium, open_browser, serve


@pytest.fixture(scope="session")
def browser():
    if not find_chromium() and not os.environ.get("CI"):
        pytest.skip("no Chromium on PATH")
    with open_browser() as opened:
        yield opened


@pytest.fixture(scope="session")
def server(browser):
    with serve() as running:
        yield running


@pytest.fixture
def visitor(browser, server):
    """Makes visitors, each in a browser profile of their own. None may meet a fault."""
    made = []

    def make(**options):
        made.append(Lab(browser, server.address, **options))
        return made[-1]

    yield make
    faults = [fault for lab in made for fault in lab.faults()]
    for lab in made:
        lab.close()
    assert faults == []


@pytest.fixture
def lab(visitor):
    return visitor()
