"""The shared results and the memory budget."""

import gc
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest

from benchmarks.uploads import messy_csv
from boundarylab.errors import DataError
from boundarylab.server import runs
from boundarylab.server.budget import GB, Budget, Claim
from boundarylab.server.cache import SharedResults
from boundarylab.tables.upload import Upload
from boundarylab.topics import PAGES
from boundarylab.views.blocks import Paragraph, Picture
from boundarylab.views.course import Course
from boundarylab.visit.visit import Visit, new_work
from tests.declared import settings_of
from tests.driver import open_page
from tests.server.visits import picture, shown


def test_built_in_scenes_are_computed_once_for_everyone_within_a_bound():
    assert picture(shown("/?lesson=rate")[1]).scene is picture(shown("/?lesson=rate")[1]).scene
    for seed in range(40):
        shown(f"/tree?seed={seed}")
    assert runs.SHARED.limit / 2 < runs.SHARED.size <= runs.SHARED.limit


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


def test_all_that_a_staged_page_offered_is_found_after_its_results_were_dropped(monkeypatch):
    monkeypatch.setattr(runs.Run, "is_overdue", True)
    idle, before = shown("/compare?view=takeaway", messy_csv(300))
    offered = list(idle.operable)
    report = next(key for key in offered if key.startswith("Download"))
    idle.forget_results()
    assert runs.find(idle, report) is not None
    assert list(idle.operable) == offered
    assert runs.find(idle, "Picture " + picture(before).name).digest == picture(before).digest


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
