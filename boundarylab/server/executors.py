"""Where large forests and folds are fitted, so that they do not hold up other visitors."""

import os
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import suppress
from dataclasses import fields, is_dataclass
from functools import cache, partial
from io import BytesIO
from threading import RLock
from time import monotonic
from typing import Any, TypeVar
from weakref import WeakSet

import cloudpickle
from loky import ProcessPoolExecutor, cpu_count

from boundarylab.locale.languages import in_language

from .options import cluster_address

T = TypeVar("T")
CORES = cpu_count()
MOST_WORKERS = 2  # the memory budget allows for this many
SPARE_CORES = min(max(CORES - 1, 1), 3)  # for light scenes
IDLE_SECONDS = 120  # after which a worker process ends
ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "OMP_NUM_THREADS"), "1")
# Not a function of this module, for which each worker would have to load the whole server.
GIVE_WAY = partial(os.nice, 10) if hasattr(os, "nice") else None


class Workers(Executor):
    """Processes that all threads share. They start when wanted, and afresh if one is killed.

    loky's own reusable executor would give each visitor's thread a pool of its own.
    """

    def __init__(self, count: int, initializer: Callable[[], object] | None) -> None:
        options = {"timeout": IDLE_SECONDS, "initializer": initializer, "env": ONE_THREAD}
        self._new_pool = partial(ProcessPoolExecutor, count, **options)
        self._pool: Executor | None = None
        self._first_job: Future[int] = Future()
        self._lock, self._ends_at = RLock(), 0.0
        self._jobs: WeakSet[Future[Any]] = WeakSet()

    @property
    def queue_length(self) -> int:
        """The jobs that are at work or waiting."""
        with self._lock:
            return sum(not job.done() for job in self._jobs)

    def submit(self, job: Callable[..., T], /, *arguments: Any, **named: Any) -> Future[T]:
        with self._lock:
            self._ends_at = monotonic() + IDLE_SECONDS
            self._jobs.add(future := self._submit(partial(job, *arguments, **named)))
            return future

    def _submit(self, job: Callable[[], T]) -> Future[T]:
        if self._pool:
            with suppress(BrokenExecutor):
                return self._pool.submit(job)
        self._pool = pool = self._new_pool()
        return pool.submit(job)

    def have_loaded(self) -> bool:
        """Whether a job would begin at once. If they are not running, this starts them."""
        with self._lock:
            if monotonic() > self._ends_at:
                self._first_job = self.submit(int)
            return self._first_job.done()


_HEAVY = Workers(min(CORES, MOST_WORKERS), GIVE_WAY)


def heavy_executor(language: str) -> Executor:
    address = cluster_address()
    return _Speaking(_cluster(address) if address else _HEAVY, language)


class _Speaking(Executor):
    """Its jobs word their results in the visitor's language."""

    def __init__(self, workers: Executor, language: str) -> None:
        self.workers, self.language = workers, language

    def submit(self, job: Callable[..., T], /, *arguments: Any, **named: Any) -> Future[T]:
        return self.workers.submit(in_language, self.language, partial(job, *arguments, **named))


class WithoutCaches(Executor):
    """Sends a job's dataclasses by their fields alone.

    Pickling their cached properties too would fail whenever another thread added one meanwhile.
    """

    def __init__(self, workers: Executor) -> None:
        self.workers = workers

    def submit(self, job: Callable[..., T], /, *arguments: Any, **named: Any) -> Future[T]:
        _FieldPickler(pickled := BytesIO()).dump(partial(job, *arguments, **named))
        return self.workers.submit(_call_pickled, pickled.getvalue())


class _FieldPickler(cloudpickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        if not is_dataclass(value) or isinstance(value, type):
            return super().reducer_override(value)
        given = {each.name: getattr(value, each.name) for each in fields(value) if each.init}
        return partial(type(value), **given), ()


def _call_pickled(job: bytes) -> Any:
    return cloudpickle.loads(job)()


@cache
def _cluster(address: str) -> Executor:
    from distributed import Client  # an optional extra

    # A pure task would be shared with any other visitor's that looks the same.
    return Client(address, set_as_default=False).get_executor(pure=False)
