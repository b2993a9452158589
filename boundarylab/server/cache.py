"""Results on built-in data, shared by all visitors. Nothing from a file or a drawing comes here."""

from collections import OrderedDict
from collections.abc import Hashable
from threading import Lock
from typing import Any

MISSING = object()


class SharedResults:
    """Up to `limit` bytes of them; the least recently used go first."""

    def __init__(self, limit: int) -> None:
        self.limit, self.size = limit, 0
        self._results: OrderedDict[Hashable, tuple[Any, int]] = OrderedDict()
        self._lock = Lock()

    def get(self, key: Hashable) -> Any:
        with self._lock:
            if key not in self._results:
                return MISSING
            self._results.move_to_end(key)
            return self._results[key][0]

    def add(self, key: Hashable, result: Any, size: int) -> Any:
        """Gives the result to use: later keys hold it by identity, so the first one must win."""
        with self._lock:
            if key in self._results:
                return self._results[key][0]
            self._results[key] = result, size
            self.size += size
            while self.size > self.limit:
                self.size -= self._results.popitem(last=False)[1][1]
            return result


def frozen(value: Any) -> tuple[Any, ...]:
    """Arguments as a key. The type is a part of it, since 1 == 1.0 == True."""
    if isinstance(value, list | tuple):
        return tuple(map(frozen, value))
    return type(value), value
