"""Results on the server's own data, shared by all. Nothing from a visitor's file comes here."""

import gc
import sys
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from threading import Lock
from types import FunctionType, ModuleType
from typing import Any
from weakref import WeakValueDictionary

import numpy as np
import pandas as pd

MISSING = object()
POLL_SECONDS = 0.02
CODE = (type, ModuleType, FunctionType)  # through which all else could be reached


class SharedResults:
    """Up to `limit` bytes of them; the least recently used go first."""

    def __init__(self, limit: int) -> None:
        self.limit, self.size = limit, 0
        self._results: OrderedDict[Hashable, tuple[Any, int]] = OrderedDict()
        self._computing: WeakValueDictionary[Hashable, Lock] = WeakValueDictionary()
        self._lock = Lock()

    def get(self, key: Hashable) -> Any:
        with self._lock:
            if key not in self._results:
                return MISSING
            self._results.move_to_end(key)
            return self._results[key][0]

    def add(self, key: Hashable, result: Any, size: int) -> None:
        with self._lock:
            self._results[key] = result, size
            self.size += size
            while self.size > self.limit:
                self.size -= self._results.popitem(last=False)[1][1]

    @contextmanager
    def alone_with(self, key: Hashable, on_wait: Callable[[], None]) -> Iterator[None]:
        """When a class asks for one result at once, one visitor computes it and the rest wait."""
        with self._lock:
            lock = self._computing.setdefault(key, Lock())
        while not lock.acquire(timeout=POLL_SECONDS):
            on_wait()
        try:
            yield
        finally:
            lock.release()


def size_of(result: object, without: Iterable[object]) -> int:
    """About how many bytes it keeps alive, other than through `without`."""
    seen, waiting, size = set(map(id, without)), [result], 0
    while waiting:
        if id(each := waiting.pop()) not in seen and not isinstance(each, CODE):
            seen.add(id(each))
            size += sys.getsizeof(each)  # a table's, and an array's own cells, are included
            if isinstance(each, np.ndarray):
                waiting.append(each.base)
            elif not isinstance(each, pd.DataFrame):
                waiting += gc.get_referents(each)
    return size


def frozen(value: Any) -> tuple[Any, ...]:
    """Arguments as a key. The type is a part of it, since 1 == 1.0 == True."""
    if isinstance(value, list | tuple):
        return tuple(map(frozen, value))
    return type(value), value
