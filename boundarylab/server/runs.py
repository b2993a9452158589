"""One run of a view on the server: shared results first, then memory, then a turn to compute."""

from collections.abc import Callable
from concurrent.futures import Executor
from threading import Lock
from time import monotonic
from typing import Any, Self, TypeVar

from boundarylab.figures.messages import language
from boundarylab.locale import catalogue
from boundarylab.locale.languages import language_of
from boundarylab.views.blocks import Block
from boundarylab.views.memory import Runner
from boundarylab.visit.stages import finished
from boundarylab.visit.visit import Visit

from .budget import Budget, Claim
from .cache import MISSING, SharedResults, frozen, size_of
from .executors import heavy_executor
from .options import memory_gigabytes

R = TypeVar("R")
MB = 2**20
LIGHT_BYTES, LIGHT_SECONDS = 16 * MB, 0.25  # work that takes more of either is heavy
EXECUTOR_BYTES = 40 * MB  # smaller jobs are done before they could be sent anywhere
# The results of a view that needs less are not measured, which a held slider would feel.
MEASURED_BYTES, SHARE_KEPT = 4 * MB, 1 / 10  # each is taken to keep this share of that need
HEAVY_SECONDS = 0.02  # of heavy work, before it next stands back
LONGEST_WAIT = 10  # seconds, for a turn

BUDGET = Budget(memory_gigabytes())
SHARED = SharedResults(150 * MB)
# Threads that compute at once only fight over the interpreter. So light runs take one turn
# each, and heavy work stands back for them when it reports progress.
_TURN = Lock()

_COMPUTING: set["Run"] = set()

Report = Callable[[float | None], None]  # the share done, or None while waiting for memory


class Run(Runner):
    """A context manager. `report` may raise, to abandon the run."""

    def __init__(self, visit: Visit, report: Report = lambda share: None) -> None:
        self.visit, self.report, self.claim = visit, report, Claim(visit)
        self.size, self.started, self.has_turn = 0, monotonic(), False
        self.stands_back_at: float | None = None  # None until it first computes
        self.is_public = not visit.work.has_own_data

    def __enter__(self) -> Self:
        self.language = self.visit.speaking()
        self.language.__enter__()
        return self

    def __exit__(self, kind: object, *error: object) -> None:
        _COMPUTING.discard(self)
        self.language.__exit__(None, None, None)
        self._end_turn()
        # An abandoned run leaves the results of the one before it in place, and so does one
        # that found all of its results ready.
        is_as_before = kind or not self.claim.size
        kept = min(self.size, self.claim.size)
        BUDGET.release(self.claim, max(kept, BUDGET.kept(self.visit) if is_as_before else 0))

    @property
    def executor(self) -> Executor | None:  # type: ignore[override]
        return heavy_executor(language_of(language())) if self.size > EXECUTOR_BYTES else None

    @property
    def is_overdue(self) -> bool:  # type: ignore[override]
        # Soon, because the next stage may take several times as long as all before it.
        return monotonic() > self.started + LIGHT_SECONDS

    @property
    def is_light(self) -> bool:
        return self.size <= LIGHT_BYTES and (self.has_turn or self.stands_back_at is None)

    def need(self, size: int) -> None:
        BUDGET.check(self.size + size)
        self.size += size

    def reserve(self, size: int) -> None:
        BUDGET.check(self.size + size)
        if self.size + size > LIGHT_BYTES:
            self._end_turn()
        if self.size + size > self.claim.size:
            BUDGET.grow(self.claim, self.size + size, self._wait_for_memory)

    def progress(self, share: float) -> None:
        if monotonic() < (self.stands_back_at or 0):
            return
        self._end_turn()
        self.report(share)
        if _TURN.acquire(timeout=LONGEST_WAIT):
            _TURN.release()
        self.stands_back_at = monotonic() + HEAVY_SECONDS

    def compute(self, work: Callable[..., R], arguments: tuple[Any, ...]) -> R:
        if not (self.is_public and self.size <= SHARED.limit):
            return self._compute(work, arguments)
        key = work, catalogue(), frozen(arguments)
        with SHARED.alone_with(key, self._wait_for_result):
            if (result := SHARED.get(key)) is MISSING:
                result = self._compute(work, arguments)
                is_small = self.claim.size <= MEASURED_BYTES
                size = int(self.size * SHARE_KEPT) if is_small else size_of(result, arguments)
                SHARED.add(key, result, size)
        return result

    def _compute(self, work: Callable[..., R], arguments: tuple[Any, ...]) -> R:
        _COMPUTING.add(self)
        self.reserve(0)
        if self.stands_back_at is None and self.size <= LIGHT_BYTES:
            self.has_turn = _TURN.acquire(timeout=LONGEST_WAIT)
            self.stands_back_at = monotonic() + LIGHT_SECONDS
        return super().compute(work, arguments)

    def _wait_for_memory(self) -> None:
        self._end_turn()
        self.report(None)

    def _wait_for_result(self) -> None:
        self._end_turn()
        self.report(0)

    def _end_turn(self) -> None:
        if self.has_turn:
            self.has_turn = False
            _TURN.release()


def queue_length() -> float:
    """The light runs that are at work or waiting. Heavy work stands back, and counts for less."""
    are_light = [each.is_light for each in _COMPUTING.copy()]
    return sum(are_light) + (not all(are_light)) / 2


def find(visit: Visit, key: str) -> Block | None:
    """A block that the visitor sees. If their results were dropped, they are computed again."""
    if key not in visit.operable:
        finished(visit, Run)
    return visit.operable.get(key)


def operate(visit: Visit, key: str, *given: Any) -> None:
    """Widgets' callbacks hold keys and not blocks, so that they keep no result alive."""
    if block := find(visit, key):
        with visit.speaking():
            visit.operate(block, *given)
