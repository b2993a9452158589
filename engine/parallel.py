"""Independent jobs on any `concurrent.futures.Executor`: threads, processes or a Dask cluster."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import FIRST_EXCEPTION, Executor, Future, wait
from typing import Generic, TypeVar

from .arrays import Progress, stage

Result = TypeVar("Result")
POLL_SECONDS = 0.1


class Jobs(Generic[Result]):
    """`work(job, progress=None)` for each job. They can be started before they are waited for."""

    def __init__(self, work: Callable[..., Result], jobs: Iterable[object]) -> None:
        self._futures: list[Future[Result]] = []
        self.work, self.jobs = work, list(jobs)

    def start(self, executor: Executor) -> None:
        if not self._futures:
            self._futures = [executor.submit(self.work, job, progress=None) for job in self.jobs]

    def results(self, executor: Executor, progress: Progress | None = None) -> list[Result]:
        """If a job fails, or `progress` raises, all stop."""
        self.start(executor)
        futures = self._futures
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
            self.cancel()

    def cancel(self) -> None:
        futures, self._futures = self._futures, []
        for future in futures:
            future.cancel()

    __del__ = cancel  # nobody can ask for the results any more


class Halves(Generic[Result]):
    """`work(items, progress)` in two parts: a spare core starts on the later half at once.

    With no spare core, the caller does all of the items as one part.
    """

    def __init__(
        self, work: Callable[..., Result], items: Sequence[object], spare_core: Executor | None
    ) -> None:
        self.spare_core = spare_core if len(items) > 1 else None
        self.own = items[: len(items) // 2] if self.spare_core else items
        self.later = Jobs(work, [items[len(self.own) :]])
        if self.spare_core:
            self.later.start(self.spare_core)

    def results(self, progress: Progress | None = None) -> list[Result]:
        """One for each part, in order."""
        first = self.later.work(self.own, progress=progress)
        if not self.spare_core:
            return [first]
        # The wait reports progress too, so that it can be interrupted.
        return [first, *self.later.results(self.spare_core, stage(progress, 1, 1, length=0))]
