"""One memory budget for all visitors. Work says what it will need before it allocates anything."""

import gc
from collections.abc import Callable
from threading import Lock
from time import sleep
from weakref import WeakKeyDictionary

from boundarylab.errors import DataError
from boundarylab.locale import _
from boundarylab.locale.formats import number
from boundarylab.visit.visit import Visit

from .executors import SPARE_CORES

GB = 2**30
# For the program itself, its worker processes and the shared results.
SET_ASIDE = (0.55 + 0.17 * SPARE_CORES) * GB
LARGE_SHARE = 1 / 8  # of the room; larger jobs go one at a time
POLL_SECONDS = 0.1


class Claim:
    """The memory of one run of a view, from its first computation to its end."""

    def __init__(self, visit: Visit) -> None:
        self.visit, self.size, self.is_waiting = visit, 0, False


class Budget:
    def __init__(self, gigabytes: float) -> None:
        self.gigabytes = gigabytes
        self._lock = Lock()
        self._kept: WeakKeyDictionary[Visit, int] = WeakKeyDictionary()  # the longest idle first
        self._files: WeakKeyDictionary[Visit, int] = WeakKeyDictionary()
        self._claims: list[Claim] = []
        self._queue: list[Claim] = []  # the large ones, of which the first may run

    @property
    def room(self) -> float:
        return max(self.gigabytes * GB - SET_ASIDE, self.gigabytes * GB / 4)

    def check(self, size: int) -> None:
        if size > self.room:
            raise DataError(
                _(
                    "This would need about {needed} GB of memory, and the server's limit is "
                    "{limit} GB. Use fewer rows or features, or a smaller model. Whoever runs the "
                    "server can raise the limit with --memory.",
                    needed=number(self.gigabytes + (size - self.room) / GB, 2),
                    limit=number(self.gigabytes),
                )
            )

    def grow(self, claim: Claim, size: int, on_wait: Callable[[], None]) -> None:
        """Returns once there is room. `on_wait` is called meanwhile, and may raise to give up."""
        while not self._try(claim, size):
            on_wait()
            sleep(POLL_SECONDS)

    def release(self, claim: Claim, kept: int) -> None:
        """`kept` is the size of the results that stay in the visitor's memory."""
        with self._lock:
            for claims in (self._claims, self._queue):
                if claim in claims:
                    claims.remove(claim)
            self._kept.pop(claim.visit, None)
            self._kept[claim.visit] = kept
            self._files[claim.visit] = claim.visit.work.file_bytes

    def kept(self, visit: Visit) -> int:
        return self._kept.get(visit, 0)

    def _try(self, claim: Claim, size: int) -> bool:
        with self._lock:
            if claim not in self._claims:
                self._claims.append(claim)
                self._files[claim.visit] = claim.visit.work.file_bytes
            if size > LARGE_SHARE * self.room and claim not in self._queue:
                self._queue.append(claim)
            claim.is_waiting = True
            if claim in self._queue[1:]:
                return False
            if self._make_room(claim, size):
                claim.size, claim.is_waiting = size, False
                return True
            if all(each.is_waiting for each in self._claims) and self._queue[:1] in ([], [claim]):
                raise DataError(
                    _(
                        "The server's {limit} GB of memory are taken up by other visitors' files. "
                        "Try again later, or use a smaller table.",
                        limit=number(self.gigabytes),
                    )
                )
            return False

    def _make_room(self, claim: Claim, size: int) -> bool:
        """Drops idle visitors' results, which can be computed again. Their files stay."""
        busy = {each.visit for each in self._claims}
        idle = {visit: kept for visit, kept in self._kept.items() if visit not in busy}
        taken = sum(each.size for each in self._claims if each is not claim)
        taken += sum(held for visit, held in self._files.items() if visit is not claim.visit)
        if taken + size > self.room:
            return False
        excess = taken + size + sum(idle.values()) - self.room
        if excess > 0:
            for visit, kept in idle.items():
                if excess > 0:
                    visit.forget_results()
                    self._kept[visit], excess = 0, excess - kept
            gc.collect()
        return True
