"""Light work in other processes: whole scenes while this one is busy, or else a part of one.

One process computes one thing at a time. A scene on built-in data follows from its settings alone,
so any process can make it.
"""

import gc
from concurrent.futures import BrokenExecutor, Executor
from contextlib import suppress
from time import monotonic
from typing import Any

from boundarylab.views.blocks import Control, is_slider
from boundarylab.views.course import Lesson
from boundarylab.views.data_settings import DATA
from boundarylab.views.store import Store
from boundarylab.visit.visit import Visit, new_work

from . import runs
from .executors import CORES, SPARE_CORES, WithoutCaches, Workers
from .updates import live_update

SHARED_BYTES = 60 * runs.MB  # in each process
PATIENCE = 0.5  # seconds; longer work needs a progress bar, and so the server's own process
SLOWER_HERE = 1.5  # this process also serves all the pages


class HelpedRun(runs.Run):
    """While nobody else is computing, a spare core takes some of a light run's folds or refits."""

    @property
    def spare_core(self) -> Executor | None:  # type: ignore[override]
        is_alone = runs.queue_length() <= 1 and not _WORKERS.queue_length
        can_help = CORES > 1 and self.is_light and is_alone and _WORKERS.have_loaded()
        return WithoutCaches(_WORKERS) if can_help else None


class _HeavyError(Exception):
    """It must go through the server's memory budget."""


class _LightRun(runs.Run):
    def reserve(self, size: int) -> None:
        if self.size + size > runs.LIGHT_BYTES:
            raise _HeavyError
        super().reserve(size)

    def progress(self, share: float) -> None:
        if monotonic() > self.started + PATIENCE:
            raise _HeavyError


def answer_elsewhere(visit: Visit, request: dict[str, Any]) -> bytes | None:
    """None if it is better answered here."""
    work, store = visit.work, visit.work.store.copy()
    is_own = work.has_own_data or store.text(DATA) in work.course_tables or visit.notices
    if is_own or not _is_quicker_elsewhere(visit) or runs.BUDGET.kept(visit) > runs.LIGHT_BYTES:
        return None
    if not _WORKERS.have_loaded():
        return None
    languages, outcome = (work.language, visit.browser_language), None
    with suppress(BrokenExecutor):
        outcome = _WORKERS.submit(_answer, store, visit.lesson, languages, request).result()
    if outcome is None or work.store.texts != store.texts:
        return None
    update, after = outcome
    work.store.texts, work.store.stories = after.texts, after.stories
    # The results here are of older settings, and are computed again when they are wanted.
    blocks = list(visit.operable.items())
    visit.forget_results()
    visit.operable = {key: b for key, b in blocks if isinstance(b, Control) and is_slider(b)}
    return update


def _is_quicker_elsewhere(visit: Visit) -> bool:
    """By the queues. A close call goes to where the visitor's latest results are."""
    here, there = SLOWER_HERE * runs.queue_length(), _WORKERS.queue_length / SPARE_CORES
    return here > 0 and there + (0.25 if visit.memory.results else -0.25) < here


def _prepare() -> None:
    runs.SHARED.limit = SHARED_BYTES
    Visit().show().finish()
    gc.freeze()


_WORKERS = Workers(SPARE_CORES, _prepare)


def _answer(
    store: Store, lesson: Lesson | None, languages: tuple[str, str], request: dict[str, Any]
) -> tuple[bytes, Store] | None:
    visit = Visit(new_work(), lesson)
    visit.work.store, visit.work.language, visit.browser_language = store, *languages
    with suppress(_HeavyError), _LightRun(visit) as run:
        screen = visit.show(run, request["skipsTabs"]).finish()
        if not (screen.unfinished or visit.memory.notes):
            return live_update(screen, visit, request["digests"], id=request["id"]), store
    return None
