"""Each page's estimate of its memory, against what it allocates."""

import tracemalloc

import pytest

from benchmarks.uploads import messy_csv
from boundarylab.views.memory import Runner
from boundarylab.visit.visit import Visit


class Adding(Runner):
    size = 0

    def need(self, size):
        self.size += size


def estimate_and_peak(link, table=None):
    visit, runner = Visit(), Adding()
    visit.open(link)
    if table:
        visit.work.table.receive(visit.work.store, "mine.csv", table)
        visit.work.settle("upload", runner)
    tracemalloc.start()
    try:
        visit.show(runner).finish()
        return runner.size, tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    "link",
    [
        "/?data=moons&rows=50000&degree=6&steps=2",
        "/threshold?data=moons&rows=50000&degree=4",
        "/normalization?rows=100000&steps=10",
        "/regularization?data=moons&rows=20000&junk=50&degree=1",
        "/tree?rows=50000&prune=alpha",
        "/forest?rows=20000&trees=10",
        "/overfitting?rows=5000",
        "/overfitting?data=three&model=depth&view=folds&folds=10",
        "/forest?rows=20000&method=boosting",
    ],
)
def test_an_estimate_covers_the_peak_and_is_not_far_above_it(link):
    estimate, peak = estimate_and_peak(link)
    assert peak <= estimate <= 5 * peak


def test_an_uploaded_table_is_covered_too():
    estimate, peak = estimate_and_peak("/compare?trees=10&folds=3", messy_csv(6000))
    assert peak <= estimate <= 5 * peak
