"""One visitor's latest results, so that a view recomputes only what a change affects."""

import inspect
from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import dataclass, field
from functools import cache
from typing import Any, TypeVar

R = TypeVar("R")
Name = tuple[str, str, str]  # module, function, slot


class Runner:
    """Computes results in place. The server's runner also shares them and rations memory."""

    executor: Executor | None = None  # for a large job
    spare_core: Executor | None = None  # for a part of a small one
    is_overdue = False  # the visitor has waited long enough to be shown a part of the result

    def progress(self, share: float) -> None:
        """May raise, to abandon work that nobody waits for any more."""

    def need(self, size: int) -> None:
        """The results from here on take about this many more bytes, at their peak."""

    def reserve(self, size: int) -> None:
        """Wait until this many more bytes are free, for work that is about to begin."""

    def compute(self, work: Callable[..., R], arguments: tuple[Any, ...]) -> R:
        return work(*arguments, **{name: getattr(self, name) for name in _services(work)})


@cache
def _services(work: Callable[..., Any]) -> set[str]:
    parameters = inspect.signature(work).parameters
    return {"progress", "executor", "spare_core", "reserve"} & parameters.keys()


@dataclass
class Memory:
    results: dict[Name, tuple[tuple[Any, ...], Any]] = field(default_factory=dict)
    notes: dict[str, Any] = field(default_factory=dict)  # small findings that outlast their page

    def holds(self, name: Name, arguments: tuple[Any, ...]) -> bool:
        return (last := self.results.get(name)) is not None and last[0] == arguments

    def recall(
        self, name: Name, work: Callable[..., R], arguments: tuple[Any, ...], runner: Runner
    ) -> R:
        if (last := self.results.get(name)) and last[0] == arguments:
            return last[1]
        del last
        self._forget(name)  # before the new result is made, so that both are never held
        result = runner.compute(work, arguments)
        self.results[name] = (arguments, result)
        return result

    def keep_only(self, names: set[Name]) -> None:
        self.results = {name: last for name, last in self.results.copy().items() if name in names}

    def _forget(self, name: Name) -> None:
        """A result, and all that were computed from it."""
        if (last := self.results.pop(name, None)) and hasattr(last[1], "__dict__"):
            for other, (arguments, _result) in self.results.copy().items():
                if any(each is last[1] for each in arguments):
                    self._forget(other)
