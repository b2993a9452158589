"""Independent jobs on any `concurrent.futures.Executor`: threads, processes or a Dask cluster."""

from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_EXCEPTION, Executor, wait
from typing import TypeVar

from .arrays import Progress

Job = TypeVar("Job")
Result = TypeVar("Result")
POLL_SECONDS = 0.1


def run_on(
    executor: Executor,
    work: Callable[[Job, Progress | None], Result],
    jobs: Iterable[Job],
    progress: Progress | None = None,
) -> list[Result]:
    """Each job's result, in order. If one fails, or `progress` raises, the rest are cancelled."""
    futures = [executor.submit(work, job, None) for job in jobs]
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
