"""One run of a view on the server: shared results first, then memory, then a turn to compute."""

from collections.abc import Callable
from concurrent.futures import Executor
from threading import Lock
from time import monotonic
from typing import Any, Self, TypeVar

from boundarylab.views.blocks import Block
from boundarylab.views.memory import Runner
from boundarylab.visit.visit import Visit

from .budget import Budget, Claim
from .cache import MISSING, SharedResults, frozen
from .executors import heavy_executor
from .options import memory_gigabytes

R = TypeVar("R")
MB = 2**20
LIGHT_BYTES, LIGHT_SECONDS = 12 * MB, 0.1  # work that takes more of either is heavy
EXECUTOR_BYTES = 40 * MB  # smaller jobs are done before they could be sent anywhere
RESULTS_A_VIEW = 4  # about; each is charged this share of what its view needs
OVERDUE_SECONDS = 0.6

BUDGET = Budget(memory_gigabytes())
SHARED = SharedResults(150 * MB)
# Threads that compute at once only fight over the interpreter. So light work takes turns, and
# heavy work stands back for it whenever it reports progress.
_TURN = Lock()

Report = Callable[[float | None], None]  # the share done, or None while waiting for memory


class Run(Runner):
    """A context manager. `report` may raise, to abandon the run."""

    def __init__(self, visit: Visit, report: Report = lambda share: None) -> None:
        self.visit, self.report, self.claim = visit, report, Claim(visit)
        self.size, self.started, self.has_turn = 0, monotonic(), False
        self.is_public = not visit.work.has_own_data

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, *error: object) -> None:
        # An abandoned run leaves the results of the one before it in place.
        BUDGET.release(self.claim, max(self.size, BUDGET.kept(self.visit) if kind else 0))

    @property
    def executor(self) -> Executor | None:  # type: ignore[override]
        return heavy_executor() if self.size > EXECUTOR_BYTES else None

    @property
    def is_overdue(self) -> bool:  # type: ignore[override]
        return monotonic() > self.started + OVERDUE_SECONDS

    def need(self, size: int) -> None:
        BUDGET.check(self.size + size)
        self.size += size

    def reserve(self, size: int) -> None:
        BUDGET.check(self.size + size)
        if self.size + size > self.claim.size:
            BUDGET.grow(self.claim, self.size + size, lambda: self.report(None))

    def progress(self, share: float) -> None:
        if self.has_turn and monotonic() < self.started + LIGHT_SECONDS:
            return
        self._end_turn()
        self.report(share)
        with _TURN:
            pass

    def compute(self, work: Callable[..., R], arguments: tuple[Any, ...]) -> R:
        is_light = self.size <= LIGHT_BYTES
        if not (self.is_public and is_light):
            return self._compute(work, arguments, is_light)
        key = work, frozen(arguments)
        if (result := SHARED.get(key)) is MISSING:
            result = self._compute(work, arguments, is_light)
            result = SHARED.add(key, result, self.size // RESULTS_A_VIEW)
        return result

    def _compute(self, work: Callable[..., R], arguments: tuple[Any, ...], is_light: bool) -> R:
        self.reserve(0)
        self.has_turn = is_light and _TURN.acquire(timeout=10 * LIGHT_SECONDS)
        try:
            return super().compute(work, arguments)
        finally:
            self._end_turn()

    def _end_turn(self) -> None:
        if self.has_turn:
            self.has_turn = False
            _TURN.release()


def find(visit: Visit, key: str) -> Block | None:
    """A block that the visitor sees. If their results were dropped, they are computed again."""
    if key not in visit.operable:
        with Run(visit) as run:
            visit.show(run).finish()
    return visit.operable.get(key)


def operate(visit: Visit, key: str, *given: Any) -> None:
    """Widgets' callbacks hold keys and not blocks, so that they keep no result alive."""
    if block := find(visit, key):
        visit.operate(block, *given)
