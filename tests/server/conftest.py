"""Each test gets a server with nothing in its memory."""

import pytest

from boundarylab.server import runs
from boundarylab.server.budget import Budget
from boundarylab.server.cache import SharedResults


@pytest.fixture(autouse=True)
def fresh_server(monkeypatch):
    monkeypatch.setattr(runs, "BUDGET", Budget(3))
    monkeypatch.setattr(runs, "SHARED", SharedResults(20 * runs.MB))
