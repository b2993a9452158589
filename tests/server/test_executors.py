"""Work in other processes: spare cores, heavy workers and a cluster."""

import os
import re
import threading
import time
from concurrent.futures import BrokenExecutor, ThreadPoolExecutor

import pytest
from distributed import LocalCluster
from numpy.testing import assert_allclose

from benchmarks.browser import ANIMATED
from benchmarks.uploads import messy_csv
from boundarylab.datasets.builtin import GENERATED
from boundarylab.datasets.problem import split
from boundarylab.server import executors, options, runs, spare_cores
from boundarylab.server.cache import SharedResults
from boundarylab.server.updates import live_update
from boundarylab.visit.visit import Visit
from tests.server.visits import picture, shown


@pytest.mark.parametrize("page", ANIMATED)
def test_a_pages_default_view_is_light_enough_for_a_spare_core(page):
    assert 0 < runs.BUDGET.kept(shown(f"/{page}")[0]) <= runs.LIGHT_BYTES


@pytest.mark.parametrize("where", ["processes", "cluster"])
def test_forests_and_folds_are_the_same_wherever_they_are_fitted(monkeypatch, where):
    links = ("/forest?data=penguins&trees=10", "/compare?data=penguins&trees=10&folds=3")

    def results():
        scenes = (picture(shown(link)[1]).scene for link in links)
        return [(scene.caption, [vars(score) for score in scene.scores]) for scene in scenes]

    expected = results()
    monkeypatch.setattr(runs, "SHARED", SharedResults(0))
    monkeypatch.setattr(runs, "EXECUTOR_BYTES", 0)
    if where == "processes":
        assert results() == expected
        return
    settings = {"n_workers": 1, "processes": False, "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(host="127.0.0.1", protocol="tcp://", **settings) as cluster:
        monkeypatch.setenv(options.CLUSTER, cluster.scheduler_address)
        assert results() == expected
        assert cluster.scheduler.n_tasks >= 3 + 4
        executors._cluster(cluster.scheduler_address)._client.close()


def test_all_visitors_threads_share_the_same_few_worker_processes():
    together = threading.Barrier(6)

    def worker(number):
        together.wait(10)
        return executors.heavy_executor("en").submit(os.getpid).result(60)

    with ThreadPoolExecutor(6) as threads:
        assert len(set(threads.map(worker, range(6)))) <= executors.MOST_WORKERS


def test_workers_start_afresh_after_one_has_died():
    workers = executors.Workers(1, None)
    with pytest.raises(BrokenExecutor):
        workers.submit(os._exit, 1).result(60)
    assert workers.submit(abs, -2).result(60) == 2


def test_a_busy_server_has_light_scenes_made_elsewhere_and_they_are_the_same(monkeypatch):
    def without_serial(update):
        end = 8 + int.from_bytes(update[:8], "little")
        return re.sub(rb'"serial":\d+', b"", update[8:end]).strip(), update[end:]

    monkeypatch.setattr(runs, "queue_length", lambda: 1)
    request, visit = {"id": 1, "digests": [], "skipsTabs": False}, shown("/tree?depth=2")[0]
    visit.work.set(visit.operable["Control noise"].setting, 0.45)
    deadline = time.monotonic() + 90
    while not (update := spare_cores.answer_elsewhere(visit, request)):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    here = live_update(shown("", visit=visit)[1], visit, [], id=1)
    assert without_serial(update) == without_serial(here)
    assert spare_cores.answer_elsewhere(shown("/tree", messy_csv(50))[0], request) is None
    visit.open("/tree?rows=500000")
    assert spare_cores.answer_elsewhere(visit, request) is None


@pytest.mark.parametrize(
    "link", ["/regularization", "/overfitting", "/overfitting?data=churn&model=depth"]
)
def test_a_lone_visitors_folds_and_refits_are_shared_with_a_spare_core(link, monkeypatch):
    def scene(kind):
        monkeypatch.setattr(runs, "SHARED", SharedResults(150 * runs.MB))
        visit = Visit()
        visit.open(link)
        with kind(visit) as run:
            return picture(visit.show(run).finish()).scene

    deadline = time.monotonic() + 90
    while not spare_cores._WORKERS.have_loaded():
        assert time.monotonic() < deadline
        time.sleep(0.1)
    sent, submit = [], spare_cores._WORKERS.submit
    monkeypatch.setattr(spare_cores, "CORES", 2)
    monkeypatch.setattr(runs, "LIGHT_SECONDS", 60)
    monkeypatch.setattr(
        spare_cores._WORKERS, "submit", lambda *job, **more: sent.append(1) or submit(*job, **more)
    )
    alone, helped = scene(runs.Run), scene(spare_cores.HelpedRun)
    assert sent
    assert helped.caption == alone.caption
    for ours, theirs in zip(helped.panels, alone.panels, strict=True):
        for mark, other in zip(ours.marks, theirs.marks, strict=True):
            name = "layers" if hasattr(mark, "layers") else "y"
            assert_allclose(getattr(mark, name), getattr(other, name), rtol=1e-5, atol=1e-5)

    sent.clear()
    monkeypatch.setattr(runs, "queue_length", lambda: 2)
    scene(spare_cores.HelpedRun)
    assert not sent


def test_a_job_is_sent_without_the_tables_that_its_problem_has_cached():
    problem = split(GENERATED["moons"].dataset(200, 0.3, 0), 0.25, 0)
    assert len(problem.X_train) == 150
    with ThreadPoolExecutor(1) as thread:
        sent = executors.WithoutCaches(thread).submit(vars, problem).result(60)
    assert "X_train" not in sent
    assert sent["train"].tolist() == problem.train.tolist()
