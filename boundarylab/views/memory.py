"""One visitor's latest results, so that a view recomputes only what a change affects."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from engine.arrays import Progress

R = TypeVar("R")
Name = tuple[str, str, str]  # module, function, slot


@dataclass
class Memory:
    results: dict[Name, tuple[tuple[Any, ...], Any]] = field(default_factory=dict)

    def call(
        self, name: Name, work: Callable[..., R], arguments: tuple[Any, ...], progress: Progress
    ) -> R:
        if (last := self.results.get(name)) and last[0] == arguments:
            return last[1]
        # The old result is freed before the new one is made.
        del last
        self.results.pop(name, None)
        if "progress" in inspect.signature(work).parameters:
            result = work(*arguments, progress=progress)
        else:
            result = work(*arguments)
        self.results[name] = (arguments, result)
        return result

    def keep_only(self, names: set[Name]) -> None:
        self.results = {name: last for name, last in self.results.items() if name in names}
