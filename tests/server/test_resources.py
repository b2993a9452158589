"""The shared results, the memory budget and the executors."""

import gc
import os
import re
import threading
import time
import weakref
from concurrent.futures import BrokenExecutor, ThreadPoolExecutor

import pytest
from distributed import LocalCluster
from numpy.testing import assert_allclose

from benchmarks.browser import ANIMATED
from benchmarks.uploads import messy_csv
from boundarylab.datasets.builtin import GENERATED
from boundarylab.datasets.problem import split
from boundarylab.errors import DataError
from boundarylab.server import executors, options, runs, spare_cores
from boundarylab.server.budget import GB, Budget, Claim
from boundarylab.server.cache import SharedResults
from boundarylab.server.updates import live_update
from boundarylab.tables.upload import Upload
from boundarylab.topics import PAGES
from boundarylab.views.blocks import Paragraph, Picture
from boundarylab.views.course import Course
from boundarylab.visit.visit import Visit, new_work
from tests.declared import settings_of
from tests.driver import open_page


@pytest.fixture(autouse=True)
def fresh_server(monkeypatch):
    monkeypatch.setattr(runs, "BUDGET", Budget(3))
    monkeypatch.setattr(runs, "SHARED", SharedResults(20 * runs.MB))


def shown(link, table=None, visit=None):
    if visit is None:
        visit = Visit()
        visit.open(link)
    if table:
        visit.work.table.receive(visit.work.store, "mine.csv", table)
    while True:
        with runs.Run(visit) as run:
            screen = visit.show(run).finish()
        if not screen.unfinished:
            return visit, screen


def picture(screen):
    return next(each for each in screen.shown if isinstance(each, Picture))


def test_built_in_scenes_are_computed_once_for_everyone_within_a_bound():
    assert picture(shown("/?lesson=rate")[1]).scene is picture(shown("/?lesson=rate")[1]).scene
    for seed in range(40):
        shown(f"/tree?seed={seed}")
    assert runs.SHARED.limit / 2 < runs.SHARED.size <= runs.SHARED.limit


@pytest.mark.parametrize("page", ANIMATED)
def test_a_pages_default_view_is_light_enough_for_a_spare_core(page):
    assert 0 < runs.BUDGET.kept(shown(f"/{page}")[0]) <= runs.LIGHT_BYTES


def test_nothing_is_shared_by_a_visitor_who_has_a_file():
    visit, _ = shown("/tree", messy_csv(100))
    visit.open("/?data=moons")
    shown("", visit=visit)
    assert runs.SHARED.size == 0


def test_what_can_never_fit_is_refused_naming_the_limit(monkeypatch):
    monkeypatch.setattr(runs, "BUDGET", Budget(1))
    _, screen = shown("/regularization?data=moons&rows=500000&junk=150&degree=6")
    errors = [
        each.text for each in screen.shown if isinstance(each, Paragraph) and each.tone == "error"
    ]
    assert "the server's limit is 1 GB" in errors[0]


def test_an_idle_visitors_results_are_dropped_and_computed_again():
    idle, before = shown("/tree", messy_csv(300))
    claim = Claim(Visit())
    runs.BUDGET.grow(claim, int(runs.BUDGET.room) - idle.work.file_bytes, pytest.fail)
    assert idle.memory.results == {} and idle.operable == {}
    runs.BUDGET.release(claim, 0)
    assert runs.find(idle, "Picture step").digest == picture(before).digest


def test_large_jobs_take_turns_and_say_so_while_small_ones_go_ahead():
    budget, (first, second, small) = Budget(3), (Claim(Visit()) for _ in range(3))
    budget.grow(first, GB, pytest.fail)
    waited = threading.Event()
    with ThreadPoolExecutor(1) as thread:
        turn = thread.submit(budget.grow, second, GB, waited.set)
        assert waited.wait(10) and not turn.done()
        budget.grow(small, 2**20, pytest.fail)
        budget.release(first, 0)
        turn.result(10)
    assert second.size == GB


def test_a_server_full_of_files_refuses_instead_of_waiting_for_ever(monkeypatch):
    owner, _ = shown("/data", messy_csv(300))
    with pytest.raises(DataError, match="other visitors' files"):
        runs.BUDGET.grow(Claim(Visit()), int(runs.BUDGET.room), pytest.fail)
    assert owner.work.uploads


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


def test_a_class_on_a_courses_table_computes_each_result_once(monkeypatch):
    monkeypatch.setattr(runs, "SHARED", SharedResults(150 * runs.MB))
    course = Course(tables={"big.csv": Upload("big.csv", messy_csv(7000))})

    def student(number):
        visit = Visit(new_work(course=course))
        visit.open("/forest?data=big.csv&trees=10")
        return picture(shown("", visit=visit)[1]).scene

    with ThreadPoolExecutor(6) as pool:
        assert len({id(each) for each in list(pool.map(student, range(6)))}) == 1
    assert 7000 * 20 * 8 < runs.SHARED.size < 50 * runs.MB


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
    monkeypatch.setattr(runs, "OVERDUE_SECONDS", 60)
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


@pytest.mark.parametrize("page", [name for name, page in PAGES.items() if page.dataset])
def test_replaced_results_are_freed_without_the_cycle_collector(page):
    (tabs,) = (each for each in settings_of(page) if each.name == "view")
    gc.disable()
    try:
        for tab in tabs.options:
            app = open_page(page, f"view={tab}")
            old = [weakref.ref(each.scene) for each in app.all(Picture)]
            app.visit.open(f"/{page}?data=iris&view={tab}")
            app.show()
            assert not any(each() for each in old), tab
    finally:
        gc.enable()
