"""Where large forests and folds are fitted, so that they do not hold up other visitors."""

import os
from collections.abc import Callable
from concurrent.futures import Executor, Future
from functools import cache, partial
from typing import Any, TypeVar

from loky import cpu_count, get_reusable_executor

from boundarylab.locale.languages import in_language

from .options import cluster_address

T = TypeVar("T")
MOST_WORKERS = 2  # the memory budget allows for this many
SPARE_CORES = min(max(cpu_count() - 1, 1), 3)  # for light scenes
IDLE_SECONDS = 120  # after which a worker process ends
ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "OMP_NUM_THREADS"), "1")
# Not a function of this module, for which each worker would have to load the whole server.
GIVE_WAY = partial(os.nice, 10) if hasattr(os, "nice") else None


def heavy_executor(language: str) -> Executor:
    return _Speaking(_workers(), language)


class _Speaking(Executor):
    """Its jobs word their results in the visitor's language."""

    def __init__(self, workers: Executor, language: str) -> None:
        self.workers, self.language = workers, language

    def submit(self, job: Callable[..., T], /, *arguments: Any, **named: Any) -> Future[T]:
        return self.workers.submit(in_language, self.language, partial(job, *arguments, **named))


def _workers() -> Executor:
    if address := cluster_address():
        return _cluster(address)
    return get_reusable_executor(
        min(cpu_count(), MOST_WORKERS), timeout=IDLE_SECONDS, initializer=GIVE_WAY, env=ONE_THREAD
    )


@cache
def _cluster(address: str) -> Executor:
    from distributed import Client  # an optional extra

    # A pure task would be shared with any other visitor's that looks the same.
    return Client(address, set_as_default=False).get_executor(pure=False)
