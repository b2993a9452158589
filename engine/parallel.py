"""Independent jobs on any `concurrent.futures.Executor`: threads, processes or a Dask cluster."""

from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_EXCEPTION, Executor, wait
from typing import TypeVar

from .arrays import Progress

Result = TypeVar("Result")
POLL_SECONDS = 0.1


def run_on(
    executor: Executor,
    work: Callable[..., Result],
    jobs: Iterable[object],
    progress: Progress | None = None,
) -> list[Result]:
    """`work(job, progress=None)` for each job. If one fails, or `progress` raises, all stop."""
    futures = [executor.submit(work, job, progress=None) for job in jobs]
    try:
        while True:
            done, running = wait(futures, POLL_SECONDS, FIRST_EXCEPTION)
            for future in done:
                future.result()  # raises if it failed
            if progress:
                progress(len(done) / len(futures))
            if not running:
                return [future.result() for future in futures]
    finally:
        for future in futures:
            future.cancel()
